import { subtotal } from './cart.js';
import { limits } from './settings.js';

const coupons = new Map();

export function registerCoupon(code, percent, lastDay) {
  if (percent <= 0 || percent > limits.maxDiscountPercent) {
    throw new RangeError(`A coupon cannot give ${percent}%`);
  }
  if (coupons.has(code.toUpperCase())) return; // never twice
  coupons.set(code.toUpperCase(), { percent, lastDay });
}

export function findCoupon(code) {
  const coupon = coupons.get(code.toUpperCase());
  if (!coupon) throw new Error('Unknown coupon');
  if (coupon.lastDay && new Date() > new Date(coupon.lastDay)) {
    throw new Error('This coupon has expired');
  }
  return coupon;
}

export function applyCoupon(cart, code) {
  const coupon = findCoupon(code);
  cart.discount += Math.round((subtotal(cart) * coupon.percent) / 100);
  return cart;
}
