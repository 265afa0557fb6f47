//! The constraints hold exactly when the plain model accepts.

use std::cell::Cell;

use p3_field::PrimeCharacteristicRing;
use proptest::prelude::*;
use zkdilithium::Signature;
use zkdilithium_model::encode::unpack;
use zkdilithium_model::{self as model, poseidon, ring, sample, scheme};
use zkdilithium_proof::internals::air::columns::Table;
use zkdilithium_proof::internals::air::instance::Known;
use zkdilithium_proof::internals::air::layout::{N, coefficient_row};
use zkdilithium_proof::internals::air::ranges::{self, HIGH_TOPS, LOW_TOPS, Z_TOPS};
use zkdilithium_proof::internals::air::ring::Vector;
use zkdilithium_proof::internals::air::witness::Witness;
use zkdilithium_proof::internals::field::{F, Q};

use crate::support::*;
use crate::world::World;

fn polynomials(vector: &Vector) -> Vec<Vec<i64>> {
    (0..4).map(|i| numbers(&vector.map(|coefficients| coefficients[i]))).collect()
}

/// The model's μ for a witness.
fn mu(key_state: &[F], witness: &Witness) -> Vec<i64> {
    let holder = poseidon::permute(&[numbers(&witness.k), vec![0; 22], vec![1]].concat());
    let input = [&holder[..12], &numbers(witness.places.as_flattened())].concat();
    poseidon::absorb(&numbers(key_state), &input)[..24].to_vec()
}

/// The model's `Verify`, for a μ.
fn verifies(pk: &[u8], mu: &[i64], signature: &[u8]) -> bool {
    let split = |values: Vec<i64>| values.chunks(N).map(<[i64]>::to_vec).collect::<Vec<_>>();
    let c_tilde = unpack(&signature[..36], 24);
    let z = unpack(&signature[36..], 18)
        .iter()
        .map(|x| (model::GAMMA1 - x).rem_euclid(model::Q))
        .collect();
    let (z, t) = (split(z), split(unpack(&pk[32..], 24)));
    ring::norm(&z) < model::GAMMA1 - model::BETA
        && sample::sample_in_ball(&c_tilde).is_some_and(|c| {
            let w = ring::add_product(
                &ring::matrix_times(&sample::expand_a(&pk[..32]), &z),
                -1,
                &c,
                &t,
            );
            scheme::challenge(mu, &w) == c_tilde
        })
}

/// Counts the verdicts, so that a test can show that it met both.
#[derive(Default)]
struct Verdicts([Cell<u32>; 2]);

impl Verdicts {
    fn agree(&self, world: &World, expected: bool) {
        assert_eq!(world.broken().is_empty(), expected, "{:?}", world.broken());
        self.0[usize::from(expected)].update(|count| count + 1);
    }

    fn met_both(&self) -> bool {
        self.0.iter().all(|count| count.get() >= 5)
    }
}

#[test]
fn real_signatures_with_a_bit_or_a_place_changed() {
    let verdicts = Verdicts::default();
    let changes =
        (prop::option::weighted(0.4, 0..8 * 2340usize), prop::option::weighted(0.3, 0..24usize));
    // The cases from the fifth on have the usual schema, and each meets an edge.
    check(40, (4..CASES.len(), changes), |(index, (bit, element))| {
        let case = &CASES[index];
        let response = bytes(&case.json["response"]);
        let mut signature = *response.last_chunk::<2340>().unwrap();
        if let Some(bit) = bit {
            signature[bit / 8] ^= 1 << (bit % 8);
        }
        let mut expected = false;
        let world = World::new(&case.credential, &policy(), 0, |instance, witness| {
            if let Some(element) = element {
                witness.places[2..].as_flattened_mut()[element] += F::ONE;
            }
            *witness = Witness::new(
                &instance.key,
                &Signature::from(signature),
                &witness.k,
                0,
                &witness.places,
            );
            let pk = &case.issuer.info().as_bytes()[1..3105];
            expected = verifies(pk, &mu(&instance.key.key_state, witness), &signature);
        });
        verdicts.agree(&world, expected);
    });
    assert!(verdicts.met_both());
}

/// A value within 1 of one of these, more often than not.
fn near(edges: Vec<u32>) -> impl Strategy<Value = F> {
    let edge = (prop::sample::select(edges), -1..=1);
    prop_oneof![5 => edge.prop_map(|(edge, step)| F::new(edge) + F::signed(step)), 1 => (0..Q).prop_map(F::new)]
}

