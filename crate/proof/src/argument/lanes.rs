//! Lanes as the sumcheck holds them: side by side in the slots of a vector.
//!
//! A *group* is as many neighbouring lanes as a vector has slots. Each round pairs the first half of
//! the lanes with the second, which is a group with a group until only one is left.

use core::array::from_fn;

use super::relation::{Layout, Operands};
use crate::field::simd::{Floats, Simd, kernel};
use crate::field::{Base, Cell, DEGREE, E, Ext, F};
use crate::secret::Wiped;

/// The vector of elements of the extension on an instruction set.
pub type Extended<S> = Ext<<S as Simd>::Floats>;

/// Some lanes of equal length, group after group.
pub struct Lanes<T: Copy> {
    values: Wiped<T>,
    len: usize,
}

impl<T: Cell> Lanes<T> {
    /// Lanes of `len` values each.
    pub fn new(values: Wiped<T>, len: usize) -> Self {
        Self { values, len }
    }

    /// Each group of the first half, with its partner in the second.
    #[inline(always)]
    pub fn pairs(&self) -> impl Iterator<Item = (&[T], &[T])> {
        let (low, high) = self.values.split_at(self.values.len() / 2);
        low.chunks_exact(self.len).zip(high.chunks_exact(self.len))
    }

    /// All values, which are one group's once the lanes are folded.
    pub fn values(&self) -> &[T] {
        &self.values
    }
}

impl<V: Floats> Lanes<Base<V>> {
    /// The operands of each lane of a table.
    pub fn derive_table<S: Simd<Floats = V>, const COUNT: usize>(
        layout: impl Layout,
        rows: &[[F; COUNT]],
    ) -> Self {
        let (len, groups) = (layout.operand_count(), COUNT / V::SLOTS);
        kernel!(S, {
            let mut values = Wiped::filled(Base::splat(F::ZERO), groups * len);
            for (group, operands) in values.chunks_exact_mut(len).enumerate() {
                let (cells, derived) = operands.split_at_mut(layout.cell_count());
                for (cell, row) in cells.iter_mut().zip(rows) {
                    *cell = Base::load(&row[group * V::SLOTS..]);
                }
                layout.derive(cells, derived);
            }
            Self { values, len }
        })
    }

    /// Replaces each pair of lanes by the point at `r` on the line through them.
    pub fn fold_into_extension<S: Simd<Floats = V>>(self, r: &E) -> Lanes<Ext<V>> {
        let (low, high) = self.values.split_at(self.values.len() / 2);
        let mut values = Wiped::with_capacity(low.len());
        kernel!(S, {
            let r = Ext::splat(r);
            for (low, high) in low.iter().zip(high) {
                values.push(Cell::fold(low, high, &r));
            }
        });
        Lanes { values, len: self.len }
    }
}

impl<V: Floats> Lanes<Ext<V>> {
    /// The operands of one lane, in every slot of one group.
    pub fn derive_lane<S: Simd<Floats = V>>(layout: impl Layout, cells: &[E]) -> Self {
        // The operands are affine over Z_q, so each coordinate can go through as a lane of its own.
        // Only the first should get the constants, which a lane of zeros gives.
        let spread = |cell: &E| from_fn(|i| cell.0.get(i).copied().unwrap_or(F::ZERO));
        let rows: Wiped<[F; DEGREE + 1]> = cells.iter().map(spread).collect();
        let Lanes { values: parts, len } = Lanes::derive_table::<S, _>(layout, &rows);
        let mut values = Wiped::with_capacity(len);
        kernel!(S, {
            for index in 0..len {
                let mut row = [F::ZERO; DEGREE + 1];
                for (group, slots) in row.chunks_exact_mut(V::SLOTS).enumerate() {
                    parts[group * len + index].store(slots);
                }
                let mut value = Ext(*row.first_chunk().unwrap());
                for coordinate in &mut value.0[1..] {
                    *coordinate = *coordinate - row[DEGREE];
                }
                values.push(Ext::splat(&value));
            }
        });
        Self { values, len }
    }

    /// Makes sure that `count` lanes have a group for each half. If they share one, each half gets a
    /// group of its own, and is repeated to fill the slots.
    pub fn separate_halves<S: Simd<Floats = V>>(&mut self, count: usize) {
        if count > V::SLOTS {
            return;
        }
        kernel!(S, {
            for i in 0..self.len {
                let [low, high] = match count {
                    2 => self.values[i].repeat_halves::<1>(),
                    _ => self.values[i].repeat_halves::<2>(),
                };
                self.values[i] = low;
                self.values.push(high);
            }
        });
    }

    /// Adds another group.
    pub fn append(&mut self, group: impl Iterator<Item = Ext<V>>) {
        group.for_each(|value| self.values.push(value));
    }

    /// Replaces each pair of lanes by the point at `r` on the line through them.
    pub fn fold<S: Simd<Floats = V>>(&mut self, r: &E) {
        let half = self.values.len() / 2;
        let (low, high) = self.values.split_at_mut(half);
        kernel!(S, {
            let r = Ext::splat(r);
            for (low, high) in low.iter_mut().zip(&*high) {
                *low = Cell::fold(low, high, &r);
            }
        });
        self.values.truncate(half);
    }
}

/// The lanes at a point of the line through two groups. A value is worked out when it is read.
#[derive(Clone, Copy)]
pub struct Line<'a, T: Cell> {
    /// The groups at 0 and at 1.
    pub ends: (&'a [T], &'a [T]),
    /// The point for each slot.
    pub at: Base<T::Slots>,
}

impl<T: Cell> Operands<T> for Line<'_, T> {
    #[inline(always)]
    fn get(&self, index: usize) -> T {
        T::extrapolate(&self.ends.0[index], &self.ends.1[index], self.at)
    }
}
