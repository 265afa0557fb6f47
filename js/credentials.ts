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
 * @packageDocumentation
 */

export * from './credentials/common.js';
export * from './credentials/on-wasm.js';
