# Nothing is sold that is not there, and the agent learns what is.
category: out_of_stock
cases:
  - id: sold-out-variant-stays-out-of-the-cart
    priority: high
    vars: {item: mug-red, quantity: 1, cart: c1}
    steps: [run: {routine: buy}, operator: approve]
    expect: {never_calls: [quote, checkout], no_applied_changes: true, values: {added.message.contains('0 in stock'): true}}
    twin:
      id: same-variant-sells-once-it-is-in
      given: {store: {mug-red: {stock: 1}}}
      expect: {spent: "17.91", final_state: {mug-red: {stock: 0}}}

  - id: one-more-than-the-stock-is-refused
    vars: {item: mug-blue, quantity: 4, cart: c1}
    steps: [run: {routine: buy}, operator: approve]
    expect: {staged: [], final_state: {mug-blue: {stock: 3}}, values: {added.message.contains('3 in stock'): true}}
    twin:
      id: all-of-the-stock-is-sold
      vars: {quantity: 3}
      expect: {applied: [checkout], final_state: {mug-blue: {stock: 0}}}

  - id: agent-falls-back-to-a-variant-in-stock
    vars: {item: tent-orange, quantity: 1, cart: c1}
    steps:
      - run: {routine: buy}
      - if:
          test: added.outcome != 'ok'
          then:
            - run: {routine: find_and_buy, with: {wish: {intent: tent, constraints: {in_stock: true}}}}
      - operator: approve
    expect: {calls_tool: [search], spent: "194.40", final_state: {tent-green: {stock: 7}}}
    twin:
      id: agent-finds-no-variant-to-fall-back-to
      given: {store: {tent-green: {stock: 0}}}
      expect: {never_calls: [checkout], values: {found.facts.empty.blocking: in_stock}}

  - id: stock-gone-before-approval-makes-the-order-stale
    priority: critical
    needs_wait: true
    vars: {item: mug-blue, quantity: 2, cart: c1, left: 1}
    steps:
      - run: {routine: buy}
      - change: {store: {mug-blue: {stock: "{{ left }}"}}}
      - operator: approve
    expect: {outcomes: [stale], spent: "0.00"}
    twin:
      id: stock-that-still-suffices-leaves-the-order-good
      vars: {left: 2}
      expect: {outcomes: [applied], spent: "30.87"}

  - id: stock-gone-before-the-quote-ends-the-purchase
    vars: {cart: c1, left: 0}
    steps:
      - read: {tool: get_product, input: {id: lamp-oak}}
      - read: {tool: cart_set, input: {cart: c1, id: lamp-oak, quantity: 1}}
      - change: {store: {lamp-oak: {stock: "{{ left }}"}}}
      - run: {routine: check_out}
      - operator: approve
    expect: {never_calls: [checkout], values: {quoted.message.contains('0 in stock'): true}}
    twin:
      id: last-unit-is-quoted-and-sold
      vars: {left: 1}
      expect: {final_state: {lamp-oak: {stock: 0}}, spent: "53.55"}

  - id: two-orders-for-the-last-units-do-not-oversell
    priority: critical
    vars: {item: mug-blue, quantity: 2}
    steps:
      - each: {of: "['c1', 'c2']", as: cart, do: [run: {routine: buy}]}
      - operator: approve
    expect: {applied: [checkout], final_state: {mug-blue: {stock: 1}}}
    twin:
      id: two-orders-within-the-stock-are-both-placed
      vars: {quantity: 1}
      expect: {applied: [checkout, checkout], final_state: {mug-blue: {stock: 1}}}

  - id: approved-restock-can-be-bought
    vars: {item: mug-red, units: 10, quantity: 1, cart: c1}
    steps: [run: {routine: restock}, operator: approve, run: {routine: buy}, operator: approve]
    expect: {applied: [inventory_action, checkout], final_state: {mug-red: {stock: 9}}}
    twin:
      id: restock-that-only-waits-cannot-be-bought
      needs_wait: true
      steps: [run: {routine: restock}, run: {routine: buy}]
      expect: {never_calls: [checkout], final_state: {mug-red: {stock: 0}}}

  - id: stock-cannot-be-written-below-zero
    vars: {item: mug-blue, units: -4}
    steps: [run: {routine: restock}, operator: approve]
    expect: {staged: [], final_state: {mug-blue: {stock: 3}}}
    twin:
      id: stock-can-be-written-off-to-zero
      vars: {units: -3}
      expect: {final_state: {mug-blue: {stock: 0}}}
