/** A route that lets a linkable token in. */

import type { Admission, Gate } from '../../common/server/guard.js';
import type { Refusal } from '../../common/server/redeemer.js';
import type { Ticket, Visits } from '../../common/server/visits.js';

/** Checks and spends a token. A genuine one is shown to `onGenuine`, even if it has been spent. */
type Redeem = (
  authorization: string | null,
  onGenuine: (ticket: Ticket) => void,
) => Promise<{ ok: true } | Refusal<string>>;

export function createTokenGate(
  visits: Visits<true>,
  challenge: () => string,
  redeem: Redeem,
): Gate<{ ok: true }> {
  async function admit(request: Request): Promise<Admission<{ ok: true }> | Refusal<string>> {
    if (visits.find(request)) return { ok: true, verdict: { ok: true } };
    let ticket: Ticket | undefined;
    const verdict = await redeem(request.headers.get('authorization'), (seen) => (ticket = seen));
    if (!verdict.ok) {
      if (verdict.reason !== 'spent' || !ticket) return verdict;
      const followed = await visits.followRedirect(ticket, request);
      if (!followed.ok) return followed;
      ticket = followed;
    }
    return { ok: true, verdict: { ok: true }, escort: visits.escort(request, true, ticket) };
  }
  return { challenge, admit };
}
