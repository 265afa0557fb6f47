/** The three commands. What they tell the user goes to standard error. */

import { lengths } from '../shared/lengths.js';
import type { Api, SigningKey, VerifyingKey } from '../shared/types.js';
import { type Job, STANDARD } from './arguments.js';
import { about, createAll, labelOf, load, overwrites, piecesOf, save, statusOf } from './files.js';
import { withProgress } from './progress.js';
import { readBytes, readJwk } from './reader.js';

export type Keys = Pick<Api, 'SigningKey' | 'VerifyingKey'>;

/** Prints a line. A file's name may hold control characters, which a terminal would obey. */
export function tell(line: string): void {
  console.error(line.replace(/\p{Cc}/gu, (control) => (control === '\n' ? ' ' : '?')));
}

function signingKeyOf({ SigningKey }: Keys, saved: Uint8Array): SigningKey {
  const jwk = readJwk(saved, 'secretKey');
  if (jwk) return SigningKey.fromJwk(jwk);
  const { bytes } = readBytes(saved, 'secretKey', 'seed');
  return bytes.length === lengths.seed ? SigningKey.fromSeed(bytes) : SigningKey.fromBytes(bytes);
}

function verifyingKeyOf({ VerifyingKey }: Keys, saved: Uint8Array): VerifyingKey {
  const jwk = readJwk(saved, 'publicKey');
  if (jwk) return VerifyingKey.fromJwk(jwk);
  return VerifyingKey.fromBytes(readBytes(saved, 'publicKey').bytes);
}

type StreamCall<T> = (
  source: AsyncIterable<Uint8Array>,
  options: { context: Uint8Array; onProgress: (bytes: number) => void },
) => Promise<T>;

/** Passes the job's file to a streaming call. */
function overFile<T>(verb: string, { file, context }: Job, call: StreamCall<T>): Promise<T> {
  return about(labelOf(file), () =>
    withProgress(verb, statusOf(file), (onProgress) =>
      call(piecesOf(file), { context, onProgress }),
    ),
  );
}

export async function keygen(keys: Keys, name: string): Promise<void> {
  const key = keys.SigningKey.generate();
  const textOf = (jwk: object): string => `${JSON.stringify(jwk, null, 2)}\n`;
  await createAll([
    { path: `${name}.key`, text: textOf(key.toJwk()), mode: 0o600 },
    { path: `${name}.pub`, text: textOf(key.verifyingKey.toJwk()), mode: 0o644 },
  ]);
  tell(`Wrote ${name}.key, which must stay secret, and ${name}.pub.`);
}

export async function sign(keys: Keys, job: Job): Promise<void> {
  const key = await load(job.key, (saved) => signingKeyOf(keys, saved));
  for (const input of [job.file, job.key]) {
    if (await about(labelOf(input), () => overwrites(job.signature, input))) {
      throw new Error(`${job.signature}: the signature would overwrite ${labelOf(input)}`);
    }
  }
  const signature = await overFile('Signing', job, (source, options) =>
    key.signStream(source, options),
  );
  await save(job.signature, `${Buffer.from(signature).toString('base64')}\n`);
  if (job.signature !== STANDARD) tell(`Wrote ${job.signature}.`);
}

/** Resolves to whether the signature is valid. */
export async function verify(keys: Keys, job: Job): Promise<boolean> {
  const key = await load(job.key, (saved) => verifyingKeyOf(keys, saved));
  // A mistyped FILE has no signature either, and the error should name the former.
  await about(labelOf(job.file), () => statusOf(job.file));
  const { bytes } = await load(job.signature, (saved) => readBytes(saved, 'signature'));
  const valid = await overFile('Verifying', job, (source, options) =>
    key.verifyStream(bytes, source, options),
  );
  const context = job.context.length > 0 ? 'in this context' : 'with no --context';
  const verdict = valid ? 'valid' : `NOT valid for this content and key, ${context}`;
  tell(`${labelOf(job.file)}: the signature is ${verdict}.`);
  return valid;
}
