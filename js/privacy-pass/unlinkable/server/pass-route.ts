/** A route that sells passes, whether to programs or to browsers. */

import type { Attributes } from '../../../credentials/types.js';
import type { HttpRefusal } from '../../common/server/guard.js';
import type { Genuine, Redeemer, Refusal } from '../../common/server/redeemer.js';
import type { RouteRules } from '../wire/policy.js';
import type { Intake } from './intake.js';

/**
 * Makes the verdict on a good proof, and names the record to spend for it, which is usually `tag`.
 * It runs before that is spent, so that it may still refuse.
 */
export type Finish<Verdict> = (
  attributes: Attributes,
  keyId: string,
  tag: string,
) => Genuine<Verdict> | Refusal<'too-long' | 'invalid-pass'>;

/** What a gate needs of its origin. Times are in milliseconds. */
export interface PassRoute {
  /** Text that names the origin, the issuer and the policy. */
  binding: string;
  rules: RouteRules;
  /** 0 for a pass that works once. */
  lifetime: number;
  clockSkew: number;
  intake: Intake;
  redeemer: Redeemer;
  /** Refuses a request if the origin cannot serve, and answers one that asks for the lists. */
  screen(request: Request): Promise<Response | Refusal<string> | undefined>;
  challenge(): string;
  redeem<Verdict extends { ok: true }>(
    token: Uint8Array,
    finish: Finish<Verdict>,
  ): Promise<Verdict | Refusal<string>>;
  trusts(keyId: string): boolean;
  /** The same route with another policy. */
  vary(rules: RouteRules): PassRoute;
}

/** For a refused token. Any other gets 401 and a challenge, or 503 if the origin is at fault. */
const STATUSES: Record<string, number> = {
  'too-slow': 408,
  'too-long': 413,
  spent: 429,
  busy: 503,
};

export function addStatus(refused: Refusal<string>, { redeemer }: PassRoute): HttpRefusal {
  const { reason } = refused;
  const status = STATUSES[reason];
  if (reason === 'busy') return { ...refused, status, retryAfter: 1 };
  if (reason !== 'spent') return { ...refused, status };
  const retryAfter = Math.ceil((redeemer.current().end - redeemer.now()) / 1000);
  return { ...refused, status, retryAfter };
}
