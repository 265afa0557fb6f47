/** `npm run bench:files`: how fast a large file signs, with a context and without. */

import { parseArgs } from 'node:util';
import type { Api } from 'zkdilithium';
import { command, machine, positiveOption, print } from './command.js';
import { median } from './harness/statistics.js';
import { listBackends } from './harness/subjects.js';
import { digits, table } from './harness/text.js';

const USAGE = `npm run bench:files -- [options]

  --mib N     the size of the file, up to 64 (default: 4)
  --rounds N  how often each call is timed, by turns (default: 7)
  --json      prints JSON`;

/** With a context, a file must sign this many times as fast. */
const TARGET = 10;
const MIB = 2 ** 20;
const context = new TextEncoder().encode('benchmark');

/** The time that this process computed for, which other programs hardly change. */
async function cpuSeconds(action: () => unknown): Promise<number> {
  const start = process.cpuUsage();
  await action();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

async function* splitIntoChunks(file: Uint8Array): AsyncGenerator<Uint8Array> {
  for (let at = 0; at < file.length; at += 65_536) yield file.subarray(at, at + 65_536);
}

/** Median speeds in MiB a second, and the median of each round's gain from a context. */
async function measure(api: Api, file: Uint8Array, count: number) {
  const key = api.SigningKey.generate();
  const round = async () => ({
    plain: await cpuSeconds(() => key.sign(file)),
    inContext: await cpuSeconds(() => key.sign(file, { context })),
    streamed: await cpuSeconds(() => key.signStream(splitIntoChunks(file), { context })),
  });
  // The first round warms up.
  await round();
  const rounds: Awaited<ReturnType<typeof round>>[] = [];
  while (rounds.length < count) rounds.push(await round());
  const speed = (call: keyof (typeof rounds)[number]): number =>
    file.length / MIB / median(rounds.map((times) => times[call]));
  const ratio = median(rounds.map(({ plain, inContext }) => plain / inContext));
  return {
    plain: speed('plain'),
    inContext: speed('inContext'),
    streamed: speed('streamed'),
    ratio,
  };
}

await command(USAGE, async () => {
  const { values } = parseArgs({
    options: {
      mib: { type: 'string', default: '4' },
      rounds: { type: 'string', default: '7' },
      json: { type: 'boolean', default: false },
    },
  });
  const file = new Uint8Array(Math.ceil(positiveOption('mib', values.mib) * MIB)).fill(1);
  const rounds = positiveOption('rounds', values.rounds);

  const entries: [string, Api][] = [['wasm', await import('zkdilithium')]];
  try {
    entries.push(['native', await import('zkdilithium/native')]);
  } catch (error) {
    console.error(`No native rows: ${(error as Error).message}`);
  }
  const rows = [];
  for (const [kind, entry] of entries) {
    for (const [name, api] of listBackends(entry)) {
      rows.push({ backend: `${kind} ${name}`, ...(await measure(api, file, rounds)) });
    }
  }

  print(values.json, { machine: machine(), bytes: file.length, target: TARGET, rows }, [
    machine(),
    table([
      ['MiB a second', 'sign', 'with a context', 'as a stream', 'ratio', 'target'],
      ...rows.map(({ backend, plain, inContext, streamed, ratio }) => [
        ...[backend, ...[plain, inContext, streamed].map((speed) => digits(speed))],
        ...[`${digits(ratio)}×`, `${ratio >= TARGET ? 'meets' : 'BELOW'} ${TARGET}×`],
      ]),
    ]),
  ]);
});
