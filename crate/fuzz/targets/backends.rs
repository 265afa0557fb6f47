//! Every back end agrees with the model: on Poseidon, on the samplers, and on whole signatures.

#![no_main]

mod control;

use std::array::from_fn;

use zkdilithium::{SigningKey, internals};
use zkdilithium_model::{Q, poseidon, sample, scheme};

/// The inputs are the S-box's in round `first`, so that zeros and extremes are easy to hit.
fn rounds(first: usize, inputs: &[u32]) {
    let state = |inputs: &[u32], lane: usize| -> Vec<i64> {
        let input = |i: usize| i64::from(inputs.get(35 * lane + i).copied().unwrap_or(0));
        (0..35).map(|i| (input(i) - poseidon::CONSTANTS[35 * first + i]).rem_euclid(Q)).collect()
    };
    let narrow = |state: Vec<i64>| from_fn(|i| state[i] as i32);
    let states = from_fn(|lane| narrow(state(&control::seen(inputs), lane)));
    let expected: internals::PerLane<_> = from_fn(|lane| {
        narrow((first..21).fold(state(inputs, lane), |s, r| poseidon::round(&s, r)))
    });
    for backend in internals::backends() {
        for count in 1..=internals::most_states(backend) {
            assert_eq!(
                internals::rounds(backend, count, &states, first..21)[..count],
                expected[..count]
            );
        }
    }
}

fn ball(c_tilde: [u32; 12]) {
    let c_tilde = c_tilde.map(|x| i64::from(x) % Q);
    let expected = sample::sample_in_ball(&c_tilde);
    for backend in internals::backends() {
        let c = internals::sample_in_ball(
            backend,
            internals::most_states(backend),
            &[c_tilde.map(|x| x as i32); _],
        )[0];
        assert_eq!(c.map(|c| c.map(i64::from).to_vec()), expected);
    }
}

fn whole(seed: [u8; 32], rnd: Option<[u8; 32]>, message: &[u8]) {
    let sk = scheme::keygen(&seed).1;
    let expected = scheme::sign(&sk, message, rnd.as_ref().map_or(&[], |rnd| rnd));
    for backend in internals::backends() {
        let key = SigningKey::from_seed_with(&seed, backend);
        let signature = key.sign_message(message, rnd.as_ref()).unwrap();
        assert_eq!((&key.to_bytes()[..], signature.as_ref()), (&sk[..], &expected[..]));
        assert!(key.verifying_key().is_valid(message, &signature));

        let mut batch = [signature.clone(), signature.clone()];
        key.sign_batch(&[(&seed, None), (message, rnd.as_ref())], &mut batch).unwrap();
        assert_eq!(batch, [key.sign_message(&seed, None).unwrap(), signature]);
    }
}

type Input<'a> = (u8, [u32; 12], Vec<u32>, [u8; 32], Option<[u8; 32]>, &'a [u8]);

// A whole signature costs as much as hundreds of permutations, so few choices lead to one.
libfuzzer_sys::fuzz_target!(|input: Input| match input.0 {
    200 => whole(input.3, input.4, input.5),
    201..=220 => ball(input.1),
    choice => rounds(usize::from(choice) % 21, &input.2),
});
