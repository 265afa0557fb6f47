/**
 * The member's cards. A card is what the package calls a wallet: one account's secret, credentials
 * and counters. All of them are one text in IndexedDB, so adding or forgetting one is atomic.
 */

import { Credential } from '../../../js/credentials/on-wasm.js';
import type { Attributes, Schema } from '../../../js/credentials/types.js';
import { dropPastUsage } from '../../../js/privacy-pass/unlinkable/client/quota.js';
import {
  blameWallet,
  findAccount,
  withContents,
} from '../../../js/privacy-pass/unlinkable/wallets/contents.js';
import { indexedDbWallet } from '../../../js/privacy-pass/unlinkable/wallets/indexed-db.js';
import type { Wallet } from '../../../js/privacy-pass/unlinkable/wallets/wallet.js';
import { fromBase64url } from '../../../js/shared/base64url.js';

const VERSION = 1;

export interface Card {
  /** The issuer's name. */
  issuer: string;
  /** How the issuer knows the account, and what it calls it. */
  id: string;
  label: string;
}

interface StoredCard extends Card {
  text: string;
}

const storage = indexedDbWallet('zkdilithium-cards');

function parse(text: string): StoredCard[] {
  if (text === '') return [];
  const { version, cards } = JSON.parse(text);
  if (version !== VERSION) throw new Error('it is from a later release');
  return cards;
}

async function changeCards(change: (cards: StoredCard[]) => StoredCard[]): Promise<StoredCard[]> {
  let cards: StoredCard[] = [];
  await storage.update((text) => {
    cards = change(parse(text));
    return cards.length > 0 ? JSON.stringify({ version: VERSION, cards }) : '';
  });
  return cards;
}

function blameStorage(cause: Error): never {
  throw blameWallet(`cannot be read or written: ${cause?.message}`, cause);
}

export const isSameCard = (a: Card, b: Card): boolean => a.issuer === b.issuer && a.id === b.id;

/** A card that is not stored reads as an empty wallet, and is stored once something is written. */
export function openCard(card: Card): Wallet {
  const { issuer, id, label } = card;
  return {
    async update(change) {
      await changeCards((cards) => {
        const known = cards.find((each) => isSameCard(each, card));
        const text = change(known?.text ?? '');
        if (known) Object.assign(known, { label, text });
        return known || text === '' ? cards : [...cards, { issuer, id, label, text }];
      });
    },
  };
}

/** The cards that have a credential. One whose enrolment failed has only a secret, for the next try. */
export async function listCards(): Promise<Card[]> {
  const stored = await changeCards((cards) => cards).catch(blameStorage);
  const cards: Card[] = [];
  for (const { issuer, id, label } of stored) {
    const card = { issuer, id, label };
    const isIssued = await withContents(openCard(card), (contents) => {
      // Counters name the sites that were visited, so they go as soon as the limit allows.
      dropPastUsage(contents);
      return contents.accounts.some(({ credentials }) => credentials.length > 0);
    });
    if (isIssued) cards.push(card);
  }
  return cards;
}

export interface CardContent {
  attributes: Attributes;
  schema: Schema;
}

/** What a card's first credential says, if that can be opened. */
export async function readCard(card: Card): Promise<CardContent | undefined> {
  const account = await withContents(openCard(card), (all) => findAccount(all, card.issuer));
  try {
    const bytes = fromBase64url(account?.credentials[0]?.bytes ?? '') as Uint8Array;
    const credential = Credential.fromBytes(bytes);
    credential.destroy();
    return { attributes: credential.attributes, schema: credential.info.schema };
  } catch {
    return undefined;
  }
}

export async function forgetCard(card: Card): Promise<void> {
  await changeCards((cards) => cards.filter((each) => !isSameCard(each, card))).catch(blameStorage);
}
