/** Errors that name the file that they are about. */

import { getSystemErrorMap } from 'node:util';
import { STANDARD } from './arguments.js';

export const describePath = (path: string): string => (path === STANDARD ? 'standard input' : path);

/** Runs `action`, and puts the file's name before any error, in place of a system call's. */
export async function withLabel<T>(label: string, action: () => T | Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (cause) {
    const { errno = 0, message } = cause as NodeJS.ErrnoException;
    throw new Error(`${label || "''"}: ${getSystemErrorMap().get(errno)?.[1] ?? message}`, {
      cause,
    });
  }
}
