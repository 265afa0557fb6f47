/** "Benchmark": starts and cancels a run, and shows and exports its report. */

import type { Progress } from '../../../bench/harness/interleave.js';
import { Background } from '../background.js';
import { byId, download, messageOf, say } from '../dom.js';
import { duration } from '../units.js';
import { barCharts, histogram, tableBodies } from './charts.js';
import { browserName, subjectName } from './labels.js';
import type { Report } from './run.js';

/** The part of the progress bar that stands for warm-up. */
const WARM_UP = 0.1;

function show(report: Report): void {
  const { results, backend, subjects, inputs, passes, tickMs } = report;
  const table = byId<HTMLTableElement>('table');
  for (const body of [...table.tBodies]) body.remove();
  table.append(...tableBodies(results));
  byId('charts').replaceChildren(...barCharts(results));
  const signing = results.find(({ subject, row }) => subject === backend && row === 'sign');
  byId('histogram').replaceChildren(...(signing ? histogram(signing) : []));
  byId('histogram-subject').textContent = `${inputs} messages on ${subjectName(backend)}`;
  byId('ed25519-key').hidden = !subjects.some(({ scheme }) => scheme === 'Ed25519');
  byId('results').hidden = false;
  say(
    byId('benchmark-status'),
    `${browserName(report.userAgent)} uses the ${subjectName(backend)} back end. ` +
      `${passes} passes over ${inputs} inputs, on a clock with steps of ${duration(tickMs)}. ` +
      'Every timed output was checked.',
  );
}

export function startBenchmarking(): void {
  const button = byId('run');
  const exportButton = byId<HTMLButtonElement>('export');
  const meter = byId<HTMLProgressElement>('progress');
  const status = byId('benchmark-status');
  let running: Background | undefined;

  function onProgress({ phase, done }: Progress): void {
    meter.value = phase === 'warm-up' ? done * WARM_UP : WARM_UP + done * (1 - WARM_UP);
    const text = phase === 'warm-up' ? 'Warming up…' : 'Timing…';
    if (status.textContent !== text) say(status, text);
  }

  async function run(): Promise<void> {
    const background = new Background(onProgress);
    running = background;
    button.textContent = 'Cancel';
    meter.hidden = false;
    onProgress({ phase: 'warm-up', done: 0 });
    try {
      const report = await background.run(
        'benchmark',
        Number(byId<HTMLSelectElement>('seconds').value),
      );
      show(report);
      exportButton.disabled = false;
      exportButton.onclick = () =>
        download('zkdilithium-benchmark.json', `${JSON.stringify(report, undefined, 2)}\n`);
    } catch (error) {
      say(status, messageOf(error), (error as Error).name === 'AbortError' ? '' : 'bad');
    }
    background.stop();
    running = undefined;
    button.textContent = 'Run benchmark';
    meter.hidden = true;
  }

  // One button does both, so that the keyboard's focus stays where it is.
  button.addEventListener('click', () => (running ? running.stop() : run()));
}
