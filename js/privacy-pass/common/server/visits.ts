/**
 * A visit is all that one token pays for: a request, through any number of guards, and the requests
 * that follow the handler's redirects. It ends with the first answer that is no redirect.
 *
 * `fetch` follows a redirect with the same token or pass, which is let in once, for exactly that path,
 * query and method. Each redirect takes two records in the store, and replays of one token or pass can
 * add six. Each guard's verdict has what its own policy shows.
 */

import { toBase64url } from '../../../shared/base64url.js';
import { ascii, concat } from '../../../shared/bytes.js';
import { logFailure } from '../hooks.js';
import { canonicalName, parseUrl } from '../names.js';
import { sha256 } from '../wire/sha256.js';
import { readUrl } from './http.js';
import { type Redeemer, type Refusal, refuse } from './redeemer.js';

export const MAX_REDIRECTS = 3;

/** Where an adapter says which of the `Request`s that it makes stand for the same one. */
export const SAME_REQUEST: unique symbol = Symbol.for('zkdilithium.request');

const identify = (request: Request & { [SAME_REQUEST]?: object }): object =>
  request[SAME_REQUEST] ?? request;

/** A genuine token or pass that works once. `fetch` sends it again when it follows a redirect. */
export interface Ticket {
  id: string;
  /** In milliseconds since 1970. */
  expiry: number;
  /** How many redirects led to this request. */
  redirects: number;
}

/** Runs the handler of a request that was let in. */
export type Escort = (serve: () => Promise<Response>) => Promise<Response>;

/** The method with which `fetch` follows an answer of this status, if it does. */
function predictMethod(status: number, method: string): string | undefined {
  if (status === 307 || status === 308) return method;
  if (status === 303) return method === 'HEAD' ? method : 'GET';
  if (status === 301 || status === 302) return method === 'POST' ? 'GET' : method;
  return undefined;
}

const nameRecord = (...parts: unknown[]): string =>
  `next:${toBase64url(sha256(concat(ascii(JSON.stringify(parts)))))}`;

/** Names the record that lets a ticket in for one request, as its `hop`th redirect. */
const nameGrant = ({ id }: Ticket, hop: number, method: string, url: URL): string =>
  nameRecord(id, hop, method, url.pathname + url.search);

/** The visits to one origin. `Proven` is what its guards need to know of one that is under way. */
export class Visits<Proven> {
  readonly #name: string;
  readonly #redeemer: Redeemer;
  readonly #underWay = new WeakMap<object, Proven>();

  /** @param name - The origin's configured name, which alone tells whether a redirect stays here. */
  constructor(name: string, redeemer: Redeemer) {
    this.#name = canonicalName(name);
    this.#redeemer = redeemer;
  }

  /** What an outer guard, whose handler is still running, has found out about this very request. */
  find(request: Request): Proven | undefined {
    return this.#underWay.get(identify(request));
  }

  /** Vouches for a request while its handler runs, and lets its ticket follow a redirect. */
  escort(request: Request, proven: Proven, ticket?: Ticket): Escort {
    return async (serve) => {
      this.#underWay.set(identify(request), proven);
      const response = await serve().finally(() => this.#underWay.delete(identify(request)));
      if (ticket) await this.#grantRedirect(ticket, request, response);
      return response;
    };
  }

  /** Whether a URL is on this origin. */
  isOwn({ protocol, hostname, port }: URL): boolean {
    return canonicalName(`${hostname}:${port || (protocol === 'http:' ? 80 : 443)}`) === this.#name;
  }

  /** Where an answer redirects to, if that is on this origin. */
  findRedirect(request: Request, response: Response): URL | undefined {
    const location = response.headers.get('location');
    if (!predictMethod(response.status, request.method) || location === null) return undefined;
    const { pathname = '/', search = '' } = readUrl(request) ?? {};
    // A header's characters stand for bytes, and `fetch` reads those of `Location` as UTF-8.
    const escaped = location.replace(
      /[\x80-\xff]/g,
      (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`,
    );
    const target = parseUrl(escaped, parseUrl(`https://${this.#name}${pathname}${search}`));
    // A redirect to another server may be the page itself, as a signed link to a download is.
    return target && this.isOwn(target) ? target : undefined;
  }

  async #grantRedirect(ticket: Ticket, request: Request, response: Response): Promise<void> {
    const method = predictMethod(response.status, request.method);
    const target = this.findRedirect(request, response);
    if (!method || !target || ticket.redirects >= MAX_REDIRECTS) return;
    const grant = nameGrant(ticket, ticket.redirects + 1, method, target);
    const refused = await this.#redeemer.spend(grant, ticket.expiry);
    if (refused?.reason.startsWith('store-')) {
      logFailure(`a redirect was not recorded: ${refused.reason}`, refused.cause);
    }
  }

  /**
   * Takes a ticket again, if the handler has redirected it to exactly this request.
   *
   * The grant is in the store, since the request may reach another process. But a store can only be
   * asked by spending, which would itself write the grant that was looked for. So each hop has a
   * single try, which is spent first: a grant that a look has written can never be looked for again.
   */
  async followRedirect(
    ticket: Ticket,
    request: Request,
  ): Promise<({ ok: true } & Ticket) | Refusal<string>> {
    const url = readUrl(request);
    for (let hop = 1; url && hop <= MAX_REDIRECTS; hop++) {
      const tried = await this.#redeemer.spend(nameRecord(ticket.id, hop), ticket.expiry);
      if (tried?.reason === 'spent') continue;
      const grant = nameGrant(ticket, hop, request.method, url);
      const found = tried ?? (await this.#redeemer.spend(grant, ticket.expiry));
      if (found?.reason === 'spent') return { ...ticket, ok: true, redirects: hop };
      return found ?? refuse('spent');
    }
    return refuse('spent');
  }
}
