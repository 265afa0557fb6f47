/** Bytes as text, and pasted text or a chosen file as bytes. */

import { lengths } from 'zkdilithium';

export const FORMATS = ['hex', 'base64', 'base64url'] as const;
export type Format = (typeof FORMATS)[number];
export type Kind = keyof typeof lengths;

export const NAMES: Record<Kind, string> = {
  seed: 'seed',
  publicKey: 'public key',
  secretKey: 'secret key',
  signature: 'signature',
};

export interface Decoded {
  bytes: Uint8Array<ArrayBuffer>;
  format: Format | 'binary';
}

/** White space, which includes the byte order mark, and what editors put in to break long lines. */
const INVISIBLE = /[\s\u00ad\u200b\u2060]/g;

/** A share that chance does not reach: about a third of base64 is hex digits. */
const MOSTLY = 0.9;

export function encode(bytes: Uint8Array, format: Format): string {
  if (format === 'hex') return Array.from(bytes, (b) => b.toString(16).padStart(2, '0')).join('');
  const base64 = btoa(String.fromCharCode(...bytes));
  if (format === 'base64') return base64;
  return base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

function refuse(kind: Kind, cause: string): never {
  throw new Error(`The ${NAMES[kind]} ${cause}.`);
}

function checkLength(kind: Kind, length: number, format: Decoded['format']): void {
  if (length === lengths[kind]) return;
  const other = (Object.keys(NAMES) as Kind[]).find((each) => lengths[each] === length);
  const hint = other ? `. That is the length of a ${NAMES[other]}` : '';
  const size = `${length} ${length === 1 ? 'byte' : 'bytes'}`;
  refuse(kind, `must have ${lengths[kind]} bytes, but this is ${size} of ${format}${hint}`);
}

function checkCharacters(kind: Kind, text: string, foreign: RegExp, alphabet: string): void {
  const found = foreign.exec(text);
  if (!found) return;
  const code = found[0].codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
  const shown = /[!-~]/.test(found[0]) ? `“${found[0]}”` : `U+${code}`;
  refuse(kind, `has ${shown} at character ${found.index + 1}, which is not ${alphabet}`);
}

function fromHex(kind: Kind, digits: string): Decoded {
  if (digits.length % 2 !== 0) {
    refuse(kind, `has an odd number of hex digits: ${digits.length}, not ${2 * lengths[kind]}`);
  }
  checkLength(kind, digits.length / 2, 'hex');
  const bytes = Uint8Array.from(digits.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
  return { bytes, format: 'hex' };
}

function fromBase64(kind: Kind, text: string): Decoded {
  checkCharacters(kind, text, /[^\w+/=-]/u, 'hex, base64 or base64url');
  const [body = ''] = text.split('=', 1);
  const padding = text.slice(body.length);
  if (/[^=]/.test(padding)) refuse(kind, `has “=” at character ${body.length + 1}, before its end`);
  const isUrl = /[-_]/.test(body);
  if (isUrl && /[+/]/.test(body)) refuse(kind, 'mixes base64 (+ and /) with base64url (- and _)');
  const format = isUrl ? 'base64url' : 'base64';
  checkLength(kind, Math.floor((body.length * 3) / 4), format);
  if (body.length % 4 === 1) refuse(kind, `has one ${format} character too many`);
  if (padding && padding.length !== (4 - (body.length % 4)) % 4) {
    refuse(kind, 'ends with the wrong number of “=”');
  }
  const binary = atob(body.replaceAll('-', '+').replaceAll('_', '/'));
  const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
  if (!encode(bytes, format).startsWith(body)) {
    refuse(kind, `ends with a character that ${format} cannot have there`);
  }
  return { bytes, format };
}

/** Reads hex, base64 or base64url. Throws an error that names the cause, and never guesses. */
export function decode(kind: Kind, pasted: string): Decoded {
  const text = pasted.replace(INVISIBLE, '');
  if (text === '') refuse(kind, 'is empty');
  // "0x" may stand before the whole, or before each byte. Base64 can start with it too.
  const digits = /^(0x[\da-f]{2})+$/i.test(text)
    ? text.replace(/0x/gi, '')
    : text.replace(/^0x/i, '');
  const hexDigits = digits.replace(/[^\da-f]/gi, '').length;
  if (hexDigits < MOSTLY * digits.length || text.endsWith('=')) return fromBase64(kind, text);

  const base64Length = Math.ceil((lengths[kind] * 4) / 3);
  if (text.length === base64Length) {
    const advice = base64Length % 4 === 0 ? '' : '. If it is base64, end it with “=”';
    refuse(
      kind,
      `could be base64, or hex that is cut short of ${2 * lengths[kind]} digits${advice}`,
    );
  }
  if (hexDigits < digits.length) {
    checkCharacters(kind, text.replace(/^0x/i, '00'), /[^\da-f]/iu, 'a hex digit');
  }
  return fromHex(kind, digits);
}

/** Reads a file of raw bytes, or of text in UTF-8 or, with a byte order mark, UTF-16. */
export function decodeFile(kind: Kind, bytes: Uint8Array<ArrayBuffer>): Decoded {
  const mark = encode(bytes.subarray(0, 2), 'hex');
  const charset = mark === 'fffe' ? 'utf-16le' : mark === 'feff' ? 'utf-16be' : 'utf-8';
  const text = new TextDecoder(charset).decode(bytes);
  const visible = text.replace(INVISIBLE, '');
  // Keys and signatures look random, so under half of their raw bytes are printable.
  const isText = visible.replace(/[^!-~]/g, '').length >= MOSTLY * visible.length;
  if (isText) return decode(kind, text);
  checkLength(kind, bytes.length, 'binary');
  return { bytes, format: 'binary' };
}
