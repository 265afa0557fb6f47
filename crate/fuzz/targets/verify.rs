//! An edited key, message or signature verifies only if nothing changed, alone or in a batch.

#![no_main]

mod control;
mod edit;

use std::sync::LazyLock;

use edit::{Edit, apply};
use zkdilithium::{Backend, Signature, VerifyingKey};
use zkdilithium_model::scheme;

const MESSAGE: &[u8] = &[7; 60];

static SIGNED: LazyLock<(Vec<u8>, Vec<u8>)> = LazyLock::new(|| {
    let (pk, sk) = scheme::keygen(&[1; 32]);
    (pk, scheme::sign(&sk, MESSAGE, &[]))
});

libfuzzer_sys::fuzz_target!(|input: (Option<Edit>, Vec<(Edit, Option<Edit>)>)| {
    let (original_pk, original) = &*SIGNED;
    let pk = apply(&input.0.unwrap_or_default(), original_pk);
    let (mut cases, mut expected) = (Vec::new(), Vec::new());
    for (of_signature, of_message) in input.1.into_iter().take(5) {
        let message = apply(&of_message.unwrap_or_default(), MESSAGE);
        let bytes = apply(&of_signature, original);
        let seen = apply(&(control::seen(&of_signature.0), of_signature.1), original);
        if let Ok(signature) = Signature::from_bytes(&seen) {
            expected.push(pk == *original_pk && message == MESSAGE && bytes == *original);
            cases.push((message, signature));
        }
    }
    let items: Vec<_> =
        cases.iter().map(|(message, signature)| (&message[..], signature)).collect();
    for backend in Backend::available() {
        let Ok(key) = VerifyingKey::from_bytes_with(&pk, backend) else { return };
        let mut verdicts = vec![true; items.len()];
        key.verify_batch(&items, &mut verdicts).unwrap();
        assert_eq!(verdicts, expected);
        if let Some((message, signature)) = items.first() {
            assert_eq!(key.is_valid(message, signature), expected[0]);
        }
    }
});
