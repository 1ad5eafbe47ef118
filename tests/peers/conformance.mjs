// Runs the MCP conformance suite against URL, and prints {"SCENARIO/CHECK": {status, error}}.
// The suite cannot send a token, so it talks through a relay that adds COUNTERSIGN_TOKEN.
//
// Usage: conformance.mjs URL REVISION
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { pipeline } from "node:stream";

const [url, revision] = process.argv.slice(2);
const relay = createServer((from, to) => {
  const headers = { ...from.headers, authorization: `Bearer ${process.env.COUNTERSIGN_TOKEN}` };
  const onward = request(url, { method: from.method, headers }, (answer) => {
    to.writeHead(answer.statusCode, answer.headers).flushHeaders();
    pipeline(answer, to, () => {});
  });
  onward.on("error", () => to.destroy());
  to.on("close", () => onward.destroy());
  from.pipe(onward);
}).listen(0, "127.0.0.1");
await once(relay, "listening");

const folder = mkdtempSync("conformance-");
const suite = `${import.meta.dirname}/node_modules/.bin/conformance`;
const target = `http://127.0.0.1:${relay.address().port}/mcp`;
const args = ["server", "--url", target, "--requirements", revision, "--output-dir", folder];
await once(spawn(process.execPath, [suite, ...args], { stdio: "ignore" }), "exit");

const results = {};
for (const run of readdirSync(folder)) {
  const scenario = run.replace(/^server-/, "").replace(/-\d{4}-\d\d-\d\dT.*/, "");
  for (const { id, status, errorMessage } of JSON.parse(
    readFileSync(`${folder}/${run}/checks.json`),
  )) {
    // A check that is made several times counts by its worst result.
    if (status !== "INFO" && results[`${scenario}/${id}`]?.status !== "FAILURE") {
      results[`${scenario}/${id}`] = { status, error: errorMessage };
    }
  }
}
console.log(JSON.stringify(results));
relay.close().closeAllConnections();
