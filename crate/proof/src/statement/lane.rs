//! One lane of the table: its cells, its gates and its wires.
//!
//! | Section      | Cells | Holds                                                   |
//! | ------------ | ----- | ------------------------------------------------------- |
//! | input        | 35    | the input of one Poseidon permutation                   |
//! | S-boxes      | 735   | the output of each of its S-boxes                       |
//! | digits       | 336   | 16 coefficients of `z` and of `w`, as 21 digits each    |
//! | powers       | 11    | x¹ to x⁶, and then x⁷, x¹⁴, … x³⁵                       |
//! | bits, pairs  | some  | pools that any gadget draws from; a pair is two factors |

use core::iter::repeat_n;
use core::ops::Range;

use super::family::Family;
use super::poseidon::{POSEIDON, ROUNDS, WIDTH};
use crate::argument::{Gates, Layout, Operands, Wires};
use crate::field::simd::Floats;
use crate::field::{Base, Cell, F, correlate};

/// Coefficients of `z`, and of `w`, in a lane.
pub const COEFFICIENTS: usize = 16;

/// The digits of one coefficient. Each is 0, `a`, `b` or `a + b`, and a number is their sum.
#[rustfmt::skip]
pub const DIGITS: [(i32, i32); 21] = [
    // z + 130991, from 0 to 261982.
    (1, 2), (4, 8), (16, 32), (64, 128), (256, 512), (1024, 2048), (4096, 8192), (16384, 32768),
    (65536, 130_911),
    // The low part of w + 65535, from −1 to 2¹⁷ − 1.
    (1, 2), (4, 8), (16, 32), (64, 128), (256, 512), (1024, 2048), (4096, 8192), (16384, 32768),
    (-1, 65536),
    // Its high part, from 0 to 55.
    (1, 2), (4, 8), (16, 24),
];

/// The digits of each of a coefficient's numbers: `z`, the low part and the high part.
pub const NUMBERS: [Range<usize>; 3] = [0..9, 9..18, 18..21];
/// The one digit that can be negative.
const LOW_TOP: usize = NUMBERS[1].end - 1;

/// The exponents of the stored powers. Any exponent up to 41 is one of them, or the sum of two.
pub const STORED_POWERS: [usize; 11] = [1, 2, 3, 4, 5, 6, 7, 14, 21, 28, 35];
/// The index of x⁷ among them.
const SEVENTH: usize = 6;
/// Powers that have a wire.
pub const POWERS: usize = 40;

const SBOXES: usize = WIDTH * ROUNDS;

/// Where each section's cells start.
pub mod cell {
    use super::{COEFFICIENTS, DIGITS, SBOXES, STORED_POWERS, WIDTH};

    /// The permutation's input.
    pub const INPUT: usize = 0;
    /// The S-boxes' outputs, round after round.
    pub const SBOX: usize = INPUT + WIDTH;
    /// The digits, coefficient after coefficient.
    pub const DIGIT: usize = SBOX + SBOXES;
    /// The stored powers.
    pub const POWER: usize = DIGIT + COEFFICIENTS * DIGITS.len();
    /// The bits, which the pairs follow.
    pub const BIT: usize = POWER + STORED_POWERS.len();
}

/// Where each section's wires start.
pub mod wire {
    use super::{COEFFICIENTS, NUMBERS, POWERS, WIDTH};

    /// The permutation's input.
    pub const INPUT: usize = 0;
    /// Its output.
    pub const OUTPUT: usize = INPUT + WIDTH;
    /// The three numbers of each coefficient.
    pub const NUMBER: usize = OUTPUT + WIDTH;
    /// x¹ to x⁴⁰.
    pub const POWER: usize = NUMBER + NUMBERS.len() * COEFFICIENTS;
    /// The bits. Each pair follows, as its two factors and their product.
    pub const BIT: usize = POWER + POWERS;
}

/// The operands after the cells are the S-boxes' inputs, and then the wires from `wire::OUTPUT` to
/// `wire::POWER`.
const DERIVED_WIRES: usize = wire::POWER - wire::OUTPUT;

/// The sizes of the two pools, which grow with the policy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lane {
    /// Bits in a lane.
    pub bits: usize,
    /// Pairs in a lane.
    pub pairs: usize,
}

/// The indices among the stored powers whose product is `x^exponent`.
#[inline(always)]
pub fn factor_power(exponent: usize) -> (usize, Option<usize>) {
    match (exponent % 7, exponent / 7) {
        (small, 0) => (small - 1, None),
        (0, large) => (SEVENTH + large - 1, None),
        (small, large) => (small - 1, Some(SEVENTH + large - 1)),
    }
}

impl Lane {
    /// The family of each gate, in order.
    pub fn gate_families(self) -> impl Iterator<Item = Family> {
        let digits = NUMBERS.into_iter().zip([Family::ZDigit, Family::LowDigit, Family::HighDigit]);
        let coefficient = digits.flat_map(|(digits, family)| digits.map(move |_| family));
        repeat_n(Family::SBox, SBOXES)
            .chain(repeat_n(coefficient.chain([Family::Wrap]), COEFFICIENTS).flatten())
            .chain(repeat_n(Family::Power, STORED_POWERS.len() - 1))
            .chain(repeat_n(Family::Bit, self.bits))
    }
}

