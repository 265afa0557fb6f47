//! The two buses, on which rows far apart exchange values.
//!
//! A row sends a message with a count of 1, or receives it with −1. Plonky3's LogUp argument shows
//! that the counts of each message add up to zero. The table has far fewer than q messages, so the
//! sum cannot wrap round.
//!
//! **Sound:** a message may not read a public column, so the table has copies of those that decide
//! keys and counts, and a constraint pins each copy on every row.

use super::columns::{Columns, Public, Row};
use super::term::{Linear, Term};
use super::{Family, Sink, Window, ntt, sampler};
use crate::field::F;

/// A bus. All its messages have one length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bus {
    /// The sampler's reads and writes.
    Memory,
    /// The wiring of the transform.
    Transform,
}

impl Bus {
    /// What Plonky3 knows it by.
    pub fn name(self) -> &'static str {
        match self {
            Self::Memory => "memory",
            Self::Transform => "transform",
        }
    }
}

/// What a row puts on a bus.
pub struct Message<T> {
    /// Which bus.
    pub bus: Bus,
    /// The content.
    pub fields: Vec<T>,
    /// 1, −1, or 0 for nothing.
    pub count: T,
}

/// The public columns that messages read.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Pinned<T> {
    /// Whether the row holds a coefficient.
    pub is_coefficient: T,
    /// Whether it holds a step of the sampler.
    pub is_step: T,
    /// The position of that step, or else zero.
    pub position: T,
    /// Whether it writes to the cell that it reads.
    pub writes: T,
    /// The key of the first value of its butterfly.
    pub key: T,
    /// The distance between the keys of the four values.
    pub stride: T,
    /// Whether it sends those values, receives them, or neither.
    pub count: T,
}

/// The constraints.
#[inline(always)]
pub fn constrain<T: Term>(window: &Window<T>, sink: &mut impl Sink<T>) {
    for (&copy, &original) in window.row.pinned.cells().iter().zip(window.public.pinned.cells()) {
        sink.zero(Family::Pinned, copy - original);
    }
}

/// All the messages of a row.
pub fn messages<T: Linear>(row: &Row<T>) -> impl Iterator<Item = Message<T>> {
    sampler::messages(row).into_iter().chain(ntt::messages(row))
}

/// Fills the copies.
pub fn pin(rows: &mut [Row<F>], public: &[Public<F>]) {
    for (row, public) in rows.iter_mut().zip(public) {
        row.pinned = public.pinned;
    }
}
