/** The wallet's page. What is in the link's fragment decides what it does. */

import { readSettings } from '../../../js/cli/wallet/settings.js';
import { enrol } from './enrol.js';
import { showCards } from './home.js';
import { FRAMED, Refused, refuseAddress } from './refusals.js';
import { fragment, showFailure } from './stop.js';
import { install } from './updates.js';
import { showSent, visit } from './visit.js';

async function start(): Promise<void> {
  if (window.top !== window) throw new Refused(FRAMED);
  window.opener = null;
  const settings = readSettings(JSON.parse(document.getElementById('settings')?.textContent ?? ''));
  if (location.origin !== settings.origin) throw new Refused(refuseAddress(settings.origin));
  // A wallet with no service worker still works, as it must where a browser has none to offer.
  install().catch(() => {});

  const link = new URLSearchParams(fragment.slice(1));
  if (link.has('code') || link.has('issuer')) {
    history.replaceState(null, '', './');
    return enrol(link, settings);
  }
  if (link.has('challenge') || link.has('return')) return visit(link, settings);
  if (link.has('sent') && history.state?.sentTo) return showSent(history.state.sentTo);
  return showCards(settings);
}

// One load serves one link. A page that Back restores would show cards that may since be forgotten.
addEventListener('hashchange', () => location.reload());
addEventListener('pageshow', ({ persisted }) => persisted && location.reload());
start().catch(showFailure);
