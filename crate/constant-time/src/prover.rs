//! `constant-time-prover best|baseline [branch|index]`, under valgrind. See `docs/security.md`.
//!
//! It makes a presentation with every kind of rule and a revocation list, and with the secret, the
//! signature, the hidden values, the counter and the seed marked undefined. The second argument leaks
//! a cell of the table instead, which shows that the marks reach the table and that valgrind looks.

mod valgrind;

use std::hint::black_box;

use valgrind::{mark_public, mark_secret};
use zkdilithium::{DECLASSIFY_HOOK, SIGNATURE_LENGTH};
use zkdilithium_proof::internals::credentials::presentation::{prepare, present};
use zkdilithium_proof::internals::statement::lane::cell;
use zkdilithium_proof::{
    AsPolicy, Bound, Credential, Issuer, Kind, Pending, Policy, Quota, Schema, Value, binding,
    verify_presentation,
};

/// The attribute that is shown, and so is no secret.
const SHOWN: &str = "shown";

fn issue() -> (Issuer, Credential) {
    let attributes = [
        ("bounded", Kind::Date, Value::Date("1990-05-17".parse().unwrap())),
        ("chosen", Kind::Text, "NZ".into()),
        ("flag", Kind::Boolean, Value::Boolean(true)),
        ("name", Kind::Text, "A. Holder".into()),
        ("number", Kind::Integer, Value::Integer(18)),
        (SHOWN, Kind::Integer, Value::Integer(3)),
    ];
    let schema = Schema::new(&attributes.each_ref().map(|&(name, kind, _)| (name, kind)));
    let issuer = Issuer::from_seed(&[1; 32], schema.unwrap());
    let pending = Pending::with_secret(issuer.info(), &[2; 32]);
    let values = attributes.map(|(name, _, value)| (name, value));
    let credential = pending.finalize(&issuer.issue(&pending.request(), &values).unwrap());
    (issuer, credential.unwrap())
}

/// A copy of a credential with its secrets marked.
fn mark_credential(credential: &Credential) -> Credential {
    let mut bytes = credential.to_bytes();
    let signature_at = bytes.len() - SIGNATURE_LENGTH;
    mark_secret(&mut bytes[1..33]);
    mark_secret(&mut bytes[signature_at..]);
    // Reading verifies the signature, which is not promised to take constant time. It is the only way
    // to get marks on the copy that a credential keeps.
    let marked = valgrind::ignore_leaks(|| Credential::from_bytes(&bytes).unwrap());
    for (_, value) in marked.attributes().filter(|&(name, _)| name != SHOWN) {
        match value {
            Value::Text(text) => valgrind::mark_value(text.as_bytes()),
            Value::Integer(integer) => valgrind::mark_value(integer),
            Value::Date(date) => valgrind::mark_value(date),
            Value::Boolean(boolean) => valgrind::mark_value(boolean),
        }
    }
    let kept = marked.to_bytes();
    assert!(valgrind::is_secret(&kept[1..33]) && valgrind::is_secret(&kept[signature_at..]));
    marked
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.first().map(String::as_str) {
        Some("best") => {}
        Some("baseline") => binding::avoid_avx2(true),
        _ => panic!("the first argument must be best or baseline"),
    }
    assert!(valgrind::is_watching(), "this checks nothing unless valgrind runs it");
    DECLASSIFY_HOOK.set(mark_public).unwrap();

    let (issuer, credential) = issue();
    let credential = mark_credential(&credential);
    let others: Vec<[u8; 36]> = (0..100).map(|byte| [byte; 36]).collect();
    let list = issuer.revocation_list(&others, 0, 1).unwrap();
    let countries = ["AU".into(), "NZ".into(), "WS".into()];
    let born = Value::Date("2008-12-25".parse().unwrap());
    let bounds = [Bound { name: "bounded", min: None, max: Some(born) }];
    let quota = Some(Quota { scope: b"", limit: 10 });
    let policy =
        Policy { audience: "valgrind", nonce: &[0; 16], show: &[SHOWN], bounds: &bounds, quota }
            .one_of("chosen", &countries)
            .not_revoked(&list, 0);
    let rules = policy.to_extended().resolve(issuer.info()).unwrap();

    let (mut counter, mut seed) = (7u32.to_le_bytes(), [3; 32]);
    mark_secret(&mut counter);
    mark_secret(&mut seed);
    let counter = u32::from_le_bytes(counter);

    let Some(leak) = arguments.get(1) else {
        let presentation = present(&credential, &rules, counter, &seed).unwrap();
        // Verification branches on all that it reads, so this shows that the output is public.
        verify_presentation(&presentation, issuer.info(), &policy).unwrap();
        return print!("{}", binding::backend());
    };
    let (claim, witness) = prepare(&credential, &rules, counter, [0; 32]);
    let digit = claim.statement().fill(&witness)[cell::DIGIT][0].value() as u8;
    match leak.as_str() {
        "branch" if digit & 1 == 1 => println!("odd"),
        "branch" => eprintln!("even"),
        "index" => drop(black_box(black_box(&[0u8; 256])[usize::from(digit)])),
        other => panic!("no leak is called {other}"),
    }
}
