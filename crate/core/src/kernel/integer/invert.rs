//! The S-box: each slot becomes the product of the other 35. [`float::invert`] says why that inverts
//! the state, and how zeros are kept out of the products.
//!
//! The tree here first multiplies columns in pairs until three are left, which the layout with
//! `SPAN = 4` has from the start. Those nine vectors are the *top* of the tree.
//!
//! Each result is a product of 35 slots, and so has been through 34 multiplications, whatever its
//! path. All results therefore carry the same power of 112.
//!
//! [`float::invert`]: crate::kernel::float::invert

use super::arithmetic::{Bytes, Field};
use super::columns;
use crate::params::THIRD;
use crate::simd::in_memory;
use crate::simd::quad::{Ints, Quads};

/// Columns at the top of the tree.
pub const TOP: usize = 3;

/// Where the level with `columns` columns starts, in a list of the levels of 3, 6 and 12 columns.
const fn level(columns: usize) -> usize {
    columns - TOP
}

/// The product tree.
pub struct Tree {
    /// The product of the slots under each node. The widest level in use holds the slots themselves.
    inside: [[Bytes; 3]; level(THIRD) + THIRD],
    /// For each node above the slots, the product of all slots that are not under it.
    outside: [[Ints; 3]; level(THIRD)],
    /// All ones where a slot is zero.
    zeros: [[Ints; 3]; THIRD],
    /// For each node of the top, the product of the other two in its column.
    neighbours: [[Bytes; 3]; TOP],
    /// The product of each column of the top.
    totals: [Ints; TOP],
    /// For each column of the top, the product of the other columns. If a state spans several
    /// lanes, there are three steps: in the lane alone, in a pair of lanes, and in all four.
    others: [[Ints; TOP]; 3],
    /// The product of all three columns, in the lane alone and in a pair of lanes.
    whole: [Ints; 2],
}

impl Tree {
    #[inline(always)]
    pub fn new(q: Quads) -> Self {
        let ints = [q.ints(|_| 0); 3];
        let bytes = [Bytes(ints[0].halves()); 3];
        Self {
            inside: [bytes; _],
            outside: [ints; _],
            zeros: [ints; _],
            neighbours: [bytes; _],
            totals: ints,
            others: [ints; _],
            whole: [ints[0]; _],
        }
    }

    /// Takes one reduced vector of the input.
    #[inline(always)]
    pub fn set<const SPAN: usize>(&mut self, f: &Field, column: usize, third: usize, slots: Ints) {
        // As an unsigned number, anything but zero is at least 1.
        self.inside[level(columns(SPAN)) + column][third] = Bytes::of(slots.max_unsigned(f.one));
        self.zeros[column][third] = slots.is_zero();
    }

    /// Does all but the last multiplication of each slot, which [`Tree::finish`] does.
    #[inline(always)]
    pub fn multiply<const SPAN: usize>(&mut self, f: &Field) {
        if SPAN == 1 {
            // With their lengths hidden, these loops stay loops, which keeps the download small.
            for &half in in_memory(&[2 * TOP, TOP]) {
                self.ascend(f, half.min(2 * TOP));
            }
        }
        if SPAN == 2 {
            self.ascend(f, TOP);
        }
        self.top::<SPAN>(f);
        if SPAN <= 2 {
            for i in 0..TOP {
                let others = f.prepare_from(self.others[SPAN.ilog2() as usize][i], 0);
                for k in 0..3 {
                    self.outside[i][k] = f.multiply(self.neighbours[i][k], &others);
                }
            }
        }
        if SPAN == 1 {
            self.descend(f, (*in_memory(&TOP)).min(TOP));
        }
    }

    /// Sets the level of `half` columns to the products of pairs from the level below.
    #[inline(always)]
    fn ascend(&mut self, f: &Field, half: usize) {
        let (parents, left, right) = (level(half), level(2 * half), level(2 * half) + half);
        for i in 0..half {
            for k in 0..3 {
                let sibling = f.prepare(self.inside[right + i][k]);
                self.inside[parents + i][k] =
                    Bytes::of(f.multiply(self.inside[left + i][k], &sibling));
            }
        }
    }

