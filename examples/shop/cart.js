export function total(cart) {
  return cart.reduce((sum, item) => sum + item.cents, 0);
}
