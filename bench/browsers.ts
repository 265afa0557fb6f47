/** `npm run bench:browsers`: the harness of `npm run bench` in Chromium, Firefox and WebKit. */

import { parseArgs } from 'node:util';
import { BROWSERS, browserVersion } from '../scripts/lib/browsers.js';
import { command, listOption, machine, print } from './command.js';
import type { Measurement } from './harness/measure.js';
import { standardRatios } from './harness/ratios.js';
import { NOBLE, WASM_BACKENDS } from './harness/subjects.js';
import { measurementText } from './harness/text.js';
import { OPERATIONS, rowsOf } from './harness/workload.js';
import type { SpeedInput } from './probes/speed-page.js';
import { HARNESS_OPTIONS, HARNESS_USAGE, scheduleOf } from './run-options.js';
import { bundleProbe, runProbe } from './site.js';

const USAGE = `npm run bench:browsers -- [options]
${HARNESS_USAGE}
  --browsers LIST    of ${BROWSERS.join(', ')} (default: all, one after the other)`;

/** A pass that takes longer than this has hung. */
const PASS_SECONDS = 120;

await command(USAGE, async () => {
  const { values } = parseArgs({ options: { ...HARNESS_OPTIONS, browsers: { type: 'string' } } });
  const input: SpeedInput = {
    subjects: listOption('subjects', values.subjects, [...WASM_BACKENDS, NOBLE]),
    rows: rowsOf(listOption('operations', values.operations, OPERATIONS)),
    schedule: scheduleOf(values),
  };
  const timeout = input.schedule.seconds + input.schedule.leastPasses * PASS_SECONDS;
  const files = { 'probe.js': await bundleProbe('speed-page') };

  const browsers = [];
  for (const browser of listOption('browsers', values.browsers, BROWSERS)) {
    const runtime = browserVersion(browser);
    console.error(`Timing in ${runtime}…`);
    const measurement = await runProbe<Measurement>(browser, files, input, timeout);
    browsers.push({ runtime, ...measurement, ratios: standardRatios(measurement.results, NOBLE) });
  }
  print(
    values.json,
    { machine: machine(), browsers },
    browsers.flatMap((run) => [`${run.runtime}, ${machine()}`, measurementText(run, run.ratios)]),
  );
});