    /// The way back: what lies outside a node is what lies outside its parent, times its sibling.
    #[inline(always)]
    fn descend(&mut self, f: &Field, half: usize) {
        let (parents, left, right) = (level(half), level(2 * half), level(2 * half) + half);
        for i in 0..half {
            for k in 0..3 {
                let parent = f.prepare_from(self.outside[parents + i][k], 0);
                self.outside[left + i][k] = f.multiply(self.inside[right + i][k], &parent);
                self.outside[right + i][k] = f.multiply(self.inside[left + i][k], &parent);
            }
        }
    }

    /// Sets `neighbours` and `others`.
    ///
    /// Few of these products are independent, so the time is that of the longest chain. Each step
    /// is stored although the next could take it from a register: V8 puts off arithmetic until a
    /// store needs it, so the stores are what keeps the three columns side by side in its code.
    #[inline(always)]
    fn top<const SPAN: usize>(&mut self, f: &Field) {
        let Self { inside, neighbours, totals, others, whole, .. } = self;
        for i in 0..TOP {
            neighbours[i][2] = Bytes::of(f.multiply(inside[i][0], &f.prepare(inside[i][1])));
        }
        for i in 0..TOP {
            totals[i] = f.multiply(neighbours[i][2], &f.prepare(inside[i][2]));
        }
        let (second, third) = (f.prepare_from(totals[1], 0), f.prepare_from(totals[2], 0));
        others[0][2] = f.multiply(Bytes::of(totals[0]), &second);
        others[0][0] = f.multiply(Bytes::of(totals[1]), &third);
        others[0][1] = f.multiply(Bytes::of(totals[0]), &third);
        if SPAN > 1 {
            whole[0] = f.multiply(Bytes::of(others[0][2]), &third);
        }
        // Nothing waits for these yet, so they fill the gaps in the chain.
        for i in 0..TOP {
            let last = f.prepare(inside[i][2]);
            neighbours[i][0] = Bytes::of(f.multiply(inside[i][1], &last));
            neighbours[i][1] = Bytes::of(f.multiply(inside[i][0], &last));
        }
        // So far a lane has seen only its own slots. Each step doubles the lanes that it has seen.
        for step in 0..SPAN.ilog2() as usize {
            let other_lanes = f.prepare_from(whole[step], 1 << step);
            if SPAN == 4 && step == 0 {
                whole[1] = f.multiply(Bytes::of(whole[0]), &other_lanes);
            }
            for i in 0..TOP {
                others[step + 1][i] = f.multiply(Bytes::of(others[step][i]), &other_lanes);
            }
        }
    }

    /// Passes each column of the result to `take(index, column)`, reduced and aligned for MDS.
    #[inline(always)]
    pub fn finish<const SPAN: usize>(&self, f: &Field, mut take: impl FnMut(usize, [Ints; 3])) {
        if SPAN == 4 {
            // Written out, so that the operands can stay in registers.
            take(0, self.top_column(f, 0));
            take(1, self.top_column(f, 1));
            return take(2, self.top_column(f, 2));
        }
        let (half, slots) = (columns(SPAN) >> 1, level(columns(SPAN)));
        for left in 0..half {
            let right = half + left;
            let (mut lefts, mut rights) = (self.totals, self.totals);
            for k in 0..3 {
                let parent = f.prepare_from(self.outside[level(half) + left][k], 0);
                lefts[k] = f
                    .multiply_aligned(self.inside[slots + right][k], &parent)
                    .clear(self.zeros[left][k]);
                rights[k] = f
                    .multiply_aligned(self.inside[slots + left][k], &parent)
                    .clear(self.zeros[right][k]);
            }
            take(left, lefts);
            take(right, rights);
        }
    }

    /// Column `i` of the result, where the nodes of the top are the slots themselves.
    #[inline(always)]
    fn top_column(&self, f: &Field, i: usize) -> [Ints; 3] {
        let (others, mut column) = (f.prepare_from(self.others[2][i], 0), self.totals);
        for k in 0..3 {
            column[k] = f.multiply_aligned(self.neighbours[i][k], &others).clear(self.zeros[i][k]);
        }
        column
    }
}
