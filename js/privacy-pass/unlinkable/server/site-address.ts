/** The addresses that a browser is sent to: a site's own, and those of wallets. */

import { checkString } from '../../../shared/arguments.js';
import { isLoopback, isSecure, parseUrl } from '../../common/names.js';
import { readUrl } from '../../common/server/http.js';

export function checkWalletUrl(value: unknown, name: string): URL {
  const url = parseUrl(checkString(value, name));
  if (url && isSecure(url) && !url.href.includes('#')) return url;
  throw new TypeError(
    `${name} must be the https URL of a wallet's page, such as https://wallet.example/, with no fragment. Only loopback may use http`,
  );
}

/**
 * A site's root as the browser has it. The host is the configured name, since anyone can choose a
 * `Host` header. The scheme is HTTPS, which a proxy may have ended, unless the name is on loopback.
 * @param isPlain - Whether the request shows no sign of TLS.
 */
export function locateRoot(name: string, isPlain: boolean): URL {
  const secure = new URL(`https://${name}`);
  return isPlain && isLoopback(secure) && secure.port !== '' ? new URL(`http://${name}`) : secure;
}

/** A request's URL as the browser has it. */
export function locatePage(name: string, request: Request): URL {
  const { protocol, pathname = '/', search = '' } = readUrl(request) ?? {};
  const isPlain = protocol === 'http:' && request.headers.get('x-forwarded-proto') !== 'https';
  return new URL(locateRoot(name, isPlain).origin + pathname + search);
}
