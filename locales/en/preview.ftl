## Files

preview-create = Create
preview-change = Change
preview-delete = Delete
preview-rename = Renamed
preview-keep = No change
preview-counts =
    { $added ->
        [one] 1 line added
       *[other] { $added } lines added
    }, { $removed } removed
preview-file-count = { $count } files
preview-files = Files
preview-renamed-from = Renamed from
preview-copied-from = Copied from
preview-filter-files = Filter by name, or by “delete”, “binary”…
preview-permissions = Permissions
preview-binary = Binary
preview-tally-create = { $count } new
preview-tally-rename = { $count } renamed
preview-tally-delete = { $count } deleted
preview-tally-permissions = { $count } with new permissions
preview-tally-binary = { $count } binary
preview-requested = Requested as
preview-new-folders =
    { $count ->
        [one] Makes the folder
       *[other] Makes { $count } nested folders, down to
    }
preview-mode = Permissions will be { $after }.
preview-mode-change = Permissions change from { $before } to { $after }.
preview-whitespace-only = Only whitespace or line endings change.
preview-kept = The file already has exactly this content.
preview-empty = The file is empty.
preview-binary-before = Before: binary, { $size } bytes, SHA-256
preview-binary-after = After: binary, { $size } bytes, SHA-256

preview-before = Before
preview-after = After
preview-becomes = becomes
preview-digest = SHA-256 { $digest }
preview-size-bytes =
    { $size ->
        [one] 1 byte
       *[other] { $size } bytes
    }
preview-size-kb = { NUMBER($size, maximumFractionDigits: 1) } kB
preview-size-mb = { NUMBER($size, maximumFractionDigits: 1) } MB

## Images

preview-image-facts = { $format } · { $width } × { $height }
preview-image-before = The image as it is now
preview-image-after = The image as it will be
preview-image-none = Not an image.
preview-image-huge = Too large to draw safely.
preview-image-broken = This image cannot be drawn. It may be damaged.

## Fields and cells

preview-table-field = Field
preview-table-line = Line
preview-table-empty = empty
preview-table-skipped =
    { $count ->
        [one] 1 unchanged row
       *[other] { $count } unchanged rows
    }
preview-table-same-json = No value changes. Any difference is in layout, order or escapes: see Lines.
preview-table-same-csv = No row changes. Lines shows any other difference.
preview-table-counts-json = Fields: { $changed } changed, { $added } added, { $removed } removed
preview-table-counts-csv = Rows: { $changed } changed, { $added } added, { $removed } removed
preview-table-range = { $first }–{ $last } of { $count }

## Commands and calls

preview-folder = Runs in
preview-folder-unknown = a folder that the agent does not report
preview-time-limit = Time limit
preview-seconds = { $count } s
preview-minutes = { $count } min
preview-no-shell = Started directly, without a shell
preview-steps = The simple commands in it
preview-step-count =
    { $count ->
        [one] 1 simple command
       *[other] { $count } simple commands
    }
preview-step-line = line { $line }
preview-more-steps = Not listed: { $count } more. Read the text above.
preview-unparsed = Line { $line } cannot be split reliably, so commands may be missing here. Read the text above.
preview-opaque = Runs something that is not listed here.
preview-joint-first = first
preview-joint-next = next
preview-joint-and = if that works
preview-joint-or = if that fails
preview-joint-pipe = piped into
preview-joint-substitution = using
preview-fields = Arguments of

## HTTP requests

preview-request = The request
preview-credential = Countersign adds the credential, if there is one, and never shows it. Endpoint:
preview-no-credential = The agent sends this itself, so the address is unknown. It calls the endpoint
preview-body = Body
preview-no-body = No body

## Mail

