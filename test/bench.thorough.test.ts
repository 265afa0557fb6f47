import { spawnSync } from 'node:child_process';
import { afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import * as wasm from 'zkdilithium';
import { measure } from '../bench/harness/measure.js';
import { proofText } from '../bench/harness/proofs.js';
import { median, quantile } from '../bench/harness/statistics.js';
import { listBackends, zkDilithiumSubject } from '../bench/harness/subjects.js';
import { measurementText } from '../bench/harness/text.js';
import { overheads } from '../bench/harness/tokens.js';
import { checksum, verdictChecksum } from '../bench/harness/workload.js';
import { startPeer } from '../bench/peer.js';
import { WASM_BACKENDS } from './support/backends.js';

const ONCE = { seconds: 0, leastPasses: 1 };
const peerCommand = (fault = '') => `"${process.execPath}" test/support/bench-peer.mjs ${fault}`;

/** A subject that does no work, and claims `msOf(index, visit)` for each visit to an input. */
function claiming(name, msOf, log = []) {
  const visits = new Map();
  const lap = (index) => {
    visits.set(index, (visits.get(index) ?? 0) + 1);
    return { ms: msOf(index, visits.get(index)), checksum: `${index}` };
  };
  const run = async (first, count) => {
    log.push({ name, first, count });
    return Array.from({ length: count }, (_, call) => lap((first + call) % 256));
  };
  return { name, scheme: 'claimed', tasks: { sign: { inputsPerCall: 1, run } } };
}

function bench(...args) {
  const options = { encoding: 'utf8' };
  return spawnSync(process.execPath, ['--import=tsx', 'bench/cli.ts', ...args], options);
}

describe('the harness', () => {
  test('has the checksum FNV-1a', () => {
    expect(checksum(new Uint8Array(0))).toBe('811c9dc5');
    expect(checksum(new TextEncoder().encode('foobar'))).toBe('bf9cf968');
    expect([true, false].map(verdictChecksum)).toEqual(['040c5b8c', '050c5d1f']);
  });

  test('takes quantiles by rank', () => {
    const values = Array.from({ length: 200 }, (_, index) => 200 - index);
    expect([0, 0.5, 0.99, 1].map((share) => quantile(values, share))).toEqual([1, 100, 198, 200]);
    expect([median([9, 1, 2]), median([9, 1, 2, 4])]).toEqual([2, 3]);
  });

  test('keeps slow inputs in the mean, and slow passes out of it', async () => {
    // Two of three visits to an input are disturbed.
    const subject = claiming('a', (index, visit) => (index + 10) * (visit % 3 ? 2 : 1));
    const { passes, results } = await measure([subject], ['sign'], { seconds: 0, leastPasses: 3 });
    expect(passes).toBe(3);
    expect(results).toMatchObject([
      { meanMs: 137.5, spread: 1, messages: { p50Ms: 137, p99Ms: 263 } },
    ]);
  });

  test('warms up for as long as a subject gets faster', async () => {
    const tiering = claiming('a', (_, visit) => 10 * Math.max(1, 2 ** (10 - visit)));
    const fixed = (await measure([tiering], ['sign'], ONCE)).results[0].messages.eachMs;
    expect(fixed[0]).toBe(10);
  });

  test('gives subjects turns of equal length, all through a pass', async () => {
    const log = [];
    const subjects = [claiming('fast', () => 0.25, log), claiming('slow', () => 1, log)];
    const onProgress = ({ phase }) => phase === 'warm-up' || log.push('turn');
    await measure(subjects, ['sign'], { ...ONCE, onProgress });
    const turns = log.filter((_, index) => log[index + 1] === 'turn');
    expect(turns.map(({ name }) => name[0]).join('')).toBe('ssfss'.repeat(16));
    expect(new Set(turns.map(({ name, count }) => `${name} ${count}`))).toEqual(
      new Set(['fast 16', 'slow 4']),
    );
  });

  test('takes the inputs of a very fast subject several times in a batch', async () => {
    const log = [];
    const { results } = await measure([claiming('a', () => 2 ** -8, log)], ['sign'], ONCE);
    expect(log.at(-1)).toMatchObject({ first: 0, count: 1024 });
    expect(results[0].meanMs).toBe(2 ** -8);
  });

  test.each([
    ['a quick machine', () => 0.125, 256],
    ['a slow machine', () => 10, 32],
    ['a machine that slows down after warm-up', (now) => (now < 1500 ? 2 : 12), 256],
  ])('ends a punctual run on time on %s', async (_, callMs, inputs) => {
    // The clock is simulated: only calls move it, and reading it.
    let now = 0;
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 2 ** -10));
    const subjects = ['a', 'b', 'c'].map((name) =>
      claiming(name, () => {
        const ms = callMs(now);
        now += ms;
        return ms;
      }),
    );
    const schedule = { seconds: 5, leastPasses: 3, punctual: true };
    const measured = await measure(subjects, ['sign'], schedule).finally(() => clock.mockRestore());
    expect(now).toBeGreaterThan(4000);
    expect(now).toBeLessThan(5020);
    expect(measured.inputs).toBe(inputs);
    expect(measured.results[0].messages.eachMs).toHaveLength(inputs);
  });

  test('takes an overhead from the inputs in pairs', () => {
    const row = (name, eachMs) => ({ subject: 'a', row: name, messages: { eachMs } });
    // One input is disturbed.
    const results = [row('issue', [2, 9, 50, 3]), row('issue, bare', [1, 8, 5, 2])];
    expect(overheads(results)).toEqual([{ subject: 'a', row: 'issue', overhead: 0.25 }]);
  });

  test('finds every wasm back end', () => {
    expect([...listBackends(wasm).keys()].sort()).toEqual([...WASM_BACKENDS].sort());
  });

  test('refuses a verifier that accepts everything', () => {
    expect(() => zkDilithiumSubject('lax', { ...wasm, verify: () => true })).toThrow(
      'a signature verifies for another message',
    );
  });

  test('refuses a prepared key that signs differently', async () => {
    const oneShot = (message, key) => wasm.sign(message, key, { extraEntropy: new Uint8Array(32) });
    const subject = zkDilithiumSubject('odd', { ...wasm, sign: oneShot });
    await expect(measure([subject], ['sign', 'sign, prepared'], ONCE)).rejects.toThrow(
      /outputs differ on input 0: odd \(sign, prepared\) gives \w{8}, odd \(sign\) gave/,
    );
  });
});

