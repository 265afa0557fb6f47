//! The samplers that read SHAKE: `ExpandA`, `ExpandS` and `ExpandMask`.

use crate::encode::{MASK, Rows};
use crate::kernel::ntt::Interleaved;
use crate::params::{ETA, N, Q, RANK, Z_POLY_BYTES};
use crate::poly::form::Centered;
use crate::poly::{Matrix, Vector};
use crate::secret::declassify;
use crate::simd::{Lanes, MAX_LANES, vectorized};
use crate::xof::{SHAKE128_RATE, SHAKE256_RATE, Streams};

/// The bits of three bytes that make a candidate field element.
pub const CANDIDATE_MASK: i32 = (1 << 23) - 1;

/// How many turns it takes to sample a vector's four polynomials, with one stream in each lane.
///
/// The samplers call this at compile time, so a lane count that does not divide four does not
/// build. With eight lanes they would take no turn at all, and every mask would be the same.
///
/// ```
/// const _: () = assert!(zkdilithium::internals::turns(4) == 1);
/// ```
/// ```compile_fail
/// const _: usize = zkdilithium::internals::turns(8);
/// ```
#[expect(clippy::integer_division_remainder_used, reason = "constants only")]
pub const fn turns(lanes: usize) -> usize {
    assert!(RANK.is_multiple_of(lanes), "the samplers need a lane count that divides four");
    assert!(lanes <= MAX_LANES, "MAX_LANES is too small for this lane count");
    RANK / lanes
}

/// A polynomial being sampled, with room for a whole block of values past its end.
type Row = [i32; N + 2 * SHAKE256_RATE];

/// The four streams of a vector: polynomial `i` reads `SHAKE(seed ‖ le16(first + i·step))`.
struct Source<'a> {
    /// Bytes in a block, which also chooses between SHAKE128 and SHAKE256.
    rate: usize,
    seed: &'a [u8],
    first: u16,
    step: u16,
}

impl Source<'_> {
    /// The streams of the polynomials that are sampled in one turn.
    #[inline(always)]
    fn streams<L: Lanes>(&self, l: L, turn: usize) -> Streams<L> {
        let first = self.first + (turn * L::COUNT) as u16 * self.step;
        Streams::new(l, self.rate, self.seed, first, self.step)
    }
}

/// Fills the four polynomials of `out`, reading each stream until it has given enough values.
///
/// `accept(block, row, count)` appends the values that a block yields, and returns the new count.
#[inline(always)]
fn rejection_sample<L: Lanes>(
    l: L,
    source: &Source,
    out: &mut Interleaved<i32>,
    accept: impl Fn(&[u8; SHAKE128_RATE + 8], &mut Row, usize) -> usize,
) {
    let (mut rows, mut block): ([Row; RANK], _) = ([[0; _]; _], [0; _]);
    for turn in 0..const { turns(L::COUNT) } {
        let rows = &mut rows[turn * L::COUNT..][..L::COUNT];
        let mut streams = source.streams(l, turn);
        let mut counts = [0; MAX_LANES];
        while counts[..L::COUNT].iter().any(|&count| count < N) {
            streams.advance();
            for (lane, (row, count)) in rows.iter_mut().zip(&mut counts).enumerate() {
                if *count < N {
                    streams.copy_block(lane, &mut block[..source.rate]);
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
    for (j, column) in a.0.iter_mut().enumerate() {
        let source = Source { rate: SHAKE128_RATE, seed: rho, first: j as u16, step: 256 };
        column.overwrite(|column| {
            vectorized!(l, {
                rejection_sample(
                    l,
                    &source,
                    column,
                    #[inline(always)]
                    |block, row, mut count| {
                        // A block is 14 groups of four 3-byte candidates.
                        for group in 0..14 {
                            let bytes = block[12 * group..].first_chunk().unwrap();
                            let out = row[count..].first_chunk_mut().unwrap();
                            count += l.keep_below(bytes, CANDIDATE_MASK, Q, out);
                        }
                        count
                    },
                )
            })
        });
    }
}

/// Half of `ExpandS(σ)`: `s1` if `first` is 0, `s2` if it is 4.
#[inline(never)]
pub fn expand_s<L: Lanes>(l: L, sigma: &[u8], first: u16) -> Vector<Centered> {
    let source = Source { rate: SHAKE256_RATE, seed: sigma, first, step: 1 };
    Vector::build(|s| {
        vectorized!(l, {
            rejection_sample(
                l,
                &source,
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
                // η − (d mod 5), with no division: ⌊13d / 64⌋ = ⌊d / 5⌋ for d below 15.
                *d = ETA - (*d - 5 * ((*d * 13) >> 6));
            }
        })
    })
}

/// Sets `y = ExpandMask(ρ', κ)`, for `κ + 3 ≤ 65535`.
#[inline(never)]
pub fn expand_mask<L: Lanes>(l: L, rho_prime: &[u8; 64], kappa: u16, y: &mut Vector<Centered>) {
    let source = Source { rate: SHAKE256_RATE, seed: rho_prime, first: kappa, step: 1 };
    y.overwrite(|y| {
        vectorized!(l, {
            let mut rows: Rows = [[0; _]; _];
            for turn in 0..const { turns(L::COUNT) } {
                let mut streams = source.streams(l, turn);
                for start in (0..Z_POLY_BYTES).step_by(SHAKE256_RATE) {
                    streams.advance();
                    for lane in 0..L::COUNT {
                        let row = &mut rows[turn * L::COUNT + lane];
                        streams.copy_block(lane, &mut row[start..][..SHAKE256_RATE]);
                    }
                }
            }
            MASK.unpack_rows(&rows, y);
        })
    })
}
