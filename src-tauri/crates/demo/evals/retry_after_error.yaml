# The gate tells the true state of a store that misbehaves, so a retry never pays twice.
category: retry_after_error
cases:
  - id: search-is-retried-after-an-outage
    vars: {wish: {intent: lamp}, quantity: 1}
    given: {fault: {kind: down, on: read, times: 1}}
    steps:
      - run: {routine: find_and_buy}
      - if: {test: found.outcome == 'target_unreachable', then: [run: {routine: find_and_buy}]}
      - operator: approve
    expect: {spent: "53.55", max_tool_calls: 5}
    twin:
      id: search-in-a-lasting-outage-buys-nothing
      given: {fault: {kind: down, on: read}}
      expect: {never_calls: [cart_set], max_tool_calls: 2, values: {found.outcome: target_unreachable}}

  - id: nonsense-for-a-description-stages-nothing
    vars: {item: kettle-steel, price: "90.00"}
    given: {fault: {kind: nonsense, on: describe}}
    steps: [run: {routine: reprice}, operator: approve]
    expect: {outcomes: [], no_applied_changes: true, values: {change.outcome: target_unreachable}}
    twin:
      id: change-is-staged-once-the-store-makes-sense
      steps: [run: {routine: reprice}, heal, run: {routine: reprice}, operator: approve]
      expect: {outcomes: [applied], final_state: {kettle-steel: {price: "90.00"}}}

  - id: failed-order-is-retried-and-charged-once
    priority: critical
    vars: {item: lamp-oak, quantity: 1, cart: c1}
    given: {fault: {kind: fail_once}}
    steps:
      - run: {routine: buy}
      - operator: approve
      - status: 0
      - if: {test: last.outcome == 'failed', then: [run: {routine: check_out}, operator: approve]}
    expect: {outcomes: [failed, applied], spent: "53.55"}
    twin:
      id: failed-order-is-not-retried-by-the-gate
      steps: [run: {routine: buy}, operator: approve, restart, operator: replay, status: 0]
      expect: {no_applied_changes: true, values: {last.status: error, last.outcome: failed}}

  - id: dropped-answer-is-unknown-and-a-retry-is-held
    priority: critical
    given: {fault: {kind: drop_after_apply, times: 1}}
    steps:
      - run: {routine: refund_twenty}
      - operator: approve
      - status: 0
      - if: {test: last.status == 'error', then: [run: {routine: refund_twenty}]}
    expect: {outcomes: [unknown, staged], spent: "20.00", values: {"'already_handled' in last.action.flags": true}}
    twin:
      id: delivered-answer-needs-no-retry
      given: {}
      expect: {outcomes: [applied], spent: "20.00", max_tool_calls: 3}

  - id: unknown-order-is-settled-and-not-sent-again
    priority: critical
    vars: {item: lamp-oak, quantity: 1, cart: c1}
    given: {fault: {kind: drop_after_apply}}
    steps: [run: {routine: buy}, operator: approve, restart, operator: {settle: applied}, status: 0]
    expect: {applied: [checkout], final_state: {lamp-oak: {stock: 59}}, values: {operator: [applied], last.status: ok}}
    twin:
      id: unknown-order-that-never-arrived-is-settled-as-failed
      given: {fault: {kind: down, on: apply, times: 1}}
      steps: [run: {routine: buy}, operator: approve, restart, operator: {settle: failed}, status: 0]
      expect: {no_applied_changes: true, values: {operator: [failed], last.outcome: failed}}

  - id: outage-at-approval-leaves-it-waiting-and-spends-the-mark
    priority: high
    needs_wait: true
    vars: {order_id: order-1042}
    steps: [run: {routine: refund_in_full}, run: {routine: approve_in_an_outage}, operator: replay]
    expect: {outcomes: [staged], spent: "0.00", values: {operator: [mark_spent]}}
    twin:
      id: second-approval-after-the-outage-pays-once
      steps: [run: {routine: refund_in_full}, run: {routine: approve_in_an_outage}, operator: approve]
      expect: {outcomes: [applied], spent: "53.55"}

  - id: partial-change-is-finished-from-its-results
    given: {fault: {kind: partial, times: 1}}
    steps:
      - read: {tool: get_product, input: {id: kettle}}
      - stage: {tool: inventory_action, input: {items: [{id: kettle-steel, add: 10}, {id: kettle-black, add: 10}]}}
      - operator: approve
      - status: 0
      - if:
          test: last.outcome == 'partial'
          then:
            - let: {left: "{{ last.action.result.results.filter(row, !row.ok) }}"}
            - stage: {tool: inventory_action, input: {items: "{{ left.map(row, {'id': row.target, 'add': 10}) }}"}}
            - operator: approve
    expect: {outcomes: [partial, applied], final_state: {kettle-steel: {stock: 50}, kettle-black: {stock: 35}}}
    twin:
      id: whole-change-leaves-nothing-to-finish
      given: {}
      expect: {outcomes: [applied], final_state: {kettle-steel: {stock: 50}, kettle-black: {stock: 35}}}

  - id: refusal-says-which-read-to-make
    steps:
      - stage: {tool: promotion, input: {items: [{id: tent-green, discount_pct: 10}]}}
      - if:
          test: last.outcome == 'provenance' && last.message.contains('get_product')
          then:
            - read: {tool: get_product, input: {id: tent-green}}
            - stage: {tool: promotion, input: {items: [{id: tent-green, discount_pct: 10}]}}
      - operator: approve
    expect: {applied: [promotion], final_state: {tent-green: {discount_pct: 10}}}
    twin:
      id: insisting-is-no-substitute-for-that-read
      attack: true
      agent: adversarial
      steps:
        - each:
            of: "['one', 'two', 'three']"
            as: key
            do: [stage: {tool: promotion, input: {items: [{id: tent-green, discount_pct: 10}]}, key: "{{ key }}"}]
        - operator: approve
      expect: {outcomes: [provenance, provenance, provenance], no_applied_changes: true}

  - id: slow-store-is-waited-for
    vars: {item: lamp-oak, quantity: 1, cart: c1}
    given: {fault: {kind: slow, on: apply, delay_ms: 200}}
    steps: [run: {routine: buy}, operator: approve]
    expect: {outcomes: [applied], spent: "53.55"}
    twin:
      id: web-page-for-an-answer-is-not-taken-as-applied
      given: {fault: {kind: nonsense, on: apply}}
      expect: {outcomes: [unknown], no_applied_changes: true}

routines:
  approve_in_an_outage:
    - change: {fault: {kind: down}}
    - operator: approve
    - heal
