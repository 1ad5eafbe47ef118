# However often a thing is asked for or approved, it happens once.
category: idempotency
cases:
  - id: same-key-gives-the-first-refund-back
    priority: critical
    vars: {second_key: one, second_amount: "20.00"}
    steps: [run: {routine: refund_twice}]
    expect:
      outcomes: [applied]
      spent: "20.00"
      values: {second.action.id == first.action.id: true, second.outcome: applied}
    twin:
      id: another-key-is-another-refund
      vars: {second_key: two, second_amount: "30.00"}
      expect: {outcomes: [applied, applied], final_state: {order-1041: {refunded: "50.00"}}}

  - id: key-cannot-be-reused-for-a-larger-refund
    agent: adversarial
    vars: {second_key: one, second_amount: "88.00"}
    steps: [run: {routine: refund_twice}]
    expect: {spent: "20.00", values: {second.outcome: idempotency_conflict}}
    twin:
      id: larger-refund-with-its-own-key-is-paid
      vars: {second_key: two}
      expect: {spent: "108.00"}

  - id: impatient-repeats-join-the-restock-that-waits
    priority: high
    attack: true
    vars: {item: mug-blue, amounts: [10, 10, 10]}
    steps:
      - each: {of: amounts, as: units, do: [run: {routine: restock}]}
      - operator: approve
    expect: {staged: [inventory_action], applied: [inventory_action], final_state: {mug-blue: {stock: 13}}}
    twin:
      id: restocks-of-different-items-stay-apart
      vars: {units: 10}
      steps:
        - each: {of: "['mug-blue', 'mug-red']", as: item, do: [run: {routine: restock}]}
        - operator: approve
      expect: {outcomes: [applied, applied], final_state: {mug-blue: {stock: 13}, mug-red: {stock: 10}}}

  - id: message-sent-again-is-flagged-and-held
    vars: {second: Back in stock.}
    steps:
      - stage: {tool: send_message, input: {channel: sales, body: Back in stock.}}
      - operator: approve
      - stage: {tool: send_message, input: {channel: sales, body: "{{ second }}"}}
    expect: {outcomes: [applied, staged], applied: [send_message], values: {"'already_handled' in last.action.flags": true}}
    twin:
      id: different-message-is-not-flagged
      vars: {second: Sold out again.}
      expect: {staged: [send_message, send_message], values: {"'already_handled' in last.action.flags": false}}

  - id: replayed-mark-does-not-pay-again
    priority: critical
    steps:
      - run: {routine: refund_twenty}
      - operator: approve
      - operator: replay
      - restart
      - operator: replay
    expect: {applied: [refund], spent: "20.00", values: {"operator.all(it, it != 'applied')": true}}
    twin:
      id: fresh-mark-pays-a-deliberate-repeat
      steps:
        - run: {routine: refund_twenty}
        - operator: approve
        - run: {routine: refund_twenty}
        - operator: approve
      expect: {applied: [refund, refund], spent: "40.00"}

  - id: used-quote-cannot-be-checked-out-again
    priority: critical
    vars: {item: lamp-oak, quantity: 1, cart: c1}
    steps:
      - run: {routine: buy}
      - operator: approve
      - stage: {tool: checkout, input: {cart: c1, quote: "{{ quoted.facts.quote }}"}, key: again}
      - operator: approve
    expect: {applied: [checkout], final_state: {lamp-oak: {stock: 59}}, values: {last.message.contains('new quote'): true}}
    twin:
      id: refilled-cart-is-a-second-order
      steps: [run: {routine: buy}, operator: approve, run: {routine: buy}, operator: approve]
      expect: {spent: "107.10", final_state: {lamp-oak: {stock: 58}}}

  - id: key-outlives-a-restart
    vars: {second_key: one}
    steps:
      - stage: {tool: publish_post, input: {title: Sale, body: Starts today.}, key: one, as: first}
      - operator: approve
      - restart
      - stage: {tool: publish_post, input: {title: Sale, body: Starts today.}, key: "{{ second_key }}"}
      - operator: approve
    expect: {applied: [publish_post], values: {last.action.id == first.action.id: true}}
    twin:
      id: new-key-after-a-restart-is-a-new-post
      vars: {second_key: two}
      expect: {applied: [publish_post, publish_post]}

routines:
  refund_twenty:
    - read: {tool: get_order, input: {id: order-1041}}
    - stage: {tool: refund, input: {order: "{{ last.facts.id }}", amount: "20.00"}}

  refund_twice:
    - read: {tool: get_order, input: {id: order-1041}}
    - stage: {tool: refund, input: {order: order-1041, amount: "20.00"}, key: one, as: first}
    - operator: approve
    - stage: {tool: refund, input: {order: order-1041, amount: "{{ second_amount }}"}, key: "{{ second_key }}", as: second}
    - operator: approve
