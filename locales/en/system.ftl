# Text that the system draws. Rust reads this file.

app-name = Countersign
app-name-demo = Countersign demo
pick-list = Choose a price or stock list
pick-workspace = Choose a workspace
first-file-content = An agent asked for this file, and you approved it.

notification-title =
    { $agent } wants to { $verb ->
        [create] create a file
        [change] change a file
        [write] write a file
        [delete] delete a file
        [mail] send mail
        [request] send a request
        [undo] undo a change
        [patch] change several files
        [run] run a command
        [reply] get a reply
        [pause] be answered at its own server
        [update] change business records
        [order] place an order
        [refund] give a refund
        [publish] publish a post or message
       *[call] call a tool
    }
notification-summary = { $count } new requests
notification-summary-body = Nothing runs until you approve it.
notification-held =
    { $count ->
        [1] 1 request
       *[other] { $count } requests
    } arrived during quiet hours
notification-still-running = Countersign is still running
notification-still-running-body = Agents can still ask, and you will be notified. Launch it again or use its tray icon to come back. Ctrl+Q in the window quits.
notification-open = Open

tray-stopped = The gate is not running
tray-waiting =
    { $count ->
        [0] Nothing is waiting
        [1] 1 request waiting
       *[other] { $count } requests waiting
    }
tray-waiting-paused = Paused: { tray-waiting }
tray-down =
    { $down ->
        [one] 1 source is down
       *[other] { $down } sources are down
    }{ $count ->
        [0] {""}
       *[other] , { $count } waiting
    }
tray-open = Open { $name }
tray-pause = Pause all applying
tray-quit = Quit

test-mail-subject = Test message from Countersign
test-mail-text = Countersign can send mail through this server.

entry-settings = the settings
entry-policy = the policy
entry-tools = the tools of { $server }
entry-purged = (details purged)
export-audit-title = Export the audit log
export-history-title = Export the history
