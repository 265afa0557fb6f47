/** Runs the examples of the guide, and checks what they say they print. */

import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import * as privacyPass from 'zkdilithium/privacy-pass';
import * as zk from 'zkdilithium/zk';
import { exec, ROOT, remove, temporaryFolder } from '../support/install.js';
import { toHex } from '../support/vectors.js';
import { freePort, start, startRedis } from './processes.js';
import { key, seedOf } from './support.js';

const guide = readFileSync(join(ROOT, 'docs/privacy-pass.md'), 'utf8');
const examples = new Map(
  Array.from(guide.matchAll(/```js\n(?:\/\/ (\S+)\n)?(.*?)```/gs), ([, name, code]) => [
    name,
    code,
  ]),
);
const folder = temporaryFolder();
const PLAIN = { ...process.env, FORCE_COLOR: '0' };

beforeAll(async () => {
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(ROOT, join(folder, 'node_modules/zkdilithium'));
  symlinkSync(join(ROOT, 'node_modules/redis'), join(folder, 'node_modules/redis'));
  const ports = { 8001: await freePort(), 8002: await freePort() };
  for (const [name, code] of examples) {
    writeFileSync(
      join(folder, name),
      code.replace(/\b800[12]\b/g, (port) => ports[port]),
    );
  }
});
afterAll(() => remove(folder));

function expectItsOutput(name) {
  const lines = examples.get(name).match(/(?<=\/\/ prints: ).*/g);
  expect(exec(process.execPath, [name], folder, PLAIN).split('\n')).toEqual(lines);
}

test('every example is run below, and every export is described', () => {
  expect([...examples.keys()].join(' ')).toBe(
    'issuer.mjs origin.mjs client.mjs serve.mjs steps.mjs shared.mjs proof.mjs',
  );
  for (const name of Object.keys({ ...privacyPass, ...zk })) expect(guide).toContain(name);
});

test('the issuer, the origin and the client', async () => {
  for (const name of ['issuer.mjs', 'origin.mjs']) {
    onTestFinished((await start(process.execPath, [name], /listening/, { cwd: folder })).stop);
  }
  expectItsOutput('client.mjs');

  // Each 401 leaves the body unread, and this one is more than the sockets hold.
  const upload = readFileSync(join(folder, 'client.mjs'), 'utf8')
    .replace('{},', "{ method: 'POST', body: new Uint8Array(1e6) },")
    .replace(/^const response = .*/ms, 'for (let i = 0; i < 4; i++) { $& }');
  expect(upload).toMatch(/for \(.*POST/s);
  const printed = exec(process.execPath, ['--input-type=module', '-e', upload], folder, PLAIN);
  expect(printed.split('\n')).toEqual(Array(4).fill('200 welcome'));
});

test.each(['steps.mjs', 'proof.mjs'])('%s', expectItsOutput);

test('the origin on Redis remembers a token from one run to the next', async () => {
  const redis = await startRedis();
  onTestFinished(redis.stop);
  writeFileSync(join(folder, 'issuer.pub'), key.verifyingKey.toBytes());
  const script = `
    import { SigningKey } from 'zkdilithium';
    import { createTokenRequest } from 'zkdilithium/privacy-pass';
    import { origin, redis } from './shared.mjs';
    const key = SigningKey.fromBytes(Buffer.from('${toHex(key.toBytes())}', 'hex'));
    const { challenge } = await origin.challenge();
    const pending = await createTokenRequest(challenge, key.verifyingKey, { nonce: Buffer.alloc(32) });
    const token = await pending.finalize(key.signMu(pending.request.subarray(3)));
    console.log((await origin.redeem(token)).reason ?? 'accepted');
    redis.destroy();`;
  const env = { ...process.env, REDIS_URL: redis.url, ORIGIN_SECRET: toHex(seedOf(9)) };
  const run = () => exec(process.execPath, ['--input-type=module', '-e', script], folder, env);
  expect([run(), run()]).toEqual(['accepted', 'spent']);
});
