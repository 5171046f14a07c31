import assert from 'node:assert/strict';
import test from 'node:test';
import { addItem, createCart } from '../src/cart.js';
import { applyCoupon, registerCoupon } from '../src/coupon.js';

function cartWithTea() {
  const cart = createCart('PT');
  addItem(cart, { sku: 'tea', cents: 1000 }, 1);
  return cart;
}

test('a coupon takes its share off', () => {
  registerCoupon('TEN', 10);
  assert.equal(applyCoupon(cartWithTea(), 'ten').discount, 100);
});

test('two coupons stack', () => {
  registerCoupon('FIVE', 5);
  const cart = applyCoupon(cartWithTea(), 'ten');
  assert.equal(applyCoupon(cart, 'five').discount, 150);
});
