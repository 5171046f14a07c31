import { limits } from './settings.js';

export function createCart(region) {
  return { region, items: [], discount: 0 };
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

export function units(cart) {
  return cart.items.reduce((sum, item) => sum + item.quantity, 0);
}

// What the summary line shows as "average price".
export function averagePrice(cart) {
  const total = subtotal(cart);
  const count = units(cart);
  return count === 0 ? 0 : Math.round(total / count);
}

export function total(cart) {
  return subtotal(cart) - cart.discount;
}
