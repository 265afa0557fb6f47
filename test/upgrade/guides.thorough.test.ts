/**
 * Follows the changelog on the programs of 0.1.0's guides. Each must then do what it did, and must
 * say what to write when any one of its steps is left out.
 */

import { describe, expect, onTestFinished, test } from 'vitest';
import { fetchWithToken } from 'zkdilithium/privacy-pass/linkable';
import { examplesOf } from '../privacy-pass/examples.js';
import { startRedis } from '../privacy-pass/processes.js';
import { seedOf } from '../privacy-pass/support.js';
import { toHex } from '../support/vectors.js';
import { findStep, followSteps } from './steps.js';

const SECRETS = { ISSUER_SEED: toHex(seedOf(1)), ORIGIN_SECRET: toHex(seedOf(9)) };

/** A step, and the advice that a program gets without it. */
const need = (pattern, advice) => ({ step: findStep(pattern), advice });
const ENTRY = need(/\/linkable'/, "import this from 'zkdilithium/privacy-pass/linkable'");
const AUTHORIZE = need(/authorize:/, 'authorize: () => true');
const MEMBERS = need(/account:/, /store: sqliteStore\(db\).*account|account.*store: sqliteStore/);
const STORE = need(/Origin\(\{\n.*store:/, 'sqliteStore(db)');
const ISSUER_URL = need(/issuerUrl:/, /issuerUrl.*revocation: false/);
const LISTS = need(/lists:/, /lists.*revocation: false/);
const SIGN_IN = need(/await obtainCredential/, 'obtainCredential(');
const SIGN_IN_WITHOUT_HTTP = need(/pp\.obtainCredential/, 'obtainCredential(');
const CONSENT = need(/maxRevoked/, /limit.*window.*maxRevoked/);
const WALLET_NAME = need(/indexedDbWallet/, "indexedDbWallet('zkdilithium')");
const RISKS = need(/acceptRisks/, "{ acceptRisks: ['restart', 'eviction'] }");
const PREFIX = need(/prefix:/, "{ prefix: 'app:zkdilithium:spent:' }");

/** What the changelog leaves to its reader: a database, and a way to tell who is signed in. */
const READERS_OWN = `
  import Database from 'better-sqlite3';
  const db = new Database(process.pid + '.db');
  const findMemberId = (request) => request.headers.get('authorization') ?? 'guest';\n`;

/** The message with which `attempt` fails, without the lines of source that Node prints beside it. */
async function readFailure(attempt) {
  try {
    await attempt();
    return 'it did not fail';
  } catch (error) {
    return `${error}`.match(/^\w*Error: .*/gm).at(-1);
  }
}

async function openGuide(page) {
  const guide = await examplesOf(`../test/upgrade/fixtures/0.1.0/guides/${page}`, SECRETS);
  const released = new Map(guide.codes);
  /**
   * Takes a program through all the steps that it `needs`. Before that, `attempt`, which by default
   * runs it, must fail without each.
   */
  async function upgrade(name, needs, attempt = () => guide.run(name), code = released.get(name)) {
    function follow(taken) {
      const steps = taken.map(({ step }) => step);
      const edited = followSteps(code, steps);
      guide.write(name, edited.includes('(db)') ? READERS_OWN + edited : edited);
    }
    for (const omitted of needs) {
      follow(needs.filter((other) => other !== omitted));
      expect(await readFailure(attempt), omitted.step).toMatch(omitted.advice);
    }
    follow(needs);
  }
  return {
    ...guide,
    upgrade,
    async upgradeAndServe(name, needs) {
      await upgrade(name, needs, () => guide.serve(name));
      await guide.serve(name);
    },
    async upgradeAndCheck(name, needs) {
      await upgrade(name, needs);
      guide.check(name);
    },
  };
}

describe('the README', async () => {
  const { names, check } = await openGuide('readme.md');
  test.each(names.split(' '))('%s needs no step', check);
});

describe('credentials', async () => {
  const { check, codes } = await openGuide('credentials.md');
  const today = await examplesOf('credentials.md');

  test.each(['present.mjs', 'limit.mjs', 'renew.mjs'])('%s needs no step', check);

  test.each(['page.mjs', 'prover-worker.mjs', 'own-worker.mjs'])(
    "%s is still the guide's, which the matrix runs in browsers",
    (name) => expect(today.codes.get(name)).toContain(codes.get(name)),
  );
});

describe('unlinkable tokens', async () => {
  const { upgrade, upgradeAndServe, upgradeAndCheck, write, run } =
    await openGuide('privacy-pass.md');

  test('the issuer, the origin, the client and the page', async () => {
    await upgradeAndServe('issuer.mjs', [MEMBERS]);
    await upgradeAndServe('origin.mjs', [STORE, ISSUER_URL]);
    await upgradeAndCheck('client.mjs', [SIGN_IN, CONSENT]);

    // Node has no IndexedDB, so the page gets as far as opening its wallet.
    write('package.json', '{ "type": "module" }');
    write(
      'open-page.mjs',
      `globalThis.indexedDB = { open(name) { console.log(name); process.exit(); } };
      await (await import('./page.js')).visit('/');`,
    );
    await upgrade('page.js', [WALLET_NAME, CONSENT], () => run('open-page.mjs'));
    expect(run('open-page.mjs')).toBe('zkdilithium');
  });

  test('the steps without HTTP', () =>
    upgradeAndCheck('steps.mjs', [MEMBERS, STORE, LISTS, SIGN_IN_WITHOUT_HTTP, CONSENT]));
});

describe('linkable tokens', async () => {
  const { upgradeAndServe, upgradeAndCheck, check } = await openGuide('linkable-tokens.md');

  test('the issuer, the origin and the clients', async () => {
    await upgradeAndServe('issuer.mjs', [ENTRY]);
    await upgradeAndServe('origin.mjs', [ENTRY]);
    await upgradeAndCheck('client.mjs', [ENTRY]);
    await upgradeAndCheck('later.mjs', [ENTRY]);
  });

  test('the steps without HTTP', () => upgradeAndCheck('steps.mjs', [ENTRY]));
  test('the inputs for a prover need no step', () => check('proof.mjs'));
});

describe('deployment', async () => {
  const { upgrade, ports, write, serve, run } = await openGuide('deployment.md');
  /** The guide leaves this file to its reader. */
  const roles = (more = '') => `
    import { SigningKey } from 'zkdilithium';
    import { createTokenRequest, Issuer, Origin } from 'zkdilithium/privacy-pass';
    const key = SigningKey.fromSeed(new Uint8Array(32));
    const keys = [key.verifyingKey];
    export const issuer = new Issuer({ name: 'issuer.example', keys: [key], basePath: '/api/pp' });
    export const origin = new Origin({ name: '127.0.0.1:8002', issuerName: issuer.name, keys, ${more} });`;

  test.each(['hono.mjs', 'express.mjs'])('%s', async (name) => {
    const url = `http://127.0.0.1:${ports[8002]}`;
    const issuers = [{ name: 'issuer.example', url: `${url}/api/pp` }];
    async function visit() {
      const stop = await serve(name);
      const visiting = fetchWithToken(`${url}/members/news`, {}, { issuers });
      return visiting.then((response) => response.text()).finally(stop);
    }
    await upgrade('roles.mjs', [ENTRY, AUTHORIZE], visit, roles());
    expect(await visit()).toBe('welcome');
  });

  const confine = ['--user', 'app', 'on', '>password', '~app:*', '+@all'];
  test.each([
    ['set up as the guide said', [], [], ''],
    [
      'that may lose records',
      [RISKS],
      ['--appendonly', 'no', '--maxmemory-policy', 'allkeys-lru'],
      '',
    ],
    ['whose user is confined to a prefix', [PREFIX], confine, 'app:password@'],
  ])('an origin on a Redis %s remembers a token', async (_, needs, settings, user) => {
    const redis = await startRedis(...settings);
    onTestFinished(redis.stop);
    write(
      'redeem.mjs',
      `import { redis, shared } from './shared.mjs';
      ${followSteps(roles('...shared'), [ENTRY.step])}
      const { challenge } = await origin.challenge();
      const pending = await createTokenRequest(challenge, keys[0], { nonce: Buffer.alloc(32) });
      const token = await pending.finalize(await issuer.issue(pending.request));
      const { reason, cause } = await origin.redeem(token);
      if (cause) throw cause;
      console.log(reason ?? 'accepted');
      redis.destroy();`,
    );
    const redeem = () => run('redeem.mjs', { REDIS_URL: redis.url.replace('//', `//${user}`) });
    await upgrade('shared.mjs', needs, redeem);
    expect([redeem(), redeem()]).toEqual(['accepted', 'spent']);
  });
});
