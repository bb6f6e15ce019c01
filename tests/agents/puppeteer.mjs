// An ordinary Puppeteer script. The Rust side judges by what the pages recorded.
import assert from "node:assert/strict";
import puppeteer from "puppeteer-core";

const [browserWSEndpoint, shop] = process.argv.slice(2);
const browser = await puppeteer.connect({ browserWSEndpoint });
assert.deepEqual(await browser.pages(), []);

const page = await browser.newPage();
assert.equal((await page.goto(shop)).status(), 200);
await page.type("#name", "Ada");
const [response] = await Promise.all([page.waitForResponse((r) => r.url().endsWith("/api")), page.click("#save")]);
assert.deepEqual(await response.json(), { total: 12 });
const frame = await page.waitForFrame((frame) => frame.url().endsWith("/inner"));
await frame.locator("button").click();
assert.equal(Buffer.from(await page.screenshot()).toString("latin1", 1, 4), "PNG");
await assert.rejects(browser.cookies(), /refused/);

// The page's own session is no way round the refusals, or into the extension's world.
const session = page._client();
const requestId = response.request().id;
await session.send("Network.getResponseBody", { requestId });
await assert.rejects(session.send("Network.getAllCookies", { requestId }), /refused/);
await assert.rejects(session.send("Page.navigate", { url: "about:blank" }), /refused/);
const expression = "typeof globalThis.chrome?.runtime?.id";
const found = new Set();
for (let contextId = 1; contextId <= 20; contextId++) {
  const answer = await session.send("Runtime.evaluate", { expression, contextId }).catch(() => null);
  found.add(answer?.result.value ?? "not found");
}
assert.deepEqual([...found].sort(), ["not found", "undefined"]);

await (await browser.newPage()).close();
assert.equal((await browser.pages()).length, 1);
await browser.close();
