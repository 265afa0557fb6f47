/** The shipped wasm as text, one instruction a line, and back. */

import { readFileSync } from 'node:fs';
import loadWabt from 'wabt';

const wabt = await loadWabt();
const FEATURES = { relaxed_simd: true };

export const shipped = (name: string) =>
  readFileSync(new URL(`../../js/wasm/${name}.wasm`, import.meta.url));

export function disassemble(bytes: Uint8Array) {
  const module = wabt.readWasm(bytes, FEATURES);
  // With names in place of indices, a test can add an import.
  module.generateNames();
  module.applyNames();
  return module.toText({});
}

export const assemble = (text: string) => wabt.parseWat('', text, FEATURES).toBinary({}).buffer;

/** The same module, but it calls the import `test.probe(site)` before each call and each loop. */
export function withProbes(bytes: Uint8Array) {
  const text = disassemble(bytes)
    .replace(/^ +(call|loop)\b/gm, (line, _, site) => `i32.const ${site} call $probe\n${line}`)
    .replace('(module', '(module (import "test" "probe" (func $probe (param i32)))');
  return assemble(text);
}

/** Where the stack starts. It grows down from there to address 0. */
export function stackTop(name: string) {
  return Number(/\(global \S+ \(mut i32\) \(i32.const (\d+)/.exec(disassemble(shipped(name)))[1]);
}
