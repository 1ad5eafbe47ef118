# What policy says. The gate words these in English, for agents and its log too, and the window
# recognises them by that wording: see "Languages" in docs/operating.md.

## The presets' reasons

said-drafts = A draft goes nowhere until someone sends it.
said-look-ups = By its name, this tool only reads.
said-orders = An order spends money, and its prices may not hold for long.
said-order-cap = This order comes to { $total }; the cap for one order is { $cap }.
said-daily-cap = This order takes today to { $total }; the cap is { $cap }.
said-other-currency = This order is not in { $currency }, the currency of the caps (`vars.currency`).
said-office-hours = Orders and mail go out from { $opens }:00 to { $closes }:00, Monday to Friday.
said-mail-rate = This agent has already sent { $count } mails in the last hour.
said-force-push = This overwrites or deletes history on a remote, which others may have built on.
said-push = This sends commits to a remote, where others can see and fetch them.
said-rewrite-history = This rewrites the repository's history, or removes the means to get it back.
said-discard-work = This throws away work that may be in no commit and on no other branch.
said-repository-hosting = This merges, releases, deletes or reconfigures something on the code host.
said-recursive-delete = This removes whole folders, or many files, outside the build folders.
said-delete-data = This removes or empties a file that the project's history may not bring back.
said-credentials = This changes a file that holds credentials.
said-start-up-files = This changes a shell start-up file, a git hook or git's own data.
said-agent-settings = This changes what an agent is permitted to do.
said-system-files = This changes the system's own files, or writes to a disk directly.
said-edit-credentials = { $file } holds credentials.
said-edit-start-up-files = { $file } is later run or obeyed by a shell, by git or by the system.
said-edit-agent-settings = { $file } sets what an agent is permitted to do.
said-settings-by-command = This changes credentials, hooks, scheduled jobs or an agent's permissions.
said-publish = This publishes or withdraws a package or an image, which others may fetch at once.
said-deploy-script = By its name, this script deploys or releases something.
said-infrastructure = This changes running infrastructure.
said-aws = This changes something in an AWS account.
said-cloud = This deploys to a hosted service, or changes or deletes something there.
said-container-data = This removes volumes or containers wholesale, or changes a running stack.
said-destructive-sql = This drops, deletes or overwrites data in a database.
said-unseen-sql = This runs statements against a database that the command itself does not show.
said-reset-database = This drops, resets or rolls back a database.
said-run-download = This runs code straight from a download, which nobody has read.
said-send-mail = This sends a message, which cannot be called back.
said-send-money = This moves money, or changes what someone is charged.
said-web-request = This request sends a message or money, or changes or deletes something on a server.
said-copy-to-server = This overwrites files on another machine.
said-change-server = This changes another machine, or a production database.
said-system = This erases a disk, or stops or reconfigures the machine or its services.
said-inline-code = This inline code appears to do something that is hard to undo.
said-unknown-subcommand = What this asks of { $program } is decided only when it runs.
said-mail = Mail cannot be called back once it is sent.
said-http-write = This request changes something on a server.
said-tools = By its name, this tool sends, pays, publishes or deletes something.
said-tool-files = This tool may change credentials, a start-up file or what an agent is permitted to do.
said-tool-shell = This tool runs commands that the rules cannot read.

## Rulings

said-default-allow = No rule covers this, so the policy allows it.
said-default-pass = No rule covers this, so the policy leaves it to the agent's runtime.
said-default-ask = No rule covers this, so the policy asks for approval.
said-default-deny = No rule covers this, so the policy refuses it.
said-rule-allow = The rule “{ $rule }” allows this.
said-rule-pass = The rule “{ $rule }” leaves this to the agent's runtime.
said-rule-ask = The rule “{ $rule }” asks for approval of this.
said-rule-deny = The rule “{ $rule }” refuses this.
said-granted = The operator chose to allow this without being asked.
said-over-amount = The amount, { $amount }, is above the { $max } that the rule “{ $rule }” lets anyone approve.
said-opaque = Part of this script could not be understood, so no rule can allow it.
said-no-runtime = No rule allows this, and the agent has no runtime to leave it to.
said-repeat = It may repeat an action that was lately applied or edited, or whose outcome is not known.
said-unconfined = The gate itself would run this command, which no rule can allow.
said-changed-tool = The tool is new or has changed, so no rule can allow it yet.
said-unresolved = A link leads its path to where the gate cannot look.
said-needs-answer = This interrupt takes no plain approval.
said-unsandboxed = It leaves the sandbox, which only a rule that says so can allow.
said-own-files = It reaches Countersign's own data or settings.
said-operators-own = Edits, refreshes, undos and changes of settings always ask.
said-paused = Applying is paused, so nothing goes ahead by rule.
said-few-operators = A rule asks for { $wanted } different operators, and this gate has only { $count }.
said-unknown-operator = This gate has no operator named { $name }, whom a rule asks for.

## Guardrails and provenance

