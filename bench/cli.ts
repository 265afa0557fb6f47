/** `npm run bench`: every back end, ML-DSA-44 and a peer, interleaved in Node. */

import { parseArgs } from 'node:util';
import type { Api } from 'zkdilithium';
import * as wasm from 'zkdilithium';
import { command, listOption, machine, print } from './command.js';
import { measure } from './harness/measure.js';
import { standardRatios } from './harness/ratios.js';
import { backendsOf, NOBLE, nobleSubject, zkDilithiumSubject } from './harness/subjects.js';
import { measurementText, percent } from './harness/text.js';
import { overheads, tokenTasks } from './harness/tokens.js';
import { OPERATIONS, rowsOf, TOKEN_OPERATIONS } from './harness/workload.js';
import { PEER, startPeer } from './peer.js';
import { HARNESS_OPTIONS, HARNESS_USAGE, scheduleOf } from './run-options.js';

const USAGE = `npm run bench -- [options]
${HARNESS_USAGE}
  --peer COMMAND     adds an outside program, as docs/benchmarking.md describes`;

const NATIVE = 'native-';

/** Every back end that runs here, and a note if the addon does not. */
async function findBackends(): Promise<{ backends: Map<string, Api>; notes: string[] }> {
  const backends = new Map<string, Api>(backendsOf(wasm));
  try {
    const native = await import('zkdilithium/native');
    for (const [name, api] of backendsOf(native)) backends.set(`${NATIVE}${name}`, api);
    return { backends, notes: [] };
  } catch (error) {
    if ((error as { code?: string }).code !== 'NATIVE_UNAVAILABLE') throw error;
    return { backends, notes: ["The native addon is not built: 'npm run build:native' adds it."] };
  }
}

await command(USAGE, async () => {
  const { values } = parseArgs({ options: { ...HARNESS_OPTIONS, peer: { type: 'string' } } });
  const schedule = scheduleOf(values);
  const operations = listOption('operations', values.operations, [
    ...OPERATIONS,
    ...TOKEN_OPERATIONS,
  ]);
  const { backends, notes } = await findBackends();
  const known = [...backends.keys(), NOBLE, ...(values.peer === undefined ? [] : [PEER])];
  const names = listOption('subjects', values.subjects, known).filter((name) => name !== PEER);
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

  const peer = values.peer === undefined ? undefined : await startPeer(values.peer);
  if (peer) subjects.push(peer);
  console.error(`Timing ${subjects.map(({ name }) => name).join(', ')}…`);
  const measurement = await measure(subjects, rowsOf(operations), schedule).finally(peer?.close);

  const ratios = standardRatios(measurement.results, peer ? PEER : NOBLE);
  const added = overheads(measurement.results);
  const addedLines = added.map(
    ({ subject, row, overhead }) =>
      `On ${subject}, ${row} adds ${percent(overhead)} to the bare call inside it.`,
  );
  const where = { runtime: `Node ${process.versions.node}`, machine: machine() };
  print(values.json, { ...where, notes, ...measurement, ratios, overheads: added }, [
    `${where.runtime}, ${where.machine}`,
    measurementText(measurement, ratios),
    [...addedLines, ...notes].join('\n'),
  ]);
});
