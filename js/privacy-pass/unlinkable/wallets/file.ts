/**
 * A wallet in a file, which processes share without a lock. Node has no lock that ends with its
 * holder, and one that times out could be taken from a holder that is only slow.
 *
 * A writer puts the new text in a draft beside the file. It deletes every other draft, checks that
 * the file is still as it read it, and renames its draft over the file. Of two writers that overlap,
 * the one that made its draft later finds the other's. Either it deletes that in time, and the other's
 * rename fails, or the rename came first, and its own check fails. The loser starts again. A crash
 * leaves a whole file, and at most a draft, which the next writer deletes.
 */

import { randomUUID } from 'node:crypto';
import {
  mkdir,
  open,
  readdir,
  readFile,
  readlink,
  realpath,
  rename,
  rm,
  stat,
} from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { checkString } from '../../../shared/arguments.js';
import { encodeEmptyWallet } from './contents.js';
import type { Wallet } from './wallet.js';

const DRAFT_SUFFIX = /^\.[\da-f-]{36}\.draft$/;
const MAX_ATTEMPTS = 200;

/** What Windows says while another program, such as a virus scanner, has a file open. */
const IN_USE = ['EPERM', 'EACCES', 'EBUSY'];
/** The pauses before each new try at such a file, in milliseconds. */
const PAUSES = [10, 20, 50, 100, 200, 400, 800, 1600];

function ifMissing<T>(value: T): (error: NodeJS.ErrnoException) => T {
  return (error) => {
    if (error.code === 'ENOENT') return value;
    throw error;
  };
}

async function retryWhileInUse(operation: () => Promise<void>): Promise<void> {
  for (const pause of PAUSES) {
    try {
      return await operation();
    } catch (error) {
      if (!IN_USE.includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
      await setTimeout(pause);
    }
  }
  return operation();
}

const remove = (file: string): Promise<void> => retryWhileInUse(() => rm(file, { force: true }));

/** No writer leaves a file empty, so one that is empty has lost its secrets, and is not a new one. */
async function read(file: string): Promise<string> {
  const text = await readFile(file, 'utf8').catch(ifMissing(undefined));
  if (text !== '') return text ?? '';
  throw new Error(`${file} is empty. Restore it, or delete it to start again with a new secret`);
}

async function writeDraft(file: string, draft: string, text: string): Promise<void> {
  const owner = await stat(file).catch(ifMissing(undefined));
  const handle = await open(draft, 'wx', 0o600);
  try {
    // The draft is its writer's. If that is root, the owner would be locked out of the wallet.
    if (owner && owner.uid !== (await handle.stat()).uid) await handle.chown(owner.uid, owner.gid);
    await handle.writeFile(text);
    await handle.sync();
  } finally {
    await handle.close();
  }
}

async function deleteOtherDrafts(file: string, own: string): Promise<void> {
  const [folder, base] = [dirname(file), basename(file)];
  for (const name of await readdir(folder)) {
    const isDraft = name.startsWith(base) && DRAFT_SUFFIX.test(name.slice(base.length));
    if (isDraft && name !== basename(own)) await remove(join(folder, name));
  }
}

/** Makes a rename survive a loss of power. Windows cannot open a folder for that. */
async function syncFolder(folder: string): Promise<void> {
  if (process.platform === 'win32') return;
  const handle = await open(folder, 'r');
  await handle.sync().finally(() => handle.close());
}

/** Replaces the text `before` with `after`, unless another writer gets in the way. */
async function replace(file: string, before: string, after: string): Promise<boolean> {
  const draft = `${file}.${randomUUID()}.draft`;
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  try {
    await writeDraft(file, draft, after || encodeEmptyWallet());
    await deleteOtherDrafts(file, draft);
    if ((await read(file)) !== before) return false;
    const renaming = retryWhileInUse(() => rename(draft, file));
    if (!(await renaming.then(() => true, ifMissing(false)))) return false;
    await syncFolder(dirname(file));
    return true;
  } finally {
    await remove(draft);
  }
}

/** Where `path` leads, even through a link to a file that is yet to be made. */
async function followLinks(path: string): Promise<string> {
  const real = await realpath(path).catch(ifMissing(undefined));
  if (real) return real;
  // This fails for what is missing, and for a file that another writer has just made.
  const link = await readlink(path).catch(() => undefined);
  return link ? resolve(await realpath(dirname(path)), link) : path;
}

async function update(path: string, change: (text: string) => string): Promise<void> {
  // A rename over a link would leave its target behind, as a second wallet.
  const file = await followLinks(path);
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const before = await read(file);
    const after = change(before);
    if (after === before || (await replace(file, before, after))) return;
    await setTimeout(Math.random() * Math.min(2 ** attempt, 200));
  }
  throw new Error(`other writers of ${file} got in the way ${MAX_ATTEMPTS} times`);
}

/**
 * A wallet in a file on a local disk, which only its owner can read. Processes may share it. The file
 * and its folder are made when they are first needed. A crash in mid-write leaves it whole, root's
 * writes keep its owner, and an empty file counts as damaged.
 */
export function fileWallet(path: string | URL): Wallet {
  const file = resolve(path instanceof URL ? fileURLToPath(path) : checkString(path, 'path'));
  // Updates from one process wait their turn, and so do not undo each other's work.
  let last: Promise<unknown> = Promise.resolve();
  return {
    update(change) {
      const done = last.then(() => update(file, change));
      last = done.catch(() => {});
      return done;
    },
  };
}
