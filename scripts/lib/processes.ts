/** Other processes that tests and benchmarks start, all on loopback. */

import { type ChildProcess, type SpawnOptionsWithoutStdio, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Starts a program, and waits until its output matches `ready`. */
export async function start(
  command: string,
  args: string[],
  ready: RegExp,
  options: SpawnOptionsWithoutStdio = {},
): Promise<{ child: ChildProcess; match: RegExpExecArray; stop(): Promise<unknown> }> {
  const child = spawn(command, args, options);
  const closed = new Promise((resolve) => child.on('close', resolve));
  let output = '';
  const match = await new Promise<RegExpExecArray>((resolve, reject) => {
    child.on('error', (cause) => {
      reject(new Error(`${command} is needed, and cannot start: install it`, { cause }));
    });
    closed.then(() => reject(new Error(`${command} ended early:\n${output}`)));
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (text) => {
        output += text;
        const found = ready.exec(output);
        if (found) resolve(found);
      });
    }
  });
  const stop = (): Promise<unknown> => {
    child.kill('SIGKILL');
    return closed;
  };
  return { child, match, stop };
}

export interface RedisServer {
  port: number;
  url: string;
  pause(): boolean;
  /** Kills it, and starts it again on the same files once `meanwhile` is done. */
  crash(meanwhile?: () => Promise<void>): Promise<void>;
  stop(): Promise<void>;
}

/** An empty Redis with an append-only file. `settings` come last, so they override that. */
export async function startRedis(...settings: string[]): Promise<RedisServer> {
  const [port, folder] = [await freePort(), mkdtempSync(join(tmpdir(), 'zkdilithium-'))];
  const args = ['--bind', '127.0.0.1', '--port', `${port}`, '--dir', folder, '--save', ''];
  const launch = () =>
    start(
      'redis-server',
      [...args, '--appendonly', 'yes', ...settings],
      /Ready to accept connections/,
    );
  let server = await launch();
  return {
    port,
    url: `redis://127.0.0.1:${port}`,
    pause: () => server.child.kill('SIGSTOP'),
    async crash(meanwhile) {
      await server.stop();
      await meanwhile?.();
      server = await launch();
    },
    async stop() {
      await server.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
