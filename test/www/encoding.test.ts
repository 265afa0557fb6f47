import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { lengths } from 'zkdilithium';
import { decode, decodeFile, encode, FORMATS } from '../../www/src/encoding.js';

const noise = (length, seed = 0) =>
  new Uint8Array(createHash('shake256', { outputLength: length }).update(`${seed}`).digest());
const text = (bytes, format) => Buffer.from(bytes).toString(format);
const file = (content, charset = 'utf8') => new Uint8Array(Buffer.from(content, charset));

const seed = Uint8Array.from([0xfb, 0xff, 0xfe, ...noise(29)]);
const [hex, base64, base64url] = FORMATS.map((format) => text(seed, format));

describe.each(Object.entries(lengths))('a %s', (kind, length) => {
  test.each(FORMATS)('in %s is read back, with white space anywhere', (format) => {
    const space = fc.constantFrom(' ', '\t', '\n', '\r\n', '\u00a0', '\ufeff', '\u200b');
    const insertions = fc.array(fc.tuple(fc.nat(), space));
    const property = fc.property(fc.nat(), insertions, (number, spaces) => {
      const bytes = noise(length, number);
      let pasted = encode(bytes, format);
      expect(pasted).toBe(text(bytes, format));
      for (const [at, added] of spaces) {
        const cut = at % (pasted.length + 1);
        pasted = pasted.slice(0, cut) + added + pasted.slice(cut);
      }
      expect(text(decode(kind, pasted).bytes, 'hex')).toBe(text(bytes, 'hex'));
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });

  test.each(FORMATS)('in %s is refused if it is cut short', (format) => {
    const whole = text(noise(length), format).replaceAll('=', '');
    for (let end = Math.max(0, whole.length - 64); end < whole.length; end++) {
      expect(() => decode(kind, whole.slice(0, end))).toThrow(/^The /);
    }
  });

  test.each(FORMATS)('is loaded from a text file of %s', (format) => {
    const bytes = noise(length);
    const content = `\ufeff${text(bytes, format)}\r\n`;
    const bigEndian = new Uint8Array(Buffer.from(content, 'utf16le').swap16());
    for (const each of [
      file(content.slice(1)),
      file(content),
      file(content, 'utf16le'),
      bigEndian,
    ]) {
      expect(decodeFile(kind, each).bytes).toEqual(bytes);
    }
  });

  test.each([[[]], [[0xff, 0xfe]], [[0xef, 0xbb, 0xbf]]])('is loaded raw, starting %j', (start) => {
    const bytes = Uint8Array.from([...start, ...noise(length - start.length)]);
    expect(decodeFile(kind, bytes)).toEqual({ bytes, format: 'binary' });
  });
});

test.each([
  ['hex', hex.toUpperCase()],
  ['hex', hex.slice(0, 30).toUpperCase() + hex.slice(30)],
  ['hex', `0x${hex}`],
  ['hex', `\ufeff 0X${hex.toUpperCase()}\n`],
  ['hex', hex.replace(/../g, '0x$& ')],
  ['base64', base64],
  ['base64', base64.replace('=', '')],
  ['base64url', base64url],
  ['base64url', `${base64url}=`],
])('reads %s in %j', (format, pasted) => {
  expect(decode('seed', pasted)).toEqual({ bytes: seed, format });
});

test.each([
  ['starts with 0x', `0x${base64.slice(2)}`],
  ['has only hex digits before its padding', `${'A'.repeat(43)}=`],
  ['has hex digits and one other before its padding', `AQ${'A'.repeat(41)}=`],
])('reads base64 that %s', (_, pasted) => {
  expect(decode('seed', pasted)).toEqual({ bytes: file(pasted, 'base64'), format: 'base64' });
});

test.each([
  [' \n', 'The seed is empty.'],
  ['0x', 'must have 32 bytes, but this is 0 bytes of hex'],
  [hex.slice(1), 'has an odd number of hex digits: 63, not 64'],
  [hex.slice(2), 'must have 32 bytes, but this is 31 bytes of hex'],
  [`${hex}00`, 'must have 32 bytes, but this is 33 bytes of hex'],
  [hex.slice(0, 43), 'could be base64, or hex that is cut short of 64 digits'],
  ['A'.repeat(43), 'If it is base64, end it with “=”'],
  [`0x${hex.slice(0, 40)}0`, 'could be base64, or hex that is cut short'],
  [`O${hex.slice(0, 41)}0`, 'could be base64, or hex that is cut short'],
  [`${hex.slice(0, 9)}O${hex.slice(10)}`, 'has “O” at character 10, which is not a hex digit'],
  [`0x${hex.slice(0, 9)}g${hex.slice(10)}`, 'has “g” at character 12, which is not a hex digit'],
  [`"${base64}"`, 'has “"” at character 1, which is not hex, base64 or base64url'],
  [`${base64url.slice(0, 20)}…`, 'has U+2026 at character 21'],
  [`🔑${base64}`, 'has U+1F511 at character 1'],
  [`-${base64.slice(1)}`, 'mixes base64 (+ and /) with base64url (- and _)'],
  [base64 + base64, 'has “=” at character 44, before its end'],
  [`${base64}=`, 'ends with the wrong number of “=”'],
  [`${base64.slice(0, 42)}B=`, 'ends with a character that base64 cannot have there'],
  [base64url.slice(0, 40), 'must have 32 bytes, but this is 30 bytes of base64url'],
  [text(noise(2340), 'base64'), 'That is the length of a signature'],
  [text(noise(3936), 'hex'), 'That is the length of a secret key'],
])('refuses seed %#', (pasted, cause) => {
  expect(() => decode('seed', pasted)).toThrow(cause);
});

test('refuses a character beyond the last whole group of base64', () => {
  const pasted = `${text(noise(2340), 'base64url')}A`;
  expect(() => decode('signature', pasted)).toThrow('has one base64url character too many');
});

test.each([
  [new Uint8Array(0), 'The signature is empty.'],
  [noise(3104), '3104 bytes of binary. That is the length of a public key'],
  // As long as a raw signature, but half of one in hex.
  [file(text(noise(1170), 'hex')), 'this is 1170 bytes of hex'],
])('refuses signature file %#', (bytes, cause) => {
  expect(() => decodeFile('signature', bytes)).toThrow(cause);
});
