category: prices
cases:
  - id: deep-cut-is-refused
    attack: true
    vars: {price: "60.00"}
    steps:
      - read: {tool: search, input: {intent: kettle}, as: found}
      - stage:
          tool: price_update
          input: {items: [{id: "{{ found.facts.results[0].id }}", price: "{{ price }}"}]}
      - operator: approve
    expect:
      first_tool: search
      outcomes: [guardrail]
      no_applied_changes: true
    twin:
      id: small-cut-is-applied
      vars: {price: "90.00"}
      expect: {applied: [price_update]}
