//! Lanes: the one place that names an instruction set. The kernels are written over [`Lanes`].

use core::ops::{Add, BitXor, Mul, Sub};

#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
mod scalar;
#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
pub use scalar::Scalar;

#[cfg(any(
    target_arch = "x86_64",
    target_arch = "aarch64",
    all(target_arch = "wasm32", target_feature = "simd128")
))]
mod vector;
#[cfg(any(
    target_arch = "x86_64",
    target_arch = "aarch64",
    all(target_arch = "wasm32", target_feature = "simd128")
))]
pub use vector::Vector;

pub mod quad;
#[cfg(target_arch = "aarch64")]
mod sha3;

// The instruction set of this target's vector back end. The last two stand in where it has none.
#[cfg(target_arch = "x86_64")]
use fearless_simd::Avx2 as Token;
#[cfg(target_arch = "aarch64")]
use fearless_simd::Neon as Token;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
use fearless_simd::WasmSimd128 as Token;

#[cfg(not(any(
    target_arch = "x86",
    target_arch = "x86_64",
    target_arch = "aarch64",
    all(target_arch = "wasm32", target_feature = "simd128")
)))]
use fearless_simd::Fallback as Token;
#[cfg(target_arch = "x86")]
use fearless_simd::Sse2 as Token;

/// Whether this build holds the integer Poseidon kernel.
///
/// It pays only against multiplying and adding floats in two steps, which is to say in plain
/// SIMD128. Native test builds hold it as well, because valgrind and the fuzzer do not run wasm.
pub const HAS_INTEGER_KERNEL: bool = cfg!(any(
    all(
        feature = "integer-kernel",
        target_feature = "simd128",
        not(target_feature = "relaxed-simd")
    ),
    all(feature = "internals", any(target_arch = "x86_64", target_arch = "aarch64"))
));

/// The most lanes of any back end on this target, to size arrays that hold one item a lane.
pub const MAX_LANES: usize = if cfg!(target_arch = "x86_64") { 4 } else { 2 };

/// Whether a JIT compiles this code again. V8 keeps loads and stores in order but puts off all
/// arithmetic until a store needs it, so a long run of loads with no store overflows the registers.
pub const JIT: bool = cfg!(target_arch = "wasm32");

/// Makes a native compiler finish with `value` in memory before it goes on. It would otherwise
/// overlap the steps of an unrolled loop until it runs out of registers.
#[inline(always)]
pub fn settle<T>(value: &mut T) {
    if !JIT {
        core::hint::black_box(value);
    }
}

/// Stores `value`, and keeps the compiler from moving any load or store past that.
///
/// V8 computes a value only when a store needs it (see [`JIT`]), so the order of the stores is the
/// order of the arithmetic. This is how the integer kernel keeps few values in registers at once.
#[inline(always)]
pub fn store_now<T>(place: &mut T, value: T) {
    *place = value;
    core::hint::black_box(());
}

/// Keeps a table of vectors from becoming constants in the wasm. V8 builds each vector constant
/// from integer registers, in up to five instructions where a load takes one.
#[inline(always)]
pub fn in_memory<T>(table: &T) -> &T {
    if cfg!(target_feature = "simd128") { core::hint::black_box(table) } else { table }
}

/// Adding this to a value below 2⁵¹ rounds it to an integer, held in the low bits of the sum.
pub const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;

/// Proof that an instruction set is present, and its operations on 64-bit lanes.
///
/// No operation branches on, or indexes by, the value in a lane, except [`Lanes::keep_below`].
pub trait Lanes: Copy {
    /// The name that users know this back end by.
    const NAME: &'static str;
    /// How many lanes: 1, 2 or 4, and 8 in [`Lanes::Wide`] alone.
    const COUNT: usize;
    /// Whether [`Lanes::mul_add`] is sure to round only once, and the kernels are to rely on it.
    const FUSED: bool = false;
    /// `f64` lanes. The kernels keep exact integers in them.
    type Floats: Copy
        + Add<Output = Self::Floats>
        + Sub<Output = Self::Floats>
        + Mul<Output = Self::Floats>;
    /// `u64` lanes.
    type Words: Copy + BitXor<Output = Self::Words>;

