//! `Verify`, in the symbols of `docs/scheme.md`: of one signature, or of several side by side.

use super::Public;
use crate::ball::sample_in_ball;
use crate::encode::in_field;
use crate::hash::{CTilde, challenge};
use crate::kernel::sparse::SparsePolynomial;
use crate::mu::Mu;
use crate::params::{BETA, GAMMA1};
use crate::poly::Vector;
use crate::poly::form::{Centered, HighBits};
use crate::poseidon::{MAX_STATES, Sponge, most_states};
use crate::rounding::high;
use crate::sig::Signature;
use crate::simd::Lanes;

/// `(c̃, z)`, or `None` if c̃ holds a value that is not below q, or `z` is too long.
#[inline(never)]
pub fn decode<L: Lanes>(l: L, signature: &Signature) -> Option<(CTilde, Vector<Centered>)> {
    let (c_tilde, z) = (signature.c_tilde(), signature.z());
    (in_field(&c_tilde) && z.is_shorter_than(l, GAMMA1 - BETA)).then_some((c_tilde, z))
}

/// `high(A·z − c·t)`. For a valid signature, this is the `w1` that the signer hashed.
#[inline(never)]
fn recover_w1<L: Lanes>(
    l: L,
    public: &Public,
    c: &SparsePolynomial,
    z: &Vector<Centered>,
) -> Vector<HighBits> {
    let az = public.a.times(l, z);
    let ct = public.t.times(l, c).reduce(l);
    high(l, &az.minus(l, &ct))
}

/// Decoded signatures that wait to be checked together, one in each of the first `len` lanes.
struct Group {
    len: usize,
    mu: [Mu; MAX_STATES],
    c_tilde: [CTilde; MAX_STATES],
    z: [Vector<Centered>; MAX_STATES],
    /// The index of each signature's verdict in the caller's list.
    index: [usize; MAX_STATES],
}

impl Group {
    /// Checks that `c = SampleInBall(c̃)` exists and that `Challenge(μ, high(A·z − c·t)) = c̃`.
    /// Lanes past `len` hash stale data, and their results are not read.
    #[inline(never)]
    fn check<L: Lanes>(&self, l: L, public: &Public, verdicts: &mut [bool]) {
        let c = sample_in_ball(l, self.len, &self.c_tilde);
        let mut w1 = [Vector::ZERO; MAX_STATES];
        for lane in 0..self.len {
            if let Some(c) = &c[lane] {
                w1[lane] = recover_w1(l, public, &SparsePolynomial::new(c), &self.z[lane]);
            }
        }
        let expected = self.challenges(l, &w1);
        for lane in 0..self.len {
            verdicts[self.index[lane]] = c[lane].is_some() && expected[lane] == self.c_tilde[lane];
        }
    }

    /// Not inlined, so that its sponge takes no room on the stack during the other steps.
    #[inline(never)]
    fn challenges<L: Lanes>(
        &self,
        l: L,
        w1: &[Vector<HighBits>; MAX_STATES],
    ) -> [CTilde; MAX_STATES] {
        let mut sponge = Sponge::new(l, self.len);
        sponge.absorb(self.mu.each_ref().map(|mu| &mu.0[..]));
        challenge(&mut sponge, w1.each_ref())
    }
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
        mu: [Mu([0; _]); _],
        c_tilde: [[0; _]; _],
        z: [Vector::ZERO; _],
        index: [0; _],
    };
    for index in 0..verdicts.len() {
        verdicts[index] = false;
        let (mu, signature) = item(index);
        // A signature that does not decode is invalid already, and takes no lane.
        if let Some((c_tilde, z)) = &decode(l, signature) {
            let lane = group.len;
            (group.mu[lane], group.c_tilde[lane], group.index[lane]) = (mu, *c_tilde, index);
            group.z[lane] = *z;
            group.len += 1;
        }
        let last = index + 1 == verdicts.len();
        if group.len == most_states(l) || last && group.len > 0 {
            group.check(l, public, verdicts);
            group.len = 0;
        }
    }
}
