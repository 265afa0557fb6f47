//! `c = SampleInBall(c̃)`.
//!
//! The sampler has 40 steps. The step for position `p` takes a remainder `r ≤ p` and a sign from the
//! hash, moves whatever stands at `r` to `p`, and puts its sign at `r`.
//!
//! 1. Each sample is split into a quotient and a remainder, both in range.
//! 2. Each sign's position is followed through the later steps. The 40 positions stay distinct.
//! 3. `c` has two bits for each coefficient `n`, which select the numbers `n + 1` and `−(n + 1)`.
//!    Exactly 40 are set, and they select numbers with the same first 40 power sums as the 40 numbers
//!    `sign·(position + 1)`. By Newton's identities they are the same numbers.

use core::array::from_fn;

use crate::field::{Ext, F, Q, combine, invert_all};
use crate::statement::circuit::Circuit;
use crate::statement::family::Family;
use crate::statement::inputs::{PLACE_LEN, Place};
use crate::statement::key::N;
use crate::statement::lane::POWERS;
use crate::statement::poseidon::WIDTH;
use crate::statement::term::{Term, Wire};

/// Steps, and so coefficients of `c` that are not zero.
pub const STEPS: usize = POWERS;
/// Steps for each permutation. The element after their samples holds their signs.
pub const DRAWS: usize = 8;
/// The first element of the sampler's state.
const DOMAIN: F = F::small(2);

/// What the sampler reads of one permutation's output.
pub type Samples = [Term; DRAWS + 1];

/// Returns c̃, which is tied to nothing else yet, and the coefficients of `c`.
#[inline(never)]
pub fn sample_in_ball(circuit: &mut Circuit, c_tilde: &Place) -> ([Term; PLACE_LEN], Vec<Term>) {
    let mut start = [F::ZERO; WIDTH];
    start[0] = DOMAIN;
    let constants = start;
    start[1..=PLACE_LEN].copy_from_slice(c_tilde);
    let first = circuit.permutation(&start);
    for i in [0].into_iter().chain(1 + PLACE_LEN..WIDTH) {
        circuit.equal(Family::SamplerStart, &first.input(i), &constants[i].into());
    }

    let mut permutation = first;
    let samples = from_fn(|n| {
        if n > 0 {
            permutation =
                circuit.permute(Family::SamplerChain, &from_fn(|i| permutation.output(i)));
        }
        from_fn(|i| permutation.output(i))
    });
    (from_fn(|i| first.input(1 + i)), place_signs(circuit, &samples))
}

/// The coefficients of `c`, from the outputs of the five permutations.
#[inline(never)]
pub fn place_signs(circuit: &mut Circuit, samples: &[Samples; STEPS / DRAWS]) -> Vec<Term> {
    let (mut signs, mut positions) = (Vec::with_capacity(STEPS), Vec::with_capacity(STEPS));
    for samples in samples {
        let packed = circuit.value(&samples[DRAWS]).value();
        let bits: [Term; DRAWS] = from_fn(|j| circuit.bit(packed >> j & 1));
        let remainder = Term::combine(bits.iter().zip((0..DRAWS).map(|j| F::new(1 << j))));
        tie_quotient(circuit, &samples[DRAWS], 1 << DRAWS, &remainder);
        signs.extend(bits.iter().map(|bit| bit * -2 + &1.into()));

        for sample in &samples[..DRAWS] {
            let p = (N - STEPS + positions.len()) as u32;
            let value = circuit.value(sample).value();
            let remainder = circuit.number(value - divide(value, p + 1) * (p + 1), p);
            tie_quotient(circuit, sample, p + 1, &remainder);
            // The remainder is used often, so one wire stands in for its eight.
            let [r, _, _] = circuit.pair(circuit.value(&remainder), F::ZERO);
            circuit.equal(Family::Remainder, &r, &remainder);
            move_signs(circuit, &mut positions, &r, p);
            positions.push(r);
        }
    }

    let signed = signs.iter().zip(positions);
    let signed = signed.map(|(sign, at)| circuit.product(Family::Signed, sign, &(at + &1.into())));
    let signed: Vec<Term> = signed.collect();
    select(circuit, &signed)
}

