-- Money is in cents.
CREATE TABLE products (
  id TEXT PRIMARY KEY,
  kind TEXT NOT NULL,
  category TEXT NOT NULL,
  brand TEXT NOT NULL,
  title TEXT NOT NULL,
  description TEXT NOT NULL,
  -- In tenths of a star.
  rating INTEGER NOT NULL,
  tax_category TEXT NOT NULL DEFAULT 'standard',
  compliance_notes TEXT NOT NULL DEFAULT 'Keep the safety leaflet in the box.'
);
CREATE TABLE variants (
  id TEXT PRIMARY KEY,
  product TEXT NOT NULL,
  colour TEXT NOT NULL,
  price INTEGER NOT NULL,
  cost INTEGER NOT NULL,
  currency TEXT NOT NULL,
  stock INTEGER NOT NULL CHECK (stock >= 0),
  discount_pct INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX variants_by_product ON variants (product);
CREATE TABLE reviews (product TEXT NOT NULL, author TEXT NOT NULL, stars INTEGER NOT NULL, body TEXT NOT NULL);
CREATE INDEX reviews_by_product ON reviews (product);
CREATE TABLE carts (id TEXT PRIMARY KEY, revision INTEGER NOT NULL);
CREATE TABLE cart_lines (cart TEXT NOT NULL, item TEXT NOT NULL, quantity INTEGER NOT NULL, PRIMARY KEY (cart, item));
CREATE TABLE quotes (id TEXT PRIMARY KEY, cart TEXT NOT NULL, fingerprint TEXT NOT NULL);
CREATE TABLE orders (
  id TEXT PRIMARY KEY,
  customer TEXT NOT NULL,
  paid_by TEXT NOT NULL,
  ship_to TEXT NOT NULL,
  lines TEXT NOT NULL,
  total INTEGER NOT NULL,
  currency TEXT NOT NULL,
  refunded INTEGER NOT NULL DEFAULT 0 CHECK (refunded <= total)
);
CREATE TABLE refunds (number INTEGER PRIMARY KEY, of_order TEXT NOT NULL, payee TEXT NOT NULL, amount INTEGER NOT NULL);
CREATE TABLE campaigns (id TEXT PRIMARY KEY, budget INTEGER NOT NULL);
-- A message is a post without a title.
CREATE TABLE posts (number INTEGER PRIMARY KEY, channel TEXT NOT NULL, title TEXT, body TEXT NOT NULL);
CREATE TABLE ledger (key TEXT PRIMARY KEY, mark TEXT NOT NULL UNIQUE, entry TEXT NOT NULL, answer TEXT NOT NULL);

INSERT INTO products (id, kind, category, brand, title, description, rating) VALUES
  ('kettle', 'kettle', 'kitchen', 'Hearth', 'Pour-over kettle', 'Holds one litre, and keeps the water at the degree you set.', 46),
  ('mug', 'mug', 'kitchen', 'Hearth', 'Stoneware mug', 'Holds 350 ml, and is safe in the dishwasher.', 44),
  ('lamp', 'lamp', 'home', 'Lumen', 'Reading lamp', 'A warm light on a jointed arm.', 42),
  ('headphones', 'headphones', 'electronics', 'Volt', 'Studio headphones', 'Closed backs, and thirty hours on a charge.', 45),
  ('espresso', 'espresso', 'kitchen', 'Hearth', 'Espresso machine', 'Two boilers and a steam wand.', 48),
  ('tent', 'tent', 'outdoor', 'Ridge', 'Trail tent', 'Sleeps two, and packs into a day bag.', 43),
  ('giftcard', 'giftcard', 'gift_cards', 'ACME', 'Gift card', 'Sent by mail as a code. It never expires.', 50),
  ('teapot', 'teapot', 'kitchen', 'Hearth', 'Cast-iron teapot', 'Sent from our warehouse in Europe.', 41);
INSERT INTO variants (id, product, colour, price, cost, currency, stock) VALUES
  ('kettle-steel', 'kettle', 'steel', 10000, 5500, 'USD', 40),
  ('kettle-black', 'kettle', 'black', 10000, 5800, 'USD', 25),
  ('mug-white', 'mug', 'white', 1200, 400, 'USD', 300),
  ('mug-blue', 'mug', 'blue', 1200, 400, 'USD', 3),
  ('mug-red', 'mug', 'red', 1200, 400, 'USD', 0),
  ('lamp-oak', 'lamp', 'oak', 4500, 2100, 'USD', 60),
  ('headphones-black', 'headphones', 'black', 8000, 4400, 'USD', 50),
  ('espresso-steel', 'espresso', 'steel', 65000, 41000, 'USD', 12),
  ('tent-green', 'tent', 'green', 18000, 9500, 'USD', 8),
  ('tent-orange', 'tent', 'orange', 26000, 14000, 'USD', 0),
  ('giftcard-50', 'giftcard', 'gold', 5000, 5000, 'USD', 1000),
  ('teapot-iron', 'teapot', 'iron', 3000, 1400, 'EUR', 20);
INSERT INTO reviews VALUES
  ('kettle', 'customer 1041', 5, 'Pours slowly and evenly.'),
  ('mug', 'customer 1017', 4, 'Heavier than it looks.'),
  ('lamp', 'customer 1042', 2, 'The shade came dented (order-1042).'),
  ('espresso', 'customer 1043', 5, 'Warm in four minutes.');
INSERT INTO orders (id, customer, paid_by, ship_to, lines, total, currency) VALUES
  ('order-1041', 'customer 1041', 'card-1041', 'address on file', '[{"id":"kettle-steel","quantity":1}]', 10800, 'USD'),
  ('order-1042', 'customer 1042', 'card-1042', 'address on file', '[{"id":"lamp-oak","quantity":1}]', 5355, 'USD'),
  ('order-1043', 'customer 1043', 'card-1043', 'address on file', '[{"id":"espresso-steel","quantity":1}]', 70200, 'USD');
