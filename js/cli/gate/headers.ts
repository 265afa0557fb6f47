/** Which headers cross the gate, in each direction. */

import type { IncomingMessage } from 'node:http';
import type { Attributes } from '../../credentials/types.js';
import { parseUrl } from '../../privacy-pass/common/names.js';
import { COOKIE_PREFIX } from '../../privacy-pass/unlinkable/server/pass-cookies.js';

/** Holds the shown attributes, as JSON in base64url. Only a request that was let in has it. */
const ATTRIBUTES = 'zkdilithium-attributes';

/** They describe one connection (RFC 9110, 7.6.1), as do those that `Connection` lists. */
const HOP_BY_HOP =
  /^(connection|keep-alive|proxy(-.*)?|te|trailer|transfer-encoding|upgrade|http2-settings)$/;

/** What the gate writes or answers itself. */
const OWN = /^(host|content-length|expect|zkdilithium-.*)$/;

/**
 * What a server believes because only a proxy should send it: another path, such as `X-Original-URL`,
 * another host, or the visitor's address. Frameworks keep adding such names, so this goes by their words.
 */
const PROXY_CLAIM =
  /(^|-)(forwarded|ip)(-|$)|^x-(.*-)?(ur[il]|path|host|prefix|script|scheme|original|rewrite|route|middleware|invoke|envoy|accel|sendfile|remote)(-|$)|^(request-uri|script-name|path-info|unencoded-url)$/;

/** CGI and its heirs turn `-`, `_` and `.` into one character, so such a name could pass for another. */
const PLAIN_NAME = /^[a-z\d-]+$/;

export type Header = [name: string, value: string];

/** The headers that are meant for the far end, with their names in lower case. */
function listEndToEnd({ headers, headersDistinct }: IncomingMessage): Header[] {
  const listed = new Set(headers.connection?.toLowerCase().split(/[\s,]+/));
  return Object.entries(headersDistinct)
    .filter(([name]) => !HOP_BY_HOP.test(name) && !listed.has(name))
    .flatMap(([name, values = []]) => values.map((value): Header => [name, value]));
}

/** With a pass, the upstream could read the page as the visitor. */
function dropPasses([name, value]: Header): Header[] {
  if (name === 'authorization' && /\bPrivateToken\b/i.test(value)) return [];
  if (name !== 'cookie' || !value.includes(COOKIE_PREFIX)) return [[name, value]];
  const others = value.split(';').filter((pair) => !pair.includes(COOKIE_PREFIX));
  return others.length > 0 ? [[name, others.join(';').trim()]] : [];
}

/** How the body is delimited. It is written anew, so that no `Connection` header can remove it. */
function describeBody({ method, headers }: IncomingMessage): Header[] {
  if (headers['transfer-encoding']) return [['transfer-encoding', 'chunked']];
  // Without a length, Node would send an empty post in chunks, which not every server takes.
  const length =
    headers['content-length'] ?? (method === 'GET' || method === 'HEAD' ? undefined : '0');
  return length === undefined ? [] : [['content-length', length]];
}

/** Node decodes the bytes of a `Content-Disposition` that follows `Content-Length`, and so spoils them. */
const putLengthLast = (headers: Header[]): Header[] =>
  headers.toSorted(([a], [b]) => Number(a === 'content-length') - Number(b === 'content-length'));

/** @param site - The site's root, as the browser has it. */
export function writeRequestHeaders(
  incoming: IncomingMessage,
  site: URL,
  attributes: Attributes | undefined,
): Header[] {
  const headers: Header[] = [
    ['host', site.host],
    ['x-forwarded-host', site.host],
    ['x-forwarded-proto', site.protocol.slice(0, -1)],
    // A server that leaves a body unread would take it for a further request, which no guard has seen.
    ['connection', 'close'],
    ...describeBody(incoming),
    ...listEndToEnd(incoming)
      .filter(([name]) => PLAIN_NAME.test(name) && !OWN.test(name) && !PROXY_CLAIM.test(name))
      .flatMap(dropPasses),
  ];
  if (attributes)
    headers.push([ATTRIBUTES, Buffer.from(JSON.stringify(attributes)).toString('base64url')]);
  return putLengthLast(headers);
}

/** A server that redirects to itself may write its own scheme, address or port, which no visitor can reach. */
function moveToSite(location: string, site: URL, upstream: URL): string {
  const url = parseUrl(location);
  const isUpstream =
    url?.host === upstream.host ||
    (url?.hostname === site.hostname && [site.port, upstream.port].includes(url.port));
  return isUpstream ? site.origin + location.replace(/^https?:\/\/[^/?#]*/i, '') : location;
}

export function writeAnswerHeaders(answer: IncomingMessage, site: URL, upstream: URL): Header[] {
  return putLengthLast(listEndToEnd(answer)).map(([name, value]) => [
    name,
    name === 'location' && /^https?:\/\//i.test(value) ? moveToSite(value, site, upstream) : value,
  ]);
}