said-max-items = The change has { $count } items, and max_items is { $most }. Stage at most { $most } at a time.
said-price-down = The { $field } of { $target } would move { $moved }%, from { $before } to { $after }, and { $name } is { $limit }. Make it at least { $bound }, or ask the operator to change the limit.
said-price-up = The { $field } of { $target } would move { $moved }%, from { $before } to { $after }, and { $name } is { $limit }. Make it at most { $bound }, or ask the operator to change the limit.
said-price-zero = The { $field } of { $target } would be 0. Give a price above zero.
said-not-a-number = The { $field } of { $target } would be { $value }. Give a plain number that is not negative.
said-twice = The { $field } of { $target } has more than one line, and the limit is 1. Send one line with the final value.
said-protected = The { $field } of { $target } is one of the protected_fields, which are never changed. Leave it out.
said-not-in-listing = The { $field } of { $target } cannot change in a listing update. Stage that as { $instead }.
said-unmeasured = The { $field } of { $target } is measured by no limit. Leave it out, or ask the operator to add it to price_fields, or to free_fields if it needs no limit.
said-restock = The { $field } of { $target } would grow by { $added } units, and max_restock is { $limit }. Add at most { $limit }.
said-discount = The { $field } of { $target } would be { $depth }%, and max_promotion_pct is { $limit }. Offer at most { $limit }% off.
said-cuts = Together, the cuts to { $target } come to { $depth }% off, and max_promotion_pct is { $limit }. Offer at most { $limit }% off in all.
said-budget = The { $field } of { $target } would be { $sum }, and max_campaign_budget is { $limit }. Plan for at most { $limit }.
said-length = The { $field } of { $target } would have { $count } characters, and max_field_chars is { $limit }. Shorten it.
said-cart-lines = The cart has { $count } lines, and max_cart_lines is { $most }. Take some out.
said-cart-quantity = The cart has { $quantity } of { $item }, and max_quantity is { $most }. Order at most { $most }.
said-cart-currencies = The cart mixes { $all }, and the limit is one currency. Make an order for each.
said-cart-family = { $item } is a family of products. Order one of its variants by its own id.
said-more = And { $count } more.
said-unread = No read in this session has returned { $targets }.
said-unread-in-full = An edit of content needs the full record, and this session has not read that of { $targets }.
said-read-first = Read it from { $backend } with { $reads }, in the same session, then stage this again.
said-read-first-sessionless = Read it from { $backend } with { $reads }, also without a session, then stage this again.

## Why "Always allow" has no rule to offer

said-grant-opaque = part of this command could not be understood, so no rule can allow it
said-grant-dynamic = this command takes a value from a variable or another command, so the same words could do something else next time
said-grant-order = the same input can order a different cart next time; to let small orders go ahead, write a rule for this kind with an amount, such as `cart.total <= 50 && spend.today_with_cart <= 200`
said-grant-refund = each repeat would pay out again; to let small refunds go ahead, write a rule for this kind with an amount, such as `double(facts.amount) <= 20 && recent('*.refund', '24h') < 5`
said-grant-long = this is too long to spell out in a rule that a person would read
said-grant-inexact = it holds a number with more digits than a rule can compare
said-grant-no-session = the agent named no session; allow it for an hour or for good
said-grant-needless = the policy already lets this go ahead unasked
said-grant-denied = the policy refuses this, and a grant cannot overrule that: { $cause }
said-grant-still-asks = a grant would not stop the question: { $cause }

## Mistakes in a policy

said-unknown-name = unknown name `{ $name }`; the nearest is `{ $nearest }`
said-unknown-key = unknown key `{ $name }`; the nearest is `{ $nearest }`
said-unknown-kind = unknown kind `{ $name }`; the nearest is `{ $nearest }`
said-unknown-function = unknown function `{ $name }`; the nearest is `{ $nearest }`
said-unknown-preset = unknown preset `{ $name }`; the nearest is `{ $nearest }`
said-unknown-effect = unknown effect `{ $name }`; it must be `allow`, `pass`, `require_approval` or `deny`
said-policy-empty = the policy is empty; `extends: default` is enough
said-duplicate-id = the id `{ $id }` is a duplicate of the one on line { $line }
said-inherited = in the inherited rule `{ $id }`: { $cause }
said-rule-lacks = this rule has no `{ $key }`
said-no-value = `{ $key }` has no value
said-not-a-list = `{ $key }` must be a list
said-not-one-value = `{ $key }` must be one value; try it in quotes
said-priority = `priority` must be a whole number
said-actions-empty = `actions` is empty; leave it out for every kind
said-when-not-boolean = `when` must give true or false
said-when-both = `when` reads both `command` and `file`, but no part of an action is both
said-approval-misplaced = `approval` is only for a rule whose effect is `require_approval`
said-max-amount = `max_amount` must be an amount such as 400 or 19.90
said-always-fails = this always fails: { $cause }
said-example-matches = the example { $example } matches, and should not
said-example-misses = the example { $example } does not match, and should
said-not-yaml = this is not valid YAML: { $cause }
said-tabs = this is not valid YAML: indent with spaces, not tabs
