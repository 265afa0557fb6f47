/** A length of window in which the next hour lies, for a run on the real clock. */
export function lastingWindow(): number {
  let window = 86_400;
  while ((Date.now() / 1000) % window > window - 3600) window--;
  return window;
}
