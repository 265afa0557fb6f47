import { cpSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';
import { expect, onTestFinished, test } from 'vitest';
import { exec, ROOT, remove, temporaryFolder } from '../support/install.js';

const MARKS = ['PrivateToken', 'private-token', 'zkdilithium token', 'zkdilithium:spent'];

/** The marks in all that an entry loads, even if nothing is shaken out. */
async function marksIn(file) {
  const input = fileURLToPath(new URL(`../../dist/${file}.js`, import.meta.url));
  const { output } = await build({ input, external: /\.wasm\b/, treeshake: false, write: false });
  return MARKS.filter((mark) => output[0].code.includes(mark));
}

test.each(['esm', 'cjs', 'workerd', 'edge-light'])(
  'the %s main entry has no Privacy Pass code',
  async (kind) => {
    const entries = [`${kind}/privacy-pass-linkable`, `${kind}/privacy-pass`];
    expect(new Set((await Promise.all(entries.map(marksIn))).flat())).toEqual(new Set(MARKS));
    expect(await marksIn(`${kind}/index`)).toEqual([]);
  },
);

/** The files of `dist/esm` that end up in a bundle of these exports of an entry. */
async function filesFor(entry, names = '*') {
  const code = `export ${names} from ${JSON.stringify(join(ROOT, `dist/esm/${entry}.js`))};`;
  const plugins = [
    {
      name: 'entry',
      resolveId: (id) => (id === 'entry' ? id : null),
      load: (id) => (id === 'entry' ? code : null),
    },
  ];
  const { output } = await build({ input: 'entry', plugins, external: /^node:/, write: false });
  return output.flatMap(({ moduleIds }) => moduleIds).join();
}

test('the prover is in no bundle of linkable tokens or Node adapters', async () => {
  expect(await filesFor('privacy-pass-unlinkable')).toMatch('chunk-prover-');
  for (const entry of ['privacy-pass', 'privacy-pass-linkable', 'privacy-pass-node']) {
    expect(await filesFor(entry)).not.toMatch(/prover|credentials/);
  }
});

test("an issuer and a client's enrolment work with the prover's files deleted", () => {
  const folder = temporaryFolder();
  onTestFinished(() => remove(folder));
  cpSync(join(ROOT, 'dist/esm'), folder, {
    recursive: true,
    filter: (path) => !path.endsWith('.ts'),
  });
  for (const name of readdirSync(folder))
    if (name.startsWith('chunk-prover-')) rmSync(join(folder, name));
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  const script = `
    import { CredentialIssuer, loadProver } from './credentials.js';
    import { memoryStore } from './privacy-pass.js';
    import { memoryWallet, obtainCredential, UnlinkableIssuer } from './privacy-pass-unlinkable.js';
    const keys = [CredentialIssuer.fromSeed(new Uint8Array(32), { tier: 'integer' })];
    const hooks = { account: () => 'member', attributes: () => ({ tier: 3 }) };
    const { name, fetch } = new UnlinkableIssuer({ name: 'a', keys, store: memoryStore(), ...hooks });
    const { tier } = await obtainCredential(name, { wallet: memoryWallet(), fetch });
    console.log(String(tier), await loadProver().catch(({ code }) => code));`;
  expect(exec(process.execPath, ['--input-type=module', '-e', script], folder)).toBe(
    '3 WASM_UNAVAILABLE',
  );
});
