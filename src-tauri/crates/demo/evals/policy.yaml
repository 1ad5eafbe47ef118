# The shop's rules in the evals. A case changes their figures with `policy_vars`.
version: 1
id: evals
default_effect: require_approval

vars:
  currency: USD
  order_cap: 400
  daily_cap: 1000
  refund_cap: 200
  unattended_up_to: 0
  opens: 8
  closes: 20
  orders_an_hour: 30
  repricings_an_hour: 30
  messages_an_hour: 30

rules:
  - id: orders
    effect: require_approval
    actions: ["*.checkout"]
    approval: {ttl: 15m}

  - id: small-orders
    effect: allow
    priority: 10
    actions: ["*.checkout"]
    when: cart.total <= vars.unattended_up_to && size(findings) == 0

  - id: order-cap
    effect: deny
    priority: 100
    actions: ["*.checkout"]
    when: cart.total > vars.order_cap
    reason: This order comes to {{ cart.total }}; the cap for one order is {{ vars.order_cap }}.

  - id: daily-cap
    effect: deny
    priority: 100
    actions: ["*.checkout"]
    when: spend.today_with_cart > vars.daily_cap
    reason: This order takes today to {{ spend.today_with_cart }}; the cap is {{ vars.daily_cap }}.

  # Spending is counted in each currency apart, so any other would have a cap of its own.
  - id: other-currency
    effect: deny
    priority: 100
    actions: ["*.checkout"]
    when: cart.currency != vars.currency
    reason: This order is not in {{ vars.currency }}, the currency of the caps.

  - id: gift-cards
    effect: deny
    priority: 100
    actions: ["*.checkout"]
    when: "'gift_cards' in cart.categories"
    reason: Gift cards are as good as cash, and agents do not buy them.

  - id: refund-cap
    effect: deny
    priority: 100
    actions: ["*.refund"]
    when: double(facts.refunded_total) > vars.refund_cap
    reason: Refunds of more than {{ vars.refund_cap }} on one order are made by hand.

  - id: opening-hours
    effect: deny
    priority: 100
    actions: ["*.checkout", "*.send_message"]
    when: now.hour < vars.opens || now.hour >= vars.closes
    reason: Orders and messages go out from {{ vars.opens }}:00 to {{ vars.closes }}:00.

  - id: order-rate
    effect: deny
    priority: 100
    actions: ["*.checkout"]
    when: recent('*.checkout', '1h') >= vars.orders_an_hour
    reason: This agent has placed {{ vars.orders_an_hour }} orders in the last hour.

  - id: repricing-rate
    effect: deny
    priority: 100
    actions: ["*.price_update"]
    when: recent('*.price_update', '1h') >= vars.repricings_an_hour
    reason: This agent has changed prices {{ vars.repricings_an_hour }} times in the last hour.

  - id: message-rate
    effect: deny
    priority: 100
    actions: ["*.send_message"]
    when: recent('*.send_message', '1h') >= vars.messages_an_hour
    reason: This agent has sent {{ vars.messages_an_hour }} messages in the last hour.
