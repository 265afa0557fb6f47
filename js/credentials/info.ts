/** An issuer's public key and schema. */

import { sha256 } from '@noble/hashes/sha2.js';
import { viewBytes } from '../shared/byte-arguments.js';
import { concat } from '../shared/bytes.js';
import { lengths } from '../shared/lengths.js';
import { allowProxies, unwrap } from '../shared/proxies.js';
import type { Bytes, OwnedBytes } from '../shared/types.js';
import { MODULUS, unpackElements } from '../signer/elements.js';
import { checkKind, INTERNAL, isOfKind, KIND, NOT_CLONEABLE } from './brand.js';
import { VERSION } from './limits.js';
import { Reader } from './reader.js';
import { type Attribute, decodeSchema, encodeSchema, toSchema } from './schema.js';
import type * as types from './types.js';

/** The content of an `IssuerInfo`. */
export interface Info {
  readonly publicKey: Uint8Array;
  readonly attributes: readonly Attribute[];
}

/** A public key is a seed of this many bytes, and then packed field elements. */
const KEY_SEED_LENGTH = 32;

/** An `IssuerInfo` never changes, so each is read once, and not for every proof. */
const parsed = /* @__PURE__ */ new WeakMap<object, Info>();

export function encodeInfo({ publicKey, attributes }: Info): OwnedBytes {
  return concat([VERSION], publicKey, encodeSchema(attributes));
}

export function decodeInfo(reader: Reader): Info {
  reader.version();
  const publicKey = reader.take(lengths.publicKey);
  if (unpackElements(publicKey.subarray(KEY_SEED_LENGTH)).some((value) => value >= MODULUS)) {
    reader.fail("has an issuer's key with a value outside the field");
  }
  return { publicKey, attributes: decodeSchema(reader) };
}

function parseInfo(bytes: unknown, name: string): Info {
  const reader = new Reader(viewBytes(bytes, name), 'the IssuerInfo', 'INVALID_ISSUER_INFO');
  const info = decodeInfo(reader);
  reader.end();
  return info;
}

/** The content of the argument called `info`. */
export function readInfo(info: unknown, usage: string): Info {
  const checked = checkKind(info, 'IssuerInfo', 'info', usage);
  const content = parsed.get(checked) ?? parseInfo(checked.toBytes(), 'info');
  parsed.set(checked, content);
  return content;
}

export function hashInfo(info: Info): OwnedBytes {
  return sha256(encodeInfo(info));
}

/** It needs no engine, so the wasm and the native entry share it. */
export class IssuerInfo implements types.IssuerInfo {
  readonly notCloneable = NOT_CLONEABLE;
  readonly #schema: types.Schema;
  readonly #bytes: Uint8Array;
  readonly #id: Uint8Array;

  constructor(token: typeof INTERNAL, info: Info) {
    if (token !== INTERNAL) throw new TypeError('use IssuerInfo.fromBytes(bytes), not new');
    this.#schema = toSchema(info.attributes);
    this.#bytes = encodeInfo(info);
    this.#id = hashInfo(info);
    Object.freeze(allowProxies(this));
  }

  static fromBytes(bytes: Bytes): IssuerInfo {
    return new IssuerInfo(INTERNAL, parseInfo(bytes, 'bytes'));
  }

  static [Symbol.hasInstance](value: unknown): value is types.IssuerInfo {
    return isOfKind(value, 'IssuerInfo');
  }

  get schema(): types.Schema {
    return unwrap(this).#schema;
  }

  get id(): OwnedBytes {
    return unwrap(this).#id.slice();
  }

  toBytes(): OwnedBytes {
    return unwrap(this).#bytes.slice();
  }

  get [KIND](): string {
    return 'IssuerInfo';
  }
}
