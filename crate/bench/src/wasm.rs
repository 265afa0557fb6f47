//! The workloads as plain wasm exports, for `bench/kernels.ts` to time.

use std::cell::RefCell;

use zkdilithium::Backend;

use crate::{Workload, workloads};

thread_local! {
    static WORKLOADS: RefCell<Vec<Workload>> = RefCell::new(workloads(Backend::best()));
}

/// Moves the workloads to the floating-point kernel (0) or the integer one (1).
#[unsafe(no_mangle)]
extern "C" fn pin_kernel(index: usize) {
    WORKLOADS.set(workloads(Backend::with_each_kernel().unwrap()[index]));
}

#[unsafe(no_mangle)]
extern "C" fn count() -> usize {
    WORKLOADS.with_borrow(Vec::len)
}

#[unsafe(no_mangle)]
extern "C" fn name_at(index: usize) -> *const u8 {
    WORKLOADS.with_borrow(|all| all[index].name.as_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn name_length(index: usize) -> usize {
    WORKLOADS.with_borrow(|all| all[index].name.len())
}

/// Runs a workload `calls` times, and returns the number of items done.
#[unsafe(no_mangle)]
extern "C" fn run(index: usize, calls: usize) -> usize {
    WORKLOADS.with_borrow_mut(|all| {
        (0..calls).for_each(|_| (all[index].run)());
        calls * all[index].items
    })
}
