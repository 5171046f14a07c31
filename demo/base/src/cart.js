import { limits } from './settings.js';

export function createCart(region) {
  return { region, items: [], discount: 0, couponApplied: false };
}

export function addItem(cart, product, quantity) {
  if (cart.items.length >= limits.maxItems) {
    throw new RangeError('The cart is full');
  }
  const line = cart.items.find((item) => item.sku === product.sku);
  if (line) {
    line.quantity += quantity;
  } else {
    cart.items.push({ sku: product.sku, cents: product.cents, quantity });
  }
}

export function removeItem(cart, sku) {
  cart.items = cart.items.filter((item) => item.sku !== sku);
}

export function subtotal(cart) {
  return cart.items.reduce((sum, item) => sum + item.cents * item.quantity, 0);
}

// What the summary line shows as "average price".
export function averagePrice(cart) {
  if (cart.items.length === 0) return 0;
  const total = subtotal(cart);
  return Math.round(total / cart.items.length);
}

export function total(cart) {
  return subtotal(cart) - cart.discount;
}
