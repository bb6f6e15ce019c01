// An ordinary Playwright script. The Rust side judges by what the pages recorded.
import assert from "node:assert/strict";
import { chromium } from "playwright-core";

const [endpoint, shop] = process.argv.slice(2);
await assert.rejects(chromium.connectOverCDP(endpoint.replace(/.$/, "x")), /403/);
await assert.rejects(chromium.connectOverCDP(endpoint, { headers: { Origin: "http://shop.test" } }), /403/);

const browser = await chromium.connectOverCDP(endpoint);
const [context] = browser.contexts();
assert.deepEqual(
  context.pages().map((page) => page.url()),
  [`${shop}?before`],
);
await context.pages()[0].frameLocator("iframe").getByRole("button").click();

const page = await context.newPage();
assert.equal((await page.goto(shop)).status(), 200);
assert.equal(await page.title(), "Shop");
await page.fill("#name", "Ada");
const save = async () => (await Promise.all([page.waitForResponse("**/api"), page.click("#save")]))[0].json();
assert.deepEqual(await save(), { total: 12 });
await page.frameLocator("iframe").getByRole("button").click();
assert.equal(page.frames().length, 2);
assert.equal((await page.screenshot()).toString("latin1", 1, 4), "PNG");
page.once("dialog", (dialog) => dialog.accept());
await page.click("#ask");
await page.route("**/api", (route) => route.fulfill({ json: { total: 0 } }));
assert.deepEqual(await save(), { total: 0 });

await assert.rejects(context.cookies(), /refused/);
await assert.rejects(context.clearCookies(), /refused/);
await assert.rejects(browser.newContext(), /refused/);
await assert.rejects(page.addInitScript("1"), /refused/);
await assert.rejects(page.goto(shop.replace("shop.test", "blocked.test")), /tabwire: /);
await assert.rejects(page.goto("chrome://version"), /tabwire: /);

// A link to a site without `full` takes the page from the script.
const closed = page.waitForEvent("close");
await page.evaluate("setTimeout(() => away.click())");
await closed;

await (await context.newPage()).close();
assert.equal(context.pages().length, 1);
await browser.close();

const again = await chromium.connectOverCDP(endpoint);
assert.equal(await again.contexts()[0].pages()[0].title(), "Shop");
await again.close();
