import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { lengths } from 'zkdilithium';
import { readBytes, readJwk } from '../../js/shared/saved-keys.js';
import { encode, FORMATS } from '../../www/demo/src/encoding.js';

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
      expect(text(readBytes(pasted, kind).bytes, 'hex')).toBe(text(bytes, 'hex'));
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });

  test.each(FORMATS)('in %s is refused if it is cut short', (format) => {
    const whole = text(noise(length), format).replaceAll('=', '');
    for (let end = Math.max(0, whole.length - 64); end < whole.length; end++) {
      expect(() => readBytes(whole.slice(0, end), kind)).toThrow(/^The /);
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
      expect(readBytes(each, kind).bytes).toEqual(bytes);
    }
  });

  test.each([[[]], [[0xff, 0xfe]], [[0xef, 0xbb, 0xbf]]])('is loaded raw, starting %j', (start) => {
    const bytes = Uint8Array.from([...start, ...noise(length - start.length)]);
    expect(readBytes(bytes, kind)).toEqual({ bytes, format: 'binary' });
  });
});

test.each([
  ['hex', hex.toUpperCase()],
  ['hex', hex.slice(0, 30).toUpperCase() + hex.slice(30)],
  ['hex', `0x${hex}`],
  ['hex', `\ufeff 0X${hex.toUpperCase()}\n`],
  ['hex', hex.replace(/../g, '0x$& ')],
  ['hex', hex.replace(/.{16}/g, '0x$&\r\n')],
  ['hex', hex.replace(/../g, '0x$&, ')],
  ['hex', hex.match(/../g).join(':')],
  ['hex', `"0x${hex}"\r\n`],
  ['hex', `“${hex}”`],
  ['base64', `'${base64}'`],
  ['base64', base64.replace(/.{11}/g, '"$&"\n')],
  ['base64', `\`\`\`\n${base64}\n\`\`\``],
  ['base64', base64],
  ['base64', base64.replace('=', '')],
  ['base64url', base64url],
  ['base64url', `${base64url}=`],
])('reads %s in %j', (format, pasted) => {
  expect(readBytes(pasted, 'seed')).toEqual({ bytes: seed, format });
});

test.each([
  ['starts with 0x', `0x${base64.slice(2)}`],
  ['has only hex digits before its padding', `${'A'.repeat(43)}=`],
  ['has hex digits and one other before its padding', `AQ${'A'.repeat(41)}=`],
])('reads base64 that %s', (_, pasted) => {
  expect(readBytes(pasted, 'seed')).toEqual({ bytes: file(pasted, 'base64'), format: 'base64' });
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
  [`"${base64}`, 'has “"” at character 1, which is not hex, base64 or base64url'],
  [`  "${hex.slice(0, 8)} g${hex.slice(9)}"\n`, 'has “g” at character 13,'],
  [`\ufeff0x${hex.slice(0, 32)}\r\n\r\n 0xg${hex.slice(33)}`, 'has “g” at line 3, character 4,'],
  [`${base64}\n${base64}`, 'has “=” at line 1, character 44, before its end'],
  ['""', 'The seed is empty.'],
  [hex.replace(/../g, '0x$&,').replace('0xfb', '0xb'), 'has an odd number of hex digits'],
  [`-----BEGIN PRIVATE KEY-----\n${base64}`, 'is PEM'],
  [' '.repeat(2 ** 17 + 1), 'is too large'],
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
  expect(() => readBytes(pasted, 'seed')).toThrow(cause);
});

test('refuses a character beyond the last whole group of base64', () => {
  const pasted = `${text(noise(2340), 'base64url')}A`;
  expect(() => readBytes(pasted, 'signature')).toThrow('has one base64url character too many');
});

test.each([
  [new Uint8Array(0), 'The signature is empty.'],
  [noise(3104), '3104 bytes of binary. That is the length of a public key'],
  // As long as a raw signature, but half of one in hex.
  [file(text(noise(1170), 'hex')), 'this is 1170 bytes of hex'],
])('refuses signature file %#', (bytes, cause) => {
  expect(() => readBytes(bytes, 'signature')).toThrow(cause);
});

test('either of two kinds is read, and an error names both', () => {
  const read = (length) => readBytes(text(noise(length), 'base64'), 'secretKey', 'seed').bytes;
  expect([read(32), read(3936)]).toEqual([noise(32), noise(3936)]);
  expect(() => read(3104)).toThrow(
    'The secret key must have 3936 bytes, or 32 as a seed, but this is 3104 bytes of base64. ' +
      'That is the length of a public key.',
  );
});

test('the longest form of the longest value is within the limit', () => {
  const listed = `\ufeff${text(noise(3936), 'hex').replace(/../g, '    0x$&,\r\n')}`;
  expect(readBytes(file(listed, 'utf16le'), 'secretKey').bytes).toEqual(noise(3936));
});

describe('a JWK', () => {
  const jwk = { kty: 'AKP', pub: text(noise(3104), 'base64url'), priv: base64url };
  const [json, pretty] = [JSON.stringify(jwk), JSON.stringify(jwk, null, 2)];

  test.each([
    ['as it is', json],
    ['with a mark and CRLF', file(`\ufeff${pretty.replaceAll('\n', '\r\n')}\r\n`)],
    ['in UTF-16', file(`\ufeff${json}\r\n`, 'utf16le')],
    ['wrapped', json.replace(/.{64}/g, '$&\n')],
    ['in a Markdown block', `\`\`\`json\r\n${pretty}\r\n\`\`\`\r\n`],
    ['in single quotes', `'${json}'\n`],
    ['in double quotes', `"${json}"`],
    ['as a JSON string', JSON.stringify(`${pretty}\n`)],
    ['with curled quotes', json.replace(/"(.*?)"/g, '“$1”')],
  ])('is read %s', (_, saved) => expect(readJwk(saved, 'secretKey')).toEqual(jwk));

  test.each([json.slice(0, -9), json.replaceAll('"', ''), `'${json}`])(
    'that is damaged (%#) is refused, and not quoted',
    (saved) => {
      expect(() => readJwk(saved, 'secretKey')).toThrow(
        /^The secret key starts as a JWK, but is not valid JSON: [a-z ,]+\.$/,
      );
    },
  );

  test('is refused after a comment', () => {
    expect(() => readJwk(`// mine\n${json}`, 'secretKey')).toThrow('has other text before the “{”');
  });

  test('is not seen in another form, even in raw bytes that start with a brace', () => {
    for (const saved of [hex, `"${base64}"`, Uint8Array.from([0x7b, ...noise(31)])]) {
      expect(readJwk(saved, 'secretKey')).toBeUndefined();
    }
  });
});
