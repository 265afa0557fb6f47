/**
 * A statistical timing test of the wasm, after dudect: Welch's t between one fixed secret key, all
 * zeros, and random ones. Options: `--samples N` for each operation, and `--backend NAME`.
 *
 * The two classes must differ in nothing that is public and takes time:
 * - They share ρ, whose rejection sampling is not constant. Key generation derives ρ from the seed,
 *   so it cannot be tested this way; importing a key runs the same arithmetic on `s1` and `s2`.
 * - Both sign a fresh μ each time, because a branch predictor would learn a repeated challenge.
 *   So the masks are random in both classes.
 * - A signature's time counts from the median of those that took as many attempts.
 */

import { randomBytes, randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import { type Api, type BackendName, backend, withBackend } from 'zkdilithium';
import { fail } from '../scripts/lib/shell.js';
import { mean, median, quantile } from './harness/statistics.js';
import {
  countAttempts,
  deriveRhoPrime,
  encodeSecretKey,
  expandMatrix,
  type Poly,
} from './instruments/model.js';

/** Chance alone takes one |t| past this about 7 times in a million. */
const THRESHOLD = 4.5;
/** Slow samples are mostly noise, so the test runs on these shares of the fastest. */
const SHARES = [0.5, 0.75, 0.9, 0.99];
const BATCH = 500;

interface Input {
  fixed: boolean;
  secretKey: Uint8Array;
  mu: Uint8Array;
}

interface Sample {
  fixed: boolean;
  time: number;
  /** The public value that the time may depend on. */
  attempts: number;
}

const { values } = parseArgs({
  options: { samples: { type: 'string', default: '20000' }, backend: { type: 'string' } },
});
const count = Number(values.samples);
if (!(count >= BATCH)) fail(`--samples must be at least ${BATCH}, not ${values.samples}`);
const api: Api = withBackend((values.backend as BackendName | undefined) ?? backend());

const rho = randomBytes(32);
const times = expandMatrix(rho);

function drawInput(fixed: boolean): Input {
  const small = (): Poly[] =>
    Array.from({ length: 4 }, () => Array.from(randomBytes(256), (b) => (fixed ? 0 : (b % 5) - 2)));
  const key = fixed ? Buffer.alloc(32) : randomBytes(32);
  return {
    fixed,
    secretKey: encodeSecretKey({ rho, key, s1: small(), s2: small() }, times),
    // With its top two bits clear, each element is in the field.
    mu: randomBytes(72).map((byte, index) => (index % 3 === 2 ? byte & 63 : byte)),
  };
}

function timed<T>(action: () => T): { time: number; result: T } {
  const start = performance.now();
  const result = action();
  return { time: performance.now() - start, result };
}

const FIXED_SECRET = drawInput(true).secretKey.subarray(96, 864);
const CONTROL = 'control: fromBytes, then a comparison that stops early';

const OPERATIONS: Record<string, (input: Input) => { time: number; attempts?: number }> = {
  fromBytes: ({ secretKey }) => timed(() => api.SigningKey.fromBytes(secretKey)),
  toBytes({ secretKey }) {
    const key = api.SigningKey.fromBytes(secretKey);
    return timed(() => key.toBytes());
  },
  signMu({ secretKey, mu }) {
    const key = api.SigningKey.fromBytes(secretKey);
    const { time, result } = timed(() => key.signMu(mu));
    const attempts = countAttempts(result, deriveRhoPrime(secretKey, { mu }));
    return { time, attempts: attempts ?? fail('A signature has the wrong mask.') };
  },
  [CONTROL]: ({ secretKey }) =>
    timed(() => {
      api.SigningKey.fromBytes(secretKey);
      return FIXED_SECRET.every((byte, index) => byte === secretKey[96 + index]);
    }),
};

const listTimes = (samples: Sample[]): number[] => samples.map(({ time }) => time);

/** The mean time, and the variance of that mean. */
function estimate(samples: Sample[]): [number, number] {
  const centre = mean(listTimes(samples));
  return [centre, mean(samples.map(({ time }) => (time - centre) ** 2)) / (samples.length - 1)];
}

/** The largest |t| of any share. */
function largestT(samples: Sample[]): number {
  const centred = [...new Set(samples.map(({ attempts }) => attempts))].flatMap((attempts) => {
    const alike = samples.filter((sample) => sample.attempts === attempts);
    const centre = median(listTimes(alike));
    return alike.map((sample) => ({ ...sample, time: sample.time - centre }));
  });
  const ts = SHARES.map((share) => {
    const limit = quantile(listTimes(centred), share);
    const of = (fixed: boolean): [number, number] =>
      estimate(centred.filter((sample) => sample.fixed === fixed && sample.time <= limit));
    const [[a, varianceA], [b, varianceB]] = [of(true), of(false)];
    return Math.abs(a - b) / Math.sqrt(varianceA + varianceB);
  });
  return Math.max(...ts);
}

const tests = Object.entries(OPERATIONS).map(([name, measure]) => ({
  name,
  measure,
  samples: [] as Sample[],
}));
// Inputs are made ahead, so that making one does not warm a cache for its class. Batch 0 warms up.
for (let batch = 0; batch <= Math.ceil(count / BATCH); batch++) {
  const inputs = Array.from({ length: BATCH }, () => drawInput(randomInt(2) === 0));
  for (const { measure, samples } of tests) {
    // Each class passes through the same memory, whatever the allocator made of its inputs.
    const secretKey = new Uint8Array(api.lengths.secretKey);
    for (const input of inputs) {
      secretKey.set(input.secretKey);
      const { time, attempts = 0 } = measure({ ...input, secretKey });
      if (batch > 0) samples.push({ fixed: input.fixed, time, attempts });
    }
  }
}

console.log(`The ${api.backend()} back end. A |t| above ${THRESHOLD} is a leak.\n`);
for (const { name, samples } of tests) {
  const t = largestT(samples);
  const passed = name === CONTROL ? t > THRESHOLD : t <= THRESHOLD;
  const figures = `|t| = ${t.toFixed(1).padStart(5)} over ${samples.length} samples`;
  console.log(`${passed ? 'ok    ' : 'FAILED'} ${figures}: ${name}`);
  if (!passed) process.exitCode = 1;
}
