/** What an issuer and its clients agree on about enrolment. */

import type { ErrorCode } from '../../../shared/errors.js';

/** Takes a code as `Authorization: Bearer`. It is beside the path for token requests. */
export const ENROLMENT_PATH = '/token-enrolment';

/** The header in which an issuer gives one of the {@link REFUSALS} by its name. */
export const REFUSAL_HEADER = 'private-token-refusal';

/** The refusals that a client can act on: the issuer's status and words, and the client's error. */
export const REFUSALS = {
  revoked: { status: 403, code: 'REVOKED', text: 'this holder is revoked' },
  'holder-taken': {
    status: 403,
    code: 'HOLDER_TAKEN',
    text: 'this holder belongs to another account: give each account a wallet of its own',
  },
  'device-limit': { status: 403, code: 'DEVICE_LIMIT', text: 'this account has all its devices' },
  'enrolment-limit': {
    status: 429,
    code: 'ENROLMENT_LIMIT',
    text: 'this account has enrolled all the new holders that it may in a day',
  },
  'code-expired': {
    status: 403,
    code: 'CODE_EXPIRED',
    text: "the enrolment code has expired, or is not this issuer's: get a new link",
  },
  'code-used': {
    status: 403,
    code: 'CODE_USED',
    text: 'another wallet has used the enrolment code: get a new link',
  },
  overtaken: {
    status: 409,
    code: 'ISSUANCE_FAILED',
    text: 'the account was revoked while this request was under way: ask again',
  },
} as const satisfies Record<string, { status: number; code: ErrorCode; text: string }>;

export type RefusalCause = keyof typeof REFUSALS;

/** The account that an enrolment code is for. */
export interface ConfirmedAccount {
  /** 24 characters of base64url, the same for every code of this account at this issuer. */
  id: string;
  /** What to call the account in front of its owner. It is the issuer's text: show it as text. */
  label: string;
}

/** An account's id, and as many random characters. */
export const CODE_FORM = /^[\w-]{48}$/;
export const ACCOUNT_ID_FORM = /^[\w-]{24}$/;
/** In UTF-8 bytes. */
export const MAX_LABEL_LENGTH = 255;
