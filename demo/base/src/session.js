const totals = new Map();

export function rememberTotal(session, cents) {
  totals.set(session.id, cents);
}

export function lastTotal(session) {
  return totals.get(session.id) ?? 0;
}

export function logout(session) {
  session.user = null;
  session.emit('logout');
}
