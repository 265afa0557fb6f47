/**
 * A second verifier of presentations, written from `docs/proof.md`, `docs/credential-formats.md` and
 * `docs/scheme.md`. It is plain and slow. Its worth is that it shares no code with the package, so
 * change it only to follow those pages.
 */

import { join, packField, Reader, Refusal } from './bytes.js';
import { buildSystem } from './equations.js';
import { checkProof } from './protocol.js';
import { type Policy, readStatement, type Statement } from './statement.js';
import type { System } from './system.js';

let latest: { digest: Buffer; system: System } | undefined;

/** The digest covers the whole statement, so edits of one proof can share its equations. */
function findSystem(statement: Statement) {
  if (!latest?.digest.equals(statement.digest)) {
    latest = { digest: join(statement.digest), system: buildSystem(statement) };
  }
  return latest.system;
}

/**
 * Gives a `verdict` in the package's form. With a good one come the table's `m` and `t`, and with a
 * bad one the `check` that failed.
 */
export function verify(presentation: Uint8Array, info: Uint8Array, policy: Policy) {
  try {
    const reader = new Reader(presentation);
    if (reader.take(1)[0] !== 2) throw new Refusal('unsupported-format', 'format');
    if (presentation.length > 72_000) throw new Refusal('malformed', 'too long');
    const statement = readStatement(reader, info, policy);
    const { m, t } = checkProof(reader, findSystem(statement), statement.digest);
    const attributes = Object.fromEntries(statement.shown);
    const tag = Uint8Array.from(packField(statement.tag));
    return { verdict: { ok: true, attributes, ...(policy.scope && { tag }) }, m, t };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { verdict: { ok: false, reason: error.reason }, check: error.message };
  }
}
