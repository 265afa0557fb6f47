/** A protected route, for either token type. */

import { checkFunction } from '../../../shared/arguments.js';
import { logFailure, notifyHook } from '../hooks.js';
import { markPrivate } from './caching.js';
import { checkCors, EXPOSED, serveWithCors } from './cors.js';
import { buildRefusal, checkRequest, copyResponse } from './http.js';
import type { Refusal } from './redeemer.js';
import type { Escort } from './visits.js';

/** What `protect` takes for either token type. An unknown option is a `TypeError`. */
export interface RouteOptions<Reason> {
  /**
   * `true` lets pages of any origin call the route, without cookies. A list names the origins whose
   * pages may, with cookies. By default none can. With either, the route answers preflights. Its
   * refusals expose `WWW-Authenticate` and `Retry-After` in any case.
   */
  cors?: boolean | readonly string[] | undefined;
  /**
   * Sees each refusal, and the `cause` of a failure, which the client is not told. Without it, the
   * origin's own failures go to `console.error`. If it throws or rejects, that is logged. It changes
   * no answer.
   */
  onRefusal?:
    | ((refusal: { reason: Reason; cause?: unknown }, request: Request) => void)
    | undefined;
}

export const ROUTE_OPTIONS = ['cors', 'onRefusal'] as const;

/** Serves a request that was let in. `rest` is whatever else the framework passed. */
export type ProtectedHandler<Verdict, Rest extends unknown[]> = (
  request: Request,
  verdict: Verdict,
  ...rest: Rest
) => Response | PromiseLike<Response>;

/** A refusal that HTTP has a status of its own for. */
export interface HttpRefusal extends Refusal<string> {
  status?: number;
  /** In seconds. */
  retryAfter?: number;
  /** Parameters to add to the challenge. */
  parameters?: string;
}

/** A request that is let in. It may have no escort if an outer guard has let it in already. */
export interface Admission<Verdict> {
  ok: true;
  verdict: Verdict;
  escort?: Escort;
}

/** A token type, as a route sees it. Neither method throws, unless the platform fails. */
export interface Gate<Verdict extends { ok: true }> {
  /** The `WWW-Authenticate` value. */
  challenge(request: Request): string;
  /** Lets a request in, refuses it, or answers it in place of the route. */
  admit(request: Request): Promise<Admission<Verdict> | HttpRefusal | Response>;
  /** Gives a refusal another body, such as a page for a browser. */
  present?(answer: Response, refused: HttpRefusal, request: Request): Response | Promise<Response>;
}

/** The token may be good, so a new challenge would only waste another. */
const OUR_FAULTS = ['store-full', 'store-failed', 'no-list', 'internal'];

export const isOurFault = (reason: string): boolean => OUR_FAULTS.includes(reason);

/** Tells the hook, if there is one. Otherwise it logs the origin's own failures. */
export function reportRefusal(
  onRefusal: RouteOptions<string>['onRefusal'],
  { reason, cause }: Refusal<string>,
  request: Request,
): void {
  if (onRefusal) {
    const told = cause === undefined ? { reason } : { reason, cause };
    void notifyHook('onRefusal', () => onRefusal(told, request));
  } else if (isOurFault(reason)) {
    logFailure(`a visitor was refused: ${reason}`, cause);
  }
}

export function guard<Verdict extends { ok: true }, Rest extends unknown[]>(
  gate: Gate<Verdict>,
  handler: ProtectedHandler<Verdict, Rest>,
  options: Record<(typeof ROUTE_OPTIONS)[number], unknown>,
): (request: Request, ...rest: Rest) => Promise<Response> {
  checkFunction(handler, 'handler');
  const cors = checkCors(options.cors);
  const onRefusal = options.onRefusal as RouteOptions<string>['onRefusal'];
  if (onRefusal !== undefined) checkFunction(onRefusal, 'options.onRefusal');

  function turnAway(refused: HttpRefusal, request: Request): Response | Promise<Response> {
    const { reason, retryAfter, status = isOurFault(reason) ? 503 : 401 } = refused;
    // They are exposed even without `cors`, for an application that has CORS of its own.
    const headers: Record<string, string> = {
      'cache-control': 'no-store',
      'access-control-expose-headers': EXPOSED,
    };
    if (retryAfter !== undefined) headers['retry-after'] = String(retryAfter);
    try {
      if (status === 401)
        headers['www-authenticate'] = gate.challenge(request) + (refused.parameters ?? '');
    } catch (failure) {
      return turnAway({ ok: false, reason: 'internal', cause: failure }, request);
    }
    reportRefusal(onRefusal, refused, request);
    const answer = buildRefusal(status, reason, headers);
    return gate.present?.(answer, refused, request) ?? answer;
  }

  return async (request, ...rest) => {
    checkRequest(request);
    return serveWithCors(cors, request, async () => {
      const outcome = await gate.admit(request);
      if (outcome instanceof Response) return outcome;
      if (!outcome.ok) return turnAway(outcome, request);
      const serve = async (): Promise<Response> =>
        makePrivate(await handler(request, outcome.verdict, ...rest));
      return outcome.escort ? outcome.escort(serve) : serve();
    });
  };
}

function makePrivate(answer: Response): Response {
  // The switch to a WebSocket is never cached, and some runtimes cannot copy it.
  if (answer?.status === 101) return answer;
  const response = copyResponse(answer);
  markPrivate(response.headers);
  return response;
}
