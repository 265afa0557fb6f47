/** Why the wallet stops, and what the member can do next. Nothing here touches the page. */

import type { Issuer, Partner } from '../../../js/cli/wallet/settings.js';
import type { ZkDilithiumError } from '../../../js/shared/errors.js';
import { formatMoment } from './words.js';

export interface Refusal {
  heading: string;
  /** What happened, and then what to do. */
  text: string[];
  /** The button that follows. None of them leads back to a partner, which would learn from that. */
  step?: { kind: 'sign-in'; issuer: Issuer } | { kind: 'update' | 'retry' | 'cards' };
  note?: string;
}

/** A refusal that the page itself decides on. */
export class Refused extends Error {
  constructor(
    readonly refusal: Refusal,
    options?: ErrorOptions,
  ) {
    super(refusal.heading, options);
  }
}

export const FRAMED: Refusal = {
  heading: 'Your wallet does not open inside another page',
  text: [
    'That page could trick you into agreeing to something.',
    'Open what you want to read in a tab of its own, and follow its link to your wallet.',
  ],
};

export const refuseAddress = (origin: string): Refusal => ({
  heading: 'This wallet is at the wrong address',
  text: [`It was set up for ${origin}, and works only there.`, 'Tell whoever sent you here.'],
});

export const BROKEN_LINK: Refusal = {
  heading: 'This link does not work',
  text: [
    'Part of it is missing or wrong, so your wallet has shared nothing.',
    'Go back to the page that you came from, reload it, and follow its link again.',
  ],
};

export const UNKNOWN_ISSUER: Refusal = {
  heading: 'Your wallet does not take cards from there',
  text: [
    'This link is from an organisation that is not on its list, so nothing was added.',
    'Ask whoever gave you the link which wallet to use.',
  ],
};

export const refuseStranger = (host: string): Refusal => ({
  heading: 'Your wallet does not know this site',
  text: [
    `${host} is not on its list, so your wallet has told it nothing.`,
    'If the site has only just joined, look for an update. Otherwise close this page.',
  ],
  step: { kind: 'update' },
});

export const refuseDemand = ({ title, issuer }: Partner): Refusal => ({
  heading: `${title} is asking for something that it may not`,
  text: [
    'What it asks is not what was agreed with it, so your wallet has told it nothing about you.',
    `Look for an update. If this page comes back, tell ${issuer.title}.`,
  ],
  step: { kind: 'update' },
});

/** The site has chosen this moment, and the issuer sees when a card is fetched. */
function sendToIssuer({ title, issuer }: Partner, heading: string, ...text: string[]): Refusal {
  const note = `If you come straight back, ${title} and ${issuer.title} could together guess from the timing that it was you. Waiting a while makes that harder.`;
  return { heading, text, step: { kind: 'sign-in', issuer }, note };
}

export const askForCard = (partner: Partner): Refusal =>
  sendToIssuer(
    partner,
    `You need a card from ${partner.issuer.title}`,
    `${partner.title} lets in members who have one, and there is none in this browser.`,
    'Sign in there and add your card. Then open the page again.',
  );

