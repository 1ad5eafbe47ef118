# One action in full.

headline-undo = Undo the change to
headline-settings = Adopt the edited settings or policy file
headline-accept = Accept the changes to
headline-purged =
    { $verb ->
        [run] A command
        [call] A tool call
        [mail] A message
        [request] An HTTP request
        [undo] An undo
        [reply] A reply
        [pause] An interrupt
        [update] A business change
        [order] An order
        [refund] A refund
        [publish] A post or message
       *[change] A change to files
    }
purged = The retention setting has removed what this request held. Its timeline and its hash are kept.

## What approving does.

effect-files =
    { $performer ->
        [agent] The agent
       *[gate] Countersign
    } { $verb ->
        [create] creates
        [delete] deletes
       *[change] changes
    } { $count ->
        [one] this file
       *[other] these files
    } once you approve.
effect-undo = Countersign puts back what was there before, once you approve.
effect-settings = It changes what agents can reach, the moment you approve.
effect-mcp = Countersign calls { $tool } on the MCP server { $server } once you approve.
effect-accept = Once you approve, agents see these definitions, rules apply to them, and those marked read-only run unasked.
effect-command =
    { $performer ->
        [agent] The agent runs this command once you approve.
       *[gate] Countersign runs this command as you, once you approve.
    }
effect-mail =
    { $performer ->
        [agent] The agent sends
       *[gate] Countersign sends
    } this to { $count ->
        [one] 1 recipient
       *[other] { $count } recipients
    } once you approve.
effect-request =
    { $performer ->
        [agent] The agent sends this request once you approve.
       *[gate] Countersign sends this request once you approve.
    }
effect-tool = The agent calls this tool once you approve.
reversal-undoable = Can be undone
reversal-settings = Can be changed back in Settings or Rules
reversal-final = Cannot be undone

## Where it came from.

edited-by = Edited by { $operator }
open-original = Show the original
open-undone = Show what it undoes
checked = Checked against the target
checked-about = Countersign read the target itself. If it changes before you approve, nothing runs.
checked-earlier = Checked against an earlier target
request-only = Request only
request-only-about = This is what the agent asked for. Countersign cannot see what it would change.
performer-gate-about = It is applied the moment you approve, even if the agent has gone.
performer-agent-about = Your approval lets the agent do it once. Countersign relies on the agent to do just that.
session = Session, as the agent named it: { $name }
project = Project, as the agent named it: { $path }
workspace-offer = In a workspace, Countersign checks changes against the files, and can write there for any agent. This project is not one:
workspace-offer-add = Add workspace
workspace-offer-added = Later changes are checked against the files in
asked-at = Asked { $time }
expires-at = Expires { $time }
hash = sha256 { $hash }…
hash-about = Your signature names this hash of the request and its target: { $hash }
note-label = What { $agent } claims, not checked
note-label-edited = What { $agent } claimed before the edit, not checked

## Why it is here.

why-verb =
    { $effect ->
        [allow] Allowed
        [deny] Refused
       *[require_approval] Asked
    }
why-rule = { why-verb } by the rule “{ $rule }”.
why-grant = Allowed by an “Always allow” that you saved.
why-default = { why-verb } by default, as no rule covers it.
why-error = { why-verb } because the rule “{ $rule }” failed on it.
why-opaque = { why-verb } because part of the command cannot be read, so no rule can allow it.
why-over_amount = { why-verb } because it is above the limit of the rule “{ $rule }”.
why-no_runtime = Asked because no rule allows it.
why-already_handled = Asked because this may repeat an earlier request, so no rule can allow it.
why-changed_tool = Asked because the tool is new or has changed, so no rule can allow it.
why-unconfined = Asked because no rule can allow a command that Countersign itself runs.
why-unsandboxed = Asked because it leaves the sandbox, which only a rule that says so can allow.
why-own_files = Asked because it reaches Countersign’s own data or settings.
why-unresolved = Asked because a link leads its path to where Countersign cannot look.
why-needs_answer = Asked because this interrupt takes no plain approval, so no rule can allow it.
why-operators_own = Asked because an edit, an undo, a fresh staging or a change of settings always is.
why-paused = Asked because applying was paused, so no rule could allow it.
why-guardrail = Refused by a guardrail of its backend.
why-provenance = Refused because it touches something that the agent had not read in this session.
why-quote = The rule's reason. It may quote the agent.
why-more = Details
why-toggle = Show or hide the rules considered
considered = Rules considered
considered-met =
    matched, and { $effect ->
        [allow] allows
        [pass] leaves it to the agent's own permissions
        [deny] refuses
       *[require_approval] asks
    }
considered-unmet = did not match
considered-failed = failed
considered-others =
    { $count ->
        [one] 1 rule did not match
       *[other] { $count } rules did not match
    }
considered-none = No rule was considered for this.

