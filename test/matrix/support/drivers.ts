/**
 * One tab in each of the three browsers, with third-party cookies blocked, under real clicks.
 * Playwright drives only its own builds of Firefox and WebKit, so those two get WebDriver's commands.
 */

import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { onTestFinished, vi } from 'vitest';
import { background } from '../../../scripts/lib/background.js';
import {
  type BrowserName,
  browserPath,
  CHROMIUM_FLAGS,
  makeEnvironment,
  openBrowser,
} from '../../../scripts/lib/browsers.js';
import { freePort } from '../../privacy-pass/processes.js';
import { remove, temporaryFolder } from '../../support/install.js';

export interface Tab {
  go(url: string): Promise<unknown>;
  back(): Promise<unknown>;
  reload(): Promise<unknown>;
  click(xpath: string): Promise<unknown>;
  evaluate(expression: string): Promise<unknown>;
}

export const PATIENCE = { timeout: 90_000, interval: 100 };

/** Chromium with a profile of its own, which blocks third-party cookies. */
export async function launchChromium() {
  const profile = temporaryFolder();
  mkdirSync(join(profile, 'Default'));
  const preferences = { profile: { cookie_controls_mode: 1 } };
  writeFileSync(join(profile, 'Default/Preferences'), JSON.stringify(preferences));
  const context = await chromium.launchPersistentContext(profile, {
    executablePath: browserPath('chromium'),
    args: [...CHROMIUM_FLAGS],
  });
  context.setDefaultTimeout(PATIENCE.timeout);
  return { context, close: () => context.close().then(() => remove(profile)) };
}

export const wrapPage = (page): Tab => ({
  go: (url) => page.goto(url),
  back: () => page.goBack(),
  reload: () => page.reload(),
  click: (xpath) => page.locator(`xpath=${xpath}`).click(),
  evaluate: (expression) => page.evaluate(expression),
});

async function openChromium() {
  const { context, close } = await launchChromium();
  onTestFinished(close);
  return wrapPage(context.pages()[0]);
}

/** Firefox takes WebDriver's commands over Marionette, where each message is `length:JSON`. */
async function openFirefox(): Promise<Tab> {
  const port = await freePort();
  const preferences = { 'marionette.port': port, 'network.cookie.cookieBehavior': 1 };
  const browser = openBrowser('firefox', 'about:blank', { flags: ['--marionette'], preferences });
  onTestFinished(browser.close);
  const socket = await vi.waitFor(async () => {
    const attempt = connect(port, '127.0.0.1');
    await once(attempt, 'connect');
    return attempt;
  }, PATIENCE);
  onTestFinished(() => void socket.destroy());

  let received = Buffer.alloc(0);
  const chunks = socket[Symbol.asyncIterator]();
  async function receive() {
    for (;;) {
      const start = received.indexOf(':') + 1;
      const end = start + Number.parseInt(received.toString('latin1', 0, start), 10);
      if (received.length >= end) {
        const message = JSON.parse(received.toString('utf8', start, end));
        received = received.subarray(end);
        return message;
      }
      received = Buffer.concat([received, (await chunks.next()).value]);
    }
  }
  async function send(command, parameters = {}) {
    const message = JSON.stringify([0, 1, `WebDriver:${command}`, parameters]);
    socket.write(`${Buffer.byteLength(message)}:${message}`);
    const [, , error, result] = await receive();
    if (error) throw new Error(`${command}: ${error.message}`);
    return result?.value;
  }
  await receive();
  await send('NewSession');
  return {
    go: (url) => send('Navigate', { url }),
    back: () => send('Back'),
    reload: () => send('Refresh'),
    async click(value) {
      const [id] = Object.values(await send('FindElement', { using: 'xpath', value }));
      await send('ElementClick', { id });
    },
    evaluate: (expression) => send('ExecuteScript', { script: `return ${expression}`, args: [] }),
  };
}

async function openWebKit(): Promise<Tab> {
  const [binary, port, home] = [browserPath('webkit'), await freePort(), temporaryFolder()];
  const driver = background('xvfb-run', ['-a', 'WebKitWebDriver', `--port=${port}`], {
    env: makeEnvironment(home),
  });
  onTestFinished(() => driver.stop().then(() => remove(home)));
  let base = `http://127.0.0.1:${port}`;
  async function send(path, parameters = {}) {
    const response = await fetch(base + path, { method: 'POST', body: JSON.stringify(parameters) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error} ${value.message}`);
    return value;
  }
  await vi.waitFor(() => fetch(`${base}/status`), PATIENCE);
  // The policy stops third parties from setting cookies, and tracking prevention from getting them.
  const args = ['--automation', '--cookies-policy=no-third-party', '--enable-itp'];
  // A script that a navigation cuts short is never answered, so it must not be waited for long.
  const alwaysMatch = { timeouts: { script: 5000 }, 'webkitgtk:browserOptions': { binary, args } };
  base += `/session/${(await send('/session', { capabilities: { alwaysMatch } })).sessionId}`;
  return {
    go: (url) => send('/url', { url }),
    back: () => send('/back'),
    reload: () => send('/refresh'),
    async click(value) {
      const [id] = Object.values(await send('/element', { using: 'xpath', value }));
      await send(`/element/${id}/click`);
    },
    evaluate: (expression) => send('/execute/sync', { script: `return ${expression}`, args: [] }),
  };
}

/** Opens a browser until the test ends. */
export const openTab = (browser: BrowserName): Promise<Tab> =>
  ({ chromium: openChromium, firefox: openFirefox, webkit: openWebKit })[browser]();
