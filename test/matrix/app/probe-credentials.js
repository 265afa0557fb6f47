import { SEED } from './gold.js';

export const POLICY = {
  audience: 'shop.example',
  nonce: SEED,
  show: ['country'],
  bounds: { born: { max: '2008-12-25' } },
};

export async function newCredential({ CredentialIssuer, requestCredential }) {
  const issuer = CredentialIssuer.fromSeed(SEED, { born: 'date', country: 'text' });
  const { request, finalize } = await requestCredential(issuer.info);
  return finalize(await issuer.issue(request, { born: '1990-05-17', country: 'Aotearoa ✓' }));
}

/** Issues, presents and verifies. The proof is made by `prover`, if there is one. */
export async function probeCredentials(api, prover) {
  const credential = await newCredential(api);
  const presentation = await (prover?.present(credential, POLICY) ?? credential.present(POLICY));
  const verify = (policy) => api.verifyPresentation(presentation, credential.info, policy);
  return {
    backend: await api.loadProver(),
    verdict: await verify(POLICY),
    elsewhere: await verify({ ...POLICY, audience: 'other.example' }),
  };
}