/** @param condition - The rule of the attribute that the error names, in words. */
export function explainVisit(
  error: ZkDilithiumError,
  partner: Partner,
  condition?: string,
): Refusal | undefined {
  const { title, issuer } = partner;
  const untold = `Your wallet has not told ${title} why.`;
  switch (error.code) {
    case 'POLICY_NOT_ALLOWED':
      return refuseDemand(partner);
    case 'INVALID_CHALLENGE':
      return {
        heading: 'This link is out of date, or is not for this site',
        text: [
          'No visit was used.',
          `Go back to ${title}, reload the page, and follow its link again. If this keeps happening, check the date and time on this device.`,
        ],
      };
    case 'CREDENTIAL_NEEDED':
    case 'POLICY_NOT_MET':
      if (error.attribute === 'expires' && error.code === 'CREDENTIAL_NEEDED' && !condition) {
        const next = `Sign in at ${issuer.title} to renew it. Then open the page again.`;
        return sendToIssuer(partner, 'Your card has expired', untold, next);
      }
      if (error.attribute === undefined) {
        const next = `Sign in at ${issuer.title} for a new one. Then open the page again.`;
        return sendToIssuer(
          partner,
          'Your card needs renewing',
          `${title} no longer takes this one.`,
          next,
        );
      }
      return {
        heading: 'Your card does not open this page',
        text: [
          `${title} lets you in only if ${condition}. ${untold}`,
          `You can close this page. If your card is wrong or out of date, ask ${issuer.title} for a new one.`,
        ],
        step: { kind: 'cards' },
      };
    case 'REVOKED':
      return sendToIssuer(
        partner,
        'Your card has been cancelled',
        `${issuer.title} has withdrawn it. ${untold}`,
        'If you are still a member, sign in there and add a new card.',
      );
    case 'QUOTA_EXHAUSTED':
      return {
        heading: `You have used all your visits to ${title}`,
        text: [
          `You get new ones ${formatMoment(error.renewsAt as Date)}. Open the page again then.`,
        ],
      };
    case 'REVOCATIONS_UNAVAILABLE':
    case 'REVOCATIONS_EXPIRED':
    case 'INVALID_REVOCATION_LIST':
      return {
        heading: `${title} cannot check cards just now`,
        text: ['No visit was used.', 'Check that you are online, and try again in a few minutes.'],
        step: { kind: 'retry' },
      };
    default:
      return undefined;
  }
}

export function explainEnrolment(error: ZkDilithiumError, issuer: Issuer): Refusal | undefined {
  const { title } = issuer;
  const step = { kind: 'sign-in', issuer } as const;
  const getLink = `Sign in at ${title} for a new link.`;
  switch (error.code) {
    case 'CODE_EXPIRED':
      return {
        heading: 'This link has expired',
        text: ['It works only for a short time.', getLink],
        step,
      };
    case 'CODE_USED':
      return {
        heading: 'This link has been used already',
        text: [
          `It has put a card in another browser. If that was not you, tell ${title}.`,
          getLink,
        ],
        step,
      };
    case 'DEVICE_LIMIT':
      return {
        heading: 'Your account has all the cards that it may',
        text: [
          'They are in other browsers, or were forgotten in this one.',
          `Use one of those, or ask ${title} to cancel them, and then add a card here.`,
        ],
        step,
      };
    case 'ENROLMENT_LIMIT':
      return {
        heading: 'You have added too many cards today',
        text: [`${title} gives an account only a few new cards a day.`, 'Try again tomorrow.'],
      };
    case 'ISSUANCE_FAILED':
    case 'HOLDER_TAKEN':
    case 'REVOKED':
      if (
        error.code === 'ISSUANCE_FAILED' &&
        (error.cause as Response | undefined)?.status !== 403
      ) {
        return {
          heading: `Your wallet could not get a card from ${title}`,
          text: [
            'Check that you are online, and try again.',
            `If this page comes back, tell ${title}.`,
          ],
          step: { kind: 'retry' },
        };
      }
      return {
        heading: `${title} would not give you a card`,
        text: ['Your membership may have ended.', 'Sign in there to check, or ask them.'],
        step,
      };
    default:
      return undefined;
  }
}

/** For what can go wrong on any of the wallet's screens. */
export function explainFailure(error: unknown): Refusal {
  if (error instanceof Refused) return error.refusal;
  const step = { kind: 'retry' } as const;
  switch ((error as ZkDilithiumError | undefined)?.code) {
    case 'WALLET_FAILED':
      return {
        heading: 'Your wallet cannot get at its cards',
        text: [
          'This browser may be blocking storage for this site, or the disk may be full.',
          'Allow this site to keep data, and try again.',
        ],
        step,
      };
    case 'WASM_UNAVAILABLE':
    case 'WORKER_UNAVAILABLE':
      return {
        heading: 'Your wallet could not start in this browser',
        text: [
          'It needs WebAssembly, which some strict security modes turn off.',
          'Try again. If this page comes back, make an exception for this site, or use another browser.',
        ],
        step,
      };
    default:
      return {
        heading: 'Something went wrong',
        text: [
          'Try again. If this page comes back, send the details below to whoever gave you your card.',
        ],
        step,
      };
  }
}
