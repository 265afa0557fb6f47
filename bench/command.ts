/** What the benchmark commands share: options, errors and output. */

import { arch, cpus, platform } from 'node:os';
import { fail } from '../scripts/lib/shell.js';

/** The value of an option that is a list with commas. Without the option, all that it may hold. */
export function listOption<T extends string>(
  name: string,
  value: string | undefined,
  allowed: readonly T[],
): T[] {
  const chosen = value?.split(',').map((item) => item.trim()) ?? allowed;
  const unknown = chosen.find((item) => !allowed.includes(item as T));
  if (unknown !== undefined) {
    throw new Error(`--${name} has '${unknown}', but here it takes ${allowed.join(', ')}`);
  }
  return allowed.filter((item) => chosen.includes(item));
}

export function positiveOption(name: string, value: string): number {
  const number = Number(value);
  if (number > 0 && Number.isFinite(number)) return number;
  throw new Error(`--${name} must be a number above 0, not '${value}'`);
}

export function machine(): string {
  return `${cpus()[0]?.model.trim() ?? 'unknown CPU'}, ${platform()}-${arch()}`;
}

/** Prints the report in the form that was asked for. */
export function print(json: boolean, report: object, text: readonly string[]): void {
  console.log(json ? JSON.stringify(report, undefined, 2) : text.join('\n\n').trimEnd());
}

/** Runs a command, and turns what it throws into a message. */
export async function command(usage: string, main: () => Promise<void>): Promise<void> {
  if (process.argv.includes('--help')) return console.log(usage);
  try {
    await main();
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    fail(String(code).startsWith('ERR_PARSE_ARGS') ? `${message}\n\n${usage}` : message);
  }
}
