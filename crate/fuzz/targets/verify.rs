//! Verification gives the model's verdict on edited keys, messages and signatures, alone and in a
//! batch.
//!
//! An edit to an honest signature nearly always breaks its hash, which would hide a mistake in any
//! other check. So there is a second key, with `t = 0`. Under it `c` drops out of the hash, and any
//! `z` can be given the c̃ that matches it. Only the other checks then decide the verdict.

#![no_main]

mod control;
mod edit;

use std::sync::LazyLock;

use edit::{Edit, apply};
use zkdilithium::{Signature, VerifyingKey, internals};
use zkdilithium_model::encode::pack;
use zkdilithium_model::{BETA, GAMMA1, Q, ring, sample, scheme};

const MESSAGE: &[u8] = &[7; 60];

/// An honest public key, and its signature on [`MESSAGE`].
static HONEST: LazyLock<(Vec<u8>, Vec<u8>)> = LazyLock::new(|| {
    let (pk, sk) = scheme::keygen(&[1; 32]);
    (pk, scheme::sign(&sk, MESSAGE, &[]))
});

/// Coefficients of `z` to put next to the norm's bound: each with its place, its distance and
/// whether it is negative. Then an element of c̃ to write as itself plus q.
type Crafted = (Vec<(u16, i8, bool)>, Option<u8>);

/// A signature on [`MESSAGE`] whose hash matches under `pk`, which has `t = 0`.
fn craft(pk: &[u8], (coefficients, alias): &Crafted) -> Vec<u8> {
    let mut z = vec![vec![0; 256]; 4];
    for &(at, distance, negative) in coefficients {
        let (at, size) = (usize::from(at), GAMMA1 - BETA + i64::from(distance % 4));
        z[at / 256 % 4][at % 256] = if negative { -size } else { size };
    }
    let w = ring::matrix_times(&sample::expand_a(&pk[..32]), &z);
    let mut c_tilde = scheme::challenge(&scheme::mu(&sample::h(pk, 32), MESSAGE), &w);
    if let Some(at) = alias {
        c_tilde[usize::from(*at) % 12] += Q;
    }
    [pack(c_tilde, 24), pack(z.concat().iter().map(|x| GAMMA1 - x), 18)].concat()
}

/// What to change in a signature and in its message. Only the key with `t = 0` uses the first.
type Case = (Crafted, Edit, Option<Edit>);

libfuzzer_sys::fuzz_target!(|input: (bool, Option<Edit>, Vec<Case>)| {
    let (zero_t, of_key, cases) = input;
    let mut original_pk = HONEST.0.clone();
    if zero_t {
        original_pk[32..].fill(0);
    }
    let pk = apply(&of_key.unwrap_or_default(), &original_pk);
    if !scheme::is_public_key(&pk) {
        return;
    }

    let (mut items, mut expected) = (Vec::new(), Vec::new());
    for (crafted, of_signature, of_message) in cases.into_iter().take(5) {
        let original = if zero_t { craft(&original_pk, &crafted) } else { HONEST.1.clone() };
        let message = apply(&of_message.unwrap_or_default(), MESSAGE);
        let verdict = scheme::verify(&pk, &message, &apply(&of_signature, &original));
        let seen = apply(&(control::seen(&of_signature.0), of_signature.1), &original);
        match Signature::from_bytes(&seen) {
            Ok(signature) => {
                items.push((message, signature));
                expected.push(verdict);
            }
            Err(_) => assert!(!verdict),
        }
    }

    let items: Vec<_> =
        items.iter().map(|(message, signature)| (&message[..], signature)).collect();
    for backend in internals::backends() {
        let key = VerifyingKey::from_bytes_with(&pk, backend).unwrap();
        let mut verdicts = vec![true; items.len()];
        key.verify_batch(&items, &mut verdicts).unwrap();
        assert_eq!(verdicts, expected);
        for ((message, signature), verdict) in items.iter().zip(&expected) {
            assert_eq!(key.is_valid(message, signature), *verdict);
        }
    }
});
