/** The built page in Chromium, under a sub-path and a strict Content-Security-Policy. */

import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { sign } from 'zkdilithium';
import { browserPath, CHROMIUM_FLAGS } from '../../scripts/lib/browsers.js';
import { serve } from '../../scripts/lib/server.js';
import { WASM_BACKENDS } from '../support/backends.js';
import { exec, ROOT, remove, temporaryFolder } from '../support/install.js';
import { gold, toHex } from '../support/vectors.js';

const SUB_PATH = 'some/sub-path/';
const POLICY =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'";
const TIME = /\d\s[µm]?s/;
const PHONE = { width: 320, height: 640 };

const folder = temporaryFolder();
const server = await serve({ root: folder, headers: { 'Content-Security-Policy': POLICY } });
const home = server.url + SUB_PATH;
const browser = await chromium.launch({
  executablePath: browserPath('chromium'),
  args: [...CHROMIUM_FLAGS],
});

beforeAll(() => {
  exec('npm', ['run', 'build:www'], ROOT, { ...process.env, NODE_ENV: 'production' });
  cpSync(join(ROOT, 'www/dist'), join(folder, SUB_PATH), { recursive: true });
});

afterAll(async () => {
  await browser.close();
  server.close();
  remove(folder);
});

let page: import('playwright-core').Page;
/** Errors, violations of the policy, failed requests, and requests that leave the sub-path. */
let faults: string[];

const button = (name) => page.getByRole('button', { name, exact: true });
const field = (name) => page.getByRole('textbox', { name, exact: true });
const shows = (selector, text) => page.locator(selector, { hasText: text }).waitFor();

async function downloaded(name) {
  const [download] = await Promise.all([page.waitForEvent('download'), button(name).click()]);
  return { name: download.suggestedFilename(), buffer: readFileSync(await download.path()) };
}

async function choose(name, file) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(name).click()]);
  await chooser.setFiles({ mimeType: 'application/octet-stream', ...file });
}

async function makeGoldKey() {
  await field('Seed').fill(toHex(gold.seed));
  await button('Make key').click();
  await shows('#keygen-status', 'from the hex seed');
}

async function verdict(text) {
  await button('Verify').click();
  await shows('#verify-status', text);
}

/** What sticks out of the window, or out of its card. */
const overflowing = () =>
  page.evaluate(() => {
    const wide = [...document.querySelectorAll('html, .card, pre')];
    return wide
      .filter((each) => each.scrollWidth > each.clientWidth)
      .map((each) => each.textContent);
  });

beforeEach(async () => {
  const context = await browser.newContext({ permissions: ['clipboard-read', 'clipboard-write'] });
  faults = [];
  context.on('request', (request) => {
    const url = request.url();
    if (!url.startsWith(home) && !url.startsWith(`blob:${server.url}`)) faults.push(url);
  });
  context.on('response', (response) => response.ok() || faults.push(response.url()));
  context.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  context.on('weberror', (error) => faults.push(error.error().message));
  await context.addInitScript(() =>
    addEventListener('securitypolicyviolation', (event) => console.error(event.violatedDirective)),
  );
  page = await context.newPage();
  await page.goto(home);
  await shows('#verify-status', /^Valid/);
});

afterEach(async () => {
  await page.context().close();
  expect(faults).toEqual([]);
});

test('a violation of the policy would be noticed', async () => {
  await page.evaluate(() => document.body.setAttribute('style', 'color: red'));
  await expect.poll(() => faults).toContain('style-src-attr');
  faults = [];
});

describe('Try it', () => {
  test('makes the gold signature, which fails with a flipped bit', async () => {
    expect(await field('Public key').inputValue()).toMatch(/^[\da-f]{6208}$/);
    await makeGoldKey();
    await field('Message').fill('test');
    await button('Sign').click();
    await verdict(/^Valid/);
    expect(await field('Public key').inputValue()).toBe(toHex(gold.publicKey));
    expect(await field('Signature').inputValue()).toBe(toHex(gold.signature));
    for (const step of ['keygen', 'sign', 'verify']) await shows(`#${step}-status`, TIME);

    await button('Flip a bit').click();
    await shows('#verify-status', /^Not valid/);
    const flipped = await field('Signature').inputValue();
    const difference = BigInt(`0x${flipped}`) ^ BigInt(`0x${toHex(gold.signature)}`);
    expect(difference.toString(2)).toMatch(/^10*$/);
    await button('Flip it back').click();
    await shows('#verify-status', /^Valid/);

    await field('Message').fill('Test');
    await shows('#verify-status', 'Not verified yet');
    await verdict(/^Not valid/);
  });

  test('signs a chosen file byte for byte', async () => {
    const buffer = Buffer.from([0xef, 0xbb, 0xbf, 13, 10, 0, 255]);
    await makeGoldKey();
    await choose('Choose a file', { name: 'odd.bin', buffer });
    await shows('#message-note', /7\sbytes in the file odd.bin/);
    await button('Sign').click();
    await verdict(/^Valid/);
    expect(await field('Signature').inputValue()).toBe(toHex(sign(buffer, gold.secretKey)));
    await button('Use text').click();
    await verdict(/^Not valid/);
  });

  test('reads pastes, and names the cause of a wrong one', async () => {
    const base64 = (bytes, format) => Buffer.from(bytes).toString(format);
    await field('Message').fill('test');
    await field('Secret key').fill(base64(gold.secretKey, 'base64').replace(/.{64}/g, '$&\n'));
    expect(await field('Public key').inputValue()).toBe(toHex(gold.publicKey));
    await field('Public key').fill(`\ufeff 0x${toHex(gold.publicKey).toUpperCase()} `);
    await field('Signature').fill(base64(gold.signature, 'base64url'));
    await shows('#signature-note', 'read as base64url');
    await verdict(/^Valid/);

    await field('Signature').fill(toHex(gold.publicKey));
    await shows('#signature-note', 'That is the length of a public key');
    expect(await field('Signature').getAttribute('aria-invalid')).toBe('true');
    await verdict('The signature must have 2340 bytes');
    await field('Secret key').fill(`00${toHex(gold.secretKey).slice(2)}`);
    await shows('#secretKey-note', 'is damaged');
    await field('Seed').fill('A'.repeat(43));
    await button('Make key').click();
    await shows('#keygen-status', 'could be base64, or hex');
  });

  test.each(['hex', 'base64', 'base64url'])('copies and loads back %s', async (format) => {
    const before = Buffer.from(await field('Signature').inputValue(), 'hex');
    await page.getByRole('radio', { name: format, exact: true }).check();
    await button('Copy signature').click();
    await shows('#signature-note', 'Copied');
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(before.toString(format));

    for (const name of ['Secret key', 'Public key', 'Signature']) {
      const shown = await field(name).inputValue();
      const file = await downloaded(`Download ${name.toLowerCase()}`);
      await field(name).clear();
      await choose(`Load ${name.toLowerCase()}`, file);
      await shows('.note', `from ${file.name}`);
      expect(await field(name).inputValue()).toBe(shown);
    }
    await verdict(/^Valid/);
    await choose('Load signature', await downloaded('Download public key'));
    await shows('#signature-note', /was not loaded.*length of a public key/);
  });
});

