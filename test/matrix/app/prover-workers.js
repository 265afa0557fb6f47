import * as api from './node_modules/zkdilithium/dist/esm/credentials.js';
import { createProverWorker } from './node_modules/zkdilithium/dist/esm/credentials-worker.js';
import { post } from './post.js';
import { probeCredentials } from './probe-credentials.js';

// A proof on this thread would freeze the page, so each one is counted.
let proofsOnPage = 0;
const { Instance } = WebAssembly;
WebAssembly.Instance = function Counting(module, imports) {
  const { exports } = new Instance(module, imports);
  function present(...args) {
    proofsOnPage++;
    return exports.present(...args);
  }
  return { exports: { ...exports, present } };
};

async function reportOf(options) {
  const prover = createProverWorker(options);
  const refusal = ({ code, message }) => ({ code, message });
  return probeCredentials(api, prover).catch(refusal).finally(prover.close);
}

post(async () => ({
  builtIn: await reportOf(),
  own: await reportOf({ start: () => new Worker('./own-prover-worker.js', { type: 'module' }) }),
  missing: await reportOf({ start: () => new Worker('./missing.js', { type: 'module' }) }),
  proofsOnPage,
  builds: performance
    .getEntriesByType('resource')
    .flatMap(({ name }) => /prover-(simd128|scalar)/.exec(name)?.[1] ?? []),
}));
