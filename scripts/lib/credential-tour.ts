/** The second half of `npm start`. */

import {
  CredentialIssuer,
  loadProver,
  requestCredential,
  verifyPresentation,
} from 'zkdilithium/credentials';
import { fail } from './shell.js';

const RUNS = 7;

const random = (): Uint8Array => crypto.getRandomValues(new Uint8Array(32));

/** Prints how long `operation` takes the first time and as a median, and gives its last result. */
async function timed<T>(name: string, operation: () => Promise<T>): Promise<T> {
  const times: number[] = [];
  let result: T;
  do {
    const start = performance.now();
    result = await operation();
    times.push(performance.now() - start);
  } while (times.length < RUNS);
  const [first, median] = [times[0], times.sort((a, b) => a - b)[RUNS >> 1]];
  console.log(`${name.padEnd(8)}${median?.toFixed(1)} ms (the first, ${first?.toFixed(1)} ms)`);
  return result;
}

export async function showCredential(): Promise<void> {
  console.log(`\nA credential on the ${await loadProver()} back end, median of ${RUNS} calls\n`);
  const issuer = CredentialIssuer.fromSeed(random(), { born: 'date', country: 'text' });
  const credential = await timed('issue', async () => {
    const { request, finalize } = await requestCredential(issuer.info);
    return finalize(await issuer.issue(request, { born: '1990-05-17', country: 'NZ' }));
  });

  const bounds = { born: { max: '2008-12-25' } };
  const policy = { audience: 'shop.example', nonce: random(), show: ['country'], bounds };
  const presentation = await timed('present', () => credential.present(policy));
  const verdict = await timed('verify', () =>
    verifyPresentation(presentation, issuer.info, policy),
  );
  const replay = await verifyPresentation(presentation, issuer.info, {
    ...policy,
    nonce: random(),
  });
  if (!verdict.ok || replay.ok) fail('A presentation got a wrong verdict.');
  console.log(
    `\nThe verifier learns ${JSON.stringify(verdict.attributes)}, and that the holder was born by ${bounds.born.max}.`,
  );
  console.log('The same presentation fails for another nonce.');
  console.log(
    `Bytes: credential ${credential.toBytes().length}, presentation ${presentation.length}.`,
  );
}
