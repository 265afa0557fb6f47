/** Why one of the client's own requests to a route's URL got an answer that no guard gives. */

import { hasMediaType } from '../../common/wire/body.js';

export interface OwnRequest {
  method: 'GET' | 'POST';
  /** What a message calls it. */
  name: string;
  /** The media type of the guard's answer. */
  answer: string;
}

/** The likely cause, as a sentence to append to a message. It is empty if the guard did answer. */
export function explainAnswer(response: Response, { method, name, answer }: OwnRequest): string {
  const { status } = response;
  // A browser gives a redirect the status 0.
  const hasMissedGuard = status < 400 || [404, 405, 501].includes(status);
  if (hasMissedGuard && !hasMediaType(response, answer)) {
    return `. The ${name} goes to the route's own URL, so its guard must get ${method} requests too`;
  }
  if (status >= 500) return '. The origin has failed, or a proxy cannot reach it';
  if (status < 400) return '';
  return `. Something in front of the guard refused the ${name}, which is sent with no cookie and no Authorization`;
}
