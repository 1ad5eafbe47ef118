# What connecting a coding agent or an MCP client tells the operator.

## Caveats and notes

said-claude-bare = Claude Code runs no hooks when it is started with --bare or --safe-mode.
said-claude-rules = Its own deny and ask rules still apply to what you approve.
said-codex-trust = Codex skips a hook, without a warning, until you trust it. Open Codex, type /hooks and trust Countersign's; do so again whenever they change.
said-codex-folder = Codex does not tell a hook in which folder a command will run.
said-gemini-asks = Gemini CLI asks again in its terminal after you approve, unless its own settings allow the tool.
said-gemini-killed = If the hook is killed, Gemini CLI goes on with the call. It cannot be made to fail closed.
said-gemini-untrusted = In a folder that it does not trust, Gemini CLI runs no hooks and no MCP servers.
said-untested = Untested: this client has never been run against Countersign.
said-mcp-only = Only MCP servers behind the gate are gated. The client's own tools are not.
said-token-forgotten = The token is forgotten here. To revoke it, take its agent out of the settings of the gate at { $url }.
said-secret-gone = A moved server's secret is no longer in the keyring, and comes back empty.
said-moved-server = A moved server runs once for all projects, outside their folders and without the variables of your shell. Your other agents can use it unless their settings rule it out.
said-server-stays = The MCP server { $name } stays where it is: { $cause }.
said-stays-own-gate = it leads to a gate as you set it up
said-stays-project = it belongs to the project { $folder }
said-stays-off = it is turned off
said-stays-key = the gate has nothing like its `{ $key }`
said-stays-variables = { $client } fills in variables in its entry
said-stays-name = the gate already has a server of that name
said-stays-keyring = there is no keyring for its secrets
said-stays-argument = an argument may hold a secret, which would be written into Countersign's settings
said-stays-url = its URL may hold a secret, which would be written into Countersign's settings
said-stays-path = it has a path that starts at the folder in which the client runs
said-stays-command = its command is not found
said-stays-sse = it may use the older SSE transport, which the gate does not speak
said-stays-sign-in = it may rely on a sign-in that { $client } keeps

## Faults, and their fixes

said-no-connection = { $file } calls the hook, but there is no connection in { $home }
said-no-server = no MCP server in { $file } leads to the gate
said-server-replaced = the MCP server { $name } no longer leads to the gate, so its calls are not gated
said-server-program = the program of the MCP server { $name } has moved
said-server-unhosted = the gate does not host the MCP server { $name }
said-hook-program = the hook calls { $program }, which is no longer there
said-hooks-changed = the hooks in { $file } are incomplete or were changed
said-hook-gone = { $file } no longer calls the hook
said-hooks-off-in = { $setting } in { $file } turns every hook off
said-hooks-off = { $variable } turns every hook off
said-hook-off = hooksConfig.disabled in { $file } turns the hook off
said-client-bom = { $client } cannot read { $file }, as it starts with a byte order mark
said-client-json = { $client } cannot read { $file }, as line { $line } is not plain JSON
said-fix-connect = connect it again: `countersign connect { $client }`
said-fix-file = mend the file
said-fix-bom = save it as UTF-8 without one
said-fix-json = take out the comment or trailing comma
said-fix-setting = take that setting out
said-fix-gemini = type /hooks enable countersign in Gemini CLI
said-fix-variable = unset that variable
