/** Runs the examples of the guides. */

import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import * as privacyPass from 'zkdilithium/privacy-pass';
import * as linkable from 'zkdilithium/privacy-pass/linkable';
import * as node from 'zkdilithium/privacy-pass/node';
import * as unlinkable from 'zkdilithium/privacy-pass/unlinkable';
import * as zk from 'zkdilithium/zk';
import { remove } from '../support/install.js';
import { openDatabase } from '../support/sqlite.js';
import { toHex } from '../support/vectors.js';
import { examplesOf, pageOf } from './examples.js';
import { startRedis } from './processes.js';
import { seedOf } from './support.js';

const SECRETS = { ISSUER_SEED: toHex(seedOf(1)) };

test('every export is described', () => {
  const text = ['privacy-pass.md', 'members.md', 'linkable-tokens.md', 'deployment.md', 'api.md']
    .map(pageOf)
    .join();
  for (const name of Object.keys({ ...privacyPass, ...linkable, ...unlinkable, ...node, ...zk }))
    expect(text).toContain(name);
});

describe('unlinkable tokens', async () => {
  const { folder, names, serve, check, run } = await examplesOf('privacy-pass.md', SECRETS);

  test('every example is run below', () => {
    expect(names).toBe('issuer.mjs origin.mjs client.mjs steps.mjs');
  });

  test('the issuer, the origin and the client, whose second wallet gets nothing', async () => {
    await serve('issuer.mjs');
    await serve('origin.mjs');
    check('client.mjs');
    const records = openDatabase(join(folder, 'private/origin.db')).prepare(
      'SELECT id FROM zkdilithium_spent',
    );
    expect(new Set(records.all().map(({ id }) => id.split(':')[0]))).toEqual(
      new Set(['tag', 'pass']),
    );
    remove(join(folder, 'wallet.json'));
    expect(() => run('client.mjs')).toThrow(
      'no credential from issuer.example: it answered with status 403: this account has all its devices',
    );
  });

  test.each(['steps.mjs'])('%s', check);
});

describe('members', async () => {
  const { names, check } = await examplesOf('members.md', SECRETS);

  test('every example is run below', () => {
    expect(names).toBe('library.mjs revoke.mjs schema.mjs load.mjs link.mjs');
  });

  test.each(['revoke.mjs', 'schema.mjs', 'load.mjs', 'link.mjs'])('%s', check);
});

describe('linkable tokens', async () => {
  const { names, serve, check } = await examplesOf('linkable-tokens.md', SECRETS);

  test('every example is run below', () => {
    expect(names).toBe('issuer.mjs origin.mjs client.mjs steps.mjs later.mjs');
  });

  test('the issuer, which may restart, the origin and the clients', async () => {
    const stopIssuer = await serve('issuer.mjs');
    await serve('origin.mjs');
    check('client.mjs');
    await stopIssuer();
    await serve('issuer.mjs');
    check('later.mjs');
  });

  test.each(['steps.mjs'])('%s', check);
});

describe('deployment', async () => {
  const { names, ports, write, serve, run } = await examplesOf('deployment.md', SECRETS);
  const roles = (more = '') => `
    import { SigningKey } from 'zkdilithium';
    import { createTokenRequest, Issuer, Origin } from 'zkdilithium/privacy-pass/linkable';
    const key = SigningKey.fromSeed(new Uint8Array(32));
    const keys = [key.verifyingKey];
    export const issuer = new Issuer({ name: 'issuer.example', keys: [key], basePath: '/api/pp', authorize: () => true });
    export const origin = new Origin({ name: '127.0.0.1:8002', issuerName: issuer.name, keys, ${more} });`;

  test('every example is run below', () => {
    expect(names).toBe('hono.mjs express.mjs shared.mjs');
  });

  test.each(['hono.mjs', 'express.mjs'])('%s', async (name) => {
    write('roles.mjs', roles());
    await serve(name);
    const url = `http://127.0.0.1:${ports[8002]}`;
    const issuers = [{ name: 'issuer.example', url: `${url}/api/pp` }];
    const response = await linkable.fetchWithToken(`${url}/members/news`, {}, { issuers });
    expect(await response.text()).toBe('welcome');
    expect(response.headers.get('access-control-allow-origin')).toBe('*');
    expect((await fetch(`${url}/members/news`)).status).toBe(401);
  });

  test('an origin on Redis remembers a token from one run to the next', async () => {
    const redis = await startRedis();
    onTestFinished(redis.stop);
    write(
      'redeem.mjs',
      `import { redis, store } from './shared.mjs';
      ${roles('store')}
      const { challenge } = await origin.challenge();
      const pending = await createTokenRequest(challenge, keys[0], { nonce: Buffer.alloc(32) });
      const token = await pending.finalize(await issuer.issue(pending.request));
      console.log((await origin.redeem(token)).reason ?? 'accepted');
      redis.destroy();`,
    );
    const redeem = () => run('redeem.mjs', { REDIS_URL: redis.url });
    expect([redeem(), redeem()]).toEqual(['accepted', 'spent']);
  });
});
