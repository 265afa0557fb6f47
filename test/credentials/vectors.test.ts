/** The credential vectors through the installed tarball, on every back end. */

import { createHash } from 'node:crypto';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { NATIVE_BACKENDS, WASM_BACKENDS } from '../support/backends.js';
import { installInto, remove, temporaryFolder } from '../support/install.js';
import { fromHex, toHex } from '../support/vectors.js';
import { addonOf, credentialOf, onlyWithBuild, policyWith, replacing, VECTORS } from './support.js';

const folder = temporaryFolder();
afterAll(() => remove(folder));
installInto(folder);
const require = createRequire(join(folder, 'user.js'));
const addon = addonOf(require);

/** A copy of an entry that has chosen its back ends. */
async function loaded(entry) {
  for (const path of Object.keys(require.cache)) {
    if (path.startsWith(folder) && path.endsWith('.js')) delete require.cache[path];
  }
  const api = require(entry);
  await api.loadProver();
  return api;
}

const backends = [];
for (const name of WASM_BACKENDS) {
  const api = await onlyWithBuild(name, () => loaded('zkdilithium/credentials'));
  backends.push({ label: `wasm ${name}`, name, use: (action) => action(api) });
}
for (const name of NATIVE_BACKENDS) {
  const entry = 'zkdilithium/credentials/native';
  const api = await replacing(
    addon,
    'backends',
    () => [name],
    () => loaded(entry),
  );
  const use = (action) => {
    addon.avoidAvx2(name === 'scalar');
    return action(api);
  };
  backends.push({ label: `native ${name}`, name, use });
}

// The prover has no build for relaxed SIMD, and on Arm its native build always uses NEON.
const provers = backends.filter(
  ({ label }) =>
    label !== 'wasm relaxed-simd' && !(label === 'native scalar' && process.arch === 'arm64'),
);

// The package under test must be the installed one, and every case must have been read.
beforeAll(() => {
  expect(require.resolve('zkdilithium/credentials').startsWith(folder)).toBe(true);
  expect(VECTORS).toHaveLength(11);
});

describe.each(backends)('issuing on $label', ({ use }) => {
  test.each(VECTORS)('$id', (vector) =>
    use(async (api) => {
      const issuer = api.CredentialIssuer.fromSeed(fromHex(vector.seed), vector.schema);
      const info = api.IssuerInfo.fromBytes(issuer.info.toBytes());
      expect(toHex(info.id)).toBe(vector.issuerId);
      expect(info.schema).toEqual(vector.schema);

      const pending = await api.requestCredential(info, { secret: fromHex(vector.secret) });
      expect(toHex(pending.request)).toBe(vector.request);
      const credential = await pending.finalize(fromHex(vector.response));
      const bytes = credential.toBytes();
      expect(createHash('sha256').update(bytes).digest('hex')).toBe(vector.credentialSha256);
      expect(api.Credential.fromBytes(bytes).attributes).toEqual(vector.attributes);

      // The signature is hedged, so all that can be known of it is that it verifies.
      const response = await issuer.issue(pending.request, vector.attributes);
      expect(toHex(response.subarray(0, -2340))).toBe(vector.response.slice(0, -2 * 2340));
      expect((await pending.finalize(response)).attributes).toEqual(vector.attributes);
    }),
  );
});

describe.each(provers)('presenting on $label', (prover) => {
  const turn = provers.indexOf(prover);

  test('it is that back end', async () => {
    expect(await prover.use((api) => api.loadProver())).toBe(prover.name);
  });

  test.each(VECTORS)('$id, verified on every back end', async (vector) => {
    // Between them, the back ends use each counter, and hide, show and bound each attribute.
    const [counter, tag] = Object.entries(vector.tags)[turn % 3];
    const [shown, bounds] = [{}, {}];
    for (const [index, [name, value]] of Object.entries(vector.attributes).entries()) {
      const mode = (index + turn) % 3;
      const hasOrder = ['integer', 'date'].includes(vector.schema[name]);
      if (mode === 1) shown[name] = value;
      if (mode === 2 && hasOrder) bounds[name] = { min: value, max: value };
    }
    const { audience, limit } = vector;
    const show = Object.keys(shown);
    const policy = policyWith({ audience, limit, scope: fromHex(vector.scope), show, bounds });

    const credential = await prover.use((api) => credentialOf(api, vector));
    const presentation = await prover.use(() =>
      credential.present(policy, { counter: Number(counter) }),
    );
    expect(presentation.length).toBeLessThanOrEqual(72_000);
    expect(presentation.buffer.byteLength).toBe(presentation.length);
    for (const { label, use } of provers) {
      const verdict = await use((api) =>
        api.verifyPresentation(presentation, credential.info, policy),
      );
      expect(verdict, label).toStrictEqual({ ok: true, attributes: shown, tag: fromHex(tag) });
    }
  });
});
