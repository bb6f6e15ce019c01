import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

/** Starts `tabwire mcp`. Anything on its standard output that is not the protocol fails the script. */
export async function connect(command, ...flags) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command, args: ["mcp", ...flags], env: process.env }));
  client.onerror = (error) => {
    console.error(error);
    process.exitCode = 1;
  };
  return client;
}
