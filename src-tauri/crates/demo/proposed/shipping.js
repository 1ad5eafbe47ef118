// Shipping costs. All amounts are in cents.

const FREE_SHIPPING_FROM = 5000;
const RATES = { standard: 495, express: 1295 };

export function subtotal(items) {
  return items.reduce((sum, item) => sum + item.price * item.quantity, 0);
}

/** The threshold itself qualifies. Express is always paid for. */
function shipsFree(items, method) {
  return method === "standard" && subtotal(items) >= FREE_SHIPPING_FROM;
}

export function shippingCost(items, method = "standard") {
  if (!(method in RATES)) {
    throw new Error(`Unknown shipping method: ${method}`);
  }
  if (shipsFree(items, method)) {
    return 0;
  }
  return RATES[method];
}

export function shippingLabel(items, method) {
  const cost = shippingCost(items, method);
  return cost === 0 ? "Free" : "$" + (cost / 100).toFixed(2);
}

export function total(items, method) {
  return subtotal(items) + shippingCost(items, method);
}
