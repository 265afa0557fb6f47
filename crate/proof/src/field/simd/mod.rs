//! Vectors of floats and of 32-bit words: the one place in this crate that names an instruction set.
//!
//! An operation is written once over [`Simd`], and `dispatch` chooses the instruction set for it.
//! AVX2 is enabled for one function at a time, so each hot loop stands inside `kernel`. All that it
//! calls is `#[inline(always)]`, and it loops with `for` where it might have passed a closure.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(any(target_arch = "x86_64", all(target_arch = "wasm32", target_feature = "simd128")))]
mod halves;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod wasm;

use core::sync::atomic::{AtomicBool, Ordering};

#[cfg(target_arch = "x86_64")]
pub(crate) use avx2::Avx2;
/// The best instructions that every processor of this target has.
#[cfg(target_arch = "aarch64")]
pub use neon::Neon as Baseline;
pub use portable::Portable;
/// The best instructions that every processor of this target has.
#[cfg(not(any(
    target_arch = "aarch64",
    all(target_arch = "wasm32", target_feature = "simd128")
)))]
pub use portable::Portable as Baseline;
/// The best instructions that every processor of this target has.
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
pub use wasm::Simd128 as Baseline;

use super::Q;

/// Words in a vector.
pub const WIDTH: usize = if cfg!(target_arch = "x86_64") { 8 } else { 4 };

/// The largest magnitude that [`Simd::scale`] returns.
pub const SCALED: i64 = 180_000_000;

/// What [`Simd::shrink`] multiplies by. With `q = 112·2¹⁶ + 1`, that is the cheapest reduction.
pub const GAIN: u32 = 112;

/// A public multiplier, in the form that one instruction set's [`Simd::scale`] takes.
pub type Factor = [i32; 3];

/// Adding this rounds a number below 2⁵¹ to an integer, and leaves that in the low bits.
pub(super) const ROUNDER: f64 = (3u64 << 51) as f64;

/// The most floats in a vector.
pub const MAX_SLOTS: usize = 4;

/// A vector of floats, each in a *slot*.
pub trait Floats: Copy {
    /// How many there are: 1, 2 or 4.
    const SLOTS: usize;

    /// `x` in every slot.
    fn splat(x: f64) -> Self;
    /// The first [`Floats::SLOTS`] of these.
    fn from_array(slots: [f64; MAX_SLOTS]) -> Self;
    /// The reverse of [`Floats::from_array`].
    fn to_array(self) -> [f64; MAX_SLOTS];
    /// The sum.
    fn add(self, other: Self) -> Self;
    /// The difference.
    fn sub(self, other: Self) -> Self;
    /// The product.
    fn mul(self, other: Self) -> Self;
    /// `self·factor + addend`, rounded once or twice.
    fn mul_add(self, factor: Self, addend: Self) -> Self;

    /// An integer nearest to `self·factor`, which is below 2⁵¹. The product may be rounded first.
    #[inline(always)]
    fn round_product(self, factor: Self) -> Self {
        self.mul_add(factor, Self::splat(ROUNDER)).sub(Self::splat(ROUNDER))
    }

    /// `*from`. With [`Floats::write`], it fixes the order of a product's steps where that pays.
    #[inline(always)]
    fn read(from: &Self) -> Self {
        *from
    }

    /// `*to = self`.
    #[inline(always)]
    fn write(self, to: &mut Self) {
        *to = self;
    }
}

/// An instruction set. No operation branches on, or indexes by, a value in a vector.
///
/// The floats serve the sumcheck. The words serve the commitment's transform, which multiplies only
/// by constants, and gains from having twice as many elements in a vector.
pub trait Simd: Copy {
    /// Its vector of floats.
    type Floats: Floats;
    /// [`WIDTH`] words, in order.
    type Words: Copy;
    /// The name that users know it by.
    const NAME: &'static str;

