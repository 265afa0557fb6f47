/** A date named `expires` ends a credential at every route, whatever the route asks. */

import { describe, expect, test, vi } from 'vitest';
import * as native from 'zkdilithium/credentials/native';
import {
  consentTo,
  freezeClocks,
  HOUR,
  key,
  keyOf,
  MEMBER,
  outcomeOf,
  STAND_IN,
  world,
} from './unlinkable-support.js';

const [YESTERDAY, TODAY, LATER] = ['2029-12-31', '2030-01-01', '2031-01-01'];

/** A member whose credential expires on that day, and who has agreed to the route. */
function setUp(expires, route, more = {}) {
  const { client, ...rest } = more;
  return world({
    issuer: { attributes: () => ({ ...MEMBER, expires }) },
    route,
    client: { allow: { 'shop.example': consentTo(route) }, ...client },
    ...rest,
  });
}

/** Each route, and what a proof for it has to say of the expiry. */
const ROUTES = [
  [{}, { bounds: { expires: { min: TODAY } } }],
  [{ bounds: { expires: { min: 'today-30d' } } }, { bounds: { expires: { min: TODAY } } }],
  [{ bounds: { expires: { min: '2001-01-01' } } }, { bounds: { expires: { min: TODAY } } }],
  [{ bounds: { expires: { max: LATER } } }, { bounds: { expires: { min: TODAY, max: LATER } } }],
  [{ oneOf: { expires: [YESTERDAY, TODAY, LATER] } }, { oneOf: { expires: [TODAY, LATER] } }],
  [{ show: ['expires'] }, { show: ['expires'] }],
];

describe.each(ROUTES)('at a route with %j', (route, proved) => {
  test('the origin asks for this and no more, and the last day counts', async () => {
    freezeClocks(Date.UTC(2030, 0, 1, 23, 59, 59));
    const verify = vi.fn(STAND_IN.verify);
    expect((await setUp(TODAY, route, { origin: { verify } }).visit()).status).toBe(200);
    const { show, bounds, oneOf } = verify.mock.calls[0][2];
    expect({ show, bounds, oneOf }).toEqual({ show: [], bounds: {}, oneOf: {}, ...proved });
  });

  test('the client sends no token for an expired credential', async () => {
    freezeClocks();
    const { visit, log } = setUp(YESTERDAY, route);
    await expect(visit()).rejects.toMatchObject({
      code: 'CREDENTIAL_NEEDED',
      attribute: 'expires',
    });
    expect(log).toEqual(['GET shop 401']);
  });
});

test('a later min is kept', async () => {
  freezeClocks();
  const verify = vi.fn(STAND_IN.verify);
  await setUp(LATER, { bounds: { expires: { min: 'today+1d' } } }, { origin: { verify } }).visit();
  expect(verify.mock.calls[0][2].bounds).toEqual({ expires: { min: '2030-01-02' } });
});

test.each([
  [{}, { bounds: {} }, '200 {}'],
  [{ show: ['expires'] }, {}, `200 {"expires":"${LATER}"}`],
])(
  'with %j the origin refuses a real proof of an expired credential',
  async (route, lie, welcome) => {
    freezeClocks();
    const origin = { verify: native.verifyPresentation };
    /** A changed client, which proves with `credential` whatever the wallet holds. */
    async function visitWith(expires, change) {
      const pending = await native.requestCredential(key.info);
      const credential = await pending.finalize(
        await key.issue(pending.request, { ...MEMBER, expires }),
      );
      const present = (_, policy, options) => credential.present({ ...policy, ...change }, options);
      const { visit } = setUp(LATER, route, { origin, client: { prover: { present } } });
      return outcomeOf(await visit());
    }
    expect(await visitWith('2001-01-01', lie)).toBe('401 invalid-proof');
    expect(await visitWith(LATER, {})).toBe(welcome);
  },
);

test('a token that was made before midnight is taken just after it', async () => {
  freezeClocks(Date.UTC(2030, 0, 1, 23, 59, 59));
  const route = { show: ['expires'] };
  const { origin, token } = setUp(TODAY, route);
  const made = await token();
  vi.advanceTimersByTime(2000);
  expect(await origin.redeem(made, route)).toEqual({ ok: true, attributes: { expires: TODAY } });
  vi.advanceTimersByTime(HOUR);
  await expect(token()).rejects.toMatchObject({ code: 'CREDENTIAL_NEEDED' });
});

test.each([
  [{ expires: 'date' }, { expires: LATER }, { expires: { min: TODAY } }],
  [{ born: 'date' }, { born: '1990-05-17' }, {}],
  [{ expires: 'text' }, { expires: '2001-01-01' }, {}],
  [{ expires: 'integer' }, { expires: 0 }, {}],
])(
  'among keys with other schemas, one with %j is held to its own',
  async (schema, values, bounds) => {
    freezeClocks();
    const [own, verify] = [keyOf(3, schema), vi.fn(STAND_IN.verify)];
    const keys = [keyOf(4, {}).info, key.info, own.info];
    const issuer = { keys: [own], attributes: () => values };
    expect((await setUp(LATER, {}, { issuer, origin: { keys, verify } }).visit()).status).toBe(200);
    expect(verify.mock.calls[0][2].bounds).toEqual(bounds);
  },
);
