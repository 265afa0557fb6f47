/** What the probes of `app/` must report. */

import { expect } from 'vitest';
import { WASM_BACKENDS } from '../../support/backends.js';
import { gold, toHex } from '../../support/vectors.js';

/**
 * Checks a report of `probeSignatures`.
 * @param simd - Whether the engine must have SIMD, so that no test passes on the scalar build alone.
 * @param fused - Whether the engine's relaxed SIMD, if it has any, fuses multiply-add.
 */
export function expectSignatures(report, { simd = true, fused = true } = {}) {
  expect(report).toMatchObject({ engine: { simd128: simd } });
  const usable = ['relaxed-simd', 'simd128', 'scalar'].filter(
    (name) => WASM_BACKENDS.includes(name) && report.engine[name],
  );
  const signature = toHex(gold.signature);
  expect(report).toMatchObject({
    backend: usable.find((name) => fused || name !== 'relaxed-simd'),
    gold: { signature, valid: true, validForAnother: false },
    unseeded: { differs: true, valid: true },
  });
  const names = [...usable, ...(simd ? ['simd128-float', 'simd128-integer'] : [])];
  expect(report.byBackend).toEqual(Object.fromEntries(names.map((name) => [name, signature])));
}

/** A report of `probeCredentials`. */
export const expectedCredentials = ({ simd = true } = {}) => ({
  backend: simd ? 'simd128' : 'scalar',
  verdict: { ok: true, attributes: { country: 'Aotearoa ✓' } },
  elsewhere: { ok: false, reason: 'invalid-proof' },
});

/** Checks a report of `probeWithoutHttp`. */
export function expectWithoutHttp(report, options?) {
  expectSignatures(report, options);
  expect(report).toMatchObject({
    zk: { mu: toHex(gold.mu), cTilde: 12 },
    credentials: expectedCredentials(options),
    tokens: { length: 2474, first: { ok: true }, replay: { ok: false, reason: 'spent' } },
  });
}

/** Checks a report of `probeAll`. */
export function expectAll(report, options?) {
  expectWithoutHttp(report, options);
  expect(report).toMatchObject({
    files: {
      signature: toHex(gold.signature),
      valid: true,
      clones: [true, false, false],
      again: expect.stringMatching(/^source has been read already/),
    },
    posted: [
      [null, 'test'],
      ['text/Example', 'test'],
    ],
  });
}

/** Checks the report of a page that probes on its own thread and in a Worker. */
export function expectPage(report, options?) {
  expect(report).toEqual({ page: expect.anything(), worker: expect.anything() });
  expectAll(report.page, options);
  expectAll(report.worker, options);
}

/** Checks a report of `probeRefusals`: each call fails with an error that holds `advice`. */
export function expectRefusals(report, advice: string) {
  const error = { code: 'WASM_UNAVAILABLE', message: expect.stringContaining(advice) };
  expect(report).toEqual({
    keygen: error,
    sign: error,
    verify: error,
    getPublicKey: error,
    backend: error,
    withBackend: error,
    generate: error,
    fromSeed: error,
    fromSecretBytes: error,
    fromPublicBytes: error,
    poseidon: error,
  });
}

/** Checks a report of `probeRealm`. */
export function expectRealm(report) {
  expect(report).toEqual({ foreign: true, results: expect.any(Array), local: report.results });
  expect(report.results).toContain(toHex(gold.signature));
}
