//! A presentation holds for one statement alone.
//!
//! The control is that the unchanged statement verifies, and repeats its digest.

use std::collections::BTreeSet;

use zkdilithium_proof::internals::credentials::claim::Claim;
use zkdilithium_proof::internals::credentials::presentation::prepare;
use zkdilithium_proof::internals::field::F;
use zkdilithium_proof::internals::statement::inputs::{
    Handles, MAX_HANDLES, MAX_MEMBERS, MAX_NUMBER, Members, Range,
};
use zkdilithium_proof::{
    AsPolicy, Bound, Error, ExtendedPolicy, IssuerInfo, Policy, Quota, Value, verify_presentation,
};

use crate::support::*;

/// Calls `test` with the usual issuer and policy, each time with one thing changed.
fn each_change(mut test: impl FnMut(&str, &IssuerInfo, &ExtendedPolicy)) {
    let (info, usual) = (usual().issuer.info(), policy());
    test("key", case("largest-z").issuer.info(), &usual.into());

    // The same key, with a hidden attribute renamed, or of another type.
    for (name, from_end, byte) in [("schema's name", 2, b's'), ("schema's type", 1, 2)] {
        let mut bytes = info.as_bytes().to_vec();
        *bytes.iter_mut().nth_back(from_end - 1).unwrap() = byte;
        test(name, &IssuerInfo::from_bytes(&bytes).unwrap(), &usual.into());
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
        test(name, info, &policy.into());
    }

    let (tiers, issuer) = ([3, 4].map(Value::Integer), &crate::support::usual().issuer);
    test("a set", info, &usual.one_of("tier", &tiers));
    test("an issuer's name", info, &usual.issuer_name("library.example"));
    test("an empty list", info, &usual.not_revoked(&issuer.revocation_list(&[], 0, 1).unwrap(), 0));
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
fn each_part_of_the_statement_changes_the_digest() {
    let mut seen = BTreeSet::new();
    let mut is_new = |claim: &Claim| seen.insert(claim.digest());
    let (credential, usual) = (&usual().credential, policy());
    let rules = resolve(&usual, credential.info());
    let (claim, _) = prepare(credential, &rules, 3, [0; 32]);
    assert!(is_new(&claim));
    assert!(!is_new(&claim));

    // The tag stays as it is, so that each change has to reach the hash by itself.
    each_change(|name, info, policy| {
        assert!(is_new(&Claim { info, rules: &resolve(policy, info), ..claim.clone() }), "{name}");
    });
    assert!(is_new(&Claim { shown: vec![Value::Boolean(false)], ..claim.clone() }));
    for i in 0..12 {
        let mut changed = claim.clone();
        changed.tag[i] = changed.tag[i] + F::ONE;
        assert!(is_new(&changed));
    }

    // With no quota the scope's hash has no audience in it, and the salt counts.
    let bare = Policy { quota: None, ..usual };
    for (policy, salt) in [(bare, 0), (bare, 1), (Policy { audience: "other", ..bare }, 0)] {
        let rules = &resolve(&policy, credential.info());
        assert!(is_new(&Claim { rules, salt: [salt; 32], ..claim.clone() }));
    }
}

#[test]
fn sets_names_and_lists_count_by_their_content() {
    let (case, info) = (usual(), usual().issuer.info());
    let make_list =
        |holders: &[[u8; 36]], issued| case.issuer.revocation_list(holders, issued, 9).unwrap();
    let holders = make_holders(3);
    let list = make_list(&holders[..2], 0);
    let ask = |tiers: &[u32], name: &str, list, presentation: Option<&[u8]>| {
        let tiers: Vec<Value> = tiers.iter().copied().map(Value::Integer).collect();
        let policy = policy().one_of("tier", &tiers).issuer_name(name).not_revoked(list, 0);
        let rules = policy.to_extended().resolve(info).unwrap();
        let mut claim = prepare(&case.credential, &rules, 0, [0; 32]).0;
        claim.tag = Default::default();
        let presentation =
            presentation.map_or_else(|| case.credential.present(&policy, 0).unwrap(), Vec::from);
        let verdict = verify_presentation(&presentation, info, &policy).map(drop);
        (claim.digest(), verdict, presentation)
    };
    let (digest, verdict, presentation) = ask(&[3, 4], "a", &list, None);
    assert_eq!(verdict, Ok(()));

    let (later, other, longer) =
        (make_list(&holders[..2], 5), make_list(&holders[1..], 0), make_list(&holders, 0));
    for (tiers, name, list, is_same) in [
        (&[4, 3, 4][..], "a", &later, true),
        (&[3, 5], "a", &list, false),
        (&[3], "a", &list, false),
        (&[3, 4], "b", &list, false),
        (&[3, 4], "a", &other, false),
        (&[3, 4], "a", &longer, false),
    ] {
        let (other_digest, verdict, _) = ask(tiers, name, list, Some(&presentation));
        assert_eq!((other_digest == digest, verdict.is_ok()), (is_same, is_same));
    }
}

#[test]
fn an_ill_formed_statement_cannot_be_built() {
    let is_range = |min: u32, max| Range::new([F::new(min); _], max).is_some();
    assert!(is_range(5, 5) && is_range(0, MAX_NUMBER));
    // A limit of 0 would be the last of these.
    assert!(!is_range(6, 5) && !is_range(0, MAX_NUMBER + 1) && !is_range(0, u32::MAX));

    let is_set = |count| Members::new(vec![[F::ZERO; _]; count]).is_some();
    assert_eq!([0, 1, MAX_MEMBERS, MAX_MEMBERS + 1].map(is_set), [false, true, true, false]);

    let is_list = |handles: &[u64]| {
        Handles::new(&handles.iter().map(|handle| handle.to_be_bytes()).collect::<Vec<_>>())
            .is_some()
    };
    let many: Vec<u64> = (0..=MAX_HANDLES as u64).collect();
    assert!(is_list(&[]) && is_list(&[0, (1 << 60) - 1]) && is_list(&many[1..]));
    for handles in [&[2, 1][..], &[1, 1], &[1 << 60], &[u64::MAX, 1], &many] {
        assert!(!is_list(handles));
    }
}
