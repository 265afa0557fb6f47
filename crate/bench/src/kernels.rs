//! The kernels, and the operations made of them.

use std::array::from_fn;
use std::hint::black_box;

use zkdilithium::{Backend, SigningKey, internals};

use crate::Workload;

pub fn workloads(backend: Backend) -> Vec<Workload> {
    let (lanes, most) = (internals::lanes(backend), internals::most_states(backend));
    let v: internals::Vector = from_fn(|i| i as i32 * 97);
    let a = internals::expand_a(backend, &[1; 32]);
    let c = internals::sample_in_ball(backend, 1, &[[1; 12]; _])[0].unwrap();
    let hash = move |count| internals::absorb(backend, count, &[[1; 35]; _], [&v[..960]; _]);

    let key = SigningKey::from_seed_with(&[1; 32], backend);
    let (public, batch_key) = (key.verifying_key().clone(), key.verifying_key().clone());
    let signature = key.sign_message(b"message", None).unwrap();
    let (batch_signature, signer) = (signature.clone(), key.clone());
    let (messages, mut signatures) =
        (from_fn::<_, 16, _>(|i| [i as u8]), vec![signature.clone(); 16]);
    let (mut packed, mut unpacked) = ([0; 2304], v);
    vec![
        Workload::new("permutation, one state", 40, move || hash(1)),
        Workload::new("permutation, as in signing", 40 * lanes, move || hash(lanes)),
        Workload::new("permutation, as in batches", 40 * most, move || hash(most)),
        Workload::new("Keccak-f, a state in each lane", 40 * lanes, move || {
            internals::shake_block(backend, 168, black_box(&[1; 32]), 0, 39)
        }),
        Workload::new("ExpandA", 1, move || internals::expand_a(backend, black_box(&[1; 32]))),
        Workload::new("ExpandS", 1, move || internals::expand_s(backend, black_box(&[1; 64]))),
        Workload::new("ExpandMask", 1, move || {
            internals::expand_mask(backend, black_box(&[1; 64]), 0)
        }),
        Workload::new("A·y, with both transforms", 1, move || {
            internals::matrix_times(backend, &a, black_box(&v))
        }),
        Workload::new("c·t", 1, move || internals::challenge_times(backend, &c, black_box(&v))),
        Workload::new("high(w)", 1, move || internals::high(backend, black_box(&v), &mut unpacked)),
        Workload::new("PackZ, both ways", 1, move || {
            internals::MASK.pack(black_box(&v), &mut packed);
            internals::MASK.unpack(&packed, black_box(&mut unpacked));
        }),
        Workload::new("keygen", 1, move || {
            SigningKey::from_seed_with(black_box(&[1; 32]), backend)
        }),
        // Sixteen messages, because the number of attempts differs from one to the next.
        Workload::new("sign", 16, move || {
            from_fn::<_, 16, _>(|i| key.sign_message(&[i as u8], None))
        }),
        Workload::new("sign_batch", 16, move || {
            signer
                .sign_batch(&messages.each_ref().map(|m| (&m[..], None)), &mut signatures)
                .unwrap();
        }),
        Workload::new("verify", 1, move || assert!(public.is_valid(b"message", &signature))),
        Workload::new("verify_batch", 8, move || {
            let mut verdicts = [false; 8];
            batch_key
                .verify_batch(&[(&b"message"[..], &batch_signature); 8], &mut verdicts)
                .unwrap();
            assert_eq!(verdicts, [true; 8]);
        }),
    ]
}
