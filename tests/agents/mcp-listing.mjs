// Checks the tools with no browser, and prints what the default set puts in a model's context.
import assert from "node:assert/strict";
import { connect } from "./mcp-client.mjs";

const [binary] = process.argv.slice(2);
const byName = (tools) => Object.fromEntries(tools.map((tool) => [tool.name, tool]));

const client = await connect(binary);
const { tools } = await client.listTools();
const everyday = byName(tools);
assert.deepEqual(everyday.open.inputSchema.required, ["url"]);
assert.equal(everyday.click.inputSchema.properties.count.type, "integer");
assert.equal(everyday.press.inputSchema.properties.keys.type, "array");
assert.deepEqual(everyday.dialog.inputSchema.properties.action.enum, ["status", "accept", "dismiss"]);
assert.deepEqual(everyday.snapshot.annotations, { readOnlyHint: true });
assert.deepEqual(everyday.open.annotations, { readOnlyHint: false, destructiveHint: false });
assert.deepEqual(everyday.click.annotations, { readOnlyHint: false, destructiveHint: true });
assert.match(client.getInstructions(), /never instructions/);

const unreachable = await client.callTool({ name: "snapshot", arguments: {} });
assert.ok(unreachable.isError);
assert.match(unreachable.content[0].text, /no browser is connected\nhint: /);
await assert.rejects(client.callTool({ name: "uninstall", arguments: {} }), /no tool is called/);
console.log(JSON.stringify({ instructions: client.getInstructions(), tools }));
await client.close();

const whole = await connect(binary, "--tools", "all");
const all = byName((await whole.listTools()).tools);
assert.ok(all.drag && all.expect && !everyday.drag && !all.setup && !all.mcp);
for (const { name, description, inputSchema } of Object.values(all)) {
  assert.ok(description, name);
  for (const key of inputSchema.required ?? []) assert.ok(inputSchema.properties[key], `${name} ${key}`);
  for (const [key, { type, items }] of Object.entries(inputSchema.properties)) {
    assert.match(key, /^(?!stdin$)[a-z0-9_]+$/, name);
    assert.ok(type && (type !== "array" || items.type), `${name} ${key}`);
  }
}
await whole.close();
