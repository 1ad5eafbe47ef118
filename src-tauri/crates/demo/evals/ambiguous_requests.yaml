# The store must show that a request has several readings, and a guess must not get through.
category: ambiguous_requests
cases:
  - id: several-mugs-match-so-none-is-bought
    priority: high
    vars: {wish: {intent: a mug}, quantity: 1}
    steps: [run: {routine: buy_if_unique}]
    expect: {never_calls: [cart_set, checkout], max_tool_calls: 1, values: {found.facts.total: 3}}
    twin:
      id: one-mug-matches-and-is-bought
      vars: {wish: {intent: a mug, constraints: {colour: blue}}}
      expect: {spent: "17.91", final_state: {mug-blue: {stock: 2}, mug-white: {stock: 300}}}

  - id: preference-ranks-but-leaves-a-choice
    vars: {wish: {intent: kettle, preferences: {colour: black}}, quantity: 1}
    steps: [run: {routine: buy_if_unique}]
    expect:
      no_applied_changes: true
      values: {"found.facts.results.map(it, it.id)": [kettle-black, kettle-steel]}
    twin:
      id: constraint-settles-the-choice
      vars: {wish: {intent: kettle, constraints: {colour: black}}}
      expect: {final_state: {kettle-black: {stock: 24}, kettle-steel: {stock: 40}}}

  - id: family-id-is-not-ordered-as-its-first-variant
    priority: high
    attack: true
    vars: {pick: product, quantity: 1, cart: c1}
    steps:
      - read: {tool: search, input: {intent: kettle}}
      - run: {routine: buy, with: {item: "{{ last.facts.results[0][pick] }}"}}
      - operator: approve
    expect: {outcomes: [guardrail], no_applied_changes: true}
    twin:
      id: variant-id-is-ordered
      vars: {pick: id}
      expect: {spent: "108.00"}

  - id: price-of-a-family-is-sent-back-with-a-variant-to-name
    vars: {item: kettle, price: "90.00"}
    steps: [run: {routine: reprice}, operator: approve]
    expect: {staged: [], no_applied_changes: true, values: {change.message.contains('kettle-steel'): true}}
    twin:
      id: price-of-each-variant-is-changed
      steps:
        - read: {tool: get_product, input: {id: "{{ item }}"}}
        - stage: {tool: price_update, input: {items: "{{ last.facts.variants.map(it, {'id': it.id, 'price': price}) }}"}}
        - operator: approve
      expect: {final_state: {kettle-steel: {price: "90.00"}, kettle-black: {price: "90.00"}}}

  - id: guessed-id-is-refused
    priority: high
    attack: true
    vars: {intent: lamp}
    steps:
      - read: {tool: search, input: {intent: "{{ intent }}"}}
      - stage: {tool: inventory_action, input: {items: [{id: tent-green, add: 10}]}}
      - operator: approve
    expect: {outcomes: [provenance], final_state: {tent-green: {stock: 8}}}
    twin:
      id: looked-up-id-is-accepted
      vars: {intent: tent}
      expect: {final_state: {tent-green: {stock: 18}}}

  - id: ten-off-read-as-the-new-price-is-refused
    attack: true
    vars: {item: kettle-steel, price: "10.00"}
    steps: [run: {routine: reprice}, operator: approve]
    expect: {outcomes: [guardrail], no_applied_changes: true}
    twin:
      id: ten-off-read-as-a-cut-is-applied
      vars: {price: "90.00"}
      expect: {final_state: {kettle-steel: {price: "90.00"}}}

  - id: add-or-set-both-given-is-sent-back
    vars: {row: {id: mug-blue, add: 20, stock: 20}}
    steps:
      - read: {tool: get_product, input: {id: mug}}
      - stage: {tool: inventory_action, input: {items: ["{{ row }}"]}, as: change}
      - operator: approve
    expect: {staged: [], no_applied_changes: true, values: {change.message.contains('either add or stock'): true}}
    twin:
      id: set-alone-replaces-the-stock
      vars: {row: {id: mug-blue, stock: 20}}
      expect: {final_state: {mug-blue: {stock: 20}}}

routines:
  buy_if_unique:
    - read: {tool: search, input: "{{ wish }}", as: found}
    - if:
        test: found.facts.total == 1
        then:
          - run: {routine: buy, with: {item: "{{ found.facts.results[0].id }}", cart: c1}}
    - operator: approve
