/** The issuer. It signs only a μ that it computed itself, and never hands its key out. */

import { shake256 } from '../engine/field.js';
import { type ExpandedSecretKey, expandSecret, exportPublic, seededKey } from '../engine/keys.js';
import type { Platform } from '../engine/platform.js';
import { signMu } from '../engine/signatures.js';
import { viewBytes, viewSizedBytes } from '../shared/byte-arguments.js';
import { concat, equal } from '../shared/bytes.js';
import { ZkDilithiumError } from '../shared/errors.js';
import { lengths, RND_LENGTH } from '../shared/lengths.js';
import { allowProxies, unwrap } from '../shared/proxies.js';
import { randomBytes } from '../shared/random.js';
import type { Bytes, OwnedBytes } from '../shared/types.js';
import { wipeAfter, wipeableCopy } from '../shared/wipe.js';
import { MODULUS, packElements, unpackElements } from '../signer/elements.js';
import { getDisposeSymbol, INTERNAL, isOfKind, KIND, NOT_CLONEABLE } from './brand.js';
import { computeMu, encodeLabel } from './commitment.js';
import { IssuerInfo } from './info.js';
import { HOLDER_LENGTH, ISSUER_ID_LENGTH, VERSION } from './limits.js';
import { Reader } from './reader.js';
import { encodeUnsignedList, signList } from './revocation/encoding.js';
import { type Attribute, encodeSchema, readSchema } from './schema.js';
import type * as types from './types.js';
import { encodeValues, readValues } from './values.js';

/** The `holder` of a request to the issuer with this id. */
function readRequest(request: unknown, id: Uint8Array, usage: string): Uint32Array {
  const bytes = viewBytes(request, 'request', usage);
  const reader = new Reader(bytes, 'request', 'INVALID_CREDENTIAL_REQUEST');
  reader.version();
  const addressee = reader.take(ISSUER_ID_LENGTH);
  const holder = unpackElements(reader.take(HOLDER_LENGTH));
  reader.end();
  if (!equal(addressee, id)) reader.fail('is for another issuer, or another schema');
  if (holder.some((value) => value >= MODULUS)) reader.fail('has a value outside the field');
  return holder;
}

export function createIssuerClass(
  platform: Platform,
  RevocationList: types.RevocationListClass,
): types.CredentialIssuerClass {
  const DISPOSE: typeof Symbol.dispose = getDisposeSymbol();

  return class CredentialIssuer implements types.CredentialIssuer {
    readonly notCloneable = NOT_CLONEABLE;
    readonly #info: types.IssuerInfo;
    readonly #attributes: readonly Attribute[];
    #key: ExpandedSecretKey | undefined;

    constructor(token: typeof INTERNAL, key: ExpandedSecretKey, attributes: Attribute[]) {
      if (token !== INTERNAL) {
        throw new TypeError('use CredentialIssuer.fromSeed(seed, schema), not new');
      }
      this.#info = new IssuerInfo(INTERNAL, { publicKey: exportPublic(key.publicKey), attributes });
      this.#attributes = attributes;
      this.#key = key;
      Object.freeze(allowProxies(this));
    }

    static fromSeed(seed: Bytes, schema: types.Schema): CredentialIssuer {
      const usage = 'CredentialIssuer.fromSeed(seed, schema)';
      return wipeAfter(wipeableCopy(viewSizedBytes(seed, 'seed', lengths.seed, usage)), (copy) => {
        const attributes = readSchema(schema);
        const engine = platform.best();
        const parts = [encodeLabel('zkdilithium credential key'), copy, encodeSchema(attributes)];
        const key = wipeAfter(shake256(engine, ...parts), (derived) =>
          expandSecret(seededKey(engine, derived)),
        );
        return new CredentialIssuer(INTERNAL, key, attributes);
      });
    }

    static [Symbol.hasInstance](value: unknown): value is types.CredentialIssuer {
      return isOfKind(value, 'CredentialIssuer');
    }

    get info(): types.IssuerInfo {
      return unwrap(this).#info;
    }

    holderOf(request: Bytes): OwnedBytes {
      return packElements(readRequest(request, this.info.id, 'holderOf(request)'));
    }

    async issue(request: Bytes, attributes: types.Attributes): Promise<OwnedBytes> {
      const holder = readRequest(request, this.info.id, 'issue(request, attributes)');
      const values = readValues(attributes, unwrap(this).#attributes);
      const key = unwrap(this).#getKey();
      const mu = computeMu(key.publicKey, holder, values);
      const signature = wipeAfter(randomBytes(RND_LENGTH), (rnd) => signMu(key, mu, rnd));
      return concat([VERSION], encodeValues(values), signature);
    }

    async revocationList(
      holders: Iterable<Bytes | string>,
      options?: types.RevocationListOptions,
    ): Promise<types.RevocationList> {
      const unsigned = encodeUnsignedList(this.info.id, holders, options);
      // Reading it back verifies the signature, so a faulty one, which could leak the key, never leaves.
      return RevocationList.fromBytes(signList(unwrap(this).#getKey(), unsigned), this.info);
    }

    #getKey(): ExpandedSecretKey {
      if (this.#key) return this.#key;
      throw new ZkDilithiumError('KEY_DESTROYED', 'this CredentialIssuer has been destroyed');
    }

    destroy(): void {
      const self = unwrap(this);
      self.#key?.destroy();
      self.#key = undefined;
    }

    [DISPOSE](): void {
      this.destroy();
    }

    get [KIND](): string {
      return 'CredentialIssuer';
    }
  };
}
