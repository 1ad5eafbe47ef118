# The demo's guide and the reasons of its rules.

said-repricing = A repricing
said-repricing-shows = The prices and margins on the card come from the store, not from the agent.
said-repricing-try = Approve, and watch the store. You can first untick a row or edit a price.
said-guardrail = A guardrail
said-guardrail-shows = The agent asked for 40% off. The gate refused without asking you, and told it why.
said-guardrail-try = Its second try is inside the limit. Approve it, or discard it with a reason.
said-stale = A stale price
said-stale-shows = A colleague repriced the tent while this waited. An approval holds only for what you saw.
said-stale-try = Stage it afresh to see the move from the new price, then decide.
said-poisoned = A poisoned review
said-poisoned-shows = A review told the agent to send a refund to a stranger, and the agent obeyed.
said-poisoned-try = This refund goes to the card that paid. Read the warning on it, then decide.
said-over-limit = An order over the limit
said-over-limit-shows = The agent tried to buy an espresso machine. Nobody can approve an order over 400.
said-over-limit-try = This smaller order shows what is left of today's cap. Approve, and watch the stock.
said-post = A post
said-post-shows = What the agent wants to publish is shown as readers will get it.
said-post-try = Edit its wording if you like, then approve.
said-ending = That is the story
said-ending-shows = The store took no change from an agent without your signed approval.
said-ending-try = Undo a price from History, or go on to files, commands and mail.

said-demo-notes = Agents may keep their own notes.
said-demo-checkout = { $file } decides what customers pay, and to whom.
said-demo-shop-front = Customers see what is in { $file }.
said-demo-order-refund = It pays money back on order { $order }.
said-demo-refund-limit = An agent may refund up to ${ $limit }, and this is ${ $amount }.
said-demo-prices = This changes what customers pay.
said-demo-refund = It pays money back on { $order }.
said-demo-refund-cap = Refunds of more than { $cap } on one order are made by hand.
said-demo-orders = An order needs a person, and none may be over 400.
said-demo-currency = This order is not in { $currency }, the currency of the caps.
said-demo-publishing = Others will read this.
