//! `trace BACKEND WORKLOAD COUNT` runs a kernel between two marks, for `bench/neon.ts` to trace.

use std::hint::black_box;

use zkdilithium::{Backend, internals};

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn trace_mark() {
    black_box(());
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, backend, workload, count] = &arguments[..] else { panic!("three arguments, please") };
    let (backend, count) = (Backend::from_name(backend).unwrap(), count.parse().unwrap());
    trace_mark();
    if workload == "keccak" {
        black_box(internals::shake_block(backend, 168, &[1; 32], 0, count));
    } else {
        black_box(internals::rounds(
            backend,
            if workload == "batch" { internals::lanes(backend) } else { 1 },
            &[[1; 35]; _],
            0..count,
        ));
    }
    trace_mark();
}
