/** One token's way from a challenge to a refused replay, with what each party sees on it. */

import { lengths, SigningKey } from 'zkdilithium';
import { decodeTokenChallenge } from 'zkdilithium/privacy-pass';
import {
  createTokenRequest,
  decodeToken,
  Issuer,
  Origin,
  type Redemption,
} from 'zkdilithium/privacy-pass/linkable';
import type { Fact } from '../facts.js';

const ISSUER = 'issuer.example';
const ORIGIN = 'shop.example';

export type Party = 'origin' | 'client' | 'issuer';

export interface Seen extends Fact {
  party: Party;
}

export interface Stage {
  /** The message that is sent. */
  message: Uint8Array;
  ms: number;
  story: string;
  facts: Seen[];
  /** Whether the token's way ends here. */
  isLast?: boolean;
}

async function timed<T>(operation: () => Promise<T>): Promise<[T, number]> {
  const start = performance.now();
  const value = await operation();
  return [value, performance.now() - start];
}

function outcome(redemption: Redemption): string {
  if (redemption.ok) return 'Accepted';
  // The page has one origin, so a challenge that it does not know is one that it has let go.
  const isExpired = redemption.reason === 'unknown-challenge';
  return `Refused: ${isExpired ? 'the challenge has expired' : redemption.reason}`;
}

/** What the origin's answer means, whichever use of the token it was for. */
function tellStory(redemption: Redemption): string {
  let meaning = 'The origin does not take this token.';
  if (redemption.ok) {
    meaning =
      'The origin has checked the token and recorded its nonce. It now holds the very signature that the issuer made.';
  } else if (redemption.reason === 'spent') {
    meaning =
      'The client has shown the same token again, and an origin takes each nonce only once.';
  } else if (redemption.reason === 'unknown-challenge') {
    meaning = 'A token answers one challenge, which lasts some minutes. Start again for a new one.';
  }
  return `${outcome(redemption)}. ${meaning}`;
}

function verdict(name: string, redemption: Redemption): Seen {
  return {
    party: 'origin',
    name,
    value: outcome(redemption),
    tone: redemption.ok ? 'good' : 'bad',
  };
}

export async function* tokenFlow(): AsyncGenerator<Stage, void> {
  const key = SigningKey.generate();
  const issuer = new Issuer({ name: ISSUER, keys: [key] });
  const origin = new Origin({ name: ORIGIN, issuerName: ISSUER, keys: [key.verifyingKey] });

  const [{ challenge }, challengeMs] = await timed(() => origin.challenge());
  const { issuerName, originInfo, redemptionContext } = decodeTokenChallenge(challenge);
  yield {
    message: challenge,
    ms: challengeMs,
    story: 'The origin asks for a token from an issuer that it trusts.',
    facts: [
      { party: 'origin', name: 'Its challenge', value: challenge },
      { party: 'client', name: 'Who asks', value: originInfo.join(', ') },
      { party: 'client', name: 'Issuer to ask', value: issuerName },
      {
        party: 'client',
        name: 'Context',
        value: redemptionContext,
        hint: 'Bytes that the origin chose, which tie the token to this period of time.',
      },
    ],
  };

  const [{ request, finalize }, requestMs] = await timed(() =>
    createTokenRequest(challenge, key.verifyingKey),
  );
  const commitment = request.subarray(3);
  yield {
    message: request,
    ms: requestMs,
    story:
      'The client commits to the challenge and a random nonce. The commitment tells the issuer neither.',
    facts: [
      {
        party: 'client',
        name: 'Commitment',
        value: commitment,
        hint: 'A hash of the challenge, a nonce and secret random bytes.',
      },
      { party: 'issuer', name: 'Type and key id', value: request.subarray(0, 3) },
      { party: 'issuer', name: 'Commitment', value: commitment },
    ],
  };

  const [response, issueMs] = await timed(() => issuer.issue(request));
  const token = await finalize(response);
  yield {
    message: response,
    ms: issueMs,
    story:
      'The issuer signs the commitment. The client verifies the signature and makes its token.',
    facts: [
      { party: 'issuer', name: 'Signature', value: response },
      { party: 'client', name: 'Token', value: token },
    ],
  };

  const [first, redeemMs] = await timed(() => origin.redeem(token));
  const { nonce, authenticator } = decodeToken(token);
  yield {
    message: token,
    ms: redeemMs,
    story: tellStory(first),
    isLast: !first.ok,
    facts: [
      { party: 'origin', name: 'Nonce', value: nonce, hint: 'The token’s random serial number.' },
      {
        party: 'origin',
        name: 'Opening',
        value: authenticator.subarray(0, -lengths.signature),
        hint: 'The commitment’s random bytes. With them the origin works out what was signed.',
      },
      {
        party: 'origin',
        name: 'Signature',
        value: authenticator.subarray(-lengths.signature),
      },
      verdict('First use', first),
    ],
  };

  // A token that was never taken cannot be replayed.
  if (!first.ok) return;

  const [second, replayMs] = await timed(() => origin.redeem(token));
  yield {
    message: token,
    ms: replayMs,
    story: tellStory(second),
    isLast: true,
    facts: [verdict('Second use', second)],
  };
}
