/**
 * The life of a wallet's secret for one issuer. A secret is stored before the issuer sees its holder,
 * since after a crash, or from a second tab, the issuer must see the same one again.
 */

import { SECRET_LENGTH } from '../../../credentials/limits.js';
import { toBase64url } from '../../../shared/base64url.js';
import { randomBytes } from '../../../shared/random.js';
import { toUtf8 } from '../../../shared/utf8.js';
import { canonicalName } from '../../common/names.js';
import { sha256 } from '../../common/wire/sha256.js';
import { type Account, blameWallet, type Contents, findAccount } from '../wallets/contents.js';

const drawSecret = (): string => toBase64url(randomBytes(SECRET_LENGTH));
export const hashSecret = (secret: string): string =>
  toBase64url(sha256(toUtf8(secret) as Uint8Array));
const blameClearing = (): Error => blameWallet('was cleared while it got a credential');

/** The secret for an issuer, which is new if the wallet had none. */
export function openSecret(contents: Contents, issuerName: string): string {
  const known = findAccount(contents, issuerName);
  if (known) return known.secret;
  const secret = drawSecret();
  contents.accounts.push({ issuer: canonicalName(issuerName), secret, credentials: [] });
  return secret;
}

/** The secret to try in place of a revoked one. The account's own stays until this has a credential. */
export function openSuccessor(contents: Contents, issuerName: string, revoked: string): string {
  const account = findAccount(contents, issuerName);
  // Another tab has been quicker.
  if (account?.replaced === hashSecret(revoked)) return account.secret;
  if (account?.successor === revoked) account.successor = drawSecret();
  else if (account?.secret === revoked) account.successor ??= drawSecret();
  else throw blameClearing();
  return account.successor;
}

/** The account in which to store credentials for `secret`. A successor now takes the old one's place. */
export function adoptSecret(contents: Contents, issuerName: string, secret: string): Account {
  const account = findAccount(contents, issuerName);
  if (account?.successor === secret) {
    Object.assign(account, { secret, credentials: [], replaced: hashSecret(account.secret) });
    delete account.successor;
    // The new secret has tags of its own.
    contents.usage = contents.usage.filter(({ issuer }) => issuer !== account.issuer);
  }
  if (account?.secret !== secret) throw blameClearing();
  return account;
}
