/** The secrets of one presentation, and a scanner for them. */

import { VerifyingKey } from 'zkdilithium';
import { CredentialIssuer } from 'zkdilithium/credentials';
import { witness } from 'zkdilithium/zk';
import { mod, Q, shake } from '../../bench/instruments/model.js';
import { Scanner } from '../security/scanner.js';
import { fromHex, utf8 } from '../support/vectors.js';
import { VECTORS } from './support.js';

export const [VECTOR] = VECTORS;
export const PROOF_SEED = Uint8Array.from(shake(256, 32, utf8('a seed for a proof')));
export const SECRET_NAMES = ['secret', 'seed', 'signature', 'text', 'k', 'z'];

const unpackElements = (bytes) =>
  Array.from({ length: bytes.length / 3 }, (_, n) => bytes.readUIntLE(3 * n, 3) % 2 ** 23);

const secret = fromHex(VECTOR.secret);
const signature = fromHex(VECTOR.response).subarray(-2340);
const k = unpackElements(shake(256, 120, utf8('zkdilithium holder key'), secret)).filter(
  (x) => x < Q,
);
const { info } = CredentialIssuer.fromSeed(fromHex(VECTOR.seed), VECTOR.schema);
const key = VerifyingKey.fromBytes(info.toBytes().subarray(1, 3105));

const scanner = new Scanner();
scanner.addBytes('secret', secret);
scanner.addBytes('seed', PROOF_SEED);
scanner.addBytes('signature', signature);
scanner.addBytes('text', utf8(VECTOR.attributes.name));
const { z } = witness(key, signature, fromHex(VECTOR.mu));
// The prover's field keeps an element multiplied by 2³².
for (const factor of [1, 2 ** 32 % Q]) {
  const held = (elements) => elements.map((x) => mod(x * factor));
  scanner.addElements('k', held(k.slice(0, 12)));
  scanner.addVector('z', z.map(held));
}

const PAGE = 4096;
const EMPTY = Buffer.alloc(PAGE);

/** Each secret that `memory` holds. Pages of zeros are left out, which makes it far quicker. */
export function scan(memory) {
  const pages = [];
  for (let at = 0; at < memory.length; at += PAGE) {
    const page = memory.subarray(at, at + PAGE);
    if (!EMPTY.equals(page)) pages.push(page);
  }
  return scanner.scan(new Uint8Array(Buffer.concat(pages)));
}
