/**
 * A route that takes an unlinkable token in a POST, gives a pass for it, and lets the pass in.
 *
 * A visit may meet a second policy: that of a guard inside the first, or of a redirect's target. That
 * guard's challenge then has a `step`. The client posts another proof with its pass and the step, and
 * gets a pass for both policies. If the proof has the same tag, it costs no further visit.
 */

import type { Attributes } from '../../../credentials/types.js';
import { toBase64url } from '../../../shared/base64url.js';
import type { OwnedBytes } from '../../../shared/types.js';
import type { Admission, Gate, HttpRefusal } from '../../common/server/guard.js';
import { buildIssued, readUrl } from '../../common/server/http.js';
import { type Genuine, type Redeemer, type Refusal, refuse } from '../../common/server/redeemer.js';
import { type Ticket, Visits } from '../../common/server/visits.js';
import { MAX_SKEW } from '../../common/skew.js';
import { type AuthParameters, privateTokenEntries } from '../../common/wire/auth-syntax.js';
import { hasMediaType } from '../../common/wire/body.js';
import { MAX_AUTHORIZATION, readParameter } from '../../common/wire/headers.js';
import { MAX_PASS_LENGTH, passHeader, REDEMPTION } from '../wire/messages.js';
import type { Intake } from './intake.js';
import { digestText, type Pass, Passes } from './passes.js';

/**
 * Makes the verdict on a good proof, and names the record to spend for it, which is usually `tag`.
 * It runs before that is spent, so that it may still refuse.
 */
export type Finish<Verdict> = (
  attributes: Attributes,
  keyId: string,
  tag: string,
) => Genuine<Verdict> | Refusal<'too-long'>;

/** What a gate needs of its origin. Times are in milliseconds. */
export interface PassRoute {
  /** Text that names the origin, the issuer and the policy. */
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

/** A program may make a route for each request, with a policy of its own. */
const MAX_POLICIES = 4096;

/** What all the gates of one origin share. */
export class Gatehouse {
  readonly passes: Passes;
  readonly visits: Visits<Pass>;
  /** By the digest of the policy. The outermost guard checks the proof for an inner one. */
  readonly routes = new Map<string, PassRoute>();

  constructor(name: string, redeemer: Redeemer) {
    this.passes = new Passes(name, (text) => redeemer.mac(text));
    this.visits = new Visits(name, redeemer);
  }

  /** Lists a route as the one that was needed last. */
  register(policy: string, route: PassRoute): void {
    this.routes.delete(policy);
    for (const oldest of this.routes.keys()) {
      if (this.routes.size < MAX_POLICIES) break;
      this.routes.delete(oldest);
    }
    this.routes.set(policy, route);
  }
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

const digestPath = (request: Request): string => digestText(readUrl(request)?.pathname ?? '');

export class PassGate implements Gate<Admitted> {
  readonly #house: Gatehouse;
  readonly #route: PassRoute;
  readonly #policy: string;

  constructor(house: Gatehouse, route: PassRoute) {
    this.#house = house;
    this.#route = route;
    this.#policy = digestText(route.binding);
    house.register(this.#policy, route);
  }

  challenge(): string {
    return this.#route.challenge();
  }

  async admit(request: Request): Promise<Admission<Admitted> | HttpRefusal | Response> {
    try {
      const unready = await this.#route.redeemer.prepare();
      if (unready) return unready;
      const admitted = this.#house.visits.find(request);
      if (admitted) return this.#checkPolicy(admitted, request);
      const field = request.headers.get('authorization') ?? '';
      const entries = field.length > MAX_AUTHORIZATION ? [undefined] : privateTokenEntries(field);
      if (request.method === 'POST' && hasMediaType(request, REDEMPTION.request)) {
        return await this.#takeToken(request, entries[0]);
      }
      return entries.length === 0 ? refuse('missing') : await this.#takePass(request, entries[0]);
    } catch (cause) {
      return { ok: false, reason: 'internal', cause };
    }
  }

  /** The pass in these credentials, if it is genuine and has not expired. */
  #openPass(entry: AuthParameters | undefined): Pass | undefined {
    const { redeemer, trusts } = this.#route;
    const pass = this.#house.passes.open(readParameter(entry, 'pass'));
    return pass && redeemer.now() < pass.expiry && pass.keyIds.every(trusts) ? pass : undefined;
  }

  async #takeToken(request: Request, entry?: AuthParameters): Promise<Response | HttpRefusal> {
    const path = digestPath(request);
    if (!entry?.has('step')) return this.#sellPass(request, this.#policy, this.#route);
    const [pass, step] = [
      this.#openPass(entry),
      this.#house.passes.openStep(readParameter(entry, 'step')),
    ];
    const route = step && this.#house.routes.get(step.policy);
    if (!route || step.passId !== pass?.id || step.path !== path) return refuse('invalid-pass');
    return this.#sellPass(request, step.policy, route, pass);
  }

