/** Programs that run beside a script until it stops them. */

import { type SpawnOptions, spawn } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';

const GRACE_MS = 5000;
const LOG_CHARACTERS = 4000;

export interface Background {
  /** Rejects, with the end of the program's output, when the program ends. */
  ended: Promise<never>;
  /** Ends the program and its children. */
  stop(): Promise<void>;
}

/** The process groups that must not outlive this script. */
const groups = new Set<number>();

function signalGroup(id: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-id, signal);
  } catch {
    // The group has already ended.
  }
}

process.on('exit', () => {
  for (const id of groups) signalGroup(id, 'SIGTERM');
});
// A signal from the terminal reaches neither those groups nor the handler above.
process.once('SIGINT', () => process.exit(130));
process.once('SIGTERM', () => process.exit(143));

/** Starts a program in a process group of its own. */
export function background(
  command: string,
  args: readonly string[],
  options: SpawnOptions = {},
): Background {
  const child = spawn(command, args, { ...options, detached: true, stdio: 'pipe' });
  const { pid } = child;
  if (pid) groups.add(pid);
  let log = '';
  const record = (text: unknown): void => {
    log = `${log}${text}`.slice(-LOG_CHARACTERS);
  };
  child.stdout.on('data', record);
  child.stderr.on('data', record);
  const ended = new Promise<never>((_, reject) => {
    child.on('error', reject);
    child.on('close', (code) => reject(new Error(`${command} ended with ${code}:\n${log}`)));
  });
  const over = ended.catch(() => {});

  async function stop(): Promise<void> {
    if (!pid || !groups.has(pid)) return;
    signalGroup(pid, 'SIGTERM');
    await Promise.race([over, setTimeout(GRACE_MS, undefined, { ref: false })]);
    signalGroup(pid, 'SIGKILL');
    groups.delete(pid);
  }
  return { ended, stop };
}
