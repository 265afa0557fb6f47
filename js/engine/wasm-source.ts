/** The forms in which the package carries a wasm build. */

/** A build as its difference from another, with which it shares most of its bytes. */
export interface Patch {
  /** The other build, in base64. */
  base: string;
  /** The bytes that it lacks, in base64. */
  fresh: string;
  /** Repeated: how many fresh bytes to take, then the start and the length of a piece of `base`. */
  steps: readonly number[];
}

/** Base64, a patch, or a compiled module for Workers, which may not compile bytes. */
export type Source = string | Patch | WebAssembly.Module;

function fromBase64(base64: string): Uint8Array<ArrayBuffer> {
  const builtIn = (Uint8Array as { fromBase64?: typeof fromBase64 }).fromBase64;
  if (builtIn) return builtIn(base64);
  // The loop below would take a fifth of the time to the first signature in Node 20.
  if (globalThis.Buffer) return globalThis.Buffer.from(base64, 'base64');
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

function applyPatch(patch: Patch): Uint8Array<ArrayBuffer> {
  const [base, fresh, { steps }] = [fromBase64(patch.base), fromBase64(patch.fresh), patch];
  const size = steps.reduce((total, step, i) => (i % 3 === 1 ? total : total + step), 0);
  const bytes = new Uint8Array(size);
  for (let i = 0, at = 0, taken = 0; i < steps.length; i += 3) {
    const [count = 0, start = 0, length = 0] = steps.slice(i, i + 3);
    bytes.set(fresh.subarray(taken, taken + count), at);
    bytes.set(base.subarray(start, start + length), at + count);
    taken += count;
    at += count + length;
  }
  return bytes;
}

export function compile(source: Source): WebAssembly.Module {
  if (typeof source === 'string') return new WebAssembly.Module(fromBase64(source));
  return 'steps' in source ? new WebAssembly.Module(applyPatch(source)) : source;
}
