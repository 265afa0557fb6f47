/**
 * A browser's pass, which it keeps as a cookie. Each page and policy has a cookie of its own name, so
 * that opening one article does not close the one before it.
 */

import { fromBase64url, toBase64url } from '../../../shared/base64url.js';
import { type CookieClaims, digestText, type Passes } from './passes.js';

/** The name of each of these cookies starts so. */
export const COOKIE_PREFIX = 'zkdilithium-pass-';

/** Browsers drop a cookie whose name and value are longer, and ignore a longer `Path`. */
const MAX_COOKIE_LENGTH = 4096;
const MAX_PATH_LENGTH = 1024;

/** With one more cookie of any size, this many bytes still fit the 8 KB that nginx allows a header. */
const MAX_CARRIED = 3500;

/** Others on a shared domain can set cookies of the same name, and each costs a MAC to refuse. */
const MAX_NAMESAKES = 4;

/** The passes in a request, as `name=value`. Among those of one path, browsers put the oldest first. */
function listPasses(request: Request): string[] {
  const pairs = request.headers.get('cookie')?.split(/[;,]/) ?? [];
  return pairs.map((pair) => pair.trim()).filter((pair) => pair.startsWith(COOKIE_PREFIX));
}

/** The page's own path, or else the nearest folder above it that `Path` can hold. */
function fitPath({ pathname }: URL): string {
  const [fitting = ''] = pathname.slice(0, MAX_PATH_LENGTH).split(';', 1);
  return fitting === pathname ? pathname : fitting.slice(0, fitting.lastIndexOf('/') + 1);
}

export const carriesPass = (request: Request): boolean => listPasses(request).length > 0;

/** The cookies of one policy. Each `page` is a URL as the browser has it. */
export class PassCookies {
  readonly #passes: Passes;
  readonly #policy: string;
  readonly #opensSite: boolean;

  /** @param opensSite - Whether one cookie opens every page of the policy. */
  constructor(passes: Passes, policy: string, opensSite: boolean) {
    this.#passes = passes;
    this.#policy = policy;
    this.#opensSite = opensSite;
  }

  /** The `Set-Cookie` value, unless the claims are too long for a browser to keep. */
  write(claims: CookieClaims, page: URL, now: number): string | undefined {
    const place = this.#namePlace(page);
    const pair = `${COOKIE_PREFIX}${place}=${toBase64url(this.#passes.makeCookie(claims, place))}`;
    if (pair.length > MAX_COOKIE_LENGTH) return undefined;
    return pair + this.#writeAttributes(page, Math.ceil((claims.expiry - now) / 1000));
  }

  /** The claims of each cookie that has this page's name: `undefined` for one that is not genuine. */
  read(request: Request, page: URL): (CookieClaims | undefined)[] {
    const place = this.#namePlace(page);
    const start = `${COOKIE_PREFIX}${place}=`;
    return listPasses(request)
      .filter((pair) => pair.startsWith(start))
      .slice(0, MAX_NAMESAKES)
      .map((pair) => this.#passes.openCookie(fromBase64url(pair.slice(start.length)), place));
  }

  /**
   * The `Set-Cookie` values that delete the oldest passes, to make room for one more. Pages that
   * differ only in their query share a path, and enough of their cookies would make a server refuse
   * every request.
   */
  evict(request: Request, page: URL): string[] {
    const carried = listPasses(request);
    const deletions: string[] = [];
    let length = carried.join('; ').length;
    for (const pair of carried) {
      if (length <= MAX_CARRIED) break;
      length -= pair.length + 2;
      const [name = ''] = pair.split('=', 1);
      if (/^[\w-]+$/.test(name)) deletions.push(`${name}=${this.#writeAttributes(page, 0)}`);
    }
    return deletions;
  }

  /** Stands for all that a cookie opens. The MAC covers it, so renaming a cookie opens nothing. */
  #namePlace(page: URL): string {
    return digestText(`${this.#policy} ${this.#opensSite ? '' : page.pathname + page.search}`);
  }

  #writeAttributes(page: URL, maxAge: number): string {
    const path = this.#opensSite ? '/' : fitPath(page);
    const secure = page.protocol === 'https:' ? '; Secure' : '';
    return `; Path=${path}; Max-Age=${maxAge}; HttpOnly; SameSite=Lax${secure}`;
  }
}
