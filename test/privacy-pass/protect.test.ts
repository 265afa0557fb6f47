import { describe, expect, test, vi } from 'vitest';
import { decodeWwwAuthenticate } from 'zkdilithium/privacy-pass';
import { encodeAuthorization } from 'zkdilithium/privacy-pass/linkable';
import { DIRECTORY_PATH, key, newIssuer, newOrigin, tokenFor } from './support.js';

const welcome = () => new Response('welcome');
const visit = (headers?, method?) => new Request('https://origin.example', { headers, method });
const bearing = async (origin) => ({ authorization: encodeAuthorization(await tokenFor(origin)) });

test("the handler gets the request, the verdict and the framework's arguments, once", async () => {
  const [origin, handler] = [newOrigin(), vi.fn(welcome)];
  const route = origin.protect(handler);
  const request = visit(await bearing(origin));
  expect((await route(request, 'env', 'context')).status).toBe(200);
  const replay = await route(request);
  expect([replay.status, await replay.text()]).toEqual([401, 'spent\n']);
  expect(replay.headers.get('cache-control')).toBe('no-store');
  expect(handler).toHaveBeenCalledExactlyOnceWith(request, { ok: true }, 'env', 'context');
});

test.each([
  [undefined, undefined],
  [false, undefined],
  [true, key.verifyingKey.toBytes()],
])('with includeKey %s, the challenge has the key only on request', async (includeKey, sent) => {
  const { headers } = await newOrigin({ includeKey }).protect(welcome)(visit());
  expect(decodeWwwAuthenticate(headers.get('www-authenticate'))[0].tokenKey).toEqual(sent);
});

test('a failing store gives 503 and no challenge, and only onRefusal learns the cause', async () => {
  const cause = new Error('password rejected');
  const origin = newOrigin({
    store: { spend: () => Promise.reject(cause) },
    secret: new Uint8Array(32),
  });
  const [request, onRefusal] = [visit(await bearing(origin)), vi.fn()];
  const response = await origin.protect(welcome, { onRefusal })(request);
  expect([response.status, await response.text()]).toEqual([503, 'store-failed\n']);
  expect(response.headers.has('www-authenticate')).toBe(false);
  expect(onRefusal).toHaveBeenCalledExactlyOnceWith({ reason: 'store-failed', cause }, request);
});

describe('CORS', () => {
  test('reaches an answer whose headers are fixed', async () => {
    const origin = newOrigin();
    const route = origin.protect(() => Response.redirect('https://a.example'), { cors: true });
    const { status, headers } = await route(visit(await bearing(origin)));
    expect([status, headers.get('access-control-allow-origin')]).toEqual([302, '*']);
    expect(headers.has('access-control-allow-credentials')).toBe(false);
  });

  test('is off by default, so OPTIONS needs a token like any request', async () => {
    expect((await newOrigin().protect(welcome)(visit({}, 'OPTIONS'))).status).toBe(401);
  });

  const cors = ['https://Page.example/', 'http://localhost:3000'];
  test.each([
    ['a route', newOrigin().protect(welcome, { cors })],
    ['an issuer', newIssuer({ cors }).fetch],
  ])('for %s allows cookies to the listed pages alone', async (_, handler) => {
    const ask = async (origin, method) => {
      const headers = { origin, 'access-control-request-headers': 'content-type,x-a' };
      const request = new Request(`https://a.example${DIRECTORY_PATH}`, { method, headers });
      return Object.fromEntries((await handler(request)).headers);
    };
    expect(await ask('https://page.example', 'OPTIONS')).toMatchObject({
      'access-control-allow-origin': 'https://page.example',
      'access-control-allow-credentials': 'true',
      'access-control-allow-headers': 'content-type,x-a',
    });
    for (const other of ['https://page.example.net', 'http://page.example', 'null']) {
      const headers = await ask(other, 'GET');
      expect(headers).not.toHaveProperty('access-control-allow-origin');
      expect(headers.vary).toBe('origin');
    }
  });
});

test.each([
  [[undefined], /^handler must be a function/],
  [[welcome, { cors: 'https://a.example' }], /^options.cors must be a boolean or an array/],
  [[welcome, { cors: ['a.example'] }], /^options.cors\[0\] must be a scheme, a host/],
  [[welcome, { cors: ['https://a.example/page'] }], /^options.cors\[0\] must be a scheme, a host/],
  [[welcome, { onRefusal: 1 }], /^options.onRefusal must be a function/],
  [[welcome, { show: ['age'] }], /^options.show is not one of/],
])('bad arguments %# are refused', (args, message) => {
  expect(() => newOrigin().protect(...args)).toThrow(message);
});
