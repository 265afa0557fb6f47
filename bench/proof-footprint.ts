/** What credentials cost a page, in bytes and in memory. */

import * as credentials from 'zkdilithium/credentials';
import { sampleCredential } from './harness/proofs.js';
import { sum } from './harness/statistics.js';
import { watchWasm } from './instruments/cores.js';
import { splitProbe } from './site.js';
import { measureSize, type Size } from './size.js';

export const PROOF_TARGETS = { brotliBytes: 200_000, memoryBytes: 16 * 2 ** 20 };

/** For each build of the prover: its file, and every other file but the other build's. */
export async function proverDownloads(): Promise<Size[]> {
  const files = Object.entries(await splitProbe('holder'));
  const findBuild = (file: string): string | undefined => /prover-(simd128|scalar)/.exec(file)?.[1];
  return files
    .flatMap(([file]) => findBuild(file) ?? [])
    .map((build) => {
      const fetched = files.filter(([file]) => (findBuild(file) ?? build) === build);
      const contents = fetched.map(([, text]) => Buffer.from(text));
      return measureSize(`credentials with the ${build} prover, minified`, ...contents);
    });
}

/** The size of the prover's memory after some proofs. */
export async function proverMemoryBytes(): Promise<number> {
  const { credential, policy } = await sampleCredential(credentials);
  const { memories, restore } = watchWasm();
  for (const counter of [0, 1, 2]) await credential.present(policy, { counter });
  restore();
  if (memories.length !== 1) throw new Error("the prover's instance was not seen");
  return sum(memories.map((memory) => memory().length));
}
