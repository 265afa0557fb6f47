//! `SampleInBall`. Its input c̃ and its output `c` are public, so it may branch and index.

use crate::field::const_for;
use crate::hash::CTilde;
use crate::params::{C_TILDE_LEN, N, Q, TAU};
use crate::poseidon::{MAX_STATES, Sponge, State};
use crate::simd::Lanes;

/// Positions drawn from one permutation. The element after them holds their signs.
const DRAWS: usize = 8;

/// `⌈2³² / m⌉` for each modulus `m` in `217..=256`. Dividing these public values would leak nothing,
/// but with no division anywhere, a test can simply check that the binary has no such instruction.
#[expect(clippy::integer_division_remainder_used, reason = "a constant")]
const RECIPROCALS: [u32; TAU] = {
    let mut reciprocals = [0; TAU];
    const_for!(i in 0, TAU, {
        reciprocals[i] = u32::MAX / (N - TAU + 1 + i) as u32 + 1;
    });
    reciprocals
};

/// `x mod (p + 1)`, or `None` if `x` is in the last, incomplete run of residues.
fn uniform(x: i32, p: usize) -> Option<usize> {
    // Exact, because `x·(p + 1) < 2³²`.
    let quotient = |x: i32| ((x as u64 * u64::from(RECIPROCALS[p - (N - TAU)])) >> 32) as usize;
    (quotient(x) != quotient(Q)).then(|| x as usize - quotient(x) * (p + 1))
}

/// Places the coefficients `first..first + 8`.
#[inline(never)]
fn place(c: &mut [i8; N], first: usize, state: &State) -> Option<()> {
    let signs = uniform(state[DRAWS], N - 1)?;
    for (j, &x) in state[..DRAWS].iter().enumerate() {
        let r = uniform(x, first + j)?;
        c[first + j] = c[r];
        c[r] = if signs >> j & 1 == 1 { -1 } else { 1 };
    }
    Some(())
}

/// The challenge polynomial for each of the first `count` values of c̃, or `None` on failure.
#[inline(never)]
pub fn sample_in_ball<L: Lanes>(
    l: L,
    count: usize,
    c_tildes: &[CTilde; MAX_STATES],
) -> [Option<[i8; N]>; MAX_STATES] {
    let mut starts = [[2; 1 + C_TILDE_LEN]; MAX_STATES];
    for (start, c_tilde) in starts.iter_mut().zip(c_tildes) {
        start[1..].copy_from_slice(c_tilde);
    }
    let mut sponge = Sponge::new(l, count);
    sponge.add(starts.each_ref().map(|start| &start[..]));

    let mut results = [Some([0; N]); MAX_STATES];
    for first in (N - TAU..N).step_by(DRAWS) {
        sponge.permute();
        for (result, state) in results[..count].iter_mut().zip(&sponge.read(DRAWS + 1)) {
            if result.as_mut().and_then(|c| place(c, first, state)).is_none() {
                *result = None;
            }
        }
    }
    results
}
