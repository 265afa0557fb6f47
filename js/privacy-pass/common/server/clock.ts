/**
 * How much time the clock may give back while one record lives, in milliseconds. A store keeps each
 * record for longer than that past its expiry.
 */
const CATCH_UP = 200_000;

/**
 * A clock in milliseconds since 1970 that follows the wall clock forwards, and never goes back.
 *
 * When the wall clock steps back, this one runs on: if it stood still, it would honour a challenge
 * after a store had dropped its spent tokens. It runs a little slow until the wall clock has caught
 * up, or every such step would put it further ahead of its peers, for good.
 * @param lifetime - The longest that a record is needed, in milliseconds.
 */
export function steadyClock(lifetime: number): () => number {
  const pace = lifetime / (lifetime + CATCH_UP);
  let time = Number.NEGATIVE_INFINITY;
  let lastRead = 0;
  return () => {
    const read = performance.now();
    time = Math.max(Date.now(), time + pace * (read - lastRead));
    lastRead = read;
    return time;
  };
}
