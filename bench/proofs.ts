/** The credential rows of `npm run bench`. */

import * as wasm from 'zkdilithium/credentials';
import {
  measureProofs,
  type ProofLap,
  type ProofResult,
  type ProofSubject,
  proofSubject,
} from './harness/proofs.js';
import { PEER, type Peer, startPeer } from './peer.js';

/** In these two requests, the checksum is the size of the proof. */
function peerSubject(peer: Peer): ProofSubject {
  async function runLap(request: 'present' | 'check', round: number): Promise<ProofLap> {
    const [{ ms = 0, checksum = '' } = {}] = await peer.task(request).run(round, 1);
    const bytes = Number.parseInt(checksum, 16);
    if (bytes > 0) return { ms, bytes };
    throw new Error(`the peer's "${request}" failed`);
  }
  return {
    name: PEER,
    present: (round) => runLap('present', round),
    verify: (round) => runLap('check', round),
  };
}

/**
 * Times the prover of each entry, on the back end that the entry chooses.
 * @param names - The subjects that were asked for.
 * @param peerCommand - Starts the baseline.
 */
export async function timeProofs(
  names: readonly string[],
  rounds: number,
  peerCommand: string | undefined,
): Promise<ProofResult[]> {
  const entries = new Map<string, typeof wasm>([[await wasm.loadProver(), wasm]]);
  if (names.some((name) => name.startsWith('native-'))) {
    const native = await import('zkdilithium/credentials/native');
    entries.set(`native-${await native.loadProver()}`, native);
  }
  const subjects: ProofSubject[] = [];
  for (const [name, api] of entries) {
    if (names.includes(name)) subjects.push(await proofSubject(name, api));
  }
  if (subjects.length === 0) return [];

  const peer = peerCommand === undefined ? undefined : await startPeer(peerCommand);
  const baseline = peer && peerSubject(peer);
  if (baseline) subjects.push(baseline);
  console.error(`Proving with ${subjects.map(({ name }) => name).join(', ')}…`);
  return measureProofs(subjects, rounds, baseline).finally(peer?.close);
}
