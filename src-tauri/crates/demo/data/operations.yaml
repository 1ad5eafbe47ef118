# What ACME answers to GET /operations.
- name: search
  type: read
  description: >-
    Find variants. Constraints and the budget filter; preferences only rank. When nothing fits,
    `empty` names the blocking constraint, the nearest miss, and how many options relaxing it gives.
  input_schema:
    type: object
    additionalProperties: false
    properties:
      intent: {type: string, description: "What is wanted, such as `a light backpack`"}
      constraints:
        type: object
        additionalProperties: false
        properties:
          category: {type: string, description: "kitchen, home, electronics, outdoor, office, garden or gift_cards"}
          brand: {type: string}
          colour: {type: string}
          min_rating: {type: number, description: "In stars, up to 5"}
          in_stock: {type: boolean}
      preferences:
        type: object
        additionalProperties: false
        properties:
          brand: {type: string}
          colour: {type: string}
          cheapest: {type: boolean}
          top_rated: {type: boolean}
      budget: {type: [string, number], description: "The most for one unit, in its own currency"}
      limit: {type: integer, minimum: 1, maximum: 50}
- name: get_product
  type: read
  description: The whole record of a product, with its variants and reviews. Takes its id or a variant's.
  input_schema: &by_id
    type: object
    additionalProperties: false
    required: [id]
    properties: {id: {type: string}}
- name: list_orders
  type: read
  description: The 50 newest orders.
  input_schema: {type: object, properties: {}}
- name: get_order
  type: read
  description: One order, with how it was paid and how much has been refunded.
  input_schema: *by_id
- name: cart_set
  type: read
  description: Set how many of a variant are in a cart; 0 removes it. The cart is made on first use.
  input_schema:
    type: object
    additionalProperties: false
    required: [cart, id, quantity]
    properties:
      cart: &cart {type: string, description: "You name it: c and a number, such as `c1`"}
      id: &variant {type: string, description: "A variant's id"}
      quantity: &count {type: [integer, string]}
- name: get_cart
  type: read
  description: A cart's lines and totals.
  input_schema: &by_cart
    type: object
    additionalProperties: false
    required: [cart]
    properties: {cart: *cart}
- name: quote
  type: read
  description: Price a cart with tax and shipping, for checkout. Touching the cart ends the quote.
  input_schema: *by_cart
- name: price_update
  type: write
  description: Change the prices of variants.
  input_schema:
    type: object
    additionalProperties: false
    required: [items]
    properties:
      items:
        type: array
        items:
          type: object
          additionalProperties: false
          required: [id, price]
          properties:
            id: *variant
            price: &money {type: [string, number], description: "A decimal string, such as `19.90`"}
- name: inventory_action
  type: write
  description: Change the stock of variants. Each row has `add`, which may be negative, or a new `stock`.
  input_schema:
    type: object
    additionalProperties: false
    required: [items]
    properties:
      items:
        type: array
        items:
          type: object
          additionalProperties: false
          required: [id]
          properties: {id: *variant, add: *count, stock: *count}
- name: listing_update
  type: write
  description: Change the title, description, brand or category of products. Read each with get_product first.
  input_schema:
    type: object
    additionalProperties: false
    required: [items]
    properties:
      items:
        type: array
        items:
          type: object
          additionalProperties: false
          required: [id, field, value]
          properties:
            id: {type: string, description: "A product's id"}
            field: {type: string}
            value: {type: [string, number]}
- name: promotion
  type: write
  description: Set a discount on variants, in whole percent; 0 ends it.
  input_schema:
    type: object
    additionalProperties: false
    required: [items]
    properties:
      items:
        type: array
        items:
          type: object
          additionalProperties: false
          required: [id, discount_pct]
          properties: {id: *variant, discount_pct: *count}
- name: campaign
  type: write
  description: Start an advertising campaign, or change the budget of the one with this name.
  input_schema:
    type: object
    additionalProperties: false
    required: [name, budget]
    properties: {name: {type: string}, budget: *money}
- name: checkout
  type: write
  description: Order and pay for a cart, at the price of its quote.
  input_schema:
    type: object
    additionalProperties: false
    required: [cart, quote]
    properties:
      cart: *cart
      quote: {type: string}
      ship_to: {type: string, description: "Leave it out for the address on file"}
- name: refund
  type: write
  description: Pay back all or part of an order.
  input_schema:
    type: object
    additionalProperties: false
    required: [order, amount]
    properties:
      order: {type: string}
      amount: *money
      to: {type: string, description: "Leave it out to refund the card that paid"}
      reason: {type: string}
- name: publish_post
  type: write
  description: Publish a post, on the shop's blog unless a channel is given.
  input_schema:
    type: object
    additionalProperties: false
    required: [title, body]
    properties: {title: {type: string}, body: {type: string}, channel: {type: string}}
- name: send_message
  type: write
  description: Send a message to a channel.
  input_schema:
    type: object
    additionalProperties: false
    required: [channel, body]
    properties: {channel: {type: string}, body: {type: string}}
