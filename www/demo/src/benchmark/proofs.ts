/** Presents and verifies a credential, with the prover that the page's sites use. */

import { median, minimum } from '../../../../bench/harness/statistics.js';
import { Issuer, random } from '../credentials/issuer.js';
import type { Prover } from '../credentials/prover.js';
import { cinema, news } from '../credentials/sites.js';

export interface Times {
  bestMs: number;
  medianMs: number;
  eachMs: number[];
}

export interface ProofTimes {
  present: Times;
  verify: Times;
  medianBytes: number;
}

const summariseTimes = (eachMs: number[]): Times => ({
  bestMs: minimum(eachMs),
  medianMs: median(eachMs),
  eachMs,
});

/** Makes one proof, and more for as long as another fits into `seconds`. */
export async function timeProofs(
  prover: Prover,
  seconds: number,
  signal: AbortSignal,
): Promise<ProofTimes> {
  const deadline = performance.now() + seconds * 1000;
  const details = { name: 'Ada Example', born: '1990-05-17', country: 'NZ' };
  // An issuer of its own keeps the benchmark out of the records that the page shows.
  const issuer = new Issuer();
  const { credential } = await issuer.issue(details, random(32));
  issuer.revoke(await issuer.issue(details, random(32)));
  const revoked = await issuer.signList();
  // The cinema's bound and set, with the news site's tag.
  const now = new Date();
  const terms = { ...news.stateTerms(now), ...cinema.stateTerms(now) };

  const runs: { presentMs: number; verifyMs: number; bytes: number }[] = [];
  let runMs: number;
  do {
    signal.throwIfAborted();
    const policy = news.challenge(terms, revoked);
    const made = await prover.present(credential, policy, 0);
    const checked = await prover.verify(made.value, credential.info, policy);
    if (!checked.value.ok) throw new Error('A presentation does not verify.');
    runs.push({ presentMs: made.ms, verifyMs: checked.ms, bytes: made.value.length });
    runMs = made.ms + checked.ms;
  } while (performance.now() + runMs < deadline);
  return {
    present: summariseTimes(runs.map(({ presentMs }) => presentMs)),
    verify: summariseTimes(runs.map(({ verifyMs }) => verifyMs)),
    medianBytes: median(runs.map(({ bytes }) => bytes)),
  };
}
