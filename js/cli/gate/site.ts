/** Decides on each visitor's request: refuse it, pass it on as open, or give it to the guard. */

import type { IncomingMessage, RequestListener } from 'node:http';
import { isOurFault } from '../../privacy-pass/common/server/guard.js';
import { nodeGuard } from '../../privacy-pass/common/server/node/adapters.js';
import { SAME_REQUEST } from '../../privacy-pass/common/server/visits.js';
import { ENTER_PATH } from '../../privacy-pass/common/wire/entry.js';
import type {
  UnlinkableOrigin,
  UnlinkableRouteOptions,
  Visit,
} from '../../privacy-pass/unlinkable/server/origin.js';
import { answerText } from './answers.js';
import type { Journal, Outcome } from './journal.js';
import { isOpen, readTarget } from './paths.js';
import type { Settings } from './settings.js';
import { Upstream } from './upstream.js';

/** What is refused before any guard is asked. */
const FAULTS = {
  'bad-path': [400, 'the path has an encoded slash, a backslash, or a character that no URL has'],
  'bad-method': [405, 'TRACE is not passed on'],
  'bad-coding': [501, 'the only transfer coding is chunked'],
} as const;

function findFault({ method, headers }: IncomingMessage): keyof typeof FAULTS | undefined {
  if (method === 'TRACE') return 'bad-method';
  return /^chunked$/i.test(headers['transfer-encoding'] ?? 'chunked') ? undefined : 'bad-coding';
}

const hasBody = ({ headers }: IncomingMessage): boolean =>
  'transfer-encoding' in headers || Number(headers['content-length']) > 0;

/** The outcome of a request that the guard has neither refused nor let in. */
function inferOutcome({ method }: IncomingMessage, status: number | undefined): Outcome {
  if (status === undefined) return { decision: 'abandoned' };
  if (status >= 400)
    return { decision: 'refused', reason: status < 500 ? 'malformed' : 'internal' };
  return { decision: method === 'POST' ? 'pass' : 'lists' };
}

export function createSite(
  settings: Settings,
  origin: UnlinkableOrigin,
  route: UnlinkableRouteOptions,
  journal: Journal,
): RequestListener {
  const upstream = new Upstream(settings);
  const outcomes = new WeakMap<object, Outcome>();
  const guard = nodeGuard(origin, {
    ...route,
    onRefusal({ reason, cause }, request) {
      const told = isOurFault(reason) && cause instanceof Error && { cause: cause.message };
      outcomes.set(Reflect.get(request, SAME_REQUEST), { decision: 'refused', reason, ...told });
    },
  });

  return (incoming, outgoing) => {
    outgoing.once('close', () => {
      const status = outgoing.headersSent ? outgoing.statusCode : undefined;
      journal.record(outcomes.get(incoming) ?? inferOutcome(incoming, status), status);
    });
    const [target, fault] = [readTarget(incoming.url ?? ''), findFault(incoming)];
    if (!target || fault) {
      const reason = fault ?? 'bad-path';
      const [status, text] = FAULTS[reason];
      outcomes.set(incoming, { decision: 'refused', reason });
      return answerText(outgoing, status, text);
    }

    const forward = (visit?: Visit): void => {
      const outcome: Outcome = { decision: visit ? 'admitted' : 'open' };
      outcomes.set(incoming, outcome);
      const onFailure = (code: string): void => void Object.assign(outcome, { upstream: code });
      upstream.forward({ incoming, outgoing, target, onFailure }, visit?.attributes);
    };
    const isFree = target.path !== ENTER_PATH && isOpen(target, hasBody(incoming), settings.open);
    if (isFree) return forward();
    incoming.url = target.asked;
    guard(incoming, outgoing, () => forward(Reflect.get(incoming, 'privacyPass')));
  };
}
