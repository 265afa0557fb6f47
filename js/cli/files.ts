/** Reading and writing, with errors that name the file. */

import { createReadStream, fstatSync, type Stats, statSync } from 'node:fs';
import { open, rm, writeFile } from 'node:fs/promises';
import { getSystemErrorMap } from 'node:util';
import { MAX_SAVED_LENGTH } from '../shared/saved-keys.js';
import { STANDARD } from './arguments.js';

const PIECE_LENGTH = 256 * 1024;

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

export const statInput = (path: string): Stats =>
  path === STANDARD ? fstatSync(0) : statSync(path);

/** The content of a file or of standard input, in pieces. */
export function openInput(path: string): AsyncIterable<Uint8Array> {
  // Node would take a folder on standard input for an empty file.
  if (statInput(path).isDirectory()) throw new Error('it is a folder, not a file');
  return path === STANDARD
    ? process.stdin
    : createReadStream(path, { highWaterMark: PIECE_LENGTH });
}

/** Gives a small file to `read`. Of a large one it takes just enough for the reader to refuse it. */
export function load<T>(path: string, read: (saved: Uint8Array) => T): Promise<T> {
  return withLabel(describePath(path), async () => {
    let saved = Buffer.alloc(0);
    for await (const piece of openInput(path)) {
      saved = Buffer.concat([saved, piece]);
      if (saved.length > MAX_SAVED_LENGTH) break;
    }
    return read(saved);
  });
}

/** Whether writing to `output` would destroy `input`, under whatever name or link. */
export function overwrites(output: string, input: string): boolean {
  const target = output === STANDARD ? undefined : statSync(output, { throwIfNoEntry: false });
  if (!target?.isFile()) return false;
  const { dev, ino } = statInput(input);
  return target.dev === dev && target.ino === ino;
}

/** Writes a file, or prints, and resolves only if that worked. */
export function save(path: string, text: string): Promise<void> {
  if (path !== STANDARD) return withLabel(path, () => writeFile(path, text));
  return withLabel(
    'standard output',
    () =>
      new Promise<void>((resolve, reject) => {
        process.stdout
          .on('error', reject)
          .write(text, (error) => (error ? reject(error) : resolve()));
      }),
  );
}

export interface NewFile {
  path: string;
  text: string;
  mode: number;
}

/** Makes all of the files, or none. It fails if one exists, even as a link that leads nowhere. */
export async function createAll(files: readonly NewFile[]): Promise<void> {
  const made: string[] = [];
  try {
    for (const { path, text, mode } of files) {
      await withLabel(path, async () => {
        const handle = await open(path, 'wx', mode);
        made.push(path);
        try {
          await handle.writeFile(text);
          await handle.sync();
        } finally {
          await handle.close();
        }
      });
    }
  } catch (error) {
    for (const path of made) await rm(path);
    throw error;
  }
}
