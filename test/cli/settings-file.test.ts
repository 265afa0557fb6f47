import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadSettings, parseSettings } from '../../js/cli/settings-file.js';
import { cwd, write } from './support.js';

const VALUE = {
  title: 'Bibliothèque',
  url: 'https://a.example/*x*/',
  list: [1, null, { on: true }],
};
const TEXT = JSON.stringify(VALUE, null, 2);

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['a byte order mark and CRLF', Buffer.from(`\ufeff${TEXT.replaceAll('\n', '\r\n')}`)],
  ['UTF-16LE', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16()],
  ['comments and a last comma', Buffer.from(`// ours\n${TEXT.replace(/\n}$/, ', /* end */ }')}`)],
])('%s', (_, saved) => {
  expect(parseSettings(saved)).toStrictEqual(VALUE);
});

test.each([
  [' \n', 'it is empty'],
  [
    '```json\n{}\n```',
    'line 1, character 1 is not valid JSON: take out the lines of a Markdown fence',
  ],
  ['{\n "a": 1\n "b": 2 }', 'line 3, character 2 is not valid JSON: a comma is missing'],
  [
    '{ “a”: 1 }',
    'line 1, character 3 is not valid JSON: names and text need straight double quotes',
  ],
  [
    "{ 'a': 1 }",
    'line 1, character 3 is not valid JSON: names and text need straight double quotes',
  ],
  [
    '```json\n{}\n```',
    'line 1, character 1 is not valid JSON: take out the lines of a Markdown fence',
  ],
  ['{}\n```', 'line 2, character 1 is not valid JSON: take out the lines of a Markdown fence'],
  ['# ours\n{}', 'line 1, character 1 is not valid JSON: a comment starts with //'],
  ...['NaN', '-Infinity', 'True', 'word'].map((word) => [
    `{ "a": ${word} }`,
    'line 1, character 8 is not valid JSON: only a number, true, false or null may go without double quotes',
  ]),
  ['{\u00a0"a": 1 }', 'line 1, character 2 is not valid JSON: that is no ordinary space'],
  [
    '{ "a": "C:\\data" }',
    'line 1, character 8 is not valid JSON: a backslash must be written twice',
  ],
  ['{ "a": [1 }', 'line 1, character 11 is not valid JSON: a comma is missing'],
  ['{ "a": { "b": 1,\r\n"b": 2 } }', 'line 2, character 1: "b" is given twice'],
  [Buffer.from('"è"', 'latin1'), 'line 1, character 2 is not UTF-8: save the file as UTF-8'],
  [Buffer.from('{}', 'utf16le'), 'line 1, character 2 is not UTF-8: save the file as UTF-8'],
])('%j is refused', (saved, message) => {
  expect(() => parseSettings(Buffer.from(saved))).toThrow(new Error(message));
});

test('a field named __proto__ is a field', () => {
  expect(Object.keys(parseSettings(Buffer.from('{ "__proto__": {} }')))).toEqual(['__proto__']);
});

test('a long file is read whole, up to a limit, and errors name the file', async () => {
  const path = join(cwd, 'a.json');
  write('a.json', `${' '.repeat(2 ** 20)}7`);
  expect(await loadSettings(path, (given) => given)).toBe(7);
  const refuse = () => expect.fail('limit is wrong');
  await expect(loadSettings(path, refuse)).rejects.toThrow(`${path}: limit is wrong`);
  write('a.json', `7${' '.repeat(2 ** 22)}`);
  await expect(loadSettings(path, refuse)).rejects.toThrow(`${path}: it has more than 4 MiB`);
});
