/** Base64, or a compiled module in the build for Workers, which may not compile bytes. */
declare module '*.wasm' {
  const source: string | WebAssembly.Module;
  export default source;
}
