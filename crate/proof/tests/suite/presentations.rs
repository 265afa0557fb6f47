//! `vectors/presentations.json`: stored presentations, good and bad.

use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value as Json;
use zkdilithium_proof::{Error, IssuerInfo, RevocationList, verify_presentation};

use crate::policies::{read_fields, with_policy};
use crate::support::*;

static FILE: LazyLock<Json> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../../vectors/presentations.json")).unwrap()
});

fn decode(json: &Json) -> Vec<u8> {
    BASE64_STANDARD.decode(json.as_str().unwrap()).unwrap()
}

/// Verifies a presentation under a case's issuer and policy. If it holds, it must say what the case does.
fn verify(json: &Json, presentation: &[u8]) -> Result<(), Error> {
    let issuer = json["issuer"].as_str().unwrap();
    let info = IssuerInfo::from_bytes(&decode(&FILE["issuers"][issuer])).unwrap();
    let list = json["policy"]["revoked"].as_str().map(|name| decode(&FILE["lists"][name]));
    let list = list.map(|list| RevocationList::from_bytes(&list, &info).unwrap());
    let read = |name: &str, value: &Json| read_value(&case(issuer).json["schema"][name], value);
    with_policy(&json["policy"], &read, &|policy| {
        let listed = list.as_ref().map(|list| policy.clone().not_revoked(list, list.issued()));
        let verified = verify_presentation(presentation, &info, listed.as_ref().unwrap_or(policy))?;
        let shown = read_fields(&json["attributes"]);
        let shown = shown.map(|(name, value)| (name.to_owned(), read(name, value).unwrap()));
        assert_eq!(verified.attributes, shown.collect::<Vec<_>>());
        assert_eq!(verified.tag.map(Vec::from), json.get("tag").map(bytes));
        Ok(())
    })
}

/// The valid case that an invalid one starts from, with that one's issuer, policy and edits.
fn spoil(invalid: &Json) -> (Json, Vec<u8>) {
    let mut valid = FILE["valid"].as_array().unwrap().iter();
    let mut json = valid.find(|base| base["id"] == invalid["base"]).unwrap().clone();
    if let Some(issuer) = invalid.get("issuer") {
        json["issuer"] = issuer.clone();
    }
    for (name, field) in read_fields(&invalid["policy"]) {
        json["policy"][name] = field.clone();
    }
    let mut presentation = decode(&json["presentation"]);
    for edit in invalid["edits"].as_array().into_iter().flatten() {
        let read = |key, default| edit.get(key).map_or(default, read_number) as usize;
        let inserted = edit.get("insert").map(bytes).unwrap_or_default().repeat(read("repeat", 1));
        presentation.splice(read("offset", 0)..read("offset", 0) + read("remove", 0), inserted);
    }
    (json, presentation)
}

#[test]
fn each_has_its_verdict() {
    let [valid, invalid] = ["valid", "invalid"].map(|group| FILE[group].as_array().unwrap());
    assert!(!valid.is_empty() && !invalid.is_empty());
    with_and_without_avx2(|| {
        for json in valid {
            assert_eq!(verify(json, &decode(&json["presentation"])), Ok(()), "{}", json["id"]);
        }
        for json in invalid {
            let expected = match json["reason"].as_str().unwrap() {
                "malformed" => Error::MalformedPresentation,
                "unsupported-format" => Error::UnsupportedFormat,
                "invalid-proof" => Error::InvalidProof,
                other => panic!("no reason is called {other}"),
            };
            let (spoiled, presentation) = spoil(json);
            assert_eq!(verify(&spoiled, &presentation), Err(expected), "{}", json["id"]);
        }
    });
}
