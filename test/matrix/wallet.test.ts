/** What the wallet's page refuses, and how it guards its member, in Chromium. */

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { browserPath, CHROMIUM_FLAGS } from '../../scripts/lib/browsers.js';
import { readHeaders } from '../../scripts/lib/example.js';
import { serve } from '../../scripts/lib/server.js';
import { freePort } from '../privacy-pass/processes.js';
import { exec, ROOT } from '../support/install.js';
import { actAsMember, listPosts, startConsortium } from './support/consortium.js';
import { wrapPage } from './support/drivers.js';
import { startNginx } from './support/nginx.js';

const MARKUP = '</script><img src=x onerror=alert(1)>';
const ACCOUNTS = [
  'reader',
  'expired',
  'shared',
  'posts',
  'outage',
  'raced',
  'rival',
  'listed',
  'lost',
  'forgets',
  'updates',
];

const consortium = await startConsortium((text) =>
  text
    .replace("['m-1041'", (first) => {
      const add = (id, branch) =>
        `['${id}', { born: '1990-05-17', branch: '${branch}', expires: addDays(30) }],`;
      return ACCOUNTS.map((id) => add(id, 'Central')).join('') + add('markup', MARKUP) + first;
    })
    .replace(
      '{ wallet }',
      `{ wallet, lifetime: member === 'expired' ? 1 : 600, label: member.replace('markup', '${MARKUP}') }`,
    )
    .replace(
      ".use('/account', signIn)",
      ".put('/:id', ({ params }, to) => issuer.revoke(params.id).then(() => to.end()))$&",
    )
    .replace('"The Town Archive"', `"Archive ${MARKUP}"`),
);
const { library, wallet, news, archive, ports, folder } = consortium;
const browser = await chromium.launch({
  executablePath: browserPath('chromium'),
  args: [...CHROMIUM_FLAGS],
});
afterAll(() => Promise.all([browser.close(), consortium.stop()]));

/** Scripts' errors, violations of the wallet's policy, and dialogs. */
const faults = [];
afterEach(() => expect(faults.splice(0)).toEqual([]));

