/**
 * A route that takes an unlinkable token in a POST, gives a pass for it, and lets the pass in.
 *
 * A visit may meet a second policy: that of a guard inside the first, or of a redirect's target. That
 * guard's challenge then has a `step`. The client posts another proof with its pass and the step, and
 * gets a pass for both policies. The proof must have the same tag, and costs no further visit. A
 * browser takes no steps: its wallet proves both policies in one further token.
 */

import { getRule, isShown } from '../../../credentials/rules.js';
import type { Attributes } from '../../../credentials/types.js';
import { toBase64url } from '../../../shared/base64url.js';
import type { OwnedBytes } from '../../../shared/types.js';
import type { Admission, Gate, HttpRefusal } from '../../common/server/guard.js';
import { buildIssued, readUrl } from '../../common/server/http.js';
import { type Redeemer, type Refusal, refuse } from '../../common/server/redeemer.js';
import { type Ticket, Visits } from '../../common/server/visits.js';
import { MAX_SKEW } from '../../common/skew.js';
import { type AuthParameters, parseTokenEntries } from '../../common/wire/auth-syntax.js';
import { hasMediaType } from '../../common/wire/body.js';
import { ENTER_PATH } from '../../common/wire/entry.js';
import { MAX_AUTHORIZATION, readParameter } from '../../common/wire/headers.js';
import { admitsShown } from '../wire/conjunction.js';
import { encodePassHeader, MAX_PASS_LENGTH, REDEMPTION } from '../wire/messages.js';
import { Entrance, type EntranceOptions } from './entrance.js';
import { takeForm } from './entry-form.js';
import { addStatus, type PassRoute } from './pass-route.js';
import { digestText, type Pass, Passes } from './passes.js';
import { Registry } from './registry.js';

/** What all the gates of one origin share. */
export class Gatehouse {
  readonly name: string;
  readonly passes: Passes;
  readonly visits: Visits<Pass>;
  /** By the digest of the policy. The outermost guard checks the proof for an inner one. */
  readonly routes = new Registry<PassRoute>();
  /** Those of the routes that have `wallets`, by their ids. */
  readonly entrances = new Registry<Entrance>();

  constructor(name: string, redeemer: Redeemer) {
    this.name = name;
    this.passes = new Passes(name, (text) => redeemer.mac(text));
    this.visits = new Visits(name, redeemer);
  }
}

type Admitted = { ok: true; attributes: Attributes };

const MINUTE = 60_000;

/** A cookie keeps no tag. */
const isByCookie = ({ tag }: Pass): boolean => tag === '';

const digestPath = (request: Request): string => digestText(readUrl(request)?.pathname ?? '');

export class PassGate implements Gate<Admitted> {
  readonly #house: Gatehouse;
  readonly #route: PassRoute;
  readonly #policy: string;
  readonly #entrance: Entrance | undefined;