impl Layout for Lane {
    fn cell_count(self) -> usize {
        cell::BIT + self.bits + 2 * self.pairs
    }

    fn operand_count(self) -> usize {
        self.cell_count() + SBOXES + DERIVED_WIRES
    }

    fn double_gate_count(self) -> usize {
        SBOXES
    }

    fn gate_count(self) -> usize {
        SBOXES + COEFFICIENTS * (DIGITS.len() + 1) + STORED_POWERS.len() - 1 + self.bits
    }

    fn wire_count(self) -> usize {
        wire::BIT + self.bits + 3 * self.pairs
    }

    #[inline(always)]
    fn derive<V: Floats>(self, cells: &[Base<V>], derived: &mut [Base<V>]) {
        /// Rows of the MDS matrix whose sums fit in registers.
        const ROWS: usize = 7;
        const { assert!(WIDTH.is_multiple_of(ROWS)) };
        let (poseidon, one) = (&*POSEIDON, Base::splat(F::ONE));
        let mut reciprocals = [one; 2 * WIDTH];
        for (spread, &reciprocal) in reciprocals.iter_mut().zip(&poseidon.reciprocals) {
            *spread = Base::splat(reciprocal);
        }
        let (states, numbers) = derived.split_at_mut(SBOXES + WIDTH);
        states[..WIDTH].copy_from_slice(&cells[cell::INPUT..cell::SBOX]);
        let outputs = cells[cell::SBOX..cell::DIGIT].chunks_exact(WIDTH);
        for (state, outputs) in states[WIDTH..].chunks_exact_mut(WIDTH).zip(outputs) {
            for (part, rows) in state.as_chunks_mut::<ROWS>().0.iter_mut().enumerate() {
                *rows = correlate(&reciprocals[ROWS * part..], outputs);
            }
        }
        for (x, &constant) in states.iter_mut().zip(poseidon.constants.as_flattened()) {
            *x = x.plus(constant);
        }

        for (i, number) in numbers.iter_mut().enumerate() {
            let digits = &cells[cell::DIGIT + i / NUMBERS.len() * DIGITS.len()..];
            [*number] =
                correlate(&[one; DIGITS.len()], &digits[NUMBERS[i % NUMBERS.len()].clone()]);
        }
    }

    #[inline(always)]
    fn evaluate_double_gates<T: Cell>(self, lane: &impl Operands<T>, gates: &mut impl Gates<T>) {
        // Unless both are zero, x and y must be each other's inverse.
        for i in 0..SBOXES {
            let (x, y) = (lane.get(self.cell_count() + i), lane.get(cell::SBOX + i));
            gates.double_gate(x, y, (x * y).plus(-F::ONE));
        }
    }

    #[inline(always)]
    fn evaluate_gates<T: Cell>(self, lane: &impl Operands<T>, gates: &mut impl Gates<T>) {
        let numbers = self.cell_count() + SBOXES + WIDTH;
        for n in 0..COEFFICIENTS {
            let digits = cell::DIGIT + n * DIGITS.len();
            // `d·(d − a − b)` is zero at the outer two values, and `−a·b` at the inner two.
            for (i, &(a, b)) in DIGITS.iter().enumerate() {
                let (d, a, b) = (lane.get(digits + i), F::small(a), F::small(b));
                gates.gate(d.times_plus(-(a + b)).times_plus(a * b));
            }
            // Where the high part is not zero, the low part's top digit is 0 or 65536.
            let (top, high) =
                (lane.get(digits + LOW_TOP), lane.get(numbers + NUMBERS.len() * n + 2));
            gates.gate(top.times_plus(-F::small(DIGITS[LOW_TOP].1)) * high);
        }

        for i in 1..STORED_POWERS.len() {
            let step = lane.get(cell::POWER + if i <= SEVENTH { 0 } else { SEVENTH });
            gates.gate(lane.get(cell::POWER + i) - lane.get(cell::POWER + i - 1) * step);
        }

        for i in 0..self.bits {
            gates.gate(lane.get(cell::BIT + i).times_plus(-F::ONE));
        }
    }

    #[inline(always)]
    fn evaluate_wires<T: Cell>(self, lane: &impl Operands<T>, wires: &mut impl Wires<T>) {
        // One loop serves every section, so that the product's code is there once.
        for index in 0..self.wire_count() {
            let (first, second) = self.locate_wire(index);
            let mut value = lane.get(first);
            if let Some(second) = second {
                value = value * lane.get(second);
            }
            wires.wire(value);
        }
    }
}

impl Lane {
    /// The operand that a wire is, or the two whose product it is.
    fn locate_wire(self, index: usize) -> (usize, Option<usize>) {
        match index {
            ..wire::OUTPUT => (cell::INPUT + index, None),
            wire::OUTPUT..wire::POWER => (self.cell_count() + SBOXES + index - wire::OUTPUT, None),
            wire::POWER..wire::BIT => {
                let (first, second) = factor_power(index - wire::POWER + 1);
                (cell::POWER + first, second.map(|second| cell::POWER + second))
            }
            wire::BIT.. => match (index - wire::BIT).checked_sub(self.bits) {
                None => (cell::BIT + index - wire::BIT, None),
                Some(index) => {
                    let left = cell::BIT + self.bits + 2 * (index / 3);
                    [(left, None), (left + 1, None), (left, Some(left + 1))][index % 3]
                }
            },
        }
    }
}
