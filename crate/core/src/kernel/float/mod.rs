//! Poseidon on exact integers in `f64` lanes. Every back end has this kernel.
//!
//! Start with [`layout`] for how states lie in vectors, and [`round`] for the steps of a round.

pub mod invert;
pub mod layout;
pub mod mds;
mod mds_table;
pub mod round;

use crate::simd::Lanes;

/// Compiles a pass of a round for the instruction set of `$lanes`.
///
/// With few lanes, a pass is a function of its own, because JavaScriptCore runs one large function
/// much slower. With four or more it is inlined: a whole state is then as few as nine vectors, which
/// can stay in registers from one pass to the next.
macro_rules! pass {
    ($lanes:expr, $body:expr) => {
        super::run_pass(
            $lanes,
            #[inline(always)]
            || $body,
        )
    };
}
use pass;

#[inline(always)]
fn run_pass<L: Lanes>(l: L, body: impl FnOnce()) {
    #[inline(never)]
    fn apart<L: Lanes>(l: L, body: impl FnOnce()) {
        l.enable(body);
    }
    if L::COUNT >= 4 { body() } else { apart(l, body) }
}
