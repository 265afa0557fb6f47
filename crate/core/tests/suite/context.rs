//! Signing in a context: `vectors/context.json`.

use std::io::Write;

use zkdilithium::{Backend, Context, Error, SigningKey};

use crate::support::{byte_array, bytes, list, vectors};

on_each_backend! {
    known_answers,
    an_empty_context_is_none,
    a_long_context_is_refused,
}

fn known_answers(backend: Backend) {
    for case in list(&vectors!("context")["tests"]) {
        let key = SigningKey::from_seed_with(&byte_array(&case["seed"]), backend);
        let (public, message) = (key.verifying_key(), bytes(&case["message"]));
        let label = bytes(&case["context"]);
        let context = Context::new(&label).unwrap();

        let mu = public.mu_in(context, &message);
        assert_eq!(mu.to_bytes(), byte_array(&case["mu"]));
        let signature = key.sign_in(context, &message, None).unwrap();
        assert_eq!(signature.as_bytes(), &byte_array(&case["signature"]));
        assert!(public.is_valid_in(context, &message, &signature));
        assert!(!public.is_valid_in(Context::new(&label[1..]).unwrap(), &message, &signature));
        assert!(!public.is_valid(&message, &signature));

        let (mut signing, mut verifying) =
            (key.message_hasher_in(context), public.mu_hasher_in(context));
        for piece in message.chunks(7) {
            signing.write_all(piece).unwrap();
            verifying.write_all(piece).unwrap();
        }
        assert_eq!(verifying.finish(), mu);
        assert_eq!(key.sign_hashed(&signing, None), Ok(signature));
        assert_eq!(key.sign_hashed(&signing, Some(&[1; 32])), key.sign_mu(&mu, Some(&[1; 32])));
    }
}

fn an_empty_context_is_none(backend: Backend) {
    let (key, empty) = (SigningKey::from_seed_with(&[1; 32], backend), Context::new(b"").unwrap());
    assert_eq!(key.sign_in(empty, b"message", None), key.sign_message(b"message", None));
}

fn a_long_context_is_refused(_: Backend) {
    let error = Context::new(&[0; 256]).unwrap_err();
    assert_eq!(error, Error::ContextTooLong { actual: 256 });
    assert_eq!(error.to_string(), "context must have at most 255 bytes, not 256");
}
