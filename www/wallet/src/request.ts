/** What a partner's link asks, held against the settings. Nothing here reads a card or the network. */

import type { Partner, Settings } from '../../../js/cli/wallet/settings.js';
import {
  formatServerName,
  requireChallenge,
} from '../../../js/privacy-pass/common/client/offers.js';
import { isSecure, parseUrl } from '../../../js/privacy-pass/common/names.js';
import {
  type Agreed,
  agree,
  type Client,
} from '../../../js/privacy-pass/unlinkable/client/agreement.js';
import { TOKEN_TYPE } from '../../../js/privacy-pass/unlinkable/wire/messages.js';
import { BROKEN_LINK, Refused, refuseDemand, refuseStranger } from './refusals.js';

export interface Link {
  partner: Partner;
  /** The page to return to. Its host is the proof's audience, whatever the challenge says. */
  url: URL;
  challenge: string;
}

export function readLink(link: URLSearchParams, { partners }: Settings): Link {
  const [url, challenge] = [parseUrl(link.get('return')), link.get('challenge')];
  if (!url || !isSecure(url) || !challenge) throw new Refused(BROKEN_LINK);
  const partner = partners.find(({ origins }) => origins.includes(url.origin));
  if (!partner) throw new Refused(refuseStranger(url.host));
  return { partner, url, challenge };
}

/** @throws `ZkDilithiumError` `POLICY_NOT_ALLOWED` or `INVALID_CHALLENGE`, or {@link Refused}. */
export function checkLink(
  { partner, url, challenge }: Link,
  means: Pick<Client, 'wallet' | 'prover' | 'transport'>,
): Agreed {
  const { issuer, allowances } = partner;
  const client = {
    ...means,
    tokenType: TOKEN_TYPE,
    issuers: [issuer],
    allowances,
    onUnanswered: undefined,
  };
  const agreed = agree(requireChallenge(url, challenge, client), client, null);
  // A program can drop a pass early. A browser keeps the site's cookie for as long as the site likes.
  if (agreed.demand.passLifetime > agreed.passLifetime) {
    const cause = `${formatServerName(url)} asks for a passLifetime of ${agreed.demand.passLifetime}`;
    throw new Refused(refuseDemand(partner), { cause });
  }
  return agreed;
}
