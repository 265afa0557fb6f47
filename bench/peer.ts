/** An outside program as a subject. `bench/README.md` gives the protocol. */

import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { ZKDILITHIUM } from './harness/subjects.js';
import type { Lap, Subject, Task } from './harness/task.js';

export const PEER = 'peer';

export interface Peer extends Subject {
  /** The task of any request, also of one that is no row of the signer's. */
  task(request: string): Task;
  /** Ends the program's input, on which it exits. */
  close(): void;
}

const quoted = (line: string): string => JSON.stringify(line.slice(0, 80));

function parseLaps(request: string, line: string, count: number): Lap[] {
  const laps = line.split(/\s+/).map((field) => /^([1-9]\d*):([0-9a-f]{8})$/i.exec(field));
  if (laps.length !== count || laps.includes(null)) {
    throw new Error(
      `the peer answers "${request}" with ${quoted(line)}, not ${count} × NANOSECONDS:CHECKSUM`,
    );
  }
  return (laps as RegExpExecArray[]).map(([, ns, checksum = '']) => ({
    ms: Number(ns) / 1e6,
    checksum: checksum.toLowerCase(),
  }));
}

/**
 * Starts a peer.
 * @param command - A line for the shell.
 * @param patienceMs - How long an answer may take.
 */
export async function startPeer(command: string, patienceMs = 60_000): Promise<Peer> {
  const child = spawn(command, { shell: true, stdio: ['pipe', 'pipe', 'inherit'] });
  // A peer that has exited is reported by the read that follows the write.
  child.stdin.on('error', () => {});
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();

  function close(): void {
    child.stdin.end();
    child.stdout.destroy();
    child.unref();
  }

  async function ask(request: string): Promise<string> {
    child.stdin.write(`${request}\n`);
    let timer: NodeJS.Timeout | undefined;
    const silence = new Promise<undefined>((resolve) => {
      timer = setTimeout(() => resolve(undefined), patienceMs);
    });
    const next = await Promise.race([lines.next(), silence]);
    clearTimeout(timer);
    if (next && !next.done) return next.value.trim();
    child.kill();
    throw new Error(
      next
        ? `the peer ended without answering "${request}"`
        : `the peer has not answered "${request}" in ${patienceMs / 1000} s. Does it flush its output?`,
    );
  }

  const task = (operation: string): Task => ({
    inputsPerCall: 1,
    async run(first, count) {
      const request = `${operation} ${first} ${count}`;
      return parseLaps(request, await ask(request), count);
    },
  });

  try {
    const greeting = await ask('hello');
    const scheme = /^scheme (\S+)$/.exec(greeting)?.[1];
    if (!scheme) {
      throw new Error(`the peer answers "hello" with ${quoted(greeting)}, not "scheme NAME"`);
    }
    const tasks = { keygen: task('keygen'), sign: task('sign'), verify: task('verify') };
    // A slip of the shift key must not excuse a peer from the comparison of outputs.
    const isOurs = scheme.toLowerCase() === ZKDILITHIUM.toLowerCase();
    return { name: PEER, scheme: isOurs ? ZKDILITHIUM : scheme, tasks, task, close };
  } catch (error) {
    close();
    throw error;
  }
}
