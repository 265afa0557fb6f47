/** An origin's requests to its issuer: for the directory, and for a key's list. */

import { measureList } from '../../../credentials/revocation/encoding.js';
import { parseUrl } from '../../common/names.js';
import { readContent } from '../../common/wire/answers.js';
import { type ListedKey, readDirectoryAnswer } from '../../common/wire/directory.js';
import { DIRECTORY_TYPE } from '../../common/wire/issuer-http.js';
import { LISTS_TYPE, MAX_LISTED, type RawList, refuseList, splitLists } from '../wire/lists.js';
import { TOKEN_TYPE } from '../wire/messages.js';

export interface IssuerSource {
  directory: URL;
  fetch: ((request: Request, init: RequestInit) => Response | Promise<Response>) | undefined;
}

async function get(
  { fetch: send = fetch }: IssuerSource,
  url: URL,
  accept: string,
  signal: AbortSignal,
): Promise<Response> {
  // A cache in between would add its own age to the time that a revocation takes.
  const headers = { accept, 'cache-control': 'no-cache' };
  const init = { redirect: 'manual', signal } as const;
  return send(new Request(url, { ...init, headers }), init);
}

export async function fetchKeys(source: IssuerSource, signal: AbortSignal): Promise<ListedKey[]> {
  const response = await get(source, source.directory, DIRECTORY_TYPE, signal);
  const { keys } = await readDirectoryAnswer(response, source.directory, TOKEN_TYPE);
  if (keys.length > 0) return keys;
  throw new Error('its directory has no key of this token type');
}

export async function fetchList(
  source: IssuerSource,
  { listUri }: ListedKey,
  signal: AbortSignal,
): Promise<RawList> {
  const url = typeof listUri === 'string' ? parseUrl(listUri, source.directory) : undefined;
  if (!url) throw new Error('its directory does not say where the revocation list is');
  // An issuer must not be able to aim the origin at a server that only the origin can reach.
  if (url.origin !== source.directory.origin) {
    throw new Error('its directory puts the revocation list on another server');
  }
  const response = await get(source, url, LISTS_TYPE, signal);
  // A list may be a static file, which a server labels as it likes.
  const bytes = await readContent(response, { maxLength: measureList(MAX_LISTED) }).catch(
    (error) => {
      throw error instanceof RangeError ? refuseList(`has more than ${MAX_LISTED} entries`) : error;
    },
  );
  const [list, ...more] = splitLists(bytes);
  if (list && more.length === 0) return list;
  throw refuseList(list ? 'has trailing bytes' : 'is empty');
}
