/** The form that a wallet's page posts: a token, the challenge that it answers, and where to return. */

import { fromUtf8 } from '../../../shared/utf8.js';
import { type HttpRefusal, isOurFault, reportRefusal } from '../../common/server/guard.js';
import { buildRefusal } from '../../common/server/http.js';
import { refuse } from '../../common/server/redeemer.js';
import { parseTokenEntries } from '../../common/wire/auth-syntax.js';
import { hasMediaType } from '../../common/wire/body.js';
import { FORM_TYPE } from '../../common/wire/entry.js';
import { MAX_TOKEN_LENGTH } from '../wire/messages.js';
import { type Entrance, linkPage, linkWallet } from './entrance.js';
import { addStatus } from './pass-route.js';
import type { Link } from './refusal-page.js';
import type { Registry } from './registry.js';

/** The token takes four thirds of its length, which leaves 48 KB for the other two fields. */
const MAX_FORM_LENGTH = 2 * MAX_TOKEN_LENGTH;

/** What is known of a post so far. A refusal is shown as that entrance would, with a link to that page. */
interface Attempt {
  entrance: Entrance;
  page?: URL | undefined;
  /** Back to the wallet, for a token that was refused through no fault of the member's. */
  retry?: Link;
}

async function readForm(
  request: Request,
  { route }: Entrance,
): Promise<URLSearchParams | HttpRefusal> {
  if (request.method !== 'POST') return { ...refuse('malformed'), status: 405 };
  if (!hasMediaType(request, FORM_TYPE)) return refuse('malformed');
  const body = await route.intake.read(request, MAX_FORM_LENGTH);
  return typeof body === 'string' ? refuse(body) : new URLSearchParams(fromUtf8(body));
}

async function tryEntry(
  request: Request,
  entrances: Registry<Entrance>,
  attempt: Attempt,
): Promise<Response | HttpRefusal> {
  const form = await readForm(request, attempt.entrance);
  if (!(form instanceof URLSearchParams)) return form;
  const [token, challenge] = [form.get('token'), form.get('challenge')];
  const mark = parseTokenEntries(challenge ?? '')[0]?.get('entrance') ?? '';
  const [id = '', ...outer] = mark.split('.');
  const named = entrances.get(id);
  attempt.entrance = named ?? attempt.entrance;
  attempt.page = attempt.entrance.readReturn(form.get('return'));

  // Any page can post a form. One that planted a pass of its own could mark the visitor with it.
  const wallet = attempt.entrance.findWallet(request.headers.get('origin'));
  if (!wallet) return refuse('unknown-wallet');
  if (!token || !challenge || !form.has('return')) return refuse('malformed');
  if (!attempt.page) return refuse('foreign-return');
  attempt.retry = linkWallet(wallet, challenge, attempt.page, 'refused');
  const unready = await attempt.entrance.route.redeemer.prepare();
  if (unready) return unready;
  const nested = named?.nest(outer);
  if (!nested) return refuse('unknown-challenge');
  const sold = await nested.sellCookie(token, attempt.page);
  if (!sold.ok) return sold;
  return new Response(null, {
    status: 303,
    headers: {
      location: attempt.page.href,
      'set-cookie': sold.cookie,
      'cache-control': 'no-store',
    },
  });
}

function chooseStatus(reason: string): number {
  if (isOurFault(reason)) return 503;
  return ['malformed', 'wrong-type', 'foreign-return'].includes(reason) ? 400 : 403;
}

/** Answers with a redirect that carries the pass, or with a page that leads nowhere by itself. */
export async function takeForm(request: Request, entrances: Registry<Entrance>): Promise<Response> {
  const { latest } = entrances;
  if (!latest) return buildRefusal(404, 'no route of this origin has options.wallets');
  const attempt: Attempt = { entrance: latest };
  const outcome = await tryEntry(request, entrances, attempt).catch(
    (cause): HttpRefusal => ({ ok: false, reason: 'internal', cause }),
  );
  if (outcome instanceof Response) return outcome;

  const { entrance, page, retry } = attempt;
  const refused = addStatus(outcome, entrance.route);
  const status = outcome.status ?? refused.status ?? chooseStatus(refused.reason);
  reportRefusal(entrance.options.onRefusal, refused, request);
  const headers = new Headers(status === 405 ? { allow: 'POST' } : {});
  if (refused.retryAfter !== undefined) headers.set('retry-after', String(refused.retryAfter));
  // An honest wallet's proof is invalid only if the list changed while the form was on its way.
  const isWorthRetry = status === 503 || refused.reason === 'invalid-proof';
  const link = (isWorthRetry && retry) || (page && linkPage(page));
  return entrance.showRefusal({ ...refused, status }, headers, request, link);
}
