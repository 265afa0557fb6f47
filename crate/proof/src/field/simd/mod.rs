//! Vectors of 32-bit words: the one place in this crate that names an instruction set.
//!
//! A kernel is written once over [`Simd`], usually through [`Lanes`], and run by `dispatch`.
//! AVX2 is enabled for one function at a time, so all that a kernel calls is `#[inline(always)]`,
//! and it loops with `for` where it might have passed a closure.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(any(target_arch = "x86_64", all(target_arch = "wasm32", target_feature = "simd128")))]
mod halves;
mod lanes;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod wasm;

use core::sync::atomic::{AtomicBool, Ordering};

#[cfg(target_arch = "x86_64")]
pub(crate) use avx2::{Avx2, with_avx2};
pub use lanes::{Lanes, Sum};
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

/// An instruction set. No operation branches on, or indexes by, the value in a lane.
pub trait Simd: Copy {
    /// [`WIDTH`] words, in order.
    type Words: Copy;
    /// [`WIDTH`] sums of 64 bits, in any order.
    type Wide: Copy;
    /// The name that users know it by.
    const NAME: &'static str;

    /// `x` in every lane.
    fn splat(x: u32) -> Self::Words;
    /// The wrapping sum.
    fn add(a: Self::Words, b: Self::Words) -> Self::Words;
    /// The wrapping difference.
    fn sub(a: Self::Words, b: Self::Words) -> Self::Words;
    /// The wrapping sums of each two neighbouring lanes: those of `a`, and then those of `b`.
    fn add_neighbours(a: Self::Words, b: Self::Words) -> Self::Words;
    /// Adds q to the negative lanes of values in `−q..q`.
    fn lift(x: Self::Words) -> Self::Words;

    /// Sums of zero.
    fn no_products() -> Self::Wide;
    /// `sum + a·b`, unsigned.
    fn add_product(sum: Self::Wide, a: Self::Words, b: Self::Words) -> Self::Wide;
    /// A value in `−q..q` that is `sum / 2³²` modulo q, for sums below `q·2³²`.
    fn montgomery(sum: Self::Wide) -> Self::Words;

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
#[inline(always)]
pub(crate) fn use_avx2() -> bool {
    std::arch::is_x86_feature_detected!("avx2") && !WITHOUT_AVX2.load(Ordering::Relaxed)
}

/// Keeps the fallback's code out of its caller.
#[cfg(target_arch = "x86_64")]
#[inline(never)]
pub(crate) fn apart<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

/// Evaluates `$body` with the type `$simd` bound to the best instruction set of this processor.
#[cfg(target_arch = "x86_64")]
macro_rules! dispatch {
    ($simd:ident => $body:expr) => {
        if $crate::field::simd::use_avx2() {
            type $simd = $crate::field::simd::Avx2;
            $crate::field::simd::enter_avx2(
                #[inline(always)]
                || $body,
            )
        } else {
            type $simd = $crate::field::simd::Baseline;
            $crate::field::simd::apart(|| $body)
        }
    };
}

/// For [`dispatch`] alone, which has checked for AVX2.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(crate) fn enter_avx2<R>(kernel: impl FnOnce() -> R) -> R {
    // SAFETY: `dispatch` is the only caller.
    unsafe { with_avx2(kernel) }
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

/// The name of the instruction set in use.
pub fn name() -> &'static str {
    dispatch!(S => S::NAME)
}
