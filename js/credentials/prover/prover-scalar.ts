/** A file of its own, so that a page fetches this build only if it uses it. */
export { default } from '../../wasm/prover/scalar.wasm';
