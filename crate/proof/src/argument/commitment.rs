//! The commitment. Each lane is the coefficients of a polynomial, and the *blind* is one more, with
//! random coefficients in the extension. A leaf holds the values of all 65 at one point.

use core::array::from_fn;

use super::hashing::{Digest, hash_each};
use super::parameters::{LANES, Lengths};
use super::relation::{Row, Table};
use super::transcript::Stream;
use super::transform::{self, BLANK, BLOCK, COLUMNS, RUN, Words};
use super::tree::Tree;
use crate::field::simd::{Floats, MAX_SLOTS, Simd, WIDTH, kernel};
use crate::field::{Base, Cell, Combination, DEGREE, E, Ext, F, Sum, combine};
use crate::secret::Wiped;

const LEAF_KEY: &Digest = b"zkdilithium presentation 2: leaf";

/// A word for each lane.
type Leaf = [u8; 4 * LANES];

/// All that the prover commits to.
pub struct Polynomials {
    /// The lanes' coefficients: the table, the masks, and the cells that hide the openings.
    pub rows: Table,
    /// The blind's coefficients.
    pub blind: Wiped<E>,
}

impl Polynomials {
    /// Adds the random cells to a table.
    pub fn randomize(table: &[Row], random: &mut Stream) -> Self {
        let Lengths { coefficients, .. } = Lengths::new(table.len());
        let mut rows = Table::with_capacity(coefficients);
        for i in 0..coefficients {
            rows.push(table.get(i).copied().unwrap_or_else(|| from_fn(|_| random.draw())));
        }
        Self { rows, blind: (0..coefficients).map(|_| random.draw_extension()).collect() }
    }

    /// The tree over their values. The values themselves would take 9 MB, and are not kept.
    pub fn commit<S: Simd>(&self) -> Tree {
        assert!((RUN..=2 * RUN).contains(&self.rows.len()));
        let (twiddles, compensation) = (transform::twiddles::<S>(), transform::compensation());
        let mut coefficients = Wiped::filled(BLANK, self.rows.len());
        let mut rows = Wiped::filled(BLANK, RUN);
        let mut leaves = Wiped::filled([0; size_of::<Leaf>()], BLOCK);
        Tree::build(|digests| {
            // Each step is a kernel of its own, so that a wasm engine can optimise it between calls.
            kernel!(S, {
                for (i, words) in coefficients.iter_mut().enumerate() {
                    *words = to_words(&self.rows[i], &self.blind[i], compensation);
                }
            });
            for (block, digests) in digests.chunks_exact_mut(BLOCK).enumerate() {
                let (run, start) = (block * BLOCK / RUN, block * BLOCK % RUN);
                if start == 0 {
                    transform::start_run::<S>(twiddles, &coefficients, run, &mut rows);
                }
                let values = &mut rows[start..][..BLOCK];
                transform::finish_block::<S>(twiddles, block, values);
                kernel!(S, {
                    for (values, leaf) in values.iter().zip(leaves.iter_mut()) {
                        write_leaf(values, leaf);
                    }
                });
                hash_each(LEAF_KEY, &leaves, digests);
            }
        })
    }

    /// The sum of all 65, each times its share.
    pub fn fold(&self, shares: &Shares) -> Wiped<E> {
        let coefficients = self.rows.iter().zip(self.blind.iter());
        coefficients
            .map(|(row, blind)| shares.weigh_lanes(row) + shares.blind.times(blind))
            .collect()
    }

    /// The lanes' values at each position.
    pub fn open<S: Simd>(&self, positions: &[usize]) -> Wiped<Row> {
        /// As many sums as fit in registers.
        const PART: usize = 16;
        // The rows of one step serve every position while they are in the fastest cache.
        let powers: Vec<Steps> = positions.iter().map(|&p| list_powers(p)).collect();
        let mut opened = Wiped::filled([F::ZERO; LANES], positions.len());
        kernel!(S, {
            for rows in self.rows.chunks(STEP).rev() {
                for (values, powers) in opened.iter_mut().zip(&powers) {
                    for (part, values) in values.as_chunks_mut().0.iter_mut().enumerate() {
                        let mut sum = Combination::<S::Floats, PART>::zero();
                        sum.add(values, powers[STEP]);
                        for (row, &power) in rows.iter().zip(powers) {
                            sum.add(&row.as_chunks().0[part], power);
                        }
                        *values = sum.total();
                    }
                }
            }
        });
        opened
    }
}

/// Horner's rule takes this many coefficients at a step, so that few products wait for another.
const STEP: usize = 32;

/// The powers of a point, from 0 to [`STEP`].
type Steps = [F; STEP + 1];

fn list_powers(position: usize) -> Steps {
    let mut powers = [F::ZERO; _];
    transform::locate(position).write_powers(&mut powers);
    powers
}

