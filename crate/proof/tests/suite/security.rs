//! The security level of the shipped parameters, and the facts about the table that it rests on.

use std::ops::{Add, Mul, Sub};

use p3_batch_stark::num_batched_openings;
use p3_field::PrimeCharacteristicRing;
use p3_uni_stark::{ConjecturedSecurity, OpeningShape, ProvenSecurity, StarkSecurityParams};
use zkdilithium_proof::internals::air::columns::{Columns, Public, Row};
use zkdilithium_proof::internals::air::term::{Linear, Term};
use zkdilithium_proof::internals::air::{self, CONSTRAINTS, Family, MAX_DEGREE, Sink, Window};
use zkdilithium_proof::internals::field::{DEGREE, F, Q};
use zkdilithium_proof::internals::stark::hash::Digest;
use zkdilithium_proof::internals::stark::parameters::*;
use zkdilithium_proof::internals::stark::{BUSES, codec};

use crate::support::{PRESENTATION, PROOF_AT};

/// An upper bound on the degree of an expression.
#[derive(Clone, Copy)]
struct Degree(usize);

macro_rules! operators {
    ($($operator:ident $method:ident $degree:expr;)*) => {$(
        impl $operator for Degree {
            type Output = Self;

            fn $method(self, rhs: Self) -> Self {
                Self($degree(self.0, rhs.0))
            }
        }
    )*};
}

operators! {
    Add add usize::max;
    Sub sub usize::max;
    Mul mul usize::add;
}

impl Linear for Degree {
    fn constant(_: F) -> Self {
        Self(0)
    }

    fn combine<const N: usize>(terms: &[Self; N], _: &[F; N]) -> Self {
        terms.iter().fold(Self(0), |sum, &term| sum + term)
    }
}

impl Term for Degree {}

struct Degrees(Vec<usize>);

impl Sink<Degree> for Degrees {
    fn zero(&mut self, _: Family, value: Degree) {
        self.0.push(value.0);
    }
}

/// Plonky3 is told these two numbers, and does not work them out.
#[test]
fn the_constraints_have_the_stated_count_and_degree() {
    let (row, public) = ([Degree(1); Row::<F>::WIDTH], [Degree(1); Public::<F>::WIDTH]);
    let (row, mut degrees) = (Row::of(&row), Degrees(vec![]));
    air::constrain(&Window::new(row, row, Public::of(&public), &[F::ZERO; 12]), &mut degrees);
    assert_eq!((degrees.0.len(), degrees.0.iter().max()), (CONSTRAINTS, Some(&MAX_DEGREE)));
    assert_eq!((Row::<F>::WIDTH, Public::<F>::WIDTH), (260, 256));
    assert_eq!(BUSES.common.lookups[0].len(), FRACTIONS);
}

/// The conjectured and the proven bits, by Plonky3's calculator.
fn bits(queries: usize) -> (usize, usize) {
    let fri = p3_fri::FriParameters { num_queries: queries, ..fri(()) };
    let openings = OpeningShape::hiding(RANDOM_CODEWORDS);
    let batched = num_batched_openings(
        Row::<F>::WIDTH,
        true,
        0,
        false,
        QUOTIENT_CHUNKS,
        FRACTIONS,
        DEGREE,
        openings,
    );
    let field_bits = (DEGREE as f64 * f64::from(Q).log2()) as usize;
    let collision_bits = 8 * size_of::<Digest>() / 2;
    // Each fraction has a constraint, and their running sum has three. A window has two rows.
    let constraints = CONSTRAINTS + FRACTIONS + 3;
    let parameters = StarkSecurityParams::new(
        fri.security_regime(),
        field_bits,
        collision_bits,
        constraints,
        MAX_DEGREE,
        2,
        batched,
        QUOTIENT_CHUNKS,
    );
    (
        ConjecturedSecurity::compute_from_params(&parameters, LOG_MASKED_ROWS).security_bits,
        ProvenSecurity::compute_from_proof(LOG_MASKED_ROWS, &parameters).security_bits(),
    )
}

#[test]
fn the_proof_has_128_bits_conjectured_and_at_least_100_proven() {
    assert_eq!(bits(QUERIES), (128, 101));
    assert!(bits(QUERIES - 1).1 < 100);
}

#[test]
fn every_leaf_has_128_bits_of_salt() {
    let (_, fri) = codec::decode(&PRESENTATION[PROOF_AT..]).unwrap().opening_proof;
    let committed = fri.input_openings.iter().map(|opening| &opening.opening_proof.0);
    let trees: Vec<_> = committed.chain([&fri.commit_phase_openings[0].opening_proof.0]).collect();
    assert_eq!(trees.len(), 5);
    for leaf in trees.into_iter().flatten() {
        assert!(leaf.concat().len() as f64 * f64::from(Q).log2() > 128.0);
    }
}
