//! Where secrets come from, and how their copies are cleared.

use std::alloc::{GlobalAlloc, Layout, System};

/// The stack that is cleared after an operation on secrets. A test finds that none goes deeper.
pub const STACK_BYTES: usize = 192 << 10;

/// Runs `operation`, and then clears the stack that it may have used.
pub fn wipe_stack_after<R>(operation: impl FnOnce() -> R) -> R {
    #[inline(never)]
    fn below<R>(operation: impl FnOnce() -> R) -> R {
        operation()
    }
    let result = below(operation);
    zeroize::zeroize_stack::<STACK_BYTES>();
    result
}

/// 32 bytes from the system's random source.
#[cfg(feature = "getrandom")]
pub fn fresh_seed() -> Result<zeroize::Zeroizing<[u8; 32]>, crate::Error> {
    let mut seed = zeroize::Zeroizing::new([0; 32]);
    getrandom::fill(&mut *seed).map_err(|_| crate::Error::RandomUnavailable)?;
    Ok(seed)
}

/// The system's allocator, but it clears memory before it frees it.
///
/// Plonky3 makes copies of the witness and its masks, and only an allocator can reach those.
///
/// ```
/// #[global_allocator]
/// static ALLOCATOR: zkdilithium_proof::WipingAllocator = zkdilithium_proof::WipingAllocator;
/// # assert_eq!(vec![1; 1000].repeat(2), [1; 2000]);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct WipingAllocator;

// SAFETY: every block comes from `System` and goes back to it with its layout. The default `realloc`
// moves a block and frees the old one, so growing leaves no copy either.
unsafe impl GlobalAlloc for WipingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above, and the block is still the caller's to write. The barrier keeps the
        // compiler from dropping a write to memory that is about to be freed.
        unsafe {
            block.write_bytes(0, layout.size());
            System.dealloc(core::hint::black_box(block), layout);
        }
    }
}
