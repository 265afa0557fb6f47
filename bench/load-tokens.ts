/** The load benchmark's rows for unlinkable tokens: redemptions a second, and a flood of bad bodies. */

import type * as credentials from 'zkdilithium/credentials';
import { memoryStore, type Store } from 'zkdilithium/privacy-pass';
import {
  createUnlinkableToken,
  memoryWallet,
  obtainCredential,
  UnlinkableIssuer,
  UnlinkableOrigin,
} from 'zkdilithium/privacy-pass/unlinkable';
import { inventHolders } from './holders.js';
import { liveBytes, MIB } from './instruments/memory.js';
import { lastingWindow } from './instruments/window.js';
import { STORES } from './load-stores.js';

const URL = 'https://origin.example/';
const POLICY = { show: ['country'], bounds: { born: { max: 'today-18y' } } };

/** How many tokens are made. They are redeemed together, round after round. */
const TOKENS = 8;
/** How many holders the issuer's revocation list has. */
const REVOKED = 1000;
/** What a memory store may take for a visit's two records, in bytes. */
const RECORD_BYTES = 1024;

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
async function flood(route: Route, token: Uint8Array, report: Report): Promise<void> {
  const [count, chunk, before] = [2000, token.subarray(0, -1), liveBytes()];
  const answers = Array.from({ length: count }, () =>
    route(posting(new ReadableStream({ start: (stream) => stream.enqueue(chunk) }))),
  );
  await new Promise(setImmediate);
  const held = liveBytes() - before;
  const statuses = (await Promise.all(answers)).map(({ status }) => status);
  const [busy, slow] = [503, 408].map((wanted) => statuses.filter((s) => s === wanted).length);
  report(
    held < 32 * MIB && Number(busy) + Number(slow) === count,
    `2,000 stalled bodies of ${(chunk.length / 1000).toFixed(0)} KB: ${busy} gave way and ${slow} met their deadline; live memory grew by ${inMib(held)}`,
  );
}

/** Gives a function that opens an origin on a store, with a revocation list, and makes tokens for it. */
async function prepareOrigins(api: typeof credentials) {
  const schema = { born: 'date', country: 'text', expires: 'date' } as const;
  const key = api.CredentialIssuer.fromSeed(new Uint8Array(32), schema);
  const issuer = new UnlinkableIssuer({
    name: 'issuer.example',
    keys: [key],
    store: memoryStore(),
    account: () => crypto.randomUUID(),
    attributes: () => ({ born: '1990-05-17', country: 'NZ', expires: '2599-01-01' }),
  });
  const list = await key.revocationList(inventHolders(REVOKED));
  const quota = { limit: TOKENS, window: lastingWindow() };
  const allow = { 'origin.example': { ...POLICY, ...quota, maxRevoked: REVOKED } };

  return async function openOrigin(store: Store) {
    const origin = new UnlinkableOrigin({
      name: 'origin.example',
      issuerName: issuer.name,
      keys: [key.info],
      lists: [list],
      ...quota,
      verify: api.verifyPresentation,
      bodyTimeout: 1000,
      store,
    });
    const { header, lists } = await origin.challenge(POLICY);
    const wallet = memoryWallet();
    await obtainCredential(issuer.name, { wallet, fetch: issuer.fetch });
    const client = { issuers: [issuer.name], wallet, allow, lists };
    const tokens = await Promise.all(
      Array.from({ length: TOKENS }, () => createUnlinkableToken(URL, header, client)),
    );
    return { route: origin.protect(() => new Response(), POLICY), tokens };
  };
}

export async function loadTokens(
  api: typeof credentials,
  scale: number,
  report: Report,
): Promise<void> {
  const openOrigin = await prepareOrigins(api);
  const rounds = Math.ceil((5000 * scale) / TOKENS);
  const visits = rounds * TOKENS;
  console.log(
    `\nUnlinkable tokens on the ${await api.loadProver()} back end, ${TOKENS} at a time, with ${REVOKED.toLocaleString('en')} holders revoked\n`,
  );
  for (const [name, runOnStore] of Object.entries(STORES)) {
    await runOnStore(async (store) => {
      // A proof takes far longer to make than to check, so each round records its tags under new ids.
      let [round, wrong] = [0, 0];
      const spend: Store['spend'] = (id, ttl) => store.spend(`${id}:${round}`, ttl);
      const { route, tokens } = await openOrigin({ ...store, spend });
      const { secondsEach, live, resident } = await measure(rounds, async () => {
        round++;
        const admitted = await Promise.all(tokens.map((token) => visit(route, token)));
        wrong += admitted.filter((ok) => !ok).length;
      });
      const records = store.local ? visits * RECORD_BYTES : 0;
      report(
        wrong === 0 && live < 2 * MIB + records && resident < 128 * MIB,
        `${visits.toLocaleString('en')} redemptions, ${name} store: ${(TOKENS / secondsEach).toFixed(0)} a second, ${wrong} wrong; live memory grew by ${inMib(live)}, resident by ${inMib(resident)}`,
      );
    });
  }
  const { route, tokens } = await openOrigin(memoryStore());
  await flood(route, tokens[0] as Uint8Array, report);
}
