version: 1
id: acme-store
extends: default
vars:
  currency: USD
  daily_cap: 1000
  refund_cap: 200
rules:
  - id: prices
    effect: require_approval
    priority: 200
    actions: [acme.price_update, acme.promotion]
    reason: "This changes what customers pay."
  - id: refunds
    effect: require_approval
    priority: 200
    actions: [acme.refund]
    reason: "It pays money back on {{ args.order }}."
  - id: refund-cap
    effect: deny
    priority: 210
    actions: [acme.refund]
    when: double(facts.refunded_total) > vars.refund_cap
    reason: "Refunds of more than {{ vars.refund_cap }} on one order are made by hand."
  - id: orders
    effect: require_approval
    priority: 200
    actions: [acme.checkout]
    approval: {max_amount: 400}
    reason: "An order needs a person, and none may be over 400."
  - id: daily-cap
    effect: deny
    priority: 210
    actions: [acme.checkout]
    when: spend.today_with_cart > vars.daily_cap
    reason: "This order takes today to {{ spend.today_with_cart }}; the cap is {{ vars.daily_cap }}."
  # Spending is counted in each currency apart, so any other would have a cap of its own.
  - id: other-currency
    effect: deny
    priority: 210
    actions: [acme.checkout]
    when: cart.currency != vars.currency
    reason: This order is not in {{ vars.currency }}, the currency of the caps.
  - id: publishing
    effect: require_approval
    priority: 200
    actions: [acme.publish_post, acme.send_message]
    reason: "Others will read this."
