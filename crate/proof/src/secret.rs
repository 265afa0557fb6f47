//! How secrets are compared, and how their copies are cleared.

use core::hint::black_box;
use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut};

pub use zkdilithium::zk::prover::declassify;

/// The stack that is cleared after an operation on secrets. A test finds that none goes deeper.
pub const STACK_BYTES: usize = 192 << 10;

/// Runs `operation`, and then clears the stack that it may have used.
pub fn wipe_stack_after<R>(operation: impl FnOnce() -> R) -> R {
    zkdilithium::zk::prover::wipe_stack_after::<STACK_BYTES, R>(operation)
}

/// 1 if `a < b`, and otherwise 0. The two must differ by less than 2³¹.
///
/// The compiler is kept from seeing that the result is a truth value, or it might branch on it.
#[inline(always)]
pub fn is_below(a: i32, b: i32) -> i32 {
    black_box(a.wrapping_sub(b) >> 31) & 1
}

/// 1 if two numbers below 2³¹ are the same, and otherwise 0.
#[inline(always)]
pub fn equals(a: u32, b: u32) -> u32 {
    is_below((a ^ b).cast_signed(), 1).cast_unsigned()
}

/// A vector of secrets. It clears its memory when it is dropped, and the old memory when it grows.
/// Everything on the heap that depends on a witness lives in one.
pub struct Wiped<T: Copy>(Vec<T>);

impl<T: Copy> Wiped<T> {
    /// An empty vector, with room for `capacity` items.
    pub fn with_capacity(capacity: usize) -> Self {
        Self(Vec::with_capacity(capacity))
    }

    /// `len` copies of an item.
    pub fn filled(item: T, len: usize) -> Self {
        Self(vec![item; len])
    }

    /// Appends an item.
    #[inline(always)]
    pub fn push(&mut self, item: T) {
        if self.0.len() == self.0.capacity() {
            self.grow();
        }
        self.0.push(item);
    }

    #[cold]
    fn grow(&mut self) {
        let mut larger = Vec::with_capacity(2 * self.0.len() + 16);
        larger.extend_from_slice(&self.0);
        *self = Self(larger);
    }

    /// Keeps the first `len` items.
    pub fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }
}

impl<T: Copy> FromIterator<T> for Wiped<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let items = items.into_iter();
        let mut wiped = Self::with_capacity(items.size_hint().0);
        items.for_each(|item| wiped.push(item));
        wiped
    }
}

impl<T: Copy> Deref for Wiped<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: Copy> DerefMut for Wiped<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T: Copy> Drop for Wiped<T> {
    fn drop(&mut self) {
        self.0.clear();
        let memory = self.0.spare_capacity_mut();
        memory.fill(MaybeUninit::zeroed());
        // Otherwise the compiler would drop a write to memory that is about to be freed.
        zeroize::optimization_barrier(memory);
    }
}
