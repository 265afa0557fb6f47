/**
 * The options of signing and verifying, and whatever follows a call's last argument.
 *
 * Getters and `crypto.getRandomValues` can be the user's code, which could take a buffer's bytes
 * away. So options are read first, and a call takes views of its other arguments afterwards.
 */

import { NONE } from '../engine/signatures.js';
import { checkFields } from '../shared/arguments.js';
import { viewBytes, viewSizedBytes } from '../shared/byte-arguments.js';
import { citeUsage, describe, suggestEncoding } from '../shared/describe.js';
import { MAX_CONTEXT_LENGTH, RND_LENGTH } from '../shared/lengths.js';
import { randomBytes } from '../shared/random.js';
import { wipeAfter } from '../shared/wipe.js';

type Fields = Record<string, unknown>;

/** Whether these are the index, and perhaps the list, that `map` and its like pass to a callback. */
function isFromMap([index, list, ...more]: unknown[]): boolean {
  const isList = ['undefined', 'an Array', 'a Map'].includes(describe(list));
  return typeof index === 'number' && isList && more.length === 0;
}

/** Other libraries take a context after the last argument. Ignoring it would mislead. */
export function refuseExtra(extra: unknown[], usage: string): void {
  for (const [at, value] of extra.entries()) {
    if (isFromMap(extra.slice(at))) return;
    if (value === undefined || typeof value === 'number') continue;
    if (describe(value) !== 'an Object') {
      throw new TypeError(`${describe(value)} follows the last argument${citeUsage(usage)}`);
    }
    checkFields(value, 'options', [], usage);
  }
}

/** Runs the getter of each `known` option once. `rest` is the options and all that follows them. */
export function readOptions(rest: unknown[], known: readonly string[], usage: string): Fields {
  const [options, ...extra] = rest;
  refuseExtra(extra, usage);
  if (options !== undefined) checkFields(options, 'options', known, usage);
  const fields: Fields = {};
  if (options) for (const name of known) fields[name] = (options as Fields)[name];
  return fields;
}

/** A copy of the context that the options give, which is empty if they give none. */
export function readContext({ context }: Fields, usage: string): Uint8Array {
  if (context === undefined) return NONE;
  const bytes = viewBytes(context, 'options.context', usage);
  if (bytes.length <= MAX_CONTEXT_LENGTH) return bytes.slice();
  throw new RangeError(
    `options.context must have at most ${MAX_CONTEXT_LENGTH} bytes, not ${bytes.length}`,
  );
}

/** The context of a call whose one option that is, and which may be a callback of `map`. */
export function readContextOption(rest: unknown[], usage: string): Uint8Array {
  if (rest.length === 0 || isFromMap(rest)) return NONE;
  return readContext(readOptions(rest, ['context'], usage), usage);
}

/** The bytes that hedge a signature: none, fresh ones, or a copy of the caller's. Wipe them. */
export function chooseRnd({ extraEntropy = false }: Fields, usage: string): Uint8Array {
  if (typeof extraEntropy === 'boolean') return extraEntropy ? randomBytes(RND_LENGTH) : NONE;
  if (typeof extraEntropy !== 'object' || extraEntropy === null) {
    const given = describe(extraEntropy);
    throw new TypeError(
      `options.extraEntropy must be a boolean or 32 bytes, not ${given}${suggestEncoding(extraEntropy)}${citeUsage(usage)}`,
    );
  }
  return viewSizedBytes(extraEntropy, 'options.extraEntropy', RND_LENGTH, usage).slice();
}

/** Checks the options of signing, and runs `sign` with them. */
export function withSignOptions<T>(
  rest: unknown[],
  known: readonly string[],
  usage: string,
  sign: (context: Uint8Array, rnd: Uint8Array) => T,
): T {
  const fields = readOptions(rest, known, usage);
  const context = readContext(fields, usage);
  return wipeAfter(chooseRnd(fields, usage), (rnd) => sign(context, rnd));
}

export const SIGN_OPTIONS: readonly string[] = ['context', 'extraEntropy'];
