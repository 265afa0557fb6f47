/** The issuer. It signs only a μ that it computed itself, and never hands its key out. */

import { shake256 } from '../engine/field.js';
import { type ExpandedSecretKey, expandSecret, exportPublic, seededKey } from '../engine/keys.js';
import type { Platform } from '../engine/platform.js';
import { signMu } from '../engine/signatures.js';
import { viewBytes, viewSizedBytes } from '../shared/byte-arguments.js';
import { concat, matchesAt } from '../shared/bytes.js';
import { ZkDilithiumError } from '../shared/errors.js';
import { lengths, RND_LENGTH } from '../shared/lengths.js';
import { randomBytes } from '../shared/random.js';
import type { Bytes, OwnedBytes } from '../shared/types.js';
import { wipeAfter, wipeableCopy } from '../shared/wipe.js';
import { MODULUS, packElements, unpackElements } from '../signer/elements.js';
import { disposeSymbol, INTERNAL, isOfKind, KIND, NOT_CLONEABLE } from './brand.js';
import { credentialMu, label } from './commitment.js';
import { IssuerInfo } from './info.js';
import { HOLDER_LENGTH, ISSUER_ID_LENGTH, VERSION } from './limits.js';
import { Reader } from './reader.js';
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
  if (!matchesAt(addressee, id)) reader.fail('is for another issuer, or another schema');
  if (holder.some((value) => value >= MODULUS)) reader.fail('has a value outside the field');
  return holder;
}

export function issuerClass(platform: Platform): types.CredentialIssuerClass {
  const DISPOSE: typeof Symbol.dispose = disposeSymbol();

  return class CredentialIssuer implements types.CredentialIssuer {
    readonly notCloneable = NOT_CLONEABLE;
    readonly info: types.IssuerInfo;
    readonly #attributes: readonly Attribute[];
    #key: ExpandedSecretKey | undefined;

    constructor(token: typeof INTERNAL, key: ExpandedSecretKey, attributes: Attribute[]) {
      if (token !== INTERNAL) {
        throw new TypeError('use CredentialIssuer.fromSeed(seed, schema), not new');
      }
      this.info = new IssuerInfo(INTERNAL, { publicKey: exportPublic(key.publicKey), attributes });
      this.#attributes = attributes;
      this.#key = key;
      Object.freeze(this);
    }

    static fromSeed(seed: Bytes, schema: types.Schema): CredentialIssuer {
      const usage = 'CredentialIssuer.fromSeed(seed, schema)';
      return wipeAfter(wipeableCopy(viewSizedBytes(seed, 'seed', lengths.seed, usage)), (copy) => {
        const attributes = readSchema(schema);
        const engine = platform.best();
        const parts = [label('zkdilithium credential key'), copy, encodeSchema(attributes)];
        const key = wipeAfter(shake256(engine, ...parts), (derived) =>
          expandSecret(seededKey(engine, derived)),
        );
        return new CredentialIssuer(INTERNAL, key, attributes);
      });
    }

    static [Symbol.hasInstance](value: unknown): value is types.CredentialIssuer {
      return isOfKind(value, 'CredentialIssuer');
    }

    holderOf(request: Bytes): OwnedBytes {
      return packElements(readRequest(request, this.info.id, 'holderOf(request)'));
    }

    async issue(request: Bytes, attributes: types.Attributes): Promise<OwnedBytes> {
      const holder = readRequest(request, this.info.id, 'issue(request, attributes)');
      const values = readValues(attributes, this.#attributes);
      const key = this.#key;
      if (!key) {
        throw new ZkDilithiumError('KEY_DESTROYED', 'this CredentialIssuer has been destroyed');
      }
      const mu = credentialMu(key.publicKey, holder, values);
      const signature = wipeAfter(randomBytes(RND_LENGTH), (rnd) => signMu(key, mu, rnd));
      return concat([VERSION], encodeValues(values), signature);
    }

    destroy(): void {
      this.#key?.destroy();
      this.#key = undefined;
    }

    [DISPOSE](): void {
      this.destroy();
    }

    get [KIND](): string {
      return 'CredentialIssuer';
    }
  };
}