/// How much of each polynomial is in the folded one, once the sumcheck has chosen its point.
pub struct Shares {
    /// The lanes' shares.
    pub lanes: Vec<E>,
    /// The blind's share.
    pub blind: E,
}

impl Shares {
    /// The shares for the seven challenges, in the order in which they were drawn.
    pub fn new(point: &[E]) -> Self {
        let (&blind, lane_bits) = point.split_last().expect("the point has seven coordinates");
        let mut lanes = vec![E::ONE - blind];
        for r in lane_bits {
            let split = |share: E| [share - share.times(r), share.times(r)];
            lanes = lanes.into_iter().flat_map(split).collect();
        }
        Self { lanes, blind }
    }

    /// `Σ share·value`, over the lanes.
    pub fn weigh_lanes(&self, values: &Row) -> E {
        Ext(combine(self.lanes.iter().map(|share| &share.0).zip(values.iter().copied())))
    }
}

/// The hashes of the leaves that would agree with a folded polynomial, given the lanes' values.
///
/// The blind's value is not sent, since only one can agree. There is none if its share is zero.
pub fn rebuild_leaves<S: Simd>(
    folded: &[E],
    shares: &Shares,
    positions: &[usize],
    opened: &[Row],
) -> Option<Vec<Digest>> {
    if shares.blind == E::ZERO {
        return None;
    }
    let unshare = shares.blind.inverse();
    let mut leaves = vec![[0; size_of::<Leaf>()]; positions.len()];
    for ((leaf, value), lanes) in
        leaves.iter_mut().zip(evaluate::<S>(folded, positions)).zip(opened)
    {
        let blind = (value - shares.weigh_lanes(lanes)).times(&unshare);
        write_leaf(&to_words(lanes, &blind, F::ONE), leaf);
    }
    let mut digests = vec![Digest::default(); leaves.len()];
    hash_each(LEAF_KEY, &leaves, &mut digests);
    Some(digests)
}

/// A polynomial's values at some positions, with a position in each slot.
fn evaluate<S: Simd>(coefficients: &[E], positions: &[usize]) -> Vec<E> {
    let mut values = Vec::with_capacity(positions.len());
    for group in positions.chunks(S::Floats::SLOTS) {
        let points: [F; MAX_SLOTS] =
            from_fn(|i| group.get(i).map_or(F::ZERO, |&p| transform::locate(p)));
        kernel!(S, {
            let mut powers = [Base::<S::Floats>::splat(F::ONE); STEP + 1];
            for i in 0..STEP {
                powers[i + 1] = powers[i] * Base::load(&points);
            }
            let mut value = Ext::splat(&E::ZERO);
            for part in coefficients.chunks(STEP).rev() {
                let mut sum = Sum::zero();
                powers[STEP].add_to(&mut sum, &value);
                for (power, coefficient) in powers.iter().zip(part) {
                    power.add_to(&mut sum, &Ext::splat(coefficient));
                }
                value = sum.total();
            }
            for slot in 0..group.len() {
                values.push(value.slot(slot));
            }
        });
    }
    values
}

/// The lanes' elements, the blind's seven coordinates and a zero, each times `factor`.
#[inline(always)]
fn to_words(lanes: &Row, blind: &E, factor: F) -> Words {
    let mut words = BLANK;
    for lane in 0..LANES {
        words[lane / WIDTH].0[lane % WIDTH] = (lanes[lane] * factor).value();
    }
    for i in LANES..LANES + DEGREE {
        words[i / WIDTH].0[i % WIDTH] = (blind.0[i - LANES] * factor).value();
    }
    words
}

/// A lane's value leaves the top byte of its word free. The blind's values go there, a byte at a
/// time, which takes no shuffle and keeps a leaf to four blocks of BLAKE3.
#[inline(always)]
fn write_leaf(values: &Words, leaf: &mut Leaf) {
    const BLIND: usize = (COLUMNS - LANES) / WIDTH;
    // With a copy, the compiler sees that the leaf cannot overlap the values, and uses vectors.
    let values = *values;
    let (lanes, blind) = values.split_at(LANES / WIDTH);
    let parts = leaf.as_chunks_mut::<4>().0.as_chunks_mut::<WIDTH>().0;
    for byte in 0..3 {
        for (at, blind) in (BLIND * byte..).zip(blind) {
            for i in 0..WIDTH {
                parts[at][i] = (lanes[at].0[i] | blind.0[i] >> (8 * byte) << 24).to_le_bytes();
            }
        }
    }
    for at in 3 * BLIND..LANES / WIDTH {
        for i in 0..WIDTH {
            parts[at][i] = lanes[at].0[i].to_le_bytes();
        }
    }
}