describe('Benchmark', () => {
  test('can be cancelled, then fills its table and charts, and exports JSON', async () => {
    expect(await page.getByLabel('Duration').inputValue()).toBe('15');
    await page.getByLabel('Duration').selectOption('60');
    const started = page.waitForEvent('worker');
    await button('Run benchmark').click();
    const closed = (await started).waitForEvent('close', { timeout: 60_000 });
    await expect
      .poll(() => page.locator('progress').evaluate(({ value }) => value), { timeout: 60_000 })
      .toBeGreaterThan(0);
    await button('Cancel').click();
    await closed;
    await shows('#benchmark-status', 'Cancelled');
    expect(await button('Export JSON').isDisabled()).toBe(true);

    await page.getByLabel('Duration').selectOption('5');
    await button('Run benchmark').click();
    await page.getByRole('table').waitFor({ timeout: 150_000 });
    await shows('#benchmark-status', /^Chrome \d+ uses the .*SIMD.* back end/);

    const report = JSON.parse((await downloaded('Export JSON')).buffer);
    const checksums = Object.fromEntries(report.subjects.map((s) => [s.name, s.checksum]));
    expect(checksums).toEqual({
      ...Object.fromEntries(WASM_BACKENDS.map((name) => [name, '825cc34f'])),
      noble: expect.any(String),
      Ed25519: expect.any(String),
    });
    expect(report.userAgent).toContain('Chrome');
    expect(report.results).toHaveLength(3 * report.subjects.length);
    expect(await page.locator('tbody td:last-child').allTextContents()).toEqual(
      report.results.map(({ perSecond }) => Math.round(perSecond).toLocaleString('en-US')),
    );
    expect(await page.locator('#charts .bar').count()).toBe(report.results.length);
    const counted = await page
      .locator('#histogram .bar')
      .evaluateAll((bars) => bars.reduce((sum, { title }) => sum + Number.parseInt(title, 10), 0));
    expect(counted).toBe(256);

    await page.setViewportSize(PHONE);
    expect(await overflowing()).toEqual([]);
  });
});

describe('Privacy Pass', () => {
  test('steps from a challenge to a refused replay', async () => {
    await page.setViewportSize(PHONE);
    const steps = {
      challenge: '65',
      request: '75',
      issuance: '2,340',
      redemption: '2,474',
      replay: '2,474',
    };
    for (const [step, bytes] of Object.entries(steps)) {
      await button(`Next: ${step}`).click();
      await shows(
        '[aria-current=step]',
        new RegExp(`^\\s*${step}.*${bytes}\\sbytes.*${TIME.source}`, 'is'),
      );
    }
    await shows('#origin-sees', /First use\s*Accepted\s*Second use\s*Refused: spent/);
    expect(await page.locator('#issuer-sees').textContent()).not.toMatch(/shop|Nonce/);
    const [atOrigin, atIssuer] = await page
      .locator('.seen [data-tone=link] code')
      .allTextContents();
    expect(atOrigin).toMatch(/^[\da-f]{16}/);
    expect(atIssuer).toBe(atOrigin);
    await shows('#tokens', 'This token is linkable');
    expect(await overflowing()).toEqual([]);

    await button('Start again').click();
    await button('Next: challenge').waitFor();
    expect(await page.locator('.seen > *').count()).toBe(0);
  });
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
  await press(page.getByRole('link', { name: 'Try it' }));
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
  await press(button('Run benchmark'));
  await press(button('Cancel'));
  await shows('#benchmark-status', 'Cancelled');
  await press(button('Next: challenge'));
  await press(button('Next: request'));
  await shows('#issuer-sees', 'Commitment');
});

test('it follows the colour scheme', async () => {
  const brightness = () =>
    page.evaluate(() =>
      Number(/\d+/.exec(getComputedStyle(document.documentElement).backgroundColor)),
    );
  expect(await brightness()).toBeGreaterThan(200);
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await brightness()).toBeLessThan(50);
});

test('it says why if WebAssembly is missing', async () => {
  await page.addInitScript(() => delete globalThis.WebAssembly);
  await page.reload();
  await shows('[role=alert]', 'needs WebAssembly');
  expect(await button('Sign').isDisabled()).toBe(true);
});
