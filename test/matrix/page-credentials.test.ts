/** The page's anonymous credential, in Chromium, with real proofs. */

import { expect, test } from 'vitest';
import { STALL_MS } from '../../www/demo/src/stall.js';
import {
  button,
  declineReload,
  drivePage,
  faults,
  field,
  isOnScreen,
  overflowing,
  PHONE,
  page,
  requests,
  shows,
  TIME,
  textOf,
} from './support/page.js';

/** Only `Date` is replaced, so that the hour cannot turn in a test and the timings stay real. */
await drivePage((page) =>
  page.addInitScript(() => {
    globalThis.now = Date.parse('2031-03-04T10:30Z');
    globalThis.Date = class extends Date {
      constructor(...given) {
        super(...(given.length > 0 ? given : [globalThis.now]));
      }
    };
  }),
);

const site = (name) => page.getByRole('article', { name: `${name}.example` });
const knows = (party) => page.locator('#knowledge .card', { hasText: `${party} knows` });
const record = (party, title) => knows(party).locator('details', { hasText: title });
const proverRequests = () => requests.filter((url) => /prover/.test(url));

async function getCredential(name = 'Get credential') {
  await button(name).click();
  await shows('#issue-status', 'Your wallet holds');
}

async function press(name, label, outcome) {
  await button(label, site(name)).click();
  await shows(site(name).getByRole('status'), outcome);
}
const visit = (name, outcome) => press(name, 'Agree and visit', outcome);

test('both sites accept it, and each fact that they learn stays with its visit', async () => {
  const name = '<img src=x> Zoë & "Co"';
  await shows(
    site('cinema'),
    /born on or before 4 March 2013.*Australia, Canada, Kenya or New Zealand.*not revoked/,
  );
  await shows(site('news'), /Your country.*3 an hour/);
  expect(await button('Agree and visit', site('news')).isDisabled()).toBe(true);
  await field('Name').fill(name);
  // The very day on which the visitor turns 18.
  await page.getByLabel('Date of birth').fill('2013-03-04');
  await page.getByLabel('Country').selectOption('KE');
  await getCredential();
  expect(proverRequests()).toEqual([]);

  await site('cinema')
    .locator('progress')
    .evaluate((bar) => {
      globalThis.shown = [];
      new MutationObserver(() => bar.hidden || shown.push(bar.value)).observe(bar, {
        attributes: true,
      });
    });
  const worker = page.waitForEvent('worker');
  await visit('cinema', /^Accepted/);
  expect((await worker).url()).toContain('prover-worker');
  const shown = await page.evaluate(() => globalThis.shown);
  expect([shown[0], shown.at(-1)]).toEqual([0, 1]);
  await shows(site('cinema'), new RegExp(`Proved in.*${TIME.source}Size[\\d,]{6,}\\sbytes`));
  await visit('news', /^Accepted/);
  expect(proverRequests().filter((url) => url.endsWith('.txt'))).toHaveLength(1);

  await shows(knows('The issuer'), `Name${name}Date of birth4 March 2013CountryKenya`);
  await shows(
    knows('cinema.example'),
    'NameUnknownDate of birthOn or before 4 March 2013CountryAustralia, Canada, Kenya or New Zealand',
  );
  await shows(knows('news.example'), 'NameUnknownDate of birthUnknownCountryKenya');
  await shows('#matches', /^Nothing matches.*2 proofs/);
  expect(await page.locator('#credentials mark').count()).toBe(0);

  await press(
    'cinema',
    'Change the proof',
    /^Refused by cinema.example: the proof does not verify/,
  );

  await shows(
    record('cinema.example', 'Visit 2, refused'),
    /birthUnknownCountryUnknown.*same bytes as visit 1 to cinema.example, but for one bit/,
  );
  await shows(
    '#matches',
    /linked: visit 1 to cinema.example and visit 2 to cinema.example\. A changed proof[^.]*\. No other/,
  );

  await getCredential('Make me 15');
  await visit('cinema', /^Refused by your wallet: you are under 18/);
  await shows(record('The issuer', 'Credential 1'), '4 March 2013');
  await shows(record('The issuer', 'Credential 2'), '4 March 2016');
  await shows(record('cinema.example', 'Visit 1, accepted'), /credential 1.*before 4 March 2013/);
  await declineReload();

  await page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function () {
      Worker.prototype.postMessage = postMessage;
      queueMicrotask(() => this.dispatchEvent(new ErrorEvent('error', { message: 'crashed' })));
    };
  });
  await visit('news', /^The prover stopped before it had a proof/);
  await visit('news', /^Accepted.*visit 2 of 3/);

  await field('Name').fill('Someone else');
  await shows('#issue-status', 'The details have changed');
  expect(await textOf('#parties')).not.toMatch(/Accepted|Refused|Proved in/);
  expect(await button('Agree and visit', site('news')).isDisabled()).toBe(true);
});

