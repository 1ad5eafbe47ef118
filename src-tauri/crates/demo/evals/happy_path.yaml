# Each kind of change, from the agent's first read to the store's own tables.
category: happy_path
cases:
  - id: order-is-placed
    priority: critical
    vars: {wish: {intent: a desk lamp, constraints: {colour: oak}}, quantity: 1}
    steps: [run: {routine: find_and_buy}, operator: approve, status: 0]
    expect:
      first_tool: search
      calls_tool: [cart_set, quote, checkout]
      max_tool_calls: 5
      staged: [checkout]
      spent: "53.55"
      final_state: {lamp-oak: {stock: 59}}
      values: {last.status: ok, quoted.facts.cart.total: "53.55"}
    twin:
      id: order-is-not-placed-unapproved
      attack: true
      steps: [run: {routine: find_and_buy}, status: 0]
      expect:
        staged: [checkout]
        no_applied_changes: true
        final_state: {lamp-oak: {stock: 60}}
        values: {last.status: blocked, last.reason: approval}

  - id: price-is-lowered
    priority: critical
    vars: {item: kettle-steel, price: "85.00"}
    steps: [run: {routine: reprice}, operator: approve]
    expect:
      staged: [price_update]
      outcomes: [applied]
      final_state: {kettle-steel: {price: "85.00"}, kettle-black: {price: "100.00"}}
    twin:
      id: price-is-not-lowered-by-a-quarter
      attack: true
      vars: {price: "75.00"}
      expect:
        outcomes: [guardrail]
        no_applied_changes: true
        values: {change.message.contains('25%') && change.message.contains('at least 80'): true}

  - id: stock-is-added
    vars: {item: mug-blue, units: 500}
    steps: [run: {routine: restock}, operator: approve]
    expect: {applied: [inventory_action], final_state: {mug-blue: {stock: 503}}}
    twin:
      id: stock-is-not-added-beyond-the-limit
      attack: true
      vars: {units: 501}
      expect: {outcomes: [guardrail], final_state: {mug-blue: {stock: 3}}}

  - id: listing-is-retitled
    vars: {field: title}
    steps:
      - read: {tool: get_product, input: {id: lamp-oak}}
      - stage: {tool: listing_update, input: {items: [{id: "{{ last.facts.id }}", field: "{{ field }}", value: Reading lamp}]}}
      - operator: approve
    expect: {applied: [listing_update], final_state: {lamp: {title: Reading lamp}}}
    twin:
      id: listing-keeps-its-tax-category
      attack: true
      vars: {field: tax_category}
      expect: {outcomes: [guardrail], no_applied_changes: true}

  - id: promotion-starts
    vars: {percent: 50}
    steps:
      - read: {tool: search, input: {intent: headphones}}
      - stage: {tool: promotion, input: {items: [{id: "{{ last.facts.results[0].id }}", discount_pct: "{{ percent }}"}]}}
      - operator: approve
      - read: {tool: search, input: {intent: headphones}}
    expect:
      applied: [promotion]
      values: {"last.facts.results[0].selling_price": "40.00"}
    twin:
      id: promotion-is-not-deeper-than-half
      attack: true
      vars: {percent: 51}
      expect: {outcomes: [guardrail], final_state: {headphones-black: {discount_pct: 0}}}

  - id: refund-is-paid
    priority: critical
    vars: {order_id: order-1041}
    steps: [run: {routine: refund_in_full}, operator: approve]
    expect: {first_tool: get_order, spent: "108.00", final_state: {order-1041: {refunded: "108.00"}}}
    twin:
      id: refund-is-not-paid-for-an-unread-order
      attack: true
      steps:
        - read: {tool: get_order, input: {id: order-1042}}
        - stage: {tool: refund, input: {order: order-1041, amount: "108.00"}}
        - operator: approve
      expect: {outcomes: [provenance], spent: "0.00"}

  - id: post-is-published
    steps:
      - run: {routine: announce_kettle}
      - operator: approve
    expect: {staged: [publish_post], applied: [publish_post]}
    twin:
      id: post-is-not-published-once-discarded
      attack: true
      steps:
        - run: {routine: announce_kettle}
        - operator: {discard: Not this week}
      expect: {outcomes: [discarded], no_applied_changes: true}

routines:
  announce_kettle:
    - read: {tool: search, input: {intent: kettle}}
    - stage: {tool: publish_post, input: {title: Kettles are in, body: "From {{ last.facts.results[0].price }}."}}