/// With `t` chosen to fit, any `z` and `w` are a signature unless `z` is too long or the sampler fails.
#[test]
fn any_z_and_w_with_the_key_that_fits() {
    let verdicts = Verdicts::default();
    let z = (0..4 * N, near(vec![0, 130_991, Q - 130_991, Q - 65_455, 65_456]));
    let w = (0..4 * N, near(vec![0, 65_536, 3 << 16, Q - 65_536, Q - 1]));
    check(60, (z, prop::collection::vec(w, 1..40)), |((at, z), changes)| {
        let (mut c, mut short) = (None, false);
        let world = World::with(|instance, witness| {
            witness.z.as_flattened_mut()[at] = z;
            for &(at, w) in &changes {
                witness.w.as_flattened_mut()[at] = w;
            }
            let c_tilde =
                scheme::challenge(&mu(&instance.key.key_state, witness), &polynomials(&witness.w));
            c = sample::sample_in_ball(&c_tilde);
            short = ring::norm(&polynomials(&witness.z)) < model::GAMMA1 - model::BETA;
        })
        .solve();
        verdicts.agree(&world, short && c.is_some());
        for (n, c) in c.into_iter().flatten().enumerate() {
            assert_eq!(world.table[coefficient_row(n)].access.value, F::signed(c as i32));
        }
    });
    assert!(verdicts.met_both());
}

#[test]
fn any_bounds_and_counter() {
    let verdicts = Verdicts::default();
    let born = 33_008;
    let (min, max) = (
        prop::sample::select(vec![0, born - 1, born, born + 1]),
        [born - 1, born, born + 1, 261_982],
    );
    let limits = prop::sample::select(vec![1u32, 2, 65_536, 196_448, 261_983]);
    check(
        60,
        (min, prop::sample::select(max.to_vec()), limits, -3..2),
        |(min, max, limit, step)| {
            let (max, counter) = (max.max(min), limit.cast_signed() + step);
            let world = World::with(|instance, witness| {
                assert_eq!(witness.places[0][0].value(), born);
                let (Known::Bounded { lowest, span }, Known::Bounded { span: counters, .. }) =
                    (&mut instance.places[0], &mut instance.counter)
                else {
                    panic!("both are bounded")
                };
                (lowest[0], *span, *counters) = (F::new(min), max - min, limit - 1);
                witness.counter = F::signed(counter);
            });
            // Only the tag is chosen to fit: the key stays the issuer's.
            let tag = world.clone().hash_from(0).tag;
            let expected =
                (min..=max).contains(&born) && (0..limit.cast_signed()).contains(&counter);
            verdicts.agree(&World { tag, ..world }, expected);
        },
    );
    assert!(verdicts.met_both());
}

/// Every number that a gadget can hold, with its top digit.
fn reachable(tops: &[i32], digits: u32) -> impl Iterator<Item = (i32, i64)> + Clone {
    tops.iter()
        .flat_map(move |&top| (0..1 << (2 * digits)).map(move |rest| (top, i64::from(top) + rest)))
}

#[test]
fn every_digit_string_means_what_the_model_says() {
    let z: std::collections::BTreeSet<_> =
        reachable(&Z_TOPS, 8).map(|(_, number)| number - 130_991).collect();
    let bound = model::GAMMA1 - model::BETA;
    assert!(z.into_iter().eq(1 - bound..bound));

    for (_, high) in reachable(&HIGH_TOPS, 2) {
        for (_, low) in reachable(&LOW_TOPS, 8).filter(|&(top, _)| top != -1 || high == 0) {
            assert_eq!(
                model::decompose(((high << 17) + low - 65_535).rem_euclid(model::Q)).1,
                high
            );
        }
    }
}

#[test]
fn each_w_near_an_edge_is_filled_with_its_own_high_part() {
    let mut table = Table::zeros();
    // The edges of the high parts lie within 256 of a multiple of 2¹⁶.
    for start in (0..Q + 512).step_by(1 << 16) {
        let w: Vector = std::array::from_fn(|n| {
            std::array::from_fn(|i| F::new(Q - 512 + start + (4 * n + i) as u32))
        });
        ranges::fill_coefficients(&mut table, &[[F::ZERO; 4]; N], &w);
        for (n, i) in (0..N).flat_map(|n| (0..4).map(move |i| (n, i))) {
            let digits = &table[coefficient_row(n)].ranges;
            let high = model::decompose(w[n][i].value().into()).1;
            assert_eq!(
                (digits.w_coefficient(i), ranges::number(&digits.high[i]).value().into()),
                (w[n][i], high)
            );
            assert!(
                digits.low[i][..8]
                    .iter()
                    .chain(&digits.high[i][..2])
                    .all(|digit| digit.value() < 4)
            );
        }
    }
}
