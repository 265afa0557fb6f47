/**
 * `npm run bench:neon`: a simulation, for want of Arm hardware. QEMU records the instructions that
 * a kernel runs, and llvm-mca times them on its models of real cores. The models know no caches and
 * no waits for stores. On an Arm machine, use `npm run bench` and `cargo bench` instead.
 */

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { prepare } from '../scripts/lib/shell.js';
import { needPrograms } from '../scripts/lib/system.js';
import { ARM_TARGET, needArmLinker } from '../scripts/lib/toolchain.js';

const MCA = 'llvm-mca-22';
const CORES = ['neoverse-n1', 'neoverse-v2', 'apple-m1'];
const PROGRAM = `target/${ARM_TARGET}/release/examples/trace`;
const LOG = 'target/trace.log';

/**
 * Each case: its name, back end, workload, how many items it works on, and QEMU's processor.
 * An item is a state for the signer's kernels, a lane for a gate, and a position for the transform.
 */
const CASES = [
  ['Poseidon round, scalar', 'scalar', 'single', 1, 'cortex-a72'],
  ['Poseidon round, NEON, one state', 'neon', 'single', 1, 'cortex-a72'],
  ['Poseidon round, NEON, two states', 'neon', 'batch', 2, 'cortex-a72'],
  ['Keccak-f, scalar', 'scalar', 'keccak', 1, 'cortex-a72'],
  ['Keccak-f, NEON', 'neon', 'keccak', 2, 'cortex-a72'],
  ['Keccak-f, NEON with SHA3', 'neon', 'keccak', 2, 'max'],
  ['S-box gate, scalar', 'scalar', 'gate', 1, 'cortex-a72'],
  ['S-box gate, NEON', 'neon', 'gate', 2, 'cortex-a72'],
  ['Transform, scalar', 'scalar', 'transform', 4, 'cortex-a72'],
  ['Transform, NEON', 'neon', 'transform', 4, 'cortex-a72'],
] as const;

function capture(command: string, args: string[], input = ''): string {
  return execFileSync(command, args, {
    input,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
    stdio: 'pipe',
  });
}

/** Each instruction of the program by its address, and the address of the mark. */
function disassemble(): { code: Map<number, string>; mark: number } {
  const listing = capture('aarch64-linux-gnu-objdump', ['-d', '--no-show-raw-insn', PROGRAM]);
  const lines = [...listing.matchAll(/^ +([0-9a-f]+):\t([^/<\n]*)/gm)];
  return {
    code: new Map(lines.map(([, address, text = '']) => [Number(`0x${address}`), text])),
    mark: Number(`0x${/^([0-9a-f]+) <trace_mark>:/m.exec(listing)?.[1]}`),
  };
}

needArmLinker();
needPrograms({ 'qemu-aarch64': 'qemu-user', [MCA]: 'llvm-22' });
const build = ['rustc', '--release', '--locked', '-p', 'zkdilithium-bench', '--example=trace'];
// A static program at a fixed address, so that the trace and the listing agree.
const fixed = ['-Ctarget-feature=+crt-static', '-Crelocation-model=static'];
prepare('cargo', [...build, `--target=${ARM_TARGET}`, '--', ...fixed]);
const { code, mark } = disassemble();

/** The instructions run between the marks. Jumps are left out: the simulator cannot follow them. */
function trace(processor: string, args: string[]): string[] {
  const flags = ['-cpu', processor, '-singlestep', '-d', 'exec,nochain', '-D', LOG];
  capture('qemu-aarch64', [...flags, PROGRAM, ...args]);
  const steps = [...readFileSync(LOG, 'utf8').matchAll(/\[\w+\/(\w+)\//g)];
  const addresses = steps.map(([, address]) => Number(`0x${address}`));
  return addresses
    .slice(addresses.indexOf(mark), addresses.lastIndexOf(mark))
    .map((address) => code.get(address) ?? '')
    .filter(
      (text) =>
        !/^(b|bl|blr|br|b\.\w+|cbn?z|tbn?z|ret|adrp|dc|mrs|bti|hint|ld\dr?b|st\db|ptrue|whilelo|cntb)\b/.test(
          text,
        ),
    );
}

function cycles(core: string, instructions: readonly string[]): number {
  const flags = [
    '-mtriple=aarch64',
    `-mcpu=${core}`,
    '-mattr=+sha3',
    '-iterations=1',
    '-all-views=0',
    '-summary-view',
  ];
  return Number(/Total Cycles: +(\d+)/.exec(capture(MCA, flags, instructions.join('\n')))?.[1]);
}

const line = (name: string, cells: readonly (string | number)[]): string =>
  name.padEnd(34) + cells.map((cell) => `${cell}`.padStart(14)).join('');

console.log(
  line('Simulated, for each item', ['instructions', 'vector FMA', 'vector spills', ...CORES]),
);
for (const [name, backend, workload, items, processor] of CASES) {
  // The difference between a run of four and a run of two leaves the set-up out.
  const [short = [], long = []] = ['2', '4'].map((count) =>
    trace(processor, [backend, workload, count]),
  );
  const each = (measure: (instructions: string[]) => number): number =>
    Math.round((measure(long) - measure(short)) / 2 / items);
  const counts = [/./, /^fml[as]\tv/, /^(ld|st)\w+\tq.*\[sp/].map((pattern) =>
    each((all) => all.filter((text) => pattern.test(text)).length),
  );
  const times = CORES.map((core) =>
    core === 'neoverse-n1' && processor === 'max' ? 'no SHA3' : each((all) => cycles(core, all)),
  );
  console.log(line(name, [...counts, ...times]));
}
console.log('\nThe last three columns are cycles.');
