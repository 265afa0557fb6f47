/** The build supplies this module: the address of `prover-worker.ts`, once it is bundled. */
declare module 'prover-worker-url' {
  const url: string;
  export default url;
}
