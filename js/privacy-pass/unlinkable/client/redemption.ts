/** Trading an unlinkable token for a pass, and the passes that may be used again. */

import { ZkDilithiumError } from '../../../shared/errors.js';
import type { OwnedBytes } from '../../../shared/types.js';
import { cleaned, contentOf } from '../../common/client/answers.js';
import type { Exchange } from '../../common/client/exchange.js';
import { throwIfAborted, untilAborted } from '../../common/client/signals.js';
import { discardBody } from '../../common/wire/body.js';
import type { Wallet } from '../wallets/wallet.js';
import { MAX_PASS_LENGTH, passHeader, REDEMPTION } from '../wire/messages.js';

/** The statuses with which a protected route refuses a token. */
const REFUSALS = [401, 408, 413, 429, 503];

/** How often a token is sent to an origin that is busy. */
const MAX_ATTEMPTS = 3;

/** The `Authorization` value of a pass for the token, or else the origin's refusal. */
export async function passFor(
  token: OwnedBytes,
  url: URL,
  exchange: Exchange,
): Promise<string | Response> {
  let response = await exchange.post(url, token, REDEMPTION);
  // A busy origin has spent nothing, but the wallet has, so the token is worth sending again.
  const isBusy = (): boolean =>
    response.status === 503 && response.headers.get('retry-after') === '1';
  for (let attempt = 1; attempt < MAX_ATTEMPTS && isBusy(); attempt++) {
    discardBody(response);
    const pause = new Promise((resolve) => setTimeout(resolve, 1000 * (1 + Math.random())));
    await untilAborted(pause, exchange.signal);
    response = await exchange.post(url, token, REDEMPTION);
  }
  if (REFUSALS.includes(response.status)) return response;
  try {
    const expected = { maxLength: MAX_PASS_LENGTH, mediaType: REDEMPTION.response };
    return passHeader(await contentOf(response, expected));
  } catch (cause) {
    throwIfAborted(exchange.signal);
    const reason = cleaned((cause as Error).message);
    throw new ZkDilithiumError(
      'REDEMPTION_FAILED',
      `no pass from ${url.host}: ${reason}. The token is posted to the route's own URL, so its guard must get POST requests too`,
      { cause },
    );
  }
}

const byWallet = /* @__PURE__ */ new WeakMap<Wallet, ReusablePasses>();

/** Passes with a lifetime. They stay in memory, apart for each wallet. */
export class ReusablePasses {
  readonly #passes = new Map<string, { authorization: string; expiry: number }>();

  static of(wallet: Wallet): ReusablePasses {
    const passes = byWallet.get(wallet) ?? new ReusablePasses();
    byWallet.set(wallet, passes);
    return passes;
  }

  get(key: string): string | undefined {
    for (const [each, { expiry }] of this.#passes)
      if (expiry <= Date.now()) this.#passes.delete(each);
    return this.#passes.get(key)?.authorization;
  }

  /** @param lifetime - In seconds. */
  set(key: string, authorization: string, lifetime: number): void {
    this.#passes.set(key, { authorization, expiry: Date.now() + 1000 * lifetime });
  }
}
