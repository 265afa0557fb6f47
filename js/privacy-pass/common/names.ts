/** The names and addresses of servers. */

import { checkString } from '../../shared/arguments.js';

/** A host and an optional port: the authority of a URI, without a user or a comma. */
const SERVER_NAME = /^(?:(\[[\da-f:.]{2,45}\])|[\w\-.~%!$&'()*+;=]{1,255})(?::(\d{1,5}))?$/i;
const BAD_ESCAPE = /%(?![\da-f]{2})/i;

/** An http or https URL, or else `undefined`. */
export function parseUrl(text: unknown, base?: URL): URL | undefined {
  try {
    const url = new URL(text as string, base);
    return /^https?:$/.test(url.protocol) ? url : undefined;
  } catch {
    return undefined;
  }
}

/** Browsers treat these hosts as secure without TLS. */
export const isLoopback = ({ hostname }: URL): boolean =>
  /^((.+\.)?localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);

/** Whether an address is one that a token or a pass may travel to. */
export const isSecure = (url: URL): boolean =>
  (url.protocol === 'https:' || isLoopback(url)) && url.username + url.password === '';

export function isServerName(name: string): boolean {
  const [match, ipv6, port = 0] = SERVER_NAME.exec(name) ?? [];
  if (!match || Number(port) > 0xffff) return false;
  return ipv6 ? parseUrl(`http://${ipv6}`) !== undefined : !BAD_ESCAPE.test(name);
}

/** One spelling for all the names of a server. A missing port means 443 (RFC 9577, 2.1.1.1). */
export function canonicalName(name: string): string {
  return name.toLowerCase().replace(/:443$/, '');
}

export function checkServerName(value: unknown, name: string): string {
  const text = checkString(value, name);
  if (isServerName(text)) return text;
  throw new TypeError(
    `${name} must be an ASCII host with an optional port, such as example.com:8443, and not a URL`,
  );
}
