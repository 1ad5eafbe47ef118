# Start-up, the first run and settings.

starting = Starting
starting-lead = If your system keyring asks to be unlocked, answer it to go on.

setup-steps = Set-up steps
step-key = Key
step-workspace = Workspace
step-agent = Agent
step-try = Try it
setup-skip = Skip for now
setup-done = Open the inbox

key-title = Create your signing key
key-lead = Agents ask, you see what would really change, and nothing runs until you sign for it. This key makes that signature, and it never leaves this computer.
key-in-keyring = It will be kept in your system keyring.
key-in-file = It will be kept in a file under a passphrase, which you enter at each launch.
key-no-keyring = No system keyring is running, so it will be kept in a file under a passphrase, which you enter at each launch.
key-use-passphrase = Use a passphrase instead
key-use-keyring = Use the keyring instead
key-passphrase = Passphrase
key-repeat = Passphrase again
key-mismatch = The two passphrases differ.
key-create = Create key

unlock-title = Unlock your key
unlock-lead = Until you do, agents cannot reach the gate and nothing runs.
unlock = Unlock

halt-key_failed = Your key cannot be read
halt-key_failed-lead = Nothing runs without it, and no new key has been made. Waiting requests are kept.
halt-gate_failed = The gate cannot start
halt-gate_failed-lead = Agents cannot reach it, and nothing runs until it does.
halt-already_running = Countersign is already running
halt-already_running-lead = Use the window that is open, or close it and try again here.
retry = Retry

workspace-title = Choose a workspace
workspace-lead = Countersign changes files only inside your workspaces, and only when you approve.
workspace-path = Workspace folder
workspace-example = ~/projects/site
workspace-browse = Browse…
workspace-add = Add workspace

agent-title = Name your first agent
agent-lead = Each agent gets its own token, which can ask but can never approve.
agent-name = Agent name
agent-example = builder
agent-add = Add agent

command-title = Send a first request
command-lead = Paste this into a terminal. It asks to create one small file, and waits for your answer.
command-token = The token is shown only now. Give both variables to your agent.
command-arrived = The request has arrived, and is waiting in your inbox.
copy = Copy
copied = Copied

settings = Settings
settings-workspaces = Workspaces
settings-agents = Agents
remove = Remove
remove-named = Remove { $name }
remove-confirm = Press again to remove
remove-confirm-named = Press again to remove { $name }
close = Close
