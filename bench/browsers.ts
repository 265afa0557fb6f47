/** `npm run bench:browsers`: the harness of `npm run bench` in Chromium, Firefox and WebKit. */

import { parseArgs } from 'node:util';
import { BROWSERS, browserVersion } from '../scripts/lib/browsers.js';
import { command, listOption, machine, print } from './command.js';
import type { Measurement } from './harness/measure.js';
import { PROOF_OPERATION, proofText } from './harness/proofs.js';
import { standardRatios } from './harness/ratios.js';
import { KERNELS, NOBLE, WASM_BACKENDS } from './harness/subjects.js';
import { digits, measurementText } from './harness/text.js';
import { listRows, OPERATIONS } from './harness/workload.js';
import type { PageProofs } from './probes/proof-page.js';
import type { SpeedInput } from './probes/speed-page.js';
import { HARNESS_OPTIONS, HARNESS_USAGE, readRounds, readSchedule } from './run-options.js';
import { bundleProbe, runProbe, splitProbe } from './site.js';

const USAGE = `npm run bench:browsers -- [options]
${HARNESS_USAGE}
  --browsers LIST    of ${BROWSERS.join(', ')} (default: all, one after the other)`;

/** A pass that takes longer than this has hung. */
const PASS_SECONDS = 120;
/** And so has a round of proofs that takes longer than this. */
const ROUND_SECONDS = 20;

function coldText({ issueMs, loadMs, presentMs, verifyMs }: PageProofs['cold']): string {
  const [issue, load, present, verify] = [issueMs, loadMs, presentMs, verifyMs].map(digits);
  return `On a cold page, in ms: import and issue ${issue}, load the prover ${load}, first proof ${present}, first check ${verify}.`;
}

await command(USAGE, async () => {
  const { values } = parseArgs({ options: { ...HARNESS_OPTIONS, browsers: { type: 'string' } } });
  const operations = listOption('operations', values.operations, [...OPERATIONS, PROOF_OPERATION]);
  const input: SpeedInput = {
    subjects: listOption('subjects', values.subjects, [
      ...WASM_BACKENDS,
      ...(values.subjects ? KERNELS : []),
      NOBLE,
    ]),
    rows: listRows(operations.filter((operation) => operation !== PROOF_OPERATION)),
    schedule: readSchedule(values),
  };
  const timeout = input.schedule.seconds + input.schedule.leastPasses * PASS_SECONDS;
  const rounds = readRounds(values);
  const files = { 'probe.js': await bundleProbe('speed-page') };
  const proofFiles = await splitProbe('proof-page');

  const browsers = [];
  const text: string[] = [];
  for (const browser of listOption('browsers', values.browsers, BROWSERS)) {
    const runtime = browserVersion(browser);
    console.error(`Timing in ${runtime}…`);
    const report = { runtime };
    text.push(`${runtime}, ${machine()}`);
    if (input.rows.length > 0) {
      const measurement = await runProbe<Measurement>(browser, files, input, timeout);
      const ratios = standardRatios(measurement.results, NOBLE);
      Object.assign(report, measurement, { ratios });
      text.push(measurementText(measurement, ratios));
    }
    if (operations.includes(PROOF_OPERATION)) {
      const seconds = PASS_SECONDS + rounds * ROUND_SECONDS;
      const { cold, results } = await runProbe<PageProofs>(browser, proofFiles, rounds, seconds);
      Object.assign(report, { rounds, proofs: results, cold });
      text.push(proofText(results, rounds), coldText(cold));
    }
    browsers.push(report);
  }
  print(values.json, { machine: machine(), browsers }, text);
});
