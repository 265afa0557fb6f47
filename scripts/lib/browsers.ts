/** Headless Chromium, Firefox and WebKit on a loopback page, without a driver. */

import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { background } from './background.js';
import type { Server } from './server.js';
import { fail, output, which } from './shell.js';
import { needPrograms } from './system.js';

export const BROWSERS = ['chromium', 'firefox', 'webkit'] as const;
export type BrowserName = (typeof BROWSERS)[number];

/** They keep Chromium off the network. A driver adds `--headless` and a profile by itself. */
export const CHROMIUM_FLAGS: readonly string[] = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-dev-shm-usage',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost, EXCLUDE *.localhost',
  // Chromium refuses to start its sandbox as root.
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

const FIREFOX_PREFERENCES = {
  'app.normandy.enabled': false,
  'app.update.auto': false,
  'browser.aboutwelcome.enabled': false,
  'browser.newtabpage.enabled': false,
  'browser.region.network.url': '',
  'browser.shell.checkDefaultBrowser': false,
  'browser.startup.homepage_override.mstone': 'ignore',
  'datareporting.healthreport.uploadEnabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'dom.max_script_run_time': 0,
  'dom.push.connection.enabled': false,
  'extensions.update.enabled': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  // No name resolves, which stops whatever the other settings miss.
  'network.dns.disabled': true,
  'network.proxy.type': 0,
  'network.trr.mode': 5,
  'termsofuse.bypassNotification': true,
};

/** WebKitGTK's own browser, which distributions keep off the PATH. */
function miniBrowser(): string | undefined {
  const libraries = ['/usr/libexec', '/usr/lib', ...subfolders('/usr/lib', /-linux-gnu$/)];
  return libraries
    .flatMap((folder) => subfolders(folder, /^webkit2?gtk-/))
    .map((folder) => join(folder, 'MiniBrowser'))
    .find((path) => existsSync(path));
}

function subfolders(folder: string, pattern: RegExp): string[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => pattern.test(name)).map((name) => join(folder, name));
}

function find(name: BrowserName): string | undefined {
  if (name === 'webkit') return which('MiniBrowser') ?? miniBrowser();
  if (name === 'firefox') return which('firefox-esr') ?? which('firefox');
  return which('chromium') ?? which('chromium-browser') ?? which('google-chrome');
}

const PACKAGES: Record<BrowserName, Record<string, string>> = {
  chromium: { chromium: 'chromium' },
  firefox: { 'firefox-esr': 'firefox-esr' },
  webkit: { WebKitWebDriver: 'webkit2gtk-driver' },
};

/** The full path of a browser, which is installed if it is missing. */
export function browserPath(name: BrowserName): string {
  // MiniBrowser has no headless mode, so it gets a virtual screen.
  if (name === 'webkit') needPrograms({ 'xvfb-run': 'xvfb', xauth: 'xauth' });
  if (!find(name)) needPrograms(PACKAGES[name]);
  return find(name) ?? fail(`${name} is installed, but its program was not found.`);
}

/** A browser's name and version, such as `Firefox 140.3.0esr`. */
export function browserVersion(name: BrowserName): string {
  const path = browserPath(name);
  const text =
    name === 'webkit' ? output('xvfb-run', ['-a', path, '--version']) : output(path, ['--version']);
  const version = /\d+\.[\w.]+/.exec(text ?? '')?.[0] ?? fail(`${path} gives no version.`);
  return `${{ chromium: 'Chromium', firefox: 'Firefox', webkit: 'WebKitGTK' }[name]} ${version}`;
}

export interface BrowserOptions {
  /** More arguments for the browser. */
  flags?: readonly string[];
  /** More settings for Firefox. */
  preferences?: Record<string, string | number | boolean>;
  /** More environment variables. */
  env?: Record<string, string>;
}

export interface Browser {
  /** Rejects, with the end of the browser's output, when the browser ends. */
  ended: Promise<never>;
  /** Ends the browser and deletes its profile. */
  close(): Promise<void>;
}

/** The variables under which a browser needs no desktop, and writes only to `home`. */
export const makeEnvironment = (home: string): NodeJS.ProcessEnv => ({
  ...process.env,
  HOME: home,
  TMPDIR: home,
  MOZ_CRASHREPORTER_DISABLE: '1',
  GDK_BACKEND: 'x11',
  NO_AT_BRIDGE: '1',
  WEBKIT_DISABLE_COMPOSITING_MODE: '1',
});

/** Opens `url` in a headless browser with a new profile. */
export function openBrowser(name: BrowserName, url: string, options: BrowserOptions = {}): Browser {
  const path = browserPath(name);
  const home = mkdtempSync(join(tmpdir(), `zkdilithium-${name}-`));
  if (name === 'firefox') {
    const lines = Object.entries({ ...FIREFOX_PREFERENCES, ...options.preferences }).map(
      ([key, value]) => `user_pref("${key}", ${JSON.stringify(value)});\n`,
    );
    writeFileSync(join(home, 'user.js'), lines.join(''));
  }
  const args = {
    chromium: ['--headless', `--user-data-dir=${home}`, ...CHROMIUM_FLAGS],
    firefox: ['--headless', '--no-remote', '--profile', home],
    webkit: ['-a', path],
  }[name];
  const env = { ...makeEnvironment(home), ...options.env };
  const program = name === 'webkit' ? 'xvfb-run' : path;
  const { ended, stop } = background(program, [...args, ...(options.flags ?? []), url], { env });
  async function close(): Promise<void> {
    await stop();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
  return { ended, close };
}

/**
 * Opens a page, waits for the JSON that it posts to the server's `/result`, and closes the browser.
 * @param page - An address, which may be relative to the server's root.
 */
export async function runPage(
  name: BrowserName,
  server: Server,
  page = '',
  { timeoutSeconds = 120, ...options }: BrowserOptions & { timeoutSeconds?: number } = {},
): Promise<unknown> {
  const result = server.nextResult();
  const browser = openBrowser(name, new URL(page, server.url).href, options);
  const late = setTimeout(timeoutSeconds * 1000, undefined, { ref: false }).then(() => {
    throw new Error(`${name} sent no result from '${page}' in ${timeoutSeconds} s`);
  });
  try {
    return await Promise.race([result, browser.ended, late]);
  } finally {
    await browser.close();
  }
}
