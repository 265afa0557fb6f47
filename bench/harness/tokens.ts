/** The Privacy Pass rows, each beside the bare call inside it. */

import type { Api } from 'zkdilithium';
import { encodeTokenChallenge } from 'zkdilithium/privacy-pass';
import {
  createTokenRequest,
  encodeAuthorization,
  Issuer,
  Origin,
} from 'zkdilithium/privacy-pass/linkable';
import type { Result } from './measure.js';
import { mean, median } from './statistics.js';
import { localTask, type Subject } from './task.js';
import { checksum, input, KEY_SEED, verdictChecksum } from './workload.js';

const ISSUER = 'issuer.example';
const ORIGIN = 'origin.example';
const TOKEN_TYPE = 0x5a44;
/** A token request is a type, a truncated key id and μ. */
const sliceMu = (request: Uint8Array): Uint8Array => request.subarray(3);

export function tokenTasks(api: Api): Subject['tasks'] {
  const key = api.SigningKey.fromSeed(KEY_SEED);
  const { verifyingKey } = key;
  // The issuer hedges, so its attempts differ from call to call. With the entropy fixed, both rows
  // make the same attempts, and the comparison of their outputs proves it.
  const signMu = key.signMu.bind(key);
  key.signMu = (mu) => signMu(mu, { extraEntropy: KEY_SEED });
  const issuer = new Issuer({ name: ISSUER, keys: [key] });
  const origin = new Origin({ name: ORIGIN, issuerName: ISSUER, keys: [verifyingKey] });

  const fixedChallenge = encodeTokenChallenge({
    tokenType: TOKEN_TYPE,
    issuerName: ISSUER,
    redemptionContext: new Uint8Array(0),
    originInfo: [ORIGIN],
  });
  async function fixedRequest(index: number): Promise<Uint8Array> {
    const options = { nonce: input(index), blind: input(index) };
    return (await createTokenRequest(fixedChallenge, verifyingKey, options)).request;
  }

  /** An origin takes a token only once, so every call needs a new one. */
  async function freshToken(): Promise<{ mu: Uint8Array; signature: Uint8Array; header: string }> {
    const { challenge } = await origin.challenge();
    const { request, finalize } = await createTokenRequest(challenge, verifyingKey);
    const signature = await issuer.issue(request);
    return {
      mu: sliceMu(request),
      signature,
      header: encodeAuthorization(await finalize(signature)),
    };
  }

  return {
    issue: localTask<Uint8Array>(async (index) => {
      const request = await fixedRequest(index);
      return () => issuer.issue(request);
    }, checksum),
    'issue, bare': localTask<Uint8Array>(async (index) => {
      const mu = sliceMu(await fixedRequest(index));
      return () => key.signMu(mu);
    }, checksum),
    redeem: localTask<{ ok: boolean }>(
      async () => {
        const { header } = await freshToken();
        return () => origin.redeem(header);
      },
      ({ ok }) => verdictChecksum(ok),
    ),
    'redeem, bare': localTask<boolean>(async () => {
      const { signature, mu } = await freshToken();
      return () => verifyingKey.verifyMu(signature, mu);
    }, verdictChecksum),
  };
}

/** What a Privacy Pass call adds to the bare call inside it: 0.1 is 10%. */
export interface Overhead {
  subject: string;
  row: string;
  overhead: number;
}

/** Both rows do the same work on an input, so the median of their differences has little noise. */
export function overheads(results: readonly Result[]): Overhead[] {
  return results.flatMap(({ subject, row, messages }) => {
    const bare = results.find((other) => other.subject === subject && other.row === `${row}, bare`);
    if (!messages || !bare?.messages) return [];
    const bareMs = bare.messages.eachMs;
    const addedMs = messages.eachMs.map((ms, index) => ms - (bareMs[index] as number));
    return [{ subject, row, overhead: median(addedMs) / mean(bareMs) }];
  });
}
