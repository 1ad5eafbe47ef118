# MCP servers, in the settings and on a card.

settings-mcp = MCP servers
settings-mcp-lead = Countersign runs these for your agents and holds their secrets. Read-only tools pass through; every other call goes to your rules, and by default to you.
mcp-none = There is no MCP server.
mcp-add = Add server
mcp-save = Add and start
mcp-type = The server is
mcp-type-program = A program
mcp-type-url = At a URL
mcp-name = Name
mcp-name-example = git
mcp-program = Command
mcp-program-example = uvx mcp-server-git
mcp-program-about = It runs as you, with no shell and with next to none of your environment.
mcp-url = URL
mcp-url-example = https://mcp.example.com/mcp
mcp-secret = Token
mcp-secret-place = Keep its token in
mcp-secret-none = No token
mcp-variable-example = GITHUB_TOKEN
mcp-given-as = Variable in which the program expects it
mcp-state-idle = Starts when needed
mcp-state-starting = Starting…
mcp-state-up = Running
mcp-state-down = Down
mcp-problem = Why: { $problem }
mcp-start = Start
mcp-start-named = Start { $name }
mcp-restart = Restart
mcp-restart-named = Restart { $name }
mcp-remove = Remove
mcp-remove-named = Remove { $name }
mcp-remove-warning = Agents then lose the tools of { $name }, its waiting calls cannot run, and its secrets in the keyring are deleted.
mcp-changes = This server has changed. Until you accept that, agents see what it said before, and every call of a changed tool asks you.
mcp-review = Review
mcp-tools =
    { $count ->
        [one] 1 tool
       *[other] { $count } tools
    }: { $reads } read-only, { $gated } gated
mcp-tool-read_only = Read-only
mcp-tool-gated = Gated
mcp-tool-changed = Changed
mcp-tool-new = New

preview-tool = About this tool
preview-tool-says = Its server says
preview-tool-silent = Nothing.
preview-tool-read-only = Read-only
preview-tool-destructive = May destroy data
