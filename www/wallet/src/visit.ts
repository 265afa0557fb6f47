/** A visit: from a partner's link, through the member's click, to the form that enters the site. */

import workerUrl from 'prover-worker-url';
import type { Settings } from '../../../js/cli/wallet/settings.js';
import { createPresenter } from '../../../js/credentials/presentation.js';
import type { Prover as Core } from '../../../js/credentials/prover/prover.js';
import { getRule } from '../../../js/credentials/rules.js';
import { createProverWorker } from '../../../js/credentials/worker/client.js';
import { wasm } from '../../../js/engine/wasm.js';
import { checkTransport, openExchange } from '../../../js/privacy-pass/common/client/exchange.js';
import { ENTER_PATH } from '../../../js/privacy-pass/common/wire/entry.js';
import type { Agreed } from '../../../js/privacy-pass/unlinkable/client/agreement.js';
import { areSameLists, fetchLists } from '../../../js/privacy-pass/unlinkable/client/lists.js';
import { checkWindow } from '../../../js/privacy-pass/unlinkable/client/quota.js';
import {
  type Draft,
  draftToken,
  type Prover,
  readAccount,
  readVisitsLeft,
} from '../../../js/privacy-pass/unlinkable/client/token.js';
import { memoryWallet } from '../../../js/privacy-pass/unlinkable/wallets/wallet.js';
import { dropImpliedExpiry } from '../../../js/privacy-pass/unlinkable/wire/expiry.js';
import { toBase64url } from '../../../js/shared/base64url.js';
import { ZkDilithiumError } from '../../../js/shared/errors.js';
import { type Card, type CardContent, listCards, openCard, readCard } from './cards.js';
import { ask } from './question.js';
import { askForCard, explainVisit, Refused } from './refusals.js';
import { checkLink, type Link, readLink } from './request.js';
import { announce, make, makeActions, makeButton, makeLink, makeText, show } from './screen.js';
import { findFailedTry, recordTry } from './second-try.js';
import { describeRule } from './words.js';

const transport = checkTransport(undefined);

async function getLists(order: Agreed): Promise<Agreed['lists']> {
  try {
    return await fetchLists(order, await openExchange(order.url, {}, transport));
  } catch (cause) {
    if (cause instanceof ZkDilithiumError) throw cause;
    throw new ZkDilithiumError('REVOCATIONS_UNAVAILABLE', `${order.audience} is out of reach`, {
      cause,
    });
  }
}

function chooseCard(cards: Card[], { partner }: Link): Card | Promise<Card> {
  if (cards.length === 0) throw new Refused(askForCard(partner));
  if (cards.length === 1) return cards[0] as Card;
  return new Promise((resolve) => {
    show('Whose card do you want to use?', [
      makeText(
        `${partner.title} asks for a card from ${partner.issuer.title}, and this browser has several.`,
      ),
      ...cards.map((card) => makeActions(makeButton(card.label, () => resolve(card)))),
    ]);
  });
}

const makeDraft = async (order: Agreed): Promise<Draft> =>
  draftToken(order, await readAccount(order));

/**
 * Makes every check of a token but no proof, so that the member is asked at once, and only what the
 * card can do. It resolves to what the credential says that would be used.
 */
async function rehearse(order: Agreed): Promise<CardContent> {
  const check = createPresenter(wasm, {
    present: async () => new Uint8Array(0),
  } as unknown as Core);
  let found = { attributes: {}, schema: {} };
  const prover: Prover = {
    present(credential, policy, options) {
      found = { attributes: credential.attributes, schema: credential.info.schema };
      return check(credential, policy, options);
    },
  };
  (await makeDraft({ ...order, prover })).discard();
  return found;
}

/** Claims a token that the site will take: the one made ahead, unless the site's list has changed since. */
async function finishToken(asked: Agreed, early: Draft): Promise<Draft> {
  checkWindow(asked.demand);
  const lists = await getLists(asked);
  const isCurrent = !lists || !asked.lists || areSameLists(lists, asked.lists);
  if (isCurrent && (await early.claim('spent'))) return early;
  early.discard();
  for (;;) {
    const draft = await makeDraft({ ...asked, lists });
    if (await draft.claim('spent')) return draft;
  }
}

/** Where a tab's token went. Back then finds this in place of a question that would use another visit. */
interface Destination {
  title: string;
  href: string;
}

export function showSent({ title, href }: Destination): void {
  const text = 'The page stays open to you for a while, and opening it again uses no visit.';
  const link = makeLink('Open the page', href, 'primary');
  show(`You have used your card at ${title}`, [makeText(text), makeActions(link)], 'good');
}

function enter({ partner, url, challenge }: Link, token: Uint8Array): void {
  const fields = { token: toBase64url(token), challenge, return: url.href };
  const inputs = Object.entries(fields).map(([name, value]) =>
    make('input', { type: 'hidden', name, value }),
  );
  const form = make('form', { method: 'post', action: url.origin + ENTER_PATH }, ...inputs);
  // Without a fragment, a link to the list of cards would be to this same entry, and keep its state.
  history.replaceState({ sentTo: { title: partner.title, href: url.href } }, '', './#sent');
  document.body.appendChild(form).submit();
}

/** The rule that an error says is not met, in words. That a card must not have expired is no rule. */
async function describeBreach(
  { attribute }: ZkDilithiumError,
  { partner }: Link,
  { demand }: Agreed,
  card: Card,
): Promise<string | undefined> {
  if (attribute === undefined) return undefined;
  const time = 1000 * demand.windowStart;
  const rule = getRule(dropImpliedExpiry(demand.rules, time), attribute);
  const vocabulary = {
    schema: (await readCard(card))?.schema ?? {},
    labels: partner.issuer.labels,
  };
  return rule.kind === 'shown' ? undefined : describeRule([attribute, rule], '', vocabulary, time);
}

export async function visit(fragment: URLSearchParams, settings: Settings): Promise<void> {
  const link = readLink(fragment, settings);
  const { partner } = link;
  const prover = createProverWorker({ start: () => new Worker(workerUrl, { type: 'module' }) });
  let chosen: [Agreed, Card] | undefined;
  try {
    // Until the lists are here no card is read, so the site's side of all this is the same for everybody.
    const agreed = checkLink(link, { wallet: memoryWallet(), prover, transport });
    // It compiles while the lists come. A failure is met again, and shown, when it has to prove.
    prover.load().catch(() => {});
    announce(`Checking with ${partner.title}…`);
    const lists = await getLists(agreed);
    const cards = (await listCards()).filter(({ issuer }) => issuer === partner.issuer.name);
    const card = await chooseCard(cards, link);
    const paid = findFailedTry(card, agreed, fragment);
    const order = { ...agreed, lists, wallet: openCard(card), paid };
    chosen = [order, card];

    const question = {
      partner,
      card,
      order,
      ...(await rehearse(order)),
      visitsLeft: await readVisitsLeft(order),
    };
    const click = new Promise<void>((resolve) => ask(question, resolve));
    const agreement = click.then(() => announce(`Opening ${partner.title}…`));
    const [ahead] = await Promise.all([makeDraft(order), agreement]);
    const { token, ticket } = await finishToken(order, ahead);
    recordTry(card, order, ticket);
    enter(link, token);
  } catch (error) {
    if (!(error instanceof ZkDilithiumError)) throw error;
    const refusal = explainVisit(
      error,
      partner,
      chosen && (await describeBreach(error, link, ...chosen)),
    );
    throw refusal ? new Refused(refusal, { cause: error }) : error;
  } finally {
    prover.close();
  }
}
