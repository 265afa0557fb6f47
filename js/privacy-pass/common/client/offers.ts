/** Which of an origin's challenges a client answers, or why it answers none. */

import { checkFunction, checkString } from '../../../shared/arguments.js';
import { ZkDilithiumError } from '../../../shared/errors.js';
import { notifyHook } from '../hooks.js';
import { canonicalName, parseUrl } from '../names.js';
import { discardBody } from '../wire/body.js';
import { decodeTokenChallenge, type TokenChallenge } from '../wire/challenge.js';
import { MAX_WWW_AUTHENTICATE, type Offer, parseOffers } from '../wire/headers.js';
import type { Exchange } from './exchange.js';

/** Why a 401 got no token. Later releases may add reasons. */
export type UnansweredReason =
  /** It has no well-formed `PrivateToken` challenge, or CORS hides the header. */
  | 'no-challenge'
  /** Its challenges are for other token types. */
  | 'wrong-type'
  /** Its challenges name issuers that are not listed. */
  | 'unknown-issuer'
  /** It came after a redirect to another origin, or of a request that may have taken effect. */
  | 'redirected';

/** Is told why a 401 got no token. The message is for people, and may change. */
export type OnUnanswered = (reason: UnansweredReason, message: string) => void;

export function checkOnUnanswered(value: unknown): OnUnanswered | undefined {
  if (value !== undefined) checkFunction(value, 'options.onUnanswered');
  return value as OnUnanswered | undefined;
}

/** What a client is willing to answer. */
export interface Wanted<Issuer> {
  issuers: readonly Issuer[];
  tokenType: number;
}

export interface Chosen<Issuer> {
  issuer: Issuer;
  offer: Offer;
  /** Where the challenge came from. */
  url: URL;
}

type Unanswered = [UnansweredReason, string];

/** The name of the server at `url`, as challenges give it. */
export function formatServerName(url: URL): string {
  return canonicalName(`${url.hostname}:${url.port || (url.protocol === 'http:' ? 80 : 443)}`);
}

function decodeOffer({ challenge }: Offer): TokenChallenge | undefined {
  try {
    return decodeTokenChallenge(challenge);
  } catch {
    return undefined;
  }
}

const listNames = (names: string[]): string => names.join(', ').slice(0, 200);
const formatType = (tokenType: number): string => `0x${tokenType.toString(16).toUpperCase()}`;

/** The first challenge that a listed issuer can answer, and that is for the server at `url`. */
function choose<Issuer extends { name: string }>(
  header: string,
  url: URL,
  { issuers, tokenType }: Wanted<Issuer>,
): Chosen<Issuer> | Unanswered {
  const server = formatServerName(url);
  const all = (header.length > MAX_WWW_AUTHENTICATE ? [] : parseOffers(header)).flatMap((offer) => {
    const fields = decodeOffer(offer);
    return fields ? [{ offer, ...fields }] : [];
  });
  const ofType = all.filter((each) => each.tokenType === tokenType);
  let foreign: string[] | undefined;
  for (const { offer, issuerName, originInfo } of ofType) {
    const issuer = issuers.find(({ name }) => canonicalName(name) === canonicalName(issuerName));
    if (!issuer) continue;
    const names = originInfo.map(canonicalName);
    if (names.length === 0 || names.includes(server)) return { issuer, offer, url };
    foreign = names;
  }
  if (foreign) {
    const message = `the challenge is for ${listNames(foreign)}, but it came from ${server}`;
    throw new ZkDilithiumError('INVALID_CHALLENGE', message);
  }
  if (ofType.length > 0) {
    const names = listNames(ofType.map(({ issuerName }) => issuerName));
    return [
      'unknown-issuer',
      `${server} asks for a token of ${names}, which options.issuers lacks`,
    ];
  }
  if (all.length > 0) {
    const types = listNames(all.map((each) => formatType(each.tokenType)));
    return [
      'wrong-type',
      `${server} asks for token type ${types}, and not ${formatType(tokenType)}`,
    ];
  }
  return ['no-challenge', `${server} sent no well-formed PrivateToken challenge`];
}

function chooseResponseOffer<Issuer extends { name: string }>(
  response: Response,
  url: URL | undefined,
  wanted: Wanted<Issuer>,
): Chosen<Issuer> | Unanswered {
  if (!url) {
    return ['redirected', 'after a redirect, only a GET or HEAD on the same origin gets a token'];
  }
  const header = response.headers.get('www-authenticate');
  if (header === null && response.type === 'cors') {
    const advice = 'it must list WWW-Authenticate in Access-Control-Expose-Headers';
    return [
      'no-challenge',
      `${formatServerName(url)} sent no challenge that this page may read: ${advice}`,
    ];
  }
  return choose(header ?? '', url, wanted);
}

/**
 * The challenge to answer in a response. If there is one, the response's body is freed.
 * @throws `ZkDilithiumError` `INVALID_CHALLENGE` if it is for another origin.
 */
export function findChallenge<Issuer extends { name: string }>(
  response: Response,
  exchange: Exchange,
  wanted: Wanted<Issuer>,
  onUnanswered: OnUnanswered | undefined,
): Chosen<Issuer> | undefined {
  if (response.status !== 401) return undefined;
  let handedBack = false;
  try {
    const chosen = chooseResponseOffer(response, exchange.findRetryUrl(response), wanted);
    if (!Array.isArray(chosen)) return chosen;
    // What it throws goes to the caller. Nobody waits for a promise.
    const told = onUnanswered?.(...chosen);
    void notifyHook('onUnanswered', () => told);
    handedBack = true;
    return undefined;
  } finally {
    if (!handedBack) discardBody(response);
  }
}

/**
 * The challenge to answer in the caller's `header`, which came from `url`.
 * @throws `ZkDilithiumError` `INVALID_CHALLENGE` if there is none.
 */
export function requireChallenge<Issuer extends { name: string }>(
  url: unknown,
  header: unknown,
  wanted: Wanted<Issuer>,
): Chosen<Issuer> {
  const source = parseUrl(url);
  if (!source) throw new TypeError('url must be an absolute http or https URL');
  const chosen = choose(checkString(header ?? '', 'header'), source, wanted);
  if (Array.isArray(chosen)) throw new ZkDilithiumError('INVALID_CHALLENGE', chosen[1]);
  return chosen;
}
