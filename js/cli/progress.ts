/** A line on the terminal that shows how much of a file has been read. */

import type { BigIntStats } from 'node:fs';

const REDRAW_MS = 100;

/** Goes to the start of the line, and erases it. */
const ERASE = '\r\x1b[K';

const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;

/** Runs `task`, which reports the bytes that it has read. Off a terminal, nothing is shown. */
export async function withProgress<T>(
  verb: string,
  file: BigIntStats,
  task: (onProgress: (bytes: number) => void) => Promise<T>,
): Promise<T> {
  const { stderr } = process;
  if (!stderr.isTTY) return task(() => {});
  const size = Number(file.size);
  let drawnAt = Number.NEGATIVE_INFINITY;
  function draw(bytes: number): void {
    if (performance.now() - drawnAt < REDRAW_MS) return;
    drawnAt = performance.now();
    // A pipe has no size, and a file may grow.
    const known = file.isFile() && size > 0 && bytes <= size;
    const share = known ? ` of ${megabytes(size)} (${Math.floor((100 * bytes) / size)}%)` : '';
    stderr.write(`${ERASE}${verb} ${megabytes(bytes)}${share}`);
  }
  try {
    return await task(draw);
  } finally {
    stderr.write(ERASE);
  }
}
