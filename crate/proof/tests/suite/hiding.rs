//! What presentations have in common.

use std::collections::HashSet;

use zkdilithium_proof::internals::{prepare, present};
use zkdilithium_proof::{Error, Policy, binding, verify_presentation};

use crate::support::*;

/// Whether the two have some run of eight bytes in common.
fn overlap(a: &[u8], b: &[u8]) -> bool {
    let runs: HashSet<_> = a.windows(8).collect();
    b.windows(8).any(|run| runs.contains(run))
}

#[test]
fn two_presentations_of_one_statement_share_only_that_statement() {
    let credential = &usual().credential;
    let again = credential.present(&policy(), 3).unwrap();
    assert_eq!(again[..PROOF_AT], PRESENTATION[..PROOF_AT]);
    assert!(overlap(&again, &PRESENTATION));
    assert!(!overlap(&again[PROOF_AT..], &PRESENTATION[PROOF_AT..]));
    assert!(
        !overlap(&again, &credential.to_bytes()) && !overlap(&again, &usual().pending.request())
    );
}

#[test]
fn with_no_quota_they_share_nothing() {
    let [a, b] = [(); 2].map(|()| usual().credential.present(&BARE, 0).unwrap());
    assert!(!overlap(&a, &b));
    let verified = verify_presentation(&a, usual().issuer.info(), &BARE).unwrap();
    assert_eq!((verified.attributes, verified.tag), (vec![], None));
}

#[test]
fn a_seed_that_repeats_does_not_repeat_the_masks() {
    // The first root commits to nothing but masks and salts.
    let masks = |case: &Case, policy: Policy, counter: u32| {
        let rules = policy.resolve(case.issuer.info().schema()).unwrap();
        present(&case.credential, &rules, counter, &[1; 32]).unwrap()[PROOF_AT + 4..][..32].to_vec()
    };
    let first = masks(usual(), policy(), 3);
    assert_eq!(masks(usual(), policy(), 3), first);
    assert_ne!(masks(usual(), policy(), 4), first);
    assert_ne!(masks(usual(), Policy { nonce: &[0; 16], ..policy() }, 3), first);

    // Issued again: the same statement and tag, with another signature.
    let response = usual().issuer.issue(&usual().pending.request(), &usual().named()).unwrap();
    let renewed = usual().pending.finalize(&response).unwrap();
    let rules = policy().resolve(renewed.info().schema()).unwrap();
    let second = present(&renewed, &rules, 3, &[1; 32]).unwrap();
    assert_eq!(second[..PROOF_AT], PRESENTATION[..PROOF_AT]);
    assert_ne!(second[PROOF_AT + 4..][..32], first);
}

#[test]
fn the_tag_depends_on_the_counter_and_not_on_the_nonce() {
    let tag = |policy: Policy, counter: u32| {
        let rules = policy.resolve(usual().issuer.info().schema()).unwrap();
        prepare(&usual().credential, &rules, counter, [counter as u8; 32]).0.tag
    };
    assert_eq!(tag(policy(), 3), tag(Policy { nonce: &[9; 16], show: &[], ..policy() }, 3));
    assert_ne!(tag(policy(), 3), tag(policy(), 4));
    assert_ne!(tag(policy(), 3), tag(Policy { audience: "other", ..policy() }, 3));
}

#[test]
fn a_proof_that_fails_is_withheld() {
    let mut damaged = usual().credential.to_bytes();
    *damaged.last_mut().unwrap() ^= 1;
    let terms =
        binding::Terms { audience: b"a", nonce: NONCE, rules: &[0; 12], scope: None, limit: 1 };
    match std::panic::catch_unwind(|| binding::present(&damaged, &terms, 0, &[1; 32])) {
        Ok(outcome) => assert_eq!(outcome, Err(Error::ProofFailed)),
        // With debug assertions, Plonky3's prover stops at the false table.
        Err(_) if cfg!(debug_assertions) => {}
        Err(panic) => std::panic::resume_unwind(panic),
    }
}
