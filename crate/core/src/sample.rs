//! The samplers that read SHAKE: `ExpandA`, `ExpandS` and `ExpandMask`.

use core::array::from_fn;

use crate::encode::{MASK, Rows};
use crate::params::{ETA, N, PUBLIC_KEY_LENGTH, Q, RANK, Z_POLY_BYTES};
use crate::poly::form::Centered;
use crate::poly::{Matrix, Vector};
use crate::secret::declassify;
use crate::simd::{Lanes, MAX_LANES, vectorized};
use crate::xof::{Passenger, SHAKE128_RATE, SHAKE256_RATE, Streams, shake256};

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

/// A polynomial being sampled, with room for one step's values past its end.
type Row = [i32; N + 16];

/// The streams of a secret vector in one turn: polynomial `i` reads `H(seed ‖ le16(first + i))`.
#[inline(always)]
fn secret_streams<L: Lanes>(l: L, seed: &[u8], first: u16, turn: usize) -> Streams<L> {
    let nonces = from_fn(|lane| first.wrapping_add((turn * L::COUNT + lane) as u16));
    Streams::new(l, SHAKE256_RATE, seed, nonces)
}

/// Fills a row from each of the first lanes, reading its stream until that has given enough values.
///
/// `accept(block, row, count)` appends the values that a block yields, and returns the new count.
#[inline(always)]
fn rejection_sample<L: Lanes, const RATE: usize>(
    streams: &mut Streams<L>,
    passenger: &mut Passenger,
    rows: &mut [Row],
    accept: impl Fn(&[u8; SHAKE128_RATE + 8], &mut Row, usize) -> usize,
) {
    let (mut counts, mut block) = ([0; MAX_LANES], [0; _]);
    while counts[..rows.len()].iter().any(|&count| count < N) {
        streams.advance_with(passenger);
        for (lane, (row, count)) in rows.iter_mut().zip(&mut counts).enumerate() {
            if *count < N {
                streams.copy_block(lane, &mut block[..RATE]);
                *count = accept(&block, row, *count);
            }
        }
    }
}

/// `ExpandA(ρ)`. Everything here is public.
pub fn expand_a<L: Lanes>(l: L, rho: &[u8; 32], a: &mut Matrix) {
    expand_a_beside(l, rho, a, &mut { Passenger::NONE });
}

/// [`expand_a`] for the ρ of a public key. Returns `tr = H(pk, 32)`, computed along the way.
pub fn expand_a_and_hash<L: Lanes>(l: L, pk: &[u8; PUBLIC_KEY_LENGTH], a: &mut Matrix) -> [u8; 32] {
    let rho = pk.first_chunk().unwrap();
    if L::COUNT == 1 {
        let mut tr = [0; _];
        shake256(&[pk], &mut tr);
        expand_a(l, rho, a);
        return tr;
    }
    // With a lane taken, the matrix needs five turns or more, and a turn needs five blocks or more.
    const { assert!(PUBLIC_KEY_LENGTH < 5 * 5 * SHAKE256_RATE) };
    let mut hash = Passenger::new(pk);
    expand_a_beside(l, rho, a, &mut hash);
    hash.digest()
}

/// Samples the matrix's entries, column after column, in the lanes that `passenger` leaves.
#[inline(never)]
fn expand_a_beside<L: Lanes>(l: L, rho: &[u8; 32], a: &mut Matrix, passenger: &mut Passenger) {
    const ENTRIES: usize = RANK * RANK;
    let place = |entry: usize| (entry & (RANK - 1), entry >> RANK.ilog2());
    let nonce = |(i, j): (usize, usize)| (256 * i + j) as u16;
    vectorized!(l, {
        let (mut rows, mut first): ([Row; MAX_LANES], _) = ([[0; _]; _], 0);
        while first < ENTRIES {
            let free = L::COUNT - usize::from(!passenger.is_done());
            let rows = &mut rows[..free.min(ENTRIES - first)];
            let nonces = from_fn(|lane| nonce(place(first + lane)));
            rejection_sample::<L, SHAKE128_RATE>(
                &mut Streams::new(l, SHAKE128_RATE, rho, nonces),
                passenger,
                rows,
                #[inline(always)]
                |block, row, mut count| {
                    // A block is 14 groups of four 3-byte candidates.
                    for group in 0..14 {
                        if count >= N {
                            break;
                        }
                        let bytes = block[12 * group..].first_chunk().unwrap();
                        let out = row[count..].first_chunk_mut().unwrap();
                        count += l.keep_below(bytes, CANDIDATE_MASK, Q, out);
                    }
                    count
                },
            );
            for row in rows {
                let (i, j) = place(first);
                a.0[j].set_polynomial(i, row.first_chunk().unwrap());
                first += 1;
            }
        }
    })
}

/// Half of `ExpandS(σ)`: `s1` if `first` is 0, `s2` if it is 4.
#[inline(never)]
pub fn expand_s<L: Lanes>(l: L, sigma: &[u8], first: u16) -> Vector<Centered> {
    Vector::build(|s| {
        vectorized!(l, {
            let mut rows: [Row; RANK] = [[0; _]; _];
            for turn in 0..const { turns(L::COUNT) } {
                rejection_sample::<L, SHAKE256_RATE>(
                    &mut secret_streams(l, sigma, first, turn),
                    &mut { Passenger::NONE },
                    &mut rows[turn * L::COUNT..][..L::COUNT],
                    #[inline(always)]
                    |block, row, mut count| {
                        for bytes in block[..SHAKE256_RATE].as_chunks().0 {
                            if count >= N {
                                break;
                            }
                            count += keep_nibbles(bytes, row[count..].first_chunk_mut().unwrap());
                        }
                        count
                    },
                );
            }
            for (n, coefficients) in s.as_chunks_mut().0.iter_mut().enumerate() {
                *coefficients = [rows[0][n], rows[1][n], rows[2][n], rows[3][n]];
            }
            for d in s {
                // η − (d mod 5), with no division: ⌊13d / 64⌋ = ⌊d / 5⌋ for d below 15.
                *d = ETA - (*d - 5 * ((*d * 13) >> 6));
            }
        })
    })
}

/// Moves the nibbles that are below 15 to the front of `out`, and counts them.
#[inline(always)]
fn keep_nibbles(bytes: &[u8; 8], out: &mut [i32; 16]) -> usize {
    let (word, mut count) = (u64::from_le_bytes(*bytes), 0);
    for i in 0..16 {
        let nibble = (word >> (4 * i)) as i32 & 15;
        out[count] = nibble;
        // Public: a dropped nibble is independent of the nibbles that are kept.
        count += usize::from(declassify(nibble != 15));
    }
    count
}

/// Sets `y = ExpandMask(ρ', κ)`, for `κ + 3 ≤ 65535`.
#[inline(never)]
pub fn expand_mask<L: Lanes>(l: L, rho_prime: &[u8; 64], kappa: u16, y: &mut Vector<Centered>) {
    y.overwrite(|y| {
        vectorized!(l, {
            let mut rows: Rows = [[0; _]; _];
            for turn in 0..const { turns(L::COUNT) } {
                let mut streams = secret_streams(l, rho_prime, kappa, turn);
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
