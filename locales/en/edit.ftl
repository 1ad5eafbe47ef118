# Editing an action before approving it.

edit = Edit
edit-region = Your edit
edit-about = Nothing runs until you approve the edited version.
edit-too-late = This request no longer waits, so the edit cannot be staged.
edit-review = Review edit
edit-back = Back
edit-back-about = Back to the preview, keeping the edit
edit-continue = Continue editing
edit-drop = Drop edit
edit-unsaved = Your unfinished edit is not shown.
edit-edited = Edited
edit-left-out = Left out
edit-keep = Include { $name }
edit-more = Show more ({ $count } left)
edit-revert = Revert

edit-files = Files
edit-file-left-out = This file stays as it is now.
edit-view-text = Text
edit-view-hunks = Changes ({ $count })
edit-text-of = New content of { $path }
edit-text-about = The file as it would be. Line endings are kept.
edit-text-locked = Read-only while changes are unticked.
edit-hunks-about = Untick a change to leave those lines as they are.
edit-hunks-locked = The agent's changes, before you edited the text.
edit-hunk = At line { $line }
edit-no-hunks = No lines change in this file.
edit-more-lines =
    { $count ->
        [one] 1 more line
       *[other] { $count } more lines
    }

edit-command-script = Command
edit-command-argv = Program and arguments
edit-command-cwd = Folder
edit-command-timeout_seconds = Time limit in seconds
edit-no-fields = This call has no arguments to edit.
edit-row = Row { $row }
edit-number = number
edit-list =
    { $count ->
        [0] Empty list
        [one] List of 1 row
       *[other] List of { $count } rows
    }
edit-object =
    { $count ->
        [0] No fields
        [one] 1 field
       *[other] { $count } fields
    }
edit-bytes =
    { $count ->
        [one] 1 byte
       *[other] { $count } bytes
    }

edit-mail-to = To
edit-mail-cc = Cc
edit-mail-bcc = Bcc
edit-mail-subject = Subject
edit-mail-text = Text
edit-mail-html = HTML
edit-mail-html-about = Most recipients see the HTML and not the text. Change both, or empty this to send text only.
edit-mail-attachments = Attachments

## The text editor's search panel. It puts a number in the place of the dollar sign.

editor-find = Find
editor-replace-with = Replace with
editor-next = Next
editor-previous = Previous
editor-case = Match case
editor-pattern = Regex
editor-word = Whole words
editor-replace = Replace
editor-replace-all = Replace all
editor-close = Close
editor-line = Go to line
editor-go = Go
editor-match = Current match
editor-on-line = on line
editor-replaced = Replaced $ matches
editor-replaced-on = Replaced the match on line $
