/** Trading an unlinkable token for a pass. */

import { ZkDilithiumError } from '../../../shared/errors.js';
import type { OwnedBytes } from '../../../shared/types.js';
import type { Exchange } from '../../common/client/exchange.js';
import { raceAbort } from '../../common/client/signals.js';
import { cleanText, decodeText, readContent } from '../../common/wire/answers.js';
import { discardBody, readBody } from '../../common/wire/body.js';
import { encodePassHeader, MAX_PASS_LENGTH, REDEMPTION } from '../wire/messages.js';
import { explainAnswer, type OwnRequest } from './causes.js';

/** The statuses with which a protected route refuses a token. */
const REFUSALS = [401, 408, 413, 429, 503];

/** How often a token is sent to an origin that is busy. */
const MAX_ATTEMPTS = 3;

const isBusy = ({ status, headers }: Response): boolean =>
  status === 503 && headers.get('retry-after') === '1';

const POST: OwnRequest = { method: 'POST', name: 'token', answer: REDEMPTION.response };

/**
 * The `Authorization` value of a pass for the token, or else the origin's refusal.
 * @param step - The `Authorization` value that adds the token to an earlier pass.
 * @throws `ZkDilithiumError` `REDEMPTION_FAILED` for any other answer; and whatever `fetch` throws.
 */
export async function redeemToken(
  token: OwnedBytes,
  url: URL,
  exchange: Exchange,
  step?: string,
): Promise<string | Response> {
  let response = await exchange.post(url, token, REDEMPTION, step);
  // A busy origin has spent nothing, and the proof took time, so the token is worth sending again.
  for (let attempt = 1; attempt < MAX_ATTEMPTS && isBusy(response); attempt++) {
    discardBody(response);
    const pause = new Promise((resolve) => setTimeout(resolve, 1000 * (1 + Math.random())));
    await raceAbort(pause, exchange.signal);
    response = await exchange.post(url, token, REDEMPTION, step);
  }
  if (REFUSALS.includes(response.status)) return response;
  try {
    const expected = { maxLength: MAX_PASS_LENGTH, mediaType: REDEMPTION.response };
    return encodePassHeader(await readContent(response, expected));
  } catch (cause) {
    exchange.signal?.throwIfAborted();
    const reason = cleanText((cause as Error).message) + explainAnswer(response, POST);
    const message = `no pass from ${url.host}: ${reason}`;
    throw new ZkDilithiumError('REDEMPTION_FAILED', message, { cause });
  }
}

/** Whether a refusal says that the origin knows the token's tag. A proxy's own 429 does not. */
export async function isTagSpent(refusal: Response): Promise<boolean> {
  if (refusal.status !== 429) return false;
  const copy = refusal.clone();
  const body = await readBody(copy, { maxLength: 16 }).catch(() => undefined);
  discardBody(copy);
  return typeof body === 'object' && (await decodeText(body)).trim() === 'spent';
}
