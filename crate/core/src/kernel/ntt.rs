//! The number-theoretic transform of four polynomials at once.
//!
//! It is Dilithium's transform: eight layers of butterflies, taken here two layers to a pass.
//! The polynomials are interleaved, so lanes hold the same coefficient of different polynomials.
//! A butterfly therefore never pairs two lanes of one vector, and no layer needs a shuffle.
//! Products are reduced, but sums are not: the bounds below show that they stay exact.

use super::reduce::{REDUCED, REDUCIBLE, debug_assert_bound, multiply, reduce};
use crate::field::const_for;
use crate::field::table::{inverse, pow};
use crate::params::{N, Q, RANK, ZETA};
use crate::simd::{Lanes, vectorized};

/// Four interleaved polynomials: coefficient `n` of polynomial `i` is at `4n + i`.
pub type Interleaved<T> = [T; RANK * N];

/// The bound after [`forward`]: the input, and one reduced product for each of 8 layers.
const FORWARD_BOUND: i64 = Q as i64 + 8 * REDUCED;
/// The bound inside [`backward`], where each layer doubles the sums.
const INVERSE_BOUND: i64 = REDUCED << 8;
const _: () = assert!(INVERSE_BOUND * REDUCED <= REDUCIBLE);
const _: () = assert!(RANK as i64 * Q as i64 * FORWARD_BOUND <= REDUCIBLE);

/// `ζ^brv8(i)`, centred.
static ZETAS: [i32; N] = {
    let mut zetas = [0; N];
    const_for!(i in 0, N, {
        zetas[i] = pow(ZETA as i64, (i as u8).reverse_bits() as u32) as i32;
    });
    zetas
};

/// The four quarters of a block, for two layers of butterflies.
#[inline(always)]
fn quarters(block: &mut [f64], quarter: usize) -> [&mut [f64]; 4] {
    let (a, rest) = block.split_at_mut(quarter);
    let (b, rest) = rest.split_at_mut(quarter);
    let (c, rest) = rest.split_at_mut(quarter);
    [a, b, c, &mut rest[..quarter]]
}

/// Runs two layers: an outer one of `2^log_blocks` blocks, and the inner one that halves those.
///
/// `butterflies` takes a value from each quarter of a block, and three twiddles: the outer layer's,
/// which is number `k = twiddle(block)`, and the inner layer's, numbers `2k` and `2k + 1`.
#[inline(always)]
fn two_layers<L: Lanes>(
    l: L,
    f: &mut Interleaved<f64>,
    log_blocks: u32,
    twiddle: impl Fn(usize) -> usize,
    butterflies: impl Fn([L::Floats; 4], [L::Floats; 3]) -> [L::Floats; 4],
) {
    let quarter = N >> log_blocks;
    for block in 0..1 << log_blocks {
        // The mask changes nothing. It shows the compiler that no bounds check is needed.
        let k = twiddle(block) & 127;
        let zetas = [
            l.splat(ZETAS[k].into()),
            l.splat(ZETAS[2 * k].into()),
            l.splat(ZETAS[2 * k + 1].into()),
        ];
        let [a, b, c, d] = quarters(&mut f[4 * quarter * block..], quarter);
        let columns = (a.chunks_exact_mut(L::COUNT).zip(b.chunks_exact_mut(L::COUNT)))
            .zip(c.chunks_exact_mut(L::COUNT).zip(d.chunks_exact_mut(L::COUNT)));
        for ((a, b), (c, d)) in columns {
            let out = butterflies([l.load(a), l.load(b), l.load(c), l.load(d)], zetas);
            l.store(out[0], a);
            l.store(out[1], b);
            l.store(out[2], c);
            l.store(out[3], d);
        }
    }
}

/// `|f| ≤ q` in, `|f| ≤ FORWARD_BOUND` out.
#[inline(never)]
pub fn forward<L: Lanes>(l: L, f: &mut Interleaved<f64>) {
    vectorized!(
        l,
        for pass in 0..4 {
            two_layers(
                l,
                f,
                2 * pass,
                |block| (1 << (2 * pass)) + block,
                #[inline(always)]
                |[a, b, c, d], [outer, left, right]| {
                    let (c, d) = (multiply(l, c, outer), multiply(l, d, outer));
                    let (upper, lower) = (multiply(l, b + d, left), multiply(l, b - d, right));
                    let (sum, difference) = (a + c, a - c);
                    [sum + upper, sum - upper, difference + lower, difference - lower]
                },
            );
        }
    )
}

/// `|f| ≤ REDUCED` in and out.
#[inline(never)]
pub fn backward<L: Lanes>(l: L, f: &mut Interleaved<f64>) {
    const SCALE: f64 = inverse(N as i64) as f64;
    vectorized!(l, {
        for pass in (0..4).rev() {
            // Undoing a layer takes the inverses of its twiddles. Those are the same twiddles in
            // reverse order and negated, so blocks count down and each difference is turned round.
            two_layers(
                l,
                f,
                2 * pass,
                |block| (2 << (2 * pass)) - 1 - block,
                #[inline(always)]
                |[a, b, c, d], [outer, right, left]| {
                    let (upper, lower) = (multiply(l, b - a, left), multiply(l, d - c, right));
                    let (first, second) = (a + b, c + d);
                    let c = multiply(l, second - first, outer);
                    [first + second, upper + lower, c, multiply(l, lower - upper, outer)]
                },
            );
        }
        for x in f.chunks_exact_mut(L::COUNT) {
            debug_assert_bound(l, l.load(x), INVERSE_BOUND);
            l.store(multiply(l, l.load(x), l.splat(SCALE)), x);
        }
    })
}

/// Replaces `v` by `Â·v`, for `Â` given by columns with entries in `0..q`.
///
/// `|v| ≤ FORWARD_BOUND` in, `|v| ≤ REDUCED` out.
#[inline(never)]
pub fn apply_matrix<L: Lanes>(l: L, columns: [&Interleaved<i32>; RANK], v: &mut Interleaved<f64>) {
    vectorized!(
        l,
        for (n, values) in v.as_chunks_mut::<RANK>().0.iter_mut().enumerate() {
            let inputs = *values;
            for (part, out) in values.chunks_exact_mut(L::COUNT).enumerate() {
                let at = RANK * n + L::COUNT * part;
                // Adding to −0 changes no value, so the compiler drops the first addition.
                let mut sum = l.splat(-0.0);
                for (column, &input) in columns.iter().zip(&inputs) {
                    debug_assert_bound(l, l.splat(input), FORWARD_BOUND);
                    sum = l.mul_add(l.floats(|lane| column[at + lane].into()), l.splat(input), sum);
                }
                l.store(reduce(l, sum), out);
            }
        }
    )
}
