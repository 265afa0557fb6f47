//! Operations on runs of single elements.

use core::array::from_fn;

use super::base::{Base, F, MAX_PRODUCTS, Q};
use super::extension::{DEGREE, E, Ext};
use super::simd::{Floats, MAX_SLOTS, Simd, dispatch, kernel};

/// `Σ factor·row`, over any number of rows.
#[inline(always)]
pub fn combine<'a, const LEN: usize>(rows: impl Iterator<Item = (&'a [F; LEN], F)>) -> [F; LEN] {
    dispatch!(S => kernel!(S, {
        let mut sum = Combination::<<S as Simd>::Floats, LEN>::zero();
        for (row, factor) in rows {
            sum.add(row, factor);
        }
        sum.total()
    }))
}

/// [`combine`], within a kernel. The sums stay in registers if a row is short enough.
pub struct Combination<V, const LEN: usize> {
    sums: [V; LEN],
    /// How many more rows fit before a reduction.
    room: usize,
}

impl<V: Floats, const LEN: usize> Combination<V, LEN> {
    const VECTORS: usize = LEN.div_ceil(V::SLOTS);

    /// Where a row is not a whole number of vectors, the last overlaps the one before.
    #[inline(always)]
    fn start(vector: usize) -> usize {
        const { assert!(LEN >= MAX_SLOTS) };
        (vector * V::SLOTS).min(LEN - V::SLOTS)
    }

    /// The empty sum.
    #[inline(always)]
    pub fn zero() -> Self {
        Self { sums: [V::splat(-0.0); LEN], room: MAX_PRODUCTS }
    }

    /// Adds `factor·row`.
    #[inline(always)]
    pub fn add(&mut self, row: &[F; LEN], factor: F) {
        for i in 0..Self::VECTORS {
            let part = Base::<V>::load(&row[Self::start(i)..]);
            self.sums[i] = part.0.mul_add(V::splat(factor.0), self.sums[i]);
        }
        self.room -= 1;
        if self.room == 0 {
            for i in 0..Self::VECTORS {
                self.sums[i] = Base::reduce(self.sums[i]).0;
            }
            self.room = MAX_PRODUCTS;
        }
    }

    /// The sum so far.
    #[inline(always)]
    pub fn total(&self) -> [F; LEN] {
        let mut total = [F::ZERO; LEN];
        for i in 0..Self::VECTORS {
            Base::reduce(self.sums[i]).store(&mut total[Self::start(i)..]);
        }
        total
    }
}

/// For each `k`, `Σ factors[i + k]·cells[i]`, over at most 640 cells.
#[inline(always)]
pub fn correlate<V: Floats, const COUNT: usize>(
    factors: &[Base<V>],
    cells: &[Base<V>],
) -> [Base<V>; COUNT] {
    assert!(cells.len() <= MAX_PRODUCTS && factors.len() >= cells.len() + COUNT - 1);
    let mut sums = [Base(V::splat(0.0)); COUNT];
    for (factors, cell) in factors.array_windows::<COUNT>().zip(cells) {
        for k in 0..COUNT {
            sums[k].0 = cell.0.mul_add(factors[k].0, sums[k].0);
        }
    }
    for sum in &mut sums {
        *sum = Base::reduce(sum.0);
    }
    sums
}

/// The powers of an element of the extension, from the first on.
pub struct Powers {
    /// They are made a run at a time, since products that do not wait for each other are quicker.
    run: [E; Self::RUN],
    used: usize,
    /// The factor from one run to the next, as a matrix.
    step: [E; DEGREE],
}

impl Powers {
    const RUN: usize = 16;

    /// `x`, `x²`, and so on.
    pub fn new(x: E) -> Self {
        let mut run = [x; Self::RUN];
        for i in 1..Self::RUN {
            run[i] = run[i - 1].times(&x);
        }
        Self { run, used: 0, step: run[Self::RUN - 1].to_matrix() }
    }

    /// The next power.
    #[inline(always)]
    pub fn draw(&mut self) -> E {
        if self.used == Self::RUN {
            self.advance();
        }
        self.used += 1;
        self.run[self.used - 1]
    }

    fn advance(&mut self) {
        dispatch!(S => kernel!(S, {
            for power in &mut self.run {
                let mut sum = Combination::<<S as Simd>::Floats, DEGREE>::zero();
                for i in 0..DEGREE {
                    sum.add(&self.step[i].0, power.0[i]);
                }
                *power = Ext(sum.total());
            }
        }));
        self.used = 0;
    }
}

impl Iterator for Powers {
    type Item = E;

    fn next(&mut self) -> Option<E> {
        Some(self.draw())
    }
}

/// The inverse of each element, in three multiplications for each. Zero stays zero.
pub fn invert_all<const LEN: usize>(elements: &[F; LEN]) -> [F; LEN] {
    // A zero would wipe out the product, so it counts as 1 there, and 1 is taken from its inverse.
    let mut zeros = [0.0; LEN];
    // The elements take turns in several running products, so that few wait for another.
    let mut rows = [[F::ONE; MAX_SLOTS]; LEN];
    let rows = &mut rows[..LEN.div_ceil(MAX_SLOTS)];
    for (i, x) in rows.as_flattened_mut()[..LEN].iter_mut().enumerate() {
        zeros[i] = f64::from(elements[i].equals(F::ZERO));
        *x = Base(elements[i].0 + zeros[i]);
    }
    dispatch!(S => kernel!(S, invert_columns::<<S as Simd>::Floats, LEN>(rows)));
    from_fn(|i| Base(rows.as_flattened()[i].0 - zeros[i]))
}

/// Inverts at most `LEN` rows with no zero, by one exponentiation for each column.
#[inline(always)]
fn invert_columns<V: Floats, const LEN: usize>(rows: &mut [[F; MAX_SLOTS]]) {
    let (one, vectors) = (Base::<V>::splat(F::ONE), MAX_SLOTS / V::SLOTS);
    let (mut products, mut before) = ([one; MAX_SLOTS], [[F::ONE; MAX_SLOTS]; LEN]);
    for (row, before) in rows.iter().zip(&mut before) {
        for v in 0..vectors {
            products[v].store(&mut before[v * V::SLOTS..]);
            products[v] = products[v] * Base::load(&row[v * V::SLOTS..]);
        }
    }

    let mut inverses = [one; MAX_SLOTS];
    for bit in 0..Q.ilog2() + 1 {
        for v in 0..vectors {
            if (Q - 2) >> bit & 1 == 1 {
                inverses[v] = inverses[v] * products[v];
            }
            products[v] = products[v] * products[v];
        }
    }

    for (row, before) in rows.iter_mut().zip(&before).rev() {
        for v in 0..vectors {
            let (at, x) = (v * V::SLOTS, Base::load(&row[v * V::SLOTS..]));
            (inverses[v] * Base::load(&before[at..])).store(&mut row[at..]);
            inverses[v] = inverses[v] * x;
        }
    }
}
