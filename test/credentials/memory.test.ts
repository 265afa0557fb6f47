/** The prover's memory: it keeps no secret, it stays small, and a cut-short call leaves no trace. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { watchWasm } from '../../bench/instruments/cores.js';
import { readInfo } from '../../js/credentials/info.js';
import { readPolicy } from '../../js/credentials/policy.js';
import { encodePolicy } from '../../js/credentials/policy-encoding.js';
import { createRunner } from '../../js/credentials/prover/instance.js';
import { freshCopy } from '../support/fresh.js';
import { ROOT } from '../support/install.js';
import { overflowing } from '../support/interrupt.js';
import { fromHex } from '../support/vectors.js';
import { PROOF_SEED, SECRET_NAMES, scan, VECTOR } from './secrets.js';
import {
  addonOf,
  crampedModule,
  credentialOf,
  failureOf,
  onlyWithBuild,
  policyWith,
  replacing,
  watchProver,
} from './support.js';

const ENTRY = 'zkdilithium/credentials';
const policy = policyWith({ bounds: { born: { max: '2008-12-25' } } });
const isWiped = (instance) => Buffer.alloc(instance.memory().length).equals(instance.memory());

const presentWithKnownSeed = (credential) =>
  replacing(
    crypto,
    'getRandomValues',
    (bytes) => Object.assign(bytes, PROOF_SEED),
    () => credential.present(policy),
  );

test.each(['simd128', 'scalar'])('%s keeps no secret, within 64 MiB', async (name) => {
  const watch = watchProver();
  const api = freshCopy(ENTRY);
  expect(await onlyWithBuild(name, api.loadProver)).toBe(name);
  await presentWithKnownSeed(await credentialOf(api, VECTOR));
  expect(watch.instances).toHaveLength(1);
  const memory = watch.instances[0].memory();
  expect(scan(memory)).toEqual({});
  expect(memory.length).toBeLessThanOrEqual(64 * 2 ** 20);
});

test("nor does the signer's core, which checks a credential", async () => {
  const cores = watchWasm();
  onTestFinished(() => void cores.restore());
  const api = freshCopy(ENTRY);
  const credential = await credentialOf(api, VECTOR);
  const memory = cores.memories.at(-1);
  expect(scan(memory())).toEqual({});

  // The control: halfway through, they are there.
  const found = [];
  cores.intercept = (run, op, argument) => {
    const before = memory().slice();
    const result = run(op, argument);
    found.push(...Object.keys(scan(Buffer.concat([before, memory()]))));
    return result;
  };
  api.Credential.fromBytes(credential.toBytes());
  expect(found).toEqual(expect.arrayContaining(['secret', 'k', 'signature', 'z']));
});

test('a trap wipes the instance; until then the scanner does find each secret', async () => {
  const watch = watchProver();
  const api = freshCopy(ENTRY);
  await replacing(WebAssembly, 'compile', async () => crampedModule(), api.loadProver);
  let found: object;
  watch.intercept = (instance, run) => {
    try {
      return run();
    } finally {
      found = scan(instance.memory());
    }
  };
  const credential = await credentialOf(api, VECTOR);
  const error = await failureOf(() => presentWithKnownSeed(credential));
  expect(error).toMatchObject({ code: 'INTERNAL', cause: expect.any(WebAssembly.RuntimeError) });
  expect(Object.keys(found)).toEqual(expect.arrayContaining(SECRET_NAMES));
  expect(isWiped(watch.instances[0])).toBe(true);

  // Verifying needs little memory, so it works on the next instance of the same module.
  const presentation = await (await credentialOf(freshCopy(ENTRY), VECTOR)).present(policy);
  expect((await api.verifyPresentation(presentation, credential.info, policy)).ok).toBe(true);
});

describe('after a call that is cut short, the next gives the same bytes as ever', async () => {
  const credential = await credentialOf(freshCopy(ENTRY), VECTOR);
  const module = new WebAssembly.Module(readFileSync(join(ROOT, 'js/wasm/prover/simd128.wasm')));
  const encoded = encodePolicy(readPolicy(policyWith(), readInfo(credential.info, '')));
  const proving = ['present', credential.toBytes(), encoded, 0, PROOF_SEED];
  const presentation = createRunner(module)(proving);
  const verifying = ['verify', presentation, credential.info.toBytes(), encoded];
  const claims = createRunner(module)(verifying);

  test('which are those of the addon', async () => {
    expect(claims).toHaveLength(36);
    expect(Buffer.compare(await addonOf().present(...proving.slice(1)), presentation)).toBe(0);
  });

  test('by a timeout, which runs no catch', () => {
    const watch = watchProver();
    const run = createRunner(module);
    expect(run(verifying)).toEqual(claims);
    // The loop keeps the call from ending before the timeout, however fast the machine is.
    watch.intercept = (_, prove) => {
      for (;;) prove();
    };
    while (watch.instances.at(-1).calls === 0) {
      const call = () => runInNewContext('run(job)', { run, job: proving }, { timeout: 20 });
      expect(call).toThrow('timed out');
    }
    const cut = watch.instances.at(-1);
    expect(isWiped(cut)).toBe(false);
    watch.intercept = undefined;
    expect(Buffer.compare(run(proving), presentation)).toBe(0);
    expect([isWiped(cut), cut.calls]).toEqual([true, 1]);
  });

  test('by a full stack, at any depth', () => {
    const run = createRunner(module);
    const check = () => expect(run(verifying)).toEqual(claims);
    check();
    expect(overflowing(() => run(verifying), check, 8)).toBeGreaterThan(1);
  });
});

test('a panic in the addon is a rejection, and the next call works', async () => {
  const api = freshCopy('zkdilithium/credentials/native');
  const credential = await credentialOf(api, VECTOR);
  const { present } = addonOf();
  // The binding panics on a seed of another length, which only a fault of the package can bring.
  const faulty = (bytes, encoded, counter) => present(bytes, encoded, counter, fromHex('00'));
  const error = await replacing(addonOf(), 'present', faulty, () =>
    failureOf(() => credential.present(policy)),
  );
  expect(error).toMatchObject({ code: 'INTERNAL', message: expect.stringContaining('panicked') });
  const presentation = await credential.present(policy);
  expect((await api.verifyPresentation(presentation, credential.info, policy)).ok).toBe(true);
});

test('the copies that JavaScript gives the prover are wiped', async () => {
  const api = freshCopy('zkdilithium/credentials/native');
  const credential = await credentialOf(api, VECTOR);
  const spy = vi.fn(addonOf().present);
  await replacing(addonOf(), 'present', spy, () => credential.present(policy));
  const [[bytes, , , seed]] = spy.mock.calls;
  expect([bytes, seed]).toEqual([new Uint8Array(credential.toBytes().length), new Uint8Array(32)]);
});
