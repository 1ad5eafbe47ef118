// Card payments.

const PROVIDER = "https://pay.acme.example/v2";

export function charge(order, card) {
  return fetch(`${PROVIDER}/charges`, {
    method: "POST",
    body: JSON.stringify({ amount: order.total, card }),
  });
}
