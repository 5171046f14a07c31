import { subtotal } from './cart.js';
import { limits } from './settings.js';

const coupons = new Map();

export function registerCoupon(code, percent) {
  if (percent <= 0 || percent > limits.maxDiscountPercent) {
    throw new RangeError(`A coupon cannot give ${percent}%`);
  }
  coupons.set(code.toUpperCase(), { percent });
}

export function findCoupon(code) {
  const coupon = coupons.get(code.toUpperCase());
  if (!coupon) throw new Error('Unknown coupon');
  return coupon;
}

export function applyCoupon(cart, code) {
  if (cart.couponApplied) return cart;
  const coupon = findCoupon(code);
  cart.discount = Math.round((subtotal(cart) * coupon.percent) / 100);
  cart.couponApplied = true;
  return cart;
}
