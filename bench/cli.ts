/** `npm run bench`: every back end, ML-DSA-44 and a peer, interleaved in Node; and then proofs. */

import { parseArgs } from 'node:util';
import type { Api } from 'zkdilithium';
import * as wasm from 'zkdilithium';
import { command, listOption, machine, print } from './command.js';
import type { Schedule } from './harness/interleave.js';
import { measure } from './harness/measure.js';
import { PROOF_OPERATION, proofText } from './harness/proofs.js';
import { standardRatios } from './harness/ratios.js';
import {
  kernelsAmong,
  listBackends,
  NOBLE,
  nobleSubject,
  zkDilithiumSubject,
} from './harness/subjects.js';
import { measurementText, percent } from './harness/text.js';
import { overheads, tokenTasks } from './harness/tokens.js';
import { listRows, OPERATIONS, type Row, TOKEN_OPERATIONS } from './harness/workload.js';
import { PEER, startPeer } from './peer.js';
import { timeProofs } from './proofs.js';
import { HARNESS_OPTIONS, HARNESS_USAGE, readRounds, readSchedule } from './run-options.js';

const USAGE = `npm run bench -- [options]
${HARNESS_USAGE}
  --peer COMMAND     adds an outside program, as bench/README.md describes
  --proof-peer COMMAND  the same, for the rows of credentials`;

const NATIVE = 'native-';

/** Every back end that runs here, and a note if the addon does not. */
async function findBackends(): Promise<{ backends: Map<string, Api>; notes: string[] }> {
  const backends = new Map<string, Api>(listBackends(wasm));
  try {
    const native = await import('zkdilithium/native');
    for (const [name, api] of listBackends(native)) backends.set(`${NATIVE}${name}`, api);
    return { backends, notes: [] };
  } catch (error) {
    if ((error as { code?: string }).code !== 'NATIVE_UNAVAILABLE') throw error;
    return { backends, notes: ["The native addon is not built: 'npm run build:native' adds it."] };
  }
}

/** A part of the report: its fields, and its paragraphs. */
type Part = [report: object, text: string[]];

async function timeSigner(
  backends: Map<string, Api>,
  names: string[],
  rows: Row[],
  schedule: Schedule,
  peerCommand: string | undefined,
): Promise<Part> {
  // Privacy Pass adds the same work on every back end, so the fastest of each entry will do.
  const withTokens = [true, false].map((native) =>
    names.find((name) => name.startsWith(NATIVE) === native),
  );
  const subjects = names.map((name) => {
    const api = backends.get(name);
    if (!api) return nobleSubject();
    const subject = zkDilithiumSubject(name, api);
    if (withTokens.includes(name)) Object.assign(subject.tasks, tokenTasks(api));
    return subject;
  });

  const peer = peerCommand === undefined ? undefined : await startPeer(peerCommand);
  if (peer) subjects.push(peer);
  console.error(`Timing ${subjects.map(({ name }) => name).join(', ')}…`);
  const measurement = await measure(subjects, rows, schedule).finally(peer?.close);

  const ratios = standardRatios(measurement.results, peer ? PEER : NOBLE);
  const added = overheads(measurement.results);
  const addedLines = added.map(
    ({ subject, row, overhead }) =>
      `On ${subject}, ${row} adds ${percent(overhead)} to the bare call inside it.`,
  );
  return [
    { ...measurement, ratios, overheads: added },
    [measurementText(measurement, ratios), addedLines.join('\n')],
  ];
}

await command(USAGE, async () => {
  const peers = { peer: { type: 'string' }, 'proof-peer': { type: 'string' } } as const;
  const { values } = parseArgs({ options: { ...HARNESS_OPTIONS, ...peers } });
  const [schedule, rounds] = [readSchedule(values), readRounds(values)];
  const allowed = [...OPERATIONS, ...TOKEN_OPERATIONS, PROOF_OPERATION] as const;
  const operations = listOption('operations', values.operations, allowed);
  const { backends, notes } = await findBackends();
  for (const [name, api] of kernelsAmong(values.subjects?.split(',') ?? [], wasm))
    backends.set(name, api);
  const known = [...backends.keys(), NOBLE, ...(values.peer === undefined ? [] : [PEER])];
  const names = listOption('subjects', values.subjects, known).filter((name) => name !== PEER);

  const parts: Part[] = [];
  const rows = listRows(operations.filter((operation) => operation !== PROOF_OPERATION));
  if (rows.length > 0) parts.push(await timeSigner(backends, names, rows, schedule, values.peer));
  if (operations.includes(PROOF_OPERATION)) {
    const proofs = await timeProofs(names, rounds, values['proof-peer']);
    if (proofs.length > 0) parts.push([{ rounds, proofs }, [proofText(proofs, rounds)]]);
  }
  if (parts.length === 0) throw new Error(`no subject has a row for ${PROOF_OPERATION}`);

  const where = { runtime: `Node ${process.versions.node}`, machine: machine() };
  const paragraphs = [`${where.runtime}, ${where.machine}`, ...parts.flatMap(([, text]) => text)];
  print(
    values.json,
    Object.assign({ ...where, notes }, ...parts.map(([report]) => report)),
    [...paragraphs, ...notes].filter(Boolean),
  );
});
