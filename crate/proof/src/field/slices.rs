//! Operations on runs of single elements.

use super::base::{Base, F, MAX_PRODUCTS, Q};
use super::extension::{DEGREE, E, Ext};
use super::simd::{Floats, MAX_SLOTS, Simd, dispatch, kernel};

/// `Σ factor·row`, over any number of rows. The sums stay in registers if a row is short enough.
#[inline(always)]
pub fn combine<'a, const LEN: usize>(rows: impl Iterator<Item = (&'a [F; LEN], F)>) -> [F; LEN] {
    dispatch!(S => kernel!(S, combine_in::<<S as Simd>::Floats, LEN>(rows)))
}

#[inline(always)]
fn combine_in<'a, V: Floats, const LEN: usize>(
    rows: impl Iterator<Item = (&'a [F; LEN], F)>,
) -> [F; LEN] {
    const { assert!(LEN >= MAX_SLOTS) };
    // Where a row is not a whole number of vectors, the last overlaps the one before.
    let (vectors, start) = (LEN.div_ceil(V::SLOTS), |i: usize| (i * V::SLOTS).min(LEN - V::SLOTS));
    let (mut sums, mut room) = ([V::splat(0.0); LEN], MAX_PRODUCTS);
    for (row, factor) in rows {
        for i in 0..vectors {
            sums[i] = Base::<V>::load(&row[start(i)..]).0.mul_add(V::splat(factor.0), sums[i]);
        }
        room -= 1;
        if room == 0 {
            for i in 0..vectors {
                sums[i] = Base::reduce(sums[i]).0;
            }
            room = MAX_PRODUCTS;
        }
    }
    let mut total = [F::ZERO; LEN];
    for i in 0..vectors {
        Base::reduce(sums[i]).store(&mut total[start(i)..]);
    }
    total
}

/// The powers of an element of the extension, from the first on.
pub struct Powers {
    /// They are made a run at a time, since products that do not wait for each other are quicker.
    run: [E; Self::RUN],
    used: usize,
    /// The factor from one run to the next, times 1, X, … X⁶.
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
        let mut step = [run[Self::RUN - 1]; DEGREE];
        for i in 1..DEGREE {
            step[i] = step[i - 1].times_x();
        }
        Self { run, used: 0, step }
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
                let rows = self.step.iter().map(|row| &row.0).zip(power.0);
                *power = Ext(combine_in::<<S as Simd>::Floats, DEGREE>(rows));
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
    /// The elements take turns in this many running products, so that none waits for the last.
    const CHAINS: usize = 4;

    // A zero would wipe out the product, so it counts as 1 there, and 1 is taken from its inverse.
    let zeros = elements.map(|x| f64::from(x.equals(F::ZERO)));
    let (mut products, mut before) = ([F::ONE; CHAINS], [F::ZERO; LEN]);
    for i in 0..LEN {
        before[i] = products[i % CHAINS];
        products[i % CHAINS] = before[i] * Base(elements[i].0 + zeros[i]);
    }

    let mut inverses = [F::ONE; CHAINS];
    for bit in 0..Q.ilog2() + 1 {
        for (inverse, square) in inverses.iter_mut().zip(&mut products) {
            if (Q - 2) >> bit & 1 == 1 {
                *inverse = *inverse * *square;
            }
            *square = *square * *square;
        }
    }

    for i in (0..LEN).rev() {
        let inverse = &mut inverses[i % CHAINS];
        before[i] = Base((before[i] * *inverse).0 - zeros[i]);
        *inverse = *inverse * Base(elements[i].0 + zeros[i]);
    }
    before
}
