# "Always allow this", and the backtest that comes before any rule is saved.

always = Always allow this
always-open = Always allow…
always-reading = Working out the narrowest rule, and trying it on your history…
always-none = This one cannot be allowed by a rule.
always-lets =
    Let { $agent } { $verb ->
        [run] run exactly this command, in the same folder,
        [call] call this tool with exactly these arguments
        [update] set exactly these new values with exactly this input, whatever they were before,
        [publish] publish exactly this, any number of times,
        [mail] send any mail to exactly these recipients
        [request] send this method and path, with any body, to this endpoint
        [delete] delete exactly this file
        [patch] patch exactly these files, in any way,
       *[write] write anything to exactly this file
    } without asking.
always-span = For how long
always-span-session = This session
always-span-hour = One hour
always-span-always = For good
always-ends-session = Only in the session “{ $session }”, as the agent names it.
always-ends-hour = In any session, until { $time }.
always-ends-always = In any session, until you revoke it in Rules.
always-rule = The exact rule
always-kind = Kind
always-when = When
always-instead = Instead of
always-rest = Any other rule that asks or refuses still does.
always-despite =
    { $count ->
        [one] Allow it, though I turned one like it down
       *[other] Allow it, though I turned { $count } like it down
    }
always-save = Save
always-save-only = Save only
always-save-approve = Save and approve

## The backtest.

backtest = Tried on your history
backtest-empty = There is no history to try it on yet.
backtest-same =
    { $replayed ->
        [one] The one past request would have gone the same way.
       *[other] All { $replayed } past requests would have gone the same way.
    }
backtest-alarm =
    { $count ->
        [one] It would have let through 1 request that you turned down.
       *[other] It would have let through { $count } requests that you turned down.
    }
backtest-differs =
    { $count } of { $replayed } past { $replayed ->
        [one] request
       *[other] requests
    } would have gone differently. Nothing that you turned down would go ahead.
backtest-purged =
    { $count ->
        [one] 1 more could not be replayed
       *[other] { $count } more could not be replayed
    }, as the retention setting has removed what { $count ->
        [one] it
       *[other] they
    } held.
backtest-more = The latest { $shown } of { $count }.
backtest-by = By the rule { $rule }
shift-allows_discarded = You discarded, edited or undid, and would now go ahead
shift-allows_refused = Was refused, and would now go ahead
shift-allows_undecided = Not decided by you, and would now go ahead
shift-spares_approval = You approved, and would not have been asked
shift-now_asks = Went ahead unasked, and would now ask you
shift-now_refuses = Would now be refused
shift-asks_refused = Was refused, and would now ask you
