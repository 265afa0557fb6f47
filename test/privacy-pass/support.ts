/** The parties that the Privacy Pass tests set up. */

import { once } from 'node:events';
import { createServer } from 'node:http';
import { Readable } from 'node:stream';
import { onTestFinished, vi } from 'vitest';
import { SigningKey } from 'zkdilithium';
import { createTokenRequest, Issuer, Origin } from 'zkdilithium/privacy-pass';

export const Q = 7_340_033;
export const DIRECTORY_PATH = '/.well-known/private-token-issuer-directory';
export const REQUEST_TYPE = 'application/private-token-request';

export const seedOf = (n: number) => new Uint8Array(32).fill(n);
export const key = SigningKey.fromSeed(seedOf(1));
export const otherKey = SigningKey.fromSeed(seedOf(2));

export const newIssuer = (options = {}) =>
  new Issuer({ name: 'issuer.example', keys: [key], ...options });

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

/** The handler of a resource that takes a token, and then echoes the request's body. */
export const guarded = (origin) => async (request) => {
  const verdict = await origin.redeem(request.headers.get('authorization'));
  if (verdict.ok) return new Response(await request.arrayBuffer());
  const headers = { 'www-authenticate': (await origin.challenge()).header };
  return new Response(verdict.reason, { status: 401, headers });
};

/** Serves `handlerFor(host)` on loopback until the test ends, and lists the requests in `seen`. */
export async function listen(handlerFor) {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const host = `127.0.0.1:${server.address().port}`;
  const url = `http://${host}`;
  const handler = handlerFor(host);
  const seen = [];
  server.on('request', async (incoming, outgoing) => {
    const { method, headers } = incoming;
    const visit = { method, path: incoming.url, headers };
    seen.push(visit);
    const body = /^(GET|HEAD)$/.test(method) ? null : Readable.toWeb(incoming);
    const response = await handler(
      new Request(url + incoming.url, { method, headers, body, duplex: 'half' }),
    );
    visit.status = response.status;
    outgoing.writeHead(response.status, [...response.headers].flat());
    outgoing.end(Buffer.from(await response.arrayBuffer()));
  });
  return { host, url, seen };
}
