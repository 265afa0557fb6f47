/** The gate as a user runs it, with an issuer and its members, all on loopback. The tests use it too. */

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { CredentialIssuer } from 'zkdilithium/credentials';
import { memoryStore } from 'zkdilithium/privacy-pass';
import { nodeHandler } from 'zkdilithium/privacy-pass/node';
import {
  memoryWallet,
  obtainCredential,
  UnlinkableIssuer,
} from 'zkdilithium/privacy-pass/unlinkable';
import { installBetterSqlite3 } from '../../scripts/lib/sqlite-driver.js';
import { lastingWindow } from '../instruments/window.js';

const BIN = 'js/cli/bin.mjs';
const POLICY = { show: ['branch'], bounds: { born: { max: 'today-18y' } } };
const WINDOW = lastingWindow();

export async function serveLocally(listener: RequestListener, port = 0) {
  const server = createServer({ requestTimeout: 0 }, listener);
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const bound = (server.address() as AddressInfo).port;
  async function stop(): Promise<void> {
    const closed = new Promise((resolve) => server.close(resolve));
    server.closeAllConnections();
    await closed;
  }
  return { server, port: bound, url: `http://127.0.0.1:${bound}`, stop };
}

export async function startLibrary() {
  const key = CredentialIssuer.fromSeed(new Uint8Array(32).fill(7), {
    born: 'date',
    branch: 'text',
  });
  const name = 'library.example';
  let enrolled = 0;
  const issuer = new UnlinkableIssuer({
    name,
    keys: [key],
    store: memoryStore(),
    account: () => `m-${enrolled}`,
    attributes: () => ({ born: '1990-05-17', branch: 'Hafenstraße' }),
  });
  const { url, stop } = await serveLocally(nodeHandler(issuer.fetch));
  const settings = {
    name: 'archive.example',
    listen: 0,
    issuerName: name,
    issuerUrl: url,
    policy: POLICY,
    limit: 10,
    window: WINDOW,
    wallets: ['https://wallet.example/'],
  };

  /** A new member, with the options of a client that agrees to these settings of a gate. */
  async function enrol({
    name: site = settings.name,
    limit = settings.limit,
    passLifetime = 0,
  } = {}) {
    const wallet = memoryWallet();
    const account = `m-${++enrolled}`;
    await obtainCredential(name, { wallet, fetch: issuer.fetch });
    const consent = { ...POLICY, limit, window: WINDOW, passLifetime, maxRevoked: 100 };
    return { account, client: { issuers: [name], wallet, allow: { [site]: consent } } };
  }
  return { issuer, settings, enrol, stop };
}

export interface LaunchOptions {
  /** The command that runs Node, with any flags. */
  node?: string[];
  env?: Record<string, string>;
}

/** Writes `gate.json` into `folder`, and resolves once the gate listens. It rejects with the gate's message. */
export async function launchGate(folder: string, settings: object, options: LaunchOptions = {}) {
  const config = join(folder, 'gate.json');
  writeFileSync(config, JSON.stringify(settings));
  const [node = process.execPath, ...flags] = options.node ?? [];
  const env = { ...process.env, NODE_PATH: dirname(installBetterSqlite3()), ...options.env };
  const child = spawn(node, [...flags, BIN, 'gate', '--config', config], { env });
  const ended = new Promise<number | null>((resolve) => child.on('close', resolve));
  const output = { log: [] as string[], messages: '' };
  createInterface(child.stdout).on('line', (line) => output.log.push(line));
  const url = await new Promise<string>((resolve, reject) => {
    child.on('error', reject);
    void ended.then((status) => reject(new Error(`status ${status}: ${output.messages}`)));
    child.stderr.on('data', (text) => {
      output.messages += text;
      const [, listening] = /listens on (\S+),/.exec(output.messages) ?? [];
      if (listening) resolve(listening);
    });
  });
  /** Resolves to the exit status. */
  function stop(signal: NodeJS.Signals = 'SIGKILL'): Promise<number | null> {
    child.kill(signal);
    return ended;
  }
  return { child, url, monitor: /(http\S+)\/health/.exec(output.messages)?.[1], output, stop };
}
