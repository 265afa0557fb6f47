//! Inversion: of a whole state without dividing, and of one value by exponentiation.
//!
//! A state is held as numerators `n[i]` over one denominator `d`, which sits in the spare slot.
//! Replacing every slot by the product of all the others gives `d·Π(j≠i) n[j]` over `Π n[j]`, and
//! that is `d / n[i]`: the S-box of the whole state in 102 multiplications.
//!
//! The product tree has the state's columns at the bottom: [`ascend`] multiplies each column,
//! [`exclude`] finds what lies outside each, and [`descend`] deals that out to its three slots.
//! A slot that is zero counts as 1 in the other products, and stays zero.

use super::layout::{Column, Layout, Third};
use super::reduce::multiply;
use crate::params::Q;
use crate::simd::Lanes;

/// What a column keeps for the way down: its slots, and the product of the first two.
pub type Branch<L> = [<L as Lanes>::Floats; 4];

/// The product of a column. Its slots must be reduced, and not −0.
#[inline(always)]
pub fn ascend<L: Lanes>(l: L, [a, b, c]: Column<L>, branch: &mut Branch<L>) -> L::Floats {
    (branch[0], branch[1], branch[2]) = (a, b, c);
    let ab = multiply(l, l.one_for_zero(a), l.one_for_zero(b));
    branch[3] = ab;
    multiply(l, ab, l.one_for_zero(c))
}

/// For each slot of a column, the product of `outside` and the other two slots. It is reduced.
#[inline(always)]
pub fn descend<L: Lanes>(l: L, &[a, b, c, ab]: &Branch<L>, outside: L::Floats) -> Column<L> {
    let with_c = multiply(l, outside, l.one_for_zero(c));
    [
        l.zero_with(multiply(l, with_c, l.one_for_zero(b)), a),
        l.zero_with(multiply(l, with_c, l.one_for_zero(a)), b),
        l.zero_with(multiply(l, outside, ab), c),
    ]
}

/// Replaces each column's product by the product of all the other columns of its state.
#[inline(always)]
pub fn exclude<L: Lanes, Y: Layout<L>>(l: L, x: &mut Third<L>) {
    // Pairing leaves 6 nodes and then 3, of which a layout with fewer columns skips the first steps.
    let (mut six, mut three) = ([x[0]; 6], [x[0]; 3]);
    for k in 0..6 {
        six[k] = if Y::COLUMNS == 12 { multiply(l, x[2 * k], x[2 * k + 1]) } else { x[k] };
    }
    for k in 0..3 {
        three[k] = if Y::COLUMNS >= 6 { multiply(l, six[2 * k], six[2 * k + 1]) } else { x[k] };
    }
    let [a, b, c] = three;
    let others = [multiply(l, b, c), multiply(l, a, c), multiply(l, a, b)];

    let (mut outside, len) = (six, Y::COLUMNS.min(6));
    for k in 0..len {
        outside[k] = if len == 6 { multiply(l, others[k >> 1], six[k ^ 1]) } else { others[k] };
    }
    // A state's other lanes come in late. That takes more products, but fewer in a row.
    let mut whole = multiply(l, a, others[0]);
    for level in 0..Y::SPAN.ilog2() {
        let other_lanes = l.exchange(whole, 1 << level);
        whole = multiply(l, whole, other_lanes);
        for k in 0..len {
            outside[k] = multiply(l, outside[k], other_lanes);
        }
    }
    for k in 0..len {
        if Y::COLUMNS == 12 {
            let (left, right) = (x[2 * k], x[2 * k + 1]);
            x[2 * k] = multiply(l, outside[k], right);
            x[2 * k + 1] = multiply(l, outside[k], left);
        } else {
            x[k] = outside[k];
        }
    }
}

/// `x^(q−2)` for a reduced `x`: its inverse, and zero for zero.
#[inline(always)]
pub fn inverse<L: Lanes>(l: L, x: L::Floats) -> L::Floats {
    const EXPONENT: i32 = Q - 2;
    // From the low bit up, the squarings and the multiplications run side by side.
    let (mut square, mut result) = (x, x);
    for bit in 1..=EXPONENT.ilog2() {
        square = multiply(l, square, square);
        if EXPONENT >> bit & 1 == 1 {
            result = multiply(l, result, square);
        }
    }
    result
}
