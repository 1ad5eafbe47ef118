# Text that the system draws. Rust reads this file.

app-name = Countersign
app-name-demo = Countersign demo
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
       *[call] call a tool
    }
notification-summary = { $count } new requests
notification-summary-body = Nothing runs until you approve it.
notification-review = Review