/** A browser of its own, at a phone's width. */
async function openDevice() {
  const context = await browser.newContext({ viewport: { width: 375, height: 667 } });
  context.setDefaultTimeout(90_000);
  context.on('weberror', (error) => faults.push(error.error().message));
  context.on('dialog', (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  context.on(
    'console',
    (message) => message.text().startsWith('violates') && faults.push(message.text()),
  );
  await context.addInitScript(() =>
    addEventListener('securitypolicyviolation', (event) =>
      console.log('violates', event.violatedDirective),
    ),
  );
  const page = await context.newPage();
  return { page, context, ...actAsMember(wrapPage(page), consortium) };
}

async function openOwnDevice(account) {
  const device = await openDevice();
  onTestFinished(() => device.context.close());
  if (account) await device.enrol(account);
  return device;
}

const revoke = (account) =>
  fetch(`http://127.0.0.1:${ports.library}/${account}`, { method: 'PUT' });
const readStorage = (page) =>
  page.evaluate(async () => {
    const wait = (request) =>
      new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
    const database = await wait(indexedDB.open('zkdilithium-cards'));
    return wait(database.transaction('wallet').objectStore('wallet').get('text'));
  });

/** The link that an issuer gives a signed-in member. */
async function getEnrolmentLink(member) {
  const [base, redirect] = [`http://127.0.0.1:${ports.library}/account`, 'manual'];
  const signedIn = await fetch(base, {
    method: 'POST',
    body: new URLSearchParams({ member }),
    redirect,
  });
  const cookie = signedIn.headers.get('set-cookie').split(';')[0];
  return (await fetch(`${base}/card`, { headers: { cookie }, redirect })).headers.get('location');
}

/** The link on the newspaper's 401 page, with changes. */
async function makeLink({ to = `${news.url}/articles/1`, change = (text) => text } = {}) {
  const { headers } = await fetch(`http://127.0.0.1:${ports.news}/articles/1`);
  const challenge = change(headers.get('www-authenticate'));
  return `${wallet.url}/#${new URLSearchParams({ challenge, return: to })}`;
}

/** Runs in a page. */
function submitForm([action, fields]) {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const form = document.body.appendChild(make('form', { method: 'post', action }));
  form.append(...Object.entries(fields).map(([name, value]) => make('input', { name, value })));
  form.submit();
}

const askFor = (policy) => (challenge) =>
  challenge.replace(
    /policy="[^"]*"/,
    `policy="${Buffer.from(JSON.stringify(policy)).toString('base64url')}"`,
  );
const BRANCHES = { branch: ['Central', 'Harbour', 'Hillside'] };
const TOO_MUCH = 'The Daily News is asking for something that it may not';

describe('a member with a card', () => {
  let member: Awaited<ReturnType<typeof openDevice>>;
  beforeAll(async () => {
    member = await openDevice();
    await member.enrol('reader');
    return () => member.context.close();
  });
  async function open(link) {
    await member.page.goto('about:blank');
    await member.page.goto(link);
  }

  test.each([
    [
      'a site that the settings lack',
      { to: `http://other.localhost:${news.port}/` },
      'Your wallet does not know this site',
    ],
    [
      'another port of a partner',
      { to: `http://news.localhost:${archive.port}/` },
      'Your wallet does not know this site',
    ],
    [
      'a return address on another partner',
      { to: `${archive.url}/papers/tram.html` },
      'This link is out of date, or is not for this site',
    ],
    ['a return address with a user', { to: `http://me@${news.host}/` }, 'This link does not work'],
    ['a return address that is a script', { to: 'javascript:alert(1)' }, 'This link does not work'],
    ['no challenge', { change: () => '' }, 'This link does not work'],
    [
      'another bound',
      { change: askFor({ bounds: { born: { max: 'today-30y' } }, oneOf: BRANCHES }) },
      TOO_MUCH,
    ],
    ['a set left out', { change: askFor({ bounds: { born: { max: 'today-18y' } } }) }, TOO_MUCH],
    ['the date of birth itself', { change: askFor({ show: ['born'], oneOf: BRANCHES }) }, TOO_MUCH],
    ['another limit', { change: (text) => text.replace(/(rate-limit="?)2/, '$13') }, TOO_MUCH],
    ['a pass for the whole site', { change: (text) => `${text}, pass-lifetime="3600"` }, TOO_MUCH],
  ])('%s is refused, and no request leaves', async (_, changes, heading) => {
    const link = await makeLink(changes);
    const count = () => [library, news, archive].map(({ seen }) => seen.length);
    const before = count();
    await open(link);
    await member.sees(heading);
    expect(count()).toEqual(before);
  });

  test('text from a challenge stays text', async () => {
    await open(await makeLink({ change: askFor({ oneOf: { branch: [MARKUP] } }) }));
    await member.sees(TOO_MUCH);
    expect(await member.page.locator('details').textContent()).toContain(MARKUP);
    expect(await member.page.locator('img').count()).toBe(0);
  });

  test('it does not run in a frame, whether or not its host sends the headers', async () => {
    const bare = await serve({ root: join(folder, 'wallet') });
    onTestFinished(bare.close);
    const [{ page }, link] = [member, await makeLink()];
    await page.goto(`${news.url}/`);
    const blocked = page.waitForEvent('console', (message) =>
      /frame-ancestors 'none'/.test(message.text()),
    );
    await page.evaluate(
      (links) =>
        document.body.append(
          ...links.map((src) => Object.assign(document.createElement('iframe'), { src })),
        ),
      [link, bare.url + new URL(link).hash],
    );
    await blocked;
    const heading = page.frameLocator('iframe >> nth=1').locator('h1');
    expect(await heading.textContent()).toBe('Your wallet does not open inside another page');
    await page.goto(bare.url);
    await member.sees('This wallet is at the wrong address');
  });

  test('it cuts itself off from an opener', async () => {
    const { page, context } = member;
    await page.goto(`${news.url}/`);
    const opened = context.waitForEvent('page');
    await page.evaluate(
      (link) => void Object.assign(window, { popup: window.open(link) }),
      await makeLink(),
    );
    const popup = await opened;
    await popup.getByRole('button', { name: 'Agree' }).waitFor();
    expect(await popup.evaluate('opener')).toBeNull();
    expect(await page.evaluate('popup.closed')).toBe(true);
    await popup.close();
  });

  test('declining sends nothing, and uses no visit', async () => {
    await open(await makeLink());
    await member.press('No thanks');
    await member.sees('You did not agree');
    await member.press('Ask me again');
    await member.sees('Use your card at The Daily News?');
    expect(await member.read()).toContainEqual(expect.stringMatching(/^2 of 2 visits left/));
    expect(listPosts(news)).toEqual([]);
  });

  test('Agree works only after half a second of focus, and from the keyboard', async () => {
    const { page } = member;
    await page.clock.install();
    await open(await makeLink());
    await member.sees('Use your card at The Daily News?');
    expect(await page.evaluate('document.activeElement.tagName')).toBe('H1');
    await page.clock.pauseAt(await page.evaluate('Date.now() + 60_000'));
    const agree = page.getByRole('button', { name: 'Agree' });
    await page.evaluate("dispatchEvent(new Event('blur'))");
    await page.clock.runFor(499);
    expect(await agree.isDisabled()).toBe(true);
    for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
    expect(await page.getByRole('status').textContent()).toMatch(/press Agree again/);

    await page.evaluate('document.hasFocus = () => false');
    await page.clock.runFor(5000);
    expect(await agree.isDisabled()).toBe(true);
    await page.evaluate("delete document.hasFocus; dispatchEvent(new Event('focus'))");
    await page.clock.runFor(500);
    expect(listPosts(news)).toEqual([]);
    await page.keyboard.press('Enter');
    await page.clock.resume();
    await member.sees('Ferry returns');
  });
});

test('text from an attribute, an account and the settings stays text', async () => {
  const { page, read, follow, sees } = await openOwnDevice('markup');
  expect(await read()).toEqual(expect.arrayContaining([`City Libraries: ${MARKUP}`, MARKUP]));
  await follow(archive, 'The first tram');
  await sees(`Use your card at Archive ${MARKUP}?`);
  expect(await read()).toContain(`your branch is ${MARKUP}`);
  expect(await page.locator('img').count()).toBe(0);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(375);
});

test('an enrolment code that has expired', async () => {
  const link = await getEnrolmentLink('expired');
  const headers = {
    authorization: `Bearer ${new URLSearchParams(new URL(link).hash).get('code')}`,
  };
  const ask = async () =>
    (await fetch(`http://127.0.0.1:${ports.library}/token-enrolment`, { headers })).status;
  await expect.poll(ask).toBe(403);
  const { page, sees } = await openOwnDevice();
  await page.goto(link);
  await sees('This link has expired');
  expect(await page.getByRole('link', { name: 'Go to City Libraries' }).getAttribute('href')).toBe(
    `${library.url}/account`,
  );
  await page.goto(link.replace('issuer=library', 'issuer=other'));
  await sees('Your wallet does not take cards from there');
});

test('a code serves one holder, and an account one device', async () => {
  const [link, first, second] = [
    await getEnrolmentLink('shared'),
    await openOwnDevice(),
    await openOwnDevice(),
  ];
  for (const [device, address, button, heading] of [
    [first, link, 'Add card', 'Your card is ready'],
    [second, link, 'Add card', 'This link has been used already'],
    [first, link, 'Renew card', 'Your card is ready'],
    [
      second,
      await getEnrolmentLink('shared'),
      'Add card',
      'Your account has all the cards that it may',
    ],
  ]) {
    await device.page.goto(address);
    await device.press(button);
    await device.sees(heading);
  }
  const readLabels = async ({ page }) =>
    JSON.parse(await readStorage(page)).cards.map(({ label }) => label);
  expect(await readLabels(first)).toEqual([expect.stringMatching(/./)]);
  expect(await readLabels(second)).toEqual(['']);
  await second.follow(news, 'Ferry returns');
  await second.sees('You need a card from City Libraries');
});

test('a site takes a token only from the wallet and for its own page, and the pass opens no other', async () => {
  const { page, context, follow, press, sees } = await openOwnDevice('posts');
  news.failNextPost = true;
  await follow(news, 'Ferry returns');
  await press('Agree');
  await sees('Bad gateway');
  const { url, body } = listPosts(news).at(-1);
  const form = Object.fromEntries(new URLSearchParams(body));
  for (const [sender, changes, heading] of [
    [archive, {}, 'That did not come from a wallet that this site accepts'],
    [wallet, { return: `${archive.url}/` }, 'That link leads away from this site'],
    [wallet, {}, 'Ferry returns'],
  ]) {
    expect(await context.cookies(`${news.url}/articles/1`)).toEqual([]);
    await page.goto(sender.url);
    await page.evaluate(submitForm, [news.url + url, { ...form, ...changes }]);
    await sees(heading);
  }

  const [pass] = await context.cookies(`${news.url}/articles/1`);
  expect(pass).toMatchObject({ path: '/articles/1', httpOnly: true, sameSite: 'Lax' });
  // With a wider path, the browser sends it to every page.
  await context.addCookies([{ ...pass, path: '/' }]);
  for (const [path, status] of [
    ['2', 401],
    ['1?page=2', 401],
    ['1', 200],
  ]) {
    expect((await page.goto(`${news.url}/articles/${path}`)).status()).toBe(status);
    expect(news.seen.at(-1).headers.cookie).toContain(pass.value);
  }
});

test('a token that the site did not get costs no visit', async () => {
  const { follow, press, sees, read } = await openOwnDevice('outage');
  news.failNextPost = true;
  await follow(news, 'Ferry returns');
  await press('Agree');
  await sees('Bad gateway');
  await follow(news, 'Ferry returns');
  await press('Agree');
  await sees('Ferry returns');
  await follow(news, 'Market moves');
  await sees('Use your card at The Daily News?');
  expect(await read()).toContainEqual(expect.stringMatching(/^1 of 2 visits left/));
});

test('a list that changes under the form leads back to the wallet, and costs no visit', async () => {
  const { follow, press, sees, read } = await openOwnDevice('raced');
  await openOwnDevice('rival');
  vi.spyOn(news, 'beforePost').mockImplementationOnce(async () => {
    await revoke('rival');
    await consortium.refreshNews();
  });
  await follow(news, 'Ferry returns');
  await press('Agree');
  await sees('This site could not confirm your membership');
  await press('Try again with your wallet');
  await press('Agree');
  await sees('Ferry returns');
  await follow(news, 'Market moves');
  await sees('Use your card at The Daily News?');
  expect(await read()).toContainEqual(expect.stringMatching(/^1 of 2 visits left/));
});

test('a list that changes while a member reads the question costs nothing, and a new card replaces a cancelled one', async () => {
  const [listed, lost] = [await openOwnDevice('listed'), await openOwnDevice('lost')];
  for (const { follow, sees } of [listed, lost]) {
    await follow(news, 'Ferry returns');
    await sees('Use your card at The Daily News?');
  }
  await revoke('lost');
  await consortium.refreshNews();
  const before = listPosts(news).length;
  await lost.press('Agree');
  await lost.sees('Your card has been cancelled');
  await listed.press('Agree');
  await listed.sees('Ferry returns');
  expect(
    listPosts(news)
      .slice(before)
      .map(({ status }) => status),
  ).toEqual([303]);

  await lost.page.goto(await getEnrolmentLink('lost'));
  await lost.press('Renew card');
  await lost.sees('Your card is ready');
  await lost.follow(news, 'Ferry returns');
  await lost.press('Agree');
  await lost.sees('Ferry returns');
});

test('counters go when their window is over, and forgetting a card leaves nothing', async () => {
  const { page, follow, press, sees } = await openOwnDevice('forgets');
  await follow(news, 'Ferry returns');
  await press('Agree');
  await sees('Ferry returns');
  await page.goBack();
  await sees('You have used your card at The Daily News');
  await press('Your wallet');
  await sees('Your cards');
  expect(await readStorage(page)).toContain(news.host);
  expect(await readStorage(page)).not.toContain('articles');

  await page.clock.setSystemTime(Date.now() + 2 * 86_400_000);
  await page.reload();
  await sees('Your cards');
  expect(await readStorage(page)).not.toContain(news.host);
  await press('Forget');
  await press('Forget it');
  await sees('You have no cards yet');
  expect(await readStorage(page)).toBe('');
  expect(await page.evaluate('sessionStorage.length')).toBe(0);
});

test('stock nginx sends the same headers as a static host', async () => {
  const root = join(folder, 'wallet');
  const url = await startNginx(
    await freePort(),
    `location / { root ${root}; include ${root}/nginx-headers.conf; }`,
  );
  const expected = Object.fromEntries(new Headers(readHeaders(root)));
  expect(expected['cache-control']).toBe('private, max-age=86400');
  for (const path of ['/', '/service-worker.js']) {
    expect(Object.fromEntries((await fetch(url + path)).headers)).toMatchObject(expected);
  }
});

test('new settings arrive at a click or an enrolment, and never because of a link', async () => {
  const { page, until, press, sees } = await openOwnDevice('updates');
  await until('navigator.serviceWorker.controller?.state', 'activated');
  function publish(before, after) {
    const path = join(folder, 'wallet.json');
    writeFileSync(path, readFileSync(path, 'utf8').replace(before, after));
    exec(
      process.execPath,
      [join(ROOT, 'js/cli/bin.mjs'), 'wallet', '--config', path, '--out', 'wallet'],
      folder,
    );
  }
  const to = `http://new.localhost:${news.port}/`;
  publish(archive.host, new URL(to).host);
  wallet.seen.length = 0;
  await page.goto((await makeLink({ to })).replace('/#', '/a/path?and=query#'));
  await sees('Your wallet does not know this site');
  expect(wallet.seen).toEqual([]);
  await press('Look for an update');
  await sees('This link is out of date, or is not for this site');

  publish('City Libraries', 'County Libraries');
  await page.goto(await getEnrolmentLink('updates'));
  await sees('Renew your card from County Libraries?');
});
