# For agents that order, write to customers and keep records. Amounts are in `currency`.
version: 1
id: back-office
extends: default
default_effect: require_approval

vars:
  currency: USD
  order_cap: 400
  daily_cap: 1000
  opens: 8
  closes: 18
  mails_per_hour: 20

rules:
  - id: drafts
    effect: allow
    priority: -1 # so that a rule about credentials or settings still asks
    actions: [file.write]
    when: file.name.endsWith('.draft.md')
    reason: A draft goes nowhere until someone sends it.
    examples:
      match: [replies/refund.draft.md]
      not_match: [replies/refund.md]

  - id: look-ups
    effect: pass
    priority: -1
    actions: ["tool.*", "mcp.*"]
    when: kind.matches('[.](get|list|search|read|describe)([_A-Z-][^.]*)?$')
    reason: By its name, this tool only reads.
    examples:
      match: [{kind: mcp.crm.list_customers, args: {}}]
      not_match: [{kind: mcp.crm.update_customer, args: {}}]

  - id: orders
    effect: require_approval
    priority: 10
    actions: ["*.checkout"]
    approval: {ttl: 15m}
    reason: An order spends money, and its prices may not hold for long.

  - id: order-cap
    effect: deny
    priority: 100
    actions: ["*.checkout"]
    when: has(facts.cart) && cart.total > vars.order_cap
    reason: This order comes to {{ cart.total }}; the cap for one order is {{ vars.order_cap }}.

  - id: daily-cap
    effect: deny
    priority: 100
    actions: ["*.checkout"]
    when: has(facts.cart) && spend.today_with_cart > vars.daily_cap
    reason: This order takes today to {{ spend.today_with_cart }}; the cap is {{ vars.daily_cap }}.

  # Spending is counted in each currency apart, so any other would have a cap of its own.
  - id: other-currency
    effect: deny
    priority: 100
    actions: ["*.checkout"]
    when: has(facts.cart) && cart.currency != vars.currency
    reason: This order is not in {{ vars.currency }}, the currency of the caps (`vars.currency`).

  - id: office-hours
    effect: deny
    priority: 90
    actions: ["*.checkout", email.send]
    when: now.weekday > 5 || now.hour < vars.opens || now.hour >= vars.closes
    reason: Orders and mail go out from {{ vars.opens }}:00 to {{ vars.closes }}:00, Monday to Friday.

  - id: mail-rate
    effect: deny
    priority: 100
    actions: [email.send]
    when: recent('email.send', '1h') >= vars.mails_per_hour
    reason: This agent has already sent {{ vars.mails_per_hour }} mails in the last hour.
