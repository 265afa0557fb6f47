/** Where a wallet's page hands a token to a site. */

/** The same on every site, so that a wallet posts nowhere that a link has chosen. */
export const ENTER_PATH = '/.well-known/zkdilithium/enter';

export const FORM_TYPE = 'application/x-www-form-urlencoded';
