/** The client's own count of its tokens. A counter that is used twice in a scope links two visits. */

import { ZkDilithiumError } from '../../../shared/errors.js';
import { randomBytes } from '../../../shared/random.js';
import { MAX_SKEW } from '../../common/skew.js';
import type { Contents, Usage } from '../wallets/contents.js';

export type Scope = Omit<Usage, 'used'>;
type Span = Pick<Scope, 'windowStart' | 'windowLength'>;

const endOf = ({ windowStart, windowLength }: Span): number => 1000 * (windowStart + windowLength);

/** An origin that could name any window could bring back one whose counters have been forgotten. */
export function checkWindow(span: Span): void {
  const [now, start] = [Date.now(), 1000 * span.windowStart];
  if (now >= start - MAX_SKEW && now < endOf(span) + MAX_SKEW) return;
  const [theirs, ours] = [start, now].map((time) => new Date(time).toISOString());
  throw new ZkDilithiumError(
    'INVALID_CHALLENGE',
    `the challenge is for the ${span.windowLength} seconds from ${theirs}, but this clock says ${ours}`,
  );
}

const isSamePair = (a: Scope, b: Scope): boolean => a.origin === b.origin && a.issuer === b.issuer;

const isSameQuota = (a: Scope, b: Scope): boolean =>
  a.windowLength === b.windowLength && a.limit === b.limit;

const usageIn = ({ usage }: Contents, scope: Scope): Usage | undefined =>
  usage.find(
    (each) =>
      isSamePair(each, scope) &&
      isSameQuota(each, scope) &&
      each.keyId === scope.keyId &&
      each.windowStart === scope.windowStart,
  );

/** Uniform to within 2⁻³⁰. Counters in order would show, if a proof ever leaked one, which visit it was. */
function randomBelow(bound: number): number {
  return Math.floor((randomBytes(6).reduce((sum, byte) => sum * 256 + byte, 0) / 2 ** 48) * bound);
}

/** Draws an unused counter, and marks it as used. */
export function takeCounter(contents: Contents, scope: Scope): number {
  checkWindow(scope);
  const now = Date.now();
  // Counters outlast the time in which their window is accepted, in case the clock is set back.
  contents.usage = contents.usage.filter((each) => now < endOf(each) + 2 * MAX_SKEW);
  const running = contents.usage.find(
    (each) => isSamePair(each, scope) && now < endOf(each) && !isSameQuota(each, scope),
  );
  if (running) {
    const until = new Date(endOf(running)).toISOString();
    throw new ZkDilithiumError(
      'INVALID_CHALLENGE',
      `${scope.origin} has changed its limit or window, but ${running.limit} in ${running.windowLength} seconds holds until ${until}`,
    );
  }
  const usage = usageIn(contents, scope) ?? { ...scope, used: [] };
  const { used } = usage;
  if (used.length >= scope.limit) {
    const renewsAt = new Date(endOf(scope));
    const message = `all ${scope.limit} visits to ${scope.origin} are used up until ${renewsAt.toISOString()}`;
    throw Object.assign(new ZkDilithiumError('QUOTA_EXHAUSTED', message), { renewsAt });
  }
  // Draw a place among the unused counters, and step over each used one below it.
  let counter = randomBelow(scope.limit - used.length);
  for (const taken of used) counter += Number(taken <= counter);
  usage.used = [...used, counter].sort((a, b) => a - b);
  if (!contents.usage.includes(usage)) contents.usage.push(usage);
  return counter;
}

/** Gives back a counter whose token never left. */
export function returnCounter(contents: Contents, scope: Scope, counter: number): void {
  const usage = usageIn(contents, scope);
  if (usage) usage.used = usage.used.filter((taken) => taken !== counter);
  contents.usage = contents.usage.filter(({ used }) => used.length > 0);
}
