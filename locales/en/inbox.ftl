# The list, and the words that it shares with the card.

inbox = Inbox
tab-waiting = Waiting
tab-history = History
count = { $count }
gate-url = Where agents reach the gate
gate-moved = Another program is using { $from }, so the gate is now at { $to }. Update COUNTERSIGN_URL wherever you set it.
dismiss = Dismiss
last-decided = { $state }: { $title }
last-show = Show
outage = { $source } is down
outage-partial = { $source } may have more waiting
outage-since = since { $moment } ({ $ago })

empty-waiting = Nothing is waiting
empty-waiting-lead = When an agent asks to do something, it appears here and you get a notification.
empty-add-agent = Connect an agent
empty-down = Requests may be waiting unseen
empty-down-lead = The sources above cannot send them all here. They appear as soon as that changes.
empty-open-settings = Open settings
empty-history = No history yet
empty-history-lead = Requests move here once they are approved, discarded or expired.
empty-filtered = Nothing matches
empty-filtered-lead = Search looks for every word in names, content, notes, reasons and results.

row-about-run = Command
row-about-call = Tool
row-about-mail = Mail
row-about-request = HTTP request
row-about-create = File
row-about-change = File
row-about-patch = Files
row-about-write = File
row-about-delete = File
row-about-undo = Files

verb-create = Create
verb-change = Change
verb-write = Write
verb-delete = Delete
verb-patch = Patch
verb-run = Run
verb-call = Call
verb-mail = Mail
verb-request = Send
verb-undo = Undo

flag-already_handled = Already handled
flag-overlap = Overlaps another request
flag-hidden_characters = Hidden characters
flag-flagged_text = Read flagged text
flag-changed_tool = Changed tool
flag-unsandboxed = Outside the sandbox
flag-unconfined = Runs unconfined
flag-long_command = Long command
flag-sensitive = Sensitive file
flag-misleading_mail = Misleading mail
flag-new_recipient = First-time recipient

state-applying = Applying
state-approved = Approved
state-released = Released
state-applied = Applied
state-failed = Failed
state-partial = Partly applied
state-unknown = Outcome unknown
state-refused = Refused
state-discarded = Discarded
state-withdrawn = Withdrawn
state-expired = Expired
state-stale = Stale
state-superseded = Replaced
state-answered_elsewhere = Answered elsewhere

by-rule-allow = Allowed by rule
by-rule-deny = Refused by rule
by-rule-but = By rule · { $state }

time-now = now
time-seconds = { $count } s
time-minutes = { $count } min
time-hours = { $count } h
time-days = { $count } d
time-left = { $span } left
time-ago = { $span } ago
time-just-now = just now
