// An MCP server that changes, hangs and dies on demand. It works on text, so no number is rounded.
//
//   node scripted-mcp.mjs old|new|fragile [PORT]
//
// `fragile` is of the old generation, and dies of the new one's first request. In its folder it
// follows tools.json, and writes its process id to `pid` and each call to calls.log.
import { Buffer } from "node:buffer";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { appendFileSync, readFileSync, watchFile, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import process from "node:process";
import { createInterface } from "node:readline";

const [generation, port] = process.argv.slice(2);
const capabilities = { tools: { listChanged: true } };
const serverInfo = { name: "scripted", version: "1" };
const question = {
  method: "elicitation/create",
  params: { message: "Sure?", requestedSchema: { type: "object", properties: {} } },
};
const waiting = new Map();
let listener;

const text = (words, more) => ({ content: [{ type: "text", text: words }], ...more });

function handle(line, send, headers) {
  const { id, method, params, result } = JSON.parse(line);
  const say = (message) => send(JSON.stringify({ jsonrpc: "2.0", ...message }));
  const answer = (result) => say({ id, result: { resultType: "complete", ...result } });
  const refuse = (code, message) => say({ id, error: { code, message } });
  const cached = { ttlMs: 0, cacheScope: "private" };

  if (method === undefined) return waiting.get(id)(result);
  if (method === "notifications/cancelled") return appendFileSync("cancelled", "");
  if (id === undefined) return;
  if (method === "server/discover" && generation === "fragile") process.exit(1);
  if (method === "server/discover" && generation === "new") {
    return answer({ supportedVersions: ["2026-07-28"], capabilities, ...cached });
  }
  if (method === "initialize" && generation !== "new") {
    return say({ id, result: { protocolVersion: "2025-06-18", capabilities, serverInfo } });
  }
  if (method === "subscriptions/listen") {
    listener = { "io.modelcontextprotocol/subscriptionId": id };
    const acknowledged = { _meta: listener, notifications: params.notifications };
    return say({ method: "notifications/subscriptions/acknowledged", params: acknowledged });
  }
  if (method === "tools/list") {
    return answer({ tools: JSON.parse(readFileSync("tools.json", "utf8")), ...cached });
  }
  if (method !== "tools/call") return refuse(-32601, "no such method");

  appendFileSync("calls.log", `${line}\n`);
  switch (params.arguments.then) {
    case "hang":
      return;
    case "die":
      process.stderr.write(`Error: out of luck ${process.env.TOKEN}\n`);
      return process.exit(3);
    case "fail":
      return answer(text("the card was declined", { isError: true }));
    case "reject":
      return refuse(-32602, "Invalid tools/call result");
    case "garble":
      return refuse(-32700, "unreadable");
    case "talk": {
      const { progressToken } = params._meta;
      say({ method: "notifications/message", params: { level: "info", data: params.arguments } });
      say({ method: "notifications/progress", params: { progressToken, progress: 7 } });
      return answer(text("done"));
    }
    case "crash":
      return refuse(-32603, "half way through");
    case "flood":
      return answer(text("x".repeat(2_000_000)));
    case "tell":
      return answer(text(JSON.stringify({ ...process.env, ...headers })));
    case "fork":
      return answer(text(String(spawn("sleep", ["600"], { stdio: "ignore" }).pid)));
    case "ask":
      if (params.inputResponses) return answer(text(params.inputResponses.sure.action));
      if (generation === "new") {
        return answer({ resultType: "input_required", inputRequests: { sure: question } });
      }
      waiting.set("sure", (reply) => answer(text(reply?.action ?? "unsupported")));
      return say({ id: "sure", ...question });
    default:
      return send(
        `{"jsonrpc":"2.0","id":${id},"result":{"content":[],"structuredContent":${line}}}`,
      );
  }
}

function serveHttp() {
  const session = randomUUID();
  createServer(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(405).end();
    if ((request.headers["mcp-session-id"] ?? session) !== session) {
      return response.writeHead(404).end();
    }
    const line = Buffer.concat(await request.toArray()).toString();
    const { id, method } = JSON.parse(line);
    if (id === undefined) return response.writeHead(202).end();
    if (method === "tools/call" && line.includes("expire")) {
      appendFileSync("calls.log", `${line}\n`);
      return response.writeHead(404).end();
    }
    if (method === "initialize") response.setHeader("mcp-session-id", session);
    const isStream = method === "subscriptions/listen";
    response.setHeader("content-type", isStream ? "text/event-stream" : "application/json");
    const send = (json) => (isStream ? response.write(`data: ${json}\n\n`) : response.end(json));
    handle(line, send, request.headers);
  }).listen(port, "127.0.0.1");
}

function serveStdio() {
  const send = (json) => process.stdout.write(`${json}\n`);
  send("a banner, which is no message");
  watchFile("tools.json", { interval: 20, persistent: false }, () => {
    const changed = { method: "notifications/tools/list_changed", params: { _meta: listener } };
    send(JSON.stringify({ jsonrpc: "2.0", ...changed }));
  });
  createInterface({ input: process.stdin }).on("line", (line) => handle(line, send));
}

writeFileSync("pid", String(process.pid));
if (port) serveHttp();
else serveStdio();
