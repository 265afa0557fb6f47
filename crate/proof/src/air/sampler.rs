//! `SampleInBall`: 40 steps, one in a row, on a memory of 256 cells that is checked on a bus.
//!
//! A slot's block holds nine outputs of the slot before, and then the low eight bits of the ninth.
//! The step for position `p` divides its sample by `p + 1`, which leaves the address `r`, and does
//! `c[p] = c[r]` and then `c[r] = ±1`. An entry of the memory is `(address, value, time)`:
//!
//! | row                  | reads                   | writes                              |
//! |----------------------|-------------------------|-------------------------------------|
//! | the step for `p`     | `(r, v, any time ≤ 2p)` | `(p, v, 2p)` and `(r, ±1, 2p + 1)`  |
//! | coefficient `n`      | `(n, c[n], any time)`   | `(n, 0, 1)`, if `n < 216`           |
//!
//! **Sound, for the memory:** the bus makes each write be read exactly once, and no two writes to
//! one address have the same time. The first step to read an address can reach only the first write
//! there, as all later ones have a time above `2p`. The next step can reach two, of which the first
//! is taken, and so on. So each read gets the latest write, and a coefficient's row gets the last.
//! If `r = p`, the step reads its own first write, so `v` is free, and is overwritten at once. A cell
//! above `p` has no write that is early enough, and that is what bounds `r`.
//!
//! **Sound, for the division:** with `r ≤ p` and a quotient below `⌊q / (p + 1)⌋`, the sum
//! `quotient·(p + 1) + r` cannot wrap round q, so they are the true quotient and remainder. The
//! samples that have no such quotient are exactly those on which `SampleInBall` fails. The same
//! holds for the sign bits, with 256 as the divisor.

use core::array::from_fn;

use p3_field::PrimeCharacteristicRing;

use super::buses::{Bus, Message, Pinned};
use super::columns::{Public, Row};
use super::inputs::{BALL_DOMAIN, set_block};
use super::layout::{FIRST_POSITION, N, SLOT_ROWS, STEPS, coefficient_row, slot_rows, step_row};
use super::poseidon::{self, State, WIDTH};
use super::ranges::{self, LOW_TOPS, Pair, mask_below};
use super::term::{Linear, Term};
use super::{Family, Sink, Window};
use crate::field::{F, Q};

/// Where the block has the sample that holds the signs. Those of the eight steps come before it.
pub const SIGNS: usize = SLOT_ROWS;
/// Where the block has its bits.
pub const BITS: usize = SIGNS + 1;
/// The time at which the cells below the first position are set to zero.
const START: i32 = 1;

/// The columns.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Access<T> {
    /// The cell that the row reads.
    pub address: T,
    /// What it finds there.
    pub value: T,
    /// When that was written.
    pub time: T,
    /// What the row writes to the same cell: a step's sign, or the zero that a cell starts with.
    pub sign: T,
}

/// The public columns that no message reads.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Selectors<T> {
    /// Whether the block takes the previous output, on a slot's first row.
    pub takes_samples: T,
    /// The number of the row's coefficient.
    pub index: T,
}

/// Sets the selectors, the pinned columns of the memory, and the bounds of the quotients.
pub fn schedule(rows: &mut [Public<F>]) {
    for n in 0..N {
        let row = &mut rows[coefficient_row(n)];
        (row.pinned.is_coefficient, row.sampler.index) = (F::ONE, F::new(n as u32));
        row.pinned.writes = F::from_bool(n < FIRST_POSITION);
    }
    for p in FIRST_POSITION..N {
        let row = &mut rows[step_row(p)];
        (row.pinned.is_step, row.pinned.writes) = (F::ONE, F::ONE);
        row.pinned.position = F::new(p as u32);
        row.pairs = [p + 1, N].map(|divisor| Pair::up_to(Q / divisor as u32 - 1));
    }
    for slot in STEPS {
        rows[slot_rows(slot).start].sampler.takes_samples = F::ONE;
    }
}

/// The constraints.
#[inline(always)]
pub fn constrain<T: Term>(window: &Window<T>, sink: &mut impl Sink<T>) {
    let Window { row, public, state, z, .. } = window;
    let Access { address, time, sign, .. } = row.access;
    let Pinned { is_coefficient, is_step, position, .. } = public.pinned;
    let samples = row.block.first_chunk::<SLOT_ROWS>().unwrap();
    let bits = row.block[BITS..].first_chunk::<SLOT_ROWS>().unwrap();

    for i in 0..BITS {
        sink.zero(Family::Samples, public.sampler.takes_samples * (row.block[i] - state[i]));
    }
    for &bit in bits {
        sink.zero(Family::SignBit, public.sampler.takes_samples * bit * (bit - T::one()));
    }
    let mut signs = z[2];
    for i in (0..SLOT_ROWS).rev() {
        signs = signs + signs + bits[i];
    }
    sink.zero(Family::SignSplit, is_step * (row.block[SIGNS] - signs));

    let (sample, bit) = (T::dot(&public.phase, samples), T::dot(&public.phase, bits));
    sink.zero(Family::Sign, is_step * (sign + bit + bit - T::one()));
    sink.zero(Family::Remainder, is_step * (sample - (position + T::one()) * z[0] - address));
    // Without its top digit, a low gadget is never negative.
    let [.., top] = row.ranges.low[0];
    let age = ranges::number(&row.ranges.low[0]) - top;
    sink.zero(Family::Age, is_step * (time + age - position - position));

    sink.zero(Family::FinalAddress, is_coefficient * (address - public.sampler.index));
    sink.zero(Family::InitialZero, is_coefficient * sign);
}