describe('a peer', () => {
  let peer: { close(): void } | undefined;
  afterEach(() => peer?.close());

  test.each([
    ['greeting', 'keygen', 'answers "hello" with "hi", not "scheme NAME"'],
    ['exit', 'keygen', 'ended without answering "keygen 0 8"'],
    ['count', 'keygen', 'not 8 × NANOSECONDS:CHECKSUM'],
    ['field', 'keygen', 'answers "keygen 0 8" with "1.5ms '],
    ['output', 'keygen', 'outputs differ on input 200'],
    ['verdict', 'verify', 'peer (verify) refuses its own signature of input 0'],
  ])('with a wrong %s is refused', async (fault, row, message) => {
    async function run() {
      peer = await startPeer(peerCommand(fault));
      await measure([zkDilithiumSubject('ours', wasm), peer], [row], ONCE);
    }
    await expect(run()).rejects.toThrow(message);
  });

  test('that says nothing is given up', async () => {
    const silent = `"${process.execPath}" -e "process.stdin.resume()"`;
    await expect(startPeer(silent, 100)).rejects.toThrow('has not answered "hello" in 0.1 s');
  });
});

describe('npm run bench', () => {
  // biome-ignore lint/suspicious/noImplicitAnyLet: it is parsed JSON
  let report;
  const result = (subject, row) =>
    report.results.find((r) => r.subject === subject && r.row === row);

  beforeAll(() => {
    const args = ['--subjects=simd128,scalar,noble', '--seconds=1', '--passes=1', '--json'];
    const { status, stdout, stderr } = bench(
      ...args,
      '--rounds=1',
      '--peer',
      peerCommand(),
      '--proof-peer',
      peerCommand(),
    );
    expect(status, stderr).toBe(0);
    report = JSON.parse(stdout);
  });

  test('has every row for each subject that can do it', () => {
    const rows = (name) => report.results.filter((r) => r.subject === name).map((r) => r.row);
    const signer = [
      'keygen',
      'sign',
      'sign, prepared',
      'sign, batch',
      'verify',
      'verify, prepared',
      'verify, batch',
    ];
    expect(rows('simd128')).toEqual([...signer, 'issue', 'issue, bare', 'redeem', 'redeem, bare']);
    expect(rows('scalar')).toEqual(signer);
    expect(rows('noble')).toEqual(['keygen', 'sign', 'verify']);
    expect(rows('peer')).toEqual(['keygen', 'sign', 'verify']);
  });

  test('gives zkDilithium subjects one checksum', () => {
    const [simd128, scalar, noble, peer] = report.subjects.map(({ checksum }) => checksum);
    // The Go port gives this one too.
    expect([simd128, scalar, peer]).toEqual(['825cc34f', '825cc34f', '825cc34f']);
    expect(noble).not.toBe(simd128);
  });

  test('reports the times that the peer claims', () => {
    expect(result('peer', 'keygen')).toMatchObject({ meanMs: 2, perSecond: 500, spread: 0 });
    const { meanMs, messages } = result('peer', 'sign');
    expect(meanMs).toBeCloseTo(12.85);
    expect(messages).toMatchObject({ p50Ms: 12.8, p99Ms: 25.4 });
  });

  test("holds prepared and batch rows against the peer's one-shot row", () => {
    const ours = result('simd128', 'verify, batch').meanMs;
    const ratios = report.ratios.filter(
      (r) => r.subject === 'simd128' && r.row === 'verify, batch',
    );
    expect(ratios).toMatchObject([
      { baseline: 'peer', ratio: 3 / ours },
      { baseline: 'scalar', ratio: result('scalar', 'verify, batch').meanMs / ours },
    ]);
  });

  test('holds Privacy Pass against the bare calls', () => {
    expect(report.overheads).toEqual(
      ['issue', 'redeem'].map((row) => ({ subject: 'simd128', row, overhead: expect.any(Number) })),
    );
  });

  test("holds a credential's rows against the peer's", () => {
    const [present, , verify] = report.proofs;
    const meanBytes = present.meanBytes;
    expect(report.proofs).toMatchObject([
      { subject: 'simd128', row: 'present', ratio: 500 / present.medianMs },
      { subject: 'peer', row: 'present', medianMs: 500, meanBytes: 65_536 },
      { subject: 'simd128', row: 'verify', ratio: 20 / verify.medianMs, meanBytes },
      { subject: 'peer', row: 'verify', medianMs: 20 },
    ]);
    expect(proofText(report.proofs, 1)).toMatch(/^ +peer +500 +500 +65,536$/m);
  });

  test('prints the same figures as text', () => {
    const text = measurementText(report, report.ratios);
    expect(text).toMatch(/^ +peer +12\.[89] +\+0\.0% +78 +12\.8 +25\.4$/m);
    expect(text).toMatch(/^peer +zkDilithium +825cc34f$/m);
  });

  test.each([
    [['--subjects=simd'], "--subjects has 'simd', but here it takes "],
    [['--operations=sing'], "--operations has 'sing'"],
    [['--seconds=soon'], "--seconds must be a number above 0, not 'soon'"],
    [['--subjects=noble', '--operations=issue'], 'no subject has a row for issue'],
    [['--subjects=noble', '--operations=present'], 'no subject has a row for present'],
    [['--fast'], "Unknown option '--fast'"],
    [['--subjects=simd128', '--operations=keygen', '--peer', peerCommand('output')], 'differ'],
  ])('fails on %j', (args, message) => {
    const { status, stdout, stderr } = bench(...args);
    expect(stderr).toContain(message);
    expect([status, stdout]).toEqual([1, '']);
  });
});
