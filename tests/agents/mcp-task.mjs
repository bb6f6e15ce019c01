// Works in a page over MCP. The Rust side judges by what the page recorded.
import assert from "node:assert/strict";
import { connect } from "./mcp-client.mjs";

const [binary, url] = process.argv.slice(2);
const client = await connect(binary);
const call = (name, given = {}, options = {}) => client.callTool({ name, arguments: given }, options);
async function text(name, given, isError = false) {
  const result = await call(name, given);
  assert.equal(result.isError, isError, JSON.stringify(result));
  return result.content[0].text;
}

const page = await text("open", { url });
assert.ok(page.includes('{"jsonrpc":"2.0","id":1,"result":{}}'), page);
const save = page.match(/button "Save" \[ref=(e\d+)\]/)[1];
await text("fill", { target: "#name", text: "--stdin" });
assert.match(await text("click", { target: save }), /Saved/);
await text("form", { fields: ["Name=Ada", "Country=Peru"] });
assert.match(await text("batch", { commands: [`click ${save}`, "get title"] }), /\nShop$/);
assert.equal(await text("get", { action: "value", target: "#name" }), "Ada");
assert.match(await text("read"), /# Orders/);
assert.match(await text("click", { target: "button" }, true), /^error: .*\nhint: /s);
assert.match(await text("batch", {}, true), /no standard input/);
assert.match(await text("batch", { commands: ["eval --stdin"] }, true), /no standard input/);

const [, picture] = (await call("screenshot")).content;
assert.equal(picture.mimeType, "image/png");
assert.equal(Buffer.from(picture.data, "base64").toString("latin1", 1, 4), "PNG");
// A tool that is hinted as read-only stays so, whatever it is given.
assert.match(await text("screenshot", { path: "refused.png" }, true), /only reads/);
assert.match(await text("wait", { fn: "record('ran')" }, true), /only reads/);
assert.equal((await call("batch", { commands: ["screenshot shot.png"] })).content[1].type, "image");

assert.match(await text("click", { target: "text=Delete" }), /Sure\?/);
await text("dialog", { action: "accept" });

// While one call holds the session's queue, it reports progress, others answer, and it can be cancelled.
const cancel = new AbortController();
let waiting;
await new Promise((onprogress, reject) => {
  waiting = call("wait", { text: "never", timeout: "10m" }, { signal: cancel.signal, onprogress });
  waiting.then(reject, () => {});
});
assert.match(await text("dialog", { action: "status" }), /no dialog/);
assert.match(await text("tab", { action: "list" }), /t1 Shop/);
assert.match(await text("batch", { commands: ["eval record('late')"], timeout: "100" }, true), /earlier call is still running/);
cancel.abort();
await assert.rejects(waiting);
assert.equal(await text("get", { action: "title" }), "Shop");

const sums = await Promise.all([1, 2, 3, 4, 5, 6].map((n) => text("eval", { text: `${n} * 2` })));
assert.deepEqual(sums, ["2", "4", "6", "8", "10", "12"]);

// Calls that are sent together run in that order.
const digits = [..."123456789"];
await Promise.all(digits.map((digit) => text("eval", { text: `window.order = (window.order ?? "") + ${digit}` })));
assert.equal(await text("eval", { text: "order" }), digits.join(""));
await client.close();
