/** What the three steps say about the inputs on screen, given what was last made here. */

import type { Status } from '../dom.js';
import { duration } from '../units.js';

export type Message = File | string;

/** Keys and signatures appear as their ids, which are equal when their contents are. */
export interface Screen {
  /** A seed that has been typed, but that the keys do not come from. */
  unusedSeed: { fault: string | undefined } | undefined;
  publicKey: string;
  /** `undefined` if the field cannot be read. */
  secretKey: string | undefined;
  message: Message | undefined;
  messageFault: string | undefined;
  signature: string | undefined;
  /** The one bit in which "Flip a bit" has changed the signature. */
  flippedBit: number | undefined;
}

export interface MadeKeys {
  publicKey: string;
  secretKey: string;
  how: string;
  ms: number;
}

export interface MadeSignature {
  publicKey: string;
  secretKey: string;
  message: Message | undefined;
  signature: string;
  ms: number;
  /** False for the one that the page makes as it opens. */
  isAskedFor: boolean;
}

const warning = (text: string): Status => ({ text, tone: 'warning' });

export function keyStatus(now: Screen, made: MadeKeys | undefined): Status {
  if (now.unusedSeed?.fault) return { text: now.unusedSeed.fault, tone: 'bad' };
  if (now.unusedSeed) return warning('Make key, or Sign, will use this seed.');
  if (!now.secretKey) return { text: 'There is no secret key to sign with.' };
  if (now.secretKey !== made?.secretKey) return { text: 'The secret key is one that you gave.' };
  if (now.publicKey !== made.publicKey) {
    return { text: 'The public key is one that you gave. Verify needs no secret key.' };
  }
  return { text: `Made ${made.how} in ${duration(made.ms)}` };
}

/** Only its length tells a file from another message, short of reading all of it. */
function isSurelyAnother(one: Message | undefined, other: Message | undefined): boolean {
  if (typeof one === 'string' && typeof other === 'string') return one !== other;
  return new Blob([one ?? '']).size !== new Blob([other ?? '']).size;
}

/**
 * Whether the visitor has a use for the secret key, and so should hear that the public key is not its
 * own. Someone who only checks another's signature has none.
 */
export function isSecretKeyInUse(
  now: Screen,
  keys: MadeKeys | undefined,
  made: MadeSignature | undefined,
): boolean {
  if (now.secretKey !== keys?.secretKey) return true;
  return made?.isAskedFor === true && now.signature === made.signature;
}

export function signStatus(now: Screen, made: MadeSignature | undefined): Status {
  if (now.messageFault) return warning('Choose the file again to sign it.');
  if (!now.signature) return { text: 'Not signed yet.' };
  if (now.flippedBit !== undefined) return warning('One bit of the signature is flipped.');
  if (now.signature !== made?.signature) return { text: 'The signature is one that you gave.' };
  if (isSurelyAnother(now.message, made.message)) {
    return warning('The message has changed. Sign again.');
  }
  if (now.secretKey && now.secretKey !== made.secretKey) {
    return warning('The key has changed. Sign again.');
  }
  if (now.message !== made.message) {
    return { text: 'Verify will tell whether this is the message that was signed.' };
  }
  return { text: `Signed in ${duration(made.ms)}` };
}

/** Whether the signature, the public key and the message are those of the last signing. */
export function isAsSigned(now: Screen, made: MadeSignature | undefined): boolean {
  return (['signature', 'publicKey', 'message'] as const).every((key) => now[key] === made?.[key]);
}

/** Why a signature does not verify, as far as the page can know, as the end of a sentence. */
export function whyNotValid(now: Screen, made: MadeSignature | undefined): string {
  const bit = now.flippedBit;
  if (bit !== undefined) return ` with bit ${bit & 7} of byte ${bit >> 3} flipped`;
  if (made && now.signature === made.signature) {
    if (now.publicKey !== made.publicKey) {
      return ': the public key does not match the secret key that signed';
    }
    if (now.message !== made.message) return ': another message was signed';
  }
  return ' for this message and public key';
}
