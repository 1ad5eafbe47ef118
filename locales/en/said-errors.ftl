# The errors and outcomes of ordinary use. Any other error gets a sentence of problems.ftl.

## Keys and pairing

said-wrong-passphrase = that is not the passphrase
said-short-passphrase = a passphrase needs at least { $count } characters
said-no-keyring = the system keyring is not running; start it and try again
said-keyring-locked = the system keyring is locked or refused access ({ $cause }); unlock it and try again
said-key-lost = the operator key is no longer in the system keyring
said-key-replaced = the operator's key was replaced; ask again
said-not-invitation = this is not an invitation: { $cause }
said-invitation-start = it must begin with countersign-invitation-
said-invitation-cut = it is cut short or damaged; copy all of it
said-other-passphrase = an earlier try with this invitation may have reached the gate; use the passphrase that you chose then
said-unreachable = cannot reach the gate at { $url } ({ $cause })
said-not-delivered = your decision did not count ({ $cause }); decide again
said-no-answer = the gate did not answer

## Settings

said-workspace-first = add a workspace first
said-full-path = give a full path, such as ~/{ $typed }
said-workspace-unusable = the workspace { $path } cannot be used: { $cause }
said-list-unusable = the list { $path } cannot be used: { $cause }
said-not-a-folder = it is not a folder
said-bad-name = the name { $name } must be 1 to { $most } visible characters on one line
said-two-agents = two agents are named { $name }
said-two-endpoints = two endpoints are named { $name }
said-two-backends = two backends are named { $name }
said-two-servers = two MCP servers are named { $name }
said-two-connectors = two connectors are named { $name }
said-endpoint-url = the url of the endpoint { $name }: { $cause }
said-backend-url = the url of the backend { $name }: { $cause }
said-connector-url = the url of the connector { $name }: { $cause }
said-plain-url = it cannot have a user, a password, a query or a fragment
said-backend-address = give a URL with https:// or http://, or a .csv file
said-limit-number = { $name } must be a number, such as 20, and not “{ $typed }”
said-secret-again = type the secret again: it is not sent to a new address
said-no-variable = no variable of that name was set when Countersign started
said-mail-port = the port “{ $port }” is not a number from 1 to 65535
said-mail-host = the server “{ $host }” is not a name such as smtp.example.com
said-mail-tls = only a server on this computer can go without TLS
said-mail-login = give both a user name and a password, or neither
said-mail-sender = the mail sender { $from } is not an address
said-open-quote = the command has a quote that is not closed
said-quiet-time = the time “{ $typed }” is not one such as 7:00 or 22:30
said-quiet-empty = quiet hours cannot end when they start
said-no-connection-to = no connection to { $address }: { $cause }
said-too-slow = no answer came within { $count } seconds
said-server-answered = the server answered { $status }: { $words }
said-cannot-write = cannot write { $path }: { $cause }

## Deciding and editing

said-not-shown = this is not what was shown; review it again
said-not-summarised = this is not what the summary showed; review it again
said-flagged-since = it was flagged after the summary; review it by itself
said-all-paused = the operator has paused all applying; nothing ran
said-edit-same = the edit changes nothing
said-edit-same-approve = the edit changes nothing; approve the action as it is
said-edit-empty = the edit leaves nothing to do; discard the action instead
said-edit-number = the field { $path } holds { $typed }, but must be a number such as 7 or 19.90, with no leading zero
said-undo-nothing = it changed nothing, so there is nothing to undo
said-undo-changed = { $path } has changed since, and undoing would lose that change

## Why an action ended as it did

said-file-created = { $path } has been created
said-file-removed = { $path } has been removed
said-file-content = { $path } has other content
said-file-permissions = { $path } has other permissions
said-file-folder = { $path } has lost its folder
said-file-last-moment = { $path } changed at the last moment
said-value-moved = { $what } was { $was } and is now { $is }
said-backend-moved = the backend no longer describes it as it was shown
said-settings-moved = the settings have changed meanwhile
said-gate-stopped = the gate stopped while it was being applied
said-files-applied = the files hold the approved content
said-files-untouched = the files are as they were
said-settled = settled by { $operator }
said-agent-revoked = its agent was revoked
said-approver-revoked = its approver was revoked
said-interrupt-changed = the interrupt has changed, and has a new card
said-thread-running = its thread is running; try again in a moment
said-unknown-shape = It is in none of the shapes that Countersign can answer.
said-portal-refused = the portal refused: { $words }

## Faults of the database

said-database-locked = the gate's database cannot be used: { $detail }; close the other program that is writing to it
said-database-full = the gate's database cannot be used: { $detail }; free some space on its disk
said-database-damaged = the gate's database is damaged: { $detail }; stop the gate, and put a backup in its place with `countersign restore`
said-database-newer = { $path } was written by a newer Countersign; upgrade to open it
