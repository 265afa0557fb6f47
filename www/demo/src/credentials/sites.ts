/** The two sites: what each asks, and how it decides. */

import type { Policy, RevocationList } from 'zkdilithium/credentials';
import { encode } from '../encoding.js';
import { yearsBefore } from './dates.js';
import { type Issuance, random } from './issuer.js';
import type { Prover } from './prover.js';

const HOUR_MS = 3_600_000;

/** How many visits are allowed, until when. */
export interface Quota {
  limit: number;
  until: number;
}

/** A policy as it stands at some moment, less what is new in each challenge. */
export interface Terms {
  show: 'country'[];
  bounds: { born?: { max: string } };
  oneOf: { country?: string[] };
  quota?: Quota;
}

/** A presentation on its way to a site. */
export interface Delivery {
  presentation: Uint8Array;
  terms: Terms;
  /** The site's challenge. */
  policy: Policy;
  /** The credential behind it. The page knows that, and the site does not. */
  source: Issuance;
  /** The visit whose proof this is, but for one bit. */
  original?: Visit;
}

/** What a site keeps of a visit. */
export interface Visit extends Delivery {
  /** Counted from 1. */
  number: number;
  verifyMs: number;
  /** Both are there only if the proof holds. */
  shown?: Record<string, unknown>;
  tag?: Uint8Array | undefined;
  /** Why the visit was refused. */
  refusal?: string;
}

export class Site {
  readonly visits: Visit[] = [];

  constructor(
    readonly host: string,
    readonly motto: string,
    readonly stateTerms: (now: Date) => Terms,
  ) {}

  challenge({ show, bounds, oneOf, quota }: Terms, revoked: RevocationList): Policy {
    const scope = new TextEncoder().encode(`the hour until ${quota?.until}`);
    const policy = { audience: this.host, nonce: random(16), show, bounds, oneOf, revoked };
    return quota ? { ...policy, scope, limit: quota.limit } : policy;
  }

  /** Checks the proof, and then that its tag is new. The visit is recorded, however it ends. */
  async receive(prover: Prover, delivery: Delivery): Promise<Visit> {
    const { presentation, source, policy } = delivery;
    const { value: verdict, ms } = await prover.verify(
      presentation,
      source.credential.info,
      policy,
    );
    const visit: Visit = { ...delivery, number: this.visits.length + 1, verifyMs: ms };
    if (verdict.ok) {
      const hex = (tag?: Uint8Array): string | undefined => tag && encode(tag, 'hex');
      const first = verdict.tag && this.visits.find(({ tag }) => hex(tag) === hex(verdict.tag));
      if (first) visit.refusal = `it saw the same tag on visit ${first.number}`;
      visit.shown = verdict.attributes;
      visit.tag = verdict.tag;
    } else {
      visit.refusal = 'the proof does not verify';
    }
    this.visits.push(visit);
    return visit;
  }
}

export const ADULT_YEARS = 18;

export const cinema = new Site('cinema.example', 'For over-18s in four countries', (now) => ({
  show: [],
  bounds: { born: { max: yearsBefore(now, ADULT_YEARS) } },
  oneOf: { country: ['AU', 'CA', 'KE', 'NZ'] },
}));

export const news = new Site('news.example', 'Local news, three visits an hour', (now) => ({
  show: ['country'],
  bounds: {},
  oneOf: {},
  quota: { limit: 3, until: (Math.floor(now.getTime() / HOUR_MS) + 1) * HOUR_MS },
}));
