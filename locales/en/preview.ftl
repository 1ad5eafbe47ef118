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

## Commands and calls

preview-folder = Runs in
preview-fields = Arguments of

## Rows

preview-rows-files = Changes, line by line
preview-rows-command = The command's text
preview-rows-fields = The call's arguments
preview-line-added = Added
preview-line-removed = Removed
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
