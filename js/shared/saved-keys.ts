/**
 * Reads keys and signatures as people paste and save them. It never guesses: what is damaged or
 * ambiguous gets an error that names the cause. The command line and the demo page share it, so it
 * needs nothing of Node.
 *
 * - A JWK may have straight or curled quotes, and quotes around it, with its own escaped or not.
 * - Hex may be in either case, with `0x` before the whole, each line or each byte, and with commas or
 *   colons between bytes. Text that could be either base64 or hex that was cut short is refused.
 * - Base64 and base64url may have padding or none.
 * - Any text may have white space anywhere, quotes around the whole or each line, and a Markdown fence.
 * - Raw bytes may have nothing else, not even a final line break.
 */

import { base64nopad, hex } from '@scure/base';
import { lengths } from './lengths.js';

export type Kind = keyof typeof lengths;

/** Pasted text, or the content of a file. */
export type Saved = string | Uint8Array;

export interface Decoded {
  bytes: Uint8Array<ArrayBuffer>;
  format: 'hex' | 'base64' | 'base64url' | 'binary';
}

export const NAMES: Record<Kind, string> = {
  seed: 'seed',
  publicKey: 'public key',
  secretKey: 'secret key',
  signature: 'signature',
};

/** In bytes or characters. The longest form, a secret key as `0x00, ` in UTF-16, takes under half. */
export const MAX_SAVED_LENGTH = 128 * 1024;

/** White space, which includes the byte order mark, and what editors put in to break long lines. */
const INVISIBLE = /[\s\u00ad\u200b\u2060]/g;

