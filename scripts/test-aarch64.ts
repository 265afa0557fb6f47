/**
 * Runs the Rust suite, and the vectors through the addon, on the `neon` back end: directly on an
 * Arm machine, and elsewhere under QEMU, with and without the SHA3 extension.
 */

import { join } from 'node:path';
import { needEmulation } from './lib/arm-node.js';
import { type Command, runJobs } from './lib/jobs.js';
import { nativeEnv } from './lib/native.js';
import { THOROUGH } from './lib/rust-tests.js';
import { fail, output, run } from './lib/shell.js';
import { ARM_TARGET, needRust } from './lib/toolchain.js';

const VECTORS = ['test/support/addon-vectors.mjs', 'arm64'];

/** QEMU's processors, and whether each has the SHA3 extension. */
const PROCESSORS = { 'cortex-a72': false, max: true };

/** The extension changes only Keccak, so the second processor runs what depends on that. */
const USES_KECCAK = {
  tests: ['shake', 'expand_', 'samplers', 'key_state', 'context::', 'whole_scheme'],
  vectors: ['context', 'keys'],
};

/** Too slow to emulate. The addon runs the vectors of `sign`, without the SHA3 extension. */
const NOT_EMULATED = [THOROUGH, 'scheme::test::sign', 'accumulated::'];

function buildAddon(...args: string[]): void {
  run(process.execPath, ['--import=tsx', 'scripts/build-native.ts', ...args]);
}

function suite(cargoFlags: string[], testFlags: string[]): Command {
  const common = ['--release', '--locked', '--package=zkdilithium', '--test=suite'];
  return {
    program: 'cargo',
    args: ['test', ...common, ...cargoFlags, '--', ...testFlags],
  };
}

/** Makes sure that the suite runs on `neon`, and tells if it finds the SHA3 extension. */
function findsSha3(cargoFlags: string[]): boolean {
  const { program, args } = suite(cargoFlags, ['--nocapture', 'api::test::backends']);
  const report = output(program, args) ?? '';
  const sha3 = /SHA3 extension: (true|false)/.exec(report)?.[1];
  if (!sha3 || !/back end: .*neon/i.test(report)) fail(`The suite did not run on neon:\n${report}`);
  return sha3 === 'true';
}

function passed(where: string, sha3: boolean, whole = true): string {
  const what = whole ? "the Rust suite and the addon's vectors" : 'the tests that use Keccak';
  return `neon passed ${what} on ${where}, ${sha3 ? 'with' : 'without'} the SHA3 extension.`;
}

async function directly(): Promise<string[]> {
  needRust();
  buildAddon();
  Object.assign(process.env, nativeEnv());
  await runJobs([[suite([], []), { program: process.execPath, args: VECTORS }]]);
  return [passed('this machine', findsSha3([]))];
}

async function emulated(): Promise<string[]> {
  const root = needEmulation();
  buildAddon('--target', ARM_TARGET);
  Object.assign(process.env, nativeEnv(ARM_TARGET));
  const qemu = (processor: string): string[] => ['-L', root, '-cpu', processor];
  const cargoFlags = (processor: string): string[] => [
    `--target=${ARM_TARGET}`,
    `--config=target.${ARM_TARGET}.runner=${JSON.stringify(['qemu-aarch64', ...qemu(processor)])}`,
  ];
  const skips = NOT_EMULATED.map((name) => `--skip=${name}`);
  await runJobs(
    Object.entries(PROCESSORS).map(([processor, sha3]) => {
      const { tests, vectors } = sha3 ? USES_KECCAK : { tests: skips, vectors: [] };
      const node = [...qemu(processor), join(root, 'usr/bin/node'), ...VECTORS, ...vectors];
      return [suite(cargoFlags(processor), tests), { program: 'qemu-aarch64', args: node }];
    }),
  );
  const lines = Object.entries(PROCESSORS).map(([processor, sha3]) => {
    if (findsSha3(cargoFlags(processor)) !== sha3) {
      fail(`On ${processor}, the suite should ${sha3 ? '' : 'not '}find the SHA3 extension.`);
    }
    return passed(`QEMU's ${processor}`, sha3, !sha3);
  });
  return [
    ...lines,
    `Left out, as too slow to emulate: the tests that match ${NOT_EMULATED.join(', ')}.`,
  ];
}

console.log(['', ...(await (process.arch === 'arm64' ? directly() : emulated()))].join('\n'));
