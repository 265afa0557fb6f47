/** The arguments of `signBatch` and `signMuBatch`. */

import * as engine from '../engine/batches.js';
import type { SecretKey } from '../engine/keys.js';
import { copyArray } from '../shared/arguments.js';
import { viewSizedBytes } from '../shared/byte-arguments.js';
import { ZkDilithiumError } from '../shared/errors.js';
import { MU_LENGTH } from '../shared/lengths.js';
import type { OwnedBytes } from '../shared/types.js';
import { MODULUS, unpackElements } from './elements.js';
import { viewMessage } from './messages.js';
import { chooseRnd, readContext, readOptions, SIGN_OPTIONS } from './options.js';

/** Runs `sign` with an `rnd` for each of `count` items, and then wipes those. */
function withRnds<T>(
  fields: Record<string, unknown>,
  count: number,
  usage: string,
  sign: (rnds: Uint8Array[]) => T,
): T {
  // The first is made even for an empty batch, because making it checks the option.
  const first = chooseRnd(fields, usage);
  const rnds = [first];
  try {
    while (rnds.length < count)
      rnds.push(fields.extraEntropy === true ? chooseRnd(fields, usage) : first);
    return sign(rnds);
  } finally {
    for (const rnd of rnds) rnd.fill(0);
  }
}

export function signBatch(key: SecretKey, messages: unknown, rest: unknown[]): OwnedBytes[] {
  const usage = 'signBatch([message, …], { context, extraEntropy }?)';
  const fields = readOptions(rest, SIGN_OPTIONS, usage);
  const context = readContext(fields, usage);
  const values = copyArray(messages, 'messages', usage);
  return withRnds(fields, values.length, usage, (rnds) => {
    const views = values.map((value, index) => viewMessage(value, usage, `messages[${index}]`));
    return engine.signBatch(key, views, context, rnds);
  });
}

export function signMuBatch(key: SecretKey, mus: unknown, rest: unknown[]): OwnedBytes[] {
  const usage = 'signMuBatch([mu, …], { extraEntropy }?)';
  const fields = readOptions(rest, ['extraEntropy'], usage);
  const values = copyArray(mus, 'mus', usage);
  return withRnds(fields, values.length, usage, (rnds) => {
    const views = values.map((value, index) => {
      const mu = viewSizedBytes(value, `mus[${index}]`, MU_LENGTH, usage);
      // The engine would refuse it too, but later, and without saying which one it is.
      if (unpackElements(mu).every((element) => element < MODULUS)) return mu;
      const fault = `holds a value that is not below the modulus ${MODULUS}`;
      throw new ZkDilithiumError('INVALID_MU', `mus[${index}] ${fault}`);
    });
    return engine.signMuBatch(key, views, rnds);
  });
}
