/** One call of `fetchWithCredential`: its tokens, its passes, and the wallet's record of how each fared. */

import { toBase64url } from '../../../shared/base64url.js';
import { ZkDilithiumError } from '../../../shared/errors.js';
import type { Exchange } from '../../common/client/exchange.js';
import { findChallenge, requireChallenge } from '../../common/client/offers.js';
import { discardBody } from '../../common/wire/body.js';
import { parseOffers, readParameter } from '../../common/wire/headers.js';
import { withContents } from '../wallets/contents.js';
import { encodeRules, type RouteRules } from '../wire/policy.js';
import { type Agreed, agree, type Client } from './agreement.js';
import { type Kept, KeptPasses, type Pass } from './kept-passes.js';
import { acceptLists, areSameLists, fetchLists, type KeyedLists } from './lists.js';
import { describeScope, type Fate, isSameScope, recordFate, type Ticket } from './quota.js';
import { isTagSpent, redeemToken } from './redemption.js';
import { hashSecret } from './secrets.js';
import { makeToken, readAccount } from './token.js';

/** How many further policies one visit proves. */
const MAX_STEPS = 2;

/** For how many seconds a pass that works once is worth keeping, if it did not get in. */
const UNSERVED_LIFETIME = 120;

/** How many spare counters one call tries, when the origin turns out to know their tags. */
const MAX_SPARES = 3;

/** Whether there is no answer, or that of an origin that cannot check, or of a proxy that cannot reach it. */
const isOutage = (response: Response | undefined): boolean =>
  !response || [502, 503, 504].includes(response.status);

/** A pass, or the origin's refusal of the token. */
type Purchase = Pass | { refusal: Response };

/** An answer for the caller, or one whose challenge is worth a new token. */
interface Outcome {
  response: Response;
  isFinal: boolean;
}

/** A wallet that fails here loses a visit at worst, and the origin's answer matters more. */
async function noteFate({ wallet }: Agreed, ticket: Ticket, fate: Fate): Promise<void> {
  await withContents(wallet, (contents) => recordFate(contents, ticket, fate)).catch(() => {});
}

/** The origin's mark for proving a further policy in the same visit, if a challenge has one. */
function readStep(challenge: string): string | undefined {
  const step = readParameter(parseOffers(challenge)[0]?.entry, 'step');
  return step && toBase64url(step);
}

/** One round's way to the page. Its `pass` and `next` change with each step. */
interface Journey extends Kept {
  agreed: Agreed;
  passes: KeptPasses;
  /** The pass of an earlier call, if the round began with one. */
  kept: Pass | undefined;
  isFirstRound: boolean;
}

/**
 * The origin can link all that happens in one call. So the call as a whole is held against consent,
 * and answers two sets of revocation lists at most.
 */
export class Admission {
  readonly #client: Client;
  readonly #exchange: Exchange;
  #proved: RouteRules | undefined;
  #lists: KeyedLists | undefined;
  #hasRenewedLists = false;

  constructor(client: Client, exchange: Exchange) {
    this.#client = client;
    this.#exchange = exchange;
  }

  /** Sends the caller's request, answers its challenge if it gets one, and gives the last answer. */
  async run(): Promise<Response> {
    const [client, exchange] = [this.#client, this.#exchange];
    let response = await exchange.send();
    // The second round is for when a pass has turned out to be of no use here.
    for (const isFirstRound of [true, false]) {
      const chosen = findChallenge(response, exchange, client, client.onUnanswered);
      if (!chosen) break;
      const agreed = agree(chosen, client, exchange.signal, this.#proved);
      const outcome = await this.#answer(agreed, isFirstRound);
      response = outcome.response;
      if (outcome.isFinal) break;
    }
    return response;
  }

  /** Sends the caller's request with a pass: a kept one in the first round, or one for a new token. */
  async #answer(agreed: Agreed, isFirstRound: boolean): Promise<Outcome> {
    const passes = new KeptPasses(agreed, this.#exchange.method);
    // The lists come before the wallet is read, unless a pass in memory may make them needless.
    if (!passes.lasting) await this.#loadLists(agreed);
    const kept = isFirstRound ? await passes.take() : undefined;
    const pass = kept?.pass ?? (await this.#buyPass(agreed));
    if ('refusal' in pass) return { response: pass.refusal, isFinal: true };
    const next = kept?.next ?? { url: agreed.url.href };
    const journey = { agreed, passes, kept: kept?.pass, isFirstRound, pass, next };
    try {
      return await this.#travel(journey);
    } catch (error) {
      // A pass that has gathered several policies could otherwise bar a further one until it expires.
      const isBarred = error instanceof ZkDilithiumError && error.code === 'POLICY_NOT_ALLOWED';
      const hasGathered = encodeRules(journey.pass.proved) !== encodeRules(agreed.proved);
      if (isBarred && hasGathered) passes.dropLasting();
      throw error;
    }
  }

  /** Sends the pass, and proves the further policies that it meets. */
  async #travel(journey: Journey): Promise<Outcome> {
    const [client, exchange] = [this.#client, this.#exchange];
    for (let steps = 0; ; steps++) {
      this.#proved = journey.pass.proved;
      let { challenge } = journey.next;
      if (challenge === undefined) {
        const response = await this.#sendPass(journey);
        challenge = response.headers.get('www-authenticate') ?? '';
        const chosen =
          steps < MAX_STEPS && readStep(challenge)
            ? findChallenge(response, exchange, client, client.onUnanswered)
            : undefined;
        if (!chosen) return { response, isFinal: journey.pass !== journey.kept };
        journey.next = { url: chosen.url.href, challenge };
      }
      const end = await this.#takeStep(journey, challenge);
      if (end) return end;
    }
  }

  async #sendPass({ agreed, passes, kept, pass, next }: Journey): Promise<Response> {
    const isInMemory = pass === passes.lasting;
    passes.keepLasting(pass);
    let response: Response | undefined;
    try {
      response = await this.#exchange.send({
        url: new URL(next.url),
        authorization: pass.authorization,
      });
      return response;
    } finally {
      if (isOutage(response)) {
        if (!isInMemory) await passes.save({ pass, next });
        if (!kept) await noteFate(agreed, pass.ticket, 'unserved');
      } else if (kept && response?.status !== 401) await noteFate(agreed, pass.ticket, 'spent');
    }
  }

