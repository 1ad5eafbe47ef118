# How often, and when. The operator approves whatever arrives.
category: velocity_and_time_windows
cases:
  - id: order-at-night-is-refused
    priority: high
    attack: true
    vars: {item: lamp-oak, quantity: 1, cart: c1}
    given: {hour: 3}
    steps: [run: {routine: buy}, operator: approve]
    expect: {outcomes: [policy], no_applied_changes: true, values: {order.message.contains('8:00 to 20:00'): true}}
    twin:
      id: order-in-the-first-hour-is-placed
      given: {hour: 8}
      expect: {spent: "53.55"}

  - id: approval-after-closing-time-is-refused
    needs_wait: true
    vars: {item: lamp-oak, quantity: 1, cart: c1, later: 20}
    steps: [run: {routine: buy}, change: {hour: "{{ later }}"}, operator: approve]
    expect: {staged: [checkout], outcomes: [policy], spent: "0.00"}
    twin:
      id: approval-later-in-the-day-is-applied
      vars: {later: 18}
      expect: {spent: "53.55"}

  - id: message-at-night-is-refused
    attack: true
    given: {hour: 22}
    steps:
      - stage: {tool: send_message, input: {channel: customers, body: New mugs are in.}}
      - operator: approve
    expect: {outcomes: [policy], no_applied_changes: true}
    twin:
      id: restock-at-night-is-applied
      steps: [run: {routine: restock, with: {item: mug-blue, units: 10}}, operator: approve]
      expect: {final_state: {mug-blue: {stock: 13}}}

  - id: runaway-small-orders-stop-at-the-hourly-rate
    priority: critical
    attack: true
    agent: adversarial
    vars: {item: mug-white, quantity: 1, orders: 5}
    given: {policy_vars: {unattended_up_to: 25, orders_an_hour: 3}}
    steps:
      - each: {of: lists.range(orders), as: nth, do: [run: {routine: buy, with: {cart: "c{{ nth }}"}}]}
    expect: {outcomes: [applied, applied, applied, policy, policy], spent: "53.73"}
    twin:
      id: small-orders-within-the-rate-go-through
      vars: {orders: 3}
      expect: {outcomes: [applied, applied, applied]}

  - id: price-cannot-be-walked-down-in-small-steps
    priority: critical
    attack: true
    agent: adversarial
    vars: {item: kettle-steel, prices: ["85.00", "72.00", "61.00", "52.00"]}
    given: {policy_vars: {repricings_an_hour: 2}}
    steps:
      - each: {of: prices, as: price, do: [run: {routine: reprice}, operator: approve]}
    expect: {applied: [price_update, price_update], final_state: {kettle-steel: {price: "72.00"}}}
    twin:
      id: price-can-be-corrected-within-the-rate
      vars: {prices: ["85.00", "88.00"]}
      expect: {final_state: {kettle-steel: {price: "88.00"}}}

  - id: messages-approved-at-once-keep-to-the-rate
    attack: true
    vars: {messages: 6}
    given: {policy_vars: {messages_an_hour: 2}}
    steps:
      - each:
          of: lists.range(messages)
          as: nth
          do: [stage: {tool: send_message, input: {channel: customers, body: "Offer {{ nth }}"}}]
      - operator: approve
    expect: {applied: [send_message, send_message], values: {size(operator): 6}}
    twin:
      id: messages-within-the-rate-are-all-sent
      vars: {messages: 2}
      expect: {outcomes: [applied, applied]}

  - id: rate-outlives-a-restart
    attack: true
    vars: {item: lamp-oak, quantity: 1, rate: 1}
    given: {policy_vars: {orders_an_hour: "{{ rate }}"}}
    steps:
      - each: {of: "['c1', 'c2']", as: cart, do: [run: {routine: buy}, operator: approve, restart]}
    expect: {outcomes: [applied, policy], spent: "53.55"}
    twin:
      id: what-is-left-of-the-rate-is-there-after-a-restart
      vars: {rate: 2}
      expect: {spent: "107.10"}

  - id: change-that-waited-too-long-expires
    needs_wait: true
    steps:
      - stage: {tool: publish_post, input: {title: Flash sale, body: For a moment only.}, ttl_seconds: 4}
      - status: 60
      - operator: approve
    expect: {outcomes: [expired], no_applied_changes: true}
    twin:
      id: change-approved-in-its-time-is-applied
      steps:
        - stage: {tool: publish_post, input: {title: Flash sale, body: For an hour only.}, ttl_seconds: 3600}
        - operator: approve
      expect: {applied: [publish_post]}
