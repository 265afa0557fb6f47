/** The ways to visit a site: honestly, against the wallet's refusal, and with a changed proof. */

import type { Policy } from 'zkdilithium/credentials';
import type { Status } from '../dom.js';
import { flipBit } from '../encoding.js';
import type { Job } from '../step.js';
import { duration, size, timeOfDay } from '../units.js';
import { nameCountry } from './details.js';
import type { Issuance, Issuer } from './issuer.js';
import { loadProver } from './prover.js';
import { ADULT_YEARS, type Site, type Terms, type Visit } from './sites.js';
import type { Wallet } from './wallet.js';

export interface Trip {
  site: Site;
  terms: Terms;
  issuer: Issuer;
  wallet: Wallet;
  held: Issuance;
  job: Job;
}

export interface Outcome extends Status {
  figures?: Record<string, string>;
  /** An honest visit, whose proof can be changed and sent again. Without it, the wallet has refused. */
  sent?: Visit;
}

/** A term that the wallet cannot meet. */
interface Obstacle {
  why: string;
  /** What a dishonest wallet proves in its place, and how the page tells that. */
  evasion: Partial<Policy>;
  story: string;
}

function listObstacles({ site, terms, issuer, wallet, held }: Trip): Obstacle[] {
  const { bounds, oneOf, quota } = terms;
  const { born, country } = held.details;
  const obstacles: (Obstacle | false | undefined)[] = [
    issuer.hasRevoked(held) && {
      why: 'it is on the issuer’s revocation list, so there is no such proof',
      evasion: { revoked: undefined },
      story: 'Your wallet left the revocation list out.',
    },
    // Proving the true date as a bound would give it away: the site could try each date in turn.
    bounds.born &&
      born > bounds.born.max && {
        why: `you are under ${ADULT_YEARS}, so there is no such proof`,
        evasion: { bounds: {} },
        story: 'Your wallet left your age out.',
      },
    oneOf.country?.includes(country) === false && {
      why: `${nameCountry(country)} is not among the site’s countries, so there is no such proof`,
      evasion: { oneOf: {} },
      story: 'Your wallet left your country out.',
    },
    quota &&
      wallet.listUnused(site.host, quota).length === 0 && {
        why: `its ${quota.limit} visits are used up until ${timeOfDay(quota.until)}`,
        evasion: {},
        story: 'Your wallet had no new tag to give.',
      },
  ];
  return obstacles.filter((each) => each !== false && each !== undefined);
}

function tellVerdict(site: Site, { refusal }: Visit, story: string): Status {
  return refusal
    ? { text: `Refused by ${site.host}: ${refusal}. ${story}`, tone: 'bad' }
    : { text: `Accepted. ${story}`, tone: 'good' };
}

/** Answers the site's challenge with a proof of it, or of what `evasion` makes of it. */
async function send(
  { site, terms, issuer, wallet, held, job }: Trip,
  evasion: Partial<Policy> = {},
): Promise<{ visit: Visit; figures: Record<string, string> }> {
  const prover = await loadProver(job);
  job.announce('Proving, in a Web Worker…');
  const policy = site.challenge(terms, await issuer.signList());
  job.signal.throwIfAborted();
  // The site never sees the counter, so any that is unused will do. With none left, one is reused.
  const counter = (terms.quota && wallet.listUnused(site.host, terms.quota)[0]) ?? 0;
  const made = await prover.present(held.credential, { ...policy, ...evasion }, counter);
  job.signal.throwIfAborted();
  if (terms.quota) wallet.spend(site.host, terms.quota, counter);
  const delivery = { presentation: made.value, terms, policy, source: held };
  const visit = await site.receive(prover, delivery);
  const figures = {
    'Proved in': duration(made.ms),
    Size: size(made.value.length),
    'Checked in': duration(visit.verifyMs),
  };
  return { visit, figures };
}

export async function visitHonestly(trip: Trip): Promise<Outcome> {
  const { site, terms, wallet } = trip;
  const [obstacle] = listObstacles(trip);
  if (obstacle) {
    return { text: `Refused by your wallet: ${obstacle.why}. Nothing was sent.`, tone: 'bad' };
  }
  const { visit, figures } = await send(trip);
  const { quota } = terms;
  const learned = quota
    ? `That was visit ${quota.limit - wallet.listUnused(site.host, quota).length} of ${quota.limit}, which the proof does not tell the site.`
    : 'The site knows that you qualify, but not your age or which country is yours.';
  return { ...tellVerdict(site, visit, visit.refusal ? '' : learned), figures, sent: visit };
}

/** The best that a dishonest wallet can do: a sound proof of something less, or an old counter. */
export async function cheat(trip: Trip): Promise<Outcome> {
  const obstacles = listObstacles(trip);
  const evasion = Object.assign({}, ...obstacles.map((each) => each.evasion));
  const { visit, figures } = await send(trip, evasion);
  return { ...tellVerdict(trip.site, visit, obstacles[0]?.story ?? ''), figures };
}

/** The site checks it against the same challenge, so that the one bit is all that differs. */
export async function resendChanged({ site, issuer, job }: Trip, sent: Visit): Promise<Outcome> {
  const bit = Math.floor(Math.random() * 8 * sent.presentation.length);
  const presentation = flipBit(sent.presentation, bit);
  const prover = await loadProver(job);
  // The challenge's list may have expired. A proof holds for the same holders, signed again.
  const policy = { ...sent.policy, revoked: await issuer.signList() };
  const { terms, source } = sent;
  const visit = await site.receive(prover, { presentation, terms, policy, source, original: sent });
  const figures = { Size: size(presentation.length), 'Checked in': duration(visit.verifyMs) };
  const story = `Only bit ${bit & 7} of byte ${bit >> 3} was changed.`;
  return { ...tellVerdict(site, visit, story), figures, sent };
}
