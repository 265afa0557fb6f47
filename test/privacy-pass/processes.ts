/** Other processes that the Privacy Pass tests start, all on loopback. */

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { remove, temporaryFolder } from '../support/install.js';

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Starts a program, and waits until its output matches `ready`. */
export async function start(command, args, ready, options = {}) {
  const child = spawn(command, args, options);
  const closed = new Promise((resolve) => child.on('close', resolve));
  let output = '';
  const match = await new Promise((resolve, reject) => {
    child.on('error', (cause) => {
      reject(new Error(`${command} is needed, and cannot start: install it`, { cause }));
    });
    closed.then(() => reject(new Error(`${command} ended early:\n${output}`)));
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (text) => {
        output += text;
        if (ready.test(output)) resolve(ready.exec(output));
      });
    }
  });
  const stop = () => {
    child.kill('SIGKILL');
    return closed;
  };
  return { child, match, stop };
}

/** An empty Redis with an append-only file. `settings` come last, so they override that. */
export async function startRedis(...settings) {
  const [port, folder] = [await freePort(), temporaryFolder()];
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
    /** Kills it, and starts it again on the same files once `meanwhile` is done. */
    async crash(meanwhile = async () => {}) {
      await server.stop();
      await meanwhile();
      server = await launch();
    },
    async stop() {
      await server.stop();
      remove(folder);
    },
  };
}
