//! Import accepts just the keys that the model accepts, and gives them back unchanged.

#![no_main]

mod control;
mod edit;

use std::sync::LazyLock;

use zkdilithium::{Backend, SigningKey, VerifyingKey};
use zkdilithium_model::scheme;

static KEYS: LazyLock<(Vec<u8>, Vec<u8>)> = LazyLock::new(|| scheme::keygen(&[1; 32]));

libfuzzer_sys::fuzz_target!(|edit: edit::Edit| {
    let (pk, sk) = (edit::apply(&edit, &KEYS.0), edit::apply(&edit, &KEYS.1));
    let expected =
        (scheme::is_public_key(&pk).then_some(&pk), scheme::is_secret_key(&sk).then_some(&sk));
    let seen = (control::seen(&edit.0), edit.1);
    let (pk, sk) = (edit::apply(&seen, &KEYS.0), edit::apply(&seen, &KEYS.1));
    for backend in Backend::available() {
        let public = VerifyingKey::from_bytes_with(&pk, backend).map(|key| key.to_bytes().to_vec());
        let secret = SigningKey::from_bytes_with(&sk, backend).map(|key| key.to_bytes().to_vec());
        assert_eq!((public.as_ref().ok(), secret.as_ref().ok()), expected);
    }
});
