//! The scheme's number-theoretic transform, outside the table, for the key and the witness.

use p3_field::PrimeCharacteristicRing;

use super::layout::N;
use crate::field::{F, Q};

/// Four polynomials, coefficient by coefficient.
pub type Vector = [[F; 4]; N];

/// `ζ^brv8(k)`, for the scheme's 512th root of unity ζ. Block `b` of layer `l` has `k = 2ˡ + b`.
pub static TWIDDLES: [F; N] = {
    let (zeta, mut twiddles, mut k) = (F::new(3).power((Q - 1) / 512), [F::ZERO; N], 0);
    while k < N {
        twiddles[k] = zeta.power((k as u8).reverse_bits() as u32);
        k += 1;
    }
    twiddles
};

/// Runs `butterfly(a, b, block)` on every pair of a layer.
fn layer<const LANES: usize>(
    f: &mut [[F; LANES]; N],
    layer: usize,
    butterfly: impl Fn(F, F, usize) -> (F, F),
) {
    for (block, values) in f.chunks_exact_mut(N >> layer).enumerate() {
        let (low, high) = values.split_at_mut(N >> (layer + 1));
        for (a, b) in low.as_flattened_mut().iter_mut().zip(high.as_flattened_mut()) {
            (*a, *b) = butterfly(*a, *b, block);
        }
    }
}

/// `NTT`, of several polynomials at once.
pub fn forward<const LANES: usize>(f: &mut [[F; LANES]; N]) {
    for l in 0..8 {
        layer(f, l, |a, b, block| {
            let product = b * TWIDDLES[(1 << l) + block];
            (a + product, a - product)
        });
    }
}

/// Its inverse. Within a layer, the inverses of the twiddles are their negatives in reverse order.
#[inline(never)]
pub fn backward(f: &mut Vector) {
    for l in (0..8).rev() {
        layer(f, l, |a, b, block| {
            ((a + b).halve(), (b - a).halve() * TWIDDLES[(2 << l) - 1 - block])
        });
    }
}
