import { hex, MESSAGE, SEED } from './gold.js';

/** Whether the engine accepts a function that applies `instruction` to two zero vectors. */
function accepts(...instruction) {
  const body = [0, 0x41, 0, 0xfd, 0x0f, 0x41, 0, 0xfd, 0x0f, ...instruction, 0x1a, 0x0b];
  const header = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
  const declarations = [1, 4, 1, 0x60, 0, 0, 3, 2, 1, 0];
  const code = [10, body.length + 2, 1, body.length, ...body];
  return WebAssembly.validate(Uint8Array.of(...header, ...declarations, ...code));
}

/** Runs the main entry, and asks the engine itself which back ends it can take. */
export function probeSignatures({ keygen, sign, verify, backend, withBackend }) {
  const engine = {
    scalar: true,
    simd128: accepts(0xfd, 0x0e), // i8x16.swizzle
    'relaxed-simd': accepts(0xfd, 0x80, 0x02), // i8x16.relaxed_swizzle
  };
  const { publicKey, secretKey } = keygen(SEED);
  const signature = sign(MESSAGE, secretKey);
  const fresh = keygen();
  const byBackend = {};
  for (const name of [...Object.keys(engine), 'simd128-float', 'simd128-integer']) {
    try {
      byBackend[name] = hex(withBackend(name).SigningKey.fromSeed(SEED).sign(MESSAGE));
    } catch {
      // The test knows which back ends must be in the report.
    }
  }
  return {
    engine,
    backend: backend(),
    byBackend,
    gold: {
      signature: hex(signature),
      valid: verify(signature, MESSAGE, publicKey),
      validForAnother: verify(signature, SEED, publicKey),
    },
    unseeded: {
      differs: hex(fresh.publicKey) !== hex(keygen().publicKey),
      valid: verify(sign(MESSAGE, fresh.secretKey), MESSAGE, fresh.publicKey),
    },
  };
}
