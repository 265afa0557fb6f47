/** The screen of a refusal. */

import { explainFailure, type Refusal, Refused } from './refusals.js';
import {
  announce,
  make,
  makeActions,
  makeButton,
  makeLink,
  makeNote,
  makeText,
  show,
} from './screen.js';
import { update } from './updates.js';

/** What the link carried. The address bar loses it at once, since it may hold a code. */
export const fragment = location.hash;

/** Starts again from the same link. */
export function restart(): void {
  history.replaceState(null, '', `./${fragment}`);
  location.reload();
}

async function lookForUpdate(): Promise<void> {
  announce('Looking for an update…');
  try {
    if (await update()) restart();
    else announce('Your wallet is up to date.');
  } catch {
    announce('Your wallet could not look for an update. Check that you are online.');
  }
}

function makeStep(step: NonNullable<Refusal['step']>): HTMLElement {
  switch (step.kind) {
    case 'sign-in':
      return makeLink(`Go to ${step.issuer.title}`, step.issuer.signIn, 'primary');
    case 'update':
      return makeButton('Look for an update', lookForUpdate);
    case 'retry':
      return makeButton('Try again', restart, 'primary');
    case 'cards':
      return makeLink('See your cards', './');
  }
}

export function showFailure(error: unknown): void {
  const { heading, text, step, note } = explainFailure(error);
  const cause = error instanceof Refused ? error.cause : error;
  const summary = make('summary', {}, 'Technical details');
  show(
    heading,
    [
      ...text.map((paragraph) => makeText(paragraph)),
      step && makeActions(makeStep(step)),
      note && makeNote(note),
      cause !== undefined && make('details', {}, summary, `${cause}`),
    ],
    'stop',
  );
}
