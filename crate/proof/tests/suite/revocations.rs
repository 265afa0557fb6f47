//! `vectors/revocations.json`, and the limits of a list.

use std::sync::LazyLock;

use serde_json::Value as Json;
use zkdilithium_proof::internals::argument::Rejection;
use zkdilithium_proof::internals::credentials::presentation::prepare;
use zkdilithium_proof::{
    Credential, Error, Issuer, Policy, Quota, RevocationList, Value, verify_presentation,
};

use crate::checker::Gadgets;
use crate::support::*;

static FILE: LazyLock<Json> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../../vectors/revocations.json")).unwrap()
});

fn read_cases(group: &str, count: usize) -> &'static [Json] {
    let cases = FILE[group].as_array().unwrap();
    assert_eq!(cases.len(), count);
    cases
}

/// A credential for a vector's `secret`, and its holder.
fn issue(json: &Json, issuer: &Issuer, values: &[(&str, Value)]) -> (Credential, [u8; 36]) {
    let pending = read_pending(json, issuer);
    let response = issuer.issue(&pending.request(), values).unwrap();
    (pending.finalize(&response).unwrap(), issuer.holder(&pending.request()).unwrap())
}

#[test]
fn lists_have_known_bytes_and_stop_just_their_holders() {
    for json in read_cases("tests", 6) {
        let (issuer, is_revoked) = (read_issuer(json), json["revoked"] == true);
        let [issued, expires] = ["issued", "expires"].map(|key| json[key].as_u64().unwrap());
        let holders = json["holders"].as_array().unwrap().iter();
        let holders: Vec<_> = holders.map(|holder| bytes(holder).try_into().unwrap()).collect();
        let made = issuer.revocation_list(&holders, issued, expires).unwrap();
        assert_eq!(made.as_bytes(), bytes(&json["list"]));

        let list = RevocationList::from_bytes(made.as_bytes(), issuer.info()).unwrap();
        assert_eq!((list.issued(), list.expires()), (issued, expires));
        let (credential, holder) = issue(json, &issuer, &[("tier", Value::Integer(1))]);
        assert_eq!(list.has(&holder), Ok(is_revoked));

        let policy = BARE.not_revoked(&list, issued);
        let presented = credential.present(&policy, 0);
        if is_revoked {
            assert_eq!(presented, Err(Error::Revoked));
            // A prover that skips its own checks gets no further.
            let rules = resolve(&policy, issuer.info());
            let (claim, witness) = prepare(&credential, &rules, 0, [0; 32]);
            let statement = claim.statement();
            let gadgets = Gadgets(&|circuit| statement.build(circuit, &witness));
            let proof = gadgets.prove(statement.fill(&witness));
            assert_eq!(gadgets.verify(&proof), Err(Rejection::Sumcheck));
        } else {
            verify_presentation(&presented.unwrap(), issuer.info(), &policy).unwrap();
        }
    }
}

#[test]
fn ill_formed_lists_are_refused_though_they_are_signed() {
    for json in read_cases("refused", 5) {
        let is_about_time = json["id"] == "expires-before-it-is-issued";
        let cause = if is_about_time { "must expire after" } else { "not strictly ascending" };
        says(RevocationList::from_bytes(&bytes(&json["list"]), read_issuer(json).info()), cause);
    }
}

#[test]
fn named_tags_are_known_and_the_same_under_any_key() {
    for json in read_cases("namedTags", 2) {
        let scope = bytes(&json["scope"]);
        let quota = Some(Quota { scope: &scope, limit: read_number(&json["limit"]) });
        let policy = Policy { audience: json["audience"].as_str().unwrap(), quota, ..BARE }
            .issuer_name(json["issuerName"].as_str().unwrap());
        for case in [usual(), case("no-attributes")] {
            let (credential, _) = issue(json, &case.issuer, &case.named());
            let presentation = credential.present(&policy, read_number(&json["counter"])).unwrap();
            let verified = verify_presentation(&presentation, case.issuer.info(), &policy);
            assert_eq!(verified.unwrap().tag.unwrap().to_vec(), bytes(&json["tag"]));
        }
    }
}

#[test]
fn a_list_serves_only_unchanged_for_its_issuer_and_until_it_expires() {
    let (issuer, other) = (&usual().issuer, case("no-attributes"));
    let list = issuer.revocation_list(&make_holders(3), 10, 20).unwrap();
    let (whole, read) =
        (list.as_bytes(), |bytes: &[u8]| RevocationList::from_bytes(bytes, issuer.info()));
    assert_eq!(read(whole).unwrap().size(), 3);
    for at in (0..80).chain([whole.len() - 1]) {
        let mut changed = whole.to_vec();
        changed[at] ^= 1;
        assert!(read(&changed).is_err(), "byte {at}");
        says(read(&whole[..at]), "revocation list is cut short");
    }
    says(read(&[whole, &[0]].concat()), "has bytes past its end");
    says(read(&[&whole[..49], &1_000_001u32.to_be_bytes()].concat()), "more than 1000000");
    says(RevocationList::from_bytes(whole, other.issuer.info()), "is for another issuer");
    says(other.credential.present(&BARE.not_revoked(&list, 10), 0), "is for another issuer");

    let verify = |now| verify_presentation(&[], issuer.info(), &BARE.not_revoked(&list, now));
    assert_eq!(verify(20), Err(Error::MalformedPresentation));
    assert_eq!(verify(21), Err(Error::RevocationsExpired));
    let late = usual().credential.present(&BARE.not_revoked(&list, 21), 0);
    assert_eq!(late, Err(Error::RevocationsExpired));

    says(issuer.revocation_list(&[], 10, 10), "expires must be after issued");
    says(issuer.revocation_list(&[[0xff; 36]], 10, 20), "holder holds a value outside the field");
}

#[test]
fn thorough_a_list_of_a_million() {
    let (case, mut random) = (usual(), random("holders"));
    let mut holders = vec![[0; 36]; 1_000_000];
    for holder in &mut holders {
        for element in holder.chunks_mut(3).take(3) {
            element.copy_from_slice(&random.draw().value().to_le_bytes()[..3]);
        }
    }
    let list = case.issuer.revocation_list(&holders, 0, 1).unwrap();
    assert_eq!(list.size(), 1_000_000);
    let policy = policy().not_revoked(&list, 0);
    let presentation = case.credential.present(&policy, 0).unwrap();
    with_and_without_avx2(|| {
        verify_presentation(&presentation, case.issuer.info(), &policy).unwrap()
    });

    holders.push([0; 36]);
    says(case.issuer.revocation_list(&holders, 0, 1), "holders must be at most 1000000");
}
