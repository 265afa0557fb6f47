//! Verification, of one signature across all lanes or of one signature in each.

use super::Public;
use crate::ball::sample_in_ball;
use crate::encode::{MASK, in_field, unpack_elements};
use crate::hash::{CTilde, challenge};
use crate::kernel::layout::{Batch, Layout, Single};
use crate::kernel::sparse::Challenge;
use crate::mu::Mu;
use crate::params::{BETA, C_TILDE_BYTES, GAMMA1, Q, TAU};
use crate::poly::{Vector, ZERO};
use crate::poseidon::Sponge;
use crate::rounding::{excess, high};
use crate::sig::Signature;
use crate::simd::{Lanes, MAX_LANES, vectorized};

// `c·t` is summed in `i32` and reduced afterwards.
const _: () = assert!(TAU as i64 * Q as i64 <= i32::MAX as i64);

/// Reads `z` and returns c̃, or `None` if c̃ is not canonical or `z` is too long.
#[inline(never)]
pub fn decode<L: Lanes>(l: L, signature: &Signature, z: &mut Vector) -> Option<CTilde> {
    let (c_tilde, packed_z) = signature.0.split_at(C_TILDE_BYTES);
    let c_tilde = unpack_elements(c_tilde);
    MASK.unpack(packed_z, z);
    let failures = vectorized!(l, z.iter().fold(0, |all, &x| all | excess(x, GAMMA1 - BETA)));
    (in_field(&c_tilde) && failures >= 0).then_some(c_tilde)
}

/// Decoded signatures that wait to be checked together.
struct Group {
    len: usize,
    mus: [Mu; MAX_LANES],
    c_tildes: [CTilde; MAX_LANES],
    /// Each `z`, and then its `w1`.
    vectors: [Vector; MAX_LANES],
    /// Where each verdict goes.
    places: [usize; MAX_LANES],
}

impl Group {
    /// Gives the verdicts, and empties the group.
    fn flush<L: Lanes>(&mut self, l: L, public: &Public, verdicts: &mut [bool]) {
        match self.len {
            0 => {}
            len if len == 1 || L::COUNT == 1 => self.check::<L, Single>(l, public, verdicts),
            _ => self.check::<L, Batch>(l, public, verdicts),
        }
        self.len = 0;
    }

    /// Checks that `Challenge(μ, high(A·z − c·t)) = c̃`. Spare lanes hash whatever they hold.
    fn check<L: Lanes, Y: Layout<L>>(&mut self, l: L, public: &Public, verdicts: &mut [bool]) {
        let balls = sample_in_ball::<L, Y>(l, &self.c_tildes);
        for (vector, c) in self.vectors[..self.len].iter_mut().zip(&balls) {
            match c {
                Some(c) => recover_w1(l, public, &Challenge::new(c), vector),
                None => vector.fill(0),
            }
        }
        let mut sponge = Sponge::<L, Y>::new(l);
        sponge.absorb(self.mus.each_ref().map(|mu| &mu.0[..]));
        let hashes = challenge(&mut sponge, &self.vectors);
        for lane in 0..self.len {
            verdicts[self.places[lane]] =
                balls[lane].is_some() && hashes[lane] == self.c_tildes[lane];
        }
    }
}

/// Replaces `z` by `high(A·z − c·t)`.
#[inline(never)]
fn recover_w1<L: Lanes>(l: L, public: &Public, c: &Challenge, z: &mut Vector) {
    let (mut ct, mut w) = (ZERO, ZERO);
    c.times(l, &public.t, &mut ct);
    public.a.times(l, z, Some(&ct), &mut w);
    high(l, &w, z);
}

/// Sets each verdict `i` to whether the signature of `item(i)` is valid for its μ.
#[inline(never)]
pub fn verify<'a, L: Lanes>(
    l: L,
    public: &Public,
    item: &dyn Fn(usize) -> (Mu, &'a Signature),
    verdicts: &mut [bool],
) {
    let mut group = Group {
        len: 0,
        mus: [Mu([0; _]); _],
        c_tildes: [[0; _]; _],
        vectors: [ZERO; _],
        places: [0; _],
    };
    for place in 0..verdicts.len() {
        verdicts[place] = false;
        let ((mu, signature), lane) = (item(place), group.len);
        if let Some(c_tilde) = decode(l, signature, &mut group.vectors[lane]) {
            (group.mus[lane], group.c_tildes[lane], group.places[lane]) = (mu, c_tilde, place);
            group.len += 1;
        }
        if group.len == L::COUNT || place + 1 == verdicts.len() {
            group.flush(l, public, verdicts);
        }
    }
}
