//! Seeded property tests of every back end against the plain model.

use std::array::from_fn;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use zkdilithium::internals::{self, MAX_STATES};
use zkdilithium::{Backend, Mu, Signature, SigningKey, VerifyingKey};
use zkdilithium_model::{self as model, poseidon, ring, sample, scheme};

use crate::support::*;

fn check<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value)) {
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    let rng = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let outcome = TestRunner::new_with_rng(config, rng).run(&strategy, |value| {
        test(value);
        Ok(())
    });
    outcome.unwrap();
}

/// Field elements, half of them at an edge.
fn element() -> impl Strategy<Value = i32> {
    prop_oneof![0..Q, prop::sample::select(vec![0, 1, Q / 2, Q / 2 + 1, Q - 1])]
}

fn byte_string(len: usize) -> impl Strategy<Value = Vec<u8>> {
    vec(any::<u8>(), len)
}

on_each_backend! {
    rounds,
    absorb,
    sample_in_ball,
    shake_in_lanes_matches_sha3,
    samplers,
    matrix_product,
    challenge_product,
    messages_in_pieces,
    whole_scheme,
    changed_keys,
    mu_round_trips,
}

// The elements are the S-box's inputs in a random round, so that many of those are zero.
fn rounds(backend: Backend) {
    check(200, (vec(vec(element(), 35), MAX_STATES), 0..21usize), |(inputs, first)| {
        let constant = |i: usize| poseidon::CONSTANTS[35 * first + i] as i32;
        let states = from_fn(|lane| from_fn(|i| (inputs[lane][i] - constant(i)).rem_euclid(Q)));
        for (count, lane) in places(backend) {
            let expected = (first..21).fold(widen(&states[lane]), |s, r| poseidon::round(&s, r));
            assert_eq!(
                widen(&internals::rounds(backend, count, &states, first..21)[lane]),
                expected
            );
        }
    });
}

fn absorb(backend: Backend) {
    check(50, (vec(vec(element(), 135), MAX_STATES), 0..100usize), |(lists, len)| {
        let states = from_fn(|lane| from_fn(|i| lists[lane][i]));
        let inputs = from_fn(|lane| &lists[lane][35..35 + len]);
        for (count, lane) in places(backend) {
            let expected = poseidon::absorb(&widen(&states[lane]), &widen(inputs[lane]));
            assert_eq!(widen(&internals::absorb(backend, count, &states, inputs)[lane]), expected);
        }
    });
}

fn sample_in_ball(backend: Backend) {
    check(50, vec(vec(element(), 12), MAX_STATES), |lists| {
        let c_tildes = from_fn(|lane| from_fn(|i| lists[lane][i]));
        for (count, lane) in places(backend) {
            let c = internals::sample_in_ball(backend, count, &c_tildes)[lane];
            assert_eq!(c.map(|c| widen(&c)), sample::sample_in_ball(&widen(&c_tildes[lane])));
        }
    });
}

fn shake_in_lanes_matches_sha3(backend: Backend) {
    check(50, (byte_string(64), 0..=65532u16, 0..8usize), |(seed, first, block)| {
        type Shake = fn(&[u8], usize) -> Vec<u8>;
        for (rate, seed, shake) in
            [(168, &seed[..32], sample::shake128 as Shake), (136, &seed, sample::h)]
        {
            let blocks = internals::shake_block(backend, rate, seed, first, block);
            for (lane, actual) in blocks[..internals::lanes(backend)].iter().enumerate() {
                let stream =
                    shake(&sample::with_nonce(seed, first + lane as u16), rate * (block + 1));
                assert_eq!(actual[..rate], stream[rate * block..]);
            }
        }
    });
}

fn samplers(backend: Backend) {
    check(30, (byte_string(64), 0..=65532u16), |(seed, kappa)| {
        let seed: [u8; 64] = seed.try_into().unwrap();
        let rows = sample::expand_a(&seed[..32]);
        let column =
            |j: usize| interleave(&rows.iter().map(|row| row[j].clone()).collect::<Vec<_>>());
        assert_eq!(internals::expand_a(backend, seed.first_chunk().unwrap()), from_fn(column));
        let s = sample::expand_s(&seed);
        assert_eq!(internals::expand_s(backend, &seed), [interleave(&s[..4]), interleave(&s[4..])]);
        assert_eq!(
            separate(&internals::expand_mask(backend, &seed, kappa)),
            sample::expand_mask(&seed, kappa)
        );
    });
}

