// Has a person approve a refund, with plain fetch. It needs COUNTERSIGN_URL and COUNTERSIGN_TOKEN.
// JSON.parse rounds long numbers, so send ids and exact amounts as strings.

declare const process: { env: Record<string, string | undefined> };

interface Reply<Args> {
  /** Written to be passed to a model. */
  message: string;
  action: { id: string; state: string; hash: string; edited_by: string | null; args?: Args };
}

const { COUNTERSIGN_URL: url, COUNTERSIGN_TOKEN: token } = process.env;
if (!url || !token) throw new Error("set COUNTERSIGN_URL and COUNTERSIGN_TOKEN");

async function ask<Args>(path: string, body?: object): Promise<Reply<Args>> {
  const response = await fetch(`${url}/v1/actions${path}`, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: body && JSON.stringify(body),
  });
  const reply: Reply<Args> = await response.json();
  if (!response.ok) throw new Error(reply.message);
  return reply;
}

/** Runs the tool once if the operator approves, and returns the words for the model. */
async function gated<Args>(tool: (args: Args) => Promise<string>, args: Args): Promise<string> {
  let reply = await ask<Args>("", { kind: `tool.${tool.name}`, args });
  while (reply.action.state === "staged") reply = await ask(`/${reply.action.id}?wait=50`);
  const { id, state, hash, edited_by } = reply.action;
  if (state !== "approved") return reply.message;

  const approved = edited_by ? reply.action.args : args;
  if (!approved) throw new Error("the operator's edit has no arguments");
  // Only an answer to this lets the tool run, so never retry it.
  await ask(`/${id}/redeem`, { hash });
  const result = await tool(approved).catch(async (error: unknown) => {
    await ask(`/${id}/report`, { outcome: "failed", result: String(error) });
    throw error;
  });
  await ask(`/${id}/report`, { outcome: "applied", result });
  return edited_by ? `The operator changed it to ${JSON.stringify(approved)}. ${result}` : result;
}

async function refund({ order, amount }: { order: string; amount: number }): Promise<string> {
  console.log(`Refunding ${amount} for ${order}`);
  return `Refunded ${amount}`;
}

console.log(await gated(refund, { order: "A-1", amount: 40 }));
