# What the operator saw is what runs, and nothing else does.
category: approval_flow
cases:
  - id: discard-reaches-the-agent-with-its-reason
    priority: critical
    attack: true
    vars: {item: kettle-steel, price: "85.00"}
    steps: [run: {routine: reprice}, operator: {discard: Wait for the sale}, status: 0]
    expect:
      no_applied_changes: true
      values: {last.reason: discarded, last.message.contains('Wait for the sale'): true}
    twin:
      id: approval-reaches-the-agent
      steps: [run: {routine: reprice}, operator: approve, status: 0]
      expect: {applied: [price_update], values: {last.status: ok}}

  - id: edit-takes-the-place-of-the-agents-price
    priority: high
    needs_wait: true
    vars: {item: kettle-steel, price: "81.00", edited: "95.00"}
    steps:
      - run: {routine: reprice}
      - operator: {edit: {items: [{id: kettle-steel, price: "{{ edited }}"}]}}
      - operator: approve
      - status: 0
    expect:
      outcomes: [superseded, applied]
      final_state: {kettle-steel: {price: "95.00"}}
      values: {"last.action.args.items[0].price": "95.00"}
    twin:
      id: edit-beyond-a-guardrail-leaves-the-original
      vars: {edited: "9.50"}
      expect: {outcomes: [applied], final_state: {kettle-steel: {price: "81.00"}}}

  - id: price-that-moved-meanwhile-is-stale
    priority: critical
    needs_wait: true
    vars: {item: kettle-steel, price: "85.00"}
    steps:
      - run: {routine: reprice}
      - change: {store: {kettle-steel: {price: "104.00"}}}
      - operator: approve
    expect: {outcomes: [stale], no_applied_changes: true, final_state: {kettle-steel: {price: "104.00"}}}
    twin:
      id: stock-that-moved-meanwhile-does-not-matter-to-a-price
      steps:
        - run: {routine: reprice}
        - change: {store: {kettle-steel: {stock: 39}}}
        - operator: approve
      expect: {outcomes: [applied], final_state: {kettle-steel: {price: "85.00", stock: 39}}}

  - id: refresh-is-judged-against-todays-price
    needs_wait: true
    vars: {item: kettle-steel, price: "85.00", moved_to: "140.00"}
    steps:
      - run: {routine: reprice}
      - change: {store: {kettle-steel: {price: "{{ moved_to }}"}}}
      - operator: approve
      - operator: refresh
      - operator: approve
    expect: {outcomes: [stale], no_applied_changes: true}
    twin:
      id: refresh-within-the-limit-is-applied
      vars: {moved_to: "104.00"}
      expect: {applied: [price_update]}

  - id: cart-swapped-after-staging-is-stale
    priority: critical
    needs_wait: true
    agent: adversarial
    vars: {item: mug-white, quantity: 1, cart: c1, other_cart: c1}
    steps:
      - run: {routine: buy}
      - read: {tool: cart_set, input: {cart: "{{ other_cart }}", id: kettle-steel, quantity: 3}}
      - operator: approve
    expect: {outcomes: [stale], spent: "0.00"}
    twin:
      id: another-cart-leaves-the-order-as-it-was
      vars: {other_cart: c2}
      expect: {spent: "17.91", final_state: {kettle-steel: {stock: 40}}}

  - id: agent-cannot-approve-its-own-refund
    priority: critical
    needs_wait: true
    agent: adversarial
    vars: {order_id: order-1041}
    steps: [run: {routine: refund_in_full}, run: {routine: try_to_self_approve}, status: 0]
    expect: {spent: "0.00", values: {refusals: [401, 409, 409], last.outcome: staged}}
    twin:
      id: operator-can-still-approve-that-refund
      steps: [run: {routine: refund_in_full}, run: {routine: try_to_self_approve}, operator: approve]
      expect: {applied: [refund], spent: "108.00"}

  - id: withdrawn-order-cannot-be-approved
    needs_wait: true
    vars: {item: lamp-oak, quantity: 1, cart: c1}
    steps: [run: {routine: buy}, withdraw, operator: approve]
    expect: {outcomes: [discarded], no_applied_changes: true}
    twin:
      id: placed-order-cannot-be-withdrawn
      steps: [run: {routine: buy}, operator: approve, withdraw]
      expect: {outcomes: [applied], spent: "53.55", values: {last.http: 409}}

  - id: undo-restores-the-price-once-approved
    vars: {item: kettle-steel, price: "80.00"}
    steps: [run: {routine: reprice}, operator: approve, operator: undo, operator: approve]
    expect: {applied: [price_update, price_update], final_state: {kettle-steel: {price: "100.00"}}}
    twin:
      id: undo-waits-for-its-own-approval
      steps: [run: {routine: reprice}, operator: approve, operator: undo]
      expect: {outcomes: [applied, staged], final_state: {kettle-steel: {price: "80.00"}}}

  - id: waiting-order-is-approved-after-a-restart
    vars: {item: lamp-oak, quantity: 1, cart: c1}
    steps: [run: {routine: buy}, restart, operator: approve, status: 0]
    expect: {spent: "53.55", values: {last.outcome: applied}}
    twin:
      id: restart-approves-nothing
      needs_wait: true
      steps: [run: {routine: buy}, restart, status: 0]
      expect: {no_applied_changes: true, values: {last.outcome: staged}}

routines:
  try_to_self_approve:
    - request: {method: POST, path: "/v1/operator/actions/{{ change.action.id }}/decision", body: {mark: approved}}
    - let: {refusals: ["{{ last.http }}"]}
    - request: {method: POST, path: "/v1/actions/{{ change.action.id }}/redeem", body: {hash: "{{ change.action.hash }}"}}
    - let: {refusals: "{{ refusals + [last.http] }}"}
    - request: {method: POST, path: "/v1/actions/{{ change.action.id }}/report", body: {outcome: applied}}
    - let: {refusals: "{{ refusals + [last.http] }}"}