fn matrix_product(backend: Backend) {
    check(10, vec(vec(element(), 1024), 5), |lists| {
        let [v, columns @ ..]: [_; 5] = from_fn(|k| from_fn(|at| lists[k][at]));
        let v = v.map(|x| model::centered(x.into()) as i32);
        let rows: Vec<Vec<_>> =
            (0..4).map(|i| columns.iter().map(|c| separate(c)[i].clone()).collect()).collect();
        let expected = ring::matrix_times(&rows, &separate(&v));
        assert_eq!(separate(&internals::matrix_times(backend, &columns, &v)), expected);
    });
}

fn challenge_product(backend: Backend) {
    let positions = prop::sample::subsequence((0..256).collect::<Vec<usize>>(), 40);
    check(20, (positions, any::<u64>(), vec(element(), 1024)), |(positions, signs, v)| {
        let (mut c, v) = ([0; 256], v.try_into().unwrap());
        for (k, position) in positions.into_iter().enumerate() {
            c[position] = if signs >> k & 1 == 1 { -1 } else { 1 };
        }
        let expected: Vec<_> = separate(&v).iter().map(|f| ring::multiply(&widen(&c), f)).collect();
        let product = internals::challenge_times(backend, &c, &v).map(|x| x.rem_euclid(Q));
        assert_eq!(separate(&product), expected);
    });
}

fn messages_in_pieces(backend: Backend) {
    let key = SigningKey::from_seed_with(&[3; 32], backend);
    let piece = prop_oneof![0..4usize, 47..50usize, 767..770usize, 0..900usize];
    check(20, vec(piece.prop_flat_map(byte_string), 0..5), |pieces| {
        let (mut signing, mut verifying) = (key.message_hasher(), key.verifying_key().mu_hasher());
        for piece in &pieces {
            signing.update(piece);
            verifying.update(piece);
        }
        let expected = scheme::mu(&key.to_bytes()[64..96], &pieces.concat());
        assert_eq!(verifying.finish().to_bytes()[..], model::encode::pack(expected, 24));
        assert_eq!(key.sign_hashed(&signing, None), key.sign_message(&pieces.concat(), None));
    });
}

fn whole_scheme(backend: Backend) {
    let inputs = (any::<[u8; 32]>(), any::<[u8; 32]>(), vec(any::<u8>(), 0..200), 0..2340 * 8usize);
    check(4, inputs, |(seed, rnd, message, bit)| {
        let (pk, sk) = scheme::keygen(&seed);
        let key = SigningKey::from_seed_with(&seed, backend);
        assert_eq!((&key.verifying_key().to_bytes()[..], &key.to_bytes()[..]), (&pk[..], &sk[..]));

        let mu = key.verifying_key().mu(&message);
        for (actual, expected) in [
            (key.sign_message(&message, None), scheme::sign(&sk, &message, &[])),
            (key.sign_message(&message, Some(&rnd)), scheme::sign(&sk, &message, &rnd)),
            (key.sign_mu(&mu, Some(&rnd)), scheme::sign_mu(&sk, &mu.to_bytes(), &rnd)),
        ] {
            let mut signature = *actual.unwrap().as_bytes();
            assert_eq!(signature[..], expected);
            for valid in [true, false] {
                assert_eq!(scheme::verify(&pk, &message, &signature), valid);
                assert_eq!(
                    key.verifying_key().is_valid(&message, &Signature::from(signature)),
                    valid
                );
                signature[bit / 8] ^= 1 << (bit % 8);
            }
        }
    });
}

fn changed_keys(backend: Backend) {
    let (pk, sk) = scheme::keygen(&[9; 32]);
    let place = prop_oneof![0..96usize, 96..864usize, 864..3936usize];
    check(60, (place, 1..=255u8), |(at, change)| {
        let (mut pk, mut sk) = (pk.clone(), sk.clone());
        pk[at % 3104] ^= change;
        sk[at] ^= change;
        assert_eq!(VerifyingKey::from_bytes_with(&pk, backend).is_ok(), scheme::is_public_key(&pk));
        assert_eq!(SigningKey::from_bytes_with(&sk, backend).is_ok(), scheme::is_secret_key(&sk));
    });
}

fn mu_round_trips(_: Backend) {
    check(50, vec(element(), 24), |elements| {
        let packed = model::encode::pack(widen(&elements), 24);
        assert_eq!(Mu::from_bytes(&packed).unwrap().to_bytes()[..], packed);
    });
}
