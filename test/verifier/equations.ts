/** The equations of a statement, in their order. */

import { split } from './bytes.js';
import { range, zeros } from './field.js';
import { stateUnrevoked } from './revocation.js';
import { stateSampler } from './sampler.js';
import { expandKey, type Key, RATE, WIDTH } from './scheme.js';
import type { Rule, Statement } from './statement.js';
import { type Form, minus, System, sum, type Term, weigh, wire } from './system.js';

function stateHolder(system: System, { limit, s, tag }: Statement) {
  const first = system.permutation();
  system.stateEach(first.input.slice(12), [...zeros(22), 1]);
  const k = first.input.slice(0, 12);
  const counter = system.number(limit - 1);
  system.stateEach(system.permute([...k, counter, ...s, ...zeros(10), 2]).slice(0, 12), tag);
  return first.output.slice(0, 12);
}

/** What a place must equal, or nothing if it is hidden. */
function describePlace(system: System, rule: Rule): Term[] | undefined {
  switch (rule.kind) {
    case 'hidden':
      return undefined;
    case 'shown':
      return rule.place;
    case 'bounded':
      return [sum(rule.lowest[0], system.number(rule.span)), ...rule.lowest.slice(1)];
    case 'set': {
      const bits = system.choice(rule.places.length);
      const columns = range(12).map((i) => rule.places.map((place) => place[i]));
      return columns.map((column) => weigh(bits, column));
    }
  }
}

/** Returns μ. */
function statePlaces(system: System, { keyState }: Key, holder: Form[], rules: Rule[]) {
  let state: Term[] = keyState;
  const absorbed: Form[] = [];
  for (let block = 0; block < 8; block++) {
    const { input, output } = system.permutation();
    absorbed.push(...range(RATE).map((i) => minus(input[i], state[i])));
    system.stateEach(input.slice(RATE), state.slice(RATE));
    state = output;
  }
  const [first, ...places] = split(absorbed, 12);
  system.stateEach(first, holder);
  for (const [i, place] of places.entries()) {
    const wanted = i < rules.length ? describePlace(system, rules[i]) : zeros(12);
    if (wanted) system.stateEach(place, wanted);
  }
  return state.slice(0, RATE);
}

/** Returns `w1`, by the index `e`. */
function stateRing(system: System, { rows }: Key, c: Form[]) {
  const listWires = (kind: 'z' | 'low' | 'high') =>
    range(1024).map((e) => wire(Math.floor(e / 16), kind, e % 16));
  const [low, high] = [listWires('low'), listWires('high')];
  const z = listWires('z').map((shifted) => minus(shifted, 130991));
  const unknowns = [...z, ...c.map((coefficient) => minus(0, coefficient))];
  for (const e of range(1024)) {
    system.state(weigh(unknowns, rows[e]), weigh([high[e], low[e], 65535], [2 ** 17, 1, -1]));
  }
  return high;
}

function stateChallenge(system: System, mu: Term[], w1: Form[], cTilde: Form[]) {
  const interleaved = range(256).flatMap((n) => range(4).map((i) => w1[256 * i + n]));
  let state: Term[] = zeros(WIDTH);
  for (const block of split([...mu, ...interleaved], RATE)) {
    state = system.permute(state.map((term, i) => sum(term, block[i] ?? 0)));
  }
  system.stateEach(state.slice(0, 12), cTilde);
}

export function buildSystem(statement: Statement) {
  const system = new System();
  const key = expandKey(statement.publicKey);
  const holder = stateHolder(system, statement);
  const mu = statePlaces(system, key, holder, statement.rules);
  const { cTilde, c } = stateSampler(system);
  const w1 = stateRing(system, key, c);
  stateChallenge(system, mu, w1, cTilde);
  if (statement.handles) stateUnrevoked(system, holder, statement.handles);
  return system;
}
