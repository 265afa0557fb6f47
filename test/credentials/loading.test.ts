/**
 * When the prover loads, which build it takes, and what happens when that goes wrong. The control for
 * a proof's own check damages the prover's copy of the signature.
 */

import { readFileSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { freshCopy } from '../support/fresh.js';
import { ROOT } from '../support/install.js';
import { failureOf, issued, onlyWithBuild, policyWith, replacing, watchProver } from './support.js';

const ENTRY = 'zkdilithium/credentials';
const policy = policyWith();

const loadedBuilds = () =>
  Object.keys(createRequire(import.meta.url).cache)
    .map((path) => /^chunk-prover-(simd128|scalar)\.js$/.exec(basename(path))?.[1])
    .filter(Boolean);

test('issuing and keeping a credential load no prover; verifying compiles one build, once', async () => {
  const compile = vi.spyOn(WebAssembly, 'compile');
  onTestFinished(() => compile.mockRestore());
  const api = freshCopy(ENTRY);
  const { credential, info } = await issued(api);
  await api.Credential.fromBytes(credential.toBytes()).renew();
  expect(loadedBuilds()).toEqual([]);

  const calls = Array.from({ length: 5 }, () =>
    api.verifyPresentation(Uint8Array.of(2), info, policy),
  );
  expect(await Promise.all(calls)).toEqual(Array(5).fill({ ok: false, reason: 'malformed' }));
  expect(await api.loadProver()).toBe('simd128');
  expect(loadedBuilds()).toEqual(['simd128']);
  expect(compile).toHaveBeenCalledTimes(1);
  const built = readFileSync(join(ROOT, 'js/wasm/prover/simd128.wasm'));
  expect(built.equals(compile.mock.calls[0][0])).toBe(true);
});

test('where SIMD is missing, only the scalar build is fetched', async () => {
  expect(await onlyWithBuild('scalar', () => freshCopy(ENTRY).loadProver())).toBe('scalar');
  expect(loadedBuilds()).toEqual(['scalar']);
});

describe('a failure to load names its cause, and the next call tries again', () => {
  test('the file does not arrive', async () => {
    const api = freshCopy(ENTRY);
    const offline = () => {
      throw new Error('offline');
    };
    const error = await replacing(Module, '_load', offline, () => failureOf(api.loadProver));
    expect(error.code).toBe('WASM_UNAVAILABLE');
    expect(error.message).toContain('the prover did not load (Error: offline)');
    expect(await api.loadProver()).toBe('simd128');
  });

  test('compiling is forbidden', async () => {
    const api = freshCopy(ENTRY);
    const refuse = () => Promise.reject(new WebAssembly.CompileError('refused'));
    const error = await replacing(WebAssembly, 'compile', refuse, () => failureOf(api.loadProver));
    expect(error.code).toBe('WASM_UNAVAILABLE');
    expect(error.message).toContain("add 'wasm-unsafe-eval'");
    expect(await api.loadProver()).toBe('simd128');
  });
});

describe('a proof that fails its own check', () => {
  /** As a miscompiled build would, the first `count` instances prove something false. */
  async function spoiling(count) {
    const watch = watchProver();
    const seeds = [];
    watch.intercept = (instance, run, [credential, length, , , , seed]) => {
      seeds.push(instance.memory().slice(seed, seed + 32));
      // This is the low byte of the signature's last coefficients, as the prover is about to read it.
      if (watch.instances.indexOf(instance) < count)
        instance.memory()[credential + length - 9] ^= 1;
      return run();
    };
    const api = freshCopy(ENTRY);
    return { api, watch, seeds, ...(await issued(api)) };
  }

  test('is made again on the scalar build, with a new seed, and that build is kept', async () => {
    const { api, watch, seeds, credential, info } = await spoiling(1);
    const presentation = await credential.present(policy);
    expect(watch.instances.map(({ calls }) => calls)).toEqual([1, 1]);
    expect(seeds[1]).not.toEqual(seeds[0]);
    expect(await api.loadProver()).toBe('scalar');
    expect((await api.verifyPresentation(presentation, info, policy)).ok).toBe(true);
  });

  test('is never handed out, and demotes no build if both fail', async () => {
    const { api, credential } = await spoiling(2);
    await expect(credential.present(policy)).rejects.toMatchObject({
      code: 'INTERNAL',
      message: expect.stringContaining('did not verify, and was not handed out'),
    });
    expect(await api.loadProver()).toBe('simd128');
  });
});

test('without a random source, no proof is made', async () => {
  const watch = watchProver();
  const { credential } = await issued(freshCopy(ENTRY));
  const stub = (bytes) => bytes;
  const error = await replacing(crypto, 'getRandomValues', stub, () =>
    failureOf(() => credential.present(policy)),
  );
  expect([error.code, watch.instances]).toEqual(['RANDOM_UNAVAILABLE', []]);
});
