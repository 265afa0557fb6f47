//! Inversion: of a whole state without dividing, and of one value by exponentiation.
//!
//! A state is held as numerators `n[i]` over one denominator `d`, which sits in the spare slot.
//! Replacing every slot by the product of all the others gives `d·Π(j≠i) n[j]` over `Π n[j]`, and
//! that is `d / n[i]`: the S-box of the whole state in 102 multiplications.

use super::layout::{Layout, Slots};
use super::reduce::{multiply, reduce};
use crate::params::Q;
use crate::simd::{Lanes, vectorized};

/// Nodes at the top of the product tree. Pairing halves a layout's vectors until so many are left.
const TOP: usize = 9;

/// Room for the inner nodes of the product tree.
pub struct Tree<L: Lanes> {
    leaves: Slots<L>,
    pairs: [L::Floats; 2 * TOP],
    top: [L::Floats; TOP],
}

impl<L: Lanes> Tree<L> {
    #[inline(always)]
    pub fn new(l: L) -> Self {
        let zero = l.splat(0.0);
        Self { leaves: [zero; _], pairs: [zero; _], top: [zero; _] }
    }
}

/// Adds `constants·d` to the slots, then replaces each by the product of the others.
///
/// A slot that is zero counts as 1 in the other products, and stays zero. The sums must be
/// reducible and `constants·d` non-zero, so that no slot is −0. The results are reduced.
#[inline(always)]
pub fn add_and_invert<L: Lanes, Y: Layout<L>>(
    l: L,
    slots: &mut Slots<L>,
    constants: &[f64; 36],
    d: &L::Floats,
    tree: &mut Tree<L>,
) {
    let Tree { leaves, pairs, top } = tree;
    prepare::<L, Y>(l, slots, constants, d, leaves);
    match Y::VECTORS {
        36 => {
            up::<L, 18>(l, leaves, pairs);
            up::<L, 9>(l, pairs, top);
            summit::<L, Y>(l, top);
            down::<L, 9>(l, top, pairs);
            down::<L, 18>(l, pairs, leaves);
        }
        18 => {
            up::<L, 9>(l, leaves, top);
            summit::<L, Y>(l, top);
            down::<L, 9>(l, top, leaves);
        }
        _ => summit::<L, Y>(l, leaves.first_chunk_mut().unwrap()),
    }
    finish::<L, Y>(l, slots, leaves);
}

#[inline(never)]
fn prepare<L: Lanes, Y: Layout<L>>(
    l: L,
    slots: &mut Slots<L>,
    constants: &[f64; 36],
    d: &L::Floats,
    leaves: &mut Slots<L>,
) {
    vectorized!(
        l,
        for i in 0..Y::VECTORS {
            slots[i] = reduce(l, l.mul_add(Y::load(l, &constants[i * Y::SPAN..]), *d, slots[i]));
            leaves[i] = l.one_for_zero(slots[i]);
        }
    )
}

#[inline(never)]
fn finish<L: Lanes, Y: Layout<L>>(l: L, slots: &mut Slots<L>, leaves: &Slots<L>) {
    vectorized!(
        l,
        for i in 0..Y::VECTORS {
            slots[i] = l.zero_with(leaves[i], slots[i]);
        }
    )
}

#[inline(always)]
fn up<L: Lanes, const P: usize>(l: L, children: &[L::Floats], parents: &mut [L::Floats]) {
    vectorized!(
        l,
        for i in 0..P {
            parents[i] = multiply(l, children[2 * i], children[2 * i + 1]);
        }
    )
}

#[inline(always)]
fn down<L: Lanes, const P: usize>(l: L, parents: &[L::Floats], children: &mut [L::Floats]) {
    vectorized!(
        l,
        for i in 0..P {
            let (a, b) = (children[2 * i], children[2 * i + 1]);
            children[2 * i] = multiply(l, parents[i], b);
            children[2 * i + 1] = multiply(l, parents[i], a);
        }
    )
}

#[inline(never)]
fn summit<L: Lanes, Y: Layout<L>>(l: L, x: &mut [L::Floats; TOP]) {
    vectorized!(l, {
        let mut ab = [x[0]; 3];
        let mut abc = [x[0]; 3];
        for k in 0..3 {
            ab[k] = multiply(l, x[3 * k], x[3 * k + 1]);
            abc[k] = multiply(l, ab[k], x[3 * k + 2]);
        }
        let mut rest =
            [multiply(l, abc[1], abc[2]), multiply(l, abc[0], abc[2]), multiply(l, abc[0], abc[1])];
        if Y::SPAN > 1 {
            let lane = multiply(l, rest[0], abc[0]);
            let mut other = l.exchange(lane, 1);
            if Y::SPAN == 4 {
                other = multiply(l, other, l.exchange(multiply(l, lane, other), 2));
            }
            for k in 0..3 {
                rest[k] = multiply(l, rest[k], other);
            }
        }
        for k in 0..3 {
            let (a, b, c) = (x[3 * k], x[3 * k + 1], x[3 * k + 2]);
            let with_c = multiply(l, rest[k], c);
            x[3 * k] = multiply(l, with_c, b);
            x[3 * k + 1] = multiply(l, with_c, a);
            x[3 * k + 2] = multiply(l, rest[k], ab[k]);
        }
    })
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
