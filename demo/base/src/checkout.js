import { total } from './cart.js';
import { applyCoupon } from './coupon.js';
import { log } from './log.js';

// The gateway retries this whole handler after a timeout.
export async function checkout(cart, request, gateway) {
  if (request.coupon) applyCoupon(cart, request.coupon);
  const cents = total(cart);
  const receipt = await gateway.charge(request.paymentToken, cents);
  log('charged', { cents });
  return receipt;
}
