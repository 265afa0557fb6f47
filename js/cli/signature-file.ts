/** Where a signature may go. It takes the place of another signature, and of nothing else. */

import {
  accessSync,
  type BigIntStats,
  constants,
  fstatSync,
  lstatSync,
  readFileSync,
  realpathSync,
  statSync,
} from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { MAX_SAVED_LENGTH, readBytes } from '../shared/saved-keys.js';
import { MODULUS, unpackElements } from '../signer/elements.js';
import { type Job, STANDARD } from './arguments.js';
import { isSameFile, statInput } from './input.js';
import { describePath, withLabel } from './labels.js';
import { print, replaceFile } from './output.js';

/** A signature starts with its challenge: 12 field elements of 3 bytes each. */
const CHALLENGE_LENGTH = 36;

type Write = (text: string) => Promise<void>;

/** Whether a file is a signature in a form that `verify` reads, by any key. */
function isSignatureFile(path: string, { size }: BigIntStats): boolean {
  if (size > MAX_SAVED_LENGTH) return false;
  const saved = readFileSync(path);
  try {
    // The length alone would let any binary file of 2,340 bytes pass.
    const challenge = readBytes(saved, 'signature').bytes.subarray(0, CHALLENGE_LENGTH);
    return unpackElements(challenge).every((element) => element < MODULUS);
  } catch {
    return false;
  }
}

/** How to write to the job's signature path as it is now. Throws if that would lose anything. */
function chooseWrite({ signature: path, file, key }: Job): Write {
  const target = statSync(path, { bigint: true, throwIfNoEntry: false });
  if (!target) {
    if (lstatSync(path, { throwIfNoEntry: false })) throw new Error('it is a link to nothing');
    accessSync(dirname(path), constants.W_OK);
    return (text) => replaceFile(path, text);
  }
  if (target.isDirectory()) throw new Error('it is a folder, not a file');
  if (target.isBlockDevice()) throw new Error('it is a disk, not a file');
  const input = target.isFile() && [file, key].find((each) => isSameFile(statInput(each), target));
  if (input) throw new Error(`the signature would overwrite ${describePath(input)}`);
  // As with /dev/stdout. The shell has opened it, and has chosen whether to append.
  if (isSameFile(target, fstatSync(1, { bigint: true }))) return print;
  // A pipe or a terminal has no content to lose.
  if (!target.isFile()) return (text) => writeFile(path, text);
  // Nor has an empty file, such as `mktemp` makes.
  if (target.size > 0 && !isSignatureFile(path, target)) {
    throw new Error(
      'it is not a signature, so it is not replaced. Remove it, or give another --signature',
    );
  }
  accessSync(path, constants.W_OK);
  // A link stays a link, and the file that it leads to is replaced.
  return (text) => replaceFile(realpathSync(path), text, target);
}

/** Refuses a bad place for the signature before a large file is read in vain. */
export async function checkSignaturePath(job: Job): Promise<void> {
  if (job.signature !== STANDARD) await withLabel(job.signature, () => chooseWrite(job));
}

/** It checks the place again, since that may have changed while the file was read. */
export function saveSignature(job: Job, signature: Uint8Array): Promise<void> {
  const text = `${Buffer.from(signature).toString('base64')}\n`;
  if (job.signature === STANDARD) return print(text);
  return withLabel(job.signature, () => chooseWrite(job)(text));
}
