/** The built page as static files: under a sub-path and a strict policy, with no isolation headers. */

import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium, type Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, expect } from 'vitest';
import { browserPath, CHROMIUM_FLAGS } from '../../../scripts/lib/browsers.js';
import { serve } from '../../../scripts/lib/server.js';
import { exec, ROOT, remove, temporaryFolder } from '../../support/install.js';
import { PROJECT } from './project.js';

const SUB_PATH = 'some/sub-path/';
const POLICY =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; " +
  "connect-src 'self'; frame-src 'self'";

export const TIME = /\d\s[µm]?s/;
export const PHONE = { width: 375, height: 667 };

/** The first file of a run builds the page, and the others find it in the run's project. */
function buildPage() {
  const built = join(PROJECT, '.page');
  if (!existsSync(built)) {
    exec('npm', ['run', 'build:www'], ROOT, { ...process.env, NODE_ENV: 'production' });
    cpSync(join(ROOT, 'www/demo/dist'), built, { recursive: true });
  }
  return built;
}

/** Serves a copy of the page, for the tests of one file. */
export async function servePage() {
  const root = temporaryFolder();
  const server = await serve({ root, headers: { 'Content-Security-Policy': POLICY } });
  const folder = join(root, SUB_PATH);
  beforeAll(() => cpSync(buildPage(), folder, { recursive: true }));
  afterAll(() => {
    server.close();
    remove(root);
  });
  return { server, folder, home: server.url + SUB_PATH };
}

export let page: Page;
/** Errors, violations of the policy, failed requests, and requests that leave the sub-path. */
export const faults: string[] = [];
export const requests: string[] = [];

/** Gives each test of a file a new `page` in Chromium, and fails a test that leaves `faults`. */
export async function drivePage(prepare?: (page: Page) => Promise<unknown>) {
  const site = await servePage();
  const browser = await chromium.launch({
    executablePath: browserPath('chromium'),
    args: [...CHROMIUM_FLAGS],
  });
  afterAll(() => browser.close());

  beforeEach(async () => {
    const context = await browser.newContext({
      viewport: { width: 1280, height: 800 },
      permissions: ['clipboard-read', 'clipboard-write'],
      reducedMotion: 'reduce',
      timezoneId: 'UTC',
    });
    context.setDefaultTimeout(90_000);
    faults.length = 0;
    requests.length = 0;
    context.on('request', (request) => {
      const url = request.url();
      requests.push(url);
      if (!url.startsWith(site.home) && !url.startsWith(`blob:${site.server.url}`))
        faults.push(url);
    });
    context.on('response', (response) => response.ok() || faults.push(response.url()));
    context.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    context.on('weberror', (error) => faults.push(error.error().message));
    await context.addInitScript(() =>
      addEventListener('securitypolicyviolation', (event) =>
        console.error(event.violatedDirective),
      ),
    );
    page = await context.newPage();
    await prepare?.(page);
    await page.goto(site.home);
    await shows('#verify-status', /^Valid/);
  });

  afterEach(async () => {
    await page.context().close();
    expect(faults).toEqual([]);
  });
  return site;
}

export const button = (name, within = page) => within.getByRole('button', { name, exact: true });
export const field = (name) => page.getByRole('textbox', { name, exact: true });
export const textOf = (selector) => page.locator(selector).textContent();

/** Waits for a text. A failure says what was there instead. */
export async function shows(selector, text) {
  const target = typeof selector === 'string' ? page.locator(selector) : selector;
  await expect.poll(() => target.textContent(), { timeout: 90_000 }).toMatch(text);
}

export async function downloaded(name) {
  const [download] = await Promise.all([page.waitForEvent('download'), button(name).click()]);
  return { name: download.suggestedFilename(), buffer: readFileSync(await download.path()) };
}

/** What sticks out of the window, or out of its card. */
export const overflowing = () =>
  page.evaluate(() =>
    [...document.querySelectorAll('html, .card, pre')]
      .filter((each) => each.scrollWidth > each.clientWidth)
      .map((each) => each.textContent),
  );

/** Tries to reload, and declines if the browser asks. Fails unless it does ask. */
export async function declineReload() {
  const asked = page.waitForEvent('dialog');
  await page.evaluate(() => void setTimeout(() => location.reload()));
  const dialog = await asked;
  expect(dialog.type()).toBe('beforeunload');
  await dialog.dismiss();
}

export const isOnScreen = (locator) =>
  locator.evaluate((each) => {
    const { top, bottom, height } = each.getBoundingClientRect();
    return height > 0 && top >= 0 && bottom <= innerHeight;
  });
