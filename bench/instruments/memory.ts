/** Measures memory without yielding, so that nothing is freed by a finaliser. */

import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

export const MIB: number = 2 ** 20;

setFlagsFromString('--expose-gc');
const collect: () => void = runInNewContext('gc');

export function liveBytes(): number {
  // The second collection waits for the first to release its buffers.
  collect();
  collect();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

/**
 * Runs `step` `count` times. Returns by how many bytes live memory, and the peak of resident
 * memory, grew after the first tenth, which warms up. No collection is forced in between.
 */
export function measureGrowth(
  count: number,
  step: (index: number) => void,
): { live: number; resident: number } {
  const peakOver = (from: number, to: number): number => {
    let peak = process.memoryUsage.rss();
    for (let index = from; index < to; index++) {
      step(index);
      if (index % 100 === 0) peak = Math.max(peak, process.memoryUsage.rss());
    }
    return peak;
  };
  const warm = Math.ceil(count / 10);
  const [firstPeak, before] = [peakOver(0, warm), liveBytes()];
  const resident = peakOver(warm, count) - firstPeak;
  return { live: liveBytes() - before, resident };
}
