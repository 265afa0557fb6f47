/** Only `js/engine/` sees the core's memory and operations, and it trusts no core untested. */

import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { watchAddon, watchWasm } from '../../bench/instruments/cores.js';
import { addonName } from '../../js/engine/addon-name.js';
import { Op } from '../../js/wasm/abi.js';
import { thrownBy } from '../support/errors.js';
import { freshCopy } from '../support/fresh.js';
import { ROOT } from '../support/install.js';

const require = createRequire(import.meta.url);
const addon = require(join(ROOT, 'native', addonName(process.platform, process.arch)));

const SOURCES = readdirSync(join(ROOT, 'js'), { recursive: true })
  .filter((path) => path.endsWith('.ts'))
  .map((path) => [path.replaceAll('\\', '/'), readFileSync(join(ROOT, 'js', path), 'utf8')]);

test.each([
  ["imports the signer's ABI or wasm", /from '[./]*wasm\/(?!prover\/)/],
  ['imports the workspace', /workspace\.js'/],
  ['runs a task in the workspace', /\bwithKey\(|engine(\(\))?\.use\(/],
])('only js/engine %s', (_, pattern) => {
  const folders = SOURCES.filter(([, text]) => pattern.test(text)).map(
    ([path]) => path.split('/')[0],
  );
  expect([...new Set(folders)]).toEqual(['engine']);
});

test("only js/credentials/prover imports the prover's glue or wasm", () => {
  const folders = SOURCES.filter(([, text]) => /from '[./]*wasm\/prover\//.test(text)).map(
    ([path]) => dirname(path),
  );
  expect([...new Set(folders)]).toEqual(['credentials/prover']);
});

test.each([
  ['other source', () => 'another hash'],
  ['a build that was given no hash', () => null],
  ['a version that had no hash', undefined],
])('an addon from %s is refused at load', (_, other) => {
  const { fingerprint } = addon;
  onTestFinished(() => void Object.assign(addon, { fingerprint }));
  addon.fingerprint = other;
  expect(thrownBy(() => freshCopy('zkdilithium/native'))).toMatchObject({
    code: 'NATIVE_UNAVAILABLE',
    message: expect.stringMatching(/built from its own source.*npm run build:native/),
  });
});

describe.each([
  ['zkdilithium', 'WASM_UNAVAILABLE', watchWasm],
  ['zkdilithium/native', 'NATIVE_UNAVAILABLE', () => watchAddon(addon)],
])('the self-test of %s', (entry, code, watch) => {
  test.each([
    ['accepts everything', Op.Verify, () => -1 >>> 1],
    ['rejects everything', Op.Verify, () => 0],
    ['does not sign', Op.Sign, () => 2340],
  ])('refuses a core that %s', (_, faulty, result) => {
    const cores = watch();
    onTestFinished(() => void cores.restore());
    cores.intercept = (run, op, argument) => (op === faulty ? result() : run(op, argument));
    const api = freshCopy(entry);
    expect(thrownBy(api.backend)).toMatchObject({
      code,
      message: expect.stringContaining('known-answer test'),
    });
    cores.intercept = undefined;
    expect(api.keygen().publicKey).toHaveLength(3104);
  });

  test('refuses batches, and only those, on a core that errs with more than two states', () => {
    const cores = watch();
    onTestFinished(() => void cores.restore());
    cores.intercept = (run, op, count) => (op === Op.Verify && count > 2 ? 15 : run(op, count));
    const key = freshCopy(entry).SigningKey.generate();
    const message = Uint8Array.of(7);
    const items = Array(3).fill({ signature: key.sign(message), message: Uint8Array.of(8) });
    expect(key.verifyingKey.verify(items[0].signature, message)).toBe(true);
    for (const batch of [
      () => key.verifyingKey.verifyBatch(items),
      () => key.signBatch([message]),
      () => key.signMuBatch([new Uint8Array(72)]),
    ]) {
      expect(thrownBy(batch)).toMatchObject({
        code: 'BACKEND_UNAVAILABLE',
        message: expect.stringContaining('known-answer test for batches'),
      });
    }
    cores.intercept = undefined;
    expect(key.verifyingKey.verifyBatch(items)).toEqual([false, false, false]);
  });
});
