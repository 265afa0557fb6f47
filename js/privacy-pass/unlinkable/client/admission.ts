/** Answering one challenge: the token, the pass, and the wallet's record of how each fared. */

import { toBase64url } from '../../../shared/base64url.js';
import { toUtf8 } from '../../../shared/utf8.js';
import type { Exchange } from '../../common/client/exchange.js';
import { discardBody } from '../../common/wire/body.js';
import { sha256 } from '../../common/wire/sha256.js';
import { type Account, withContents } from '../wallets/contents.js';
import { encodeRules } from '../wire/policy.js';
import { openKeptPasses, type Pass } from './kept-passes.js';
import { type Fate, recordFate, type Ticket } from './quota.js';
import { isTagSpent, redeemToken } from './redemption.js';
import { makeToken, readAccount, type TokenOrder } from './token.js';

/** A challenge that the application allows, at the URL that sent it. */
export interface Agreed extends TokenOrder {
  url: URL;
  /** For how many seconds both sides let a pass be used again. */
  passLifetime: number;
}

/** A challenge to prove a further policy in the same visit, with the origin's mark for that. */
export interface Step extends Agreed {
  step: string;
}

/** How many further policies one visit proves. */
const MAX_STEPS = 2;

/** For how many seconds a pass that works once is worth keeping, if it did not get in. */
const UNSERVED_LIFETIME = 120;

/** How many spare counters one call tries, when the origin turns out to know their tags. */
const MAX_SPARES = 3;

/** The statuses of an origin that cannot check a pass, and of a proxy that cannot reach it. */
const OUTAGES = [502, 503, 504];

/** A wallet that fails here loses a visit at worst, and the origin's answer matters more. */
async function noteFate({ wallet }: Agreed, ticket: Ticket, fate: Fate): Promise<void> {
  await withContents(wallet, (contents) => recordFate(contents, ticket, fate)).catch(() => {});
}

/**
 * Makes a token, and trades it for a pass. Otherwise it gives the origin's refusal.
 * @param step - The `Authorization` value that adds the token to an earlier pass.
 */
async function buyPass(
  agreed: Agreed,
  account: Account,
  exchange: Exchange,
  step?: string,
): Promise<Pass | { refusal: Response }> {
  for (let tries = 1; ; tries++) {
    const { token, ticket } = await makeToken(agreed, account, 'under-way');
    // The origin has had the tag of a counter that paid for this visit, whatever it answers now.
    const isPaid = ticket === agreed.paid;
    let fate: Fate = 'unanswered';
    try {
      const answer = await redeemToken(token, agreed.url, exchange, step);
      if (typeof answer === 'string') {
        fate = 'spent';
        const expiry = Date.now() + 1000 * (agreed.passLifetime || UNSERVED_LIFETIME);
        return { authorization: answer, expiry, ticket };
      }
      if (await isTagSpent(answer)) fate = 'spent';
      const hasNext = fate === 'spent' && ticket.isSpare && !isPaid && tries < MAX_SPARES;
      if (!hasNext) return { refusal: answer };
      discardBody(answer);
    } finally {
      if (!isPaid) await noteFate(agreed, ticket, fate);
    }
  }
}

/** Trades a pass and a proof of a further policy for a pass that has both. */
async function takeStep(
  step: Step,
  pass: Pass,
  account: Account,
  exchange: Exchange,
): Promise<Pass | { refusal: Response }> {
  const wider = await buyPass(
    step,
    account,
    exchange,
    `${pass.authorization}, step="${step.step}"`,
  );
  return 'refusal' in wider ? wider : { ...wider, expiry: Math.min(wider.expiry, pass.expiry) };
}

/**
 * Names all that a kept pass is good for. That includes the account, so that clearing a wallet, in
 * whichever tab, ends its passes.
 */
function namePass({ url, demand, passLifetime }: Agreed, { secret }: Account): string {
  const where = passLifetime > 0 ? url.origin : url.href;
  const name = JSON.stringify([
    secret,
    where,
    encodeRules(demand.rules),
    demand.passLifetime,
    passLifetime,
  ]);
  return toBase64url(sha256(toUtf8(name) as Uint8Array));
}

/**
 * Sends the caller's request with a pass: a kept one if `mayReuse`, or else one for a new token.
 * @param findStep - Tells whether an answer asks for a further policy, as an inner guard's does.
 * @returns The answer to that, or the refusal of the token.
 */
export async function answerChallenge(
  agreed: Agreed,
  exchange: Exchange,
  mayReuse: boolean,
  findStep: (response: Response) => Step | undefined,
): Promise<{ response: Response; hasReused: boolean }> {
  const account = await readAccount(agreed);
  const [passes, name] = [openKeptPasses(agreed.wallet), namePass(agreed, account)];
  const kept = mayReuse ? passes.get(name) : undefined;
  const worksOnce = agreed.passLifetime === 0;
  if (kept && worksOnce) passes.delete(name);
  const bought = kept ?? (await buyPass(agreed, account, exchange));
  if ('refusal' in bought) return { response: bought.refusal, hasReused: false };
  let pass = bought;
  if (!worksOnce) passes.set(name, pass);

  let response: Response | undefined;
  try {
    response = await exchange.send({ url: agreed.url, authorization: pass.authorization });
    let lasts = !worksOnce;
    for (let steps = 0; steps < MAX_STEPS; steps++) {
      const step = findStep(response);
      if (!step) break;
      // A pass with a lifetime was paid for by an earlier visit.
      const paid = pass === kept && !worksOnce ? undefined : pass.ticket;
      const wider = await takeStep({ ...step, paid }, pass, account, exchange);
      if ('refusal' in wider) return { response: wider.refusal, hasReused: false };
      pass = wider;
      lasts &&= step.passLifetime > 0;
      if (lasts) passes.set(name, pass);
      response = await exchange.send({ url: step.url, authorization: pass.authorization });
    }
    return { response, hasReused: pass === kept };
  } finally {
    if (!response || OUTAGES.includes(response.status)) {
      // The origin has recorded the tag, so it is the pass that saves this visit, on a reload.
      if (worksOnce) passes.set(name, pass);
      if (!kept) await noteFate(agreed, pass.ticket, 'unserved');
    } else if (kept && response.status !== 401) await noteFate(agreed, pass.ticket, 'spent');
  }
}
