//! The target's vector unit, through `fearless_simd`: AVX2 with FMA, NEON or wasm SIMD128.
//! Where the processor has AVX-512, the AVX2 back end hands some kernels to that.

use fearless_simd::{Level, i32x4, prelude::*, u8x16};

use super::quad::Quads;
use super::{HAS_INTEGER_KERNEL, Lanes, ROUNDER, Token};

/// The instruction set of [`Lanes::wide`]. Only x86-64 has one.
#[cfg(target_arch = "x86_64")]
type WideToken = fearless_simd::Avx512;
#[cfg(not(target_arch = "x86_64"))]
type WideToken = Token;

/// The vector back end of this target, on the vectors of `S`.
#[derive(Clone, Copy)]
pub struct Vector<S = Token> {
    token: S,
    /// Present if Poseidon runs on the integer kernel.
    quads: Option<Quads>,
    /// Present if the processor has AVX-512, and it is to be used.
    wide: Option<WideToken>,
}

impl Vector {
    /// The back end, if this processor can run it. With `widest`, it uses AVX-512 where it can.
    #[inline]
    pub fn detect(integer: bool, widest: bool) -> Option<Self> {
        let level = Level::try_detect().unwrap_or(Level::baseline());
        #[cfg(target_arch = "x86_64")]
        let (token, wide) = (level.as_avx2()?, level.as_avx512());
        #[cfg(target_arch = "aarch64")]
        let (token, wide) = (level.as_neon()?, None);
        #[cfg(target_arch = "wasm32")]
        let (token, wide) = (level.as_wasm_simd128()?, None);
        Some(Self { token, quads: integer.then_some(Quads(token)), wide: wide.filter(|_| widest) })
    }
}

impl<S: Simd> Lanes for Vector<S> {
    const NAME: &'static str = if cfg!(target_arch = "x86_64") {
        "avx2"
    } else if cfg!(target_arch = "aarch64") {
        "neon"
    } else if cfg!(target_feature = "relaxed-simd") {
        "relaxed-simd"
    } else {
        "simd128"
    };
    const COUNT: usize = S::f64s::LEN;
    // NEON is fused too, but its simulation shows no gain from relying on that.
    const FUSED: bool = cfg!(target_arch = "x86_64");
    type Floats = S::f64s;
    type Words = S::u64s;
    type Wide = Vector<WideToken>;

    #[inline(always)]
    fn enable<R>(self, f: impl FnOnce() -> R) -> R {
        self.token.vectorize(f)
    }

    #[inline(always)]
    fn quads(self) -> Option<Quads> {
        self.quads.filter(|_| HAS_INTEGER_KERNEL)
    }

    #[inline(always)]
    fn wide(self) -> Option<Self::Wide> {
        let token = self.wide.filter(|_| cfg!(target_arch = "x86_64"));
        token.map(|token| Vector { token, quads: None, wide: None })
    }

    #[inline(always)]
    fn splat(self, x: f64) -> Self::Floats {
        Self::Floats::splat(self.token, x)
    }

    #[inline(always)]
    fn floats(self, f: impl FnMut(usize) -> f64) -> Self::Floats {
        Self::Floats::from_fn(self.token, f)
    }

    #[inline(always)]
    fn load(self, from: &[f64]) -> Self::Floats {
        Self::Floats::from_slice(self.token, &from[..Self::COUNT])
    }

    #[inline(always)]
    fn store(self, x: Self::Floats, to: &mut [f64]) {
        x.store_slice(&mut to[..Self::COUNT]);
    }

    #[inline(always)]
    fn float(self, x: &Self::Floats, lane: usize) -> f64 {
        x[lane]
    }

    #[inline(always)]
    fn exchange(self, x: Self::Floats, pattern: usize) -> Self::Floats {
        let x = if pattern & 1 == 0 { x } else { x.slide_within_blocks::<1>(x) };
        if pattern & 2 == 0 { x } else { x.rotate_elements_left::<2>() }
    }

    #[inline(always)]
    fn pair_sums(self, a: Self::Floats, b: Self::Floats) -> Self::Floats {
        if Self::COUNT == 2 {
            return a.unzip_low(b) + a.unzip_high(b);
        }
        self.alternate(a, b) + self.exchange(self.alternate(b, a), 1)
    }

    #[inline(always)]
    fn alternate(self, even: Self::Floats, odd: Self::Floats) -> Self::Floats {
        self.floats(|lane| (lane & 1) as f64).simd_eq(0.0).select(even, odd)
    }

    #[inline(always)]
    fn mul_add(self, a: Self::Floats, b: Self::Floats, c: Self::Floats) -> Self::Floats {
        a.mul_add(b, c)
    }

    #[inline(always)]
    fn round_product(self, a: Self::Floats, b: Self::Floats) -> Self::Floats {
        if cfg!(target_arch = "x86_64") {
            // This is two instructions, like the other way, but it avoids `vroundpd`, which costs
            // double on Intel processors.
            a.mul_add(b, ROUNDER) - ROUNDER
        } else {
            (a * b).round_ties_even()
        }
    }

    // Read a float as two unsigned 32-bit halves. The lower half of 1.0 is zero, and its upper half
    // is no larger than that of any integer except +0. So taking the maximum with 1.0, half by half,
    // turns +0 into 1.0 and changes nothing else.
    #[inline(always)]
    fn one_for_zero(self, x: Self::Floats) -> Self::Floats {
        let one: S::u32s = self.splat(1.0).bitcast();
        x.bitcast::<S::u32s>().max(one).bitcast()
    }

    #[inline(always)]
    fn zero_with(self, x: Self::Floats, witness: Self::Floats) -> Self::Floats {
        // A select would take three instructions on x86.
        let keep: Self::Words = witness.simd_ne(0.0).to_vector().bitcast();
        (x.bitcast::<Self::Words>() & keep).bitcast()
    }

    #[inline(always)]
    fn words(self, f: impl FnMut(usize) -> u64) -> Self::Words {
        Self::Words::from_fn(self.token, f)
    }

    #[inline(always)]
    fn word(self, x: &Self::Words, lane: usize) -> u64 {
        x[lane]
    }

    #[inline(always)]
    fn not_and(self, a: Self::Words, b: Self::Words) -> Self::Words {
        !a & b
    }

    #[inline(always)]
    fn rotate(self, x: Self::Words, bits: u32) -> Self::Words {
        if bits == 0 { x } else { (x << bits) | (x >> (64 - bits)) }
    }

    #[cfg(target_arch = "aarch64")]
    #[inline(always)]
    fn keccak_in_hardware(self, state: &mut [Self::Words; 25]) -> bool {
        super::sha3::permute(self, state)
    }

    #[inline(always)]
    fn keep_below(self, bytes: &[u8; 16], mask: i32, limit: i32, out: &mut [i32; 4]) -> usize {
        let spread = [0, 1, 2, 3, 3, 4, 5, 6, 6, 7, 8, 9, 9, 10, 11, 12];
        let bytes = u8x16::from_slice(self.token, bytes);
        let values: i32x4<S> = bytes.swizzle_dyn(u8x16::from_slice(self.token, &spread)).bitcast();
        let values = values & mask;
        let kept = values.simd_lt(limit);
        values.compress(kept).store_slice(out);
        kept.to_bitmask().count_ones() as usize
    }
}
