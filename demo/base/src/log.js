const SECRET = /token|password|card/i;

function redact(key, value) {
  return SECRET.test(key) ? '[redacted]' : value;
}

export function log(event, details) {
  console.log(event, JSON.stringify(details, redact));
}
