/** `npm run bench:footprint`: what the package costs in bytes, in memory and to start. */

import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import * as wasm from 'zkdilithium';
import { BROWSERS, type BrowserName, browserVersion } from '../scripts/lib/browsers.js';
import { command, listOption, machine, positiveOption, print } from './command.js';
import { median } from './harness/statistics.js';
import { listBackends } from './harness/subjects.js';
import { digits, table, whole } from './harness/text.js';
import type { Startup } from './probes/startup.js';
import { PROOF_TARGETS, proverDownloads, proverMemoryBytes } from './proof-footprint.js';
import { bundle, bundleProbe, runProbe } from './site.js';
import { MAIN_BROTLI_BYTES, measureSize, type Size } from './size.js';

const RUNTIMES = ['node', ...BROWSERS] as const;

const USAGE = `npm run bench:footprint -- [options]

  --runtimes LIST  where to time the start, of ${RUNTIMES.join(', ')} (default: node,chromium)
  --runs N         fresh processes for each (default: 9)
  --json           prints JSON`;

const TARGETS = { brotliBytes: MAIN_BROTLI_BYTES, memoryBytes: 2 * 2 ** 20, startRatio: 30 };
const TIMES = ['importMs', 'loadMs', 'firstSignatureMs', 'totalMs', 'warmMs'] as const;

function wasmSizes(): Size[] {
  const folder = new URL('../js/wasm/', import.meta.url);
  return readdirSync(folder)
    .filter((name) => name.endsWith('.wasm'))
    .map((name) => measureSize(name, readFileSync(new URL(name, folder))));
}

/** The largest memory of any back end, after a message and a batch that are both far larger. */
function memoryBytes(): number {
  const memories: WebAssembly.Memory[] = [];
  const { Instance } = WebAssembly;
  WebAssembly.Instance = class extends Instance {
    constructor(module: WebAssembly.Module, imports?: WebAssembly.Imports) {
      super(module, imports);
      memories.push(this.exports.memory as WebAssembly.Memory);
    }
  };
  for (const api of listBackends(wasm).values()) {
    const key = api.SigningKey.generate();
    const signature = key.sign(new Uint8Array(TARGETS.memoryBytes));
    const message = new Uint8Array(1);
    key.verifyingKey.verifyBatch(Array.from({ length: 1024 }, () => ({ signature, message })));
  }
  WebAssembly.Instance = Instance;
  if (memories.length === 0) throw new Error('no wasm instance was seen');
  return Math.max(...memories.map(({ buffer }) => buffer.byteLength));
}

async function starter(
  runtime: 'node' | BrowserName,
  main: string,
): Promise<(index: number) => Promise<Startup>> {
  if (runtime !== 'node') {
    const files = { 'probe.js': await bundleProbe('startup-page'), 'zkdilithium.js': main };
    return (index) => runProbe<Startup>(runtime, files, index, 120);
  }
  // A file inside the package, so that it finds the package by name.
  const probe = 'target/startup-probe.mjs';
  mkdirSync('target', { recursive: true });
  writeFileSync(probe, await bundleProbe('startup-node'));
  return async (index) =>
    JSON.parse(execFileSync(process.execPath, [probe, `${index}`], { encoding: 'utf8' }));
}

/** The median of each time. Every run signs another message first. */
async function timeStarts(runtime: 'node' | BrowserName, main: string, count: number) {
  const name = runtime === 'node' ? `Node ${process.versions.node}` : browserVersion(runtime);
  console.error(`Starting ${name} ${count} times…`);
  const start = await starter(runtime, main);
  const runs: Startup[] = [];
  for (let index = 0; index < count; index++) runs.push(await start(index));
  const entries = TIMES.map((time) => [time, median(runs.map((run) => run[time]))]);
  const times = Object.fromEntries(entries) as Record<(typeof TIMES)[number], number>;
  const ratio = times.totalMs / times.warmMs;
  return { runtime: name, backend: runs[0]?.backend ?? '', ...times, ratio, runs };
}

const against = (value: number, target: number): string =>
  `${value <= target ? 'within' : 'OVER'} ${whole(target)}`;

const formatSize = (
  { name, bytes, gzippedBytes, brotliBytes }: Size,
  target?: number,
): string[] => [
  name,
  ...[bytes, gzippedBytes, brotliBytes].map(whole),
  target ? against(brotliBytes, target) : '',
];

const formatMemory = (name: string, bytes: number, target: number): string[] => [
  name,
  whole(bytes),
  '',
  '',
  against(bytes, target),
];

await command(USAGE, async () => {
  const { values } = parseArgs({
    options: {
      runtimes: { type: 'string', default: 'node,chromium' },
      runs: { type: 'string', default: '9' },
      json: { type: 'boolean', default: false },
    },
  });
  const runtimes = listOption('runtimes', values.runtimes, RUNTIMES);
  const count = Math.ceil(positiveOption('runs', values.runs));

  const main = await bundle(import.meta.resolve('zkdilithium'));
  const entry = measureSize('main entry, minified', Buffer.from(main));
  const builds = wasmSizes();
  const memory = memoryBytes();
  const downloads = await proverDownloads();
  const prover = { targets: PROOF_TARGETS, downloads, memoryBytes: await proverMemoryBytes() };
  const starts = [];
  for (const runtime of runtimes) starts.push(await timeStarts(runtime, main, count));

  const report = {
    targets: TARGETS,
    sizes: [entry, ...builds],
    memoryBytes: memory,
    prover,
    starts,
  };
  print(values.json, { machine: machine(), ...report }, [
    machine(),
    table([
      ['', 'bytes', 'gzipped', 'Brotli', 'target'],
      formatSize(entry, TARGETS.brotliBytes),
      ...builds.map((size) => formatSize(size)),
      formatMemory('wasm memory', memory, TARGETS.memoryBytes),
      ...downloads.map((size) => formatSize(size, PROOF_TARGETS.brotliBytes)),
      formatMemory("the prover's wasm memory", prover.memoryBytes, PROOF_TARGETS.memoryBytes),
    ]),
    table(
      [
        ['ms', '', 'import', 'load', 'first signature', 'total', 'warm', 'ratio', 'target'],
        ...starts.map((start) => [
          ...[start.runtime, start.backend, ...TIMES.map((time) => digits(start[time]))],
          ...[`${digits(start.ratio)}×`, against(start.ratio, TARGETS.startRatio)],
        ]),
      ],
      2,
    ),
    `Each time is the median of ${count} fresh processes. Ratio: the total over a warm signature.`,
  ]);
});
