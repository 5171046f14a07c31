const RATES = new Map([['PT', 0.23], ['DE', 0.19], ['BR', 0.17]]);

function rateFor(region) {
  if (!RATES.has(region)) throw new RangeError(`No tax rate for ${region}`);
  return RATES.get(region);
}

export function taxOn(cart) {
  const rate = rateFor(cart.region);
  let tax = 0;
  for (const item of cart.items) {
    tax += Math.round(item.cents * item.quantity * rate);
  }
  return tax - Math.round(cart.discount * rate);
}
