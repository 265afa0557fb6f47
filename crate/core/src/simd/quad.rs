//! Vectors of four 32-bit lanes, for the integer Poseidon kernel.
//!
//! No operation branches on, or indexes by, the value in a lane.

use core::array::from_fn;
use core::ops::{Add, BitAnd, BitXor, Mul, Shl, Shr, Sub};

use fearless_simd::{i16x8, i32x4, prelude::*, u8x16, u16x8, u32x4, u64x2};

use super::Token;

/// Proof that the instruction set of [`Ints`] and [`Pairs`] is present.
#[derive(Clone, Copy)]
pub struct Quads(pub(super) Token);

/// An `i32` in each lane. Its arithmetic wraps.
#[derive(Clone, Copy)]
pub struct Ints(i32x4<Token>);

/// Two `i16` in each lane. Its arithmetic must not overflow, which debug builds check.
#[derive(Clone, Copy)]
pub struct Pairs(i16x8<Token>);

/// One lane of [`Pairs`], as tables hold it.
pub const fn pair(first: i64, second: i64) -> u32 {
    assert!(first as i16 as i64 == first && second as i16 as i64 == second);
    first as u16 as u32 | (second as u32) << 16
}

/// In [`Ints::pick_bytes`], a byte that is zero.
pub const ZERO_BYTE: u8 = 0x80;

impl Quads {
    /// Runs `f` with the instruction set enabled. See [`vectorized`](super::vectorized).
    #[inline(always)]
    pub fn enable<R>(self, f: impl FnOnce() -> R) -> R {
        self.0.vectorize(f)
    }

    /// `f(lane)` in each lane.
    #[inline(always)]
    pub fn ints(self, f: impl FnMut(usize) -> i32) -> Ints {
        Ints(i32x4::from_fn(self.0, f))
    }

    /// The first 1, 2 or 4 values, repeated to fill the lanes. Each case is a single load.
    #[inline(always)]
    pub fn pairs<const LEN: usize>(self, from: &[u32]) -> Pairs {
        Pairs(match LEN {
            1 => u32x4::splat(self.0, from[0]).bitcast(),
            2 => u64x2::splat(self.0, u64::from(from[0]) | u64::from(from[1]) << 32).bitcast(),
            _ => u32x4::from_slice(self.0, &from[..4]).bitcast(),
        })
    }
}

impl Ints {
    /// The value in one lane.
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> i32 {
        self.0[lane]
    }

    /// The same bits: the low half of each lane, and then its high half.
    #[inline(always)]
    pub fn halves(self) -> Pairs {
        Pairs(self.0.bitcast())
    }

    /// Each lane takes the bytes `bytes`, low first, of lane `source(lane)`.
    #[inline(always)]
    pub fn pick_bytes(self, source: impl Fn(usize) -> usize, bytes: [u8; 4]) -> Pairs {
        let indices = u8x16::from_fn(self.0.simd, |i| match bytes[i & 3] {
            ZERO_BYTE => ZERO_BYTE,
            byte => 4 * source(i >> 2) as u8 + byte,
        });
        Pairs(self.0.bitcast::<u8x16<_>>().swizzle_dyn_precise(indices).bitcast())
    }

    /// The halves of each lane, with the low one taken as unsigned and shifted right by `bits`.
    #[inline(always)]
    pub fn halves_shifting_low(self, bits: u32) -> Pairs {
        let halves: u16x8<Token> = self.0.bitcast();
        let (shifted, kept): (u8x16<_>, u8x16<_>) = ((halves >> bits).bitcast(), halves.bitcast());
        // The blend is written on bytes. On halves, the compiler would merge it into a shift with a
        // different count for each, which wasm can do only one half at a time.
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        let blend: u8x16<_> = core::arch::wasm32::u8x16_shuffle::<
            0,
            1,
            18,
            19,
            4,
            5,
            22,
            23,
            8,
            9,
            26,
            27,
            12,
            13,
            30,
            31,
        >(shifted.into(), kept.into())
        .simd_into(self.0.simd);
        #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
        let blend = u8x16::from_fn(self.0.simd, |i| [shifted, kept][i >> 1 & 1][i]);
        Pairs(blend.bitcast())
    }

    /// All ones in the lanes that are zero, and zero in the others.
    #[inline(always)]
    pub fn is_zero(self) -> Self {
        Self(self.0.simd_eq(0).to_vector())
    }

    /// The larger of each two lanes, compared as unsigned.
    #[inline(always)]
    pub fn max_unsigned(self, other: Self) -> Self {
        Self(self.0.bitcast::<u32x4<_>>().max(other.0.bitcast::<u32x4<_>>()).bitcast())
    }

    /// `self & !mask`.
    #[inline(always)]
    pub fn clear(self, mask: Self) -> Self {
        Self(self.0 & !mask.0)
    }
}

impl Pairs {
    /// The same bits, as one integer in each lane.
    #[inline(always)]
    pub fn bits(self) -> Ints {
        Ints(self.0.bitcast())
    }

    /// `a.0·b.0 + a.1·b.1` in each lane: the instruction that the kernel is built on.
    #[inline(always)]
    pub fn dot(self, other: Self) -> Ints {
        Ints(self.0.pairwise_dot_product(other.0))
    }

    /// Lane `i` takes the pair of lane `i ^ pattern`.
    #[inline(always)]
    pub fn exchange(self, pattern: usize) -> Self {
        let lanes = self.bits().0;
        Self(i32x4::from_fn(lanes.simd, |lane| lanes[lane ^ pattern]).bitcast())
    }
}

macro_rules! wrapping {
    ($($operator:ident::$method:ident($other:ident: $type:ty) = $operand:expr;)*) => {$(
        impl $operator<$type> for Ints {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $other: $type) -> Self {
                Self(self.0.$method($operand))
            }
        }
    )*};
}
wrapping! {
    Add::add(other: Ints) = other.0;
    Sub::sub(other: Ints) = other.0;
    BitAnd::bitand(other: Ints) = other.0;
    BitXor::bitxor(other: Ints) = other.0;
    Shl::shl(bits: u32) = bits;
    Shr::shr(bits: u32) = bits;
}

macro_rules! checked {
    ($($operator:ident::$method:ident, $check:ident;)*) => {$(
        impl $operator for Pairs {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                if cfg!(debug_assertions) {
                    assert_fits(&from_fn(|i| self.0[i]), &from_fn(|i| other.0[i]), i16::$check);
                }
                Self(self.0.$method(other.0))
            }
        }
    )*};
}
checked! {
    Add::add, checked_add;
    Sub::sub, checked_sub;
    Mul::mul, checked_mul;
}

#[inline(never)]
fn assert_fits(a: &[i16; 8], b: &[i16; 8], operation: fn(i16, i16) -> Option<i16>) {
    let fits = a.iter().zip(b).all(|(&a, &b)| operation(a, b).is_some());
    assert!(fits, "{a:?} with {b:?} breaks the bound of 16 bits");
}
