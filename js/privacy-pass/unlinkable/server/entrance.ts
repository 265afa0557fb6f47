/**
 * How a browser gets into a route with no script of the site's. The 401 is a page that links to a
 * wallet. The wallet posts a token as a form, and the browser is sent back with a pass as a cookie.
 */

import { checkFunction, checkList } from '../../../shared/arguments.js';
import { fromBase64url, toBase64url } from '../../../shared/base64url.js';
import { randomBytes } from '../../../shared/random.js';
import { logFailure } from '../../common/hooks.js';
import { isSecure, parseUrl } from '../../common/names.js';
import type { HttpRefusal, RouteOptions } from '../../common/server/guard.js';
import { type Refusal, refuse } from '../../common/server/redeemer.js';
import { type Escort, MAX_REDIRECTS, type Visits } from '../../common/server/visits.js';
import { MAX_SKEW } from '../../common/skew.js';
import { hasMediaType } from '../../common/wire/body.js';
import { LAST_TOKEN, type TokenFate } from '../../common/wire/entry.js';
import { conjoinRules } from '../wire/conjunction.js';
import { REDEMPTION } from '../wire/messages.js';
import { carriesPass, PassCookies } from './pass-cookies.js';
import type { PassRoute } from './pass-route.js';
import { type CookieClaims, digestText, type Pass, type Passes } from './passes.js';
import { buildPage, type Link, type RefusalPage } from './refusal-page.js';
import { wordRefusal } from './refusal-words.js';
import type { Registry } from './registry.js';
import { checkWalletUrl, locatePage } from './site-address.js';

/** For how long a pass opens one page, in milliseconds. */
const PAGE_LIFETIME = 600_000;

export const ENTRANCE_OPTIONS = ['wallets', 'refusalPage'] as const;

export interface EntranceOptions {
  wallets: URL[];
  refusalPage: RefusalPage | undefined;
  onRefusal: RouteOptions<string>['onRefusal'];
}

/** `undefined` for a route that serves only programs. */
export function checkEntranceOptions(
  fields: Record<keyof EntranceOptions, unknown>,
): EntranceOptions | undefined {
  const { wallets, refusalPage, onRefusal } = fields;
  if (refusalPage !== undefined) checkFunction(refusalPage, 'options.refusalPage');
  if (wallets === undefined) {
    if (refusalPage === undefined) return undefined;
    throw new TypeError('options.refusalPage needs options.wallets');
  }
  const urls = checkList(wallets, 'options.wallets', 1, checkWalletUrl);
  return { wallets: urls, refusalPage, onRefusal } as EntranceOptions;
}

/** What the entrances of one origin share. */
export interface Site {
  name: string;
  passes: Passes;
  visits: Visits<Pass>;
  /** By the digests of their policies. */
  routes: Registry<PassRoute>;
}

/** A navigation asks for HTML. A program that posts a token reads the reason, whatever it asks for. */
const wantsPage = (request: Request): boolean =>
  /\btext\/html\b/i.test(request.headers.get('accept') ?? '') &&
  !hasMediaType(request, REDEMPTION.request);

/** All is in the fragment, which the wallet's host never gets. */
export function linkWallet(wallet: URL, challenge: string, page: URL, last?: TokenFate): Link {
  const fields = { challenge, return: page.href, ...(last && { [LAST_TOKEN]: last }) };
  return {
    text: `${last === 'refused' ? 'Try again' : 'Continue'} with your wallet at ${wallet.host}`,
    href: `${wallet.href}#${new URLSearchParams(fields)}`,
  };
}

export const linkPage = ({ href }: URL): Link => ({ text: 'Open the page', href });

export class Entrance {
  /** The challenge names it, since the forms for all routes arrive at one path. */
  readonly id: string;
  readonly route: PassRoute;
  readonly options: EntranceOptions;
  readonly #site: Site;
  readonly #cookies: PassCookies;

  constructor(site: Site, route: PassRoute, options: EntranceOptions, id?: string) {
    const policy = digestText(route.binding);
    if (options.wallets.some((wallet) => site.visits.isOwn(wallet))) {
      throw new TypeError(
        `options.wallets names ${site.name} itself, whose scripts could then read the wallet: give it a host of its own`,
      );
    }
    this.id = id ?? digestText(JSON.stringify([policy, options.wallets]));
    this.route = route;
    this.options = options;
    this.#site = site;
    this.#cookies = new PassCookies(site.passes, policy, route.lifetime > 0);
  }

