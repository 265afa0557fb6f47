//! `vectors/credential-refusals.json`, through the public calls.

use std::sync::LazyLock;

use serde_json::Value as Json;
use zkdilithium_proof::{Credential, Error, IssuerInfo, Value, verify_presentation};

use crate::policies::{read_fields, with_policy};
use crate::support::*;

static FILE: LazyLock<Json> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../../vectors/credential-refusals.json")).unwrap()
});

/// The words, one of which an error has if it is for a vector's `reason`.
fn list_words(reason: &str) -> &'static [&'static str] {
    match reason {
        "bad-date" => &["YYYY-MM-DD"],
        "bad-name" => &["must be named by", "malformed schema"],
        "bad-type" | "order" => &["malformed schema"],
        "bad-value" => &["a value that its attribute cannot have"],
        "cut-short" => &["is cut short"],
        "empty-bound" => &["no minimum and no maximum", "a minimum above its maximum"],
        "missing-value" => &["is missing"],
        "needs-scope" => &["needs a quota"],
        "not-met" => &["outside its bounds or its set"],
        "not-ordered" => &["cannot be bounded"],
        "other-issuer" => &["is for another issuer"],
        "out-of-range" => &["must have", "must be from", "integer above", "text of more than"],
        "outside-field" => &["outside the field", "malformed public key"],
        "set-size" => &["an empty set", "more than 256 values"],
        "signature" => &["signature does not verify"],
        "too-many-attributes" => &["more than 15 attributes", "malformed schema"],
        "trailing-bytes" => &["bytes past its end"],
        "two-rules" => &["named twice in the policy"],
        "unknown-attribute" => &["is not in the schema"],
        "version" => &["a version other than 1"],
        "wrong-type" => &["a value of another type"],
        other => panic!("no reason is called {other}"),
    }
}

/// Runs each case of a group, and returns how many there are.
fn run(group: &str, attempt: &dyn Fn(&Json) -> Result<(), Error>) -> usize {
    let cases = FILE[group].as_array().unwrap();
    for case in cases {
        let outcome = attempt(case).map_err(|error| error.to_string());
        let is_expected = match (&outcome, case["reason"].as_str()) {
            (Err(message), Some(reason)) => list_words(reason).iter().any(|x| message.contains(x)),
            _ => outcome.is_ok() && case["result"] == "valid",
        };
        assert!(is_expected, "{group}, {}: {outcome:?}", case["id"]);
    }
    cases.len()
}

fn read_good(group: &str) -> Vec<u8> {
    let mut cases = FILE[group].as_array().unwrap().iter();
    bytes(&cases.find(|case| case["id"] == "good").unwrap()["bytes"])
}

fn read_typed(_name: &str, json: &Json) -> Result<Value, Error> {
    let (kind, value) = read_fields(json).next().unwrap();
    read_value(&kind.into(), value)
}

#[test]
fn each_case_has_its_result_and_its_reason() {
    let issuer = read_issuer(&FILE);
    let pending = read_pending(&FILE, &issuer);
    let credential = Credential::from_bytes(&read_good("credentials")).unwrap();
    let counts = [
        run("schemas", &|case| read_schema(&case["schema"]).map(drop)),
        run("issuerInfos", &|case| IssuerInfo::from_bytes(&bytes(&case["bytes"])).map(drop)),
        run("requests", &|case| issuer.holder(&bytes(&case["bytes"])).map(drop)),
        run("responses", &|case| pending.finalize(&bytes(&case["bytes"])).map(drop)),
        run("credentials", &|case| Credential::from_bytes(&bytes(&case["bytes"])).map(drop)),
        run("attributes", &|case| {
            let values =
                read_fields(&case["attributes"]).map(|(name, x)| Ok((name, read_typed(name, x)?)));
            let values = values.collect::<Result<Vec<_>, Error>>()?;
            pending.finalize(&issuer.issue(&read_good("requests"), &values)?).map(drop)
        }),
        run("policies", &|case| {
            with_policy(&case["policy"], &read_typed, &|policy| {
                let presented = credential.present(policy, 0);
                let presentation = presented.as_deref().unwrap_or(&PRESENTATION);
                let verdict = verify_presentation(presentation, issuer.info(), policy).map(drop);
                assert_eq!(verdict, presented.map(drop), "both sides say the same");
                verdict
            })
        }),
        run("unmet", &|case| {
            with_policy(&case["policy"], &read_typed, &|policy| {
                let name = case["attribute"].as_str().unwrap().to_owned();
                let outcome = credential.present(policy, 0).map(drop);
                assert_eq!(outcome, Err(Error::PolicyNotMet { name }));
                outcome
            })
        }),
    ];
    assert_eq!(FILE["numberOfTests"], counts.iter().sum::<usize>());
}
