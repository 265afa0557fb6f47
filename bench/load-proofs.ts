/** The credentials' part of `npm run bench:load`. */

import type * as credentials from 'zkdilithium/credentials';
import { sampleCredential } from './harness/proofs.js';
import { sum } from './harness/statistics.js';
import { watchWasm } from './instruments/cores.js';
import { liveBytes, MIB } from './instruments/memory.js';
import { PROOF_TARGETS } from './proof-footprint.js';

const inMib = (bytes: number): string => `${(bytes / MIB).toFixed(1)} MiB`;

export async function loadProofs(
  api: typeof credentials,
  scale: number,
  report: (passed: boolean, text: string) => void,
): Promise<void> {
  const { credential, policy } = await sampleCredential(api);
  const { memories } = watchWasm();
  const wasmBytes = (): number => sum(memories.map((memory) => memory().length));
  const verifies = async (bytes: Uint8Array): Promise<boolean> =>
    (await api.verifyPresentation(bytes, credential.info, policy)).ok;

  /** Runs `step`, which tells whether its call gave the right answer. The first tenth warms up. */
  async function load(
    name: string,
    count: number,
    step: (index: number) => Promise<boolean>,
    flat = true,
  ): Promise<void> {
    let wrong = 0;
    async function usageAfter(from: number, to: number): Promise<[number, number, number]> {
      let peak = 0;
      for (let index = from; index < to; index++) {
        if (!(await step(index))) wrong++;
        peak = Math.max(peak, process.memoryUsage.rss());
      }
      return [liveBytes(), peak, wasmBytes()];
    }
    const warm = Math.ceil(count / 10);
    const [before, after] = [await usageAfter(0, warm), await usageAfter(warm, count)];
    const [live, resident, wasm] = [
      after[0] - before[0],
      after[1] - before[1],
      after[2] - before[2],
    ];
    // Garbage that waits for the collector is resident too, so that limit is the looser one.
    const isFlat = live < 2 * MIB && resident < 128 * MIB && wasm < 2 * MIB;
    report(
      isFlat === flat && wrong === 0 && after[2] <= PROOF_TARGETS.memoryBytes,
      `${count.toLocaleString('en')} ${name}: ${wrong} wrong; live memory grew by ${inMib(live)}, resident by ${inMib(resident)}` +
        (memories.length > 0 ? `, wasm by ${inMib(wasm)} to ${inMib(after[2])}` : ''),
    );
  }

  const scaled = (count: number): number => Math.max(2, Math.round(count * scale));
  console.log(`\nCredentials on the ${await api.loadProver()} back end, at scale ${scale}\n`);
  const valid = await credential.present(policy, { counter: 0 });
  const damaged = (index: number): Uint8Array => {
    const at = (index * 7919) % valid.length;
    return index % 2 ? valid.subarray(0, at) : valid.with(at, ~(valid[at] as number));
  };
  await load('verifications', scaled(1000), () => verifies(valid));
  await load('damaged presentations', scaled(1000), async (i) => !(await verifies(damaged(i))));
  await load('proofs', scaled(200), async (counter) =>
    verifies(await credential.present(policy, { counter })),
  );
  const kept: Uint8Array[] = [];
  const keep = async (): Promise<boolean> => kept.push(valid.slice()) > 0;
  await load('presentations that are kept, a control that must grow', 100, keep, false);
}
