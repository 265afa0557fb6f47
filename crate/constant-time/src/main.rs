//! `constant-time BACKEND|integer [branch|index]`, under valgrind. See `docs/security.md`.
//!
//! The second argument adds a deliberate leak of a value that keygen derived from the seed. It
//! shows both that valgrind notices leaks, and that the marks survive the trip through the core.

mod valgrind;

use std::hint::black_box;

use valgrind::{mark_public, mark_secret};
use zkdilithium::{Backend, DECLASSIFY_HOOK, Error, Signature, SigningKey};

/// Where `K`, and `s1` with `s2`, lie in a secret key. The rest is its public key and that key's hash.
const SECRET_PARTS: [std::ops::Range<usize>; 2] = [32..64, 96..864];

fn secret<const LEN: usize>(byte: u8) -> [u8; LEN] {
    let mut bytes = [byte; LEN];
    mark_secret(&mut bytes);
    bytes
}

/// Imports `sk`, with only its secret parts marked.
fn import(mut sk: [u8; 3936], backend: Backend) -> Result<SigningKey, Error> {
    mark_public(sk.as_mut_ptr(), sk.len());
    for part in SECRET_PARTS {
        mark_secret(&mut sk[part]);
    }
    SigningKey::from_bytes_with(&sk, backend)
}

fn exercise(backend: Backend, byte: u8) {
    let generated = SigningKey::from_seed_with(&secret(byte), backend);
    let sk = *generated.to_bytes();
    let imported = import(sk, backend).unwrap();
    for (change, error) in [(7, Error::SecretOutOfRange), (0, Error::PublicPartMismatch)] {
        let mut damaged = sk;
        damaged[96..100].fill(change);
        assert_eq!(import(damaged, backend).unwrap_err(), error);
    }

    let (public, message) = (generated.verifying_key(), [byte; 99]);
    let mu = public.mu(&message);
    for signature in [
        generated.sign_message(&secret::<99>(byte), None),
        imported.sign_message(&message, Some(&secret(byte))),
        imported.sign_mu(&mu, Some(&secret(byte))),
    ] {
        // Verification branches on all that it reads, so this shows that the outputs are public.
        assert!(public.is_valid_mu(&mu, &signature.unwrap()));
    }

    let (hidden, rnd) = (secret::<99>(byte), [1, 2, 3].map(secret));
    let mut signatures = vec![Signature::from([0; 2340]); rnd.len()];
    imported
        .sign_batch(&rnd.each_ref().map(|rnd| (&hidden[..], Some(rnd))), &mut signatures)
        .unwrap();
    assert!(signatures.iter().all(|signature| public.is_valid_mu(&mu, signature)));
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let backend = match arguments.first().map(String::as_str) {
        Some("integer") => Backend::with_each_kernel().map(|[_, integer]| integer),
        name => name.and_then(Backend::from_name),
    };
    let backend = backend.expect("the first argument must be a back end that runs here");
    assert!(valgrind::is_watching(), "this checks nothing unless valgrind runs it");
    DECLASSIFY_HOOK.set(mark_public).unwrap();

    let byte_of_s1 = SigningKey::from_seed_with(&secret(0), backend).to_bytes()[96];
    match arguments.get(1).map(String::as_str) {
        None => (0..4).for_each(|byte| exercise(backend, byte)),
        Some("branch") if byte_of_s1 & 1 == 1 => println!("odd"),
        Some("branch") => eprintln!("even"),
        Some("index") => drop(black_box(black_box(&[0u8; 256])[usize::from(byte_of_s1)])),
        Some(other) => panic!("no leak is called {other}"),
    }
}
