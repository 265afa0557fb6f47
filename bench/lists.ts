/** `npm run bench:lists`: what a revocation list adds to a proof, by turns with a proof that has none. */

import { parseArgs } from 'node:util';
import * as wasm from 'zkdilithium/credentials';
import { command, listOption, machine, print } from './command.js';
import { createSubject, measureProofs, type Sample, sampleCredential } from './harness/proofs.js';
import { sum } from './harness/statistics.js';
import { digits, table, whole } from './harness/text.js';
import { inventHolders } from './holders.js';
import { watchWasm } from './instruments/cores.js';
import { MIB } from './instruments/memory.js';
import { HARNESS_OPTIONS, readRounds } from './run-options.js';

const SIZES = ['0', '1000', '100000', '1000000'] as const;

const USAGE = `npm run bench:lists -- [options]
  --sizes LIST  some of ${SIZES.join(',')} (default: all)
  --rounds N    how many presentations to time (default: ${HARNESS_OPTIONS.rounds.default})
  --native      times the addon in place of the wasm
  --json        prints JSON`;

async function addList(sample: Sample, size: number): Promise<Sample> {
  const revoked = await sample.issuer.revocationList(inventHolders(size));
  return { ...sample, policy: { ...sample.policy, revoked } };
}

await command(USAGE, async () => {
  const { rounds, json } = HARNESS_OPTIONS;
  const own = { sizes: { type: 'string' }, native: { type: 'boolean' } } as const;
  const { values } = parseArgs({ options: { rounds, json, ...own } });
  const sizes = listOption('sizes', values.sizes, SIZES).map(Number);
  const api = values.native ? await import('zkdilithium/credentials/native') : wasm;

  const plain = await sampleCredential(api);
  const samples = new Map([['no list', plain]]);
  for (const size of sizes) samples.set(whole(size), await addList(plain, size));
  const subjects = [...samples].map(([name, sample]) => createSubject(name, api, sample));

  // Wasm memory never shrinks, so it is read after the first proof of each size, in ascending order.
  const { memories, restore } = watchWasm();
  const memoryBytes: number[] = [];
  for (const subject of subjects) {
    await subject.present(0);
    memoryBytes.push(sum(memories.map((memory) => memory().length)));
  }
  restore();

  const results = await measureProofs(subjects, readRounds(values), subjects[0]);
  const lines = subjects.map(({ name }, index) => {
    const own = results.filter(({ subject }) => subject === name);
    const memory = memoryBytes[index] ? digits(memoryBytes[index] / MIB) : '';
    const times = own.flatMap(({ medianMs, ratio }) => [
      digits(medianMs),
      ratio ? `${(1 / ratio).toFixed(2)}×` : '',
    ]);
    return [name, ...times, whole(own[0]?.meanBytes ?? 0), memory];
  });
  const head = ['revoked', 'present ms', 'as long', 'verify ms', 'as long', 'bytes', 'wasm MiB'];
  const where = { backend: await api.loadProver(), machine: machine() };
  print(values.json, { ...where, results, memoryBytes }, [
    `${where.backend}, Node ${process.versions.node}, ${where.machine}`,
    table([head, ...lines]),
  ]);
});
