//! `accumulated.json`: many pseudorandom keys and signatures under one digest.

use sha3::Shake128;
use sha3::digest::{ExtendableOutput, Update, XofReader};
use zkdilithium::{Backend, SigningKey};

use crate::support::*;

/// Checks every digest up to and including that of `limit` iterations.
fn check(backend: Backend, limit: u64) {
    let file = vectors!("accumulated");
    let mut source = Shake128::default().chain(bytes(&file["streamInput"])).finalize_xof();
    let (mut sink, mut done) = (Shake128::default(), 0);
    for case in list(&file["tests"]) {
        let iterations = case["iterations"].as_u64().unwrap();
        for _ in done..iterations {
            let (mut seed, mut len) = ([0; 32], [0]);
            source.read(&mut seed);
            source.read(&mut len);
            let mut message = vec![0; len[0].into()];
            source.read(&mut message);

            let key = SigningKey::from_seed_with(&seed, backend);
            let signature = key.sign_message(&message, None).unwrap();
            assert!(key.verifying_key().is_valid(&message, &signature));
            sink.update(&key.verifying_key().to_bytes());
            sink.update(&*key.to_bytes());
            sink.update(signature.as_bytes());
        }
        let mut digest = [0; 32];
        sink.clone().finalize_xof().read(&mut digest);
        assert_eq!(digest, byte_array(&case["digest"]), "{}", case["id"]);
        done = iterations;
        if done == limit {
            return;
        }
    }
    panic!("no digest for {limit} iterations");
}

on_each_backend! {
    to_100,
    #[cfg_attr(debug_assertions, ignore = "runs with --release")]
    thorough_to_1000,
    #[ignore = "run it with `npm run test:long`"]
    to_10000,
}

fn to_100(backend: Backend) {
    check(backend, 100);
}

fn thorough_to_1000(backend: Backend) {
    check(backend, 1000);
}

fn to_10000(backend: Backend) {
    check(backend, 10_000);
}