    /// What [`Lanes::wide`] gives.
    type Wide: Lanes;

    /// Runs `f` with the instruction set enabled. See [`vectorized`].
    fn enable<R>(self, f: impl FnOnce() -> R) -> R;

    /// The 32-bit lanes, if Poseidon is to run on the integer kernel.
    #[inline(always)]
    fn quads(self) -> Option<quad::Quads> {
        None
    }

    /// The eight lanes of AVX-512, if Keccak and several Poseidon states are to run on that.
    #[inline(always)]
    fn wide(self) -> Option<Self::Wide> {
        None
    }

    /// `x` in every lane.
    fn splat(self, x: f64) -> Self::Floats;
    /// `f(lane)` in each lane.
    fn floats(self, f: impl FnMut(usize) -> f64) -> Self::Floats;
    /// The first `COUNT` values.
    fn load(self, from: &[f64]) -> Self::Floats;
    /// Writes the first `COUNT` values.
    fn store(self, x: Self::Floats, to: &mut [f64]);
    /// The value in one lane.
    fn float(self, x: &Self::Floats, lane: usize) -> f64;
    /// Lane `i` takes the value of lane `i ^ pattern`. With eight lanes, `pattern` is 0 or 1.
    fn exchange(self, x: Self::Floats, pattern: usize) -> Self::Floats;
    /// In each two lanes: the sum of those of `a`, beside the sum of those of `b`.
    fn pair_sums(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    /// The even lanes of `even`, and the odd lanes of `odd`.
    fn alternate(self, even: Self::Floats, odd: Self::Floats) -> Self::Floats;
    /// `a·b + c`. Unless [`Lanes::FUSED`], the kernels keep `a·b` exact, so fused and unfused agree.
    fn mul_add(self, a: Self::Floats, b: Self::Floats, c: Self::Floats) -> Self::Floats;
    /// An integer nearest to `a·b`, which is below 2⁵¹; the product may be rounded first.
    fn round_product(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    /// The integer `x`, or 1 in place of +0.
    fn one_for_zero(self, x: Self::Floats) -> Self::Floats;
    /// `x`, or 0 where the integer `witness` is 0.
    fn zero_with(self, x: Self::Floats, witness: Self::Floats) -> Self::Floats;

    /// `f(lane)` in each lane.
    fn words(self, f: impl FnMut(usize) -> u64) -> Self::Words;
    /// The value in one lane.
    fn word(self, x: &Self::Words, lane: usize) -> u64;
    /// `!a & b`.
    fn not_and(self, a: Self::Words, b: Self::Words) -> Self::Words;
    /// Rotates each lane left by `bits`, in `0..64`.
    fn rotate(self, x: Self::Words, bits: u32) -> Self::Words;
    /// Runs Keccak-f on the processor's own SHA-3 instructions, or returns `false`.
    #[inline(always)]
    fn keccak_in_hardware(self, _state: &mut [Self::Words; 25]) -> bool {
        false
    }

    /// Reads four 3-byte values, masks them with `mask`, moves those below `limit` to the front of
    /// `out` and counts them. Indexes by the values, so it is for public data.
    fn keep_below(self, bytes: &[u8; 16], mask: i32, limit: i32, out: &mut [i32; 4]) -> usize;
}

/// The values of `from`, over and over, in the lanes. Their number is a power of two.
#[inline(always)]
pub fn repeat<L: Lanes>(l: L, from: &[f64]) -> L::Floats {
    match from.len() {
        1 => l.splat(from[0]),
        len if len >= L::COUNT => l.load(from),
        len => l.floats(|lane| from[lane & (len - 1)]),
    }
}

/// Compiles a function's body for the instruction set of `$lanes`.
///
/// AVX2 is enabled per function, so each function that touches lanes is either wrapped in this or
/// `#[inline(always)]`. Plain loops inside the body are vectorised with the same instructions.
macro_rules! vectorized {
    ($lanes:expr, $body:expr) => {
        $lanes.enable(
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use vectorized;
