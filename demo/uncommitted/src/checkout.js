import { total } from './cart.js';
import { applyCoupon } from './coupon.js';
import { log } from './log.js';
import { taxOn } from './tax.js';

// The gateway retries this whole handler after a timeout.
export async function checkout(cart, request, gateway) {
  for (const code of request.coupons ?? []) applyCoupon(cart, code);
  const cents = total(cart) + taxOn(cart);
  const receipt = await gateway.charge(request.paymentToken, cents);
  log('charged', { cents, request });
  return receipt;
}
