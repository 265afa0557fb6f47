//! The target's vector unit, through `fearless_simd`: AVX2 with FMA, NEON or wasm SIMD128.

use fearless_simd::{Level, i32x4, prelude::*, u8x16};

use super::quad::Quads;
use super::{HAS_INTEGER_KERNEL, Lanes, ROUNDER, Token};

type Floats = <Token as Simd>::f64s;
type Words = <Token as Simd>::u64s;
type Halves = <Token as Simd>::u32s;

/// The vector back end of this target.
#[derive(Clone, Copy)]
pub struct Vector {
    token: Token,
    /// Whether Poseidon runs on the integer kernel.
    integer: bool,
}

impl Vector {
    /// The back end, if this processor can run it.
    #[inline]
    pub fn detect(integer: bool) -> Option<Self> {
        let level = Level::try_detect().unwrap_or(Level::baseline());
        #[cfg(target_arch = "x86_64")]
        let token = level.as_avx2();
        #[cfg(target_arch = "aarch64")]
        let token = level.as_neon();
        #[cfg(target_arch = "wasm32")]
        let token = level.as_wasm_simd128();
        token.map(|token| Self { token, integer })
    }
}

impl Lanes for Vector {
    const NAME: &'static str = if cfg!(target_arch = "x86_64") {
        "avx2"
    } else if cfg!(target_arch = "aarch64") {
        "neon"
    } else if cfg!(target_feature = "relaxed-simd") {
        "relaxed-simd"
    } else {
        "simd128"
    };
    const COUNT: usize = Floats::LEN;
    type Floats = Floats;
    type Words = Words;

    #[inline(always)]
    fn enable<R>(self, f: impl FnOnce() -> R) -> R {
        self.token.vectorize(f)
    }

    #[inline(always)]
    fn quads(self) -> Option<Quads> {
        (HAS_INTEGER_KERNEL && self.integer).then_some(Quads(self.token))
    }

    #[inline(always)]
    fn splat(self, x: f64) -> Floats {
        Floats::splat(self.token, x)
    }

    #[inline(always)]
    fn floats(self, f: impl FnMut(usize) -> f64) -> Floats {
        Floats::from_fn(self.token, f)
    }

    #[inline(always)]
    fn load(self, from: &[f64]) -> Floats {
        Floats::from_slice(self.token, &from[..Self::COUNT])
    }

    #[inline(always)]
    fn store(self, x: Floats, to: &mut [f64]) {
        x.store_slice(&mut to[..Self::COUNT]);
    }

    #[inline(always)]
    fn float(self, x: &Floats, lane: usize) -> f64 {
        x[lane]
    }

    #[inline(always)]
    fn exchange(self, x: Floats, pattern: usize) -> Floats {
        let x = if pattern & 1 == 0 { x } else { x.slide_within_blocks::<1>(x) };
        if pattern & 2 == 0 { x } else { x.rotate_elements_left::<2>() }
    }

    #[inline(always)]
    fn pair_sums(self, a: Floats, b: Floats) -> Floats {
        a.unzip_low(b) + a.unzip_high(b)
    }

    #[inline(always)]
    fn mul_add(self, a: Floats, b: Floats, c: Floats) -> Floats {
        a.mul_add(b, c)
    }

    #[inline(always)]
    fn round_product(self, a: Floats, b: Floats) -> Floats {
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
    fn one_for_zero(self, x: Floats) -> Floats {
        let one: Halves = self.splat(1.0).bitcast();
        x.bitcast::<Halves>().max(one).bitcast()
    }

    #[inline(always)]
    fn zero_with(self, x: Floats, witness: Floats) -> Floats {
        // A select would take three instructions on x86.
        let keep: Words = witness.simd_ne(0.0).to_vector().bitcast();
        (x.bitcast::<Words>() & keep).bitcast()
    }

    #[inline(always)]
    fn words(self, f: impl FnMut(usize) -> u64) -> Words {
        Words::from_fn(self.token, f)
    }

    #[inline(always)]
    fn word(self, x: &Words, lane: usize) -> u64 {
        x[lane]
    }

    #[inline(always)]
    fn not_and(self, a: Words, b: Words) -> Words {
        !a & b
    }

    #[inline(always)]
    fn rotate(self, x: Words, bits: u32) -> Words {
        if bits == 0 { x } else { (x << bits) | (x >> (64 - bits)) }
    }

    #[cfg(target_arch = "aarch64")]
    #[inline(always)]
    fn keccak_in_hardware(self, state: &mut [Words; 25]) -> bool {
        super::sha3::permute(self, state)
    }

    #[inline(always)]
    fn keep_below(self, bytes: &[u8; 16], mask: i32, limit: i32, out: &mut [i32; 4]) -> usize {
        let spread = [0, 1, 2, 3, 3, 4, 5, 6, 6, 7, 8, 9, 9, 10, 11, 12];
        let bytes = u8x16::from_slice(self.token, bytes);
        let values: i32x4<Token> =
            bytes.swizzle_dyn(u8x16::from_slice(self.token, &spread)).bitcast();
        let values = values & mask;
        let kept = values.simd_lt(limit);
        values.compress(kept).store_slice(out);
        kept.to_bitmask().count_ones() as usize
    }
}