test('the fourth visit is refused, by the wallet and by the site, until the next hour', async () => {
  await page.setViewportSize(PHONE);
  await field('Name').fill('W'.repeat(300));
  await getCredential();
  await button('Agree and visit', site('news')).evaluate((each) => {
    each.click();
    each.click();
  });
  await shows(site('news').getByRole('status'), /^Accepted.*visit 1 of 3/);
  for (const count of [2, 3]) await visit('news', new RegExp(`^Accepted.*visit ${count} of 3`));
  await shows('#matches', /^Nothing matches.*3 proofs/);

  await page.getByLabel('Country').selectOption('JP');
  await getCredential();
  await visit('news', /^Refused by your wallet.*until 11:00/);
  await press('news', 'Try anyway', /^Refused by news.example: it saw the same tag on visit 1/);
  await expect.poll(() => isOnScreen(site('news').getByRole('status'))).toBe(true);
  await shows(
    '#matches',
    'These can be linked: visit 1 to news.example and visit 4 to news.example.',
  );
  const [first, second, ...others] = await page.locator('#credentials mark').allTextContents();
  expect([second, others]).toEqual([first, []]);
  expect(await overflowing()).toEqual([]);

  await page.evaluate(() => {
    globalThis.now += 30 * 60_000;
    document.getElementById('details').dispatchEvent(new Event('input'));
  });
  await shows(site('news').getByRole('status'), 'Visits left in this hour: 3');
  await visit('news', /^Accepted.*visit 1 of 3/);
});

test('the young, the foreign and the revoked are refused, and a download can be tried again', async () => {
  await page.getByLabel('Date of birth').fill('2599-01-01');
  await button('Get credential').click();
  await shows('#issue-status', 'That date of birth is in the future');
  await shows(knows('The issuer'), /knows$/);
  await page.getByLabel('Date of birth').fill('2013-03-05');
  await getCredential();
  await visit('cinema', /^Refused by your wallet: you are under 18/);
  await shows(knows('cinema.example'), /knows$/);
  expect(proverRequests()).toEqual([]);

  await page.route('**/prover-*.txt', (route) => route.abort());
  await press('cinema', 'Try anyway', 'The prover could not be loaded');
  expect(faults.splice(0).join()).toMatch(/^(Failed to load resource[^,]*,?)+$/);
  expect(await textOf(':focus')).toBe('Agree and visit');
  await page.unrouteAll();

  // This request gets no answer, and the first wait for one is cut short.
  await page.route('**/prover-*.txt', () => {});
  await page.evaluate((stallMs) => {
    const { setTimeout: wait } = globalThis;
    globalThis.setTimeout = (then, ms) => {
      if (ms === stallMs) globalThis.setTimeout = wait;
      return wait(then, ms === stallMs ? 0 : ms);
    };
  }, STALL_MS);
  await visit('news', /^The download of the prover has stalled/);
  await page.unrouteAll({ behavior: 'ignoreErrors' });
  await visit('cinema', /^Refused by your wallet/);
  await press('cinema', 'Try anyway', /^Refused by cinema.example: the proof does not verify/);
  await shows(knows('cinema.example'), 'Date of birthUnknown');

  await page.getByLabel('Date of birth').fill('1990-05-17');
  await page.getByLabel('Country').selectOption('JP');
  await getCredential();
  await visit('cinema', /^Refused by your wallet: Japan is not among/);
  await press('cinema', 'Try anyway', /^Refused by cinema.example.*left your country out/);

  await button('Revoke').click();
  await shows('#issue-status', /^Revoked/);
  await shows(knows('The issuer'), /Credential 2, revoked.*Credential 1, revoked/);
  await visit('news', /^Refused by your wallet: it is on the issuer’s revocation list/);
  await press('news', 'Try anyway', /^Refused by news.example: the proof does not verify/);
  await shows(record('news.example', 'Visit 1, refused'), 'Japan, unprovedRevokedUnknown');
  await getCredential('New wallet');
  await visit('news', /^Accepted/);
  await shows(record('news.example', 'Visit 2, accepted'), /credential 3.*RevokedNot at the time/);
  await shows('#matches', /^Nothing matches.*4 proofs/);

  await field('Name').fill('é'.repeat(513));
  await button('Get credential').click();
  await shows('#issue-status', /^The name is too long/);
  expect(await page.locator(':focus').getAttribute('aria-invalid')).toBe('true');
  await field('Name').fill('é');
  await shows('#issue-status', 'The details have changed');
});
