## Connecting coding agents and MCP clients

settings-connections = Connections
settings-connections-lead = Have the agents that you already run ask here before they do what is hard to undo.
connection-others = For anything else, add an agent under Agents and give it the token.
connection-demo = The demo connects nothing. Start Countersign without --demo to connect your own agents.

connection-installed = Installed, and not connected
connection-absent = Not found on this computer
connection-untested = MCP only, untested
connection-unapproved = Needs approval
connection-unapproved-about = Connected from a terminal. Its calls are denied until you approve it.
connection-revoked = No access
connection-revoked-about = Its identity was revoked, or never approved. Connect it again, or disconnect it.
connection-unverified = Unverified
connection-unverified-about = No call has arrived yet. Restart { $name } and have it use a tool.
connection-verified = Verified
connection-verified-about = First call: { $when }
connection-faulty = Needs attention
connection-caveats = What { $name } cannot promise

connection-connect = Connect
connection-approve = Review
connection-repair = Repair
connection-change = Change
connection-disconnect = Disconnect
connection-named = { $verb } { $name }

connection-plan = The change for { $name }
connection-move = Move its MCP servers behind the gate
connection-move-about = Their secrets go to the keyring. Disconnecting moves them back.
connection-file-new = New file
connection-file-removed = Removed
connection-apply = Connect { $name }
connection-apply-undo = Disconnect and revoke
connection-unchanged = Nothing to change.
connection-restart = Then restart { $name } if it is running.

## The first run

connect-title = Connect your first agent
connect-own = Or name an agent of your own, to call the gate from a script.
connect-waiting = You connected { $names } from a terminal. The new identity waits for your approval.
connect-waiting-open = Review it in the inbox
