/**
 * The syntax of `WWW-Authenticate` and `Authorization` (RFC 9110, 11), read in one pass. It is laxer
 * in two ways: an unquoted value may hold `=`, and a fault spoils only the entry that it is in.
 */

/** Parameters by their names in lower case. A repeated one is `null`, since either could be meant. */
export type AuthParameters = Map<string, string | null>;

const SEPARATORS = /[ \t,]*/y;
const SPACES = /[ \t]*/y;
const WORD = /[\w!#$%&'*+\-.^`|~]*/y;
const UNQUOTED = /[^ \t,"]*/y;
const JUNK = /[^,"]*/y;

class Scanner {
  readonly #text: string;
  #at = 0;

  constructor(text: string) {
    this.#text = text;
  }

  /** The next character; empty at the end. */
  get next(): string {
    return this.#text.charAt(this.#at);
  }

  get atBoundary(): boolean {
    return this.next === '' || this.next === ',';
  }

  /** Takes what a sticky pattern matches here, which may be nothing. */
  take(pattern: RegExp): string {
    const start = this.#at;
    pattern.lastIndex = start;
    if (pattern.test(this.#text)) this.#at = pattern.lastIndex;
    return this.#text.slice(start, this.#at);
  }

  /** Takes a word and the spaces after it. */
  word(): string {
    const word = this.take(WORD).toLowerCase();
    this.take(SPACES);
    return word;
  }

  /** Takes the quoted string that starts here; `undefined` if it never ends. */
  quoted(): string | undefined {
    const text = this.#text;
    const start = this.#at + 1;
    for (let end = text.indexOf('"', start); end >= 0; end = text.indexOf('"', end + 1)) {
      let backslashes = 0;
      while (text[end - 1 - backslashes] === '\\') backslashes++;
      if (backslashes % 2 === 1) continue;
      this.#at = end + 1;
      const content = text.slice(start, end);
      return content.includes('\\') ? content.replace(/\\(.)/gs, '$1') : content;
    }
    this.#at = text.length;
    return undefined;
  }

  /** Takes `=` and a value; `undefined` unless they are all that comes before the next comma. */
  value(): string | undefined {
    if (this.next !== '=') return undefined;
    this.#at++;
    this.take(SPACES);
    const value = (this.next as string) === '"' ? this.quoted() : this.take(UNQUOTED);
    this.take(SPACES);
    return this.atBoundary ? value : undefined;
  }

  skipToBoundary(): void {
    for (this.take(JUNK); !this.atBoundary; this.take(JUNK)) this.quoted();
  }
}

/** The parameters of each `PrivateToken` entry in a field; `undefined` for a malformed entry. */
export function parseTokenEntries(field: string): (AuthParameters | undefined)[] {
  const scanner = new Scanner(field);
  const entries: (AuthParameters | undefined)[] = [];
  let current: AuthParameters | undefined;
  for (scanner.take(SEPARATORS); scanner.next !== ''; scanner.take(SEPARATORS)) {
    let name = scanner.word();
    if (name !== '' && scanner.next !== '=') {
      // The word is a scheme.
      current = name === 'privatetoken' ? new Map() : undefined;
      if (current) entries.push(current);
      if (scanner.atBoundary) continue;
      name = scanner.word();
    }
    const value = name === '' ? undefined : scanner.value();
    if (value !== undefined) {
      current?.set(name, current.has(name) ? null : value);
    } else {
      if (current) entries[entries.length - 1] = undefined;
      scanner.skipToBoundary();
    }
  }
  return entries;
}
