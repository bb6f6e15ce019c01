// Prints what Playwright sees at a URL, in a new context made from a storage state.
import { chromium } from "playwright-core";

const [port, storageState, url] = process.argv.slice(2);
const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`);
const context = await browser.newContext({ storageState });
const page = await context.newPage();
await page.goto(url);
console.log(await page.evaluate("document.body.innerText + ' ' + localStorage.theme"));
await context.close();
await browser.close();
