# A change at a business system.

## The backend's summary is a whole phrase, so no verb goes before it.

verb-update = { "" }
verb-order = { "" }
verb-refund = { "" }
verb-publish = { "" }

row-about-update = Business change
row-about-order = Order
row-about-refund = Refund
row-about-publish = Post or message

effect-backend =
    Countersign { $verb ->
        [order] places this order with
        [refund] makes this refund through
        [publish] publishes this through
       *[update] makes this change in
    } { $backend } once you approve.

change-view-change = Change
change-view-input = Input
change-view-description = Description
change-about-change = Described by the backend
change-about-input = The agent’s input, as it will be sent
change-about-description = All that the backend said of it
change-region = The change

change-rows = Before and after
change-target = Item
change-field = Field
change-before = Before
change-after = After
change-move = Move
change-margin = Margin
change-include = Include
change-new = New
change-none = none
change-empty = empty
change-percent = { $value }%
change-value-of = { $field } of { $target }
change-retype = Edit this value
change-proposed = Proposed: { $value }
change-total =
    Total of { $count ->
        [one] 1 row
       *[other] { $count } rows
    }
change-more-rows = Show more rows ({ $count } left)
change-more-characters =
    { $count ->
        [one] 1 more character is
       *[other] { $count } more characters are
    } under Description.
change-editing = The backend works out the figures again when you review the edit.
change-undescribed = The backend cannot describe it now: { $cause }

change-note-applied = Applied
change-note-failed = Not applied
change-note-unreported = No result given
change-note-moved = Now
change-note-differs = Would now become
change-note-gone = No longer part of it
change-note-overlaps = Also in another request
change-over = Over a guardrail

change-extras = Also in the agent’s input
change-more-extras = { $count } more under Input

change-guardrails = Guardrails
change-gauge =
    { $name ->
        [max_items] Items
        [max_price_move_pct] Largest price move
        [max_promotion_pct] Deepest discount
        [max_restock] Largest restock
        [max_campaign_budget] Campaign budget
        [max_field_chars] Characters in a field
        [max_quantity] Most of one item
        [max_cart_lines] Lines in the cart
       *[other] { $name }
    }
change-gauge-limit =
    { $nearness ->
        [over] is over
       *[other] of
    } { $limit }

change-order = Order
change-quantity = Qty
change-unit-price = Each
change-amount = Amount
change-subtotal = Subtotal
change-tax = Tax
change-shipping = Shipping
change-order-total = Total
change-cap = Today’s cap
change-cap-left =
    { $nearness ->
        [over] over the cap with this order
       *[other] left after this order
    }
change-cap-spent = Spent today
change-cap-order = This order
change-cap-whole = Cap

change-refund = Refund
change-refund-to = Paid to
change-refund-unnamed = The backend does not say where it goes.
change-refund-original = The original payment method
change-refund-elsewhere = Not the original payment method

change-post = As it will be published
change-links = Where its links lead
change-more-links = { $count } more links
change-link-misleads = Looks like another site
