/** Getting linkable tokens from an issuer over HTTP. */

import { wasm } from '../../../engine/wasm.js';
import { equal } from '../../../shared/bytes.js';
import { lengths } from '../../../shared/lengths.js';
import type { OwnedBytes, VerifyingKey, VerifyingKeyClass } from '../../../shared/types.js';
import { createKeyClasses } from '../../../signer/keys.js';
import { requestCacheMode } from '../../common/client/privacy.js';
import {
  askIssuer,
  type IssuerLink,
  makePost,
  type Post,
  readDirectory,
} from '../../common/client/remote-issuer.js';
import type { ListedKey } from '../../common/wire/directory.js';
import type { ChallengeParameters } from '../../common/wire/headers.js';
import { SINGLE } from '../../common/wire/issuer-http.js';
import {
  BATCH,
  batchResponseLength,
  decodeBatchResponse,
  encodeBatchRequest,
} from '../wire/batch.js';
import { createTokenRequest, type PendingToken } from './token-request.js';

let keyClass: VerifyingKeyClass | undefined;

function importKey(bytes: Uint8Array): VerifyingKey {
  keyClass ??= createKeyClasses(() => wasm.best()).VerifyingKey;
  return keyClass.fromBytes(bytes);
}

async function signOne({ request, finalize }: PendingToken, post: Post): Promise<OwnedBytes[]> {
  return [await finalize(await post(request, SINGLE, { maxLength: lengths.signature }))];
}

async function signBatch(
  pending: PendingToken[],
  tokenType: number,
  post: Post,
): Promise<OwnedBytes[]> {
  const batch = encodeBatchRequest(pending.map(({ request }) => request));
  const expected = { maxLength: batchResponseLength(pending.length), partial: true };
  const signatures = decodeBatchResponse(await post(batch, BATCH, expected), tokenType);
  if (signatures?.length !== pending.length) throw new Error('its batch is malformed');
  if (!signatures.some(Boolean)) throw new Error('its batch has no signature');
  return Promise.all(
    pending.flatMap(({ finalize }, index) => {
      const signature = signatures[index];
      return signature ? [finalize(signature)] : [];
    }),
  );
}

/** @param named - The key that the challenge names, if it does. */
function chooseKey(listed: ListedKey[], named: Uint8Array | undefined): OwnedBytes {
  // An origin could tell its clients apart by giving each a key of its own.
  const fitting = listed.filter(({ bytes }) =>
    named ? equal(named, bytes) : bytes.length === lengths.publicKey,
  );
  const key = fitting.find(({ due }) => due);
  if (key) return key.bytes;
  if (!named) throw new Error('its directory does not list a current key of this token type');
  if (fitting.length > 0) throw new Error("the not-before of the challenge's key is yet to come");
  throw new Error("its directory does not list the challenge's key");
}

/** Whether an issuer's answer is one that an outdated key or request URL would bring. */
function mayBeStale(error: unknown): boolean {
  const { status = 0, code } = Object(error) as { status?: number; code?: string };
  // Another key with the same truncated id signs in place of one that is gone.
  return [400, 404, 410, 422].includes(status) || code === 'INVALID_SIGNATURE';
}

/**
 * Gets up to `count` tokens for a challenge, and at least one.
 * @throws `ZkDilithiumError` `ISSUANCE_FAILED`, or the signal's reason.
 */
export function requestTokens(
  link: IssuerLink,
  { challenge, tokenKey }: ChallengeParameters,
  tokenType: number,
  count: number,
): Promise<OwnedBytes[]> {
  async function sign(keyBytes: OwnedBytes, url: URL): Promise<OwnedBytes[]> {
    const [key, post] = [importKey(keyBytes), makePost(link, url)];
    const start = (): Promise<PendingToken> => createTokenRequest(challenge, key);
    if (count === 1) return signOne(await start(), post);
    return signBatch(await Promise.all(Array.from({ length: count }, start)), tokenType, post);
  }

  return askIssuer(link, 'token', async () => {
    const cached = await readDirectory(link, tokenType);
    let tried: OwnedBytes | undefined;
    try {
      tried = chooseKey(cached.keys, tokenKey);
      return await sign(tried, cached.url);
    } catch (error) {
      // A cache may hold an outdated directory, so it is read again, once (RFC 9578, 4).
      if (tried && !mayBeStale(error)) throw error;
      const fresh = await readDirectory(link, tokenType, requestCacheMode('no-cache'));
      const key = chooseKey(fresh.keys, tokenKey);
      if (tried && equal(key, tried) && fresh.url.href === cached.url.href) throw error;
      return sign(key, fresh.url);
    }
  });
}
