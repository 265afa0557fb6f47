//! Inversion: of a whole state without dividing, and of one value by exponentiation.
//!
//! A state is held as numerators `n[i]` over one denominator `d`, which sits in the spare slot.
//! Replacing every slot by the product of all the others gives `d·Π(j≠i) n[j]` over `Π n[j]`, and
//! that is `d / n[i]`: the S-box of the whole state in at most 120 multiplications.
//!
//! Those products come from a tree, whose lowest level groups the slots in columns of three:
//!
//! 1. [`ascend`] finds each column's product, and for each slot that of the other two in its column.
//! 2. [`exclude`] finds, for each column, the product of all the other columns.
//! 3. [`descend`] multiplies the two, which gives each slot the product of all other slots.
//!
//! With a fused multiply-add, the products of two that step 1 leaves need no reduction: see
//! [`multiply_pair`].
//!
//! The S-box maps zero to zero, but a zero factor would wipe out every other product. So a slot
//! that is zero counts as 1 in the others' products, and its own result is set to zero.

use super::layout::{Column, Layout, Third};
use super::pass;
use crate::kernel::reduce::{multiply, multiply_pair, pair};
use crate::params::{Q, THIRD};
use crate::simd::{Lanes, settle};

/// Sets each column's product, and replaces each slot by the [`pair`] of its two neighbours, or by
/// zero if it is zero. The slots must be reduced, and not −0.
///
/// A tree could do with one multiplication fewer for each column, but the three in [`descend`]
/// would then have to wait for each other.
#[inline(always)]
pub fn ascend<L: Lanes, Y: Layout<L>>(
    l: L,
    columns: &mut [Column<L>; THIRD],
    products: &mut Third<L>,
) {
    pass!(
        l,
        for i in 0..Y::COLUMNS {
            let [a, b, c] = columns[i];
            let (a1, b1, c1) = (l.one_for_zero(a), l.one_for_zero(b), l.one_for_zero(c));
            let ab = pair(l, a1, b1);
            products[i] = multiply_pair(l, ab, c1);
            columns[i][2] = l.zero_with(ab, c);
            columns[i][1] = l.zero_with(pair(l, a1, c1), b);
            columns[i][0] = l.zero_with(pair(l, b1, c1), a);
            // With six columns the compiler unrolls this loop, and would run out of registers.
            if Y::SPAN == 2 && L::COUNT == 2 {
                settle(columns);
            }
        }
    )
}

/// For each slot of a column, the product of all other slots of its state. It is reduced.
#[inline(always)]
pub fn descend<L: Lanes>(l: L, &[a, b, c]: &Column<L>, outside: L::Floats) -> Column<L> {
    [multiply_pair(l, a, outside), multiply_pair(l, b, outside), multiply_pair(l, c, outside)]
}

/// Replaces each column's product by the product of all the other columns of its state.
#[inline(always)]
pub fn exclude<L: Lanes, Y: Layout<L>>(l: L, x: &mut Third<L>) {
    pass!(l, if L::FUSED { exclude_by_threes::<L, Y>(l, x) } else { exclude_by_twos::<L, Y>(l, x) })
}

/// The tree in which every other level needs no reduction: columns form groups of three, as slots
/// formed columns.
#[inline(always)]
fn exclude_by_threes<L: Lanes, Y: Layout<L>>(l: L, x: &mut Third<L>) {
    let (groups, _) = x[..Y::COLUMNS].as_chunks_mut();
    let mut totals = [l.splat(0.0); 4];
    for (group, total) in groups.iter_mut().zip(&mut totals) {
        let [a, b, c] = *group;
        *group = [pair(l, b, c), pair(l, a, c), pair(l, a, b)];
        *total = multiply_pair(l, group[2], c);
    }
    // A state has four groups, and the low bits of a group's number tell its lane. So lane by lane,
    // the three others are those whose numbers differ from it by the patterns 1, 2 and 3.
    for (k, group) in groups.iter_mut().enumerate() {
        let mut others = totals;
        for pattern in 1..4 {
            let vector = totals[k ^ (pattern >> Y::SPAN.ilog2())];
            others[pattern] = l.exchange(vector, pattern & (Y::SPAN - 1));
        }
        *group = descend(l, group, multiply_pair(l, pair(l, others[2], others[3]), others[1]));
    }
}

/// The tree with the fewest multiplications in a row, where each is reduced.
#[inline(always)]
fn exclude_by_twos<L: Lanes, Y: Layout<L>>(l: L, x: &mut Third<L>) {
    // Up the tree: 12 vectors, then 6, then 3. A layout with fewer columns starts further up.
    let (mut six, mut three) = ([x[0]; 6], [x[0]; 3]);
    for k in 0..6 {
        six[k] = if Y::COLUMNS == 12 { multiply(l, x[2 * k], x[2 * k + 1]) } else { x[k] };
    }
    for k in 0..3 {
        three[k] = if Y::COLUMNS >= 6 { multiply(l, six[2 * k], six[2 * k + 1]) } else { x[k] };
    }
    // Down again: what lies outside a node is what lies outside its parent, times its sibling.
    let [a, b, c] = three;
    let others = [multiply(l, b, c), multiply(l, a, c), multiply(l, a, b)];

    let (mut outside, len) = (six, Y::COLUMNS.min(6));
    for k in 0..len {
        outside[k] = if len == 6 { multiply(l, others[k >> 1], six[k ^ 1]) } else { others[k] };
    }
    // If a state spans several lanes, each lane has so far seen only its own slots. Bringing in
    // the other lanes here takes more multiplications than at the root would, but the steps
    // above do not have to wait for them.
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
    // Taking the bits from the lowest up, no squaring waits for a multiplication, so the two overlap.
    let (mut square, mut result) = (x, x);
    for bit in 1..=EXPONENT.ilog2() {
        square = multiply(l, square, square);
        if EXPONENT >> bit & 1 == 1 {
            result = multiply(l, result, square);
        }
    }
    result
}
