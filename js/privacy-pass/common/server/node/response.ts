/** A `Response` as a Node answer. The bundled adapter writes it. */

import { type ServerResponse, STATUS_CODES } from 'node:http';
import { sendResponse } from '@remix-run/node-fetch-server';
import { logFailure } from '../../hooks.js';
import { discardBody } from '../../wire/body.js';
import { appendOnce } from '../cors.js';
import { copyResponse } from '../http.js';

/** Puts what earlier middleware has set first in the headers that are lists. */
export function keepEarlierLists(outgoing: ServerResponse, headers: Headers): void {
  for (const name of ['set-cookie', 'vary', 'access-control-expose-headers']) {
    const [earlier, own] = [outgoing.getHeader(name), headers.get(name)];
    if (earlier === undefined || own === null) continue;
    const cookies = headers.getSetCookie();
    headers.delete(name);
    for (const value of [earlier].flat()) headers.append(name, String(value));
    if (name === 'set-cookie') for (const cookie of cookies) headers.append(name, cookie);
    else appendOnce(headers, name, own);
  }
}

/** It throws only while another answer can still be sent. */
export async function sendAnswer(answer: Response, outgoing: ServerResponse): Promise<void> {
  const response = copyResponse(answer, answer?.statusText || STATUS_CODES[answer?.status]);
  // The client may have left, or other middleware, such as a timeout, may have answered.
  if (outgoing.destroyed || outgoing.headersSent) return discardBody(response);
  keepEarlierLists(outgoing, response.headers);
  // Nobody waits for the rest of a body that was too slow.
  if (response.status === 408) outgoing.shouldKeepAlive = false;
  // The headers share a packet with a body that is ready, and do not wait for one that is not.
  const flush = setImmediate(() => outgoing.writableEnded || outgoing.flushHeaders());
  try {
    await sendResponse(outgoing, response);
  } catch (error) {
    if (!outgoing.headersSent) throw error;
    if (!outgoing.destroyed) logFailure('the body of an answer broke off', error);
    outgoing.destroy();
  } finally {
    clearImmediate(flush);
    // The answer to `HEAD` leaves it unread.
    if (!response.bodyUsed) discardBody(response);
  }
}
