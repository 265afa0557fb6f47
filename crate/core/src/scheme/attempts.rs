//! Hashes signing attempts side by side, one in each lane.

use crate::ball::sample_in_ball;
use crate::hash::{CTilde, challenge};
use crate::kernel::sparse::SparsePolynomial;
use crate::mu::Mu;
use crate::params::{N, RANK, WIDTH};
use crate::poly::Vector;
use crate::poly::form::{Canonical, Centered, HighBits};
use crate::poseidon::{MAX_STATES, Sponge, State, absorb};
use crate::secret::declassify;
use crate::simd::Lanes;

/// What an attempt has computed before it knows its challenge.
#[derive(Clone, Copy)]
pub struct Commitment {
    /// The mask.
    pub y: Vector<Centered>,
    /// `A·y`.
    pub w: Vector<Canonical>,
    /// The part that is hashed: `c̃ = Challenge(μ, w1)`, and `c = SampleInBall(c̃)`.
    pub w1: Vector<HighBits>,
}

impl Commitment {
    /// Room for a commitment.
    pub const BLANK: Self = Self { y: Vector::ZERO, w: Vector::ZERO, w1: Vector::ZERO };
}

/// An attempt that has its challenge.
pub struct Attempt<'a> {
    pub commitment: &'a Commitment,
    pub c_tilde: &'a CTilde,
    /// `None` if `SampleInBall` failed.
    pub c: Option<SparsePolynomial>,
}

/// The challenge hash's state once it has read μ. All attempts at one signature start from it.
pub fn after_mu<L: Lanes>(l: L, mu: &Mu) -> State {
    absorb(l, &[0; WIDTH], &mu.0)
}

/// An attempt in each lane.
pub struct Attempts {
    /// Each lane's [`after_mu`].
    pub starts: [State; MAX_STATES],
    pub commitments: [Commitment; MAX_STATES],
    c_tildes: [CTilde; MAX_STATES],
    cs: [Option<[i8; N]>; MAX_STATES],
}

impl Attempts {
    /// Room for attempts, each from the state `start`.
    #[inline(always)]
    pub fn new(start: State) -> Self {
        Self {
            starts: [start; _],
            commitments: [Commitment::BLANK; _],
            c_tildes: [[0; _]; _],
            cs: [None; _],
        }
    }

    /// Sets `c̃ = Challenge(μ, w1)` and `c = SampleInBall(c̃)` in the first `count` lanes.
    #[inline(never)]
    pub fn hash<L: Lanes>(&mut self, l: L, count: usize) {
        // Public: c̃ is a hash of a `w1` with high entropy, and says nothing about the key.
        self.c_tildes = declassify(self.challenges(l, count));
        self.cs = sample_in_ball(l, count, &self.c_tildes);
    }

    /// Not inlined, so that its sponge is off the stack before `SampleInBall` makes another.
    #[inline(never)]
    fn challenges<L: Lanes>(&self, l: L, count: usize) -> [CTilde; MAX_STATES] {
        let mut sponge = Sponge::new(l, count);
        sponge.add(self.starts.each_ref().map(|start| &start[..]));
        challenge(&mut sponge, self.commitments.each_ref().map(|commitment| &commitment.w1))
    }

    /// The attempt in a lane that has been hashed.
    #[inline(never)]
    pub fn in_lane(&self, lane: usize) -> Attempt<'_> {
        Attempt {
            commitment: &self.commitments[lane],
            c_tilde: &self.c_tildes[lane],
            c: self.cs[lane].as_ref().map(SparsePolynomial::new),
        }
    }

    /// Attempt κ at one signature. Calls must come in order, from a κ that is a multiple of 16.
    ///
    /// The signing loop asks for one attempt at a time and stops at the first that it accepts. Here
    /// the next few are computed along with it. Those that the loop never asks for are wasted work,
    /// but they cannot change the signature. So even the integer kernel looks only `L::COUNT`
    /// ahead: four at a time would waste more than they save.
    pub fn at<L: Lanes>(
        &mut self,
        l: L,
        kappa: u16,
        commit: impl Fn(u16, &mut Commitment),
    ) -> Attempt<'_> {
        let lane = (usize::from(kappa) >> RANK.ilog2()) & (L::COUNT - 1);
        if lane == 0 {
            for (ahead, commitment) in self.commitments[..L::COUNT].iter_mut().enumerate() {
                commit(kappa + (RANK * ahead) as u16, commitment);
            }
            self.hash(l, L::COUNT);
        }
        self.in_lane(lane)
    }
}
