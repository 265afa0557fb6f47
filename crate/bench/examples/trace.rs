//! `trace BACKEND WORKLOAD COUNT` runs a kernel between two marks, for `bench/neon.ts` to trace.

use std::hint::black_box;

use zkdilithium::{Backend, internals};
use zkdilithium_proof::internals::argument::transform::{BLANK, finish_block};
use zkdilithium_proof::internals::field::simd::{Baseline, Portable, Simd};
use zkdilithium_proof::internals::field::{Base, Cell, E, Ext, F, Sum};

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn trace_mark() {
    black_box(());
}

/// An S-box's gate at one point of a sumcheck round, for a lane in each slot.
fn sum_gates<S: Simd>(count: usize) {
    let (values, mut sum) = ([Ext::<S::Floats>::splat(&E::ONE); 5], Sum::zero());
    for _ in 0..count {
        let ([x0, x1, y0, y1, weight], at) = (black_box(&values), black_box(Base::splat(F::ONE)));
        let (x, y) = (Cell::extrapolate(x0, x1, at), Cell::extrapolate(y0, y1, at));
        (x * y).plus(-F::ONE).add_both_to(x, y, &mut sum, weight);
    }
    black_box(sum.total());
}

/// The last two layers of the commitment's transform, on four positions of every polynomial.
fn transform<S: Simd>(count: usize) {
    let (twiddles, mut rows) = ([S::factor(5); 2], [BLANK; 4]);
    for _ in 0..count {
        finish_block::<S>(black_box(&twiddles), 0, black_box(&mut rows));
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, backend, workload, count] = &arguments[..] else { panic!("three arguments, please") };
    let is_scalar = backend == "scalar";
    let (backend, count) = (Backend::from_name(backend).unwrap(), count.parse().unwrap());
    trace_mark();
    match workload.as_str() {
        "gate" if is_scalar => sum_gates::<Portable>(count),
        "gate" => sum_gates::<Baseline>(count),
        "transform" if is_scalar => transform::<Portable>(count),
        "transform" => transform::<Baseline>(count),
        "keccak" => _ = black_box(internals::shake_block(backend, 168, &[1; 32], 0, count)),
        _ => {
            let states = if workload == "batch" { internals::lanes(backend) } else { 1 };
            black_box(internals::rounds(backend, states, &[[1; 35]; _], 0..count));
        }
    }
    trace_mark();
}
