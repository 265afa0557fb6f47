/** The subjects that run in this thread. */

import { ml_dsa44 } from '@noble/post-quantum/ml-dsa.js';
import type { Api, BackendName, KernelName } from 'zkdilithium';
import { localTask, type Subject, type Task } from './task.js';
import { BATCH_ITEMS, checksum, input, KEY_SEED, verdictChecksum } from './workload.js';

export const ZKDILITHIUM = 'zkDilithium';
export const NOBLE = 'noble';

export const WASM_BACKENDS: readonly BackendName[] = ['relaxed-simd', 'simd128', 'scalar'];
/** `simd128` is one of these already, so they are timed only when they are asked for. */
export const KERNELS: readonly KernelName[] = ['simd128-float', 'simd128-integer'];
const BACKENDS: readonly BackendName[] = ['avx2', 'neon', ...WASM_BACKENDS];

interface Signer {
  keygen(seed: Uint8Array): { publicKey: Uint8Array; secretKey: Uint8Array };
  sign(message: Uint8Array, secretKey: Uint8Array): Uint8Array;
  verify(signature: Uint8Array, message: Uint8Array, publicKey: Uint8Array): boolean;
}

interface Signed {
  signature: Uint8Array;
  message: Uint8Array;
}

/** The one-shot rows of a deterministic signer, and the makings of its other rows. */
function oneShot(signer: Signer) {
  const { publicKey, secretKey } = signer.keygen(KEY_SEED);
  const signatures: Uint8Array[] = [];

  function signed(index: number): Signed {
    const message = input(index);
    signatures[index] ??= signer.sign(message, secretKey);
    return { signature: signatures[index], message };
  }

  const overInputs = (call: (bytes: Uint8Array) => Uint8Array, kept: Uint8Array[]): Task =>
    localTask<Uint8Array>(
      (index) => call.bind(undefined, input(index)),
      (output, index) => {
        kept[index] ??= output;
        return checksum(output);
      },
    );
  // The verify rows take the very signatures that the sign rows made.
  const signing = (call: (message: Uint8Array) => Uint8Array): Task => overInputs(call, signatures);
  const verifying = (call: (item: Signed) => boolean): Task =>
    localTask<boolean>((index) => call.bind(undefined, signed(index)), verdictChecksum);

  if (signer.verify(signed(0).signature, input(1), publicKey)) {
    throw new Error('a signature verifies for another message');
  }
  const tasks = {
    keygen: overInputs((seed) => signer.keygen(seed).publicKey, []),
    sign: signing((message) => signer.sign(message, secretKey)),
    verify: verifying(({ signature, message }) => signer.verify(signature, message, publicKey)),
  };
  return { tasks, signed, signing, verifying };
}

/** zkDilithium on the back end that `api` is bound to. */
export function zkDilithiumSubject(name: string, api: Api): Subject {
  const { tasks, signed, signing, verifying } = oneShot(api);
  const key = api.SigningKey.fromSeed(KEY_SEED);
  const { verifyingKey } = key;
  return {
    name,
    scheme: ZKDILITHIUM,
    tasks: {
      ...tasks,
      'sign, prepared': signing((message) => key.sign(message)),
      'sign, batch': localTask<Uint8Array[]>(
        (first) => {
          const messages = Array.from({ length: BATCH_ITEMS }, (_, index) => input(first + index));
          return () => key.signBatch(messages);
        },
        (signatures, first) => {
          // The harness compares one checksum for each call, that of its first input.
          const [own, ...others] = signatures.map(checksum);
          const alone = others.map((_, index) => checksum(signed(first + 1 + index).signature));
          return others.join() === alone.join() ? (own as string) : 'a batch that differs';
        },
        BATCH_ITEMS,
      ),
      'verify, prepared': verifying((item) => verifyingKey.verify(item.signature, item.message)),
      'verify, batch': localTask<boolean[]>(
        (first) => {
          const items = Array.from({ length: BATCH_ITEMS }, (_, index) => signed(first + index));
          return () => verifyingKey.verifyBatch(items);
        },
        (verdicts) => verdictChecksum(verdicts.filter(Boolean).length === BATCH_ITEMS),
        BATCH_ITEMS,
      ),
    },
  };
}

/** Every back end of an entry of the package that runs here, by name. */
export function listBackends(entry: Pick<Api, 'withBackend'>): Map<BackendName, Api> {
  const found = new Map<BackendName, Api>();
  for (const name of BACKENDS) {
    try {
      found.set(name, entry.withBackend(name));
    } catch (error) {
      if ((error as { code?: string }).code !== 'BACKEND_UNAVAILABLE') throw error;
    }
  }
  return found;
}

/** Those of `names` that pin a kernel, each with its API. */
export function kernelsAmong(
  names: readonly string[],
  entry: Pick<Api, 'withBackend'>,
): [KernelName, Api][] {
  return KERNELS.filter((name) => names.includes(name)).map((name) => [
    name,
    entry.withBackend(name),
  ]);
}

/** ML-DSA-44 in JavaScript, signing deterministically as zkDilithium does. */
export function nobleSubject(): Subject {
  const { tasks } = oneShot({
    keygen: (seed) => ml_dsa44.keygen(seed),
    sign: (message, secretKey) => ml_dsa44.sign(message, secretKey, { extraEntropy: false }),
    verify: (signature, message, publicKey) => ml_dsa44.verify(signature, message, publicKey),
  });
  return { name: NOBLE, scheme: 'ML-DSA-44', tasks };
}
