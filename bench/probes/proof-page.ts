/** Proofs in a page that has not seen the package: the first of them, and then warm ones. */

import { measureProofs, type ProofResult, proofSubject } from '../harness/proofs.js';
import { post } from './post.js';

export interface PageProofs {
  /** Milliseconds for each step to the first verdict. The files come over loopback. */
  cold: { issueMs: number; loadMs: number; presentMs: number; verifyMs: number };
  results: ProofResult[];
}

await post(async (rounds: number): Promise<PageProofs> => {
  const start = performance.now();
  const [api, { createProverWorker }] = await Promise.all([
    import('zkdilithium/credentials'),
    import('zkdilithium/credentials/worker'),
  ]);
  const prover = createProverWorker();
  const subject = await proofSubject('', api, prover.present);
  const issued = performance.now();
  const name = await prover.load();
  const loadMs = performance.now() - issued;
  const presentMs = (await subject.present(0)).ms;
  const verifyMs = (await subject.verify(0)).ms;
  const results = await measureProofs([{ ...subject, name }], rounds);
  return { cold: { issueMs: issued - start, loadMs, presentMs, verifyMs }, results };
});