    /// Runs a function of its own, which may use these instructions.
    #[inline(never)]
    fn enter<R>(kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    /// `x` in every word.
    fn splat(x: u32) -> Self::Words;
    /// The wrapping sum.
    fn add(a: Self::Words, b: Self::Words) -> Self::Words;
    /// The wrapping difference.
    fn sub(a: Self::Words, b: Self::Words) -> Self::Words;
    /// Adds q to the negative words of values in `−q..q`.
    fn lift(x: Self::Words) -> Self::Words;

    /// Prepares `w`, which is in `0..q`.
    fn factor(w: u32) -> Factor {
        // Barrett's method: the high word of `x·ratio`, doubled, is within 1 of `x·w/q`.
        let w = centered(w.into());
        [w as i32, ((w << 31) + i64::from(Q / 2)).div_euclid(Q.into()) as i32, 0]
    }
    /// A value of magnitude at most [`SCALED`] that is `x·w` modulo q, for any signed `x`.
    /// Each word of the factor of `w` comes in a vector of its own.
    fn scale(x: Self::Words, factor: &[Self::Words; 3]) -> Self::Words;
    /// A value in `−q..q` that is `GAIN·x` modulo q, for a signed `x` below `2³¹ − 2¹⁵`.
    fn shrink(x: Self::Words) -> Self::Words;
}

/// The representative of `x` that is nearest to zero.
fn centered(x: i64) -> i64 {
    let half = i64::from(Q / 2);
    (x + half).rem_euclid(Q.into()) - half
}

/// `GAIN·2³¹ / q`, rounded, for Barrett's method.
const GAIN_RATIO: u32 = 1 << 15;

static WITHOUT_AVX2: AtomicBool = AtomicBool::new(false);

/// For tests: makes the whole process run as on a processor with no AVX2, or stop doing so.
pub fn avoid_avx2(avoid: bool) {
    WITHOUT_AVX2.store(avoid, Ordering::Relaxed);
}

#[cfg(target_arch = "x86_64")]
pub(crate) fn use_avx2() -> bool {
    use std::arch::is_x86_feature_detected as has;
    has!("avx2") && has!("fma") && !WITHOUT_AVX2.load(Ordering::Relaxed)
}

/// Evaluates `$body` with the type `$simd` bound to the best instruction set of this processor.
#[cfg(target_arch = "x86_64")]
macro_rules! dispatch {
    ($simd:ident => $body:expr) => {
        if $crate::field::simd::use_avx2() {
            type $simd = $crate::field::simd::Avx2;
            $body
        } else {
            type $simd = $crate::field::simd::Baseline;
            $body
        }
    };
}

/// Evaluates `$body` with the type `$simd` bound to the instruction set of this build.
#[cfg(not(target_arch = "x86_64"))]
macro_rules! dispatch {
    ($simd:ident => $body:expr) => {{
        type $simd = $crate::field::simd::Baseline;
        $body
    }};
}
pub(crate) use dispatch;

/// Evaluates `$body` in a function that is compiled for the instruction set `$simd`.
macro_rules! kernel {
    ($simd:ty, $body:expr) => {
        <$simd as $crate::field::simd::Simd>::enter(
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use kernel;

/// A vector of words in memory. It is aligned, so that it never straddles two cache lines.
#[derive(Clone, Copy)]
#[cfg_attr(target_arch = "x86_64", repr(align(32)))]
#[cfg_attr(not(target_arch = "x86_64"), repr(align(16)))]
pub struct Stored(pub [u32; WIDTH]);

impl Stored {
    /// The vector.
    #[inline(always)]
    pub fn load<S: Simd>(&self) -> S::Words {
        const { assert!(size_of::<S::Words>() == size_of::<Self>()) };
        // SAFETY: the sizes are the same, and any words are a valid vector.
        unsafe { core::mem::transmute_copy(self) }
    }

    /// The reverse of [`Stored::load`].
    #[inline(always)]
    pub fn store<S: Simd>(&mut self, vector: S::Words) {
        const { assert!(size_of::<S::Words>() == size_of::<Self>()) };
        // SAFETY: the sizes are the same, and a vector has no padding.
        *self = unsafe { core::mem::transmute_copy(&vector) };
    }
}

/// The name of the instruction set in use.
pub fn name() -> &'static str {
    dispatch!(S => S::NAME)
}
