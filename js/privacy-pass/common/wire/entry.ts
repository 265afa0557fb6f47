/** Where a wallet's page hands a token to a site. */

/** The same on every site, so that a wallet posts nowhere that a link has chosen. */
export const ENTER_PATH = '/.well-known/zkdilithium/enter';

export const FORM_TYPE = 'application/x-www-form-urlencoded';

/** The field of a link to a wallet in which a site says what became of the token for that page. */
export const LAST_TOKEN = 'last-token';

/** A wallet never sees the answer to its form. After `refused` it may use the same counter again. */
export type TokenFate = 'refused' | 'taken';
