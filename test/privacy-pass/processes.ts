/** Other processes that the Privacy Pass tests start, all on loopback. */

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';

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

/** An empty Redis that writes no file. */
export async function startRedis() {
  const port = await freePort();
  const args = ['--bind', '127.0.0.1', '--port', `${port}`, '--save', '', '--appendonly', 'no'];
  const server = await start('redis-server', args, /Ready to accept connections/);
  return { ...server, url: `redis://127.0.0.1:${port}` };
}
