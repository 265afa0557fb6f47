/** One token's way from a challenge to a refused replay, with what each party sees on it. */

import { lengths, SigningKey } from 'zkdilithium';
import {
  createTokenRequest,
  decodeToken,
  decodeTokenChallenge,
  Issuer,
  Origin,
  type Redemption,
} from 'zkdilithium/privacy-pass';

const ISSUER = 'issuer.example';
const ORIGIN = 'shop.example';

export type Party = 'origin' | 'client' | 'issuer';

export interface Fact {
  party: Party;
  name: string;
  value: Uint8Array | string;
  /** `link` marks what the issuer and the origin have both seen. */
  tone?: 'link' | 'good' | 'bad';
}

export interface Step {
  /** The message that is sent. */
  message: Uint8Array;
  ms: number;
  story: string;
  facts: Fact[];
}

async function timed<T>(operation: () => Promise<T>): Promise<[T, number]> {
  const start = performance.now();
  const value = await operation();
  return [value, performance.now() - start];
}

function verdict(name: string, redemption: Redemption): Fact {
  return redemption.ok
    ? { party: 'origin', name, value: 'Accepted', tone: 'good' }
    : { party: 'origin', name, value: `Refused: ${redemption.reason}`, tone: 'bad' };
}

export async function* tokenFlow(): AsyncGenerator<Step, void> {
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
      { party: 'client', name: 'Context', value: redemptionContext },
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
      { party: 'client', name: 'Commitment', value: commitment },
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
      { party: 'issuer', name: 'Signature', value: response, tone: 'link' },
      { party: 'client', name: 'Token', value: token },
    ],
  };

  const [first, redeemMs] = await timed(() => origin.redeem(token));
  const { nonce, authenticator } = decodeToken(token);
  yield {
    message: token,
    ms: redeemMs,
    story:
      'The origin verifies the token and records its nonce. It now holds the very signature that the issuer made.',
    facts: [
      { party: 'origin', name: 'Nonce', value: nonce },
      { party: 'origin', name: 'Opening', value: authenticator.subarray(0, -lengths.signature) },
      {
        party: 'origin',
        name: 'Signature',
        value: authenticator.subarray(-lengths.signature),
        tone: 'link',
      },
      verdict('First use', first),
    ],
  };

  const [second, replayMs] = await timed(() => origin.redeem(token));
  yield {
    message: token,
    ms: replayMs,
    story: 'The client shows the same token again. An origin takes each nonce only once.',
    facts: [verdict('Second use', second)],
  };
}
