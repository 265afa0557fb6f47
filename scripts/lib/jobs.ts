/** Running programs side by side. An optimised Rust build spends most of its time on one core. */

import { spawn } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { fail, run, withEnv } from './shell.js';

export interface Command {
  program: string;
  args: readonly string[];
  /** More environment variables. */
  env?: Record<string, string>;
}

/** Commands that run in order. */
export type Job = readonly Command[];

/** Runs one command with its output in view, and ends the script if it fails. */
export function runInView({ program, args, env = {} }: Command): void {
  run(program, args, withEnv(env));
}

/** Runs a command and prints its output in one piece. Resolves to why it failed, if it did. */
function attempt({ program, args, env }: Command): Promise<string | undefined> {
  const line = [program, ...args].join(' ');
  console.error(`$ ${line} &`);
  const start = performance.now();
  return new Promise((resolve) => {
    const child = spawn(program, args, {
      env: { ...process.env, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const printed: Buffer[] = [];
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (piece: Buffer) => printed.push(piece));
    }
    child.on('error', (error) => resolve(`${line} failed: ${error.message}`));
    child.on('close', (status) => {
      const seconds = Math.round((performance.now() - start) / 1000);
      // The script may end next, which would cut short a write that is under way.
      process.stdout.write(`\n# ${line} (${seconds} s)\n${Buffer.concat(printed)}`, () =>
        resolve(status === 0 ? undefined : `${line} failed`),
      );
    });
  });
}

/** Runs a job on each core. After a failure it starts nothing, and ends the script. */
export async function runJobs(jobs: readonly Job[]): Promise<void> {
  const waiting = [...jobs];
  const failures: string[] = [];
  async function work(): Promise<void> {
    for (let job = waiting.shift(); job; job = waiting.shift()) {
      for (const command of job) {
        if (failures.length > 0) return;
        const failure = await attempt(command);
        if (failure) failures.push(failure);
      }
    }
  }
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  if (failures.length > 0) fail(failures.join('\n'));
}
