//! `sign.json`, `verify.json` and `keys.json`.

use serde_json::Value;
use zkdilithium::{Backend, Error, Mu, Signature, SigningKey, VerifyingKey};

use crate::support::*;

/// Checks an import against its case: a refusal must be for the case's reason.
fn check_import(case: &Value, round_trip: Result<Vec<u8>, Error>) {
    let id = &case["id"];
    assert_eq!(round_trip.is_ok(), case["result"] == "valid", "{id}");
    let reason = match round_trip {
        Ok(encoded) => return assert_eq!(encoded, bytes(&case["value"]), "{id}"),
        Err(Error::Length { .. }) => "length",
        Err(Error::OutsideField { name: "mu" }) => "mu-range",
        Err(Error::OutsideField { .. }) => "t-range",
        Err(Error::SecretOutOfRange) => "eta-range",
        Err(Error::PublicPartMismatch) => "t-mismatch",
        Err(Error::KeyHashMismatch) => "tr-mismatch",
        Err(other) => panic!("{id}: {other}"),
    };
    assert_eq!(case["reason"], reason, "{id}");
}

on_each_backend! {
    gold,
    sign,
    verify,
    imports,
    two_faults_do_not_cancel,
}

fn gold(backend: Backend) {
    let case = &vectors!("sign")["tests"][0];
    let key = SigningKey::from_seed_with(&[0; 32], backend);
    assert_eq!(key.verifying_key().to_bytes(), byte_array(&case["pk"]));
    assert_eq!(*key.to_bytes(), byte_array(&case["sk"]));
    assert_eq!(key.sign_message(b"test", None), Ok(byte_array(&case["signature"]).into()));
}

fn sign(backend: Backend) {
    let file = vectors!("sign");
    assert_eq!(file["numberOfTests"], list(&file["tests"]).len());
    for case in list(&file["tests"]) {
        let id = &case["id"];
        let generated = SigningKey::from_seed_with(&byte_array(&case["seed"]), backend);
        assert_eq!(sha256(&generated.verifying_key().to_bytes()), case["pkSha256"], "{id}");
        assert_eq!(sha256(&*generated.to_bytes()), case["skSha256"], "{id}");

        let key = SigningKey::from_bytes_with(&*generated.to_bytes(), backend).unwrap();
        let mu = Mu::from_bytes(&bytes(&case["mu"])).unwrap();
        if !case["message"].is_null() {
            assert_eq!(key.verifying_key().mu(&bytes(&case["message"])), mu, "{id}");
        }
        let rnd = (!case["rnd"].is_null()).then(|| byte_array(&case["rnd"]));
        let signature = match case["mode"].as_str().unwrap() {
            "mu" => key.sign_mu(&mu, rnd.as_ref()),
            _ => key.sign_message(&bytes(&case["message"]), rnd.as_ref()),
        };
        assert_eq!(signature, Ok(byte_array(&case["signature"]).into()), "{id}");
        assert!(key.verifying_key().is_valid_mu(&mu, &signature.unwrap()), "{id}");
    }
}

fn verify(backend: Backend) {
    let (file, mut count) = (vectors!("verify"), 0);
    for group in list(&file["testGroups"]) {
        let key = VerifyingKey::from_bytes_with(&bytes(&group["publicKey"]), backend).unwrap();
        let mut whole = Vec::new();
        for case in list(&group["tests"]) {
            let (message, valid) = (bytes(&case["message"]), case["result"] == "valid");
            let signature = Signature::from_bytes(&bytes(&case["signature"]));
            let verdict = signature.as_ref().is_ok_and(|s| key.is_valid(&message, s));
            assert_eq!(verdict, valid, "{}", case["id"]);
            whole.extend(signature.map(|signature| (message, signature, valid)));
            count += 1;
        }
        // Starting at each of four places puts the cases in other lanes and other company.
        for start in 0..whole.len().min(4) {
            let (items, expected): (Vec<_>, Vec<_>) =
                whole[start..].iter().map(|(m, s, valid)| ((&m[..], s), *valid)).unzip();
            let mut verdicts: Vec<bool> = expected.iter().map(|valid| !valid).collect();
            key.verify_batch(&items, &mut verdicts).unwrap();
            assert_eq!(verdicts, expected);
        }
    }
    assert_eq!(file["numberOfTests"], count);
}

fn imports(backend: Backend) {
    let file = vectors!("keys");
    let [public, secret, mus] = ["publicKeys", "secretKeys", "mus"].map(|name| list(&file[name]));
    assert_eq!(file["numberOfTests"], public.len() + secret.len() + mus.len());
    for case in public {
        let key = VerifyingKey::from_bytes_with(&bytes(&case["value"]), backend);
        check_import(case, key.map(|key| key.to_bytes().to_vec()));
    }
    for case in secret {
        let key = SigningKey::from_bytes_with(&bytes(&case["value"]), backend);
        check_import(case, key.map(|key| key.to_bytes().to_vec()));
    }
    for case in mus {
        check_import(case, Mu::from_bytes(&bytes(&case["value"])).map(|mu| mu.to_bytes().to_vec()));
    }
}

fn two_faults_do_not_cancel(backend: Backend) {
    let good = *SigningKey::from_seed_with(&[0; 32], backend).to_bytes();
    let import = |places: [usize; 2], change: fn(u8) -> u8| {
        let mut sk = good;
        places.into_iter().for_each(|at| sk[at] = change(sk[at]));
        SigningKey::from_bytes_with(&sk, backend).unwrap_err()
    };
    // The first coefficient of polynomials 0 and 1 of `s1` and `s2`, which start at 96 and 480.
    for places in [[96, 192], [96, 480], [192, 480], [96, 576], [480, 576]] {
        assert_eq!(import(places, |byte| byte | 7), Error::SecretOutOfRange);
    }
    assert_eq!(import([864, 867], |byte| byte ^ 1), Error::PublicPartMismatch);
}
