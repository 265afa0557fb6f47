/** The forms in which the package carries a wasm build. */

/** A build as its difference from another, with which it shares most of its bytes. */
export interface Patch {
  /** The other build, in hex. */
  base: string;
  /** The bytes that it lacks, in hex. */
  fresh: string;
  /** The length of the result. */
  size: number;
  /**
   * Repeated: how many fresh bytes to take, then the offset and the length of a piece of `base`. An
   * offset of 0 is the place that follows the last piece, after a gap as long as the fresh bytes.
   */
  steps: readonly number[];
}

/** Stands for a wasm build that is not shipped under an export condition. */
interface LeftOut {
  leftOutOf: string;
}

/** Hex, a patch, or a compiled module for edge runtimes, which may not compile bytes. */
export type Source = string | Patch | WebAssembly.Module | LeftOut;

function fromHex(hex: string): Uint8Array<ArrayBuffer> {
  const builtIn = (Uint8Array as { fromHex?: typeof fromHex }).fromHex;
  if (builtIn) return builtIn(hex);
  // The loop below would take a fifth of the time to the first signature in Node 20.
  if (globalThis.Buffer) return globalThis.Buffer.from(hex, 'hex');
  const bytes = new Uint8Array(hex.length / 2);
  for (let i = 0; i < bytes.length; i++) {
    // A digit's value is the low four bits of its code, plus 9 if it is a letter.
    const high = hex.charCodeAt(2 * i);
    const low = hex.charCodeAt(2 * i + 1);
    bytes[i] = ((high + 9 * (high >> 6)) << 4) | ((low + 9 * (low >> 6)) & 15);
  }
  return bytes;
}

/** The prover's builds are deflated, and then in base64. */
export function fromBase64(base64: string): Uint8Array<ArrayBuffer> {
  const builtIn = (Uint8Array as { fromBase64?: typeof fromBase64 }).fromBase64;
  if (builtIn) return builtIn(base64);
  if (globalThis.Buffer) return globalThis.Buffer.from(base64, 'base64');
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** It runs once, in the interpreter, so it works in one buffer and makes no objects as it goes. */
function applyPatch({ base, fresh, size, steps }: Patch): Uint8Array<ArrayBuffer> {
  const [baseBytes, freshBytes] = [fromHex(base), fromHex(fresh)];
  const bytes = new Uint8Array(size + baseBytes.length + freshBytes.length);
  bytes.set(baseBytes, size);
  bytes.set(freshBytes, size + baseBytes.length);
  for (let i = 0, at = 0, end = size, next = size + baseBytes.length; i < steps.length; i += 3) {
    const count = steps[i] as number;
    const start = end + count + (steps[i + 1] as number);
    const length = steps[i + 2] as number;
    bytes.copyWithin(at, next, next + count);
    bytes.copyWithin(at + count, start, start + length);
    next += count;
    end = start + length;
    at += count + length;
  }
  return bytes.slice(0, size);
}

export function compile(source: Source): WebAssembly.Module {
  if (typeof source === 'string') return new WebAssembly.Module(fromHex(source));
  if ('leftOutOf' in source) throw new Error(`the ${source.leftOutOf} build leaves it out`);
  return 'steps' in source ? new WebAssembly.Module(applyPatch(source)) : source;
}
