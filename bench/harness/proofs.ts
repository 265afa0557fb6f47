/** Presenting and verifying a credential, by turns. Like the rest of this folder, it runs in a page. */

import type * as credentials from 'zkdilithium/credentials';
import { mean, median, minimum } from './statistics.js';
import { digits, table, whole } from './text.js';

export const PROOF_OPERATION = 'present';

/** One timed call, and the size of the presentation that it made or checked. */
export interface ProofLap {
  ms: number;
  bytes: number;
}

export interface ProofSubject {
  readonly name: string;
  present(round: number): Promise<ProofLap>;
  /** Verifies the last presentation, and throws if that is refused. */
  verify(round: number): Promise<ProofLap>;
}

export interface ProofResult {
  subject: string;
  row: 'present' | 'verify';
  medianMs: number;
  bestMs: number;
  meanBytes: number;
  /** How many times as fast as the baseline, as the median over the rounds. */
  ratio?: number;
}

const LIMIT = 1000;
const WARM_UP_ROUNDS = 3;
/** A check is far quicker than a proof, so each round takes the median of several. */
const CHECKS = 5;

type Api = Pick<
  typeof credentials,
  'CredentialIssuer' | 'requestCredential' | 'verifyPresentation'
>;

export interface Sample {
  issuer: credentials.CredentialIssuer;
  credential: credentials.Credential;
  policy: credentials.Policy;
}

/** One attribute of each type, and a policy that shows one, bounds two and has a quota. */
export async function sampleCredential({
  CredentialIssuer,
  requestCredential,
}: Api): Promise<Sample> {
  const schema = { born: 'date', country: 'text', member: 'boolean', tier: 'integer' } as const;
  const attributes = { born: '1990-05-17', country: 'NZ', member: true, tier: 3 };
  const issuer = CredentialIssuer.fromSeed(new Uint8Array(32), schema);
  const pending = await requestCredential(issuer.info);
  const credential = await pending.finalize(await issuer.issue(pending.request, attributes));
  const policy = {
    audience: 'shop.example',
    nonce: new Uint8Array(32),
    show: ['country'],
    bounds: { born: { max: '2008-12-25' }, tier: { min: 2 } },
    scope: new Uint8Array(8),
    limit: LIMIT,
  };
  return { issuer, credential, policy };
}

type Presenter = (
  credential: credentials.Credential,
  policy: credentials.Policy,
  options: credentials.PresentOptions,
) => Promise<Uint8Array>;

/** @param present - Makes the proofs, in place of the credential's own method. */
export async function proofSubject(
  name: string,
  api: Api,
  present?: Presenter,
): Promise<ProofSubject> {
  return createSubject(name, api, await sampleCredential(api), present);
}

/** {@link proofSubject}, for a sample of the caller's. */
export function createSubject(
  name: string,
  api: Api,
  { credential, policy }: Sample,
  present: Presenter = (credential, ...rest) => credential.present(...rest),
): ProofSubject {
  let last: Uint8Array = new Uint8Array(0);
  // A verifier sends a new nonce each time.
  const makePolicy = (round: number): credentials.Policy => ({
    ...policy,
    nonce: new Uint32Array(8).fill(round).buffer,
  });
  return {
    name,
    async present(round) {
      const start = performance.now();
      last = await present(credential, makePolicy(round), { counter: round % LIMIT });
      return { ms: performance.now() - start, bytes: last.length };
    },
    async verify(round) {
      const start = performance.now();
      const { ok } = await api.verifyPresentation(last, credential.info, makePolicy(round));
      if (!ok) throw new Error(`${name} refuses its own presentation`);
      return { ms: performance.now() - start, bytes: last.length };
    },
  };
}

/**
 * In each round, every subject makes a proof and checks it.
 * @param baseline - The subject that the others are compared with, round by round.
 */
export async function measureProofs(
  subjects: readonly ProofSubject[],
  rounds: number,
  baseline?: ProofSubject,
): Promise<ProofResult[]> {
  const runs = subjects.map((subject) => ({
    subject,
    laps: { present: [] as ProofLap[], verify: [] as ProofLap[] },
  }));
  for (let round = 0; round < WARM_UP_ROUNDS + rounds; round++) {
    for (const { subject, laps } of runs) {
      const made = await subject.present(round);
      const checks: number[] = [];
      while (checks.length < CHECKS) checks.push((await subject.verify(round)).ms);
      // Engines install optimised code from the event loop, so it must get a turn.
      await new Promise((resolve) => setTimeout(resolve));
      if (round < WARM_UP_ROUNDS) continue;
      laps.present.push(made);
      laps.verify.push({ ms: median(checks), bytes: made.bytes });
    }
  }

  const base = runs.find(({ subject }) => subject === baseline);
  return (['present', 'verify'] as const).flatMap((row) =>
    runs.map(({ subject, laps }): ProofResult => {
      const times = laps[row].map(({ ms }) => ms);
      const meanBytes = mean(laps[row].map(({ bytes }) => bytes));
      const result = {
        subject: subject.name,
        row,
        medianMs: median(times),
        bestMs: minimum(times),
      };
      if (!base || subject === baseline) return { ...result, meanBytes };
      const ratios = base.laps[row].map(({ ms }, round) => ms / (times[round] as number));
      return { ...result, meanBytes, ratio: median(ratios) };
    }),
  );
}

export function proofText(results: readonly ProofResult[], rounds: number): string {
  const hasRatios = results.some(({ ratio }) => ratio !== undefined);
  const head = ['credential', '', 'median ms', 'best ms', 'bytes', hasRatios ? 'vs peer' : ''];
  const lines = results.map(({ row, subject, medianMs, bestMs, meanBytes, ratio }, index) => [
    ...[results[index - 1]?.row === row ? '' : row, subject, digits(medianMs), digits(bestMs)],
    ...[row === 'present' ? whole(meanBytes) : '', ratio ? `${ratio.toFixed(2)}×` : ''],
  ]);
  const note = `Over ${rounds} rounds, one call at a time. Presenting includes the proof's own check.`;
  return `${table([head, ...lines], 2)}\n\n${note}`;
}
