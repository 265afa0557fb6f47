//! The floating-point arithmetic over the whole field, and at its worst inputs.

use std::array::from_fn;

use zkdilithium::internals::{self, REDUCED, REDUCIBLE};
use zkdilithium::{Backend, Signature, SigningKey};
use zkdilithium_model::{self as model, centered, poseidon, ring};

use crate::support::*;

/// The whole field, in runs of 1024. The last run wraps around.
fn field() -> impl Iterator<Item = [i64; 1024]> {
    (0..model::Q).step_by(1024).map(|start| from_fn(|i| (start + i as i64) % model::Q))
}

on_each_backend! {
    thorough_reduction_of_every_residue,
    thorough_every_value_times_the_extremes,
    integer_reduction_at_every_step,
    #[cfg_attr(debug_assertions, ignore = "runs with --release")]
    thorough_inversion_of_every_element,
    #[cfg_attr(debug_assertions, ignore = "runs with --release")]
    thorough_s_box_of_every_element,
    thorough_decompose_of_every_element,
    mds_at_its_worst_inputs,
    ntt_at_its_worst_inputs,
    #[cfg_attr(debug_assertions, ignore = "runs with --release")]
    thorough_every_single_bit_change_is_rejected,
}

// Every residue, near zero and at both ends of the range that `reduce` takes.
fn thorough_reduction_of_every_residue(backend: Backend) {
    for base in [0, REDUCIBLE - model::Q + 1, -REDUCIBLE] {
        for run in field() {
            let mut values = run.map(|x| (base + x) as f64);
            internals::reduce(backend, &mut values);
            for (x, reduced) in run.iter().zip(values) {
                assert!(reduced.abs() <= REDUCED as f64 && reduced as i64 as f64 == reduced);
                assert_eq!((base + x - reduced as i64) % model::Q, 0);
            }
        }
    }
}

// The quotient's error grows with the product, so the other two factors are as large as they can be.
fn thorough_every_value_times_the_extremes(backend: Backend) {
    for [a, b] in [[REDUCED, REDUCED], [REDUCED - 1, 2 - REDUCED]] {
        for start in (-REDUCED..=REDUCED).step_by(1024) {
            let run: [_; 1024] = from_fn(|i| (start + i as i64).min(REDUCED));
            let mut values = run.map(|x| x as f64);
            internals::multiply_three(backend, &mut values, [a as f64, b as f64]);
            for (x, product) in run.iter().zip(values) {
                assert!(product.abs() <= REDUCED as f64 && product as i64 as f64 == product);
                assert_eq!((x * (a * b % model::Q) - product as i64) % model::Q, 0);
            }
        }
    }
}

// The quotient depends only on the top 12 bits, so the remainder is extreme where those change.
fn integer_reduction_at_every_step(backend: Backend) {
    for first in (-2048..2048).step_by(512) {
        let v = from_fn(|i| ((first + i as i32 / 2) << 20) + i as i32 % 2 * 0xf_ffff);
        assert_eq!(internals::reduce_integers(backend, &v), v.map(|x| x.rem_euclid(Q)));
    }
}

fn thorough_inversion_of_every_element(backend: Backend) {
    for run in field() {
        let mut values = run.map(|x| centered(x) as f64);
        internals::inverse(backend, &mut values);
        for (&x, inverse) in run.iter().zip(values) {
            assert_eq!((x * inverse as i64).rem_euclid(model::Q), i64::from(x != 0));
            assert_eq!(x == 0, inverse == 0.0);
        }
    }
}

// The product tree and its zero handling, with every element in some slot of some lane.
fn thorough_s_box_of_every_element(backend: Backend) {
    let mut inverses = vec![0, 1];
    for x in 2..model::Q {
        inverses.push((model::Q - model::Q / x) * inverses[(model::Q % x) as usize] % model::Q);
    }
    for count in counts(backend) {
        for start in (0..model::Q as usize).step_by(35 * count) {
            let input = |lane: usize, i: usize| (start + 35 * lane + i) % Q as usize;
            let before =
                |lane, i| (input(lane, i) as i32 - poseidon::CONSTANTS[i] as i32).rem_euclid(Q);
            let states = internals::rounds(
                backend,
                count,
                &from_fn(|lane| from_fn(|i| before(lane, i))),
                0..1,
            );
            // No entry of the matrix is zero, so a wrong inverse shows in any one row.
            for (lane, state) in states[..count].iter().enumerate() {
                let row = start % 34;
                let sum: i64 =
                    (0..35).map(|j| inverses[input(lane, j)] * inverses[row + j + 1]).sum();
                assert_eq!(i64::from(state[row]), sum % model::Q);
            }
        }
    }
}

