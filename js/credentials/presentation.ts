/**
 * Presenting and verifying. Each checks and copies all of its arguments before it first waits, so a
 * mistake never loads the prover, and a later change to an argument changes no answer.
 */

import { viewBytes } from '../shared/byte-arguments.js';
import type { OwnedBytes } from '../shared/types.js';
import { ofKind } from './brand.js';
import { encodeInfo, readInfo } from './info.js';
import { MAX_PRESENTATION_LENGTH, TAG_LENGTH } from './limits.js';
import { mustMeet, readCounter, readPolicy, SHOWN } from './policy.js';
import type { Prover } from './prover/prover.js';
import { Reader } from './reader.js';
import { readSchema } from './schema.js';
import type { VerifyPresentation } from './types.js';
import { attributesOf, decodeValues, readValues } from './values.js';

export async function presentWith(
  prover: Prover,
  given: unknown,
  policy: unknown,
  options: unknown,
): Promise<OwnedBytes> {
  const usage = 'present(credential, policy, { counter }?)';
  const credential = ofKind(given, 'Credential', 'credential', usage);
  const bytes = credential.toBytes();
  try {
    const attributes = readSchema(credential.info.schema);
    const terms = readPolicy(policy, attributes);
    const counter = readCounter(options, terms);
    mustMeet(terms, readValues(credential.attributes, attributes));
    return await prover.present(bytes, terms, counter);
  } finally {
    bytes.fill(0);
  }
}

export function verifierOf(prover: Prover): VerifyPresentation {
  return async function verifyPresentation(presentation, info, policy) {
    const usage = 'verifyPresentation(presentation, info, policy)';
    const view = viewBytes(presentation, 'presentation', usage);
    const bytes = view.length > MAX_PRESENTATION_LENGTH ? undefined : view.slice();
    const issuer = readInfo(info, usage);
    const terms = readPolicy(policy, issuer.attributes);
    const outcome = bytes ? await prover.verify(bytes, encodeInfo(issuer), terms) : 'malformed';
    if (typeof outcome === 'string') return { ok: false, reason: outcome };

    const reader = new Reader(outcome, "the verifier's answer", 'INTERNAL');
    const tag = reader.take(TAG_LENGTH);
    const shown = issuer.attributes.filter((_, index) => terms.rules[index]?.mode === SHOWN);
    const attributes = attributesOf(decodeValues(reader, shown));
    reader.end();
    // With no scope the tag is random, and counting it would enforce nothing.
    return terms.scope ? { ok: true, attributes, tag } : { ok: true, attributes };
  };
}
