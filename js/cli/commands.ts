/** The three commands. What they tell the user goes to standard error. */

import { lengths } from '../shared/lengths.js';
import { readBytes, readJwk } from '../shared/saved-keys.js';
import type { Api, SigningKey, VerifyingKey } from '../shared/types.js';
import { type Job, STANDARD } from './arguments.js';
import { checkSeparate, load, openInput, statInput } from './input.js';
import { describePath, withLabel } from './labels.js';
import { createAll } from './output.js';
import { withProgress } from './progress.js';
import { checkSignaturePath, saveSignature } from './signature-file.js';

export type Keys = Pick<Api, 'SigningKey' | 'VerifyingKey'>;

/** Prints a line. A file's name may hold control characters, which a terminal would obey. */
export function tell(line: string): void {
  console.error(line.replace(/\p{Cc}/gu, (control) => (control === '\n' ? ' ' : '?')));
}

function readSigningKey({ SigningKey }: Keys, saved: Uint8Array): SigningKey {
  const jwk = readJwk(saved, 'secretKey');
  if (jwk) return SigningKey.fromJwk(jwk);
  const { bytes } = readBytes(saved, 'secretKey', 'seed');
  return bytes.length === lengths.seed ? SigningKey.fromSeed(bytes) : SigningKey.fromBytes(bytes);
}

function readVerifyingKey({ VerifyingKey }: Keys, saved: Uint8Array): VerifyingKey {
  const jwk = readJwk(saved, 'publicKey');
  if (jwk) return VerifyingKey.fromJwk(jwk);
  return VerifyingKey.fromBytes(readBytes(saved, 'publicKey').bytes);
}

type StreamCall<T> = (
  source: AsyncIterable<Uint8Array>,
  options: { context: Uint8Array; onProgress: (bytes: number) => void },
) => Promise<T>;

/** Passes the job's file to a streaming call. */
function streamFile<T>(verb: string, { file, context }: Job, call: StreamCall<T>): Promise<T> {
  return withLabel(describePath(file), () =>
    withProgress(verb, statInput(file), (onProgress) =>
      call(openInput(file), { context, onProgress }),
    ),
  );
}

export async function keygen(keys: Keys, name: string): Promise<void> {
  const key = keys.SigningKey.generate();
  const formatJwk = (jwk: object): string => `${JSON.stringify(jwk, null, 2)}\n`;
  await createAll([
    { path: `${name}.key`, text: formatJwk(key.toJwk()), mode: 0o600 },
    { path: `${name}.pub`, text: formatJwk(key.verifyingKey.toJwk()), mode: 0o644 },
  ]);
  tell(`Wrote ${name}.key, which must stay secret, and ${name}.pub.`);
}

export async function sign(keys: Keys, job: Job): Promise<void> {
  await checkSeparate([job.key, job.file]);
  const key = await load(job.key, (saved) => readSigningKey(keys, saved));
  await checkSignaturePath(job);
  const signature = await streamFile('Signing', job, (source, options) =>
    key.signStream(source, options),
  );
  await saveSignature(job, signature);
  if (job.signature !== STANDARD) tell(`Wrote ${job.signature}.`);
}

/** Resolves to whether the signature is valid. */
export async function verify(keys: Keys, job: Job): Promise<boolean> {
  // A mistyped FILE has no signature either. In this order, the error names the former.
  await checkSeparate([job.key, job.file, job.signature]);
  const key = await load(job.key, (saved) => readVerifyingKey(keys, saved));
  const { bytes } = await load(job.signature, (saved) => readBytes(saved, 'signature'));
  const valid = await streamFile('Verifying', job, (source, options) =>
    key.verifyStream(bytes, source, options),
  );
  const context = job.context.length > 0 ? 'in this context' : 'with no --context';
  const verdict = valid ? 'valid' : `NOT valid for this content and key, ${context}`;
  tell(`${describePath(job.file)}: the signature is ${verdict}.`);
  return valid;
}
