name: ACME shop
currency: USD

banner:
  text: Free shipping over $50
  link: /shipping

checkout:
  guest_orders: true
  session_minutes: 30
