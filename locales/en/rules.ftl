# The rules screen.

rules = Rules
rules-open = Rules, grants and overview

rules-force = In force
rules-force-lead = Of the rules that match a request, the one with the highest priority decides. On a tie, the stricter does.
rules-search = Find a rule
rules-no-match = No rule matches.
rules-own = Your own
rules-own-none = You have no rules of your own yet.
rules-own-write = Write one
rules-inherited = { $preset ->
    [none] From a preset
   *[other] From the preset “{ $preset }”
}
rules-otherwise = { $effect ->
    [pass] Whatever no rule matches. If the gate performs it, or the agent has no permissions of its own, you are asked.
   *[other] Whatever no rule matches.
}
rules-every-kind = every kind
rules-unconditional = It has no condition.
rules-priority = Priority { $priority }.
rules-override = To change it, give a rule of your own the id { $id }.
rules-edit-line = Edit line { $line }
rules-effect-deny = Refuses
rules-effect-deny-about = The request is refused, and you are not asked.
rules-effect-require_approval = Asks
rules-effect-require_approval-about = The request waits for you.
rules-effect-pass = Passes
rules-effect-pass-about = The agent's own permissions decide.
rules-effect-allow = Allows
rules-effect-allow-about = The request goes ahead unasked, and is in the history.
rules-times = { $count ->
    [one] 1 time
   *[other] { $count } times
}
rules-never = Not yet
rules-uncounted = Not recorded
rules-uncounted-about = What a rule passes is left to the agent's own permissions and is not stored, so it has no count.

rules-grants = Always allowed
rules-grants-lead = What one agent may do without asking. A rule that refuses still refuses.
rules-grants-none = Nothing yet. “Always allow” on a request's card adds it here.
rules-grant-session = in session { $session }
rules-grant-for-good = until revoked
rules-grant-exactly = Exactly what it allows
rules-granted = Granted { $when }.
rules-grant-instead = It answers for you where these would ask: { $rules }.
rules-revoke = Revoke
rules-revoke-named = Revoke { $about }
rules-revoked = Revoked: { $about }
rules-suggestions = Suggestions
rules-suggestions-none = When you keep approving the same thing, it is suggested here.
rules-approved-times = approved { $count } times
rules-suggestion-allow = Always allow…

rules-editor = Edit
rules-editor-lead = Nothing changes until you have seen the backtest and saved.
rules-editor-label = Policy, in YAML
rules-draft = Draft
rules-preset = Build on a preset
rules-preset-none = This policy stands alone. Choosing a preset keeps your own rules.
rules-preset-default = Default
rules-preset-default-about = Asks about all that the gate performs and whatever is hard to undo. Everyday work is left to the agent.
rules-preset-ask-everything = Ask about everything
rules-preset-ask-everything-about = Every request waits for you, unless a rule or grant of yours says otherwise.
rules-preset-back-office = Back office
rules-preset-back-office-about = For agents that handle mail, orders and records, with caps on spending.
rules-file = Also in { $path }. An edit there arrives in the inbox as a diff.
rules-mistakes = { $count ->
    [one] Line { $line }: { $message }
   *[other] { $count } mistakes. Line { $line }: { $message }
}
rules-sound = No mistakes. Not saved yet.
rules-unchanged = This is the policy in force.
rules-saved = Saved, and in force.
rules-drop = Drop draft
rules-drop-about = Back to the policy in force. Undo in the editor brings the draft back.
rules-review = Backtest and save…
rules-review-title = What this policy would have changed
rules-review-about = Saving signs it with your key and puts it in force.
rules-review-back = Keep editing
rules-replaying = Replaying the history…
rules-save = Save policy
rules-save-anyway = Save anyway
rules-overtaken = The policy in force changed after you began this draft.
rules-overtaken-lead = Copy over what you want to keep, or drop the draft.
rules-overtaken-show = Show the policy in force
rules-overtaken-insist = Let my draft replace it
rules-try = Try a command
rules-try-example = git push --force
rules-try-agent = Agent that asks
rules-try-about = See what this text would say if an agent were about to run it. Nothing is run.
rules-try-mistakes = Correct the mistakes to try a command.
rules-try-no-agent = Add an agent in Settings to try a command.

rules-overview = Overview
rules-overview-lead = How much of your attention the rules cost. What they pass is not counted.
rules-overview-none = No requests in the last { $count } days
rules-overview-none-lead = Once agents ask, this shows how often you were needed, how long you took, and who asked most.
rules-period = Period
rules-period-days = { $count } days
rules-asked = Asked you
rules-allowed = Allowed by rule
rules-refused = Refused by rule
rules-median = Median to decide
rules-day = Day
rules-figure = { $name }: { $value }
rules-no-figure = –
rules-by-day = Requests by day
rules-by-day-about = Requests by day. In all, { $asked } asked you, { $allowed } were allowed by rule and { $refused } were refused. The table below has each day.
rules-waits = Time to decide, median by day
rules-waits-about = Time to decide by day. The median is { $span }. The table below has each day.
rules-waits-none = You decided nothing in this period.
rules-p90 = 9 in 10 within about { $span }
rules-noisiest-agents = Noisiest agents
rules-noisiest-agents-none = No agent needed you.
rules-noisiest-rules = Noisiest rules
rules-noisiest-rules-none = No rule asked you.
rules-questions = { $count ->
    [one] 1 question
   *[other] { $count } questions
}
rules-table = Show as a table
