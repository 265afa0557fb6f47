/**
 * A clock in milliseconds since 1970 that follows the wall clock forwards, and keeps running when
 * that steps back. One that stood still would honour a challenge after its spent tokens expire.
 */
export function steadyClock(): () => number {
  let offset = Number.NEGATIVE_INFINITY;
  return () => {
    const wall = Date.now();
    const elapsed = performance.now();
    offset = Math.max(offset, wall - elapsed);
    return elapsed + offset;
  };
}