/// A row's read and its two writes. The position of a coefficient's row is 0, so its write has time 1.
pub fn messages<T: Linear>(row: &Row<T>) -> [Message<T>; 3] {
    let Access { address, value, time, sign } = row.access.clone();
    let Pinned { is_coefficient, is_step, position, writes, .. } = row.pinned.clone();
    let now = position.clone() + position.clone();
    let reads = T::constant(F::ZERO) - is_coefficient - is_step.clone();
    [
        (vec![address.clone(), value.clone(), time], reads),
        (vec![position, value, now.clone()], is_step),
        (vec![address, sign, now + T::constant(F::ONE)], writes),
    ]
    .map(|(fields, count)| Message { bus: Bus::Memory, fields, count })
}

/// The quotient and the remainder of a secret by a public divisor of at most 256.
fn divide(sample: F, divisor: usize) -> (F, F) {
    // The reciprocal is too large by less than 2⁻³², and a sample is below 2²³.
    let reciprocal = u64::from(u32::MAX / divisor as u32) + 1;
    let quotient = F::new(((u64::from(sample.value()) * reciprocal) >> 32) as u32);
    (quotient, sample - quotient * F::new(divisor as u32))
}

fn sign_bits(sample: F) -> [F; SLOT_ROWS] {
    from_fn(|i| F::new(sample.value() >> i & 1))
}

/// The cells, each with its value and the time of its last write. Every access touches them all.
struct Memory([[i32; 2]; N]);

impl Memory {
    const NEW: Self = Self([[0, START]; N]);

    /// Does the step for position `p`, and returns what it read.
    fn step(&mut self, p: usize, address: F, sign: F) -> [i32; 2] {
        let (address, now) = (address.value().cast_signed(), 2 * p as i32);
        let written = [sign.value().cast_signed(), now + 1];
        self.0[p] = [0, now];
        let mut read = [0; 2];
        for (n, cell) in (0..).zip(&mut self.0[..=p]) {
            let here = mask_below(n ^ address, 1);
            for i in 0..2 {
                read[i] |= cell[i] & here;
                cell[i] ^= (cell[i] ^ written[i]) & here;
            }
        }
        // If the address is `p` itself, what was read is zero, and this leaves the sign in place.
        self.0[p][0] |= read[0];
        read
    }
}

/// `SampleInBall(c̃)`, outside the table. Where that fails, so does the table.
pub fn sample_in_ball(c_tilde: &[F]) -> [F; N] {
    let (mut state, mut memory): (State<F>, _) = ([F::ZERO; WIDTH], Memory::NEW);
    state[0] = BALL_DOMAIN;
    state[1..=c_tilde.len()].copy_from_slice(c_tilde);
    for first in (FIRST_POSITION..N).step_by(SLOT_ROWS) {
        state = poseidon::permutation(&state);
        for ((p, sample), bit) in (first..).zip(state).zip(sign_bits(state[SIGNS])) {
            memory.step(p, divide(sample, p + 1).1, F::ONE - bit.double());
        }
    }
    memory.0.map(|[value, _]| F::signed(value))
}

/// Fills the blocks from the hash's outputs.
pub fn take_samples(rows: &mut [Row<F>]) {
    for slot in STEPS {
        let output = poseidon::previous_output(rows, slot);
        set_block(rows, slot, 0, &output[..BITS]);
        set_block(rows, slot, BITS, &sign_bits(output[SIGNS]));
    }
}

/// Fills each step's quotients, address and sign from its block.
pub fn draw(rows: &mut [Row<F>], public: &[Public<F>]) {
    for p in FIRST_POSITION..N {
        let (row, pairs) = (&mut rows[step_row(p)], &public[step_row(p)].pairs);
        let (quotient, address) = divide(row.block[p % SLOT_ROWS], p + 1);
        row.ranges.set_pair(0, quotient, pairs[0].bound);
        row.ranges.set_pair(1, divide(row.block[SIGNS], N).0, pairs[1].bound);
        row.access.address = address;
        row.access.sign = F::ONE - row.block[BITS + p % SLOT_ROWS].double();
    }
}

/// Runs the steps on the memory, and fills in what each row reads.
pub fn replay(rows: &mut [Row<F>]) {
    let mut memory = Memory::NEW;
    for p in FIRST_POSITION..N {
        let row = &mut rows[step_row(p)];
        let [value, time] = memory.step(p, row.access.address, row.access.sign);
        (row.access.value, row.access.time) = (F::signed(value), F::signed(time));
        row.ranges.low[0] = ranges::split(2 * p as i32 - time, &LOW_TOPS);
    }
    for (n, cell) in memory.0.into_iter().enumerate() {
        let ([value, time], address) = (cell.map(F::signed), F::new(n as u32));
        rows[coefficient_row(n)].access = Access { address, value, time, sign: F::ZERO };
    }
}
