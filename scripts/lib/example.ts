/**
 * Runs the consortium of `www/example` as its reader would: in a project of its own, with the
 * package's commands. The files there use the ports 8001 to 8005.
 */

import { execFileSync } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { background } from './background.js';
import { serve } from './server.js';
import { installBetterSqlite3 } from './sqlite-driver.js';

/** In the order of their ports. `files` is the file server behind the gate. */
export const PARTIES = ['library', 'wallet', 'news', 'archive', 'files'] as const;
export type Party = (typeof PARTIES)[number];
export type Ports = Record<Party, number>;

export interface ExampleOptions {
  /** Where each party listens. */
  ports: Ports;
  /** Changes the text of each of the example's files, before its ports are replaced. */
  edit?: (text: string) => string;
}

export interface Example {
  folder: string;
  /** Rejects if a party ends. */
  ended: Promise<never>;
  stop(): Promise<void>;
}

const BIN = 'node_modules/zkdilithium/js/cli/bin.mjs';

/** Takes the five ports from `first` on, or any free ones if that is 0. It throws if one is in use. */
export async function findPorts(first: number): Promise<Ports> {
  const servers = PARTIES.map((_, at) => createServer().listen(first && first + at, '127.0.0.1'));
  try {
    await Promise.all(servers.map((server) => once(server, 'listening')));
    const ports = servers.map((server, at) => [
      PARTIES[at],
      (server.address() as { port: number }).port,
    ]);
    return Object.fromEntries(ports);
  } finally {
    await Promise.all(servers.map((server) => new Promise((done) => server.close(done))));
  }
}

function makeProject(folder: string, { ports, edit = (text) => text }: ExampleOptions): void {
  fs.cpSync('www/example', folder, { recursive: true });
  for (const name of fs.readdirSync(folder).filter((each) => /\.(mjs|json)$/.test(each))) {
    const text = edit(fs.readFileSync(join(folder, name), 'utf8'));
    const replacePort = (port: string): string => `${ports[PARTIES[Number(port) - 8001] as Party]}`;
    fs.writeFileSync(join(folder, name), text.replace(/\b800[1-5]\b/g, replacePort));
  }
  // A copy, because from behind a link the package would not find its optional peer.
  const parts = ['package.json', 'js/cli/bin.mjs', 'dist/esm', 'dist/wallet', 'native'];
  for (const part of parts.filter((each) => fs.existsSync(each))) {
    fs.cpSync(part, join(folder, 'node_modules/zkdilithium', part), { recursive: true });
  }
  const links = {
    express: resolve('node_modules/express'),
    'better-sqlite3': installBetterSqlite3(),
  };
  for (const [name, target] of Object.entries(links)) {
    fs.symlinkSync(target, join(folder, 'node_modules', name), 'junction');
  }
}

/** The headers that `zkdilithium wallet` has written for a static host. */
export function readHeaders(folder: string): Record<string, string> {
  const lines = fs.readFileSync(join(folder, '_headers'), 'utf8').matchAll(/^ +([\w-]+): (.*)$/gm);
  return Object.fromEntries([...lines].map(([, name, value]) => [name, value]));
}

async function fetchOnceUp(port: number, path: string, ended: Promise<never>): Promise<Response> {
  for (;;) {
    const response = await fetch(`http://127.0.0.1:${port}${path}`).catch(() => undefined);
    if (response?.ok) return response;
    await Promise.race([ended, setTimeout(100)]);
  }
}

/** Resolves once every party answers. Each run has a new key, and empty stores. */
export async function startExample(options: ExampleOptions): Promise<Example> {
  const { ports } = options;
  const folder = fs.mkdtempSync(join(tmpdir(), 'zkdilithium-example-'));
  const env = { ...process.env, ISSUER_SEED: randomBytes(32).toString('hex') };
  const [stops, ends]: [(() => unknown)[], Promise<never>[]] = [[], []];
  function launch(...args: string[]): Promise<never> {
    const { ended, stop } = background(process.execPath, args, { cwd: folder, env });
    stops.push(stop);
    ends.push(ended);
    return ended;
  }
  const removeFolder = (): void => fs.rmSync(folder, { recursive: true, force: true });
  process.on('exit', removeFolder);
  async function stop(): Promise<void> {
    await Promise.all(stops.map((each) => each()));
    removeFolder();
  }

  try {
    makeProject(folder, options);
    const directory = '/.well-known/private-token-issuer-directory';
    const listed = await (
      await fetchOnceUp(ports.library, directory, launch('library.mjs'))
    ).json();
    const info = Buffer.from(listed['token-keys'][0]['token-key'], 'base64url');
    const settings = join(folder, 'wallet.json');
    const pin = createHash('sha256').update(info).digest('hex');
    fs.writeFileSync(settings, fs.readFileSync(settings, 'utf8').replace('PIN', pin));

    stops.push((await serve({ root: join(folder, 'archive'), port: ports.files })).close);
    const [news, gate] = [launch('news.mjs'), launch(BIN, 'gate', '--config', 'gate.json')];
    const write = [BIN, 'wallet', '--config', 'wallet.json', '--out', 'wallet'];
    execFileSync(process.execPath, write, { cwd: folder, stdio: 'pipe' });
    const root = join(folder, 'wallet');
    stops.push((await serve({ root, headers: readHeaders(root), port: ports.wallet })).close);
    await Promise.all([fetchOnceUp(ports.news, '/', news), fetchOnceUp(ports.archive, '/', gate)]);
  } catch (error) {
    await stop();
    throw error;
  }
  const ended = Promise.race(ends);
  ended.catch(() => {});
  return { folder, ended, stop };
}
