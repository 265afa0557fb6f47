/** The issuer: it signs a holder's details, keeps a record of that, and revokes. */

import { lengths } from 'zkdilithium';
import {
  type Credential,
  CredentialIssuer,
  type RevocationList,
  requestCredential,
} from 'zkdilithium/credentials';
import { encode } from '../encoding.js';
import type { Details } from './details.js';

export const random = (length: number): Uint8Array =>
  crypto.getRandomValues(new Uint8Array(length));

/** The credential, and all else that the issuer could keep from making it. */
export interface Issuance {
  /** Counted from 1. */
  number: number;
  credential: Credential;
  details: Details;
  holder: Uint8Array;
  signature: Uint8Array;
  /** The time of the whole exchange. */
  ms: number;
}

export class Issuer {
  readonly issuances: Issuance[] = [];
  /** Holders in base64url. Revoking one ends all of its credentials, and is never taken back. */
  readonly #revoked = new Set<string>();
  #key: CredentialIssuer | undefined;

  get revokedCount(): number {
    return this.#revoked.size;
  }

  /** @param secret - The holder's. Only its hash goes to the issuer. */
  async issue(details: Details, secret: Uint8Array): Promise<Issuance> {
    const key = this.#getKey();
    const start = performance.now();
    const { request, finalize } = await requestCredential(key.info, { secret });
    const response = await key.issue(request, details);
    const credential = await finalize(response);
    const issuance = {
      ms: performance.now() - start,
      number: this.issuances.length + 1,
      credential,
      details,
      holder: key.holderOf(request),
      signature: response.slice(-lengths.signature),
    };
    this.issuances.push(issuance);
    return issuance;
  }

  revoke({ holder }: Issuance): void {
    this.#revoked.add(encode(holder, 'base64url'));
  }

  hasRevoked({ holder }: Issuance): boolean {
    return this.#revoked.has(encode(holder, 'base64url'));
  }

  /** A list lasts an hour, and the page may stay open for longer. So each use gets a new one. */
  signList(): Promise<RevocationList> {
    return this.#getKey().revocationList(this.#revoked);
  }

  /** The key is made on first use, so that it does not delay the first screen. */
  #getKey(): CredentialIssuer {
    const schema = { name: 'text', born: 'date', country: 'text' } as const;
    this.#key ??= CredentialIssuer.fromSeed(random(32), schema);
    return this.#key;
  }
}
