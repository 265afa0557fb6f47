/** The holder's side: requesting a credential, checking it and keeping it. */

import { verifySecretly } from '../engine/field.js';
import { encodedPublicKey, expandPublic } from '../engine/keys.js';
import type { Platform } from '../engine/platform.js';
import { checkPlainFields } from '../shared/arguments.js';
import { viewBytes, viewSizedBytes } from '../shared/byte-arguments.js';
import { concat } from '../shared/bytes.js';
import { ZkDilithiumError } from '../shared/errors.js';
import { lengths } from '../shared/lengths.js';
import { allowProxies, unwrap } from '../shared/proxies.js';
import { randomBytes } from '../shared/random.js';
import type { Bytes, OwnedBytes } from '../shared/types.js';
import { wipeAfter, wipeableCopy } from '../shared/wipe.js';
import { packElements } from '../signer/elements.js';
import { getDisposeSymbol, INTERNAL, isOfKind, KIND, NOT_CLONEABLE } from './brand.js';
import { computeMu, deriveHolder } from './commitment.js';
import { decodeInfo, encodeInfo, hashInfo, type Info, IssuerInfo, readInfo } from './info.js';
import { SECRET_LENGTH, VERSION } from './limits.js';
import { createPresenter, viewSecret } from './presentation.js';
import type { Prover } from './prover/prover.js';
import { Reader } from './reader.js';
import type * as types from './types.js';
import { decodeValues, encodeValues, toAttributes } from './values.js';

interface HolderApi {
  Credential: types.CredentialClass;
  requestCredential: types.RequestCredential;
}

export function createHolderApi(platform: Platform, prover: Prover): HolderApi {
  const DISPOSE: typeof Symbol.dispose = getDisposeSymbol();
  const presentCredential = createPresenter(platform, prover);

  class Credential implements types.Credential {
    readonly notCloneable = NOT_CLONEABLE;
    readonly #info: types.IssuerInfo;
    readonly #attributes: types.Attributes;
    readonly #bytes: Uint8Array;
    #isAlive = true;

    /** Reads values and a signature to the end of `reader`, and checks them. */
    constructor(token: typeof INTERNAL, secret: Uint8Array, info: Info, reader: Reader) {
      if (token !== INTERNAL) {
        throw new TypeError('use requestCredential or Credential.fromBytes, not new');
      }
      const values = decodeValues(reader, info.attributes);
      this.#bytes = wipeAfter(reader.take(lengths.signature), (signature) => {
        reader.end();
        const key = expandPublic(encodedPublicKey(platform.best(), info.publicKey));
        const mu = computeMu(key, deriveHolder(key.engine, secret), values);
        if (!verifySecretly(key, signature, mu)) {
          reader.fail(
            "has a signature that is not this issuer's, for this holder and these values",
          );
        }
        return concat([VERSION], secret, encodeInfo(info), encodeValues(values), signature);
      });
      this.#info = new IssuerInfo(INTERNAL, info);
      this.#attributes = toAttributes(values);
      allowProxies(this);
    }

    static fromBytes(bytes: Bytes): Credential {
      const reader = new Reader(viewBytes(bytes, 'bytes'), 'the credential', 'INVALID_CREDENTIAL');
      reader.version();
      return wipeAfter(
        reader.take(SECRET_LENGTH),
        (secret) => new Credential(INTERNAL, secret, decodeInfo(reader), reader),
      );
    }

    static [Symbol.hasInstance](value: unknown): value is types.Credential {
      return isOfKind(value, 'Credential');
    }

    get info(): types.IssuerInfo {
      return unwrap(this).#info;
    }

    get attributes(): types.Attributes {
      return unwrap(this).#attributes;
    }

    present(policy: types.Policy, options?: types.PresentOptions): Promise<OwnedBytes> {
      return presentCredential(unwrap(this), policy, options);
    }

    async renew(info: types.IssuerInfo = this.info): Promise<types.PendingCredential> {
      return startRequest(readInfo(info, 'renew(info?)'), copySecret(this));
    }

    toBytes(): OwnedBytes {
      const self = unwrap(this);
      if (self.#isAlive) return self.#bytes.slice();
      throw new ZkDilithiumError('KEY_DESTROYED', 'this Credential has been destroyed');
    }

    destroy(): void {
      const self = unwrap(this);
      // In this order, a `destroy` that is cut short cannot leave wiped bytes in use.
      self.#isAlive = false;
      self.#bytes.fill(0);
    }

    [DISPOSE](): void {
      this.destroy();
    }

    get [KIND](): string {
      return 'Credential';
    }
  }

  /** A request with `secret`, which it takes over. */
  function startRequest(info: Info, secret: Uint8Array): types.PendingCredential {
    const holder = packElements(deriveHolder(platform.best(), secret));
    // Once there is a credential, it keeps the only copy of the secret, which `destroy` can wipe.
    let first: Credential | undefined;

    async function finalize(response: Bytes): Promise<Credential> {
      const reader = new Reader(viewBytes(response, 'response'), 'response', 'INVALID_CREDENTIAL');
      reader.version();
      const credential = wipeAfter(
        first ? copySecret(first) : wipeableCopy(secret),
        (copy) => new Credential(INTERNAL, copy, info, reader),
      );
      first ??= credential;
      secret.fill(0);
      return credential;
    }

    return { request: concat([VERSION], hashInfo(info), holder), finalize };
  }

  const requestCredential: types.RequestCredential = async (info, options = {}) => {
    const usage = 'requestCredential(info, { secret }?)';
    const content = readInfo(info, usage);
    const secret = checkPlainFields(options, 'options', ['secret']).secret;
    if (secret === undefined) return startRequest(content, randomBytes(SECRET_LENGTH));
    return startRequest(
      content,
      wipeableCopy(viewSizedBytes(secret, 'options.secret', SECRET_LENGTH, usage)),
    );
  };

  return { Credential, requestCredential };
}

/** A copy of a credential's secret. */
function copySecret(credential: types.Credential): Uint8Array {
  return wipeAfter(credential.toBytes(), (bytes) => wipeableCopy(viewSecret(bytes)));
}
