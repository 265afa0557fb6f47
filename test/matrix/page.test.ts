/** The page as a whole, its linkable token and its benchmark, in Chromium. */

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { mean, median } from '../../bench/harness/statistics.js';
import { version } from '../../package.json';
import { duration } from '../../www/demo/src/units.js';
import { WASM_BACKENDS } from '../support/backends.js';
import { gold, toHex } from '../support/vectors.js';
import {
  button,
  downloaded,
  drivePage,
  faults,
  field,
  isOnScreen,
  overflowing,
  PHONE,
  page,
  shows,
  TIME,
  textOf,
} from './support/page.js';

const { folder } = await drivePage();

test('keygen, sign and verify are timed on the first screen, in light and in dark', async () => {
  for (const step of ['keygen', 'sign', 'verify']) {
    await shows(`#${step}-status`, TIME);
    expect(await isOnScreen(page.locator(`#${step}-status`))).toBe(true);
  }
  const brightness = () =>
    page.evaluate(() =>
      Number(/\d+/.exec(getComputedStyle(document.documentElement).backgroundColor)),
    );
  expect(await brightness()).toBeGreaterThan(200);
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await brightness()).toBeLessThan(50);

  // Every test relies on this: a violation of the policy is noticed.
  await page.evaluate(() => document.body.setAttribute('style', 'color: red'));
  await expect.poll(() => faults).toContain('style-src-attr');
  faults.length = 0;
});

