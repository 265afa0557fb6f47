/** The cases of `vectors/presentations.json` as bytes, each with the verdict that it must get. */

import { fromHex, loadVectors } from './vectors.js';

const fromBase64 = (text) => Uint8Array.from(Buffer.from(text, 'base64'));

const applyEdit = (bytes, { offset, remove, insert = '', repeat = 1 }) =>
  Buffer.concat([
    bytes.subarray(0, offset),
    fromHex(insert.repeat(repeat)),
    bytes.subarray(offset + remove),
  ]);

/** A policy's `revoked` is the list's bytes. */
export function loadPresentations() {
  const { issuers, lists, valid, invalid } = loadVectors('presentations');
  const decoders = { nonce: fromHex, scope: fromHex, revoked: (id) => fromBase64(lists[id]) };

  function decode(vector) {
    const policy = Object.entries(vector.policy)
      .filter(([, value]) => value !== null)
      .map(([name, value]) => [name, name in decoders ? decoders[name](value) : value]);
    return {
      ...vector,
      info: fromBase64(issuers[vector.issuer]),
      policy: Object.fromEntries(policy),
      presentation: (vector.edits ?? []).reduce(applyEdit, fromBase64(vector.presentation)),
    };
  }

  return {
    valid: valid.map(({ attributes, tag, ...vector }) => ({
      ...decode(vector),
      verdict: { ok: true, attributes, ...(tag && { tag: fromHex(tag) }) },
    })),
    invalid: invalid.map((vector) => {
      const { issuer, policy, presentation } = valid.find(({ id }) => id === vector.base);
      return {
        ...decode({ issuer, presentation, ...vector, policy: { ...policy, ...vector.policy } }),
        verdict: { ok: false, reason: vector.reason },
      };
    }),
  };
}
