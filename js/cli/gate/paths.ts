/**
 * Which page a request names, and whether that is open. Servers differ in how they read a path, so the
 * upstream gets one spelling, and all is protected but what no server can take for another page.
 */

import { parseUrl } from '../../privacy-pass/common/names.js';
import { checkList, checkString } from '../../shared/arguments.js';

export interface Target {
  /** The path and query as a browser spells them. A pass is for this, since its cookie has that path. */
  asked: string;
  /** The normal path. It follows from `asked` alone, so one pass opens one page. */
  path: string;
  /** With its `?`, or empty. */
  query: string;
}

/** An entry of `open`. */
export interface OpenRule {
  path: string;
  /** Whether it covers all below `path`. */
  isFolder: boolean;
  /** Whether it takes any query and any body. */
  anyQuery: boolean;
}

/** The scheme and host of a target in absolute form. The gate serves one site, whatever they say. */
const AUTHORITY = /^https?:\/\/[\w.:[\]-]+(?=\/)/i;

/** A backslash, an encoded slash, backslash or control character, or a broken escape. */
const FORBIDDEN = /\\|%(2f|5c|[01][\da-f]|7f)|%(?![\da-f]{2})/i;

/**
 * In a decoded path, what could lead some server out of a folder: a parameter (`..;`), a second layer
 * of escapes, or two dots after anything that it may trim or take for a slash.
 */
const MAY_CLIMB = /[;\\]|%([\da-f]{2}|u)|[^!-.0-~]\.\./i;

function normaliseEscape(escaped: string): string {
  const character = String.fromCharCode(Number.parseInt(escaped.slice(1), 16));
  return /[\w.~-]/.test(character) ? character : escaped.toUpperCase();
}

function splitTarget(target: string): Target | undefined {
  const [given = ''] = target.split('?', 1);
  if (!given.startsWith('/') || FORBIDDEN.test(given) || target.includes('#')) return undefined;
  // The parser resolves dot segments, encoded ones too.
  const url = parseUrl(`http://gate${target}`);
  if (!url) return undefined;
  const path = url.pathname.replace(/%[\da-f]{2}/gi, normaliseEscape).replace(/\/{2,}/g, '/');
  // Some releases of Node leave a dot segment that follows a name with a leading dot.
  if (/\/\.\.?(\/|$)/.test(path)) return undefined;
  return { asked: url.pathname + url.search, path, query: url.search };
}

/** The target in a request's first line, or `undefined` for one that is refused. */
export function readTarget(target: string): Target | undefined {
  return /^[!-~]+$/.test(target) ? splitTarget(target.replace(AUTHORITY, '')) : undefined;
}

function readOpenRule(text: string, name: string): OpenRule {
  const [isFolder, anyQuery] = [text.endsWith('/*'), /[/?]\*$/.test(text)];
  const bare = text.replace(/\?\*$|(?<=\/)\*$/, '');
  const path = /[*?\p{Cc}]|\/(\.|%2e){1,2}(\/|$)/iu.test(bare)
    ? undefined
    : splitTarget(bare)?.path;
  if (path === undefined) {
    throw new TypeError(
      `${name} must be a page such as /about, a page with any query such as /search?*, or a folder such as /images/*`,
    );
  }
  if (isFolder && path === '/') throw new RangeError(`${name} would leave nothing protected`);
  return { path, isFolder, anyQuery };
}

/** An accent has two encodings that look alike, and the editor's may not be the site's. So both are open. */
export function checkOpenRules(value: unknown, name: string): OpenRule[] {
  return checkList(value, name, 0, (entry, where) => {
    const forms = new Set(['NFC', 'NFD'].map((form) => checkString(entry, where).normalize(form)));
    return [...forms].map((text) => readOpenRule(text, where));
  }).flat();
}

function staysInFolder(path: string): boolean {
  try {
    // Some servers fold look-alikes, such as a full-width dot, into ASCII.
    return !MAY_CLIMB.test(decodeURIComponent(path).normalize('NFKC'));
  } catch {
    // It is not UTF-8, and a lax decoder reads %C0%AE as a dot.
    return false;
  }
}

/**
 * A query counts, because on many sites `/?p=7` is an article while `/` is the front page. So does a
 * body, from which such a site takes `p=7` just as well.
 */
export function isOpen(
  { path, query }: Target,
  hasBody: boolean,
  rules: readonly OpenRule[],
): boolean {
  return rules.some((rule) =>
    rule.isFolder
      ? path.startsWith(rule.path) && staysInFolder(path)
      : path === rule.path && (rule.anyQuery || (query === '' && !hasBody)),
  );
}