test('it links to the paper, and carries the docs and the licence', async () => {
  const link = (name, tab = page) => tab.getByRole('link', { name, exact: true });
  expect(await link('the paper').getAttribute('href')).toBe('https://eprint.iacr.org/2023/414');
  // Each opens a tab of its own, so that the keys and the wallet stay.
  expect(await page.locator('a:not([href^="#"], [target=_blank])').count()).toBe(0);
  const [docs] = await Promise.all([page.waitForEvent('popup'), link('MIT licence').click()]);
  await shows(docs.locator('main'), 'Permission is hereby granted');
  await link('All docs', docs).click();
  await link('API', docs).first().click();
  await docs.waitForURL('**/docs/api.html');
  await shows(docs.locator('main'), 'SigningKey');

  const files = readdirSync(folder, { recursive: true });
  const read = (file) => readFileSync(join(folder, file), 'utf8');
  const broken = files
    .filter((file) => file.endsWith('.html'))
    .flatMap((file) =>
      [...read(file).matchAll(/href="([^":#]+)[#"]/g)].map(([, to]) => join(file, '..', to)),
    )
    .filter((target) => !files.includes(target));
  expect(broken).toEqual([]);
});

test('a token goes from a challenge to a refused replay, in view on a phone', async () => {
  await page.setViewportSize(PHONE);
  const measure = (selector, read) => page.locator(selector).evaluateAll(read);
  const readHeights = (all) => all.map((each) => each.getBoundingClientRect().height);
  expect(Math.min(...(await measure('nav a', readHeights)))).toBeGreaterThanOrEqual(44);
  expect(Math.min(...(await measure('a:visible', readHeights)))).toBeGreaterThanOrEqual(24);
  const sizes = await measure('code, .bytes', (all) =>
    all.map((each) => Number.parseFloat(getComputedStyle(each).fontSize)),
  );
  expect(Math.min(...sizes)).toBeGreaterThanOrEqual(12);

  await page.locator('#next').evaluate((next) => next.scrollIntoView({ block: 'end' }));
  const stages = {
    challenge: ['65', /Context.*tie the token to this period/],
    request: ['75', /issuer sees: Commitment/],
    issuance: ['2,340', /issuer sees: Signature/],
    redemption: ['2,474', /Opening.*random bytes.*Accepted/],
    replay: ['2,474', /Refused: spent/],
  };
  for (const [stage, [bytes, news]] of Object.entries(stages)) {
    await button(`Next: ${stage}`).click();
    await shows(
      '[aria-current=step]',
      new RegExp(`^${stage}.*${bytes}\\sbytes.*${TIME.source}`, 'is'),
    );
    await shows('#token-news', news);
    for (const id of ['#next', '#story', '#token-news']) {
      await expect.poll(() => isOnScreen(page.locator(id))).toBe(true);
    }
  }
  await shows(page.locator('#tokens').getByRole('status'), /^Refused: spent/);
  expect(await textOf('#issuer-sees')).not.toMatch(/shop|Nonce/);
  const marks = await page.locator('#origin-sees mark, #issuer-sees mark').allTextContents();
  expect(marks).toEqual([expect.stringMatching(/^[\da-f]{16}/), marks[0]]);
  expect(await overflowing()).toEqual([]);

  await button('Start again').click();
  await button('Next: challenge').waitFor();
  expect(await page.locator('#tokens .seen > *').count()).toBe(0);

  for (const stage of ['challenge', 'request', 'issuance']) await button(`Next: ${stage}`).click();
  await page.evaluate(() => {
    const { now } = Date;
    Date.now = () => now() + 15 * 60_000;
  });
  await button('Next: redemption').dblclick();
  await shows('#story', /^Refused: the challenge has expired/);
  expect(await textOf('#next')).toBe('Start again');
});

test('the benchmark shows, warns, exports, and labels its results after a cancelled run', async () => {
  // Whatever this machine does, the report gets a spread that calls for a warning.
  await page.evaluate(() => {
    globalThis.Worker = class extends Worker {
      constructor(...given) {
        super(...given);
        this.addEventListener('message', ({ data }) => {
          if (!data?.result?.results) return;
          data.result.results[0].spread = 1234;
          data.result.passes = 2;
        });
      }
    };
  });
  const tops = () =>
    page.locator('section').evaluateAll((all) => all.map((each) => each.offsetTop));
  const before = await tops();
  expect(await button('Export JSON').isDisabled()).toBe(true);
  await page.getByLabel('Duration').selectOption('5');
  await button('Run benchmark').dblclick();
  await shows('#benchmark-status', 'Done, with a warning');
  await shows('#caveats', 'The spread reached 123400.0%');
  await shows('#results-label', /5-second run.*Chrome \d+, which uses the .*SIMD.* back end/);
  expect(await tops()).toEqual(before);

  const report = JSON.parse((await downloaded('Export JSON')).buffer);
  expect(report).toMatchObject({
    version,
    seconds: 5,
    userAgent: expect.stringContaining('Chrome'),
  });
  expect(Math.abs(Date.parse(report.date) - Date.now())).toBeLessThan(600_000);
  expect(report.subjects.map(({ name }) => name).sort()).toEqual(
    [...WASM_BACKENDS, 'noble', 'Ed25519'].sort(),
  );
  expect(report.results).toHaveLength(3 * report.subjects.length);
  expect(await page.locator('tbody td:last-child').allTextContents()).toEqual(
    report.results.map(({ perSecond }) => Math.round(perSecond).toLocaleString('en-US')),
  );
  expect(await page.locator('#charts .bar').count()).toBe(report.results.length);
  const listColours = (selector) =>
    page.locator(selector).evaluateAll((all) => {
      const colours = all.map((each) => getComputedStyle(each).getPropertyValue('--series'));
      return [...new Set(colours)].sort();
    });
  expect(await listColours('#legend [data-subject]')).toEqual(await listColours('#charts .bar'));
  // The benchmark's credentials are not the visitor's.
  expect(await page.locator('#knowledge details').count()).toBe(0);
  const { present, verify, medianBytes } = report.proofs;
  expect(Math.abs(medianBytes - 50_000)).toBeLessThan(10_000);
  await shows(
    '#proof-figures',
    `Present${duration(median(present.eachMs))}Verify${duration(median(verify.eachMs))}`,
  );

  const { eachMs } = report.results.find(
    ({ subject, row }) => subject === report.backend && row === 'sign',
  ).messages;
  const counted = await page
    .locator('#histogram .bar')
    .evaluateAll((bars) => bars.reduce((sum, { title }) => sum + Number.parseInt(title, 10), 0));
  expect(counted).toBe(eachMs.length);
  await shows('#histogram', `Mean${duration(mean(eachMs))}`);

  const label = await textOf('#results-label');
  const [, ended] = /ended at (.*?): /.exec(label);
  // This run's Worker never gets its job, so the run cannot end before it is cancelled.
  await page.evaluate(() => {
    globalThis.Worker = class extends Worker {
      postMessage() {}
    };
  });
  const started = page.waitForEvent('worker');
  await button('Run benchmark').click();
  const closed = (await started).waitForEvent('close');
  await button('Cancel').click();
  await closed;
  await shows(
    '#benchmark-status',
    `Cancelled. The results below are from the earlier run, at ${ended}.`,
  );
  await page.getByLabel('Duration').selectOption('60');
  expect(await textOf('#results-label')).toBe(label);

  await page.setViewportSize({ width: 320, height: 640 });
  expect(await overflowing()).toEqual([]);
});

test('the keyboard reaches and works every part', async () => {
  async function press(control) {
    for (let tabs = 0; !(await control.evaluate((each) => each.matches(':focus'))); tabs++) {
      expect(tabs).toBeLessThan(12);
      await page.keyboard.press('Tab');
    }
    expect(await control.evaluate((each) => getComputedStyle(each).outlineStyle)).toBe('solid');
    await page.keyboard.press('Enter');
  }
  await press(page.getByRole('link', { name: 'Sign', exact: true }));
  await page.keyboard.press('Tab');
  await page.keyboard.press('ArrowRight');
  expect(await field('Public key').inputValue()).toHaveLength(4140);
  await page.keyboard.press('Tab');
  await page.keyboard.type(toHex(gold.seed));
  await page.keyboard.press('Enter');
  await shows('#keygen-status', 'from the hex seed');
  await press(button('Sign'));
  await press(button('Verify'));
  await shows('#verify-status', /^Valid/);
  await press(button('Flip a bit'));
  await shows('#verify-status', /^Not valid/);
  await press(button('Get credential'));
  await shows('#issue-status', 'Your wallet holds');
  const cinema = page.getByRole('article', { name: 'cinema.example' });
  await press(button('Agree and visit', cinema));
  await shows(cinema.getByRole('status'), /^Accepted/);
  expect(await textOf(':focus')).toBe('Agree and visit');
  await press(button('Next: challenge'));
  await press(button('Next: request'));
  await shows('#issuer-sees', 'Commitment');
  await page.getByLabel('Duration').selectOption('60');
  await press(button('Run benchmark'));
  await press(button('Cancel'));
  await shows('#benchmark-status', 'Cancelled');
});

test('it says why if WebAssembly is missing', async () => {
  await page.addInitScript(() => delete globalThis.WebAssembly);
  await page.reload();
  await shows('[role=alert]', 'needs WebAssembly');
  expect(await button('Sign').isDisabled()).toBe(true);
});
