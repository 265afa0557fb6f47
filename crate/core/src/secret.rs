//! Handling of secrets: what is declared public, and what is wiped.

// These two sizes are checked by tests, which paint the stack and see how far each operation goes.
/// Bytes of stack to clear after signing, or after making a key on the stack.
pub const DEEP: usize = 112 << 10;
/// Bytes of stack to clear after making or encoding a key that stays in one place. A sponge is
/// larger on x86-64, where it has room for the vectors of AVX-512.
pub const SHALLOW: usize = if cfg!(target_arch = "x86_64") { 56 << 10 } else { 48 << 10 };

/// Runs `operation`, then clears the `DEPTH` bytes of stack that it may have used.
///
/// Wiping named temporaries would miss spilled registers and moved values; this misses neither.
#[inline(always)]
pub fn wipe_stack_after<const DEPTH: usize, R>(operation: impl FnOnce() -> R) -> R {
    #[inline(never)]
    fn below<R>(operation: impl FnOnce() -> R) -> R {
        operation()
    }
    /// Clears the stack when it is dropped, and so also after a panic that unwinds.
    struct Wipe<const DEPTH: usize>;
    impl<const DEPTH: usize> Drop for Wipe<DEPTH> {
        #[inline(always)]
        fn drop(&mut self) {
            zeroize::zeroize_stack::<DEPTH>();
        }
    }
    let _wipe = Wipe::<DEPTH>;
    below(operation)
}

/// Declares a value that was computed from secrets to be public. Each call gives its reason.
#[inline(always)]
pub fn declassify<T: Copy>(mut value: T) -> T {
    declassify_in_place(&mut value);
    value
}

/// [`declassify`] for a large value.
#[inline(always)]
pub fn declassify_in_place<T: Copy>(_value: &mut T) {
    #[cfg(feature = "declassify-hook")]
    if let Some(hook) = DECLASSIFY_HOOK.get() {
        hook(core::ptr::from_mut(_value).cast(), size_of::<T>());
    }
}

/// Called with the address and the size of each value that is declared public.
#[cfg(feature = "declassify-hook")]
pub static DECLASSIFY_HOOK: std::sync::OnceLock<fn(*mut u8, usize)> = std::sync::OnceLock::new();
