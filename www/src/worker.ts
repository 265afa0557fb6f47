/** Everything slow runs here, so that the page stays responsive. */

import { runBenchmark } from './benchmark/run.js';
import { messageOf } from './dom.js';
import { keygenJob, signJob, verifyJob } from './try/jobs.js';

const jobs = {
  keygen: keygenJob,
  sign: signJob,
  verify: verifyJob,
  benchmark: (seconds: number) => runBenchmark(seconds, (progress) => postMessage({ progress })),
};
export type Jobs = typeof jobs;

addEventListener('message', async ({ data, ports: [reply] }: MessageEvent) => {
  try {
    const job = jobs[data.job as keyof Jobs] as (...args: unknown[]) => unknown;
    reply?.postMessage({ result: await job(...data.args) });
  } catch (error) {
    reply?.postMessage({ error: messageOf(error) });
  }
});
