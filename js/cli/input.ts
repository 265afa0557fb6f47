/** Reads files and standard input. What is read is the real content, or there is an error. */

import { type BigIntStats, createReadStream, fstatSync, statSync } from 'node:fs';
import { Socket } from 'node:net';
import { resolve } from 'node:path';
import { MAX_SAVED_LENGTH } from '../shared/saved-keys.js';
import { STANDARD } from './arguments.js';
import { describePath, withLabel } from './labels.js';

const PIECE_LENGTH = 256 * 1024;

/** Paths that name an open descriptor. On some systems, all its readers share one position. */
const DESCRIPTOR = /^\/(dev\/stdin$|dev\/fd\/|proc\/[^/]+\/fd\/)/;

const namesDescriptor = (path: string): boolean =>
  path === STANDARD || DESCRIPTOR.test(resolve(path));

export const statInput = (path: string): BigIntStats =>
  path === STANDARD ? fstatSync(0, { bigint: true }) : statSync(path, { bigint: true });

/** It takes `bigint`s, because Windows numbers its files with more bits than a `number` holds. */
export const isSameFile = (a: BigIntStats, b: BigIntStats): boolean =>
  a.dev === b.dev && a.ino === b.ino;

/** Refuses two inputs that are one stream under two names: the second would get nothing. */
export async function checkSeparate(paths: readonly string[]): Promise<void> {
  const earlier: { path: string; status: BigIntStats }[] = [];
  for (const path of paths) {
    const status = await withLabel(describePath(path), () => statInput(path));
    if (status.isDirectory() || (status.isFile() && !namesDescriptor(path))) continue;
    const twin = earlier.find((other) => isSameFile(other.status, status));
    if (twin) {
      const both = `${describePath(twin.path)} and ${describePath(path)}`;
      throw new Error(`${both} are one stream, which can be read only once. Give one as a file`);
    }
    earlier.push({ path, status });
  }
}

/** `process.stdin` alone would not do: it takes whatever Node cannot classify for an empty file. */
async function* readStandardInput(status: BigIntStats): AsyncGenerator<Uint8Array> {
  // A pipe, a terminal or a stream socket.
  if (status.isFIFO() || process.stdin instanceof Socket) return yield* process.stdin;
  if (!status.isFile() && !status.isBlockDevice() && !status.isCharacterDevice()) {
    throw new Error('it is not a file, a pipe or a stream of bytes');
  }
  const stream = createReadStream('', { fd: 0, autoClose: false, highWaterMark: PIECE_LENGTH });
  yield* stream;
  // Node puts the null device in the place of a closed input, and so do programs like cron.
  if (status.isCharacterDevice() && stream.bytesRead === 0) {
    throw new Error('it is closed, or is the null device. Name a file, or pipe the content in');
  }
}

/** The content of a file or of standard input, in pieces. */
export function openInput(path: string): AsyncIterable<Uint8Array> {
  const status = statInput(path);
  if (status.isDirectory()) throw new Error('it is a folder, not a file');
  const isStandard = namesDescriptor(path) && isSameFile(status, statInput(STANDARD));
  return isStandard
    ? readStandardInput(status)
    : createReadStream(path, { highWaterMark: PIECE_LENGTH });
}

/** Gives a small file to `read`. Of a large one it takes just enough for the reader to refuse it. */
export function load<T>(
  path: string,
  read: (saved: Uint8Array) => T,
  maxLength = MAX_SAVED_LENGTH,
): Promise<T> {
  return withLabel(describePath(path), async () => {
    let saved = Buffer.alloc(0);
    for await (const piece of openInput(path)) {
      saved = Buffer.concat([saved, piece]);
      if (saved.length > maxLength) break;
    }
    return read(saved);
  });
}
