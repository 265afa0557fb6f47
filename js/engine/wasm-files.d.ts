/** The build decides how each file is carried: see `scripts/lib/inline-wasm.ts`. */
declare module '*.wasm' {
  const source: import('./wasm-source.js').Source;
  export default source;
}
