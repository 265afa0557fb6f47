//! A presentation holds for one statement alone.

use std::collections::BTreeSet;

use p3_challenger::CanSample;
use p3_field::PrimeCharacteristicRing;
use zkdilithium_proof::internals::field::{E, F};
use zkdilithium_proof::internals::stark::challenger;
use zkdilithium_proof::internals::{Statement, prepare};
use zkdilithium_proof::{Bound, Error, IssuerInfo, Policy, Quota, Value, verify_presentation};

use crate::support::*;

/// Calls `test` with the usual issuer and policy, each time with one thing changed.
fn each_change(mut test: impl FnMut(&str, &IssuerInfo, &Policy)) {
    let (info, usual) = (usual().issuer.info(), policy());
    test("key", case("largest-z").issuer.info(), &usual);

    // The same key, with a hidden attribute renamed, or of another type.
    for (name, from_end, byte) in [("schema's name", 2, b's'), ("schema's type", 1, 2)] {
        let mut bytes = info.as_bytes().to_vec();
        *bytes.iter_mut().nth_back(from_end - 1).unwrap() = byte;
        test(name, &IssuerInfo::from_bytes(&bytes).unwrap(), &usual);
    }

    let quota = usual.quota.unwrap();
    let born = &usual.bounds[0];
    let tier = Bound { name: "tier", min: Some(Value::Integer(0)), max: None };
    for (name, policy) in [
        ("audience", Policy { audience: "shop.exampld", ..usual }),
        ("nonce", Policy { nonce: b"sixteen bytes or morf", ..usual }),
        ("scope", Policy { quota: Some(Quota { scope: b"next hour", ..quota }), ..usual }),
        ("limit", Policy { quota: Some(Quota { limit: 11, ..quota }), ..usual }),
        (
            "minimum",
            Policy { bounds: &[Bound { min: Some(date("1949-12-31")), ..born.clone() }], ..usual },
        ),
        (
            "maximum",
            Policy { bounds: &[Bound { max: Some(date("2008-12-26")), ..born.clone() }], ..usual },
        ),
        ("no bound", Policy { bounds: &[], ..usual }),
        ("a bound that every value meets", Policy { bounds: &[born.clone(), tier], ..usual }),
        ("shown attribute", Policy { show: &["tier"], ..usual }),
    ] {
        test(name, info, &policy);
    }
}

#[test]
fn a_presentation_fails_under_any_other_statement() {
    let verified = verify_presentation(&PRESENTATION, usual().issuer.info(), &policy()).unwrap();
    assert_eq!(verified.attributes, [("member".to_owned(), Value::Boolean(true))]);
    each_change(|name, info, policy| {
        assert_eq!(
            verify_presentation(&PRESENTATION, info, policy),
            Err(Error::InvalidProof),
            "{name}"
        );
    });
    for (name, at) in [("tag", 1), ("shown value", 37)] {
        let mut changed = PRESENTATION.clone();
        changed[at] ^= 1;
        let verdict = verify_presentation(&changed, usual().issuer.info(), &policy());
        assert_eq!(verdict, Err(Error::InvalidProof), "{name}");
    }
    let no_quota = Policy { quota: None, ..policy() };
    assert!(verify_presentation(&PRESENTATION, usual().issuer.info(), &no_quota).is_err());
}

#[test]
fn each_part_of_the_statement_changes_the_first_challenge() {
    let mut seen = BTreeSet::new();
    let mut is_new = |statement: &Statement| {
        let challenge: E = challenger(&statement.binding()).sample();
        seen.insert(challenge.0)
    };
    let credential = &usual().credential;
    let rules = policy().resolve(credential.info().schema()).unwrap();
    let (statement, ..) = prepare(credential, &rules, 3, [0; 32]);
    assert!(is_new(&statement));
    assert!(!is_new(&statement));

    // The tag stays as it is, so that each change has to reach the hash by itself.
    each_change(|name, info, policy| {
        let rules = &policy.resolve(info.schema()).unwrap();
        assert!(is_new(&Statement { info, rules, ..statement.clone() }), "{name}");
    });
    assert!(is_new(&Statement { shown: vec![Value::Boolean(false)], ..statement.clone() }));
    for i in 0..12 {
        let mut changed = statement.clone();
        changed.tag[i] += F::ONE;
        assert!(is_new(&changed));
    }

    // With no quota the scope's hash has no audience in it, and the salt counts.
    let bare = Policy { quota: None, ..policy() };
    for (policy, salt) in [(bare, 0), (bare, 1), (Policy { audience: "other", ..bare }, 0)] {
        let rules = &policy.resolve(credential.info().schema()).unwrap();
        assert!(is_new(&Statement { rules, salt: [salt; 32], ..statement.clone() }));
    }
}
