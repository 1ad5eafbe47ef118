import assert from "node:assert/strict";
import { test } from "node:test";

import { shippingCost } from "../src/shipping.js";

const basket = (price) => [{ price, quantity: 1 }];

test("an order of exactly $50.00 ships free", () => {
  assert.equal(shippingCost(basket(5000)), 0);
});

test("an order one cent short pays the standard rate", () => {
  assert.equal(shippingCost(basket(4999)), 495);
});

test("express is never free", () => {
  assert.equal(shippingCost(basket(9000), "express"), 1295);
});
