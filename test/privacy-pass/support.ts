/** The parties that the Privacy Pass tests set up. */

import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { onTestFinished, vi } from 'vitest';
import { SigningKey } from 'zkdilithium';
import { createTokenRequest, Issuer, Origin } from 'zkdilithium/privacy-pass/linkable';
import { nodeHandler } from 'zkdilithium/privacy-pass/node';

export const Q = 7_340_033;
export const DIRECTORY_PATH = '/.well-known/private-token-issuer-directory';
export const REQUEST_TYPE = 'application/private-token-request';

export const seedOf = (n: number) => new Uint8Array(32).fill(n);
export const key = SigningKey.fromSeed(seedOf(1));
export const otherKey = SigningKey.fromSeed(seedOf(2));

/** Two keys whose ids end in the same byte. */
export function clashingKeys() {
  const byId = new Map();
  for (let n = 0; ; n++) {
    const next = SigningKey.fromSeed(seedOf(n));
    const id = createHash('sha256').update(next.verifyingKey.toBytes()).digest()[31];
    if (byId.has(id)) return [byId.get(id), next];
    byId.set(id, next);
  }
}

export const newIssuer = (options = {}) =>
  new Issuer({ name: 'issuer.example', keys: [key], authorize: () => true, ...options });

const originOptions = {
  name: 'origin.example',
  issuerName: 'issuer.example',
  keys: [key.verifyingKey],
};
export const newOrigin = (options = {}) => new Origin({ ...originOptions, ...options });

/** A token for the origin's current challenge. */
export async function tokenFor(origin, signer = key, options = {}) {
  const { challenge } = await origin.challenge();
  const { request, finalize } = await createTokenRequest(challenge, signer.verifyingKey, options);
  return finalize(signer.signMu(request.subarray(3)));
}

export const refused = (reason: string) => ({ ok: false, reason });

/** Node's own base64url, which has no padding. */
export const base64url = (bytes) => Buffer.from(bytes).toString('base64url');
export const padded = (bytes) => base64url(bytes).padEnd(4 * Math.ceil(bytes.length / 3), '=');

/** A copy with one bit changed. */
export const flipped = (bytes, at: number) => bytes.map((byte, i) => (i === at ? byte ^ 1 : byte));

/** A copy in which the packed element at `at` has q added: the same value in the field. */
export function plusQ(bytes, at: number) {
  const copy = Buffer.from(bytes);
  copy.writeUIntLE(copy.readUIntLE(at, 3) + Q, at, 3);
  return copy;
}

/** Stops the clocks and timers, for this test, at the start of an hour. */
export function freezeTime() {
  vi.useFakeTimers({ now: Date.UTC(2030, 0, 1) });
  onTestFinished(() => void vi.useRealTimers());
}

/** Collects what is logged during this test, in place of printing it. */
export function silenceErrors() {
  const spy = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => spy.mockRestore());
  return spy;
}

/** The handler of a resource that takes a token, and then echoes the request's body. */
export const guarded = (origin) => async (request) => {
  const verdict = await origin.redeem(request.headers.get('authorization'));
  if (verdict.ok) return new Response(await request.arrayBuffer());
  const headers = { 'www-authenticate': (await origin.challenge()).header };
  return new Response(verdict.reason, { status: 401, headers });
};

/** Serves the `node:http` listener `listenerFor(host)` on loopback, until the test ends. */
export async function listenNode(listenerFor) {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const host = `127.0.0.1:${server.address().port}`;
  server.on('request', listenerFor(host));
  return { host, url: `http://${host}` };
}

/** The same for a handler of `Request` and `Response`. It lists the requests in `seen`. */
export async function listen(handlerFor) {
  const seen = [];
  const server = await listenNode((host) => {
    const handler = handlerFor(host);
    return nodeHandler(async (request) => {
      const { method, url, headers } = request;
      const visit = { method, path: new URL(url).pathname, headers: Object.fromEntries(headers) };
      seen.push(visit);
      const response = await handler(request);
      visit.status = response.status;
      return response;
    });
  });
  return { ...server, seen };
}

/** Sends the head of a request as it is. `answer` is all that comes until the connection closes. */
export function rawRequest(host, head) {
  const socket = connect(Number(host.split(':')[1]), '127.0.0.1');
  onTestFinished(() => void socket.destroy());
  let text = '';
  socket.on('data', (chunk) => (text += chunk)).write(`${head}\r\n\r\n`);
  return { socket, answer: once(socket, 'close').then(() => text) };
}
