/** Which of an origin's challenges a client answers. */

import { ZkDilithiumError } from '../../shared/errors.js';
import { canonicalName } from '../options.js';
import { decodeTokenChallenge, type TokenChallenge } from '../wire/challenge.js';
import {
  type ChallengeParameters,
  decodeWwwAuthenticate,
  MAX_WWW_AUTHENTICATE,
} from '../wire/headers.js';
import { discardBody } from '../wire/issuer-http.js';
import type { RemoteIssuer } from './remote-issuer.js';

function fieldsIn({ challenge }: ChallengeParameters): TokenChallenge | undefined {
  try {
    return decodeTokenChallenge(challenge);
  } catch {
    return undefined;
  }
}

/** The first challenge that a listed issuer can answer, and that is for the server at `url`. */
export function chooseChallenge(
  response: Response,
  url: URL,
  issuers: RemoteIssuer[],
  tokenType: number,
): { issuer: RemoteIssuer; offer: ChallengeParameters } | undefined {
  const header = response.headers.get('www-authenticate') ?? '';
  if (header.length > MAX_WWW_AUTHENTICATE) return undefined;
  const server = canonicalName(
    `${url.hostname}:${url.port || (url.protocol === 'http:' ? 80 : 443)}`,
  );
  let foreign: string[] | undefined;
  for (const offer of decodeWwwAuthenticate(header)) {
    const fields = fieldsIn(offer);
    if (fields?.tokenType !== tokenType) continue;
    const issuer = issuers.find((i) => canonicalName(i.name) === canonicalName(fields.issuerName));
    if (!issuer) continue;
    const names = fields.originInfo.map(canonicalName);
    if (names.length === 0 || names.includes(server)) return { issuer, offer };
    foreign = names;
  }
  if (!foreign) return undefined;
  discardBody(response);
  throw new ZkDilithiumError(
    'INVALID_CHALLENGE',
    `the challenge is for ${foreign.join(', ').slice(0, 200)}, but it came from ${server}`,
  );
}
