/** "An anonymous credential": the issuer's form, the two sites, and what each of them knows. */

import { byId, element, reveal, type Status, showFigures } from '../dom.js';
import { Step } from '../step.js';
import { duration, size } from '../units.js';
import { yearsBefore } from './dates.js';
import { countryName, type Details, type Issuance, issue } from './issuer.js';
import { Knowledge } from './knowledge.js';
import { siteCard } from './site-card.js';
import { ADULT_YEARS, cinema, news } from './sites.js';
import { Wallet } from './wallet.js';

const COUNTRIES = 'AU BR CA CN FR DE IN JP KE MX NL NZ NG GB US'.split(' ');
const [MINOR_YEARS, GROWN_YEARS] = [15, 30];
/** How often to look whether the hour or the day has turned, which changes the sites' terms. */
const CLOCK_MS = 10_000;

export function startCredentials(): void {
  const form = byId<HTMLFormElement>('details');
  const control = (name: keyof Details): HTMLInputElement =>
    form.elements.namedItem(name) as HTMLInputElement;
  control('country').append(
    ...COUNTRIES.map((value) =>
      element('option', { value, selected: value === 'NZ' }, countryName(value)),
    ),
  );
  const details = (): Details => ({
    name: control('name').value,
    born: control('born').value,
    country: control('country').value,
  });
  const isMinor = (): boolean => details().born > yearsBefore(new Date(), ADULT_YEARS);

  const wallet = new Wallet();
  let issuance: Issuance | undefined;
  const held = (): Issuance | undefined =>
    JSON.stringify(issuance?.details) === JSON.stringify(details()) ? issuance : undefined;

  function walletStatus(): Status {
    if (!issuance) return { text: 'Your wallet is empty. Made-up details will do.' };
    if (!held())
      return { text: 'The details have changed. Get a new credential.', tone: 'warning' };
    return { text: 'Your wallet holds the credential. Now visit one of the sites.', tone: 'good' };
  }

  const status = byId('issue-status');
  const issuing = new Step({ status, inputs: details, otherwise: walletStatus, onChange: render });
  const sites = [cinema, news];
  const cards = sites.map((site) => siteCard(site, { wallet, held, onChange: render }));
  const knowledge = new Knowledge(sites);

  function render(): void {
    issuing.render();
    const now = held();
    const shown = now && {
      'Issued in': duration(now.ms),
      Size: size(now.credential.toBytes().length),
    };
    showFigures(byId('issue-figures'), shown);
    byId('other-age').textContent = `Make me ${isMinor() ? GROWN_YEARS : MINOR_YEARS}`;
    for (const renderCard of cards) renderCard();
    knowledge.render(issuance);
  }

  form.addEventListener('input', render);
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    await issuing.run('Signing your details…', async () => {
      issuance = await issue(details(), wallet.secret);
      return undefined;
    });
    reveal(status, byId('issue'));
  });
  byId('other-age').addEventListener('click', () => {
    control('born').value = yearsBefore(new Date(), isMinor() ? GROWN_YEARS : MINOR_YEARS);
    render();
    form.requestSubmit();
  });
  setInterval(render, CLOCK_MS);
  render();
}
