/** Keys as JSON Web Keys (RFC 7517), of JOSE's key type `AKP`: an algorithm and its key pair. */

import type { Engine } from '../engine/engine.js';
import {
  encodedPublicKey,
  encodedSecretKey,
  exportPublic,
  type PublicKey,
  type SecretKey,
  seededKey,
} from '../engine/keys.js';
import { fromBase64url, toBase64url } from '../shared/base64url.js';
import { describe } from '../shared/describe.js';
import { ZkDilithiumError } from '../shared/errors.js';
import { lengths } from '../shared/lengths.js';
import type { PublicJwk, VerifyingKey } from '../shared/types.js';
import { wipeAfter } from '../shared/wipe.js';

/** It is not registered. Its number is the version of the scheme and of the keys' bytes. */
const ALG = 'zkDilithium-v1';

type Members = Record<string, unknown>;

/** JOSE leaves out the padding. */
export function toMember(bytes: Uint8Array): string {
  return toBase64url(bytes).replaceAll('=', '');
}

export function publicJwk(key: VerifyingKey): PublicJwk {
  return { kty: 'AKP', alg: ALG, kid: toMember(key.id), pub: toMember(key.toBytes()) };
}

function refuse(member: string, problem: string): never {
  throw new ZkDilithiumError('INVALID_KEY', `jwk.${member} ${problem}`);
}

function decodeMember(text: unknown, name: string, ...sizes: number[]): Uint8Array {
  if (typeof text !== 'string') refuse(name, `must be a string, not ${describe(text)}`);
  if (text.length > 2 * lengths.secretKey) refuse(name, 'is far too long');
  const bytes =
    fromBase64url(text) ?? refuse(name, "must be base64url, with no '+', '/' or spaces");
  if (sizes.includes(bytes.length)) return bytes;
  return refuse(name, `must hold ${sizes.join(' or ')} bytes, not ${bytes.fill(0).length}`);
}

/** Checks what kind of key this is, and that it is meant for `operation`. Other members are free. */
function readMembers(jwk: unknown, operation: string): { pub: Uint8Array; priv: unknown } {
  if (typeof jwk !== 'object' || jwk === null || ArrayBuffer.isView(jwk)) {
    const advice = typeof jwk === 'string' ? ': pass it through JSON.parse first' : '';
    throw new TypeError(`jwk must be an object, not ${describe(jwk)}${advice}`);
  }
  const { kty, alg, use = 'sig', key_ops = [operation], pub, priv } = jwk as Members;
  if (kty !== 'AKP') refuse('kty', "must be 'AKP'");
  if (alg !== ALG) refuse('alg', `must be '${ALG}': this key is for another algorithm or version`);
  if (use !== 'sig') refuse('use', "must be 'sig'");
  if (operation === 'sign' && priv === undefined)
    refuse('priv', 'is missing: this is a public key');
  // A key that may sign has a public part that may verify.
  const allowed = priv === undefined ? [operation] : [operation, 'sign'];
  if (!Array.isArray(key_ops) || !allowed.some((each) => key_ops.includes(each))) {
    refuse('key_ops', `must list '${operation}'`);
  }
  return { pub: decodeMember(pub, 'pub', lengths.publicKey), priv };
}

/** Runs `task` with the key in `priv`, once that is known to belong to `pub`. */
function withPriv<T>(
  engine: Engine,
  pub: Uint8Array,
  priv: unknown,
  task: (key: SecretKey) => T,
): T {
  return wipeAfter(decodeMember(priv, 'priv', lengths.seed, lengths.secretKey), (bytes) => {
    const isSeed = bytes.length === lengths.seed;
    const key = isSeed ? seededKey(engine, bytes) : encodedSecretKey(engine, bytes, 'jwk.priv');
    if (exportPublic(key).some((byte, at) => byte !== pub[at])) {
      refuse('priv', 'does not match jwk.pub');
    }
    return task(key);
  });
}

/** The public key of a JWK. If that has a `priv` too, it must match. */
export function importPublicJwk(engine: Engine, jwk: unknown): PublicKey {
  const { pub, priv } = readMembers(jwk, 'verify');
  if (priv !== undefined) withPriv(engine, pub, priv, () => {});
  return encodedPublicKey(engine, pub, 'jwk.pub');
}

/** Runs `task` with the secret key of a JWK, whose bytes are wiped afterwards. */
export function withSecretJwk<T>(engine: Engine, jwk: unknown, task: (key: SecretKey) => T): T {
  const { pub, priv } = readMembers(jwk, 'sign');
  return withPriv(engine, pub, priv, task);
}
