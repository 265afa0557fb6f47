/** One call of `fetchWithCredential`: its tokens, its passes, and the wallet's record of how each fared. */

import { toBase64url } from '../../../shared/base64url.js';
import { ZkDilithiumError } from '../../../shared/errors.js';
import { toUtf8 } from '../../../shared/utf8.js';
import type { Exchange } from '../../common/client/exchange.js';
import { findChallenge } from '../../common/client/offers.js';
import { canonicalName } from '../../common/names.js';
import { discardBody } from '../../common/wire/body.js';
import { parseOffers, readParameter } from '../../common/wire/headers.js';
import { sha256 } from '../../common/wire/sha256.js';
import { type Account, findAccount, withContents } from '../wallets/contents.js';
import { encodeRules, type RouteRules } from '../wire/policy.js';
import { type Agreed, agree, type Client } from './agreement.js';
import { openKeptPasses, type Pass } from './kept-passes.js';
import { acceptLists, areSameLists, fetchLists, type KeyedLists } from './lists.js';
import { type Fate, isSameScope, recordFate, type Ticket } from './quota.js';
import { isTagSpent, redeemToken } from './redemption.js';
import { describeScope, makeToken, readAccount } from './token.js';

/** How many further policies one visit proves. */
const MAX_STEPS = 2;

/** For how many seconds a pass that works once is worth keeping, if it did not get in. */
const UNSERVED_LIFETIME = 120;

/** How many spare counters one call tries, when the origin turns out to know their tags. */
const MAX_SPARES = 3;

/** The statuses of an origin that cannot check a pass, and of a proxy that cannot reach it. */
const OUTAGES = [502, 503, 504];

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

const digestSecret = ({ secret }: Account): string =>
  toBase64url(sha256(toUtf8(secret) as Uint8Array));

/** Names all that a kept pass is good for. */
function namePass({ issuer, url, demand, passLifetime }: Agreed): string {
  const where = passLifetime > 0 ? url.origin : url.href;
  const terms = [encodeRules(demand.rules), demand.passLifetime, passLifetime];
  return JSON.stringify([canonicalName(issuer.name), where, ...terms]);
}

/** The pass of an earlier call, if there is one and its account is still in the wallet. */
async function findKeptPass(agreed: Agreed): Promise<Pass | undefined> {
  const [passes, name] = [openKeptPasses(agreed.wallet), namePass(agreed)];
  const pass = passes.get(name);
  if (!pass) return undefined;
  // It is taken before the wait, or two calls could both send a pass that works once.
  if (agreed.passLifetime === 0) passes.delete(name);
  const account = await withContents(agreed.wallet, (all) => findAccount(all, agreed.issuer.name));
  if (account && digestSecret(account) === pass.owner) return pass;
  passes.delete(name);
  return undefined;
}

/** The origin's mark for proving a further policy in the same visit, if an answer has one. */
function readStep(response: Response): string | undefined {
  const field = response.status === 401 ? response.headers.get('www-authenticate') : null;
  const step = readParameter(parseOffers(field ?? '')[0]?.entry, 'step');
  return step && toBase64url(step);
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
    let response = await this.#exchange.send();
    // The second round is for when a pass has turned out to be of no use here.
    for (const isFirstRound of [true, false]) {
      const agreed = this.#agree(response);
      if (!agreed) break;
      const outcome = await this.#answer(agreed, isFirstRound);
      response = outcome.response;
      if (outcome.isFinal) break;
    }
    return response;
  }

  #agree(response: Response): Agreed | undefined {
    const [client, exchange] = [this.#client, this.#exchange];
    const chosen = findChallenge(response, exchange, client, client.onUnanswered);
    return chosen && agree(chosen, client, exchange.signal, this.#proved);
  }

  /** Sends the caller's request with a pass: a kept one in the first round, or one for a new token. */
  async #answer(agreed: Agreed, isFirstRound: boolean): Promise<Outcome> {
    const [passes, name] = [openKeptPasses(agreed.wallet), namePass(agreed)];
    const kept = isFirstRound ? await findKeptPass(agreed) : undefined;
    const bought = kept ?? (await this.#buyPass(agreed));
    if ('refusal' in bought) return { response: bought.refusal, isFinal: true };
    const worksOnce = agreed.passLifetime === 0;
    let pass = bought;
    this.#proved = pass.proved;
    if (!worksOnce) passes.set(name, pass);

    let response: Response | undefined;
    try {
      response = await this.#exchange.send({ url: agreed.url, authorization: pass.authorization });
      let lasts = !worksOnce;
      for (let steps = 0; steps < MAX_STEPS; steps++) {
        const step = readStep(response);
        const further: Agreed | undefined = step ? this.#agree(response) : undefined;
        if (!further) break;
        // The origin takes one step for each pass, and only with that pass's tag.
        if (pass.hasStepped || !isSameScope(pass.ticket.scope, describeScope(further))) {
          if (isFirstRound) return { response: await this.#exchange.send(), isFinal: false };
          throw new ZkDilithiumError(
            'INVALID_CHALLENGE',
            'the step is for another window or issuer',
          );
        }
        pass.hasStepped = true;
        const authorization = `${pass.authorization}, step="${step}"`;
        const wider = await this.#buyPass({ ...further, paid: pass.ticket }, authorization);
        if ('refusal' in wider) return { response: wider.refusal, isFinal: true };
        pass = { ...wider, expiry: Math.min(wider.expiry, pass.expiry) };
        this.#proved = pass.proved;
        lasts &&= further.passLifetime > 0;
        if (lasts) passes.set(name, pass);
        response = await this.#exchange.send({
          url: further.url,
          authorization: pass.authorization,
        });
      }
      return { response, isFinal: pass !== kept };
    } catch (error) {
      // A pass that has gathered several policies could otherwise bar a further one until it expires.
      const isBarred = error instanceof ZkDilithiumError && error.code === 'POLICY_NOT_ALLOWED';
      if (isBarred && encodeRules(pass.proved) !== encodeRules(agreed.proved)) passes.delete(name);
      throw error;
    } finally {
      if (!response || OUTAGES.includes(response.status)) {
        // The origin has recorded the tag, so it is the pass that saves this visit, on a reload.
        if (worksOnce) passes.set(name, pass);
        if (!kept) await noteFate(agreed, pass.ticket, 'unserved');
      } else if (kept && response.status !== 401) await noteFate(agreed, pass.ticket, 'spent');
    }
  }

  /**
   * Makes a token, and trades it for a pass.
   * @param step - The `Authorization` value that adds the token to an earlier pass.
   */
  async #buyPass(agreed: Agreed, step?: string): Promise<Purchase> {
    this.#lists = this.#lists
      ? acceptLists(agreed, [...this.#lists.values()])
      : await fetchLists(agreed, this.#exchange);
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
          const owner = digestSecret(account);
          return { authorization: answer, expiry, ticket, owner, proved: agreed.proved };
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
