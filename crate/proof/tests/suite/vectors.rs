//! `vectors/credentials.json`, with each case presented and verified.

use sha2::{Digest, Sha256};
use zkdilithium::{Mu, Signature, VerifyingKey};
use zkdilithium_model::encode::pack;
use zkdilithium_proof::internals::prepare;
use zkdilithium_proof::{
    Bound, Credential, IssuerInfo, MAX_PRESENTATION_LENGTH, Policy, Quota, Value, binding,
    verify_presentation,
};

use crate::support::*;

fn policy_of<'a>(case: &'a Case, scope: &'a [u8]) -> Policy<'a> {
    let quota = Quota { scope, limit: case.json["limit"].as_u64().unwrap() as u32 };
    Policy { audience: case.json["audience"].as_str().unwrap(), quota: Some(quota), ..BARE }
}

fn tags(case: &Case) -> impl Iterator<Item = (u32, Vec<u8>)> {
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
        let rules = policy_of(case, &scope).resolve(info.schema()).unwrap();
        for (counter, tag) in tags(case) {
            let (statement, _, witness) = prepare(&case.credential, &rules, counter, [0; 32]);
            assert_eq!(pack(numbers(&statement.tag), 24), tag);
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
    let policy = Policy { show: &show, bounds: &bounds, ..policy_of(case, &scope) };
    let (counter, tag) = tags(case).max().unwrap();
    let presentation = case.credential.present(&policy, counter).unwrap();
    assert!(presentation.len() <= MAX_PRESENTATION_LENGTH);
    let verified = verify_presentation(&presentation, case.issuer.info(), &policy).unwrap();
    assert_eq!((verified.attributes, verified.tag.unwrap().to_vec()), (shown, tag));
}

#[test]
fn each_case_is_presented_and_verified() {
    CASES.iter().for_each(present_and_verify);
}

#[test]
fn each_case_is_presented_and_verified_without_avx2() {
    crate::arithmetic::without_avx2(|| CASES.iter().for_each(present_and_verify));
}

/// The same seed gives the same bytes on every processor, so proofs cross between them.
#[test]
fn a_seeded_presentation_has_known_bytes() {
    let rules = [2, 0, 40_000, 1, 0, 0, 0, 0, 0, 0, 0, 0];
    let terms = binding::Terms {
        audience: b"shop.example",
        nonce: NONCE,
        rules: &rules,
        scope: None,
        limit: 1,
    };
    let presentation =
        binding::present(&usual().credential.to_bytes(), &terms, 0, &[1; 32]).unwrap();
    let claims = binding::verify(&presentation, usual().issuer.info().as_bytes(), &terms).unwrap();
    assert_eq!(claims, presentation[33..33 + 36 + 3]);
    // Unless only the drawing of the masks has changed, other bytes here mean another format, which
    // released verifiers would refuse.
    assert_eq!(
        hex::encode(Sha256::digest(&presentation)),
        "21c7395ad8f4ed08477d0bb717b9bb183693667cfe3116c094de562e5b37f761"
    );
}
