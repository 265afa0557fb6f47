/**
 * Runs the Rust suite, and the vectors through the addon, on the `neon` back end: directly on an
 * Arm machine, and elsewhere under QEMU, with and without the SHA3 extension.
 */

import { join } from 'node:path';
import { armNodeRoot } from './lib/arm-node.js';
import { fail, output, run } from './lib/shell.js';
import { needPrograms } from './lib/system.js';
import { ARM_TARGET, needArmLinker, needRust } from './lib/toolchain.js';

const VECTORS = 'test/aarch64/vectors.mjs';

/** QEMU's processors, and whether each has the SHA3 extension. */
const PROCESSORS = { 'cortex-a72': false, max: true };

const TOO_SLOW_TO_EMULATE = [
  'accumulated::test::to_1000',
  'exactness::test::reduction_of_every_residue',
  'exactness::test::inversion_of_every_element',
  'exactness::test::s_box_of_every_element',
  'exactness::test::decompose_of_every_element',
  'exactness::test::every_single_bit_change_is_rejected',
];

function buildAddon(...args: string[]): void {
  run(process.execPath, ['--import=tsx', 'scripts/build-native.ts', ...args]);
}

/** Runs the suite, makes sure that it ran on `neon`, and tells if it found the SHA3 extension. */
function rustSuite(cargoFlags: string[], leftOut: string[]): boolean {
  const common = ['--release', '--locked', '--package=zkdilithium', '--test=suite'];
  const suite = ['test', ...common, ...cargoFlags, '--', '--exact'];
  run('cargo', [...suite, ...leftOut.map((name) => `--skip=${name}`)]);
  const report = output('cargo', [...suite, '--nocapture', 'api::test::backends']) ?? '';
  const sha3 = /SHA3 extension: (true|false)/.exec(report)?.[1];
  if (!sha3 || !/back end: .*neon/i.test(report)) fail(`The suite did not run on neon:\n${report}`);
  return sha3 === 'true';
}

function passed(where: string, sha3: boolean): string {
  const extension = `${sha3 ? 'with' : 'without'} the SHA3 extension`;
  return `neon passed the Rust suite and the addon's vectors on ${where}, ${extension}.`;
}

function directly(): string[] {
  needRust();
  buildAddon();
  const sha3 = rustSuite([], []);
  run(process.execPath, [VECTORS]);
  return [passed('this machine', sha3)];
}

function emulated(): string[] {
  needArmLinker();
  needPrograms({ 'qemu-aarch64': 'qemu-user' });
  const root = armNodeRoot();
  buildAddon('--target', ARM_TARGET);
  const lines = Object.entries(PROCESSORS).map(([processor, sha3]) => {
    const qemu = ['-L', root, '-cpu', processor];
    const runner = `target.${ARM_TARGET}.runner=${JSON.stringify(['qemu-aarch64', ...qemu])}`;
    if (rustSuite([`--target=${ARM_TARGET}`, `--config=${runner}`], TOO_SLOW_TO_EMULATE) !== sha3) {
      fail(`On ${processor}, the suite should ${sha3 ? '' : 'not '}find the SHA3 extension.`);
    }
    run('qemu-aarch64', [...qemu, join(root, 'usr/bin/node'), VECTORS]);
    return passed(`QEMU's ${processor}`, sha3);
  });
  return [
    ...lines,
    'Left out, as too slow to emulate:',
    ...TOO_SLOW_TO_EMULATE.map((n) => `  ${n}`),
  ];
}

console.log(['', ...(process.arch === 'arm64' ? directly() : emulated())].join('\n'));
