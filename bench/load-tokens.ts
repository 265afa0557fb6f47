/** The load benchmark's rows for unlinkable tokens: redemptions a second, and a flood of bad bodies. */

import type * as credentials from 'zkdilithium/credentials';
import { memoryStore } from 'zkdilithium/privacy-pass';
import {
  createUnlinkableToken,
  memoryWallet,
  obtainCredential,
  UnlinkableIssuer,
  UnlinkableOrigin,
} from 'zkdilithium/privacy-pass/unlinkable';
import { liveBytes, MIB } from './instruments/memory.js';
import { lastingWindow } from './instruments/window.js';

const URL = 'https://origin.example/';
const POLICY = { show: ['country'], bounds: { born: { max: 'today-18y' } } };

/** How many tokens are made. They are redeemed together, round after round. */
const TOKENS = 8;

type Route = (request: Request) => Promise<Response>;
type Report = (passed: boolean, text: string) => void;

const inMib = (bytes: number): string => `${(bytes / MIB).toFixed(1)} MiB`;

function posting(body: BodyInit): Request {
  const headers = { 'content-type': 'application/private-token' };
  return new Request(URL, { method: 'POST', headers, body, duplex: 'half' } as RequestInit);
}

/** Posts a token, and then shows its pass. */
async function visit(route: Route, token: Uint8Array<ArrayBuffer>): Promise<boolean> {
  const pass = Buffer.from(await (await route(posting(token))).arrayBuffer());
  const authorization = `PrivateToken pass="${pass.toString('base64url')}"`;
  return (await route(new Request(URL, { headers: { authorization } }))).ok;
}

/** Runs `round` many times. The first tenth warms up, and is left out of the figures. */
async function measure(
  rounds: number,
  round: () => Promise<void>,
): Promise<{ secondsEach: number; live: number; resident: number }> {
  async function peakOver(count: number): Promise<number> {
    let peak = 0;
    for (let done = 0; done < count; done++) {
      await round();
      peak = Math.max(peak, process.memoryUsage.rss());
    }
    return peak;
  }
  const firstPeak = await peakOver(Math.ceil(rounds / 10));
  const [before, start] = [liveBytes(), performance.now()];
  const resident = (await peakOver(rounds)) - firstPeak;
  const secondsEach = (performance.now() - start) / 1000 / rounds;
  return { secondsEach, live: liveBytes() - before, resident };
}

/** Bodies that send most of a token and then stall. Together they offer ten times the origin's cap. */
async function flood(route: Route, report: Report): Promise<void> {
  const [count, chunk, before] = [2000, new Uint8Array(140_000), liveBytes()];
  const answers = Array.from({ length: count }, () =>
    route(posting(new ReadableStream({ start: (stream) => stream.enqueue(chunk) }))),
  );
  await new Promise(setImmediate);
  const held = liveBytes() - before;
  const statuses = (await Promise.all(answers)).map(({ status }) => status);
  const [busy, slow] = [503, 408].map((wanted) => statuses.filter((s) => s === wanted).length);
  report(
    held < 64 * MIB && Number(busy) + Number(slow) === count,
    `2,000 stalled bodies of 140 KB: ${busy} refused at once and ${slow} at their deadline; live memory grew by ${inMib(held)}`,
  );
}

export async function loadTokens(
  api: typeof credentials,
  scale: number,
  report: Report,
): Promise<void> {
  const schema = { born: 'date', country: 'text' } as const;
  const key = api.CredentialIssuer.fromSeed(new Uint8Array(32), schema);
  const attributes = () => ({ born: '1990-05-17', country: 'NZ' });
  const issuer = new UnlinkableIssuer({
    name: 'issuer.example',
    keys: [key],
    store: memoryStore(),
    account: () => 'member',
    attributes,
  });
  // A proof takes far longer to make than to check, so the store forgets its tags after each round.
  const spent = new Set<string>();
  const quota = { limit: TOKENS, window: lastingWindow() };
  const origin = new UnlinkableOrigin({
    name: 'origin.example',
    issuerName: issuer.name,
    keys: [key.info],
    revocation: false,
    ...quota,
    verify: api.verifyPresentation,
    bodyTimeout: 1000,
    store: { spend: (id) => !spent.has(id) && Boolean(spent.add(id)) },
    secret: new Uint8Array(32),
  });
  const route = origin.protect(() => new Response(), POLICY);

  const { header } = await origin.challenge(POLICY);
  const client = {
    issuers: [issuer.name],
    wallet: memoryWallet(),
    allow: { 'origin.example': { ...POLICY, ...quota, maxRevoked: 0 } },
  };
  await obtainCredential(issuer.name, { wallet: client.wallet, fetch: issuer.fetch });
  const tokens = await Promise.all(
    Array.from({ length: TOKENS }, () => createUnlinkableToken(URL, header, client)),
  );

  const rounds = Math.ceil((5000 * scale) / TOKENS);
  let wrong = 0;
  const { secondsEach, live, resident } = await measure(rounds, async () => {
    spent.clear();
    const admitted = await Promise.all(tokens.map((token) => visit(route, token)));
    wrong += admitted.filter((ok) => !ok).length;
  });
  report(
    wrong === 0 && live < 2 * MIB && resident < 128 * MIB,
    `${(rounds * TOKENS).toLocaleString('en')} unlinkable redemptions, ${TOKENS} at a time: ${(TOKENS / secondsEach).toFixed(0)} a second, ${wrong} wrong; live memory grew by ${inMib(live)}, resident by ${inMib(resident)}`,
  );
  await flood(route, report);
}
