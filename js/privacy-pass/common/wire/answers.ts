/** What servers answer, as their callers read it: within limits, and quoted only once it is clean. */

import type { OwnedBytes } from '../../../shared/types.js';
import { discardBody, hasMediaType, readBody } from './body.js';

const MAX_QUOTED_LENGTH = 200;

/** Text from the network, fit for one line of a log or a terminal. */
export function cleanText(text: string): string {
  return text.replace(/[\p{C}\p{Zl}\p{Zp}]+/gu, ' ').trim();
}

export const decodeText = (bytes: OwnedBytes): Promise<string> => new Response(bytes).text();

/** An error with the response's `status` and `headers`. It quotes a body that is a short text. */
async function readRefusal(response: Response): Promise<Error> {
  const { status, headers } = response;
  const body = hasMediaType(response, 'text/plain')
    ? await readBody(response, { maxLength: MAX_QUOTED_LENGTH }).catch(() => undefined)
    : undefined;
  const text = typeof body === 'object' ? cleanText(await decodeText(body)) : '';
  const error = new Error(`it answered with status ${status}${text && `: ${text}`}`);
  return Object.assign(error, { status, headers });
}

export interface Expected {
  maxLength: number;
  /** By default any. */
  mediaType?: string;
  /** Whether 206 is as good as 200. */
  partial?: boolean;
}

/**
 * The body of a response that is as expected.
 * @throws `RangeError` if it is too long, and another error for any other fault.
 */
export async function readContent(
  response: Response,
  { maxLength, mediaType, partial }: Expected,
): Promise<OwnedBytes> {
  try {
    const { status } = response;
    if (status !== 200 && !(partial && status === 206)) throw await readRefusal(response);
    if (mediaType && !hasMediaType(response, mediaType)) {
      throw new Error(`its answer is not ${mediaType}`);
    }
    const body = await readBody(response, { maxLength });
    if (typeof body === 'object') return body;
    throw new RangeError(`its answer has more than ${maxLength} bytes`);
  } finally {
    discardBody(response);
  }
}
