/** The check that the committed wasm, and the addon, come from today's source. */

import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { exec, ROOT, remove, temporaryFolder } from '../support/install.js';

const copy = temporaryFolder();
afterAll(() => remove(copy));
for (const path of ['Cargo.toml', 'Cargo.lock', 'package.json', 'crate', 'js', 'scripts']) {
  const filter = (source) => !/fuzz.(target|corpus)$/.test(source);
  cpSync(join(ROOT, path), join(copy, path), { recursive: true, filter });
}
symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'), 'junction');

const PRINT = `import { addonFingerprint } from './scripts/lib/fingerprint.js';
  import { WASM_MODULES, wasmFingerprint } from './scripts/lib/wasm-modules.js';
  console.log(wasmFingerprint(WASM_MODULES.signer), addonFingerprint());`;
const fingerprints = () =>
  exec(process.execPath, ['--import=tsx', '--input-type=module', '-e', PRINT], copy).split(' ');
const original = fingerprints();

/** Edits a file of the copy until the test ends. */
function edit(path, change) {
  const before = readFileSync(join(copy, path), 'latin1');
  onTestFinished(() => writeFileSync(join(copy, path), before, 'latin1'));
  expect(change(before)).not.toBe(before);
  writeFileSync(join(copy, path), change(before), 'latin1');
}

const longer = (text) => `${text}\n`;
const crlf = (text) => text.replaceAll('\n', '\r\n');
const unwinding = (text) => text.replace('panic = "abort"', 'panic = "unwind"');

test.each([
  ['crate/core/src/lib.rs', longer, { wasm: true, addon: true }],
  ['crate/node/src/lib.rs', longer, { wasm: false, addon: true }],
  ['js/wasm/scalar.wasm', longer, { wasm: true, addon: false }],
  ['Cargo.toml', unwinding, { wasm: true, addon: false }],
  ['crate/model/src/lib.rs', longer, { wasm: false, addon: false }],
  ['crate/core/src/lib.rs', crlf, { wasm: false, addon: false }],
])('an edit of %s (%o) outdates %o', (path, change, outdated) => {
  edit(path, change);
  const [wasm, addon] = fingerprints();
  expect({ wasm: wasm !== original[0], addon: addon !== original[1] }).toEqual(outdated);
});

test('npm test stops at stale wasm, and says what to run', () => {
  edit('crate/wasm/src/lib.rs', longer);
  const args = ['--import=tsx', 'scripts/test.ts'];
  const { status, stderr } = spawnSync(process.execPath, args, { cwd: copy, encoding: 'utf8' });
  expect(stderr).toContain("older than its source. Run 'npm run build:wasm -- signer'");
  expect(status).toBe(1);
});
