/** The two sites: what each asks, and how it decides. */

import type { IssuerInfo, Policy } from 'zkdilithium/credentials';
import { encode } from '../encoding.js';
import { yearsBefore } from './dates.js';
import { random } from './issuer.js';
import type { Prover } from './prover.js';

const HOUR_MS = 3_600_000;

/** A policy as it stands at some moment, less what is new in each challenge. */
export interface Terms {
  show: 'country'[];
  bounds: { born?: { max: string } };
  /** How many visits are allowed, until when. */
  quota?: { limit: number; until: number };
}

/** What a site keeps of a visit. */
export interface Visit {
  /** Counted from 1. */
  number: number;
  terms: Terms;
  presentation: Uint8Array;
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
    readonly termsAt: (now: Date) => Terms,
  ) {}

  challenge({ show, bounds, quota }: Terms): Policy {
    const scope = new TextEncoder().encode(`the hour until ${quota?.until}`);
    const policy = { audience: this.host, nonce: random(16), show, bounds };
    return quota ? { ...policy, scope, limit: quota.limit } : policy;
  }

  /** Checks the proof, and then that its tag is new. The caller records the visit. */
  async check(
    prover: Prover,
    presentation: Uint8Array,
    issuer: IssuerInfo,
    { terms, policy }: { terms: Terms; policy: Policy },
  ): Promise<Visit> {
    const { value: verdict, ms } = await prover.verify(presentation, issuer, policy);
    const visit: Visit = { number: this.visits.length + 1, terms, presentation, verifyMs: ms };
    if (verdict.ok) {
      const hex = (tag?: Uint8Array): string | undefined => tag && encode(tag, 'hex');
      const first = verdict.tag && this.visits.find(({ tag }) => hex(tag) === hex(verdict.tag));
      if (first) visit.refusal = `it saw the same tag on visit ${first.number}`;
      visit.shown = verdict.attributes;
      visit.tag = verdict.tag;
    } else {
      visit.refusal = 'the proof does not verify';
    }
    return visit;
  }
}

export const ADULT_YEARS = 18;

export const cinema = new Site('cinema.example', 'For over-18s only', (now) => ({
  show: [],
  bounds: { born: { max: yearsBefore(now, ADULT_YEARS) } },
}));

export const news = new Site('news.example', 'Local news, three visits an hour', (now) => ({
  show: ['country'],
  bounds: {},
  quota: { limit: 3, until: (Math.floor(now.getTime() / HOUR_MS) + 1) * HOUR_MS },
}));