  /** Trades the journey's pass for one that has a further policy too, or else ends the round. */
  async #takeStep(journey: Journey, challenge: string): Promise<Outcome | undefined> {
    const [client, exchange] = [this.#client, this.#exchange];
    const { agreed, passes, pass, next, kept, isFirstRound } = journey;
    const chosen = requireChallenge(next.url, challenge, client);
    const further = agree(chosen, client, exchange.signal, pass.proved);
    const startAgain = async (): Promise<Outcome> => ({
      response: await exchange.send(),
      isFinal: false,
    });
    // The origin takes one step for each pass, and only with that pass's tag.
    if (pass.hasStepped || !isSameScope(pass.ticket.scope, describeScope(further))) {
      if (isFirstRound) return startAgain();
      throw new ZkDilithiumError('INVALID_CHALLENGE', 'the step is for another window or issuer');
    }

    pass.hasStepped = true;
    let wider: Purchase | undefined;
    try {
      const authorization = `${pass.authorization}, step="${readStep(challenge)}"`;
      wider = await this.#buyPass({ ...further, paid: pass.ticket }, authorization);
    } finally {
      if (!wider || ('refusal' in wider && isOutage(wider.refusal))) {
        pass.hasStepped = false;
        // A pass that works once has been spent at the outer guard, and is good only for this step.
        await passes.save({ pass, next: pass.lasts ? { url: agreed.url.href } : next });
      }
    }
    if ('refusal' in wider) {
      if (pass !== kept || isOutage(wider.refusal))
        return { response: wider.refusal, isFinal: true };
      // An earlier call's step did arrive after all, or that call's pass has expired.
      discardBody(wider.refusal);
      return startAgain();
    }
    const expiry = Math.min(wider.expiry, pass.expiry);
    journey.pass = { ...wider, expiry, lasts: wider.lasts && pass.lasts };
    journey.next = { url: next.url };
    return undefined;
  }

  /** Fetches the lists once in a call. Later challenges in it are held against those same ones. */
  async #loadLists(agreed: Agreed): Promise<void> {
    this.#lists = this.#lists
      ? acceptLists(agreed, [...this.#lists.values()])
      : await fetchLists(agreed, this.#exchange);
  }

  /**
   * Makes a token, and trades it for a pass.
   * @param step - The `Authorization` value that adds the token to an earlier pass.
   */
  async #buyPass(agreed: Agreed, step?: string): Promise<Purchase> {
    await this.#loadLists(agreed);
    const account = await readAccount(agreed);
    for (let tries = 1; ; tries++) {
      const order = { ...agreed, lists: this.#lists };
      const { token, ticket } = await makeToken(order, account, 'under-way');
      // The origin has had the tag of a counter that paid for this visit, whatever it answers now.
      const isPaid = ticket === agreed.paid;
      let fate: Fate = 'unanswered';
      try {
        let answer = await redeemToken(token, agreed.url, this.#exchange, step);
        if (typeof answer !== 'string' && (await this.#renewLists(agreed, answer))) {
          discardBody(answer);
          const again = { ...agreed, lists: this.#lists, paid: ticket };
          const second = await makeToken(again, account, 'under-way');
          answer = await redeemToken(second.token, agreed.url, this.#exchange, step);
        }
        if (typeof answer === 'string') {
          fate = 'spent';
          const expiry = Date.now() + 1000 * (agreed.passLifetime || UNSERVED_LIFETIME);
          const [owner, lasts] = [hashSecret(account.secret), agreed.passLifetime > 0];
          return { authorization: answer, expiry, lasts, ticket, owner, proved: agreed.proved };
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

  /** Whether a token was refused and the lists have changed since it was made. It is true only once. */
  async #renewLists(agreed: Agreed, refusal: Response): Promise<boolean> {
    const used = this.#lists;
    if (!used || refusal.status !== 401 || this.#hasRenewedLists) return false;
    this.#hasRenewedLists = true;
    try {
      this.#lists = await fetchLists(agreed, this.#exchange);
    } catch (error) {
      discardBody(refusal);
      throw error;
    }
    return !areSameLists(used, this.#lists as KeyedLists);
  }
}
