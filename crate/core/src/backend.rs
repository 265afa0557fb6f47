//! The choice of back end, made once for each operation.

use core::fmt;

use crate::simd::HAS_INTEGER_KERNEL;

/// The instruction set that a key's operations run on. All back ends give the same bytes.
///
/// A value exists only for a back end that can run here. Keys use [`Backend::best`] unless they
/// are made with a `_with` constructor.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Backend(u32);

impl Backend {
    const SCALAR: Self = Self(0);
    /// The vector unit, with the Poseidon kernel that suits the processor.
    const VECTOR: Self = Self(1);
    /// The vector unit, with one of the two kernels and no AVX-512, whatever the processor.
    const FLOAT: Self = Self(2);
    const INTEGER: Self = Self(3);

    /// The fastest back end that this processor can run.
    pub fn best() -> Self {
        if Self::VECTOR.lanes() > 1 { Self::VECTOR } else { Self::SCALAR }
    }

    /// Every back end that can run here, fastest first. A wasm build holds just one.
    pub fn available() -> impl Iterator<Item = Self> {
        let best = Self::best();
        let fallback = (Self::SCALAR.name() != best.name()).then_some(Self::SCALAR);
        core::iter::once(best).chain(fallback)
    }

    /// For the bindings and the tests: the vector back end on the floating-point kernel and on the
    /// integer kernel, if this build has both.
    #[doc(hidden)]
    pub fn with_each_kernel() -> Option<[Self; 2]> {
        (HAS_INTEGER_KERNEL && Self::best() == Self::VECTOR).then_some([Self::FLOAT, Self::INTEGER])
    }

    /// The back end called `name`, if it can run here.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::available().find(|backend| backend.name() == name)
    }

    /// `"avx2"`, `"neon"`, `"simd128"`, `"relaxed-simd"` or `"scalar"`. Where the processor has
    /// AVX-512, `"avx2"` runs some kernels on that.
    pub fn name(self) -> &'static str {
        dispatch!(self, lanes => lanes_name(lanes))
    }

    /// For the bindings and the tests: whether Poseidon runs on the integer kernel.
    #[doc(hidden)]
    pub fn is_integer(self) -> bool {
        let suits = || cfg!(target_arch = "wasm32") && engine_is_on_x86();
        HAS_INTEGER_KERNEL && (self == Self::INTEGER || self == Self::VECTOR && suits())
    }

    /// For the tests: whether Keccak and several Poseidon states run on AVX-512.
    #[doc(hidden)]
    pub fn is_wide(self) -> bool {
        dispatch!(self, lanes => crate::simd::Lanes::wide(lanes).is_some())
    }

    pub(crate) fn lanes(self) -> usize {
        dispatch!(self, lanes => lane_count(lanes))
    }

    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    pub(crate) fn vector(self) -> Option<crate::simd::Vector> {
        crate::simd::Vector::detect(self.is_integer(), self == Self::VECTOR)
            .filter(|_| self != Self::SCALAR)
    }
}

/// Whether the wasm engine runs on an x86 processor.
///
/// Wasm leaves the sign of a new NaN to the processor: x86 sets it, and Arm and RISC-V do not. So
/// the answer is the same on every run, which a timing would not be. A wrong answer costs only speed.
#[inline(never)]
fn engine_is_on_x86() -> bool {
    // The compilers must not do the subtraction themselves.
    let infinity = core::hint::black_box(f32::INFINITY);
    core::hint::black_box(infinity - f32::INFINITY).is_sign_negative()
}

fn lane_count<L: crate::simd::Lanes>(_: L) -> usize {
    L::COUNT
}

fn lanes_name<L: crate::simd::Lanes>(_: L) -> &'static str {
    L::NAME
}

impl Default for Backend {
    fn default() -> Self {
        Self::best()
    }
}

impl fmt::Debug for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Evaluates `$body` with `$lanes` bound to the lanes of `$backend`.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! dispatch {
    ($backend:expr, $lanes:ident => $body:expr) => {
        match $backend.vector() {
            Some($lanes) => $body,
            None => {
                let $lanes = $crate::simd::Scalar;
                $body
            }
        }
    };
}

/// Evaluates `$body` with `$lanes` bound to the only lanes that this build has.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
macro_rules! dispatch {
    ($backend:expr, $lanes:ident => $body:expr) => {{
        let _backend: $crate::Backend = $backend;
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        let $lanes = $crate::simd::Vector::detect(_backend.is_integer(), false)
            .expect("this build requires SIMD128");
        #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
        let $lanes = $crate::simd::Scalar;
        $body
    }};
}
pub(crate) use dispatch;