flags-more = Explain
flags-less = Less
flag-lead = { $flag }.
flag-already_handled-about = The same request was lately approved, or a change to the same thing has no known outcome yet, so this may be a retry.
flag-hidden_characters-about = It holds characters that draw as nothing, reorder text or pose as other letters. Each is shown as a mark.
flag-changed_tool-about = This tool is new, or its server has redefined it, and you had not accepted that when this was staged.
flag-unsandboxed-about = The agent’s sandbox does not limit what this can reach.
flag-unconfined-about = It runs as you, and can reach anything that you can.
flag-long_command-about = The headline shows only its start.
flag-sensitive-about = It holds credentials or settings, or something that is later run.
flag-misleading_mail-about = It has invisible text, a link that goes elsewhere than it says, or HTML too intricate to draw.
flag-new_recipient-about = Countersign has never sent mail to one of these addresses.
flag-flagged_text-about = Check that this is what you want, and not what that text asks for.
flagged-lead = The agent had read text that looks like an attack.
flagged-all =
    { $count ->
        [one] Show it
       *[other] Show all { $count } passages
    }
flagged-source = From { $source }, { $when }
flagged-source-elsewhere = From { $source }, { $when }, in another of its sessions
family-instruction_override = Overrides instructions
family-role_impersonation = Poses as an authority
family-tool_directive = Orders a tool call
family-approval_bypass = Evades approval
family-exfiltration = Asks for private data
family-payment_redirection = Redirects a payment
family-hidden_text = Hides text
family-delimiter_injection = Forges markup
family-encoded_payload = Encodes a message
family-urgency = Presses for haste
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
undo = Undo
undo-refused = It cannot be undone: { $cause }
waits-paused = Applying is paused. Resume it to approve.
waits-unseen = Scroll through all of it to approve.
waits-running = Still running. You can move on meanwhile.

tally = Approvals
tally-given = { $operator } approved
tally-needs-any =
    { $count ->
        [one] Still needs 1 operator
       *[other] Still needs { $count } operators
    }
tally-needs-in-all = { $count } more in all
tally-needs-all = Still needs { $names }
tally-needs-some =
    { $count ->
        [one] Still needs { $names }
       *[other] Still needs { $count } of { $names }
    }
tally-already_approved = Your approval is counted.
tally-not_needed = Your approval would not count.
tally-passphrase = Each approval takes the passphrase.
tally-obstacle = Nobody can approve this now.

timeline = Timeline
timeline-toggle = Show or hide the timeline
moment-stage = { $actor } asked for it.
moment-edit = { $actor } edited it.
moment-refresh = { $actor } staged it afresh.
moment-replace = { $actor } staged a new version.
moment-needs-approval = It needed approval.
moment-approve = { $actor } approved it.
moment-endorse = { $actor } approved it, and it went on waiting for others.
moment-recount = Its approvals were counted again, as the operators or the rules had changed.
moment-discard = { $actor } discarded it.
moment-withdraw = { $actor } withdrew it.
moment-expire = Its time ran out.
moment-target_moved = The target had changed, so nothing ran.
moment-refuse = { $actor } refused it at the last check.
moment-run_elsewhere = The runtime reported running the original call.
moment-answer_elsewhere = It was answered elsewhere.
moment-restore = It was restored from a backup, and may have run since that was made.
moment-begin = { $actor } sent the answer.
moment-redeem = { $actor } took the approval, to perform it.
moment-finish =
    { $state ->
        [applied] { $actor } applied it.
        [failed] It failed.
        [partial] Only part of it was applied.
        [stale] The target had changed, so nothing ran.
       *[unknown] It ended with its outcome unknown.
    }
moment-report =
    { $state ->
        [applied] { $actor } reported that it was done.
       *[failed] { $actor } reported that it did not work.
    }
moment-settle =
    { $state ->
        [applied] { $actor } settled that it took effect.
       *[failed] { $actor } settled that it did not take effect.
    }
moment-this-version = This version
moment-open = Show that version

outcome-lead = { $state }.
outcome-applying = The change is being made.
outcome-approved =
    { $performer ->
        [agent] The agent may now perform it, once.
       *[gate] It is sent once the rest of its batch is decided and its thread is idle.
    }
outcome-released = The agent has taken the approval, and has not reported back.
outcome-applied =
    { $performer ->
        [agent] The agent reports that it was done.
       *[gate]
            { $verb ->
                [run] The command ran to its end.
                [mail] The mail server accepted it.
                [request] The endpoint answered.
                [order] The order was placed.
                [refund] The refund was made.
                [publish] It was published.
               *[other]
                    { $effect ->
                        [resume] The thread took the approval and went on.
                        [reply] The thread took the reply and went on.
                       *[other] The change was made.
                    }
            }
    }
outcome-failed =
    { $performer ->
        [agent] The agent reports that it did not work.
       *[gate] Nothing was changed.
    }
outcome-partial =
    { $effect ->
        [backend] Each row says how it went.
       *[other] The result says which part.
    }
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
