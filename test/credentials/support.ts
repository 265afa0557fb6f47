/** A sample credential, and ways to choose and to watch what runs it. */

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { addonName } from '../../js/engine/addon-name.js';
import { ROOT } from '../support/install.js';
import { fromHex, loadVectors } from '../support/vectors.js';

export const { tests: VECTORS } = loadVectors('credentials');
export const ENTRIES = ['zkdilithium/credentials', 'zkdilithium/credentials/native'];

export const SEED = new Uint8Array(32).fill(7);
export const SCHEMA = { born: 'date', country: 'text', member: 'boolean', tier: 'integer' };
export const ATTRIBUTES = { born: '1990-05-17', country: 'NZ', member: true, tier: 3 };

export const policyWith = (more = {}) => ({
  audience: 'shop.example',
  nonce: new Uint8Array(16).fill(1),
  ...more,
});

export async function issued(api, schema = SCHEMA, attributes = ATTRIBUTES) {
  const issuer = api.CredentialIssuer.fromSeed(SEED, schema);
  const pending = await api.requestCredential(issuer.info);
  const response = await issuer.issue(pending.request, attributes);
  const credential = await pending.finalize(response);
  return { issuer, info: issuer.info, pending, response, credential };
}

export async function credentialOf(api, { seed, schema, secret, response }) {
  const { info } = api.CredentialIssuer.fromSeed(fromHex(seed), schema);
  const pending = await api.requestCredential(info, { secret: fromHex(secret) });
  return pending.finalize(fromHex(response));
}

/** What a call throws, or what its promise rejects with. */
export async function failureOf(action) {
  try {
    await action();
  } catch (error) {
    return error;
  }
  throw new Error('the call did not fail');
}

export const changed = (bytes, at, value = bytes.at(at) ^ 1) => bytes.with(at, value);

const ownRequire = createRequire(import.meta.url);

export const addonOf = (require = ownRequire) =>
  require(
    join(
      dirname(require.resolve('zkdilithium/package.json')),
      'native',
      addonName(process.platform, process.arch),
    ),
  );

/** Gives `object` another `key` until `action` has settled. */
export async function replacing(object, key, value, action) {
  const original = object[key];
  object[key] = value;
  try {
    return await action(original);
  } finally {
    object[key] = original;
  }
}

/** Runs `action` on an engine that compiles none of the signer's builds but `name`. */
export function onlyWithBuild(name, action) {
  const { Module } = WebAssembly;
  const [wanted, probe] = [name, 'probes/fused'].map((file) =>
    readFileSync(join(ROOT, `js/wasm/${file}.wasm`)),
  );
  function Choosy(bytes) {
    if (wanted.equals(bytes) || probe.equals(bytes)) return new Module(bytes);
    throw new WebAssembly.CompileError('unknown opcode');
  }
  return replacing(WebAssembly, 'Module', Choosy, action);
}

/**
 * Watches the prover's wasm instances until the test ends. While `intercept` is set, each call of
 * `present` goes through it, with the instance's record and a function that makes the real call.
 */
export function watchProver() {
  const { Instance } = WebAssembly;
  const watch = { instances: [], intercept: undefined };
  WebAssembly.Instance = function Watched(module, imports) {
    const instance = new Instance(module, imports);
    const { exports } = instance;
    if (!exports.present) return instance;
    const record = { memory: () => new Uint8Array(exports.memory.buffer), calls: 0 };
    watch.instances.push(record);
    const present = (...args) => {
      record.calls++;
      const run = () => exports.present(...args);
      return watch.intercept ? watch.intercept(record, run, args) : run();
    };
    return { exports: { ...exports, present } };
  };
  onTestFinished(() => void Object.assign(WebAssembly, { Instance }));
  return watch;
}

/** The prover's SIMD build with at most 8 MiB of memory, so that it traps in the middle of a proof. */
export function crampedModule() {
  const wasm = readFileSync(join(ROOT, 'js/wasm/prover/simd128.wasm'));
  // Its memory section: the id, 3 bytes, 1 memory, no maximum, and under 128 pages to start with.
  const at = wasm.indexOf(Uint8Array.of(5, 3, 1, 0));
  const section = Uint8Array.of(5, 4, 1, 1, wasm[at + 4], 127);
  return new WebAssembly.Module(
    Buffer.concat([wasm.subarray(0, at), section, wasm.subarray(at + 5)]),
  );
}
