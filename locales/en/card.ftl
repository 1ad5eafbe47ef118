# One action in full.

checked = Checked against the target
checked-about = Countersign read the target itself. If it changes before you approve, nothing runs.
checked-earlier = Checked against an earlier target
request-only = Request only
request-only-about = This is what the agent asked for. Countersign cannot see what it would change.
performer-gate = Countersign applies it
performer-gate-about = It is applied the moment you approve, even if the agent has gone.
performer-agent = The agent performs it
performer-agent-about = Your approval lets the agent do it once. Countersign relies on the agent to do just that.
session = Session, as the agent named it: { $name }
asked-at = Asked { $time }
expires-at = Expires { $time }
hash = sha256 { $hash }…
hash-about = Your signature names this hash of the request and its target: { $hash }
note-label = What { $agent } claims, not checked

flag-lead = { $flag }.
flag-already_handled-about = The same request was lately approved, so this may be a retry.
flag-hidden_characters-about = It holds characters that draw as nothing, reorder text or pose as other letters. Each is shown as a mark.
flag-unconfined-about = It runs as you, and can reach anything that you can.
flag-long_command-about = The headline shows only its start.
flag-sensitive-about = It holds credentials or settings, or something that is later run.
flag-new_recipient-about = Countersign has never sent mail to one of these addresses.
target-moved = The target has changed since this was staged.
target-moved-about = This preview is out of date. Stage it afresh to see what it would do now.
overlap =
    { $count ->
        [one] Another waiting request touches the same target.
       *[other] Other waiting requests touch the same target.
    }
overlap-about = Approving one makes the rest stale.
overlap-open = Open one from { $agent }

approve = Approve
discard = Discard
discard-reason = Tell the agent why (optional)
cancel = Cancel
refresh = Stage afresh
settle-applied = It took effect
settle-failed = It did not take effect
next = Next request

outcome-lead = { $state }.
outcome-applying = The change is being made.
outcome-approved = The agent may now perform it, once.
outcome-released = The agent has taken the approval, and has not reported back.
outcome-applied =
    { $performer ->
        [agent] The agent reports that it was done.
       *[gate] The change was made.
    }
outcome-failed =
    { $performer ->
        [agent] The agent reports that it did not work.
       *[gate] Nothing was changed.
    }
outcome-partial = The result says which part.
outcome-unknown = It may or may not have taken effect, and will not be retried. Check the target, then say which.
outcome-refused = The gate would not let it through. Nothing ran.
outcome-discarded = Nothing ran.
outcome-withdrawn = The agent took it back. Nothing ran.
outcome-expired = Its time ran out. Nothing ran.
outcome-stale = The target changed after this preview, so nothing ran.
outcome-superseded = A newer request took its place.
outcome-answered_elsewhere = The gate ran nothing.
outcome-replacement = Open it
outcome-reason = Reason:
outcome-by = Decided by { $operator } · { $time }
result-gate = Result
result-agent = The agent's report, not checked
