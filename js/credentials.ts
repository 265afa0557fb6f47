/**
 * Anonymous credentials on WebAssembly. The prover loads when it is first needed.
 *
 * ```ts
 * const issuer = CredentialIssuer.fromSeed(seed, { born: 'date' });
 * const pending = await requestCredential(issuer.info);
 * const credential = await pending.finalize(await issuer.issue(pending.request, { born: '1990-05-17' }));
 * const policy = { audience: 'shop.example', nonce, bounds: { born: { max: '2008-12-25' } } };
 * await verifyPresentation(await credential.present(policy), issuer.info, policy); // { ok: true, … }
 * ```
 *
 * A schema, attributes, a policy and options are plain objects, and an unknown field is an error. A
 * function that returns a promise reports its errors through it, and has copied its arguments by the
 * time it returns. An error's message names the argument or the attribute, and never holds a
 * credential's value.
 *
 * Store or send an object's `toBytes()`, since `structuredClone` and IndexedDB refuse the object. It
 * may sit behind a `Proxy`, such as Vue's `ref()`. An `IssuerInfo`, a presentation and stored bytes
 * work with every entry. Tree shaking leaves the prover out of an issuer's bundle.
 * @packageDocumentation
 */

export * from './credentials/common.js';
export * from './credentials/on-wasm.js';
