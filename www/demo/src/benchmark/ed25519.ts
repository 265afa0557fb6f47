/** The browser's own Ed25519, as a yardstick that is native and not post-quantum. */

import { localTask, type Subject } from '../../../../bench/harness/task.js';
import { input, verdictChecksum } from '../../../../bench/harness/workload.js';

export const ED25519 = 'Ed25519';

/** WebKitGTK fails to make about one key in 140, so a failure is tried again. */
async function generate(tries = 8): Promise<CryptoKeyPair> {
  try {
    return (await crypto.subtle.generateKey(ED25519, false, ['sign', 'verify'])) as CryptoKeyPair;
  } catch (error) {
    if (tries === 1) throw error;
    return generate(tries - 1);
  }
}

const sign = (keys: CryptoKeyPair, message: BufferSource): Promise<ArrayBuffer> =>
  crypto.subtle.sign(ED25519, keys.privateKey, message);
const verify = (
  keys: CryptoKeyPair,
  signature: ArrayBuffer,
  message: BufferSource,
): Promise<boolean> => crypto.subtle.verify(ED25519, keys.publicKey, signature, message);

/** Its keys are random, and so are Safari's signatures, so outputs are checked by verifying. */
async function check(keys: CryptoKeyPair, signature: ArrayBuffer, index: number): Promise<string> {
  if (await verify(keys, signature, input(index))) return verdictChecksum(true);
  throw new Error('an Ed25519 signature does not verify');
}

/** `undefined` where WebCrypto is missing or lacks Ed25519. */
export async function ed25519Subject(): Promise<Subject | undefined> {
  let keys: CryptoKeyPair;
  try {
    keys = await generate();
  } catch {
    return undefined;
  }
  const tasks = {
    keygen: localTask<CryptoKeyPair>(
      () => generate,
      async (made, index) => check(made, await sign(made, input(index)), index),
    ),
    sign: localTask<ArrayBuffer>(
      (index) => sign.bind(undefined, keys, input(index)),
      (signature, index) => check(keys, signature, index),
    ),
    verify: localTask<boolean>(async (index) => {
      const message = input(index);
      return verify.bind(undefined, keys, await sign(keys, message), message);
    }, verdictChecksum),
  };
  return { name: ED25519, scheme: ED25519, tasks };
}
