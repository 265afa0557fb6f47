/** Writes files whole or not at all, and prints. */

import { randomUUID } from 'node:crypto';
import {
  type BigIntStats,
  closeSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  linkSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { withLabel } from './labels.js';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** What `link` gives on a file system that has no hard links, such as FAT on a USB stick. */
const NO_HARD_LINKS = ['EPERM', 'ENOTSUP', 'ENOSYS', 'EISDIR'];

/** Prints, and resolves only if that worked. */
export function print(text: string): Promise<void> {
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

/**
 * Makes a file beside `path` under a name of its own, with all of `text` on the disk.
 * @param replaced - A file whose permissions it takes over and its owner too where that is allowed.
 */
type WriteDraft = (path: string, text: string, mode: number, replaced?: BigIntStats) => string;

/**
 * Runs `publish`, which writes drafts and gives them their real names, and then removes what is left
 * of them. A Ctrl-C in those few milliseconds comes too late, and the command finishes: to stop would
 * leave a draft behind, or half a pair of keys.
 */
async function withDrafts(publish: (writeDraft: WriteDraft) => Promise<void>): Promise<void> {
  const drafts: string[] = [];
  const writeDraft: WriteDraft = (path, text, mode, replaced) => {
    const draft = join(dirname(path), `.zkdilithium-${randomUUID()}.tmp`);
    const descriptor = openSync(draft, 'wx', mode);
    drafts.push(draft);
    try {
      if (replaced) inheritAccess(descriptor, replaced);
      writeFileSync(descriptor, text);
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    return draft;
  };

  const ignore = (): void => {};
  for (const signal of STOP_SIGNALS) process.on(signal, ignore);
  try {
    await publish(writeDraft);
  } finally {
    for (const draft of drafts) rmSync(draft, { force: true });
    for (const signal of STOP_SIGNALS) process.off(signal, ignore);
  }
}

function inheritAccess(descriptor: number, { mode, uid, gid }: BigIntStats): void {
  try {
    fchmodSync(descriptor, Number(mode) & 0o777);
    fchownSync(descriptor, Number(uid), Number(gid));
  } catch {
    // Only root may give a file away, and some file systems have no owners.
  }
}

/** Gives a draft a name that nothing has, not even a link that leads nowhere. */
function claimName(draft: string, path: string): void {
  try {
    linkSync(draft, path);
  } catch (error) {
    if (!NO_HARD_LINKS.includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    // A rename alone would replace whatever has the name.
    closeSync(openSync(path, 'wx', 0o600));
    renameSync(draft, path);
  }
}

export interface NewFile {
  path: string;
  text: string;
  mode: number;
}

/** Makes all of the files, or none. It fails if one exists. */
export function createAll(files: readonly NewFile[]): Promise<void> {
  return withDrafts(async (writeDraft) => {
    const drafts = new Map<string, string>();
    for (const { path, text, mode } of files) {
      drafts.set(path, await withLabel(path, () => writeDraft(path, text, mode)));
    }
    const made: string[] = [];
    try {
      for (const [path, draft] of drafts) {
        await withLabel(path, () => claimName(draft, path));
        made.push(path);
      }
    } catch (error) {
      for (const path of made) rmSync(path);
      throw error;
    }
  });
}

/** Puts a file in the place of `replaced` in one step, or makes it if there is none. */
export function replaceFile(path: string, text: string, replaced?: BigIntStats): Promise<void> {
  return withDrafts(async (writeDraft) => {
    const draft = writeDraft(path, text, 0o666, replaced);
    if (replaced) renameSync(draft, path);
    else claimName(draft, path);
  });
}

/** Writes each text to its path, in order. No file is replaced until all of them are on the disk. */
export function replaceAll(
  files: readonly (readonly [path: string, text: string])[],
): Promise<void> {
  return withDrafts(async (writeDraft) => {
    const renames = files.map(([path, text]) => {
      const replaced = statSync(path, { bigint: true, throwIfNoEntry: false });
      return [writeDraft(path, text, 0o666, replaced), path] as const;
    });
    for (const [draft, path] of renames) renameSync(draft, path);
  });
}
