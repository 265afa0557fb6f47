/** "An anonymous credential": the issuer's form, the two sites, and what each of them knows. */

import {
  askBeforeLeaving,
  byId,
  element,
  onPress,
  reveal,
  type Status,
  showFigures,
} from '../dom.js';
import { Step } from '../step.js';
import { duration, size } from '../units.js';
import { yearsBefore } from './dates.js';
import { type Details, findFault, nameCountry } from './details.js';
import { type Issuance, Issuer } from './issuer.js';
import { Knowledge } from './knowledge.js';
import { addSiteCard } from './site-card.js';
import { ADULT_YEARS, cinema, news } from './sites.js';
import { Wallet } from './wallet.js';

const COUNTRIES = 'AU BR CA CN FR DE IN JP KE MX NL NZ NG GB US'.split(' ');
const [MINOR_YEARS, GROWN_YEARS] = [15, 30];
/** How often to look whether the hour or the day has turned, which changes the sites' terms. */
const CLOCK_MS = 10_000;

export function startCredentials(): void {
  const form = byId<HTMLFormElement>('details');
  const issueButton = byId('issue');
  const ageButton = byId<HTMLButtonElement>('other-age');
  const revokeButton = byId<HTMLButtonElement>('revoke');
  const findControl = (name: keyof Details): HTMLInputElement =>
    form.elements.namedItem(name) as HTMLInputElement;
  findControl('country').append(
    ...COUNTRIES.map((value) =>
      element('option', { value, selected: value === 'NZ' }, nameCountry(value)),
    ),
  );
  const readDetails = (): Details => ({
    name: findControl('name').value,
    born: findControl('born').value,
    country: findControl('country').value,
  });
  const chooseOtherAge = (): number =>
    readDetails().born > yearsBefore(new Date(), ADULT_YEARS) ? GROWN_YEARS : MINOR_YEARS;

  const issuer = new Issuer();
  let wallet = new Wallet();
  const isRevoked = (): boolean => Boolean(wallet.issuance && issuer.hasRevoked(wallet.issuance));

  /** The credential, if it is for the details on screen. */
  function getHeld(): Issuance | undefined {
    const { issuance } = wallet;
    return JSON.stringify(issuance?.details) === JSON.stringify(readDetails())
      ? issuance
      : undefined;
  }

  function describeWallet(): Status {
    const fault = findFault(readDetails(), new Date());
    if (fault) return { text: fault.text, tone: 'bad' };
    if (!wallet.issuance) return { text: 'Your wallet is empty. Made-up details will do.' };
    if (isRevoked()) {
      const text =
        'Revoked: your wallet is on the issuer’s list for good. Try a site, or start anew.';
      return { text, tone: 'warning' };
    }
    if (!getHeld()) {
      return { text: 'The details have changed. Get a new credential.', tone: 'warning' };
    }
    const text = `Your wallet holds credential ${wallet.issuance.number}. Now visit one of the sites.`;
    return { text, tone: 'good' };
  }

  const status = byId('issue-status');
  const issuing = new Step({
    status,
    inputs: () => ({ ...readDetails(), 'revocation list': issuer.revokedCount }),
    otherwise: describeWallet,
    onChange: render,
  });
  const sites = [cinema, news];
  const visitor = { issuer, getWallet: () => wallet, getHeld, onChange: render };
  const cards = sites.map((site) => addSiteCard(site, visitor));
  const knowledge = new Knowledge(issuer, sites);

  function render(): void {
    issuing.render();
    const held = getHeld();
    const shown = held && {
      'Issued in': duration(held.ms),
      Size: size(held.credential.toBytes().length),
    };
    showFigures(byId('issue-figures'), shown);
    const fault = findFault(readDetails(), new Date());
    for (const name of ['name', 'born'] as const) {
      findControl(name).ariaInvalid = String(fault?.field === name);
    }
    // The issuer signs nothing more for a revoked secret.
    issueButton.textContent = isRevoked() ? 'New wallet' : 'Get credential';
    ageButton.textContent = `Make me ${chooseOtherAge()}`;
    ageButton.disabled = isRevoked();
    revokeButton.disabled = !wallet.issuance || isRevoked();
    for (const renderCard of cards) renderCard();
    knowledge.render();
  }

  async function getCredential(): Promise<void> {
    const fault = findFault(readDetails(), new Date());
    if (fault) return findControl(fault.field).focus();
    if (isRevoked()) wallet = new Wallet();
    await issuing.run('Signing your details…', async () => {
      wallet.issuance = await issuer.issue(readDetails(), wallet.secret);
      return undefined;
    });
    reveal(status, issueButton);
  }

  form.addEventListener('input', render);
  // Enter in a field presses the form's first button, so nothing is left to do here.
  form.addEventListener('submit', (event) => event.preventDefault());
  onPress(issueButton, getCredential);
  onPress(ageButton, () => {
    findControl('born').value = yearsBefore(new Date(), chooseOtherAge());
    render();
    getCredential();
  });
  onPress(revokeButton, () => {
    if (wallet.issuance) issuer.revoke(wallet.issuance);
    // The button is about to be disabled, which would lose the keyboard's focus.
    issueButton.focus({ preventScroll: true });
    render();
    reveal(status, revokeButton);
  });
  askBeforeLeaving(() => wallet.issuance !== undefined);
  setInterval(render, CLOCK_MS);
  render();
}
