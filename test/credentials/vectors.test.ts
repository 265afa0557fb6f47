/** The credential vectors through the installed tarball, on every back end. */

import { createHash } from 'node:crypto';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { NATIVE_BACKENDS, WASM_BACKENDS } from '../support/backends.js';
import { installInto, remove, temporaryFolder } from '../support/install.js';
import { loadPresentations } from '../support/presentations.js';
import { fromHex, loadVectors, toHex } from '../support/vectors.js';
import {
  addonOf,
  credentialOf,
  failureOf,
  onlyWithBuild,
  policyWith,
  replacing,
  VECTORS,
} from './support.js';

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

const LISTS = loadVectors('revocations');

const openIssuer = (api, { seed, schema }) => api.CredentialIssuer.fromSeed(fromHex(seed), schema);

test('every revocation case is read', () => {
  expect([LISTS.tests.length, LISTS.refused.length, LISTS.namedTags.length]).toEqual([6, 5, 2]);
});

describe.each(backends)('lists on $label', ({ use }) => {
  test.each(LISTS.tests)('$id', (vector) =>
    use(async (api) => {
      const issuer = openIssuer(api, vector);
      const [issued, expires] = [vector.issued, vector.expires].map((at) => new Date(1000 * at));
      const made = await issuer.revocationList(vector.holders.map(fromHex), { issued, expires });
      expect(toHex(made.toBytes())).toBe(vector.list);

      const list = api.RevocationList.fromBytes(fromHex(vector.list), issuer.info);
      const size = new Set(vector.holders).size;
      expect([list.size, list.issued, list.expires]).toEqual([size, issued, expires]);
      const { request } = await api.requestCredential(issuer.info, {
        secret: fromHex(vector.secret),
      });
      expect(list.has(issuer.holderOf(request))).toBe(vector.revoked);
    }),
  );

  const CAUSES = {
    unsorted: 'has handles that are repeated or out of order',
    repeated: 'has handles that are repeated or out of order',
    'entry-of-2^60': 'has a handle of more than 60 bits',
    'top-limb-wraps-round-q': 'has a handle of more than 60 bits',
    'expires-before-it-is-issued': 'does not expire after it was issued',
  };
  test.each(LISTS.refused)('$id is refused', (vector) =>
    use(async (api) => {
      const { info } = openIssuer(api, vector);
      expect(
        await failureOf(() => api.RevocationList.fromBytes(fromHex(vector.list), info)),
      ).toMatchObject({
        code: 'INVALID_REVOCATION_LIST',
        message: `the revocation list ${CAUSES[vector.id]}`,
      });
    }),
  );
});

describe.each(provers)('sets, lists and named tags on $label', (prover) => {
  const turn = provers.indexOf(prover);
  const next = provers[(turn + 1) % provers.length];

  async function enrol(api, issuer, secret) {
    const pending = await api.requestCredential(issuer.info, { secret: fromHex(secret) });
    return pending.finalize(await issuer.issue(pending.request, { tier: 5 }));
  }

  test.each(LISTS.tests)('$id, verified on the next back end', (vector) =>
    prover.use(async (api) => {
      const issuer = openIssuer(api, vector);
      const credential = await enrol(api, issuer, vector.secret);
      const revoked = api.RevocationList.fromBytes(fromHex(vector.list), issuer.info);
      const policy = policyWith({ revoked, oneOf: { tier: [2, 5, 9] } });
      const proving = credential.present(policy);
      if (vector.revoked) return expect(proving).rejects.toMatchObject({ code: 'REVOKED' });
      const presentation = await proving;
      const verdict = await next.use((other) =>
        other.verifyPresentation(presentation, issuer.info, policy),
      );
      expect(verdict).toStrictEqual({ ok: true, attributes: {} });
    }),
  );

  test.each(LISTS.namedTags)('the tag for $id, under a key of its own', (vector) =>
    prover.use(async (api) => {
      const { secret, issuerName, audience, limit, scope, counter, tag } = vector;
      const issuer = api.CredentialIssuer.fromSeed(new Uint8Array(32).fill(turn), {
        tier: 'integer',
      });
      const policy = policyWith({ audience, limit, scope: fromHex(scope), issuerName });
      const presentation = await (await enrol(api, issuer, secret)).present(policy, { counter });
      const verify = (more) =>
        api.verifyPresentation(presentation, issuer.info, { ...policy, ...more });
      expect(await verify()).toStrictEqual({ ok: true, attributes: {}, tag: fromHex(tag) });
      for (const other of [undefined, issuerName.toUpperCase()]) {
        expect(await verify({ issuerName: other })).toEqual({ ok: false, reason: 'invalid-proof' });
      }
    }),
  );
});

const { valid, invalid } = loadPresentations();

describe.each(provers)('stored presentations on $label', ({ use }) => {
  test.each([...valid, ...invalid])('$id', (vector) =>
    use(async (api) => {
      const info = api.IssuerInfo.fromBytes(vector.info);
      const policy = { ...vector.policy };
      if (policy.revoked) policy.revoked = api.RevocationList.fromBytes(policy.revoked, info);
      const verdict = await api.verifyPresentation(vector.presentation, info, policy);
      expect(verdict).toStrictEqual(vector.verdict);
    }),
  );
});
