/** The ways to visit a site: honestly, against the wallet's refusal, and with a changed proof. */

import type { Policy } from 'zkdilithium/credentials';
import type { Status } from '../dom.js';
import { flipBit } from '../encoding.js';
import type { Job } from '../step.js';
import { duration, size, timeOfDay } from '../units.js';
import type { Issuance } from './issuer.js';
import { loadProver } from './prover.js';
import type { Site, Terms, Visit } from './sites.js';
import type { Wallet } from './wallet.js';

export interface Trip {
  site: Site;
  terms: Terms;
  wallet: Wallet;
  held: Issuance;
  job: Job;
}

interface Sent {
  presentation: Uint8Array;
  policy: Policy;
}

export interface Outcome extends Status {
  figures?: Record<string, string>;
  /** An accepted proof, which can be changed and sent again. Without it, the wallet has refused. */
  sent?: Sent;
}

function verdict(site: Site, { refusal }: Visit, story: string): Status {
  return refusal
    ? { text: `Refused by ${site.host}: ${refusal}. ${story}`, tone: 'bad' }
    : { text: `Accepted. ${story}`, tone: 'good' };
}

/** Proves `claim` in answer to the site's challenge, and sends the proof. */
async function send(
  { site, terms, wallet, held: { credential }, job }: Trip,
  counter: number,
  claim: Partial<Policy> = {},
): Promise<{ visit: Visit; figures: Record<string, string>; sent: Sent }> {
  const prover = await loadProver(job);
  job.announce('Proving, in a Web Worker…');
  const policy = site.challenge(terms);
  const made = await prover.present(credential, { ...policy, ...claim }, counter);
  job.signal.throwIfAborted();
  if (terms.quota) wallet.spend(site.host, terms.quota, counter);
  const visit = await site.check(prover, made.value, credential.info, { terms, policy });
  site.visits.push(visit);
  const figures = {
    'Proved in': duration(made.ms),
    Size: size(made.value.length),
    'Checked in': duration(visit.verifyMs),
  };
  return { visit, figures, sent: { presentation: made.value, policy } };
}

export async function visitHonestly(trip: Trip): Promise<Outcome> {
  const { site, terms, wallet, held } = trip;
  const { quota, bounds } = terms;
  const byWallet = (why: string): Outcome => ({
    text: `Refused by your wallet: ${why}. Nothing was sent.`,
    tone: 'bad',
  });
  if (bounds.born && held.details.born > bounds.born.max) {
    return byWallet('you are under 18, so there is no such proof');
  }
  const unused = quota ? wallet.unused(site.host, quota) : [0];
  if (quota && unused.length === 0) {
    return byWallet(`its ${quota.limit} visits are used up until ${timeOfDay(quota.until)}`);
  }
  // The site never sees the counter, so any that is unused will do.
  const { visit, figures, sent } = await send(trip, unused[0] ?? 0);
  const learned = quota
    ? `That was visit ${quota.limit - unused.length + 1} of ${quota.limit}, which the proof does not tell the site.`
    : 'The proof told the site that you are 18 or over, and no more.';
  return { ...verdict(site, visit, visit.refusal ? '' : learned), figures, sent };
}

/** The best that a dishonest wallet can do: a sound proof of something else, or an old counter. */
export async function cheat(trip: Trip): Promise<Outcome> {
  const { site, terms } = trip;
  // Proving the true date as a bound would give it away: the site could try each date in turn.
  const { visit, figures } = await send(trip, 0, { bounds: {} });
  const story = terms.quota
    ? 'Your wallet had no new tag to give.'
    : 'Your wallet sent one that leaves your age out.';
  return { ...verdict(site, visit, story), figures };
}

/** The site checks it against the same challenge, so that the one bit is all that differs. */
export async function resendChanged(trip: Trip, sent: Sent): Promise<Outcome> {
  const { site, terms, held, job } = trip;
  const bit = Math.floor(Math.random() * 8 * sent.presentation.length);
  const changed = flipBit(sent.presentation, bit);
  const prover = await loadProver(job);
  const asked = { terms, policy: sent.policy };
  const visit = await site.check(prover, changed, held.credential.info, asked);
  const figures = { Size: size(changed.length), 'Checked in': duration(visit.verifyMs) };
  const story = `Only bit ${bit & 7} of byte ${bit >> 3} was changed.`;
  return { ...verdict(site, visit, story), figures, sent };
}