/** A pair of quotes, straight or as a word processor curls them, and what they hold. */
const QUOTED = /["'`‘’“”]([^"'`‘’“”]*)["'`‘’“”]/g;

/** The lines around a block of code in Markdown, as in a message that a key was copied from. */
const FENCE = /^[ \t]*```\w{0,10}[ \t]*$/gm;

/** The byte order marks of UTF-16, which Windows PowerShell saves. All other text is UTF-8. */
const MARKED: Record<string, string> = { '255,254': 'utf-16le', '254,255': 'utf-16be' };

/** The text of a file, without its byte order mark. */
export const decodeMarkedText = (saved: Uint8Array): string =>
  new TextDecoder(MARKED[saved.subarray(0, 2).join()]).decode(saved);

/** A share that chance does not reach: about a third of base64 is hex digits. */
const MOSTLY = 0.9;

/** What may be there. Errors name the first, and no two kinds have the same length. */
type Wanted = readonly [Kind, ...Kind[]];

function refuse([kind]: Wanted, cause: string): never {
  throw new Error(`The ${NAMES[kind]} ${cause}.`);
}

function checkLength(wanted: Wanted, length: number, format: Decoded['format']): void {
  if (wanted.some((kind) => lengths[kind] === length)) return;
  const [first, ...others] = wanted;
  const sizes = [`${lengths[first]} bytes`, ...others.map((k) => `${lengths[k]} as a ${NAMES[k]}`)];
  const other = (Object.keys(NAMES) as Kind[]).find((kind) => lengths[kind] === length);
  const hint = other ? `. That is the length of a ${NAMES[other]}` : '';
  const size = `${length} ${length === 1 ? 'byte' : 'bytes'}`;
  refuse(wanted, `must have ${sizes.join(', or ')}, but this is ${size} of ${format}${hint}`);
}

/** Turns all that matches into spaces. Nothing moves, so errors can tell where a character is. */
const blank = (text: string, pattern: RegExp): string =>
  text.replace(pattern, (match) => match.replace(/[^\r\n]/g, ' '));

const dropInvisible = (text: string): string => text.replace(INVISIBLE, '');

/** Refuses the first match of `fault`, and gives its place as an editor would. */
function checkCharacters(wanted: Wanted, text: string, fault: RegExp, cause: string): void {
  const found = fault.exec(text);
  if (!found) return;
  const code = found[0].codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
  const shown = /[!-~]/.test(found[0]) ? `“${found[0]}”` : `U+${code}`;
  const lines = text.slice(0, found.index).split(/\r\n?|\n/);
  const line = /[\r\n]/.test(text.trimEnd()) ? `line ${lines.length}, ` : '';
  const column = (lines[lines.length - 1]?.length ?? 0) + 1;
  refuse(wanted, `has ${shown} at ${line}character ${column}, ${cause}`);
}

function decodeHex(wanted: Wanted, text: string): Decoded {
  checkCharacters(wanted, text, /[^\s\da-f]/iu, 'which is not a hex digit');
  const digits = dropInvisible(text);
  if (digits.length % 2 !== 0) {
    const expected = wanted.map((kind) => 2 * lengths[kind]).join(' or ');
    refuse(wanted, `has an odd number of hex digits: ${digits.length}, not ${expected}`);
  }
  checkLength(wanted, digits.length / 2, 'hex');
  return { bytes: hex.decode(digits) as Decoded['bytes'], format: 'hex' };
}

function decodeBase64(wanted: Wanted, text: string): Decoded {
  checkCharacters(wanted, text, /[^\s\w+/=-]/u, 'which is not hex, base64 or base64url');
  const [body = '', ...afterPadding] = dropInvisible(text).split('=');
  if (afterPadding.some(Boolean)) checkCharacters(wanted, text, /=/, 'before its end');
  const isUrl = /[-_]/.test(body);
  if (isUrl && /[+/]/.test(body)) refuse(wanted, 'mixes base64 (+ and /) with base64url (- and _)');
  const format = isUrl ? 'base64url' : 'base64';
  checkLength(wanted, Math.floor((body.length * 3) / 4), format);
  if (body.length % 4 === 1) refuse(wanted, `has one ${format} character too many`);
  if (afterPadding.length > 0 && afterPadding.length !== (4 - (body.length % 4)) % 4) {
    refuse(wanted, 'ends with the wrong number of “=”');
  }
  const plain = body.replace(/-/g, '+').replace(/_/g, '/');
  try {
    return { bytes: base64nopad.decode(plain) as Decoded['bytes'], format };
  } catch {
    // All else has been checked, so the last character has bits set that belong to no byte.
    return refuse(wanted, `ends with a character that ${format} cannot have there`);
  }
}

function decodeHexOrBase64(wanted: Wanted, saved: string): Decoded {
  const text = blank(blank(saved, FENCE), INVISIBLE).replace(QUOTED, ' $1 ');
  const letters = dropInvisible(text);
  if (letters === '') refuse(wanted, 'is empty');
  if (letters.startsWith('-----BEGIN')) refuse(wanted, 'is PEM, in which this scheme has no form');

  // "0x" may stand before the whole, each line or each byte, and commas or colons between bytes.
  const asHex = blank(text, /0x|[,:]/gi);
  const digits = dropInvisible(asHex);
  const isHex = digits.replace(/[^\da-f]/gi, '').length >= MOSTLY * digits.length;
  if (!isHex || letters.endsWith('=')) return decodeBase64(wanted, text);

  const twofold = wanted.find((kind) => Math.ceil((lengths[kind] * 4) / 3) === letters.length);
  if (twofold && !/[,:]/.test(letters)) {
    const advice = letters.length % 4 === 0 ? '' : '. If it is base64, end it with “=”';
    const whole = 2 * lengths[twofold];
    refuse(wanted, `could be base64, or hex that is cut short of ${whole} digits${advice}`);
  }
  return decodeHex(wanted, asHex);
}

/** The text, without its byte order mark. For raw bytes, `undefined`. */
function decodeText(wanted: Wanted, saved: Saved): string | undefined {
  if (saved.length > MAX_SAVED_LENGTH) {
    refuse(wanted, `is too large: in no form does it take over ${MAX_SAVED_LENGTH / 1024} KiB`);
  }
  if (typeof saved === 'string') return saved.replace(/^\ufeff/, '');
  const text = decodeMarkedText(saved);
  // Keys and signatures look random, so under half of their raw bytes are printable.
  const letters = dropInvisible(text);
  return letters.replace(/[^!-~]/g, '').length >= MOSTLY * letters.length ? text : undefined;
}

/** Reads hex, base64, base64url or raw bytes, with the length of one of the kinds wanted. */
export function readBytes(saved: Saved, ...wanted: Wanted): Decoded {
  const text = decodeText(wanted, saved);
  if (text !== undefined) return decodeHexOrBase64(wanted, text);
  checkLength(wanted, saved.length, 'binary');
  return { bytes: Uint8Array.from(saved as Uint8Array), format: 'binary' };
}

/** Reads a JSON object, for `fromJwk` to check. If the input is in another form, `undefined`. */
export function readJwk(saved: Saved, kind: Kind): object | undefined {
  // No member that a key needs has white space, so lines may be wrapped anywhere.
  const text = dropInvisible(blank(decodeText([kind], saved) ?? '', FENCE)).replace(/[“”]/g, '"');
  const start = text.indexOf('{');
  if (start < 0 || (start > 1 && !text.includes('"kty"'))) return undefined;
  if (!/^["'`‘]?\{/.test(text)) refuse([kind], 'has other text before the “{” of a JWK');
  const bare = text.replace(/^["'`‘](.*)["'`’]$/, '$1');
  try {
    // Inside a JSON string or a shell's double quotes, its own quotes are escaped.
    return JSON.parse(/^\{\\/.test(bare) ? JSON.parse(`"${bare}"`) : bare);
  } catch {
    // The parser's message would quote the text, which may be secret.
    return refuse(
      [kind],
      'starts as a JWK, but is not valid JSON: look for a missing end, a stray comma, or quotes that a shell removed',
    );
  }
}
