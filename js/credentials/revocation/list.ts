/** The `RevocationList` class. A list is checked and hashed once, however many proofs it serves. */

import { sha256 } from '@noble/hashes/sha2.js';
import type { Platform } from '../../engine/platform.js';
import { viewBytes } from '../../shared/byte-arguments.js';
import { equal } from '../../shared/bytes.js';
import { describe } from '../../shared/describe.js';
import { ZkDilithiumError } from '../../shared/errors.js';
import { allowProxies, unwrap } from '../../shared/proxies.js';
import type { Bytes, OwnedBytes } from '../../shared/types.js';
import { INTERNAL, isOfKind, KIND, NOT_CLONEABLE } from '../brand.js';
import { hashInfo, type Info, readInfo } from '../info.js';
import type * as types from '../types.js';
import { type DecodedList, decodeList } from './encoding.js';
import { isListed, readHolder } from './handles.js';

/** What a proof needs of a list. It is the list's own memory, so it is only ever read. */
export interface ListContent extends DecodedList {
  /** The SHA-256 of `body`, which is worked out on the first call. */
  hashBody(): Uint8Array;
}

/**
 * Names the method that gives a list's content. Another copy of the package uses it too, since going
 * through `toBytes()` would mean checking the list for each proof. Raise its number whenever
 * `ListContent` changes.
 */
const CONTENT: unique symbol = /* @__PURE__ */ Symbol.for('zkdilithium.RevocationList.content.1');

export function createListClass(platform: Platform): types.RevocationListClass {
  return class RevocationList implements types.RevocationList {
    readonly notCloneable = NOT_CLONEABLE;
    readonly #content: ListContent;

    constructor(token: typeof INTERNAL, list: DecodedList) {
      if (token !== INTERNAL) {
        throw new TypeError('use issuer.revocationList or RevocationList.fromBytes, not new');
      }
      let digest: Uint8Array | undefined;
      this.#content = { ...list, hashBody: () => (digest ??= sha256(list.body)) };
      Object.freeze(allowProxies(this));
    }

    static fromBytes(bytes: Bytes, info: types.IssuerInfo): RevocationList {
      const usage = 'RevocationList.fromBytes(bytes, info)';
      const issuer = readInfo(info, usage);
      const list = decodeList(platform.best(), viewBytes(bytes, 'bytes', usage), issuer);
      return new RevocationList(INTERNAL, list);
    }

    static [Symbol.hasInstance](value: unknown): value is types.RevocationList {
      return isOfKind(value, 'RevocationList');
    }

    get size(): number {
      return unwrap(this).#content.size;
    }

    get issued(): Date {
      return new Date(unwrap(this).#content.issued);
    }

    get expires(): Date {
      return new Date(unwrap(this).#content.expires);
    }

    has(holder: Bytes | string): boolean {
      return isListed(unwrap(this).#content.body, readHolder(holder, 'holder'));
    }

    toBytes(): OwnedBytes {
      return unwrap(this).#content.bytes.slice();
    }

    [CONTENT](): ListContent {
      return this.#content;
    }

    get [KIND](): string {
      return 'RevocationList';
    }
  };
}

/** The content of `policy.revoked`, which must be this issuer's list, and still in force. */
export function readUsableList(list: unknown, info: Info): ListContent {
  if (!isOfKind(list, 'RevocationList') || !(CONTENT in list)) {
    throw new TypeError(
      `policy.revoked must come from issuer.revocationList or RevocationList.fromBytes, not be ${describe(list)}`,
    );
  }
  const content = (unwrap(list) as { [CONTENT](): ListContent })[CONTENT]();
  if (!equal(content.issuerId, hashInfo(info))) {
    throw new ZkDilithiumError(
      'INVALID_REVOCATION_LIST',
      'policy.revoked is for another issuer, or another schema: each key has a list of its own',
    );
  }
  if (Date.now() <= content.expires) return content;
  const [then, now] = [new Date(content.expires), new Date()].map((date) => date.toISOString());
  throw new ZkDilithiumError(
    'REVOCATIONS_EXPIRED',
    `policy.revoked expired at ${then}, and this clock says ${now}: get the issuer's current list`,
  );
}
