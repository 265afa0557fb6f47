/** The issuer, and the exchange in which it signs a holder's details. */

import { lengths } from 'zkdilithium';
import { type Credential, CredentialIssuer, requestCredential } from 'zkdilithium/credentials';

export type Details = { name: string; born: string; country: string };

export const LABELS: Record<keyof Details, string> = {
  name: 'Name',
  born: 'Date of birth',
  country: 'Country',
};

export const random = (length: number): Uint8Array =>
  crypto.getRandomValues(new Uint8Array(length));

export function countryName(code: string): string {
  return new Intl.DisplayNames('en', { type: 'region' }).of(code) ?? code;
}

/** The credential, and all else that the issuer could keep from making it. */
export interface Issuance {
  credential: Credential;
  details: Details;
  holder: Uint8Array;
  signature: Uint8Array;
  /** The time of the whole exchange. */
  ms: number;
}

let issuer: CredentialIssuer | undefined;

/** @param secret - The holder's. Only its hash goes to the issuer. */
export async function issue(details: Details, secret: Uint8Array): Promise<Issuance> {
  issuer ??= CredentialIssuer.fromSeed(random(32), { name: 'text', born: 'date', country: 'text' });
  const start = performance.now();
  const { request, finalize } = await requestCredential(issuer.info, { secret });
  const response = await issuer.issue(request, details);
  return {
    credential: await finalize(response),
    details,
    holder: issuer.holderOf(request),
    signature: response.slice(-lengths.signature),
    ms: performance.now() - start,
  };
}
