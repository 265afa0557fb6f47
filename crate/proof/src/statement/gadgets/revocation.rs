//! The holder's handle is not in a list.
//!
//! With −1 before the list and 2⁶⁰ after it, that is so exactly when the handle lies strictly between
//! two neighbours. These *gaps* form a grid. One choice picks a row, which takes only linear equations
//! because the entries are public. Another picks a gap in that row, with six products for each. The
//! grid's spare gaps go from 2⁶⁰ to 2⁶⁰, and hold nothing. All this takes about `7·√n` cells.
//!
//! Numbers are three limbs of 20 bits, the lowest first. The two ends spill into the top limb.

use core::array::from_fn;

use crate::field::{Ext, F, Q, combine};
use crate::secret::{Wiped, equals, is_below};
use crate::statement::circuit::Circuit;
use crate::statement::family::Family;
use crate::statement::inputs::{HANDLE_BITS, Handles, PLACE_LEN};
use crate::statement::term::Term;

const LIMBS: usize = 3;
const LIMB_BITS: u32 = HANDLE_BITS / LIMBS as u32;
const LIMB: u32 = 1 << LIMB_BITS;

type Number = [Term; LIMBS];

/// The handle of a `holder`: the low 20 bits of each of its first three elements.
pub fn derive_handle(holder: &[F]) -> u64 {
    (0..LIMBS).map(|i| u64::from(holder[i].value() & (LIMB - 1)) << (LIMB_BITS as usize * i)).sum()
}

/// Proves that the handle of `holder` is not in the list.
#[inline(never)]
pub fn exclude(circuit: &mut Circuit, holder: &[Term; PLACE_LEN], list: Handles) {
    assert!(list.is_well_formed(), "any other list has gaps that hold its own entries");
    let handle: Number = from_fn(|i| take_limb(circuit, &holder[i]));
    let value = derive_handle(&handle.each_ref().map(|limb| circuit.value(limb)));
    let gap = if circuit.is_filling() { list.count_below(value) } else { 0 };
    let (lower, upper) = Grid::new(list).choose_gap(circuit, gap);
    order(circuit, Family::Above, &lower, &handle);
    order(circuit, Family::Below, &handle, &upper);
}

/// An element modulo 2²⁰.
///
/// `top·2²⁰ + limb`, with `top` up to 6, takes each value below `q − 1` once. For `q − 1 = 7·2²⁰`
/// the bit `last` is set, which takes 1 away and forces both to zero.
fn take_limb(circuit: &mut Circuit, element: &Term) -> Term {
    let value = circuit.value(element).value();
    let is_last = equals(value, Q - 1);
    let value = value - is_last * (Q - 1);
    let last = circuit.bit(is_last);
    let top = circuit.number(value >> LIMB_BITS, Q / LIMB - 1);
    let limb = circuit.number(value & (LIMB - 1), LIMB - 1);
    let whole = &top * LIMB.cast_signed() + &limb;
    let product = circuit.product(Family::HandleLast, &last, &whole);
    circuit.equal(Family::HandleLast, &product, &Term::default());
    circuit.equal(Family::HandleSplit, &(whole - &last), element);
    limb
}

/// `a < b`: the difference `b − a − 1` has three limbs, and leaves no borrow.
/// No limb's equation can wrap round q, since all its parts are within 2²⁰.
fn order(circuit: &mut Circuit, family: Family, a: &Number, b: &Number) {
    let mut borrow = Term::from(1);
    for i in 0..LIMBS {
        let mut difference = b[i].clone() - &a[i] - &borrow;
        if i + 1 < LIMBS {
            let is_negative =
                is_below((Q / 2).cast_signed(), circuit.value(&difference).value().cast_signed());
            borrow = circuit.bit(is_negative.cast_unsigned());
            difference.add_multiple(F::new(LIMB), &borrow);
        }
        let limb = circuit.number(circuit.value(&difference).value(), LIMB - 1);
        circuit.equal(family, &limb, &difference);
    }
}

