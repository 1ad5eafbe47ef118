# Working through the list: filters, batches, the history's tools, and the keys.

search-waiting = Filter what is waiting
search-history = Search the history
filter-clear = Clear the filters
filter-flagged = Flagged
filter-flagged-on = Show only flagged requests
filter-flagged-off = Show unflagged requests too
filter-agent = Agent
filter-agent-any = Any agent
filter-kind = Kind
filter-kind-any = Any kind
filter-kind-file = Files
filter-kind-command = Commands
filter-kind-mail = Mail
filter-kind-request = HTTP requests
filter-kind-business = Business changes
filter-kind-tool = Other tools
filter-kind-settings = Settings
filter-outcome = Outcome
filter-outcome-any = Any outcome
filter-outcome-approved = Approved or applied
filter-outcome-unasked = Allowed by rule
filter-outcome-failed = Failed or refused
filter-outcome-discarded = Discarded
filter-outcome-expired = Expired
filter-outcome-replaced = Replaced or answered elsewhere
filter-period = Time
filter-period-any = Any time
filter-period-hour = Last hour
filter-period-day = Last 24 hours
filter-period-week = Last 7 days
filter-period-month = Last 30 days

tick-one = Tick or untick this request
tick-down = Tick and move down
tick-up = Tick and move up
tick-range = Tick from the last ticked to here
tick-group = Tick or untick this group
tick-all = Tick all
tick-none = Untick all
ticked = { $count } ticked
ticked-most = { $count } ticked, a batch's limit
ticked-approve = Approve the ticked…
ticked-discard = Discard the ticked…
ticked-approve-short = Approve…
ticked-discard-short = Discard…

batch-reading = Reading the requests…
batch-summary = Summary
batch-title-approve =
    { $count ->
        [0] None of these can be approved together
        [one] Approve 1 request?
       *[other] Approve { $count } requests?
    }
batch-title-discard =
    { $count ->
        [0] None of these can be discarded
        [one] Discard 1 request?
       *[other] Discard { $count } requests?
    }
batch-included = { $count } in this batch
batch-left-out = { $count } left out
batch-left-out-about = Each needs a look of its own.
batch-why-state = It is no longer open to this decision: { $state }
batch-why-target_moved = Its target has changed since it was staged
batch-why-team = A rule asks for several operators, or named ones
batch-why-draft = You have an unfinished edit of it
batch-why-no_preview = It has no preview that can be trusted
batch-more-files =
    { $count ->
        [one] and 1 more file
       *[other] and { $count } more files
    }
batch-more-lines =
    { $count ->
        [one] and 1 more line
       *[other] and { $count } more lines
    }
batch-open = Open
batch-open-named = Open { $title }
batch-one-mark-each = Each is signed by itself, and runs in this order.
batch-reason = Tell the agents why (optional)
batch-confirm-approve = Approve { $count }
batch-confirm-discard = Discard { $count }
batch-progress = { $done } of { $count }
batch-stop = Stop
batch-skipped = Still waiting
batch-done-approve = { $done } of { $count } went through
batch-done-discard = { $done } of { $count } discarded
batch-troubled = { $count } did not go through

history-count =
    { $count ->
        [one] 1 request
       *[other] { $count } requests
    }
history-count-capped = Over { $count }
export-history = Export this list as CSV…
export-history-short = Export
export-audit = Export as JSON Lines…
exported = Saved to { $path }
audit = Audit log
audit-short = Audit
audit-check = Check or export the audit log
audit-checking = Checking every entry…
audit-intact = The log is intact.
audit-intact-about =
    The hashes and signatures hold in { $entries ->
        [one] its 1 entry
       *[other] all { $entries } entries
    }, with { $marks ->
        [one] 1 signed decision
       *[other] { $marks } signed decisions
    }.
audit-broken = The log did not pass the check.
audit-key = Key
audit-head = Head
audit-elsewhere = Keep the key and the head somewhere else. With them, “countersign audit verify” shows that a later export was neither rewritten nor cut short.

go-next = Next request
go-previous = Previous request
go-waiting = Go to Waiting
go-history = Go to History
palette = Command palette
palette-about = Command palette (Ctrl+K)
palette-hint = Type a command
palette-none = No command matches
shortcuts = Keyboard shortcuts
shortcuts-about = Keyboard shortcuts (?)
shortcuts-list = List
shortcuts-decide = Decide
shortcuts-select = Several at once
shortcuts-preview = Preview
shortcuts-edit = Edit
shortcuts-app = App
key-or = or
key-Control = Ctrl
key-Shift = Shift
key-Enter = Enter
key-Escape = Esc
key-PageDown = Page Down
key-PageUp = Page Up
