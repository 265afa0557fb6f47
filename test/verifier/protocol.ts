/** Checks a proof against a system of equations, reading each field as its step needs it. */

import { type Reader, Refusal, split } from './bytes.js';
import {
  add,
  batch,
  combine,
  type E,
  equal,
  evaluate,
  evaluateAtBase,
  invert,
  invertInE,
  lift,
  multiply,
  ONE,
  power,
  Q,
  range,
  reverseBits,
  scale,
  subtract,
  X,
} from './field.js';
import { evaluateLane, measureLane } from './lane.js';
import { DEPTH, LANES, QUERY_WORK, ROUND_WORK } from './parameters.js';
import { evaluateForms, type System } from './system.js';
import { Transcript } from './transcript.js';
import { climb, hashLeaf } from './tree.js';

function takeFromE(reader: Reader, count: number) {
  const { bytes, elements } = reader.takeElements(7 * count, 23);
  return { bytes, values: split(elements, 7) };
}

/** The value at `r` of the polynomial that has these values at 0, 1, 2, … */
function interpolate(values: E[], r: E) {
  const terms = values.map((value, i) => {
    const others = range(values.length).filter((j) => j !== i);
    return multiply(value, ...others.map((j) => scale(subtract(r, lift(j)), invert(i - j))));
  });
  return add(...terms);
}

function runSumcheck(reader: Reader, transcript: Transcript, firstClaim: E) {
  let claim = firstClaim;
  const point = ROUND_WORK.map((work) => {
    const { bytes, values } = takeFromE(reader, 5);
    const [atZero, ...later] = values;
    transcript.absorb(bytes);
    transcript.checkWork(reader.take(4), work);
    const [r] = transcript.drawChallenges(1);
    claim = interpolate([atZero, subtract(claim, atZero), ...later], r);
    return r;
  });
  return { point, claim };
}

/** How much of each lane is in the multilinear extension at `point`. The blind has the rest. */
const listShares = (point: E[]) =>
  range(LANES).map((lane) =>
    multiply(...point.map((r, i) => (((2 * lane) >> (6 - i)) & 1 ? r : subtract(ONE, r)))),
  );

type Lane = ReturnType<typeof evaluateLane>;

/**
 * A wire's weight at `point` is the sum of its weights in the lanes, each times that lane's share. So
 * `Σ weight·wire` is the equations' sum, without constants, where each wire counts for its lane's share.
 */
function evaluateSummand(system: System, lane: Lane, [alpha, tau, beta]: E[], point: E[]) {
  const shares = listShares(point);
  const gates = multiply(evaluate(shares, tau), batch(lane.gates, alpha));
  const equations = evaluateForms(system.equations, (wire) =>
    multiply(shares[wire.lane], lane.wires[wire.kind][wire.index]),
  );
  const A = split(lane.masks, 7).map((cells) => evaluate(cells, X));
  return add(gates, batch(equations, beta), evaluate(A, add(...point)));
}

/** The root that the rest of `reader` leads to. */
function openLeaves(reader: Reader, u: E[], positions: number[], point: E[]) {
  const opened = split(reader.takeElements(LANES * positions.length, 23).elements, LANES);
  const siblings = range(Math.floor(reader.remaining / 32)).map(() => reader.take(32));
  if (reader.remaining > 0) throw new Refusal('malformed', 'bytes left over');
  if (equal(point[6], lift(0))) throw new Refusal('invalid-proof', 'no share for the blind');

  const [shares, overBlindShare] = [listShares(point), invertInE(point[6])];
  const omega = power(3, (Q - 1) / 2 ** DEPTH);
  const leaves = new Map<number, Buffer>();
  for (const [i, position] of positions.entries()) {
    const folded = evaluateAtBase(u, power(omega, reverseBits(position, DEPTH)));
    const blind = multiply(subtract(folded, combine(shares, opened[i])), overBlindShare);
    leaves.set(position, hashLeaf(opened[i], blind));
  }
  return climb(leaves, siblings);
}

/** Throws a {@link Refusal} unless the rest of `reader` proves `system`. */
export function checkProof(reader: Reader, system: System, digest: Uint8Array) {
  const { sizes, m, t } = measureLane(system);
  const transcript = new Transcript(digest);

  const root = reader.take(32);
  const H = takeFromE(reader, 1);
  transcript.absorb(root, H.bytes);

  const [alpha, tau, beta] = transcript.drawChallenges(3);
  const constants = system.equations.map(({ constant }) => lift(constant));
  const firstClaim = subtract(H.values[0], batch(constants, beta));
  const { point, claim } = runSumcheck(reader, transcript, firstClaim);

  const u = takeFromE(reader, m + t + 1);
  transcript.absorb(u.bytes);
  transcript.checkWork(reader.take(4), QUERY_WORK);
  if (!openLeaves(reader, u.values, transcript.drawPositions(t), point).equals(root)) {
    throw new Refusal('invalid-proof', 'root');
  }

  const lane = evaluateLane(u.values.slice(0, m), sizes);
  if (!equal(evaluateSummand(system, lane, [alpha, tau, beta], point), claim)) {
    throw new Refusal('invalid-proof', 'summand');
  }
  return { m, t };
}
