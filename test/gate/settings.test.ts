/** A mistake in the gate's settings stops it, and the message names the field. */

import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readSettings } from '../../js/cli/gate/settings.js';
import { cli } from '../cli/support.js';
import { startRedis } from '../privacy-pass/processes.js';
import { startGate, startUpstream } from './support.js';

const GUIDE = JSON.parse(/```json\n(.*?)```/s.exec(readFileSync('docs/gate.md', 'utf8'))[1]);
const read = (change) =>
  readSettings(JSON.parse(JSON.stringify({ ...GUIDE, ...change })), '/etc/gate');

test("the guide's settings, with the defaults", () => {
  expect(read({})).toMatchObject({
    listen: { host: '127.0.0.1', port: 8080 },
    monitor: undefined,
    issuerUrl: 'https://library.example',
    store: { sqlite: resolve('/etc/gate/gate.db') },
    passLifetime: 0,
  });
});

test.each([
  ['8080', '127.0.0.1'],
  ['0.0.0.0:8080', '0.0.0.0'],
  ['[::1]:8080', '::1'],
])('listen may be %j', (listen, host) => {
  expect(read({ listen }).listen).toEqual({ host, port: 8080 });
});

test.each(['NFC', 'NFD'])('an open path may be typed as it is shown, in %s', (form) => {
  const { open } = read({ open: ['/café menu/*'.normalize(form)] });
  expect(open.map(({ path }) => path)).toEqual(['/caf%C3%A9%20menu/', '/cafe%CC%81%20menu/']);
});

test('with a pin, the issuer may be on plain http', () => {
  const pinned = { issuerUrl: 'http://library:8001', pin: ['0'.repeat(64)] };
  expect(read(pinned)).toMatchObject(pinned);
});

const REQUIRED = [
  'name',
  'listen',
  'upstream',
  'issuerName',
  'policy',
  'limit',
  'window',
  'wallets',
];
const BAD_OPEN = [
  'about',
  '',
  '*',
  '/a*',
  '/*.css',
  '/a/**',
  '/a?b=1',
  '/a/../*',
  '/a%2fb',
  '/a\\b',
  '/a#b',
];

test.each([
  ...REQUIRED.map((field) => [{ [field]: undefined }, `${field} is missing: write "${field}": `]),
  [{ opne: [] }, 'settings.opne is not one of { name, listen,'],
  [{ name: 'https://archive.example' }, 'name must be an ASCII host'],
  [{ name: '127.1' }, 'name must be a host as a browser writes it'],
  ...[65536, 80.5, 'localhost', ':80', [80], null].map((listen) => [
    { listen },
    'listen must be a port',
  ]),
  [{ monitor: true }, 'monitor must be a port'],
  ...['localhost:3000', 'http://a.example/b', 'http://me:pw@a.example'].map((upstream) => [
    { upstream },
    'upstream must be a URL with no path or user',
  ]),
  [{ upstream: 'http://localhost:8080' }, 'upstream has the port of listen'],
  [{ issuerUrl: 'http://library.example' }, 'issuerUrl must be an https URL'],
  [{ pin: ['abc'] }, 'pin[0] must be 32 bytes, or 64 hex digits'],
  [{ pin: [] }, 'pin must not be empty'],
  [{ policy: { shows: [] } }, 'policy.shows is not one of'],
  [{ policy: { wallets: [] } }, 'policy.wallets is not one of'],
  [{ policy: { bounds: { born: { max: 'today-18' } } } }, 'policy.bounds.born.max must be today'],
  [{ policy: null }, 'policy must be an object'],
  [{ limit: '10' }, 'limit must be a number'],
  [{ window: 86401 }, 'window must be an integer from 1 to 86400'],
  [{ passLifetime: -1 }, 'passLifetime must be an integer'],
  [{ refresh: 0 }, 'refresh must be an integer'],
  [{ timeout: null }, 'timeout must be a number'],
  [{ wallets: [] }, 'wallets must not be empty'],
  [{ wallets: ['http://wallet.example'] }, 'wallets[0] must be the https URL'],
  [{ open: '/' }, 'open must be an array'],
  ...BAD_OPEN.map((entry) => [{ open: ['/', entry] }, 'open[1] must be a page such as']),
  [{ open: ['/*'] }, 'open[0] would leave nothing protected'],
  [{ refusalPage: '' }, 'refusalPage must not be empty'],
  [{ store: 'gate.db' }, 'store must be an object'],
  [{ store: { file: 'a' } }, 'store.file is not one of'],
  [{ store: { sqlite: 'a', redis: 'redis://a' } }, 'store takes sqlite or redis'],
  [{ store: { prefix: 'a' } }, 'store.prefix needs store.redis'],
  [{ store: { redis: 'localhost:6379' } }, 'store.redis must be a URL'],
  [{ store: { redis: 'redis://a', acceptRisks: ['all'] } }, 'store.acceptRisks[0] must be'],
])('%j', (change, message) => {
  expect(() => read(change)).toThrow(message);
});

test.each([
  ['gate', 'gate needs --config'],
  ['gate --config a.json b.json', 'gate takes no FILE'],
  ['gate --config a.json --key a.key', 'gate takes no --key'],
  ['sign --key a.key --config a.json file', 'sign takes no --config'],
  ['gate --config lost.json', 'lost.json: no such file'],
  ['gate --config a.pub', 'a.pub: settings.kty is not one of'],
])('%s', (line, message) => {
  expect(cli(line)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

test('only its own command loads the gate', () => {
  const report = 'process.on("exit", () => console.log(process.moduleLoadList.join("\\n")))';
  const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(report)}` };
  const loadsHttp = (line) => /^NativeModule http$/m.test(cli(line, { env }).stdout);
  expect(['verify --key a.pub file', 'gate --config lost.json'].map(loadsHttp)).toEqual([
    false,
    true,
  ]);
});

describe('what only a start can show', () => {
  async function expectFailure(change, message) {
    const upstream = await startUpstream((_, outgoing) => outgoing.writeHead(404).end());
    const failure = await startGate({ upstream: upstream.url, ...change(upstream) }).catch(String);
    expect(failure).toMatch(/status 2: (.*\n)*zkdilithium: \S+gate.json: /);
    expect(failure).toMatch(message);
    return failure;
  }

  test.each([
    [/policy.show .*"age"/, () => ({ policy: { show: ['age'] } })],
    [/: wallets names archive.example itself/, () => ({ wallets: ['https://archive.example/w'] })],
    [/issuerUrl: .*404/, ({ url }) => ({ issuerUrl: url })],
    [/issuerUrl: .*none of the pinned keys/, () => ({ pin: ['0'.repeat(64)] })],
    [/monitor: address already in use/, ({ port }) => ({ monitor: port })],
    [/store.sqlite: .*no such file/, () => ({ store: { sqlite: 'lost/gate.db' } })],
  ])('%s', (message, change) => expectFailure(change, message));

  test('a Redis that may forget, or that refuses the password', async () => {
    const redis = await startRedis('--appendonly', 'no', '--requirepass', 'sesame');
    onTestFinished(redis.stop);
    const signIn = (password) => () => ({
      store: { redis: redis.url.replace('//', `//:${password}@`) },
    });
    await expectFailure(signIn('sesame'), /appendonly yes.*"acceptRisks": \["restart"\] in store/);
    expect(await expectFailure(signIn('barley'), /store.redis: WRONGPASS/)).not.toContain('barley');
  });
});
