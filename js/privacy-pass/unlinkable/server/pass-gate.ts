/** A route that takes an unlinkable token in a POST, gives a pass for it, and lets the pass in. */

import type { Attributes } from '../../../credentials/types.js';
import type { OwnedBytes } from '../../../shared/types.js';
import type { Gate, HttpRefusal } from '../../common/server/guard.js';
import { pathOf } from '../../common/server/http.js';
import { issued } from '../../common/server/issuer-service.js';
import { type Redeemer, type Refusal, refuse } from '../../common/server/redeemer.js';
import { privateTokenEntries } from '../../common/wire/auth-syntax.js';
import { hasMediaType } from '../../common/wire/body.js';
import { bytesIn, MAX_AUTHORIZATION } from '../../common/wire/headers.js';
import { MAX_PASS_LENGTH, passHeader, REDEMPTION } from '../wire/messages.js';
import type { Intake } from './intake.js';
import { Passes } from './passes.js';

/** Makes the verdict on a good proof. It runs before the tag is spent, so that it may still refuse. */
export type Finish<Verdict> = (
  attributes: Attributes,
  keyId: string,
) => Verdict | Refusal<'too-long'>;

/** What a gate needs of its origin. Times are in milliseconds. */
export interface PassRoute {
  /** ASCII text that names the origin, the issuer and the policy. */
  binding: string;
  /** 0 for a pass that works once. */
  lifetime: number;
  clockSkew: number;
  intake: Intake;
  redeemer: Redeemer;
  challenge(): string;
  redeem<Verdict extends { ok: true }>(
    token: Uint8Array,
    finish: Finish<Verdict>,
  ): Promise<Verdict | Refusal<string>>;
  trusts(keyId: string): boolean;
}

type Admitted = { ok: true; attributes: Attributes };

const MINUTE = 60_000;

/** For a refused token. Any other gets 401 and a challenge, or 503 if the origin is at fault. */
const STATUSES: Record<string, number> = {
  'too-slow': 408,
  'too-long': 413,
  spent: 429,
  busy: 503,
};

export class PassGate implements Gate<Admitted> {
  readonly #route: PassRoute;
  readonly #passes: Passes;

  constructor(route: PassRoute) {
    this.#route = route;
    this.#passes = new Passes((text) => route.redeemer.mac(text));
  }

  challenge(): string {
    return this.#route.challenge();
  }

  async admit(request: Request): Promise<Admitted | HttpRefusal | Response> {
    const { binding, lifetime } = this.#route;
    // A pass for one visit is for one path. One with a lifetime opens all that have its policy.
    const route = lifetime > 0 ? binding : `${binding} ${pathOf(request)}`;
    try {
      return request.method === 'POST' && hasMediaType(request, REDEMPTION.request)
        ? await this.#takeToken(request, route)
        : await this.#takePass(request.headers.get('authorization') ?? '', route);
    } catch (cause) {
      return { ok: false, reason: 'internal', cause };
    }
  }

  async #takeToken(request: Request, route: string): Promise<Response | HttpRefusal> {
    const token = await this.#route.intake.read(request);
    if (typeof token === 'string') return this.#withStatus(refuse(token));
    const verdict = await this.#route.redeem<{ ok: true; pass: OwnedBytes }>(
      token,
      (attributes, keyId) => {
        const pass = this.#passes.make(route, { expiry: this.#expiry(), keyId, attributes });
        return passHeader(pass).length > MAX_PASS_LENGTH ? refuse('too-long') : { ok: true, pass };
      },
    );
    return verdict.ok ? issued(verdict.pass, REDEMPTION.response) : this.#withStatus(verdict);
  }

  #expiry(): number {
    const { redeemer, lifetime, clockSkew } = this.#route;
    if (lifetime > 0) return Math.ceil(redeemer.now()) + lifetime;
    // On a whole minute, because the memory sorts its records by their expiry.
    return Math.ceil((redeemer.now() + clockSkew) / MINUTE + 1) * MINUTE;
  }

  #withStatus(refused: Refusal<string>): HttpRefusal {
    const { reason } = refused;
    const status = STATUSES[reason];
    if (reason === 'busy') return { ...refused, status, retryAfter: 1 };
    if (reason !== 'spent') return { ...refused, status };
    const { redeemer } = this.#route;
    const retryAfter = Math.ceil((redeemer.current().end - redeemer.now()) / 1000);
    return { ...refused, status, retryAfter };
  }

  async #takePass(field: string, route: string): Promise<Admitted | HttpRefusal> {
    const { redeemer, lifetime, trusts } = this.#route;
    if (field.length > MAX_AUTHORIZATION) return refuse('invalid-pass');
    const entries = privateTokenEntries(field);
    if (entries.length === 0) return refuse('missing');
    const pass = bytesIn(entries[0], 'pass');
    const claims = pass && this.#passes.open(route, pass);
    if (!claims || redeemer.now() >= claims.expiry || !trusts(claims.keyId)) {
      return refuse('invalid-pass');
    }
    const refused =
      lifetime > 0 ? undefined : await redeemer.spend(`pass:${claims.id}`, claims.expiry);
    if (refused?.reason === 'unknown-challenge') return refuse('invalid-pass');
    return refused ?? { ok: true, attributes: claims.attributes };
  }
}
