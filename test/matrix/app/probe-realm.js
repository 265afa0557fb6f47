import { hex, MESSAGE, SEED } from './gold.js';

/** The result of every call that takes bytes, with each argument passed through `as`. */
function results({ main, zk }, as) {
  const { publicKey, secretKey } = main.keygen(as(SEED));
  const signer = main.SigningKey.fromBytes(as(secretKey));
  const verifier = main.VerifyingKey.fromBytes(as(publicKey));
  const signature = main.sign(as(MESSAGE), as(secretKey));
  const mu = verifier.mu(as(MESSAGE));
  const hedged = { extraEntropy: as(mu.slice(0, 32)) };
  const bytes = [
    signature,
    mu,
    main.getPublicKey(as(secretKey)),
    main.sign(as(MESSAGE), as(secretKey), hedged),
    main.SigningKey.fromSeed(as(SEED)).toBytes(),
    signer.sign(as(MESSAGE), hedged),
    signer.signMu(as(mu), hedged),
  ];
  return [
    ...bytes.map(hex),
    main.verify(as(signature), as(MESSAGE), as(publicKey)),
    verifier.verify(as(signature), as(MESSAGE)),
    verifier.verifyMu(as(signature), as(mu)),
    verifier.verifyBatch([{ signature: as(signature), message: as(MESSAGE) }]),
    zk.witness(verifier, as(signature), as(mu)).cTilde,
  ];
}

/** Compares arrays and buffers of the global object `realm` with those of this one. */
export function probeRealm(entries, realm) {
  const array = (bytes) => new realm.Uint8Array(bytes);
  const kinds = [array, (bytes) => array(bytes).buffer];
  return {
    foreign: !(array(SEED) instanceof Uint8Array),
    results: kinds.flatMap((as) => results(entries, as)),
    local: kinds.flatMap(() => results(entries, (bytes) => bytes)),
  };
}
