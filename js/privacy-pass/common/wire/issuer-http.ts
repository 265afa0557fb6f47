/** What an issuer and its clients agree on (RFC 9578). */

export const DIRECTORY_PATH = '/.well-known/private-token-issuer-directory';
export const DIRECTORY_TYPE = 'application/private-token-issuer-directory';

/** The media types of a request to an issuer, and of its answer. */
export interface MediaTypes {
  readonly request: string;
  readonly response: string;
}

export const SINGLE: MediaTypes = {
  request: 'application/private-token-request',
  response: 'application/private-token-response',
};

/** An issuer's configuration, as JSON. */
export interface IssuerDirectory {
  /** Where token requests go: a URL that may be relative to the directory's. */
  'issuer-request-uri': string;
  /** The public keys in base64url, the preferred one first. */
  'token-keys': {
    'token-type': number;
    'token-key': string;
    /** With unlinkable tokens, where this key's revocation list is: a URL of the same kind. */
    'revocation-list'?: string;
  }[];
}
