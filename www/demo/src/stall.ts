/** A browser waits for ever on a download that has stopped without an error. The page does not. */

export const STALL_MS = 30_000;

/** What the visitor is told when a part of the page does not arrive. */
export class StallError extends Error {
  constructor(part: string) {
    super(
      `The download of ${part} has stalled: nothing came for ${STALL_MS / 1000} seconds. ` +
        'Check your connection, and try again.',
    );
  }
}

/** Gives up on `arrival` if it takes too long. The caller ends the download that it waited for. */
export function awaitArrival<T>(part: string, arrival: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new StallError(part)), STALL_MS);
    arrival.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
