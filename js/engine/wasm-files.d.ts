/**
 * What the build makes of an imported `.wasm` file. It is hex (`scripts/lib/inline-wasm.ts`), except
 * on edge runtimes, which may not compile bytes. They get a compiled module, or the name of the export
 * condition that leaves this file out (`scripts/lib/edge-wasm.ts`).
 */
type WasmFile = string | WebAssembly.Module | { leftOutOf: string };

declare module '*.wasm' {
  const file: WasmFile;
  export default file;
}
