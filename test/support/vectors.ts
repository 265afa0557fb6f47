/** The files of `vectors/`, and their hex. */

import { readFileSync } from 'node:fs';

/** The bytes of a hex string, in a buffer of their own. */
export const fromHex = (hex: string) => Uint8Array.from(Buffer.from(hex, 'hex'));

export const toHex = (bytes: Uint8Array) => Buffer.from(bytes).toString('hex');

export const utf8 = (text: string) => new TextEncoder().encode(text);

/** The content of `vectors/<name>.json`. */
export function loadVectors(name: string) {
  return JSON.parse(readFileSync(new URL(`../../vectors/${name}.json`, import.meta.url), 'utf8'));
}

/** The reference's own case: 32 zero bytes as the seed, and the message "test". */
export const gold = (() => {
  const { seed, message, pk, sk, mu, signature } = loadVectors('sign').tests[0];
  return {
    seed: fromHex(seed),
    message: fromHex(message),
    publicKey: fromHex(pk),
    secretKey: fromHex(sk),
    mu: fromHex(mu),
    signature: fromHex(signature),
  };
})();
