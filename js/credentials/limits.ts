/** The fixed sizes of the credential formats. */

/** The first byte of everything that is stored. */
export const VERSION = 1;

/** The most bytes in a presentation. A longer one is `malformed`, and is not read. */
export const MAX_PRESENTATION_LENGTH = 72_000;
/** No presentation is shorter, so an origin refuses such bytes without looking further. */
export const MIN_PRESENTATION_LENGTH = 40_000;
/** The first byte of a presentation. */
export const PRESENTATION_FORMAT = 2;

export const SECRET_LENGTH = 32;
export const ISSUER_ID_LENGTH = 32;
export const HOLDER_LENGTH = 36;
export const TAG_LENGTH = 36;

export const MAX_ATTRIBUTES = 15;
export const MAX_TEXT_LENGTH = 1024;
/** The largest number that the proof's range check takes. */
export const MAX_INTEGER = 261_982;

export const MAX_AUDIENCE_LENGTH = 255;
export const MIN_NONCE_LENGTH = 16;
export const MAX_NONCE_LENGTH = 1024;
export const MAX_SCOPE_LENGTH = 1024;
export const MAX_LIMIT = 261_983;
export const MAX_ISSUER_NAME_LENGTH = 255;
/** The most different values in a set. */
export const MAX_SET_SIZE = 256;
/** The most handles in a revocation list. */
export const MAX_REVOKED = 1_000_000;
