// Drives an official TypeScript MCP client: requests come in as JSON-RPC lines on stdin, and what
// the client returns, throws or hears goes out on stdout.
//
// Usage: mcp_client.mjs v1|v2|v2-newer URL | COMMAND...
import { createInterface } from "node:readline";

const [edition, target, ...args] = process.argv.slice(2);
const say = (message) => console.log(JSON.stringify(message));

const modules =
  edition === "v1"
    ? ["sdk/client/index.js", "sdk/client/stdio.js", "sdk/client/streamableHttp.js"]
    : ["client", "client/stdio"];
const { Client, StdioClientTransport, StreamableHTTPClientTransport } = Object.assign(
  {},
  ...(await Promise.all(modules.map((name) => import(`@modelcontextprotocol/${name}`)))),
);

const options =
  edition === "v2-newer" ? { versionNegotiation: { mode: { pin: "2026-07-28" } } } : {};
const client = new Client({ name: edition, version: "0" }, options);
client.fallbackNotificationHandler = async (notification) => say(notification);
const headers = { Authorization: `Bearer ${process.env.COUNTERSIGN_TOKEN}` };
await client.connect(
  target.startsWith("http")
    ? new StreamableHTTPClientTransport(new URL(target), { requestInit: { headers } })
    : new StdioClientTransport({ command: target, args, env: process.env }),
);

const onprogress = (params) => say({ method: "progress", params });
const methods = {
  "tools/list": () => client.listTools(),
  "tools/call": (params) =>
    edition === "v1"
      ? client.callTool(params, undefined, { onprogress })
      : client.callTool(params, { onprogress }),
  "resources/list": () => client.listResources(),
  "resources/templates/list": () => client.listResourceTemplates(),
  "resources/read": (params) => client.readResource(params),
  "prompts/list": () => client.listPrompts(),
  "prompts/get": (params) => client.getPrompt(params),
  "completion/complete": (params) => client.complete(params),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  methods[method](params).then(
    (result) => say({ id, result }),
    (error) => say({ id, error: String(error) }),
  );
}
await client.close();
