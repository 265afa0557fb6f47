/** Signing and its benchmark run here, so that the page stays responsive. */

import { describeError } from './dom.js';
import { awaitArrival } from './stall.js';
import { keygenJob, signJob, verifyJob } from './try/jobs.js';

/** The first argument of each job is a function that reports its progress, from 0 to 1. */
const jobs = {
  keygen: keygenJob,
  sign: signJob,
  verify: verifyJob,
  async benchmark(_: unknown, seconds: number) {
    const { timeSignatures } = await awaitArrival(
      'the benchmark',
      import('./benchmark/signatures.js'),
    );
    return timeSignatures(seconds);
  },
};
export type Jobs = typeof jobs;

postMessage({ started: true });
addEventListener('message', async ({ data }: MessageEvent) => {
  try {
    const job = jobs[data.job as keyof Jobs] as (...args: unknown[]) => unknown;
    const report = (progress: number): void => postMessage({ progress });
    postMessage({ result: await job(report, ...data.args) });
  } catch (error) {
    postMessage({ error: describeError(error) });
  }
});
