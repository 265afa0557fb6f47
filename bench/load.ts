/**
 * Runs the package hard, and fails unless memory stays flat and time stays linear.
 * Options: `--scale 0.01` for a hundredth of the work, `--native`, `--backend NAME` for the signer,
 * `--credentials` for only their part, and `--tokens` for only an origin's redemptions on each store.
 */

import { randomBytes } from 'node:crypto';
import { createRequire } from 'node:module';
import { parseArgs } from 'node:util';
import type { Api, BackendName } from 'zkdilithium';
import { addonName } from '../js/engine/addon-name.js';
import { Op } from '../js/wasm/abi.js';
import { fail } from '../scripts/lib/shell.js';
import { trapAt, watchAddon, watchWasm } from './instruments/cores.js';
import { MIB, measureGrowth } from './instruments/memory.js';
import { loadProofs } from './load-proofs.js';
import { loadTokens } from './load-tokens.js';

const { values } = parseArgs({
  options: {
    scale: { type: 'string', default: '1' },
    native: { type: 'boolean', default: false },
    backend: { type: 'string' },
    credentials: { type: 'boolean', default: false },
    tokens: { type: 'boolean', default: false },
  },
});
const scale = Number(values.scale);
if (!(scale >= 0.001 && scale <= 1)) fail(`--scale must be from 0.001 to 1, not ${values.scale}`);

function report(passed: boolean, text: string): void {
  console.log(`${passed ? 'ok    ' : 'FAILED'} ${text}`);
  if (!passed) process.exitCode = 1;
}

async function loadCredentials(): Promise<void> {
  const name = values.native ? 'zkdilithium/credentials/native' : 'zkdilithium/credentials';
  if (!values.tokens) await loadProofs(await import(name), scale, report);
  await loadTokens(await import(name), scale, report);
}

if (values.credentials || values.tokens) {
  await loadCredentials();
  process.exit();
}

const require = createRequire(import.meta.url);
const entry: Api = await import(values.native ? 'zkdilithium/native' : 'zkdilithium');
const cores = values.native
  ? watchAddon(require(`../native/${addonName(process.platform, process.arch)}`))
  : watchWasm();
const api = entry.withBackend((values.backend as BackendName | undefined) ?? entry.backend());

const message = new Uint8Array(4);
const { publicKey, secretKey } = api.keygen();
const key = api.SigningKey.fromBytes(secretKey);
const signature = key.sign(message);
const numbered = (index: number): ArrayBuffer => Uint32Array.of(index).buffer;
const coreSize = (): number => cores.memories.reduce((sum, memory) => sum + memory().length, 0);
const startingSize = coreSize();

/** Runs `step`, which tells whether its call gave the right answer, in a loop that never yields. */
function load(name: string, count: number, step: (index: number) => boolean, flat = true): void {
  let wrong = 0;
  const { live, resident } = measureGrowth(count, (index) => {
    if (!step(index)) wrong++;
  });
  // Garbage that waits for the collector is resident too, so that limit is the looser one.
  const isFlat = live < 2 * MIB && resident < 128 * MIB && coreSize() === startingSize;
  const inMib = (bytes: number): string => `${(bytes / MIB).toFixed(1)} MiB`;
  report(
    isFlat === flat && wrong === 0,
    `${count.toLocaleString('en')} ${name}: ${wrong} wrong; live memory grew by ${inMib(live)}, resident by ${inMib(resident)}`,
  );
}

function failsWith(kind: string, action: () => unknown): boolean {
  try {
    action();
    return false;
  } catch (error) {
    const { code, name } = error as Error & { code?: string };
    return (code ?? name) === kind;
  }
}

const damagedKey = secretKey.map((byte, index) => (index === 64 ? ~byte : byte));
const outsideField = new Uint8Array(3104).fill(0xff);
const MIXED: ((index: number) => boolean)[] = [
  () => api.verify(signature, message, publicKey),
  () => failsWith('TypeError', () => api.sign('text' as never, secretKey)),
  (index) => api.verify(key.sign(numbered(index)), numbered(index), publicKey),
  () => failsWith('RangeError', () => api.sign(secretKey, message)),
  (index) => !api.verify(randomBytes(2339 + (index % 3)), message, publicKey),
  () => failsWith('INVALID_KEY', () => api.sign(message, damagedKey)),
  () => api.keygen().secretKey.length === secretKey.length,
  () => failsWith('INVALID_KEY', () => api.verify(signature, message, outsideField)),
  () => key.verifyingKey.verifyBatch([{ signature, message }])[0] === true,
  () => failsWith('INVALID_MU', () => key.signMu(outsideField.subarray(0, 72))),
];

const newKey = (index: number): object =>
  index % 2 ? api.SigningKey.generate() : api.VerifyingKey.fromBytes(publicKey);

function longMessages(): void {
  const bytes = randomBytes(64 * MIB + 1);
  const sizes = [1, 10, 64].map((mib) => Math.round(mib * MIB * Math.max(scale, 1 / 16)));
  const best = sizes.map(() => Number.POSITIVE_INFINITY);
  let valid = true;
  for (let round = 0; round < 3; round++) {
    for (const [index, size] of sizes.entries()) {
      const [long, start] = [bytes.subarray(0, size), performance.now()];
      valid &&= api.verify(api.sign(long, secretKey), long, publicKey);
      best[index] = Math.min(best[index] as number, ((performance.now() - start) * MIB) / size);
    }
  }
  const rates = sizes.map((size, index) => `${size / MIB} MiB at ${best[index]?.toFixed(0)}`);
  report(
    valid && Math.max(...best) < 2 * Math.min(...best) && coreSize() === startingSize,
    `sign and verify ${rates.join(', ')} ms a MiB; the core's memory went from ${startingSize} to ${coreSize()} bytes`,
  );

  let operations = 0;
  cores.intercept = (run, op, argument) => {
    operations++;
    return run(op, argument);
  };
  const refused = failsWith('RangeError', () => api.sign(bytes, secretKey));
  report(refused && operations === 0, '64 MiB and one byte is refused before the core runs');
}

const scaled = (count: number): number => Math.round(count * scale);
console.log(`The ${api.backend()} back end, at scale ${scale}\n`);
load('signatures', scaled(100_000), (index) =>
  key.verifyingKey.verify(api.sign(numbered(index), secretKey), numbered(index)),
);
load('good and bad calls', scaled(1_000_000), (i) => MIXED[i % MIXED.length]?.(i) === true);
load('keys that nobody frees', scaled(2_000_000), (index) => Boolean(newKey(index)));
const kept: object[] = [];
load('keys that are kept, a control that must grow', 1000, (i) => kept.push(newKey(i)) > 0, false);
longMessages();

trapAt(cores, Op.Sign);
const trapped = failsWith('INTERNAL', () => key.sign(message));
report(
  trapped && Buffer.compare(key.sign(message), signature) === 0,
  'after a forced trap, the next signature is right',
);

cores.restore();
await loadCredentials();
