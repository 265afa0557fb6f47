/**
 * Real issuer processes on one store: raced, and killed. The control is that one of each racing pair
 * is issued to, and renews.
 */

import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { BETTER_SQLITE3, temporaryDatabasePath } from '../../support/sqlite.js';
import { toHex } from '../../support/vectors.js';
import { start, startRedis } from '../processes.js';
import { seedOf } from '../support.js';
import { connect, makeHolder } from './support.js';

const ROUNDS = [...Array(10).keys()];

async function startIssuer(place) {
  const script = fileURLToPath(new URL('issuer-process.mjs', import.meta.url));
  const { match, stop } = await start(
    process.execPath,
    [script, toHex(seedOf(1)), ...place],
    /port (\d+)\./,
  );
  onTestFinished(stop);
  function fetchSoon(request) {
    request.headers.set('x-start', String(Date.now() + 30));
    return fetch(request);
  }
  const parts = connect(fetchSoon, `http://127.0.0.1:${match[1]}`);
  const revoke = async (account) =>
    (await parts.send('/revoke', { method: 'POST', headers: { 'x-account': account } })).json();
  return { ...parts, revoke, kill: stop };
}

const PLACES = {
  SQLite: async () => ({ place: [BETTER_SQLITE3, temporaryDatabasePath()] }),
  async Redis() {
    const redis = await startRedis();
    onTestFinished(redis.stop);
    return { place: [redis.url], crash: redis.crash };
  },
};

test.each(Object.keys(PLACES))(
  'on %s, two issuers bind one of two, and kill -9 loses nothing',
  async (kind) => {
    const { place, crash } = await PLACES[kind]();
    const both = await Promise.all([startIssuer(place), startIssuer(place)]);
    const bound = [];
    async function race(entrants, refusal) {
      const outcomes = await Promise.all(both.map(({ enrol }, at) => enrol(...entrants[at])));
      expect(outcomes.toSorted()).toEqual([refusal, 'issued']);
      const [winner, loser] = outcomes[0] === 'issued' ? entrants : entrants.toReversed();
      bound.push({ winner, loser, refusal });
    }
    for (const n of ROUNDS) {
      await race(
        [
          [`ann-${n}`, makeHolder(100 + n)],
          [`ann-${n}`, makeHolder(200 + n)],
        ],
        'device-limit',
      );
      await race(
        [
          [`bob-${n}`, makeHolder(300 + n)],
          [`cat-${n}`, makeHolder(300 + n, n % 2)],
        ],
        'holder-taken',
      );
    }

    // Both revoke at once, and each list that is served meanwhile must fit with the others.
    await Promise.all(ROUNDS.map((n) => both[0].enrol(`dan-${n}`, n)));
    const lists = await Promise.all(
      ROUNDS.map(async (n) => {
        expect(await both[n % 2].revoke(`dan-${n}`)).toBe(1);
        return both[1 - (n % 2)].fetchList();
      }),
    );
    for (const [n, list] of lists.entries()) expect(list.has(makeHolder(n))).toBe(true);
    lists.sort((a, b) => a.issued - b.issued || a.size - b.size);
    for (const [at, later] of lists.slice(1).entries()) {
      expect(
        ROUNDS.filter((n) => lists[at].has(makeHolder(n)) && !later.has(makeHolder(n))),
      ).toEqual([]);
    }

    // The kill comes while other revocations are under way.
    await Promise.all(ROUNDS.map((n) => both[0].enrol(`eve-${n}`, 400 + n)));
    const revoking = ROUNDS.map((n) => both[n % 2].revoke(`eve-${n}`));
    const settling = Promise.allSettled(revoking);
    await Promise.any(revoking);
    await Promise.all(both.map(({ kill }) => kill()));
    const settled = await settling;
    await crash?.();

    const next = await startIssuer(place);
    const list = await next.fetchList();
    expect(+list.issued).toBeGreaterThanOrEqual(+lists.at(-1).issued);
    for (const { loser, refusal } of bound) expect(await next.enrol(...loser)).toBe(refusal);
    const renewals = await Promise.all(bound.map(({ winner }) => next.enrol(...winner)));
    expect(renewals).toEqual(bound.map(() => 'issued'));
    for (const n of ROUNDS) {
      expect([list.has(makeHolder(n)), await next.enrol(`dan-${n}`, n)]).toEqual([true, 'revoked']);
      // One that was not confirmed has happened wholly, or not at all.
      const isListed = list.has(makeHolder(400 + n));
      expect(isListed || settled[n].status === 'rejected').toBe(true);
      expect(await next.enrol(`eve-${n}`, 400 + n)).toBe(isListed ? 'revoked' : 'issued');
    }
  },
  180_000,
);
