//! The samplers that read SHAKE: `ExpandA`, `ExpandS` and `ExpandMask`.

use crate::encode::{MASK, Rows};
use crate::params::{ETA, N, Q, RANK, Z_POLY_BYTES};
use crate::poly::{Matrix, Vector};
use crate::secret::declassify;
use crate::simd::{Lanes, MAX_LANES, vectorized};
use crate::xof::{SHAKE128_RATE, SHAKE256_RATE, Streams};

/// The bits of three bytes that make a candidate field element.
pub const CANDIDATE_MASK: i32 = (1 << 23) - 1;

/// A polynomial being sampled, with room for a whole block of values past its end.
type Row = [i32; N + 2 * SHAKE256_RATE];

/// Fills the four polynomials of `out` from the streams with nonces `first + i·step`.
///
/// `accept(block, row, count)` appends the values that a block yields, and returns the new count.
#[inline(always)]
fn rejection_sample<L: Lanes>(
    l: L,
    (rate, seed, first, step): (usize, &[u8], u16, u16),
    out: &mut Vector,
    accept: impl Fn(&[u8; SHAKE128_RATE + 8], &mut Row, usize) -> usize,
) {
    let (mut rows, mut block): ([Row; RANK], _) = ([[0; _]; _], [0; _]);
    for (group, rows) in rows.chunks_exact_mut(L::COUNT).enumerate() {
        let mut streams =
            Streams::new(l, rate, seed, first + (group * L::COUNT) as u16 * step, step);
        let mut counts = [0; MAX_LANES];
        while counts[..L::COUNT].iter().any(|&count| count < N) {
            streams.advance();
            for (lane, (row, count)) in rows.iter_mut().zip(&mut counts).enumerate() {
                if *count < N {
                    streams.copy_block(lane, &mut block[..rate]);
                    *count = accept(&block, row, *count);
                }
            }
        }
    }
    for (n, coefficients) in out.as_chunks_mut().0.iter_mut().enumerate() {
        *coefficients = [rows[0][n], rows[1][n], rows[2][n], rows[3][n]];
    }
}

/// `ExpandA(ρ)`. Everything here is public.
#[inline(never)]
pub fn expand_a<L: Lanes>(l: L, rho: &[u8; 32], a: &mut Matrix) {
    vectorized!(
        l,
        for (j, column) in a.0.iter_mut().enumerate() {
            rejection_sample(
                l,
                (SHAKE128_RATE, rho, j as u16, 256),
                column,
                #[inline(always)]
                |block, row, mut count| {
                    for group in 0..14 {
                        let bytes = block[12 * group..].first_chunk().unwrap();
                        let out = row[count..].first_chunk_mut().unwrap();
                        count += l.keep_below(bytes, CANDIDATE_MASK, Q, out);
                    }
                    count
                },
            );
        }
    )
}

/// Half of `ExpandS(σ)`: `s1` if `first` is 0, `s2` if it is 4.
#[inline(never)]
pub fn expand_s<L: Lanes>(l: L, sigma: &[u8], first: u16, s: &mut Vector) {
    vectorized!(l, {
        rejection_sample(
            l,
            (SHAKE256_RATE, sigma, first, 1),
            s,
            #[inline(always)]
            |block, row, mut count| {
                for byte in &block[..SHAKE256_RATE] {
                    for nibble in [byte & 15, byte >> 4] {
                        row[count] = nibble.into();
                        // Public: a dropped nibble is independent of the nibbles that are kept.
                        count += usize::from(declassify(nibble != 15));
                    }
                }
                count
            },
        );
        for d in s {
            // ⌊13d / 64⌋ = ⌊d / 5⌋ for d below 15.
            *d = ETA - (*d - 5 * ((*d * 13) >> 6));
        }
    })
}

/// `ExpandMask(ρ', κ)`, for `κ + 3 ≤ 65535`.
#[inline(never)]
pub fn expand_mask<L: Lanes>(l: L, rho_prime: &[u8; 64], kappa: u16, y: &mut Vector) {
    vectorized!(l, {
        let mut rows: Rows = [[0; _]; _];
        for (group, rows) in rows.chunks_exact_mut(L::COUNT).enumerate() {
            let first = kappa + (group * L::COUNT) as u16;
            let mut streams = Streams::new(l, SHAKE256_RATE, rho_prime, first, 1);
            for start in (0..Z_POLY_BYTES).step_by(SHAKE256_RATE) {
                streams.advance();
                for (lane, row) in rows.iter_mut().enumerate() {
                    streams.copy_block(lane, &mut row[start..][..SHAKE256_RATE]);
                }
            }
        }
        MASK.unpack_rows(&rows, y);
    })
}
