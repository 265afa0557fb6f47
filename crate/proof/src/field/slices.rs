//! Operations on runs of single elements, in loops that the compiler turns into vector code.

use super::base::{Base, F, MAX_PRODUCTS, Q};

/// `Σ factor·row`, over any number of rows.
#[inline(always)]
pub fn combine<'a, const LEN: usize>(rows: impl Iterator<Item = (&'a [F; LEN], F)>) -> [F; LEN] {
    let (mut sums, mut room) = ([0.0; LEN], MAX_PRODUCTS);
    for (row, factor) in rows {
        for (sum, x) in sums.iter_mut().zip(row) {
            *sum += x.0 * factor.0;
        }
        room -= 1;
        if room == 0 {
            for sum in &mut sums {
                *sum = F::reduce(*sum).0;
            }
            room = MAX_PRODUCTS;
        }
    }
    sums.map(Base::reduce)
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
