//! The integer kernel's arithmetic. Each function needs a back end that runs on that kernel.

use crate::backend::{Backend, dispatch};
use crate::kernel::integer::arithmetic::{ALIGN, Bytes, Field};
use crate::kernel::integer::mds::Points;
use crate::kernel::integer::{LANES, columns, locate};
use crate::params::SLOTS;
use crate::simd::quad::{Ints, Quads};
use crate::simd::{Lanes, vectorized};

pub use crate::kernel::integer::arithmetic::{FOLDED, RADIX, REDUCED, REDUCIBLE};
pub use crate::kernel::integer::mds::SUM_BOUND;

fn quads(backend: Backend) -> Quads {
    dispatch!(backend, l => l.quads()).expect("the back end must run on the integer kernel")
}

/// Applies `f` to each value of `a` and its counterpart in `b`.
#[inline(always)]
fn map(
    backend: Backend,
    a: &[i32; 1024],
    b: &[i32; 1024],
    f: impl Fn(&Field, Ints, Ints) -> Ints,
) -> [i32; 1024] {
    let (q, mut out) = (quads(backend), [0; _]);
    vectorized!(q, {
        let field = Field::new(q);
        for at in (0..out.len()).step_by(LANES) {
            let result = f(&field, q.ints(|lane| a[at + lane]), q.ints(|lane| b[at + lane]));
            (0..LANES).for_each(|lane| out[at + lane] = result.lane(lane));
        }
    });
    out
}

/// `112·(low + RADIX·high)`, reduced.
pub fn reduce(backend: Backend, low: &[i32; 1024], high: &[i32; 1024]) -> [i32; 1024] {
    map(
        backend,
        low,
        high,
        #[inline(always)]
        |f, low, high| f.reduce_folded(low, f.fold(high)),
    )
}

/// `112²·a·b`, reduced.
pub fn multiply(backend: Backend, a: &[i32; 1024], b: &[i32; 1024]) -> [i32; 1024] {
    map(
        backend,
        a,
        b,
        #[inline(always)]
        |f, a, b| f.multiply(Bytes::of(a), &f.prepare(Bytes::of(b))),
    )
}

/// Seven times the product of the 36 × 36 matrix with the reduced slots of each of `4 / span`
/// states, as the low and the high part of each sum.
pub fn mds(
    backend: Backend,
    span: usize,
    inputs: &[[i32; SLOTS]; LANES],
) -> [[[i32; 2]; SLOTS]; LANES] {
    let (q, mut outputs) = (quads(backend), [[[0; 2]; SLOTS]; LANES]);
    let (field, mut points) = (Field::new(q), Points::new(q));
    for i in 0..columns(span) {
        let column = core::array::from_fn(|third| {
            q.ints(|lane| {
                let (state, slot) = locate(span, i, third, lane);
                inputs[state][slot] << ALIGN
            })
        });
        points.evaluate(&field, i, column);
    }
    match span {
        4 => points.multiply::<4>(q),
        2 => points.multiply::<2>(q),
        _ => points.multiply::<1>(q),
    }
    for i in 0..columns(span) {
        let (low, high) = (points.combine::<false>(i), points.combine::<true>(i));
        for third in 0..3 {
            for lane in 0..LANES {
                let (state, slot) = locate(span, i, third, lane);
                outputs[state][slot] = [low[third].lane(lane), high[third].lane(lane)];
            }
        }
    }
    outputs
}