preview-mail-envelope = Sender, recipients and attachments
preview-mail-from = From
preview-mail-from-agent = Unknown: the agent sends it itself
preview-mail-to = To
preview-mail-cc = Cc
preview-mail-bcc = Bcc
preview-mail-first = First time
preview-mail-subject = Subject
preview-mail-attached = Attached
preview-mail-read = Read this attachment
preview-mail-frame = The mail's HTML
preview-mail-two-parts = Sent as both HTML and plain text
preview-mail-undrawn = Its HTML is too complex to draw or check. Read the source.
preview-mail-mark-image = Image
preview-mail-mark-invisible = [Invisible]
preview-mail-findings = Links, and what is not shown as sent
preview-mail-count-links =
    { $count ->
        [one] 1 link
       *[other] { $count } links
    }
preview-mail-count-misleading = { $count } misleading
preview-mail-count-invisible =
    { $count ->
        [one] 1 invisible text
       *[other] { $count } invisible texts
    }
preview-mail-count-remote =
    { $count ->
        [one] 1 remote file
       *[other] { $count } remote files
    }
preview-mail-count-removed = { $count } sent but not drawn
preview-mail-count-unlisted = { $count } not listed: read the source
preview-mail-link = Link { $number }
preview-mail-plain-link = Link in plain text
preview-mail-no-host = no host
preview-mail-claims = It does not go to the host that its text names:
preview-mail-invisible = Invisible text
preview-mail-style_sheet = Style sheet (can hide text)
preview-mail-element = Element not drawn
preview-mail-remote = Remote, not loaded
preview-mail-embedded_image = Image not drawn
preview-mail-comment = Comment
preview-mail-attribute = Attribute left out
preview-mail-property = Style left out

## Results

report-exit = Exit status { $code }
report-stopped = Stopped
report-stdout = Output
report-stderr = Error output
report-no-output = It printed nothing.
report-truncated-command = The middle of the output was not kept.
report-truncated-http = Only the start of the answer was kept.
report-more = Not shown: { $count } more lines.
report-file-applied = Done
report-file-unchanged = Untouched
report-file-unknown = Unknown

## Views

preview-views = Views (V)
preview-view-lines = Lines
preview-view-image = Image
preview-view-json = By field
preview-view-csv = By cell
preview-view-fields = Fields
preview-view-text = Text
preview-view-arguments = All arguments
preview-view-message = Message
preview-view-plain = Plain text
preview-view-source = HTML source
preview-view-attachment = Attachment

## Rows

preview-rows-command = The command's text
preview-rows-fields = The call's arguments
preview-line-added = Added
preview-line-removed = Removed
preview-line-changed = Changed
preview-skipped = Back to the rows not yet seen
preview-no-newline = No line break at the end of the file
preview-hidden-character = Hidden character { $name }
preview-fold = Show { $count } unchanged lines
preview-fold-start = Show the first { $count } of these lines
preview-fold-end = Show the last { $count } of these lines
preview-more-below =
    { $count ->
        [one] 1 more row
       *[other] { $count } more rows
    }
preview-failed = The preview cannot be shown: { $reason }
preview-retry = Try again

## Tools

preview-split = Side by side (S)
preview-next-change = Next change (N)
preview-previous-change = Previous change (P)
preview-search = Search (/)
preview-search-label = Search this preview
preview-match = { $index } of { $count }
preview-match-more = { $index } of over { $count }
preview-no-match = No matches
preview-next-match = Next match (Enter)
preview-previous-match = Previous match (Shift+Enter)
preview-close-search = Close search (Esc)
preview-next-rows = Next rows (N)
preview-previous-rows = Previous rows (P)

## Shortcuts

preview-next-view-shortcut = Next view of the preview
preview-search-shortcut = Search the preview
preview-split-shortcut = Side by side, or unified
preview-next-change-shortcut = Next change
preview-previous-change-shortcut = Previous change
preview-page-down-shortcut = Page down in the preview
preview-page-up-shortcut = Page up in the preview
preview-next-rows-shortcut = Next rows of the table
preview-previous-rows-shortcut = Previous rows of the table
