/** `npm run bench:kernels`: the workloads of `crate/bench` in each wasm build, by turns. */

import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { setFlagsFromString } from 'node:v8';
import { prepare, withEnv } from '../scripts/lib/shell.js';
import { needRust, WASM_TARGET } from '../scripts/lib/toolchain.js';
import {
  cargoEnv,
  RELAXED_SIMD_FLAGS,
  WASM_BUILDS,
  type WasmBuild,
} from '../scripts/lib/wasm-builds.js';
import { command, machine, positiveOption, print } from './command.js';

const USAGE = `npm run bench:kernels -- [options]

  --seconds N  how long to time each workload (default: 2)
  --json       prints JSON`;

const STACK_KIB = 1024;
/** A batch lasts at least this long. Short batches let the best of them miss all disturbances. */
const BATCH_MS = 0.2;

/** The exports of `crate/bench/src/wasm.rs`. */
interface Workloads {
  memory: WebAssembly.Memory;
  count(): number;
  name_at(index: number): number;
  name_length(index: number): number;
  pin_kernel(index: number): void;
  run(index: number, calls: number): number;
}

/** The columns: each build, and `simd128` once for each of its two Poseidon kernels. */
const COLUMNS = WASM_BUILDS.flatMap(
  (build): { name: string; build: WasmBuild; kernel?: number }[] =>
    build === 'simd128'
      ? ['float', 'integer'].map((name, kernel) => ({ name: `${build}-${name}`, build, kernel }))
      : [{ name: build, build }],
);

function load({ build, kernel }: (typeof COLUMNS)[number]): Workloads {
  const env = cargoEnv(build, STACK_KIB);
  const args = [
    'build',
    '--locked',
    '--profile=wasm',
    '-p',
    'zkdilithium-bench',
    `--target=${WASM_TARGET}`,
  ];
  prepare('cargo', args, withEnv(env));
  const bytes = readFileSync(`${env.CARGO_TARGET_DIR}/${WASM_TARGET}/wasm/zkdilithium_bench.wasm`);
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes));
  const workloads = exports as unknown as Workloads;
  if (kernel !== undefined) workloads.pin_kernel(kernel);
  return workloads;
}

function readName({ memory, name_at, name_length }: Workloads, index: number): string {
  return new TextDecoder().decode(
    new Uint8Array(memory.buffer, name_at(index), name_length(index)),
  );
}

/** For each build, the microseconds that one item takes in its best batch. */
function time(builds: readonly Workloads[], index: number, seconds: number): number[] {
  const cells = builds.map(({ run }) => ({ run, calls: 1, best: Number.POSITIVE_INFINITY }));
  for (const end = performance.now() + seconds * 1000; performance.now() < end; ) {
    for (const cell of cells) {
      const start = performance.now();
      const items = cell.run(index, cell.calls);
      const ms = performance.now() - start;
      if (ms < BATCH_MS) cell.calls *= 2;
      else cell.best = Math.min(cell.best, (ms * 1000) / items);
    }
  }
  return cells.map(({ best }) => best);
}

await command(USAGE, async () => {
  const { values } = parseArgs({
    options: {
      seconds: { type: 'string', default: '2' },
      json: { type: 'boolean', default: false },
    },
  });
  const seconds = positiveOption('seconds', values.seconds);
  needRust(WASM_TARGET);
  for (const flag of RELAXED_SIMD_FLAGS) setFlagsFromString(flag);
  const builds = COLUMNS.map(load);
  const names = COLUMNS.map(({ name }) => name);
  const first = builds[0] as Workloads;
  const results = Array.from({ length: first.count() }, (_, index) => ({
    name: readName(first, index),
    microseconds: time(builds, index, seconds),
  }));

  const line = (name: string, cells: readonly string[]): string =>
    name.padEnd(36) + cells.map((cell) => cell.padStart(17)).join('');
  const rows = results.map(({ name, microseconds }) =>
    line(
      name,
      microseconds.map((us) => us.toFixed(2)),
    ),
  );
  const report = { machine: machine(), node: process.version, builds: names, results };
  print(values.json, report, [
    `${report.machine}, Node ${report.node}`,
    [line('µs an item, best batch', names), ...rows].join('\n'),
  ]);
});
