//! `vectors/credentials.json`, with each case presented and verified.

use sha2::{Digest, Sha256};
use zkdilithium::{Mu, Signature, VerifyingKey};
use zkdilithium_model::encode::pack;
use zkdilithium_proof::internals::credentials::presentation::prepare;
use zkdilithium_proof::{
    Bound, Credential, IssuerInfo, MAX_PRESENTATION_LENGTH, Policy, Quota, Value, binding,
    verify_presentation,
};

use crate::support::*;

fn read_policy<'a>(case: &'a Case, scope: &'a [u8]) -> Policy<'a> {
    let quota = Quota { scope, limit: case.json["limit"].as_u64().unwrap() as u32 };
    Policy { audience: case.json["audience"].as_str().unwrap(), quota: Some(quota), ..BARE }
}

fn read_tags(case: &Case) -> impl Iterator<Item = (u32, Vec<u8>)> {
    let tags = case.json["tags"].as_object().unwrap();
    tags.iter().map(|(counter, tag)| (counter.parse().unwrap(), bytes(tag)))
}

#[test]
fn known_answers() {
    assert_eq!(CASES.len(), 11);
    for case in CASES.iter() {
        let (info, expected) = (case.issuer.info(), |key: &str| bytes(&case.json[key]));
        assert_eq!(info.id()[..], expected("issuerId"));
        assert_eq!(IssuerInfo::from_bytes(info.as_bytes()).unwrap().id(), info.id());
        assert_eq!(case.pending.request(), expected("request"));

        let encoded = case.credential.to_bytes();
        assert_eq!(Sha256::digest(&encoded)[..], expected("credentialSha256"));
        let decoded = Credential::from_bytes(&encoded).unwrap();
        assert_eq!(decoded.to_bytes(), encoded);
        assert!(decoded.attributes().map(|(name, value)| (name, value.clone())).eq(case.named()));

        // Issuing is hedged, so only the values and the μ that it signs are known.
        let response = case.issuer.issue(&expected("request"), &case.named()).unwrap();
        let (values, signature) = response.split_last_chunk::<2340>().unwrap();
        assert_eq!(values, &expected("response")[..values.len()]);
        let key = VerifyingKey::from_bytes(&info.as_bytes()[1..3105]).unwrap();
        assert!(
            key.is_valid_mu(
                &Mu::from_bytes(&expected("mu")).unwrap(),
                &Signature::from(*signature)
            )
        );

        let scope = expected("scope");
        let policy = read_policy(case, &scope);
        let rules = resolve(&policy, info);
        for (counter, tag) in read_tags(case) {
            let (claim, witness) = prepare(&case.credential, &rules, counter, [0; 32]);
            assert_eq!(pack(numbers(&claim.tag), 24), tag);
            assert_eq!(pack(numbers(witness.places.as_flattened()), 24), expected("places"));
        }
    }
}

/// By turns, attributes are bounded as tightly as can be, shown and hidden.
fn present_and_verify(case: &Case) {
    let (mut show, mut bounds, mut shown) = (vec![], vec![], vec![]);
    for (i, (name, value)) in case.attributes.iter().enumerate() {
        if i % 3 == 0 && matches!(value, Value::Integer(_) | Value::Date(_)) {
            bounds.push(Bound { name, min: Some(value.clone()), max: Some(value.clone()) });
        } else if i % 3 != 2 {
            show.push(name.as_str());
            shown.push((name.clone(), value.clone()));
        }
    }
    let scope = bytes(&case.json["scope"]);
    let policy = Policy { show: &show, bounds: &bounds, ..read_policy(case, &scope) };
    let (counter, tag) = read_tags(case).max().unwrap();
    let presentation = case.credential.present(&policy, counter).unwrap();
    assert!(presentation.len() <= MAX_PRESENTATION_LENGTH);
    let verified = verify_presentation(&presentation, case.issuer.info(), &policy).unwrap();
    assert_eq!((verified.attributes, verified.tag.unwrap().to_vec()), (shown, tag));
}

#[test]
fn each_case_is_presented_and_verified() {
    with_and_without_avx2(|| CASES.iter().for_each(present_and_verify));
}

/// The same seed gives the same bytes on every processor, so proofs cross between them.
#[test]
fn a_seeded_presentation_has_known_bytes() {
    // A bound, a shown value, a hidden one and a set, and then a list of one.
    let rules: [&[u8]; 4] =
        [&[2, 0, 0, 0, 0, 0, 0, 160, 0], &[1], &[0], &[3, 0, 2, 3, 0, 0, 9, 0, 0]];
    let body = [0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 7];
    let policy = encode_policy(&[&rules.concat(), &[1], &Sha256::digest(body), &body]);
    let digests = with_and_without_avx2(|| {
        let presentation =
            binding::present(&usual().credential.to_bytes(), &policy, 0, &[1; 32]).unwrap();
        let claims = binding::verify(&presentation, usual().issuer.info().as_bytes(), &policy);
        assert_eq!(claims.unwrap(), presentation[33..33 + 36 + 3]);
        hex::encode(Sha256::digest(&presentation))
    });
    // Unless only the drawing of the masks has changed, other bytes here mean another format, which
    // released verifiers would refuse.
    assert_eq!(digests, ["50ca0aac0b7cc716d6edf11bbb0c75aa635ded4e4529f03f14d7128276cf4623"; 2]);
}
