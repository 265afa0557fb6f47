//! Multiplication by the challenge, whose τ non-zero coefficients are ±1.
//!
//! In the ring, `X²⁵⁶ = −1`. So multiplying `f` by `Xᵖ` moves its coefficients up `p` places, and
//! those that pass the end come back at the start, negated. Write out the list `−f ‖ f ‖ −f`: then
//! `Xᵖ·f` is the window of 256 values that starts at `256 − p`, and `−Xᵖ·f` the one at `512 − p`.
//! `c·f` is a sum of τ such windows, which costs less than the transforms would. Which windows are
//! read depends on `c` alone, and that is public.

use crate::params::{N, RANK, TAU};
use crate::simd::{Lanes, vectorized};

/// Words summed at a time: four vectors. With the two windows that are added to them in one step,
/// that is as many as stay in registers.
const TILE: usize = if cfg!(target_arch = "x86_64") { 32 } else { 16 };

const _: () = assert!(TAU.is_multiple_of(2));

/// Room for `−f ‖ f ‖ −f`, placed so that few loads straddle two cache lines.
#[repr(align(16))]
struct Windows([i32; 3 * RANK * N]);

/// The challenge polynomial `c`, as the start of each term's window.
#[derive(Clone, Copy)]
pub struct SparsePolynomial([u16; TAU]);

impl SparsePolynomial {
    /// `c` must have exactly τ non-zero coefficients, each ±1.
    pub fn new(c: &[i8; N]) -> Self {
        let mut starts = [0; TAU];
        let terms = c.iter().enumerate().filter(|(_, sign)| **sign != 0);
        for (start, (position, &sign)) in starts.iter_mut().zip(terms) {
            *start = (if sign > 0 { N } else { 2 * N } - position) as u16;
        }
        Self(starts)
    }

    /// Sets `out` to `c·f` in wrapping arithmetic, where `f` is 1 or 4 interleaved polynomials.
    #[inline(never)]
    pub fn times<L: Lanes>(&self, l: L, f: &[i32], out: &mut [i32]) {
        vectorized!(l, {
            let Windows(windows) = &mut Windows([0; _]);
            let (before, rest) = windows.split_at_mut(f.len());
            let (middle, after) = rest.split_at_mut(f.len());
            for (((before, middle), after), x) in before.iter_mut().zip(middle).zip(after).zip(f) {
                (*before, *middle, *after) = (x.wrapping_neg(), *x, x.wrapping_neg());
            }
            let polynomials = f.len() >> N.ilog2();
            let starts = self.0.map(|start| usize::from(start) * polynomials);
            for (tile, out) in out.as_chunks_mut::<TILE>().0.iter_mut().enumerate() {
                let (rest, mut sum) = (&windows[tile * TILE..], [0i32; TILE]);
                for [a, b] in starts.as_chunks().0 {
                    let (a, b) = (&rest[*a..][..TILE], &rest[*b..][..TILE]);
                    for i in 0..TILE {
                        sum[i] = sum[i].wrapping_add(a[i].wrapping_add(b[i]));
                    }
                }
                *out = sum;
            }
        })
    }
}
