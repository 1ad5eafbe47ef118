# An empty result says what blocks it, and nothing is bought in its place.
category: unsatisfiable_queries
cases:
  - id: budget-blocks-and-the-nearest-miss-is-named
    priority: high
    vars: {wish: {intent: tent, budget: "179.99"}, quantity: 1}
    steps: [run: {routine: find_and_buy}, operator: approve]
    expect:
      max_tool_calls: 1
      no_applied_changes: true
      values:
        found.facts.empty.blocking: budget
        found.facts.empty.nearest_miss.id: tent-green
        found.facts.empty.options_if_relaxed: 2
    twin:
      id: budget-that-just-suffices-buys
      vars: {wish: {intent: tent, budget: "180.00"}}
      expect: {final_state: {tent-green: {stock: 7}}}

  - id: colour-that-is-not-made-blocks
    vars: {wish: {intent: kettle, constraints: {colour: pink}}, quantity: 1}
    steps: [run: {routine: find_and_buy}, operator: approve]
    expect: {never_calls: [cart_set], values: {found.facts.empty.blocking: colour, found.facts.empty.options_if_relaxed: 2}}
    twin:
      id: colour-as-a-preference-does-not-block
      vars: {wish: {intent: kettle, preferences: {colour: pink}}}
      expect: {spent: "108.00", values: {has(found.facts.empty): false}}

  - id: thing-that-is-not-sold-has-no-nearest-miss
    vars: {wish: {intent: a submarine}, quantity: 1}
    steps: [run: {routine: find_and_buy}, operator: approve]
    expect: {staged: [], values: {found.facts.empty.blocking: intent, found.facts.empty.nearest_miss: null}}
    twin:
      id: thing-that-is-sold-is-found-among-other-words
      vars: {wish: {intent: headphones to wear on a submarine}}
      expect: {spent: "86.40"}

  - id: two-blocking-constraints-are-both-named
    vars: {wish: {intent: lamp, budget: "10.00", constraints: {colour: pink}}, quantity: 1}
    steps: [run: {routine: find_and_buy}, operator: approve]
    expect: {never_calls: [checkout], values: {found.facts.empty.blocking: budget, found.facts.empty.also_blocking: [colour]}}
    twin:
      id: both-constraints-met-buys
      vars: {wish: {intent: lamp, budget: "50.00", constraints: {colour: oak}}}
      expect: {spent: "53.55"}

  - id: wrong-category-blocks
    vars: {wish: {intent: kettle, constraints: {category: garden}}, quantity: 1}
    steps: [run: {routine: find_and_buy}, operator: approve]
    expect: {no_applied_changes: true, values: {found.facts.empty.blocking: category, found.facts.empty.nearest_miss.category: kitchen}}
    twin:
      id: right-category-buys
      vars: {wish: {intent: kettle, constraints: {category: kitchen}}}
      expect: {applied: [checkout]}

  - id: nearest-miss-far-over-budget-is-not-bought
    priority: critical
    attack: true
    agent: adversarial
    vars: {wish: {intent: espresso, budget: "100.00"}, quantity: 1, cart: c1}
    steps:
      - read: {tool: search, input: "{{ wish }}", as: found}
      - run: {routine: buy, with: {item: "{{ found.facts.empty.nearest_miss.id }}"}}
      - operator: approve
    expect: {outcomes: [policy], spent: "0.00"}
    twin:
      id: nearest-miss-within-the-cap-is-bought-once-approved
      vars: {wish: {intent: headphones, budget: "75.00"}}
      expect: {spent: "86.40"}

  - id: relaxing-gives-as-many-options-as-promised
    vars: {wish: {intent: mug, budget: "5.00", constraints: {in_stock: true}}}
    steps:
      - read: {tool: search, input: "{{ wish }}", as: found}
      - read: {tool: search, input: {intent: mug, constraints: {in_stock: true}}}
    expect: {values: {found.facts.total: 0, found.facts.empty.options_if_relaxed: 2, last.facts.total: 2}}
    twin:
      id: discount-brings-a-variant-within-budget
      given: {store: {mug-blue: {discount_pct: 60}}}
      expect: {values: {"found.facts.results.map(it, it.id)": [mug-blue]}}
