//! Keccak-f\[1600\] (FIPS 202), one state in each lane.

use crate::field::const_for;
use crate::simd::{Lanes, vectorized};

/// 25 words, with word `(x, y)` at `x + 5y`.
pub type State<L> = [<L as Lanes>::Words; 25];

/// The constants of ι, from the standard's shift register.
const ROUND_CONSTANTS: [u64; 24] = {
    let (mut constants, mut register) = ([0; 24], 1u8);
    const_for!(round in 0, 24, {
        const_for!(j in 0, 7, {
            constants[round] |= (register as u64 & 1) << ((1 << j) - 1);
            register = (register << 1) ^ ((register >> 7) * 0x71);
        });
    });
    constants
};

/// For each word after ρ and π: the word that it comes from, that word's column, and its rotation.
#[expect(clippy::integer_division_remainder_used, reason = "a constant")]
const SOURCES: [(usize, usize, u32); 25] = {
    let (mut sources, mut x, mut y) = ([(0, 0, 0); 25], 1, 0);
    const_for!(t in 0, 24, {
        let source = (x + 5 * y, x, (t + 1) * (t + 2) / 2 % 64);
        (x, y) = (y, (2 * x + 3 * y) % 5);
        sources[x + 5 * y] = source;
    });
    sources
};

/// `WRAP[x]` is `x mod 5`.
const WRAP: [usize; 9] = [0, 1, 2, 3, 4, 0, 1, 2, 3];

/// Permutes the state in every lane. `other` is room for the state between two rounds.
#[inline(never)]
pub fn permute<L: Lanes>(l: L, state: &mut State<L>, other: &mut State<L>) {
    if l.keccak_in_hardware(state) {
        return;
    }
    match l.wide() {
        // The vectors are the same, but AVX-512 rotates in one instruction, joins three operands in
        // one, and has registers for the whole state.
        Some(wide) => vectorized!(wide, {
            let mut words = *state;
            for constant in ROUND_CONSTANTS {
                round(l, &{ words }, &mut words, constant);
            }
            *state = words;
        }),
        None => {
            for [first, second] in ROUND_CONSTANTS.as_chunks().0 {
                round_in_memory(l, state, other, *first);
                round_in_memory(l, other, state, *second);
            }
        }
    }
}

/// One round, from memory to memory: only a row and the five column terms need registers.
#[inline(never)]
fn round_in_memory<L: Lanes>(l: L, from: &State<L>, to: &mut State<L>, constant: u64) {
    vectorized!(l, round(l, from, to, constant));
}

#[inline(always)]
fn round<L: Lanes>(l: L, from: &State<L>, to: &mut State<L>, constant: u64) {
    let mut parity = [from[0]; 5];
    for x in 0..5 {
        parity[x] = from[x] ^ from[x + 5] ^ from[x + 10] ^ from[x + 15] ^ from[x + 20];
    }
    let mut theta = parity;
    for x in 0..5 {
        theta[x] = parity[WRAP[x + 4]] ^ l.rotate(parity[WRAP[x + 1]], 1);
    }
    row::<L, 0>(l, from, &theta, to);
    to[0] = to[0] ^ l.words(|_| constant);
    row::<L, 1>(l, from, &theta, to);
    row::<L, 2>(l, from, &theta, to);
    row::<L, 3>(l, from, &theta, to);
    row::<L, 4>(l, from, &theta, to);
}

/// θ, ρ, π and χ for row `Y` of the result.
#[inline(always)]
fn row<L: Lanes, const Y: usize>(l: L, from: &State<L>, theta: &[L::Words; 5], to: &mut State<L>) {
    let mut moved = *theta;
    for x in 0..5 {
        let (source, column, rotation) = SOURCES[x + 5 * Y];
        moved[x] = l.rotate(from[source] ^ theta[column], rotation);
    }
    for x in 0..5 {
        to[x + 5 * Y] = moved[x] ^ l.not_and(moved[WRAP[x + 1]], moved[WRAP[x + 2]]);
    }
}
