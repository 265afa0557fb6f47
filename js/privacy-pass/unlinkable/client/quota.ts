/**
 * The client's own count of its tokens. A counter that is used twice in a scope links two tokens, so
 * that happens only when no fresh one is left, and only if the first token brought no visit.
 *
 * A counter is chosen, proved with, and only then claimed in the wallet. So a proof that is never
 * sent costs nothing, even if its page is closed. Of two tabs that chose the same counter, the second
 * to claim it proves again.
 */

import { ZkDilithiumError } from '../../../shared/errors.js';
import { randomBytes } from '../../../shared/random.js';
import { canonicalName } from '../../common/names.js';
import { MAX_SKEW } from '../../common/skew.js';
import type { Contents, Usage } from '../wallets/contents.js';
import type { Demand } from '../wire/messages.js';

export type Scope = Omit<Usage, 'used' | 'spare'>;
type Span = Pick<Scope, 'windowStart' | 'windowLength'>;

/** One counter of one scope. */
export interface Ticket {
  scope: Scope;
  counter: number;
  /** Whether an earlier token had this counter too. */
  isSpare: boolean;
}

/** What became of a ticket's token. */
export type Fate =
  /** It is leaving. If no more is heard, as when the page closes, the counter is spare before long. */
  | 'under-way'
  /** It brought a visit, or the origin knows its tag, or the caller has it. */
  | 'spent'
  /** It got no pass, so the origin should take its tag yet. */
  | 'unanswered'
  /** Its pass did not get in. Only an origin that has lost the tag will take it again. */
  | 'unserved';

/** For how many seconds a token counts as under way. */
const UNDER_WAY = 120;

const findEnd = ({ windowStart, windowLength }: Span): number =>
  1000 * (windowStart + windowLength);

/** An origin that could name any window could bring back one whose counters have been forgotten. */
export function checkWindow(span: Span): void {
  const [now, start] = [Date.now(), 1000 * span.windowStart];
  if (now >= start - MAX_SKEW && now < findEnd(span) + MAX_SKEW) return;
  const [theirs, ours] = [start, now].map((time) => new Date(time).toISOString());
  throw new ZkDilithiumError(
    'INVALID_CHALLENGE',
    `the challenge is for the ${span.windowLength} seconds from ${theirs}, but this clock says ${ours}`,
  );
}

/** All that a tag depends on, apart from the secret and the counter. */
const SCOPE_FIELDS = ['origin', 'issuer', 'windowStart', 'windowLength', 'limit'] as const;

export function describeScope({
  issuer,
  audience,
  demand,
}: {
  issuer: { name: string };
  audience: string;
  demand: Demand;
}): Scope {
  const { windowStart, windowLength, limit } = demand;
  return { origin: audience, issuer: canonicalName(issuer.name), windowStart, windowLength, limit };
}

export const isSameScope = (a: Scope, b: Scope): boolean =>
  SCOPE_FIELDS.every((name) => a[name] === b[name]);

const findUsage = ({ usage }: Contents, scope: Scope): Usage =>
  usage.find((each) => isSameScope(each, scope)) ?? { ...scope, used: [] };

const listSpares = ({ spare = [] }: Usage): number[] =>
  spare.filter(({ heldUntil }) => 1000 * heldUntil <= Date.now()).map(({ counter }) => counter);

/** How many more tokens the wallet can make in a scope: its fresh counters, and its spare ones. */
export function countVisitsLeft(contents: Contents, scope: Scope): number {
  const usage = findUsage(contents, scope);
  return scope.limit - usage.used.length + listSpares(usage).length;
}

/** Uniform to within 2⁻³⁰. Counters in order would show, if a proof ever leaked one, which visit it was. */
function drawBelow(bound: number): number {
  return Math.floor((randomBytes(6).reduce((sum, byte) => sum * 256 + byte, 0) / 2 ** 48) * bound);
}

/**
 * Picks a fresh counter at random, or else the first spare one. It changes nothing.
 * @param proving - The tickets that other calls have chosen, and are yet to claim.
 * @throws `ZkDilithiumError` `QUOTA_EXHAUSTED`.
 */
export function chooseTicket(contents: Contents, scope: Scope, proving: Set<Ticket>): Ticket {
  const usage = findUsage(contents, scope);
  const chosen = [...proving].flatMap((each) =>
    isSameScope(each.scope, scope) ? each.counter : [],
  );
  const taken = [...new Set([...usage.used, ...chosen])].sort((a, b) => a - b);
  if (taken.length < scope.limit) {
    // Draw a place among the fresh counters, and step over each taken one below it.
    let counter = drawBelow(scope.limit - taken.length);
    for (const each of taken) counter += Number(each <= counter);
    return { scope, counter, isSpare: false };
  }
  const counter = listSpares(usage).find((each) => !chosen.includes(each));
  if (counter !== undefined) return { scope, counter, isSpare: true };
  const renewsAt = new Date(findEnd(scope));
  const message = `all ${scope.limit} visits to ${scope.origin} are used up until ${renewsAt.toISOString()}`;
  throw Object.assign(new ZkDilithiumError('QUOTA_EXHAUSTED', message), { renewsAt });
}

/** Counters outlast the time in which their window is accepted, in case the clock is set back. */
export function dropPastUsage(contents: Contents): void {
  contents.usage = contents.usage.filter((each) => Date.now() < findEnd(each) + 2 * MAX_SKEW);
}

/** Marks a ticket's counter as used, unless another tab or process has claimed it first. */
export function claimTicket(contents: Contents, ticket: Ticket, fate: Fate): boolean {
  const { scope, counter, isSpare } = ticket;
  checkWindow(scope);
  dropPastUsage(contents);
  const usage = findUsage(contents, scope);
  if (isSpare ? !listSpares(usage).includes(counter) : usage.used.includes(counter)) return false;
  if (!isSpare) usage.used = [...usage.used, counter].sort((a, b) => a - b);
  if (!contents.usage.includes(usage)) contents.usage.push(usage);
  recordFate(contents, ticket, fate);
  return true;
}

/** Notes whether a claimed counter is spare. Those that an origin is likelier to take come first. */
export function recordFate(contents: Contents, { scope, counter }: Ticket, fate: Fate): void {
  const usage = findUsage(contents, scope);
  // The wallet has been cleared since.
  if (!usage.used.includes(counter)) return;
  const others = usage.spare?.filter((each) => each.counter !== counter) ?? [];
  const spare = {
    'under-way': [...others, { counter, heldUntil: Math.ceil(Date.now() / 1000) + UNDER_WAY }],
    spent: others,
    unanswered: [{ counter, heldUntil: 0 }, ...others],
    unserved: [...others, { counter, heldUntil: 0 }],
  }[fate];
  if (spare.length > 0) usage.spare = spare;
  else delete usage.spare;
}