  constructor(house: Gatehouse, route: PassRoute, browsers: EntranceOptions | undefined) {
    this.#house = house;
    this.#route = route;
    this.#policy = digestText(route.binding);
    house.routes.register(this.#policy, route);
    this.#entrance = browsers && new Entrance(house, route, browsers);
    if (this.#entrance) house.entrances.register(this.#entrance.id, this.#entrance);
  }

  challenge(request: Request): string {
    if (!this.#entrance) return this.#route.challenge();
    this.#house.entrances.register(this.#entrance.id, this.#entrance);
    const { route, id } = this.#nestEntrance(this.#entrance, this.#house.visits.find(request));
    return `${route.challenge()}, entrance="${id}"`;
  }

  present(answer: Response, refused: HttpRefusal, request: Request): Response | Promise<Response> {
    return this.#entrance?.present(answer, refused, request) ?? answer;
  }

  async admit(request: Request): Promise<Admission<Admitted> | HttpRefusal | Response> {
    try {
      const { entrances } = this.#house;
      if (entrances.latest && readUrl(request)?.pathname === ENTER_PATH) {
        return await takeForm(request, entrances);
      }
      const early = await this.#route.screen(request);
      if (early) return early;
      const admitted = this.#house.visits.find(request);
      if (admitted) {
        return this.#entrance && isByCookie(admitted) && !(this.#policy in admitted.shown)
          ? this.#takeInnerCookie(request, this.#entrance, admitted)
          : this.#checkPolicy(admitted, request);
      }
      const field = request.headers.get('authorization') ?? '';
      const entries = field.length > MAX_AUTHORIZATION ? [undefined] : parseTokenEntries(field);
      if (request.method === 'POST' && hasMediaType(request, REDEMPTION.request)) {
        return await this.#takeToken(request, entries[0]);
      }
      if (entries.length === 0) return this.#takeCookie(request);
      return await this.#takePass(request, entries[0]);
    } catch (cause) {
      return { ok: false, reason: 'internal', cause };
    }
  }

  #takeCookie(request: Request): Admission<Admitted> | HttpRefusal {
    if (!this.#entrance) return refuse('missing');
    const claims = this.#entrance.openCookie(request);
    if (!claims.ok) return claims;
    const { id, expiry, keyId, attributes } = claims;
    const verdict = { ok: true, attributes: { ...attributes } } as const;
    const extend = this.#entrance.escort(request, claims);
    this.#house.routes.register(this.#policy, this.#route);
    const shown = { [this.#policy]: attributes };
    const pass = { id, expiry, keyIds: [keyId], tag: '', path: undefined, shown };
    const vouch = this.#house.visits.escort(request, pass);
    return { ok: true, verdict, escort: (serve) => extend(() => vouch(serve)) };
  }

  #nestEntrance(entrance: Entrance, visit: Pass | undefined): Entrance {
    if (!visit || !isByCookie(visit)) return entrance;
    const nested = entrance.nest(Object.keys(visit.shown));
    if (nested) return nested;
    throw new Error("an outer guard's policy has been forgotten: the origin has too many");
  }

  /** Lets in a browser that an outer guard has let in, if one holder has met all their policies. */
  #takeInnerCookie(
    request: Request,
    entrance: Entrance,
    visit: Pass,
  ): Admission<Admitted> | HttpRefusal {
    const nested = this.#nestEntrance(entrance, visit);
    const claims = nested.openCookie(request);
    const known: Attributes = Object.assign({}, ...Object.values(visit.shown));
    const shown = claims.ok ? claims.attributes : known;
    if (Object.keys(known).some((name) => shown[name] !== known[name])) {
      return refuse('invalid-pass');
    }
    // A proof cannot both show a value and bound it, so such a bound is checked here.
    const outer = Object.keys(visit.shown).flatMap((each) => this.#house.routes.get(each) ?? []);
    const time = this.#route.redeemer.current().start;
    if (![this.#route, ...outer].every(({ rules }) => admitsShown(rules, shown, time))) {
      return { ...refuse('policy-not-met'), status: 403 };
    }
    if (!claims.ok) return claims;
    const attributes = Object.fromEntries(
      Object.entries(shown).filter(([name]) => isShown(getRule(this.#route.rules, name))),
    );
    // A guard further in must cover this policy too.
    visit.shown[this.#policy] = attributes;
    this.#house.routes.register(this.#policy, this.#route);
    const verdict = { ok: true, attributes: { ...attributes } } as const;
    return { ok: true, verdict, escort: nested.escort(request, claims) };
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
    if (typeof token === 'string') return addStatus(refuse(token), route);
    const verdict = await route.redeem<{ ok: true; pass: OwnedBytes }>(
      token,
      (attributes, keyId, tag) => {
        // Only an equal tag shows that the holder who met the earlier policy meets this one too.
        if (earlier && earlier.tag !== tag) return refuse('invalid-pass');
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
        if (encodePassHeader(pass).length > MAX_PASS_LENGTH) return refuse('too-long');
        const id = earlier ? `step:${earlier.id}` : tag;
        return { ok: true, id, verdict: { ok: true, pass } };
      },
    );
    return verdict.ok ? buildIssued(verdict.pass, REDEMPTION.response) : addStatus(verdict, route);
  }

  #computeShortExpiry(): number {
    const { redeemer, clockSkew } = this.#route;
    // On a whole minute, because the memory sorts its records by their expiry.
    return Math.ceil((redeemer.now() + clockSkew) / MINUTE + 1) * MINUTE;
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
    this.#house.routes.register(this.#policy, this.#route);
    const step = { passId: pass.id, policy: this.#policy, path: digestPath(request) };
    const parameters = `, step="${toBase64url(this.#house.passes.makeStep(step))}"`;
    return { ...refuse('invalid-pass'), parameters };
  }
}
