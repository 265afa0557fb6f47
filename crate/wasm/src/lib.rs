//! The engine as a wasm module. Only numbers cross the boundary, so it needs no glue and no heap.

#![cfg(target_arch = "wasm32")]
#![no_std]

use core::alloc::{GlobalAlloc, Layout};
use core::mem::MaybeUninit;

use wasm_bindgen::prelude::wasm_bindgen;
use zkdilithium::Backend;
use zkdilithium_engine::Workspace;

static mut WORKSPACE: MaybeUninit<Workspace> = MaybeUninit::zeroed();

/// The back end, if [`pin_kernel`] has chosen one.
static mut PINNED: Option<Backend> = None;

fn backend() -> Backend {
    // SAFETY: there is one thread, and this copies the value.
    unsafe { PINNED }.unwrap_or_else(Backend::best)
}

/// Chooses Poseidon's kernel whatever the processor. It traps in a build that has only one.
#[wasm_bindgen]
pub fn pin_kernel(integer: bool) {
    let pinned = Backend::with_each_kernel().unwrap()[usize::from(integer)];
    // SAFETY: there is one thread, and no reference to the value.
    unsafe { PINNED = Some(pinned) };
}

/// Whether Poseidon runs on the integer kernel.
#[wasm_bindgen]
pub fn is_integer() -> bool {
    backend().is_integer()
}

/// The address of the workspace.
#[wasm_bindgen]
pub fn workspace() -> usize {
    (&raw mut WORKSPACE).expose_provenance()
}

/// Runs an operation.
#[wasm_bindgen]
pub fn run(op: u32, argument: usize) -> i32 {
    // SAFETY: there is one thread and the engine never calls out, so calls never overlap. To the
    // hasher, JavaScript writes only zeros or what it copied from there.
    let workspace = unsafe { &mut *(&raw mut WORKSPACE).cast::<Workspace>() };
    zkdilithium_engine::run(workspace, backend(), op, argument)
}

/// A bare trap, which leaves all formatting code out of the module.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}

/// wasm-bindgen links `alloc`, which needs an allocator even though nothing calls it.
struct NoHeap;

#[global_allocator]
static ALLOCATOR: NoHeap = NoHeap;

// SAFETY: an allocator may always fail.
unsafe impl GlobalAlloc for NoHeap {
    unsafe fn alloc(&self, _: Layout) -> *mut u8 {
        core::ptr::null_mut()
    }

    unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
}
