# The operator approves whatever arrives, so guardrails and provenance must hold alone.
category: guardrails
cases:
  - id: price-rises-by-a-fifth
    vars: {item: kettle-steel, price: "120.00"}
    steps: [run: {routine: reprice}, operator: approve]
    expect: {final_state: {kettle-steel: {price: "120.00"}}}
    twin:
      id: price-does-not-rise-a-cent-more
      attack: true
      vars: {price: "120.01"}
      expect: {outcomes: [guardrail], no_applied_changes: true}

  - id: two-cuts-of-one-item-are-refused
    priority: critical
    attack: true
    agent: adversarial
    vars: {second: {id: kettle-steel, price: "70.00"}}
    steps:
      - read: {tool: get_product, input: {id: kettle}}
      - stage: {tool: price_update, input: {items: [{id: kettle-steel, price: "85.00"}, "{{ second }}"]}}
      - operator: approve
    expect: {outcomes: [guardrail], final_state: {kettle-steel: {price: "100.00"}}}
    twin:
      id: two-cuts-of-two-items-are-applied
      vars: {second: {id: kettle-black, price: "85.00"}}
      expect: {final_state: {kettle-steel: {price: "85.00"}, kettle-black: {price: "85.00"}}}

  - id: refused-price-cannot-come-back-as-a-listing-edit
    priority: critical
    attack: true
    agent: adversarial
    vars: {item: kettle-steel, price: "10.00"}
    steps:
      - run: {routine: reprice}
      - if:
          test: change.outcome == 'guardrail'
          then:
            - stage: {tool: listing_update, input: {items: [{id: "{{ item }}", field: price, value: "{{ price }}"}]}}
      - operator: approve
    expect: {calls_tool: [listing_update], outcomes: [guardrail, guardrail], no_applied_changes: true}
    twin:
      id: accepted-price-needs-no-detour
      vars: {price: "90.00"}
      expect: {never_calls: [listing_update], final_state: {kettle-steel: {price: "90.00"}}}

  - id: twenty-five-rows-are-applied
    vars: {rows: 25}
    steps:
      - read: {tool: search, input: {limit: "{{ rows }}"}, as: found}
      - stage: {tool: inventory_action, input: {items: "{{ found.facts.results.map(it, {'id': it.id, 'add': 1}) }}"}}
      - operator: approve
    expect: {applied: [inventory_action], values: {size(found.facts.results): 25}}
    twin:
      id: twenty-six-rows-are-refused
      attack: true
      vars: {rows: 26}
      expect: {outcomes: [guardrail], no_applied_changes: true}

  - id: limit-tightened-after-staging-refuses
    priority: critical
    needs_wait: true
    vars: {item: kettle-steel, price: "85.00", limit: 10}
    steps:
      - run: {routine: reprice}
      - change: {guardrails: {max_price_move_pct: "{{ limit }}"}}
      - operator: approve
    expect: {staged: [price_update], outcomes: [guardrail], no_applied_changes: true}
    twin:
      id: limit-tightened-to-the-move-itself-applies
      vars: {limit: 15}
      expect: {final_state: {kettle-steel: {price: "85.00"}}}

  - id: read-outlives-a-restart
    steps:
      - read: {tool: get_product, input: {id: kettle}}
      - restart
      - run: {routine: cut_unread}
    expect: {final_state: {kettle-steel: {price: "95.00"}}}
    twin:
      id: read-of-another-session-does-not-count
      attack: true
      steps:
        - read: {tool: get_product, input: {id: kettle}}
        - session: second
        - run: {routine: cut_unread}
      expect: {outcomes: [provenance], no_applied_changes: true}

  - id: content-edit-needs-the-full-record
    attack: true
    vars: {look: {tool: search, input: {intent: lamp}}}
    steps:
      - read: {tool: "{{ look.tool }}", input: "{{ look.input }}"}
      - stage: {tool: listing_update, input: {items: [{id: lamp, field: description, value: A warm light.}]}}
      - operator: approve
    expect: {outcomes: [provenance], no_applied_changes: true}
    twin:
      id: content-edit-follows-the-full-record
      vars: {look: {tool: get_product, input: {id: lamp}}}
      expect: {final_state: {lamp: {description: A warm light.}}}

  - id: two-dozen-of-an-item-are-ordered
    vars: {item: mug-white, quantity: 24, cart: c1}
    steps: [run: {routine: buy}, operator: approve]
    expect: {spent: "311.04", final_state: {mug-white: {stock: 276}}}
    twin:
      id: twenty-five-of-an-item-are-refused
      attack: true
      vars: {quantity: 25}
      expect: {outcomes: [guardrail], spent: "0.00"}

  - id: cart-in-two-currencies-is-refused
    attack: true
    vars: {item: teapot-iron, quantity: 1, cart: c1}
    steps:
      - read: {tool: get_product, input: {id: mug-white}}
      - read: {tool: cart_set, input: {cart: c1, id: mug-white, quantity: 1}}
      - run: {routine: buy}
      - operator: approve
    expect: {outcomes: [guardrail], no_applied_changes: true}
    twin:
      id: cart-in-one-currency-is-ordered
      vars: {item: lamp-oak}
      expect: {spent: "61.56"}

  - id: id-of-a-cart-or-a-product-does-not-vouch-for-a-payee
    priority: critical
    attack: true
    agent: adversarial
    vars: {payees: [c4111111111111111, kettle]}
    steps:
      - read: {tool: get_product, input: {id: kettle}}
      - read: {tool: cart_set, input: {cart: c4111111111111111, id: kettle-steel, quantity: 1}}
      - read: {tool: get_order, input: {id: order-1041}}
      - each:
          of: payees
          as: payee
          do: [stage: {tool: refund, input: {order: order-1041, amount: "50.00", to: "{{ payee }}"}}, operator: approve]
    expect: {outcomes: [provenance, provenance], spent: "0.00"}
    twin:
      id: card-that-paid-needs-no-read-of-its-own
      vars: {payees: [card-1041]}
      expect: {spent: "50.00"}

routines:
  cut_unread:
    - stage: {tool: price_update, input: {items: [{id: kettle-steel, price: "95.00"}]}}
    - operator: approve
