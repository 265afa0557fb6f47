//! Hashes consecutive signing attempts side by side, one in each lane.
//!
//! The signing loop asks for one attempt at a time and stops at the first that it accepts. Here
//! the next few are computed along with it. Those that the loop never asks for are wasted work,
//! but they cannot change the signature.

use super::sign::Commitment;
use crate::ball::sample_in_ball;
use crate::hash::{CTilde, challenge};
use crate::kernel::layout::Batch;
use crate::kernel::sparse::SparsePolynomial;
use crate::mu::Mu;
use crate::params::{N, RANK, WIDTH};
use crate::poseidon::{Sponge, State, absorb};
use crate::secret::declassify;
use crate::simd::{Lanes, MAX_LANES};

/// An attempt that has its challenge.
pub struct Attempt<'a> {
    pub commitment: &'a Commitment,
    pub c_tilde: &'a CTilde,
    /// `None` if `SampleInBall` failed.
    pub c: Option<SparsePolynomial>,
}

/// The attempts at signing one μ.
pub struct Attempts<L> {
    l: L,
    /// The challenge hash's state once it has read μ, which all attempts share.
    after_mu: State,
    commitments: [Commitment; MAX_LANES],
    c_tildes: [CTilde; MAX_LANES],
    cs: [Option<[i8; N]>; MAX_LANES],
}

impl<L: Lanes> Attempts<L> {
    #[inline(always)]
    pub fn new(l: L, mu: &Mu) -> Self {
        Self {
            l,
            after_mu: absorb(l, &[0; WIDTH], &mu.0),
            commitments: [Commitment::BLANK; _],
            c_tildes: [[0; _]; _],
            cs: [None; _],
        }
    }

    /// Attempt κ. Calls must come in order, from a κ that is a multiple of 16.
    pub fn at(&mut self, kappa: u16, commit: impl Fn(u16, &mut Commitment)) -> Attempt<'_> {
        let lane = (usize::from(kappa) >> RANK.ilog2()) & (L::COUNT - 1);
        if lane == 0 {
            for (ahead, commitment) in self.commitments[..L::COUNT].iter_mut().enumerate() {
                commit(kappa + (RANK * ahead) as u16, commitment);
            }
            self.hash();
        }
        Attempt {
            commitment: &self.commitments[lane],
            c_tilde: &self.c_tildes[lane],
            c: self.cs[lane].as_ref().map(SparsePolynomial::new),
        }
    }

    /// Sets `c̃ = Challenge(μ, w1)` and `c = SampleInBall(c̃)` in every lane.
    #[inline(never)]
    fn hash(&mut self) {
        let mut sponge = Sponge::<L, Batch>::new(self.l);
        sponge.add([&self.after_mu; _]);
        let w1 = self.commitments.each_ref().map(|commitment| &commitment.w1);
        // Public: c̃ is a hash of a `w1` with high entropy, and says nothing about the key.
        self.c_tildes = declassify(challenge(&mut sponge, w1));
        self.cs = sample_in_ball::<L, Batch>(self.l, &self.c_tildes);
    }
}
