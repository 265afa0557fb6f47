//! Integer arithmetic modulo q: [`table`] for constants, the rest for secrets.

use crate::params::Q;

/// Maps `-q..q` to `0..q`, without a branch.
#[inline(always)]
pub const fn canonical(x: i32) -> i32 {
    debug_assert!(-Q <= x && x < Q);
    x + ((x >> 31) & Q)
}

/// Maps any integer to `0..q`, without a branch or a division.
///
/// As q = 7·2²⁰ + 1, the quotient is close to a seventh of `top = x >> 20`. Multiplying by
/// 9363 / 2¹⁶ rounds that seventh correctly, so `|top − 7·quotient| ≤ 3`. The remainder is that
/// many times 2²⁰, plus the low 20 bits of `x`, less a quotient of at most 293: well within `-q..q`.
#[inline(always)]
pub const fn reduce(x: i32) -> i32 {
    let quotient = ((x >> 20) * 9363 + (1 << 15)) >> 16;
    canonical(x.wrapping_sub(quotient.wrapping_mul(Q)))
}

/// Arithmetic that divides and branches, for tables computed at compile time only.
#[expect(clippy::integer_division_remainder_used, reason = "constants only")]
pub mod table {
    const Q: i64 = crate::params::Q as i64;

    /// The representative of `x` that is nearest to zero.
    pub const fn centered(x: i64) -> i64 {
        (x + Q / 2).rem_euclid(Q) - Q / 2
    }

    /// `base` to the power `exponent`, centred.
    pub const fn pow(mut base: i64, mut exponent: u32) -> i64 {
        let mut result = 1;
        while exponent > 0 {
            if exponent & 1 == 1 {
                result = centered(result * base);
            }
            base = centered(base * base);
            exponent >>= 1;
        }
        result
    }

    /// The inverse of `x`, centred.
    pub const fn inverse(x: i64) -> i64 {
        pow(x, Q as u32 - 2)
    }
}

/// `for $i in $start..$end`, in a `const fn`.
macro_rules! const_for {
    ($i:ident in $start:expr, $end:expr, $body:block) => {{
        let mut $i = $start;
        while $i < $end {
            $body
            $i += 1;
        }
    }};
}
pub(crate) use const_for;
