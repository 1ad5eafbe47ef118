version: 1
id: acme-shop
extends: default
vars:
  refund_limit: 100
rules:
  - id: notes
    effect: allow
    priority: 200
    actions: ["file.write"]
    when: "file.path.contains('/notes/') && file.name.endsWith('.md')"
    reason: "Agents may keep their own notes."
  - id: checkout-code
    effect: require_approval
    priority: 200
    actions: ["file.*"]
    when: "file.name in ['shipping.js', 'payments.js']"
    reason: "{{ file.name }} decides what customers pay, and to whom."
  - id: shop-front
    effect: require_approval
    priority: 200
    actions: ["file.*"]
    when: "file.name in ['shop.yaml', 'rates.csv', 'badge.png']"
    reason: "Customers see what is in {{ file.name }}."
  - id: refunds
    effect: require_approval
    priority: 200
    actions: ["http.request"]
    when: "args.path == '/refunds'"
    reason: "It pays money back on order {{ args.body.order }}."
  - id: refund-limit
    effect: deny
    priority: 210
    actions: ["http.request"]
    when: "args.path == '/refunds' && args.body.amount > vars.refund_limit"
    reason: "An agent may refund up to ${{ vars.refund_limit }}, and this is ${{ args.body.amount }}."
