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
key-replace-start = Replace the key…
key-replace-title = Replace your signing key
key-replace-lead = Do this only if the old key cannot be put back. Your history and waiting requests are kept.
key-replace-logged = The audit log records the old key and the new one.
key-replace-void = Approvals that no agent has used yet become void.
key-replace-review = Your settings and policy come to the inbox for you to approve again. Until then, no agent can ask.
key-replace = Replace key

unlock-title = Unlock your key
unlock-lead = Until you do, agents cannot reach the gate and nothing runs.
unlock = Unlock

halt-key_failed = Your key cannot be read
halt-key_failed-lead = Nothing runs without it, and no new key has been made. Waiting requests are kept.
halt-key_lost = Your key is gone
halt-key_lost-lead = Nothing runs without it, and no new key has been made. Put it back from a backup and retry, or replace it. If you do not know why it is gone, find that out first.
halt-gate_failed = The gate cannot start
halt-gate_failed-lead = Agents cannot reach it, and nothing runs until it does.
halt-already_running = Countersign is already running
halt-already_running-lead = Use the one that is running, or quit it and try again here.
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
agent-example = A name, such as builder
agent-add = Add agent

command-title = Send a first request
command-lead = Paste this into a terminal. It asks to create one small file, and waits for your answer.
command-token = The token is shown only now. Give both variables to your agent.
command-arrived = The request has arrived, and is waiting in your inbox.
copy = Copy
copied = Copied

banners = State of the gate
pause = Pause all applying
pause-end = Resume applying
paused = Paused.
paused-lead = Nothing can be approved or run until you resume. Agents can still ask, and you can still discard.
settings-file-broken = A settings or policy file does not load.
settings-file-broken-lead = What is in force has not changed. Correct the file, and it arrives in the inbox as a diff.
unreviewed = Your earlier settings are not in force.
unreviewed-lead = No agent can ask until you read and approve them in the inbox. If the policy waits there too, approve it first.
unnotified = The last notification could not be shown.
unnotified-lead = Requests still arrive here. Start a notification service, or allow Countersign to use it.
quit = Quit Countersign
quit-about = Quitting stops the gate, so agents cannot ask until you start it again. Waiting requests are kept.

settings = Settings
settings-save = Save
settings-saved = Saved.
settings-cancel = Cancel
close = Close

settings-agents = Agents
settings-agents-lead = { agent-lead }
agent-none = No agent can reach the gate yet.
agent-seen = Last seen { $when }
agent-unseen = Not seen yet
agent-commands = Let the gate run commands for { $name }
agent-commands-on = An approved command runs as you, and can reach beyond workspaces.
agent-commands-off = It can still ask, and then runs an approved command itself.
agent-remove = Revoke
agent-remove-named = Revoke { $name }
agent-remove-warning = The token of { $name } stops working at once, and its waiting requests cannot be approved. Its history stays.

settings-workspaces = Workspaces
settings-workspaces-lead = { workspace-lead }
workspace-none = There is no workspace, so no file can be changed.
workspace-remove = Remove
workspace-remove-named = Remove { $name }
workspace-remove-warning = No change in this folder can then be approved or undone. Its files are not touched.

secret-keyring = System keyring
secret-env = Environment variable
secret-variable = Name of the variable
secret-saved = Saved in the keyring
secret-keyring-about = It is never shown again, and no agent is given it.
secret-kept = Leave it empty to keep the saved one.
secret-moved = The address has changed, so type it again. A saved secret goes only where it was meant for.
secret-env-about = The variable must be set when Countersign starts.
secret-no-keyring = No system keyring is running, and a secret is never written to a file. Name a variable that is set when Countersign starts.

settings-mail = Mail
settings-mail-lead = The server through which mail that you approve is sent.
mail-host = SMTP server
mail-host-example = smtp.example.com
mail-port = Port
mail-security = Encryption
mail-security-tls = TLS
mail-security-starttls = STARTTLS
mail-security-off = None (this computer only)
mail-from = Send as
mail-from-example = ops@example.com
mail-user = User name
mail-secret = Password
mail-secret-place = Keep the password in
mail-secret-none = No login
mail-variable-example = SMTP_PASSWORD
mail-test = Save and send a test
mail-test-sending = Sending…
mail-test-sent = The server took a test message for { $to }.
mail-remove = Remove server
mail-remove-warning = No mail can then be sent, and any password in the keyring is deleted.

settings-endpoints = Endpoints
settings-endpoints-lead = Agents send HTTP requests to these by name. The gate adds the token once you approve.
endpoint-none = There is no endpoint, so no request can be sent.
endpoint-add = Add endpoint
endpoint-name = Name
endpoint-name-example = billing
endpoint-url = URL that requests stay below
endpoint-url-example = https://billing.example.com/v1
endpoint-secret = Bearer token
endpoint-secret-place = Keep the token in
endpoint-secret-none = No token
endpoint-variable-example = BILLING_TOKEN
endpoint-bearer-keyring = Token in the keyring
endpoint-bearer-env = Token in the variable { $name }
endpoint-edit = Edit
endpoint-edit-named = Edit { $name }
endpoint-remove = Remove
endpoint-remove-named = Remove { $name }
endpoint-remove-warning = No request can then be sent to { $name }, and any token that it has in the keyring is deleted.

settings-notifications = Notifications
settings-notifications-lead = You are told of each new request, even with the window closed. A click opens its card.
quiet-hours = Quiet hours
quiet-hours-about = Requests wait in silence, and get one summary afterwards. They can still expire.
quiet-from = From
quiet-until = Until
quiet-daily = Every day from { $from } to { $until }, local time.
quiet-overnight = Every day from { $from } to { $until } the next day, local time.
start-at-login = Start at login
start-at-login-about = The gate starts without a window, unless your key needs its passphrase.

settings-retention = Retention
settings-retention-lead = How long the contents of a request are kept after it has ended.
retention-keep = Keep contents for
retention-forever = No limit
retention-days =
    { $days ->
        [1] 1 day
       *[other] { $days } days
    }
retention-now = In force: { $span }
retention-removed = Removed
retention-removed-about = File contents, mail, arguments, notes and results. The request can then no longer be previewed, found by its words or undone.
retention-stays = Kept
retention-stays-about = Who asked, the kind, the outcome and the times, and the whole audit log, with the reasons that you gave. Waiting requests are never touched.
retention-warning = The contents of every request that ended more than { $span } ago are removed now, and each day from then on. They cannot be brought back.
retention-confirm = Remove older contents

settings-general = Pause and quit
settings-general-lead = Closing the window leaves the gate running. Launch Countersign again, or use its tray icon, to come back.
