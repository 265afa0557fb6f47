/** Checks of messages, and of signatures with their messages. */

import type { Signed } from '../engine/signatures.js';
import { copyArray } from '../shared/arguments.js';
import { viewBytes } from '../shared/byte-arguments.js';
import { citeUsage, describe } from '../shared/describe.js';
import { MAX_MESSAGE_LENGTH } from '../shared/lengths.js';

/** {@link viewBytes}, for a message. */
export function viewMessage(value: unknown, usage: string, name = 'message'): Uint8Array {
  const bytes = viewBytes(value, name, usage);
  if (bytes.length <= MAX_MESSAGE_LENGTH) return bytes;
  throw new RangeError(
    `${name} must have at most 64 MiB, not ${bytes.length} bytes: use signStream or verifyStream`,
  );
}

/** A signature and its message, as views. */
export function viewSigned(signature: unknown, message: unknown, usage: string, path = ''): Signed {
  return {
    signature: viewBytes(signature, `${path}signature`, usage),
    message: viewMessage(message, usage, `${path}message`),
  };
}

/** The items of a batch, as views. */
export function viewBatch(items: unknown, usage: string): Signed[] {
  // Every getter runs before any view is taken, so none can take an earlier item's bytes away.
  const values = copyArray(items, 'items', usage).map((item, index): unknown[] => {
    if (typeof item !== 'object' || item === null) {
      throw new TypeError(
        `items[${index}] must be an object, not ${describe(item)}${citeUsage(usage)}`,
      );
    }
    const { signature, message } = item as Record<string, unknown>;
    return [signature, message];
  });
  return values.map(([signature, message], index) =>
    viewSigned(signature, message, usage, `items[${index}].`),
  );
}
