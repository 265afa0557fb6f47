/** Reading an issuer's directory, as clients and origins both do. */

import { fromBase64url } from '../../../shared/base64url.js';
import type { OwnedBytes } from '../../../shared/types.js';
import { parseUrl } from '../names.js';
import { decodeText, readContent } from './answers.js';
import { DIRECTORY_PATH } from './issuer-http.js';

/** Room for 256 keys, which is all that truncated ids can tell apart. */
const MAX_DIRECTORY_LENGTH = 2 * 1024 * 1024;

export interface ListedKey {
  bytes: OwnedBytes;
  /** Whether its `not-before` has passed. */
  due: boolean;
  /** Its `revocation-list`, unchecked. */
  listUri: unknown;
}

/** The directory's URL, from the issuer's in the argument called `name`. */
export function locateDirectory(url: unknown, name: string): URL {
  const base = parseUrl(url);
  if (base && base.href === base.origin + base.pathname) {
    return new URL(base.href.replace(/\/$/, '') + DIRECTORY_PATH);
  }
  throw new TypeError(`${name} must be an http or https URL with no user, query or fragment`);
}

export interface Directory {
  url: URL;
  keys: ListedKey[];
}

/** The request URL and the listed keys of one token type. No message quotes the directory. */
function parseDirectory(text: string, location: URL, tokenType: number): Directory {
  let directory: Record<string, unknown> | null;
  try {
    directory = JSON.parse(text);
  } catch {
    throw new Error('its directory is not JSON');
  }
  const [uri, entries] = [directory?.['issuer-request-uri'], directory?.['token-keys']];
  if (typeof uri !== 'string' || !Array.isArray(entries)) {
    throw new Error('its directory lacks issuer-request-uri or token-keys');
  }
  const url = parseUrl(uri, location);
  if (!url || url.username || url.password) {
    throw new Error("its directory's issuer-request-uri is not a plain http or https URL");
  }
  if (url.origin !== location.origin) {
    throw new Error('its directory sends token requests to another server');
  }
  const keys = entries.flatMap((entry) => {
    const key = entry?.['token-type'] === tokenType ? entry['token-key'] : undefined;
    const bytes = typeof key === 'string' ? fromBase64url(key) : undefined;
    if (!bytes) return [];
    const due = !(entry['not-before'] > Date.now() / 1000);
    return [{ bytes, due, listUri: entry['revocation-list'] }];
  });
  return { url, keys };
}

/** The directory in the answer that `location` gave. */
export async function readDirectoryAnswer(
  response: Response,
  location: URL,
  tokenType: number,
): Promise<Directory> {
  // A directory is often a static file, which a server labels as it likes.
  const body = await readContent(response, { maxLength: MAX_DIRECTORY_LENGTH });
  return parseDirectory(await decodeText(body), location, tokenType);
}
