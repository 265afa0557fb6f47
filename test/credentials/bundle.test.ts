/** What a bundler takes along for each kind of program. */

import { readFileSync } from 'node:fs';
import { build } from 'rolldown';
import { expect, test } from 'vitest';
import { PROOF_TARGETS, proverDownloads } from '../../bench/proof-footprint.js';
import { ROOT } from '../support/install.js';

/** The package carries a build as hex. These bytes reach well past the header that all wasm shares. */
const PROVER_START = readFileSync(`${ROOT}js/wasm/prover/scalar.wasm`).toString('hex', 0, 1000);

/** Whether the bundle of some exports holds the prover's wasm, its glue, and any credential code. */
async function inspectBundle(names, file, treeshake = true) {
  const code = `export ${names} from '${ROOT}dist/${file}.js';`;
  const program = { name: 'program', resolveId: (id) => (id === 'main' ? id : null) };
  const { output } = await build({
    input: 'main',
    plugins: [{ ...program, load: (id) => (id === 'main' ? code : null) }],
    external: /\.wasm\b/,
    treeshake,
    write: false,
  });
  const text = output.map((chunk) => chunk.code).join();
  return {
    wasm: text.includes(PROVER_START) || /prover-\w+\.wasm/.test(text),
    glue: text.includes('passArray8ToWasm0'),
    credentials: /zkdilithium (attribute|holder key)/.test(text),
  };
}

test.each(['esm', 'workerd', 'edge-light'])('in the %s build', async (kind) => {
  const [everything, nothing] = [true, false].map((is) => ({
    wasm: is,
    glue: is,
    credentials: is,
  }));
  expect(await inspectBundle('*', `${kind}/credentials`)).toEqual(everything);
  expect(await inspectBundle('*', `${kind}/index`, false)).toEqual(nothing);
  const issuer = await inspectBundle('{ CredentialIssuer, IssuerInfo }', `${kind}/credentials`);
  expect(issuer).toEqual({ ...nothing, credentials: true });
  const worker = await inspectBundle('{ serveProver }', `${kind}/credentials-worker`);
  expect(worker).toEqual({ ...nothing, glue: true });
});

test('a page that presents downloads no more than its budget under Brotli, the signer included', async () => {
  const downloads = await proverDownloads();
  expect(downloads).toHaveLength(2);
  for (const { brotliBytes } of downloads) {
    expect(brotliBytes).toBeLessThanOrEqual(PROOF_TARGETS.brotliBytes);
  }
});