/// `⌊value / divisor⌋` by a reciprocal, which is exact since `value·divisor < 2³²`.
fn divide(value: u32, divisor: u32) -> u32 {
    ((u64::from(value) * u64::from(u32::MAX / divisor + 1)) >> 32) as u32
}

/// `sample = quotient·divisor + remainder`, with a quotient below `⌊q / divisor⌋`.
///
/// That bound keeps the sum below q, so the division is the true one. The samples that have no such
/// quotient are exactly those on which the sampler fails.
#[inline(never)]
fn tie_quotient(circuit: &mut Circuit, sample: &Term, divisor: u32, remainder: &Term) {
    let quotient = divide((circuit.value(sample) - circuit.value(remainder)).value(), divisor);
    let quotient = circuit.number(quotient, Q / divisor - 1);
    circuit.equal(Family::Division, &(&quotient * divisor.cast_signed() + remainder), sample);
}

/// `c[p] = c[r]`: an earlier sign that stands at `r` moves to `p`, and all others stay.
///
/// With `gap = position − r`, the new position is `p − gap·free`, for a `free` that the prover
/// chooses. That is `p` if the gap is zero. Otherwise `gap·(new − old) = 0` makes it the old one.
#[inline(never)]
fn move_signs(circuit: &mut Circuit, positions: &mut [Term], r: &Term, p: u32) {
    let (r_value, p) = (circuit.value(r), F::new(p));
    let old: [F; STEPS] = from_fn(|i| positions.get(i).map_or(F::ZERO, |at| circuit.value(at)));
    let inverses =
        if circuit.is_filling() { invert_all(&old.map(|old| old - r_value)) } else { old };
    for (i, position) in positions.iter_mut().enumerate() {
        let [gap, _, shortfall] = circuit.pair(old[i] - r_value, (p - old[i]) * inverses[i]);
        circuit.equal(Family::Gap, &(gap.clone() + r), position);
        let moved = Term::from(p) - &shortfall;
        let product = circuit.product(Family::Stay, &gap, &(moved.clone() - position));
        circuit.equal(Family::Stay, &product, &Term::default());
        *position = moved;
    }
}

/// The coefficients whose signed positions are these 40 numbers.
#[inline(never)]
fn select(circuit: &mut Circuit, signed: &[Term]) -> Vec<Term> {
    let values: [F; STEPS] = from_fn(|i| circuit.value(&signed[i]));
    let powers: [[Wire; POWERS]; STEPS] = values.map(|x| circuit.powers(x));
    for (powers, signed) in powers.iter().zip(signed) {
        circuit.equal(Family::PowerBase, &powers[0].into(), signed);
    }

    let present = if circuit.is_filling() { &values[..] } else { &[] };
    let mut allocate =
        |number: F| circuit.bit(present.iter().fold(0, |any, x| any | x.equals(number)));
    let numbers = (1..=N as u32).map(F::new);
    let bits: Vec<[Term; 2]> = numbers.clone().map(|x| [allocate(x), allocate(-x)]).collect();
    circuit.equal(Family::Weight, &Term::sum(bits.as_flattened()), &(STEPS as i32).into());

    // Equation `m` is `Σ bit·number^m − Σ signed^m = 0`, for `m` from 1 to 40.
    if let Some(weigher) = circuit.weigher() {
        let weights = weigher.draw_many(Family::PowerSum, POWERS);
        for powers in &powers {
            for (weight, &power) in weights.iter().zip(powers) {
                weigher.add_parts(weight, &[(power, -F::ONE)], F::ZERO);
            }
        }
        let mut factors = [F::ZERO; 1 + POWERS];
        for ([plus, minus], number) in bits.iter().zip(numbers) {
            number.write_powers(&mut factors);
            let [odd, even] = [0, 1].map(|first| {
                let terms = (first..POWERS).step_by(2).map(|i| (&weights[i].0, factors[i + 1]));
                Ext(combine(terms))
            });
            weigher.add(&(even + odd), plus);
            weigher.add(&(even - odd), minus);
        }
    }
    bits.into_iter().map(|[plus, minus]| plus - &minus).collect()
}
