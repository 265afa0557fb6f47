/** Reads a command's file of settings: one JSON value, however an editor has saved it. */

import { type ParseError, parseTree, printParseErrorCode, type Node as Tree } from 'jsonc-parser';
import { quote } from '../shared/describe.js';
import { decodeMarkedText } from '../shared/saved-keys.js';
import { load } from './input.js';

const MAX_LENGTH = 4 * 1024 * 1024;

/** In place of the parser's names for them. No message quotes a value, which may be a password. */
const FAULTS: Record<string, string> = {
  InvalidSymbol: 'only a number, true, false or null may go without double quotes',
  PropertyNameExpected: 'a name in double quotes is missing',
  ValueExpected: 'a value is missing',
  ColonExpected: 'a colon is missing',
  CommaExpected: 'a comma is missing',
  CloseBraceExpected: 'a } is missing',
  CloseBracketExpected: 'a ] is missing',
  EndOfFileExpected: 'there is more after the end',
  UnexpectedEndOfString: 'a closing quote is missing',
  InvalidEscapeCharacter: 'a backslash must be written twice',
};

/** What the parser only calls an invalid symbol, by how it starts. */
const STRAYS: [RegExp, string][] = [
  [/^\s/, 'that is no ordinary space'],
  [/^(```|~~~)/, 'take out the lines of a Markdown fence'],
  [/^['`\p{Pi}\p{Pf}„]/u, 'names and text need straight double quotes'],
  [/^#/, 'a comment starts with //'],
];

function locate(text: string, offset: number): string {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return `line ${lines.length}, character ${(lines.at(-1)?.length ?? 0) + 1}`;
}

/** `JSON.parse` would keep the last of two fields with one name, without a word. */
function readValue({ type, value, children = [] }: Tree, text: string): unknown {
  if (type === 'array') return children.map((item) => readValue(item, text));
  if (type !== 'object') return value;
  const fields = new Map<string, unknown>();
  for (const field of children) {
    const [{ value: name, offset }, content] = field.children as [Tree, Tree];
    if (fields.has(name)) throw new Error(`${locate(text, offset)}: ${quote(name)} is given twice`);
    fields.set(name, readValue(content, text));
  }
  return Object.fromEntries(fields);
}

function decodeText(saved: Uint8Array): string {
  if (saved.length > MAX_LENGTH) throw new Error(`it has more than ${MAX_LENGTH / 2 ** 20} MiB`);
  const text = decodeMarkedText(saved);
  const damage = text.search(/[\0\ufffd]/);
  if (damage >= 0) throw new Error(`${locate(text, damage)} is not UTF-8: save the file as UTF-8`);
  if (text.trim() === '') throw new Error('it is empty');
  return text;
}

/** The file may be UTF-8 or marked UTF-16, and may have comments and trailing commas. */
export function parseSettings(saved: Uint8Array): unknown {
  const text = decodeText(saved);
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (!first) return readValue(tree as Tree, text);
  const stray = STRAYS.find(([start]) => start.test(text.slice(first.offset)));
  const fault = stray?.[1] ?? FAULTS[printParseErrorCode(first.error)];
  throw new Error(`${locate(text, first.offset)} is not valid JSON${fault ? `: ${fault}` : ''}`);
}

/** Gives the file's value to `check`. Any error, also one of `check`, starts with the file's name. */
export function loadSettings<T>(path: string, check: (given: unknown) => T): Promise<T> {
  return load(path, (saved) => check(parseSettings(saved)), MAX_LENGTH);
}

/** The same for a file of text that the settings name. */
export function loadText<T>(path: string, check: (text: string) => T): Promise<T> {
  return load(path, (saved) => check(decodeText(saved)), MAX_LENGTH);
}
