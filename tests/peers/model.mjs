// A scripted model for Claude Code, Codex and Gemini CLI: node model.mjs CALLS LAST_REQUEST
//
// CALLS is a JSON list of [tool, input], made one a turn. The latest request is kept in the file
// LAST_REQUEST. It prints its address, and as a proxy it refuses everything.

import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { argv } from "node:process";
import { text } from "node:stream/consumers";

const calls = JSON.parse(argv[2]);
const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };

function claude(id, [name, input] = []) {
  const message = { id, type: "message", role: "assistant", model: "scripted", content: [], usage };
  const [content_block, delta] = name
    ? [
        { type: "tool_use", id, name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(input) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text: "done" },
      ];
  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: name ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

function codex(id, [name, input] = []) {
  let item = { type: "function_call", call_id: id, name, arguments: JSON.stringify(input) };
  if (!name) {
    item = { type: "message", role: "assistant", content: [{ type: "output_text", text: "done" }] };
  } else if (typeof input === "string") {
    item = { type: "custom_tool_call", call_id: id, name, input };
  }
  return [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id, usage } },
  ];
}

function gemini(_, [name, args] = []) {
  const parts = [name ? { functionCall: { name, args } } : { text: "done" }];
  return [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] }];
}

const routes = [
  [/^\/v1\/messages(\?|$)/, claude],
  [/^\/v1\/responses$/, codex],
  [/^\/v1beta\/.*:streamGenerateContent/, gemini],
];
let turn = 0;

const server = createServer(async (request, response) => {
  const body = await text(request);
  const speak = routes.find(([path]) => path.test(request.url))?.[1];
  if (!speak || !body) return void response.writeHead(404).end();

  // A request without tools is a side question, such as for a title.
  const isTurn = JSON.parse(body).tools?.length > 0;
  if (isTurn) writeFileSync(argv[3], body);
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const event of speak(`call_${turn}`, isTurn ? calls[turn++] : undefined)) {
    response.write(
      `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`,
    );
  }
  response.end();
});
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
