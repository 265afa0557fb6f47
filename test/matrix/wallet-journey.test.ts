/** The whole journey in each browser, and what each party gets to see of it. */

import { expect, onTestFinished, test } from 'vitest';
import { BROWSERS } from '../../scripts/lib/browsers.js';
import { actAsMember, LIMIT, listPosts, startConsortium } from './support/consortium.js';
import { openTab } from './support/drivers.js';

/** The headers whose values a browser sends alike for everybody, or that are the wallet's address. */
const PUBLIC_HEADER =
  /^(accept(-encoding|-language)?|cache-control|pragma|connection|content-(type|length)|priority|user-agent|upgrade-insecure-requests|sec-(fetch|ch-ua).*|origin|referer)$/;

const listHeaders = (records) =>
  records.flatMap(({ headers }) => Object.entries(headers).map((pair) => pair.join(': ')));

/** Every run of 12 bytes in the tokens of these requests. */
function listRuns(records) {
  const runs = new Set();
  for (const { body } of listPosts({ seen: records })) {
    const token = Buffer.from(new URLSearchParams(body).get('token'), 'base64url');
    for (let at = 0; at + 12 <= token.length; at++) runs.add(token.toString('hex', at, at + 12));
  }
  return runs;
}

/** @param other - What the archive got from another member. What is in that too says nothing about one. */
function expectNothingInCommon({ news, archive, other }, walletUrl) {
  const atNews = listHeaders(news);
  const shared = new Set(listHeaders(archive).filter((header) => atNews.includes(header)));
  expect([...shared].filter((header) => !PUBLIC_HEADER.test(header.split(':')[0]))).toEqual([]);
  expect([...shared].filter((header) => /^(origin|referer)/.test(header)).sort()).toEqual([
    `origin: ${walletUrl}`,
    `referer: ${walletUrl}/`,
  ]);
  const [ours, theirs] = [listRuns(news), listRuns(other)];
  const common = [...listRuns(archive)].filter((run) => ours.has(run));
  // The id of the issuer's key is in every token.
  expect(common.length).toBeGreaterThanOrEqual(32 - 11);
  expect(common.filter((run) => !theirs.has(run))).toEqual([]);

  const all = [...news, ...archive];
  expect(JSON.stringify(all.map(({ url, headers }) => [url, headers]))).not.toMatch(
    /m-1041|session=/,
  );
  for (const { method, headers, body } of all.filter((each) => each.headers.origin)) {
    expect([headers['sec-fetch-site'], headers.cookie]).toEqual(['cross-site', undefined]);
    const fields = method === 'POST' ? ['token', 'challenge', 'return'] : [];
    expect([...new URLSearchParams(body).keys()]).toEqual(fields);
  }
}

/** The control: a cookie that asks to be sent across sites is sent only to the site in the address bar. */
async function expectNoThirdPartyCookies(tab, { until }, { news, archive }) {
  const readCookie = () => news.seen.findLast(({ url }) => url === '/?probe').headers.cookie;
  await tab.go(`${news.url}/`);
  // Some browsers take this only with `Secure`, and others, over HTTP, only without.
  for (const more of ['', '; Secure']) {
    await tab.evaluate(`document.cookie = 'probe=1; SameSite=None; Path=/${more}'`);
  }
  const cookies = [];
  for (const site of [archive, news]) {
    await tab.go(`${site.url}/`);
    const options = "{ credentials: 'include', mode: 'no-cors', cache: 'no-store' }";
    await tab.evaluate(
      `void fetch('${news.url}/?probe', ${options}).then(() => { document.title = 'sent'; })`,
    );
    await until('document.title', 'sent');
    cookies.push(readCookie());
  }
  expect(cookies).toEqual([undefined, 'probe=1']);
}

test.each(BROWSERS)(
  '%s: members enrol, read, and are told why not',
  { timeout: 400_000 },
  async (browser) => {
    const consortium = await startConsortium();
    onTestFinished(consortium.stop);
    const { library, wallet, news, archive } = consortium;
    const tab = await openTab(browser);
    const { sees, press, read, until, enrol, follow } = actAsMember(tab, consortium);

    await enrol('m-1041');
    expect(await tab.evaluate('location.href')).toBe(`${wallet.url}/`);
    await until('navigator.serviceWorker.controller?.state', 'activated');
    const fromWallet = library.seen.filter(({ headers }) => headers.origin === wallet.url);
    expect(listPosts({ seen: fromWallet }).map(({ status }) => status)).toEqual([200]);
    expect(fromWallet.filter(({ headers }) => headers.cookie)).toEqual([]);
    const [atIssuer, atWallet] = [library.seen.length, wallet.seen.length];

    await follow(news, 'Ferry returns');
    await sees('Use your card at The Daily News?');
    expect(await read()).toEqual(
      expect.arrayContaining([
        'you are 18 or older',
        'your branch is Central, Harbour or Hillside',
        expect.stringMatching(/^2 of 2 visits left/),
      ]),
    );
    await press('Agree');
    await sees('Ferry returns');
    expect(await tab.evaluate('location.href')).toBe(`${news.url}/articles/1`);

    // A reload, Back to the wallet and Back to the article all do without a token.
    await tab.reload();
    await sees('Ferry returns');
    // WebKit's driver stops answering after Back to any page that has Cross-Origin-Opener-Policy.
    if (browser !== 'webkit') {
      await tab.back();
      await sees('You have used your card at The Daily News');
      await press('Open the page');
    }
    await press('Front page');
    await sees('The Daily News');
    await tab.back();
    await sees('Ferry returns');
    expect(listPosts(news)).toHaveLength(1);

    await follow(archive, 'The great flood');
    await sees('Use your card at The Town Archive?');
    expect(await read()).toContain('your branch is Harbour');
    await press('Agree');
    await sees('The great flood');

    await follow(news, 'New bridge opens');
    await press('Agree');
    await sees('New bridge opens');
    await follow(news, 'Market moves');
    await sees('You have used all your visits to The Daily News');

    expect(library.seen.slice(atIssuer)).toEqual([]);
    // WebKit's driver opens a private window, which has no cache to spare the check for an update.
    const isCheck = (url) => browser === 'webkit' && url === '/service-worker.js';
    expect(wallet.seen.slice(atWallet).filter(({ url }) => !isCheck(url))).toEqual([]);
    const firstMember = { news: [...news.seen], archive: archive.seen.splice(0) };

    await enrol('m-2205');
    await follow(archive, 'The first tram');
    await press('m-2205');
    await press('Agree');
    await sees('The first tram');
    expectNothingInCommon({ ...firstMember, other: archive.seen }, wallet.url);

    await tab.go(`${library.url}/account`);
    await press('End my membership');
    await sees('Sign in to City Libraries');
    await consortium.refreshNews();
    await enrol('m-3318');
    await enrol('m-4476');
    for (const [account, heading, reason] of [
      ['m-2205', 'Your card has been cancelled', /^City Libraries has withdrawn it/],
      ['m-3318', 'Your card does not open this page', /only if you are 18 or older/],
      ['m-4476', 'Your card has expired', /^Sign in at City Libraries to renew it/],
    ]) {
      await follow(news, 'A late frost');
      await press(account);
      await sees(heading);
      expect(await read()).toContainEqual(expect.stringMatching(reason));
    }

    expect(listPosts(news).map(({ status }) => status)).toEqual(Array(LIMIT).fill(303));
    expect(JSON.stringify(wallet.seen)).not.toMatch(/news|archive|articles|papers|challenge|code=/);
    await expectNoThirdPartyCookies(tab, { until }, consortium);
  },
);
