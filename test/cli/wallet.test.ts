/** `zkdilithium wallet`. The matrix runs what it writes in browsers. */

import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, cwd, read, write } from './support.js';

const CONSENT = { show: ['branch'], limit: 10, window: 86400, maxRevoked: 1000 };
const ISSUER = {
  name: 'library.example',
  pin: ['ab'.repeat(32)],
  title: 'Bibliothèque',
  signIn: 'https://library.example/account',
};
const PARTNER = { title: 'The News', allow: CONSENT };
const SETTINGS = {
  url: 'https://wallet.example',
  issuers: [ISSUER],
  partners: { 'news.example': PARTNER, 'news.localhost:8003': PARTNER },
};
const RUN = 'wallet --config wallet.json --out site';

const withIssuer = (fields) => ({ issuers: [{ ...ISSUER, ...fields }] });
const withPartner = (fields, name = 'news.example') => ({
  partners: { [name]: { ...PARTNER, ...fields } },
});
const readSite = () =>
  Object.fromEntries(fs.readdirSync(join(cwd, 'site')).map((name) => [name, read(`site/${name}`)]));

function build(text = JSON.stringify(SETTINGS)) {
  write('wallet.json', text);
  expect(cli(RUN)).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('https://wallet.example/'),
  });
  return readSite();
}

test('it writes a page that may reach only the listed hosts, and a service worker with all its files', () => {
  const site = build();
  const [page, worker] = [site['index.html'], site['service-worker.js']];
  expect(/Policy" content="(.*?)"/.exec(page)[1].split('; ')).toEqual([
    "default-src 'none'",
    "script-src 'self' 'wasm-unsafe-eval'",
    "style-src 'self'",
    'img-src data:',
    "base-uri 'none'",
    "connect-src 'self' https://library.example https://news.example https://news.localhost:8003 http://news.localhost:8003",
    'form-action https: http://news.localhost:8003',
  ]);
  expect(JSON.parse(/application\/json">(.*?)<\/script>/.exec(page)[1])).toEqual(SETTINGS);
  const { version, files } = JSON.parse(/^const RELEASE = (.*);/.exec(worker)[1]);
  expect(page).toContain(version);
  expect(
    [...files, '_headers', 'index.html', 'nginx-headers.conf', 'service-worker.js'].sort(),
  ).toEqual(Object.keys(site).sort());
  expect(files).toEqual(
    expect.arrayContaining([...page.matchAll(/="\.\/([^"]+)"/g)].map(([, name]) => name)),
  );
  expect(site._headers).toContain("frame-ancestors 'none'");
});

test('the same settings give the same files however they were saved, and others a new service worker', () => {
  const site = build();
  write('site/CNAME', 'mine');
  const saved = `\ufeff${JSON.stringify(SETTINGS, null, '\t').replaceAll('\n', '\r\n')}`;
  expect(build(saved)).toEqual({ ...site, CNAME: 'mine' });
  const changed = build(JSON.stringify({ ...SETTINGS, ...withPartner({ title: '$& </script>' }) }));
  expect(changed['service-worker.js']).not.toBe(site['service-worker.js']);
  expect(changed['index.html']).toContain('"title":"$& \\u003c/script>"');
});

test('a mistake writes nothing, and neither does a folder that holds another site', () => {
  write('wallet.json', JSON.stringify({ ...SETTINGS, ...withIssuer({ pin: ['PIN'] }) }));
  expect(cli(RUN)).toMatchObject({
    status: 2,
    stderr: 'zkdilithium: wallet.json: issuers[0].pin[0] must be 32 bytes, or 64 hex digits\n',
  });
  expect(fs.existsSync(join(cwd, 'site'))).toBe(false);

  write('wallet.json', JSON.stringify(SETTINGS));
  fs.mkdirSync(join(cwd, 'site'));
  write('site/index.html', 'mine');
  expect(cli(RUN)).toMatchObject({ status: 2, stderr: expect.stringContaining('holds no wallet') });
  expect(readSite()).toEqual({ 'index.html': 'mine' });
});

test.each([
  ['wallet --out site', 'wallet needs --config'],
  ['wallet --config wallet.json', 'wallet needs --out'],
  [`${RUN} --key a.key`, 'wallet takes no --key'],
  ['wallet --config lost.json --out site', 'lost.json: no such file'],
  ['sign --key a.key --out site file', 'sign takes no --out'],
])('%s', (line, message) => {
  expect(cli(line)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

test.each([
  [{ partner: {} }, 'settings.partner is not one of { url, issuers, partners }'],
  [{ url: undefined }, 'url is missing'],
  [{ url: 'http://wallet.example' }, 'url must be an https URL'],
  [{ url: 'https://pages.example/wallet/' }, 'url must be the root of a host'],
  [{ url: 'https://library.example:8443' }, "issuers[0].name is on the wallet's own host"],
  [{ issuers: [] }, 'issuers must not be empty'],
  [
    { issuers: [ISSUER, { ...ISSUER, name: 'Library.example:443' }] },
    'issuers names library.example twice',
  ],
  [
    { issuers: [ISSUER, { ...ISSUER, name: 'club.example' }] },
    'partners["news.example"].issuer is missing',
  ],
  [withIssuer({ pin: undefined }), 'issuers[0].pin is missing'],
  [withIssuer({ url: 'http://library.example' }), 'issuers[0].url must be an https URL'],
  [withIssuer({ credentials: 'include' }), 'issuers[0].credentials is not one of'],
  [withIssuer({ signIn: 'javascript:alert(1)' }), 'issuers[0].signIn must be an https URL'],
  [
    withIssuer({ signIn: 'https://wallet.example/in' }),
    "issuers[0].signIn is on the wallet's own host",
  ],
  [withIssuer({ title: ' ' }), 'issuers[0].title must not be empty'],
  [withIssuer({ labels: { born: 1 } }), 'issuers[0].labels.born must be a string'],
  [{ partners: [] }, 'partners must be a plain object'],
  [
    withPartner({}, 'https://news.example'),
    'the name of partners["https://news.example"] must be an ASCII host',
  ],
  [withPartner({}, '*.example'), 'partners["*.example"] must have a host of letters'],
  [withPartner({}, 'wallet.example'), `partners["wallet.example"] is on the wallet's own host`],
  [
    withPartner({ issuer: 'club.example' }),
    'partners["news.example"].issuer must be one of library.example',
  ],
  [
    withPartner({ allow: { ...CONSENT, limit: '10' } }),
    'partners["news.example"].allow.limit must be a number',
  ],
  [
    withPartner({ allow: [{ ...CONSENT, maxRevoked: undefined }] }),
    'partners["news.example"].allow[0] must give maxRevoked',
  ],
])('%j', (change, message) => {
  write('wallet.json', JSON.stringify({ ...SETTINGS, ...change }));
  expect(cli(RUN).stderr).toContain(`zkdilithium: wallet.json: ${message}`);
});

test('a full disk leaves the folder as it was, whether it had a wallet or none', () => {
  const preload = `--import=${new URL('disturb.mjs', import.meta.url)}`;
  const env = { ...process.env, NODE_OPTIONS: preload, DISTURB: 'ENOSPC:5' };
  write('wallet.json', JSON.stringify(SETTINGS));
  expect([cli(RUN, { env }).status, readSite()]).toEqual([2, {}]);
  const before = build();
  write('wallet.json', JSON.stringify({ ...SETTINGS, ...withPartner({ title: 'The Post' }) }));
  expect([cli(RUN, { env }).status, readSite()]).toEqual([2, before]);
});
