/** The back ends that must work on this machine, worked out without asking the package. */

import { existsSync, readdirSync, readFileSync } from 'node:fs';

export const WASM_BACKENDS = readdirSync(new URL('../../js/wasm', import.meta.url))
  .filter((file) => file.endsWith('.wasm'))
  .map((file) => file.replace('.wasm', ''));

/** `simd128` on the Poseidon kernel that it does not choose on this processor. */
export const OTHER_KERNEL = process.arch === 'x64' ? 'simd128-float' : 'simd128-integer';

/** Between them, these run every kernel of every wasm build. */
export const WASM_KERNELS = [...WASM_BACKENDS, OTHER_KERNEL];

function hasAvx2() {
  // Only Linux tells; elsewhere, every x86-64 machine in use for development has it.
  if (!existsSync('/proc/cpuinfo')) return true;
  return /^flags.* avx2 /m.test(readFileSync('/proc/cpuinfo', 'utf8'));
}

/** Fastest first. */
export const NATIVE_BACKENDS = [
  ...(process.arch === 'x64' && hasAvx2() ? ['avx2'] : []),
  ...(process.arch === 'arm64' ? ['neon'] : []),
  'scalar',
];

/** `[label, api]` for each back end of the two entries. It throws if one is absent. */
export function everyBackend(wasm, native) {
  return [
    ...WASM_KERNELS.map((name) => [`wasm ${name}`, wasm.withBackend(name)]),
    ...NATIVE_BACKENDS.map((name) => [`native ${name}`, native.withBackend(name)]),
  ];
}
