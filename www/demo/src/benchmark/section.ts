/** "Benchmark": starts and cancels a run, and shows and exports its report. */

import { version } from '../../../../package.json';
import { Background } from '../background.js';
import { loadProver } from '../credentials/prover.js';
import { byId, download, figures, onPress, type Status, say } from '../dom.js';
import { type Job, Step } from '../step.js';
import { duration, size } from '../units.js';
import { barCharts, drawLegend, histogram, tableBodies } from './charts.js';
import { subjectName } from './labels.js';
import { type ProofTimes, timeProofs } from './proofs.js';
import { caveats, exportJson, formatTime, hasSpreads, label, type Report } from './report.js';

/** The share of a run that goes to proofs. */
const PROOF_SHARE = 0.3;
/** Each step of the bar wakes this thread, which should not compete with the benchmark. */
const PROGRESS_MS = 250;

function showProofs({ present, verify, medianBytes }: ProofTimes): void {
  const { length } = present.eachMs;
  byId('proof-figures').replaceChildren(
    ...figures({
      Present: duration(present.medianMs),
      Verify: duration(verify.medianMs),
      'Proof size': size(medianBytes),
    }),
  );
  byId('proof-note').textContent =
    (length === 1
      ? 'There was time for one proof only. '
      : `The medians of ${length} proofs; the best were ${duration(present.bestMs)} and ${duration(verify.bestMs)}. `) +
    'Each proves a bound, a set and that its holder is not revoked, and has a tag. ' +
    'Presenting includes the proof’s own check and the trip to its Worker.';
}

function show(report: Report): void {
  const { results, backend } = report;
  const table = byId<HTMLTableElement>('table');
  for (const body of [...table.tBodies]) body.remove();
  table.append(...tableBodies(results, hasSpreads(report)));
  byId('charts').replaceChildren(...barCharts(results));
  const signing = results.find(({ subject, row }) => subject === backend && row === 'sign');
  byId('histogram').replaceChildren(...(signing ? histogram(signing) : []));
  byId('histogram-subject').textContent =
    `${signing?.messages?.eachMs.length} messages on ${subjectName(backend)}`;
  byId('legend').replaceChildren(...drawLegend(results));
  showProofs(report.proofs);
  say(byId('results-label'), { text: label(report) });
  say(byId('caveats'), { text: caveats(report), tone: 'warning' });
  byId('results').hidden = false;
}

/** The prover is fetched before the clock starts. Proofs go first, as their time is harder to cut. */
async function measure(seconds: number, job: Job): Promise<Report> {
  const prover = await loadProver(job);
  job.announce('Timing…');
  const start = performance.now();
  const elapsed = (): number => (performance.now() - start) / 1000;
  const timer = setInterval(() => job.onProgress(Math.min(elapsed() / seconds, 1)), PROGRESS_MS);
  const background = new Background();
  try {
    const proofs = await timeProofs(prover, PROOF_SHARE * seconds, job.signal);
    const signatures = await background.run('benchmark', job, seconds - elapsed());
    const { userAgent } = navigator;
    return { date: new Date().toISOString(), version, userAgent, seconds, ...signatures, proofs };
  } finally {
    clearInterval(timer);
    background.stop();
  }
}

export function startBenchmarking(): void {
  const button = byId('run');
  const choice = byId<HTMLSelectElement>('seconds');
  const exportButton = byId<HTMLButtonElement>('export');
  let report: Report | undefined;

  function idle(): Status {
    if (!report)
      return { text: 'It runs in Web Workers. Keep this tab in front for steady figures.' };
    return {
      text: caveats(report) ? 'Done, with a warning below.' : 'Done. The results are below.',
    };
  }

  const step = new Step({
    status: byId('benchmark-status'),
    meter: byId<HTMLProgressElement>('progress'),
    inputs: () => ({}),
    otherwise: idle,
    onChange: render,
  });

  function render(): void {
    step.render();
    // One button does both, so that the keyboard's focus stays where it is.
    button.textContent = step.isRunning ? 'Cancel' : 'Run benchmark';
    choice.disabled = step.isRunning;
    exportButton.disabled = !report || step.isRunning;
    byId('results').ariaBusy = String(step.isRunning);
  }

  onPress(button, () => {
    if (step.isRunning) {
      const earlier = report
        ? ` The results below are from the earlier run, at ${formatTime(report)}.`
        : '';
      step.cancel(`Cancelled.${earlier}`);
      return render();
    }
    step.run('Starting…', async (job) => {
      report = await measure(Number(choice.value), job);
      show(report);
      return undefined;
    });
  });
  onPress(exportButton, () => {
    if (!report) return;
    download(`zkdilithium-benchmark-${report.date.slice(0, 10)}.json`, exportJson(report));
  });
  render();
}
