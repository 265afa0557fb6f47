import { MESSAGE, SEED } from './gold.js';

/** What each function that needs WebAssembly throws. */
export function probeRefusals({ main, zk }) {
  const secretKey = new Uint8Array(main.lengths.secretKey);
  const publicKey = new Uint8Array(main.lengths.publicKey);
  const calls = {
    keygen: () => main.keygen(),
    sign: () => main.sign(MESSAGE, secretKey),
    verify: () => main.verify(SEED, MESSAGE, publicKey),
    getPublicKey: () => main.getPublicKey(secretKey),
    backend: () => main.backend(),
    withBackend: () => main.withBackend('simd128'),
    generate: () => main.SigningKey.generate(),
    fromSeed: () => main.SigningKey.fromSeed(SEED),
    fromSecretBytes: () => main.SigningKey.fromBytes(secretKey),
    fromPublicBytes: () => main.VerifyingKey.fromBytes(publicKey),
    poseidon: () => zk.poseidon(new Uint32Array(35)),
  };
  const errors = {};
  for (const [name, call] of Object.entries(calls)) {
    try {
      call();
    } catch ({ code, message }) {
      errors[name] = { code, message };
    }
  }
  return errors;
}
