/**
 * How a client gets an origin's revocation lists: by a GET of any protected URL that accepts only their
 * media type. They are public, and a wallet's page is on another site, so any page may read the answer.
 */

import type { OwnedBytes } from '../../../shared/types.js';
import { buildRefusal } from '../../common/server/http.js';
import { LISTS_TYPE } from '../wire/lists.js';

const HEADERS = {
  'access-control-allow-origin': '*',
  'cache-control': 'no-store',
  vary: 'accept',
};

export function isListRequest({ method, headers }: Request): boolean {
  return method === 'GET' && headers.get('accept')?.toLowerCase() === LISTS_TYPE;
}

export function answerListRequest(lists: OwnedBytes): Response {
  return new Response(lists, { headers: { ...HEADERS, 'content-type': LISTS_TYPE } });
}

export function refuseListRequest(reason: string): Response {
  return buildRefusal(503, reason, HEADERS);
}
