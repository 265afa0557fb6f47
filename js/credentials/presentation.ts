/**
 * Presenting and verifying. Each checks and copies all of its arguments before it first waits, so a
 * mistake never loads the prover, and a later change to an argument changes no answer.
 */

import type { Platform } from '../engine/platform.js';
import { viewBytes } from '../shared/byte-arguments.js';
import { ZkDilithiumError } from '../shared/errors.js';
import type { OwnedBytes } from '../shared/types.js';
import { wipeAfter } from '../shared/wipe.js';
import { checkKind } from './brand.js';
import { deriveHolder } from './commitment.js';
import { checkRulesMet } from './eligibility.js';
import { encodeInfo, readInfo } from './info.js';
import {
  MAX_PRESENTATION_LENGTH,
  PRESENTATION_FORMAT,
  SECRET_LENGTH,
  TAG_LENGTH,
} from './limits.js';
import { readCounter, readPolicy } from './policy.js';
import type { Prover } from './prover/prover.js';
import { Reader } from './reader.js';
import { isListed } from './revocation/handles.js';
import type { ListContent } from './revocation/list.js';
import { isShown } from './rules.js';
import type { PresentationFault, VerifyPresentation } from './types.js';
import { decodeValues, readValues, toAttributes } from './values.js';

export type Present = (
  credential: unknown,
  policy: unknown,
  options: unknown,
) => Promise<OwnedBytes>;

/** The secret in a credential's encoding, which follows the version byte. */
export function viewSecret(credential: Uint8Array): Uint8Array {
  return credential.subarray(1, 1 + SECRET_LENGTH);
}

export function createPresenter(platform: Platform, prover: Prover): Present {
  function checkNotRevoked(credential: Uint8Array, { body }: ListContent): void {
    const holder = deriveHolder(platform.best(), viewSecret(credential));
    if (!wipeAfter(holder, () => isListed(body, holder))) return;
    throw new ZkDilithiumError(
      'REVOKED',
      "the credential's holder is on policy.revoked: the issuer has revoked every credential of this secret",
    );
  }

  return async function present(given, givenPolicy, options) {
    const usage = 'present(credential, policy, { counter }?)';
    const credential = checkKind(given, 'Credential', 'credential', usage);
    const bytes = credential.toBytes();
    try {
      const issuer = readInfo(credential.info, usage);
      const policy = readPolicy(givenPolicy, issuer);
      const counter = readCounter(options, policy);
      if (policy.revoked) checkNotRevoked(bytes, policy.revoked);
      checkRulesMet(policy.rules, readValues(credential.attributes, issuer.attributes));
      return await prover.present(bytes, policy, counter);
    } finally {
      bytes.fill(0);
    }
  };
}

/** Why a presentation that is too long is refused. In another format, its length may be right. */
function refuseUnread(presentation: Uint8Array): PresentationFault {
  return presentation[0] === PRESENTATION_FORMAT ? 'malformed' : 'unsupported-format';
}

export function createVerifier(prover: Prover): VerifyPresentation {
  return async function verifyPresentation(presentation, info, givenPolicy) {
    const usage = 'verifyPresentation(presentation, info, policy)';
    const view = viewBytes(presentation, 'presentation', usage);
    const bytes = view.length > MAX_PRESENTATION_LENGTH ? refuseUnread(view) : view.slice();
    const issuer = readInfo(info, usage);
    const policy = readPolicy(givenPolicy, issuer);
    const outcome =
      typeof bytes === 'string' ? bytes : await prover.verify(bytes, encodeInfo(issuer), policy);
    if (typeof outcome === 'string') return { ok: false, reason: outcome };

    const reader = new Reader(outcome, "the verifier's answer", 'INTERNAL');
    const tag = reader.take(TAG_LENGTH);
    const shown = policy.rules
      .filter(({ rule }) => isShown(rule))
      .map(({ attribute }) => attribute);
    const attributes = toAttributes(decodeValues(reader, shown));
    reader.end();
    // With no scope the tag is random, and counting it would enforce nothing.
    return policy.quota ? { ok: true, attributes, tag } : { ok: true, attributes };
  };
}