  get #lifetime(): number {
    return this.route.lifetime || PAGE_LIFETIME;
  }

  /**
   * This entrance behind the guards of other policies, unless one of those is unknown here. Nothing
   * ties two cookies to one holder, so it asks for all the policies in one proof. Its id names them,
   * since the form may reach a process that has not met them together.
   */
  nest(policies: readonly string[]): Entrance | undefined {
    const time = this.route.redeemer.current().start;
    let { rules } = this.route;
    for (const policy of new Set(policies)) {
      const outer = this.#site.routes.get(policy);
      if (!outer) return undefined;
      rules = conjoinRules(outer.rules, rules, time);
    }
    const route = this.route.vary(rules);
    if (route.binding === this.route.binding) return this;
    return new Entrance(this.#site, route, this.options, [this.id, ...policies].join('.'));
  }

  /** The route's wallet that has this web origin. */
  findWallet(origin: string | null | undefined): URL | undefined {
    return this.options.wallets.find((wallet) => wallet.origin === origin);
  }

  /** The address, if it is the site's own. */
  readReturn(address: string | null | undefined): URL | undefined {
    const url = parseUrl(address);
    return url && isSecure(url) && this.#site.visits.isOwn(url) ? url : undefined;
  }

  /** Trades a token, in base64url, for the `Set-Cookie` value that opens `page`. */
  async sellCookie(
    token: string,
    page: URL,
  ): Promise<{ ok: true; cookie: string } | Refusal<string>> {
    const bytes = fromBase64url(token);
    if (!bytes) return refuse('malformed');
    return this.route.redeem<{ ok: true; cookie: string }>(bytes, (attributes, keyId, tag) => {
      const now = Math.ceil(this.route.redeemer.now());
      const id = toBase64url(randomBytes(12));
      const claims = { id, expiry: now + this.#lifetime, keyId, attributes, redirects: 0 };
      const cookie = this.#cookies.write(claims, page, now);
      return cookie ? { ok: true, id: tag, verdict: { ok: true, cookie } } : refuse('too-long');
    });
  }

  /** The claims of a cookie that opens the requested page. */
  openCookie(request: Request): ({ ok: true } & CookieClaims) | Refusal<string> {
    const { redeemer, trusts } = this.route;
    const carried = this.#cookies.read(request, locatePage(this.#site.name, request));
    const good = carried.find((claims) => {
      if (!claims || !trusts(claims.keyId)) return false;
      // One that was made while the clock was far ahead would otherwise last that much longer.
      const left = claims.expiry - redeemer.now();
      return left > 0 && left <= this.#lifetime + MAX_SKEW + 1;
    });
    if (good) return { ok: true, ...good };
    return refuse(carried.length > 0 ? 'invalid-pass' : 'missing');
  }

  /** If the handler redirects within the site, the browser gets a cookie for that page too. */
  escort(request: Request, claims: CookieClaims): Escort {
    return async (serve) => {
      const response = await serve();
      const cookie = await this.#extendPass(request, claims, response);
      if (cookie) response.headers.append('set-cookie', cookie);
      return response;
    };
  }

  /**
   * A pass is extended once, or a page that redirects to a random article would open them all. On a
   * reload the browser still has the cookie from the first time.
   */
  async #extendPass(
    request: Request,
    { id, expiry, keyId, attributes, redirects }: CookieClaims,
    response: Response,
  ): Promise<string | undefined> {
    if (this.route.lifetime > 0 || redirects >= MAX_REDIRECTS) return undefined;
    const target = this.#site.visits.findRedirect(request, response);
    if (!target) return undefined;
    const page = locatePage(this.#site.name, request);
    if (target.pathname === page.pathname && target.search === page.search) return undefined;
    const { redeemer } = this.route;
    const refused = await redeemer.spend(`next:${id}:${redirects}`, expiry);
    if (refused?.reason.startsWith('store-')) {
      logFailure(`a redirect was not recorded: ${refused.reason}`, refused.cause);
    }
    if (refused) return undefined;
    const claims = { id, expiry, keyId, attributes, redirects: redirects + 1 };
    const next = new URL(page.origin + target.pathname + target.search);
    return this.#cookies.write(claims, next, redeemer.now());
  }

  /** Turns a guard's refusal into a page, if a browser is waiting for one. */
  async present(answer: Response, refused: HttpRefusal, request: Request): Promise<Response> {
    if (!wantsPage(request)) return answer;
    const page = locatePage(this.#site.name, request);
    const { status, headers } = answer;
    const challenge = headers.get('www-authenticate');
    if (challenge === null) {
      return this.showRefusal({ ...refused, status }, headers, request, linkPage(page));
    }

    const { wallets, refusalPage } = this.options;
    const referrer = parseUrl(request.headers.get('referer'))?.origin;
    const mayBlockCookies = this.findWallet(referrer) !== undefined && !carriesPass(request);
    const last = mayBlockCookies ? 'taken' : undefined;
    const links = wallets.map((wallet) => linkWallet(wallet, challenge, page, last));
    const { reason } = refused;
    const [title, advice] = wordRefusal(reason, status, {
      isInner: this.#site.visits.find(request) !== undefined,
      mayBlockCookies,
    });
    for (const deletion of this.#cookies.evict(request, page)) {
      headers.append('set-cookie', deletion);
    }
    return buildPage({ reason, status, title, advice, links }, headers, request, refusalPage);
  }

  /** A page with one link, by default to the front of the site. */
  showRefusal(
    { reason, status, retryAfter }: HttpRefusal & { status: number },
    headers: Headers,
    request: Request,
    link: Link = { text: `Go to ${this.#site.name}`, href: '/' },
  ): Promise<Response> {
    const [title, advice] = wordRefusal(reason, status, { retryAfter });
    const refusal = { reason, status, title, advice, links: [link] };
    return buildPage(refusal, headers, request, this.options.refusalPage);
  }
}