  /** Trades the posted token for a pass, which also has all that an `earlier` one had. */
  async #sellPass(
    request: Request,
    policy: string,
    route: PassRoute,
    earlier?: Pass,
  ): Promise<Response | HttpRefusal> {
    const token = await route.intake.read(request);
    if (typeof token === 'string') return this.#addStatus(refuse(token));
    const verdict = await route.redeem<{ ok: true; pass: OwnedBytes }>(
      token,
      (attributes, keyId, tag) => {
        // It may be used again only if each of its policies allows that.
        const lasts = route.lifetime > 0 && earlier?.path === undefined;
        const pass = this.#house.passes.make({
          expiry: lasts
            ? Math.min(
                Math.ceil(route.redeemer.now()) + route.lifetime,
                earlier?.expiry ?? Infinity,
              )
            : this.#computeShortExpiry(),
          keyIds: [...new Set(earlier?.keyIds).add(keyId)],
          tag,
          path: lasts ? undefined : digestPath(request),
          shown: { ...earlier?.shown, [policy]: attributes },
        });
        if (passHeader(pass).length > MAX_PASS_LENGTH) return refuse('too-long');
        const id = earlier?.tag === tag ? `step:${earlier.id}` : tag;
        return { ok: true, id, verdict: { ok: true, pass } };
      },
    );
    return verdict.ok ? buildIssued(verdict.pass, REDEMPTION.response) : this.#addStatus(verdict);
  }

  #computeShortExpiry(): number {
    const { redeemer, clockSkew } = this.#route;
    // On a whole minute, because the memory sorts its records by their expiry.
    return Math.ceil((redeemer.now() + clockSkew) / MINUTE + 1) * MINUTE;
  }

  #addStatus(refused: Refusal<string>): HttpRefusal {
    const { reason } = refused;
    const status = STATUSES[reason];
    if (reason === 'busy') return { ...refused, status, retryAfter: 1 };
    if (reason !== 'spent') return { ...refused, status };
    const { redeemer } = this.#route;
    const retryAfter = Math.ceil((redeemer.current().end - redeemer.now()) / 1000);
    return { ...refused, status, retryAfter };
  }

  async #takePass(
    request: Request,
    entry: AuthParameters | undefined,
  ): Promise<Admission<Admitted> | HttpRefusal> {
    const pass = this.#openPass(entry);
    const used = pass ? await this.#usePass(pass, request) : refuse('invalid-pass');
    if (!pass || !used.ok) return used as Refusal<string>;
    const outcome = this.#checkPolicy(pass, request);
    if (!outcome.ok) return outcome;
    return { ...outcome, escort: this.#house.visits.escort(request, pass, used.ticket) };
  }

  /** Spends a pass that works once: at its own path, or else at the target of a redirect. */
  async #usePass(
    pass: Pass,
    request: Request,
  ): Promise<{ ok: true; ticket?: Ticket } | Refusal<string>> {
    const isForUs = this.#policy in pass.shown;
    if (pass.path === undefined) {
      // One that was made while the clock was far ahead would otherwise last that much longer.
      const { redeemer, lifetime } = this.#route;
      const isDue = pass.expiry - redeemer.now() <= lifetime + MAX_SKEW + 1;
      return isForUs && isDue ? { ok: true } : refuse('invalid-pass');
    }
    const ticket = { id: `pass:${pass.id}`, expiry: pass.expiry, redirects: 0 };
    const isFirstStop = isForUs && pass.path === digestPath(request);
    let refused: Refusal<string> | undefined = isFirstStop
      ? await this.#route.redeemer.spend(ticket.id, ticket.expiry)
      : refuse('spent');
    if (!refused) return { ok: true, ticket };
    if (refused.reason === 'spent') {
      const followed = await this.#house.visits.followRedirect(ticket, request);
      if (followed.ok) return { ok: true, ticket: followed };
      refused = followed;
    }
    const isInvalid =
      refused.reason === 'unknown-challenge' || (refused.reason === 'spent' && !isFirstStop);
    return isInvalid ? refuse('invalid-pass') : refused;
  }

  /** Lets a visit that is paid for go on if it has proved this policy, and offers a step if not. */
  #checkPolicy(pass: Pass, request: Request): Admission<Admitted> | HttpRefusal {
    const attributes = pass.shown[this.#policy];
    if (attributes) return { ok: true, verdict: { ok: true, attributes: { ...attributes } } };
    this.#house.register(this.#policy, this.#route);
    const step = { passId: pass.id, policy: this.#policy, path: digestPath(request) };
    const parameters = `, step="${toBase64url(this.#house.passes.makeStep(step))}"`;
    return { ...refuse('invalid-pass'), parameters };
  }
}