/// The gaps of a list, row after row. A row of `columns` gaps has one end more than that.
pub struct Grid<'a> {
    list: Handles<'a>,
    /// Rows.
    pub rows: usize,
    /// Gaps in a row.
    pub columns: usize,
}

impl<'a> Grid<'a> {
    /// The grid with the fewest cells: a row takes one, and a column thirteen.
    pub fn new(list: Handles<'a>) -> Self {
        let len = list.iter().len();
        let columns = (len / 13).isqrt() + 1;
        Self { list, rows: (len + 1).div_ceil(columns), columns }
    }

    /// The limbs of the ends of a row's gaps.
    fn write_row(&self, row: usize, ends: &mut [[F; LIMBS]]) {
        for (index, end) in (row * self.columns..).zip(ends) {
            let entry = match index.checked_sub(1) {
                None => -1,
                Some(index) => self.list.get(index).unwrap_or(1 << HANDLE_BITS).cast_signed(),
            };
            let low = |bits: u32| (entry >> bits) as i32 & (LIMB - 1).cast_signed();
            *end = [low(0), low(LIMB_BITS), (entry >> (2 * LIMB_BITS)) as i32].map(F::small);
        }
    }

    /// The two ends of the gap numbered `gap`.
    fn choose_gap(&self, circuit: &mut Circuit, gap: u32) -> (Number, Number) {
        let starts = (1..self.rows).map(|row| (row * self.columns) as i32);
        let row =
            starts.map(|start| is_below(start - 1, gap.cast_signed())).sum::<i32>().cast_unsigned();
        let rows = circuit.choice(row, self.rows);
        let picks = circuit.choice(gap - row * self.columns as u32, self.columns);

        let mut ends = vec![[F::ZERO; LIMBS]; self.columns + 1];
        let mut chosen = Wiped::filled([F::ZERO; LIMBS], ends.len());
        if circuit.is_filling() {
            for (row, bit) in rows.iter().enumerate() {
                self.write_row(row, &mut ends);
                let bit = circuit.value(bit);
                for (sum, &limb) in chosen.as_flattened_mut().iter_mut().zip(ends.as_flattened()) {
                    *sum = *sum + bit * limb;
                }
            }
        }

        // Each end of the chosen row gets a cell: the first factor of a product with the pick of the
        // gap that it starts. The last end starts none, so its pair only holds it.
        let (mut lower, mut upper): (Number, Number) = Default::default();
        let mut cells = Vec::with_capacity(LIMBS * ends.len());
        for (column, values) in chosen.iter().enumerate() {
            let (starts, closes) =
                (picks.get(column), column.checked_sub(1).map(|left| &picks[left]));
            for i in 0..LIMBS {
                let pick = starts.map_or(F::ZERO, |pick| circuit.value(pick));
                let [cell, copy, product] = circuit.pair(values[i], pick);
                if let Some(pick) = starts {
                    circuit.equal(Family::GridPick, &copy, pick);
                    lower[i].add_multiple(F::ONE, &product);
                }
                if let Some(pick) = closes {
                    upper[i].add_multiple(F::ONE, &circuit.product(Family::GridPick, &cell, pick));
                }
                cells.push(cell);
            }
        }

        // `Σ bit·limb − cell = 0` for each cell, in one pass over the list.
        if let Some(weigher) = circuit.weigher() {
            let weights = weigher.draw_many(Family::GridRow, cells.len());
            for (weight, cell) in weights.iter().zip(&cells) {
                weigher.add(&-*weight, cell);
            }
            for (row, bit) in rows.iter().enumerate() {
                self.write_row(row, &mut ends);
                let limbs = ends.as_flattened().iter().copied();
                weigher.add(&Ext(combine(weights.iter().map(|weight| &weight.0).zip(limbs))), bit);
            }
        }
        (lower, upper)
    }
}
