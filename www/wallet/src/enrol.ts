/** Enrolment: from an issuer's link, through the member's click, to a card. */

import type { Issuer, Settings } from '../../../js/cli/wallet/settings.js';
import { canonicalName } from '../../../js/privacy-pass/common/names.js';
import {
  confirmAccount,
  obtainCredential,
} from '../../../js/privacy-pass/unlinkable/client/enrolment.js';
import { CODE_FORM } from '../../../js/privacy-pass/unlinkable/wire/enrolment.js';
import { ZkDilithiumError } from '../../../js/shared/errors.js';
import { type Card, isSameCard, listCards, openCard } from './cards.js';
import { makeGuardedButton } from './guarded-button.js';
import { makeCardView } from './home.js';
import { BROKEN_LINK, explainEnrolment, Refused, UNKNOWN_ISSUER } from './refusals.js';
import { announce, make, makeActions, makeLink, makeNote, makeText, show } from './screen.js';
import { restart } from './stop.js';
import { update } from './updates.js';

/** Somebody could send a member a link to an account of their own, so the member is shown whose it is. */
function askToAdd({ title }: Issuer, { label }: Card, isRenewal: boolean): Promise<void> {
  const verb = isRenewal ? 'Renew' : 'Add';
  return new Promise((resolve) => {
    show(`${verb} your card from ${title}?`, [
      makeText(
        'A card lets you into sites for members, without telling them who you are. Your wallet asks you each time.',
      ),
      make(
        'p',
        { className: 'well' },
        make('span', { className: 'note' }, 'For the account'),
        make('strong', {}, label),
      ),
      makeText('Go on only if that account is yours.'),
      makeActions(makeLink('Cancel', './'), makeGuardedButton(`${verb} card`, resolve)),
      makeNote(
        'Whoever uses this browser can use the card. On a shared computer, forget it before you leave.',
      ),
    ]);
  });
}

async function addCard(issuer: Issuer, code: string): Promise<void> {
  const { id, label } = await confirmAccount(issuer.trusted, { code });
  const card = { issuer: issuer.name, id, label };
  const isRenewal = (await listCards()).some((each) => isSameCard(each, card));
  await askToAdd(issuer, card, isRenewal);
  announce('Getting your card…');
  // A refusal leaves a secret that no list shows and nobody can forget, so it must name nobody.
  // The label is stored below, when the new card is first read.
  const wallet = openCard(isRenewal ? card : { ...card, label: '' });
  await obtainCredential(issuer.trusted, { wallet, code });
  const body = [
    await makeCardView(card, issuer),
    makeText(
      'You can close this page. When a site needs your card, it sends you here, and your wallet asks you first.',
    ),
    makeActions(makeLink(`Back to ${issuer.title}`, issuer.signIn, 'primary')),
    makeText(makeLink('See your cards', './')),
  ];
  show('Your card is ready', body, 'good');
}

export async function enrol(link: URLSearchParams, { issuers }: Settings): Promise<void> {
  const [name, code] = [link.get('issuer'), link.get('code') ?? ''];
  if (!name || !CODE_FORM.test(code)) throw new Refused(BROKEN_LINK);
  announce('Checking your link…');
  // The issuer's keys may be newer than the pins in this browser's copy of the wallet.
  if (await update().catch(() => false)) return restart();
  const issuer = issuers.find((each) => each.name === canonicalName(name));
  if (!issuer) throw new Refused(UNKNOWN_ISSUER);
  try {
    await addCard(issuer, code);
  } catch (error) {
    const refusal = error instanceof ZkDilithiumError && explainEnrolment(error, issuer);
    throw refusal ? new Refused(refusal, { cause: error }) : error;
  }
}