fn thorough_decompose_of_every_element(backend: Backend) {
    for run in field() {
        let (w, mut w1) = (run.map(|x| x as i32), [0; 1024]);
        internals::high(backend, &w, &mut w1);
        for (r, vector_high) in w.into_iter().zip(w1) {
            let (low, high) = internals::decompose(r);
            assert_eq!((low.into(), high.into()), model::decompose(r.into()));
            assert_eq!(vector_high, high);
        }
    }
}

// The kernel is linear over the integers, so unit vectors give its true coefficients. Inputs of
// full size with those coefficients' signs then give each row its largest possible sum.
fn mds_at_its_worst_inputs(backend: Backend) {
    for (count, lane) in places(backend).filter(|&(count, _)| count <= internals::lanes(backend)) {
        let mds = |x: [i64; 36]| {
            internals::mds(backend, count, &in_lane(lane, x.map(|x| x as f64), [1.0; 36]))[lane]
        };
        let columns: [_; 36] = from_fn(|j| mds(from_fn(|i| i64::from(i == j))));
        for row in 0..35 {
            let x = from_fn(|j| REDUCED * columns[j][row].signum() as i64);
            for (i, sum) in mds(x).into_iter().enumerate() {
                assert_eq!(sum as i64, (0..36).map(|j| x[j] * columns[j][i] as i64).sum::<i64>());
                assert!(sum.abs() <= internals::SUM_BOUND as f64);
                let exact: i64 = (0..36).map(|j| x[j] * model::inverse((i + j + 1) as i64)).sum();
                assert_eq!((sum as i64 - exact) % model::Q, 0);
            }
        }
    }
}

// Equal inputs add up through all eight layers; each square wave does so on another path.
fn ntt_at_its_worst_inputs(backend: Backend) {
    for wave in [0, 1, 2, 4, 8, 16, 32, 64, 128] {
        let signed = |size: i64| {
            (0..256).map(|n| if n & wave == 0 { size } else { -size }).collect::<Vec<_>>()
        };
        let mut f = interleave(&[signed(REDUCED)]).map(f64::from);
        internals::inverse_ntt(backend, &mut f);
        assert_eq!(canonical(&f), interleave(&[ring::inverse_ntt(&signed(REDUCED))]));

        let mut f = interleave(&[signed(model::Q - 1)]).map(f64::from);
        internals::ntt(backend, &mut f);
        assert_eq!(canonical(&f), interleave(&[ring::ntt(&signed(model::Q - 1))]));

        let v = interleave(&[signed(model::Q / 2)]);
        let expected =
            ring::matrix_times(&vec![vec![vec![model::Q - 1; 256]; 4]; 4], &separate(&v));
        assert_eq!(separate(&internals::matrix_times(backend, &[[Q - 1; 1024]; 4], &v)), expected);
    }
}

fn thorough_every_single_bit_change_is_rejected(backend: Backend) {
    let key = SigningKey::from_seed_with(&[0; 32], backend);
    let (mu, good) = (key.verifying_key().mu(b"test"), key.sign_message(b"test", None).unwrap());
    for at in 0..2340 {
        let items: [_; 9] = from_fn(|bit| {
            let mut bytes = *good.as_bytes();
            bytes[at] ^= (1u16 << bit) as u8;
            (mu, Signature::from(bytes))
        });
        let mut verdicts = [true; 9];
        key.verifying_key().verify_mu_batch(&items, &mut verdicts).unwrap();
        assert_eq!(verdicts, from_fn(|bit| bit == 8), "byte {at}");
    }
}

// The control: the bounds really are asserted in debug builds.
#[cfg(all(debug_assertions, not(target_arch = "wasm32")))]
#[test]
#[should_panic = "breaks the bound"]
fn a_broken_bound_is_caught() {
    internals::reduce(Backend::best(), &mut [(REDUCIBLE + 1) as f64; 4]);
}
