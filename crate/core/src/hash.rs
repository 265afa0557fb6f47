//! The Poseidon hashes: `KeyState`, μ and `Challenge`.

use crate::encode::bytes_to_field;
use crate::params::{C_TILDE_LEN, MU_LEN, RATE, WIDTH};
use crate::poly::Vector;
use crate::poly::form::HighBits;
use crate::poseidon::{MAX_STATES, Sponge, State, absorb};
use crate::simd::Lanes;

/// The challenge hash c̃, as elements of `0..q`.
pub type CTilde = [i32; C_TILDE_LEN];

/// Message bytes in one Poseidon block.
const BLOCK_BYTES: usize = 2 * RATE;

// μ fills a block exactly, so absorbing μ and then `w1` is the same as absorbing `μ ‖ w1`.
const _: () = assert!(MU_LEN == RATE);

/// `KeyState`.
pub fn key_state<L: Lanes>(l: L, tr: &[u8; 32]) -> State {
    let mut input = [0; 17];
    bytes_to_field(tr, &mut input[1..]);
    absorb(l, &[0; WIDTH], &input)
}

/// μ in a context, from `digest = H(len(context) ‖ context ‖ message, 64)`.
#[inline(never)]
pub fn mu_in_context<L: Lanes>(l: L, key_state: &State, digest: &[u8; 64]) -> [i32; MU_LEN] {
    /// One more than `BytesToField` can give, so that no plain message has the same input.
    const MARK: i32 = 257 * 257;
    let mut input = [MARK; 33];
    bytes_to_field(digest, &mut input[1..]);
    *absorb(l, key_state, &input).first_chunk().unwrap()
}

/// Computes μ from a message that arrives in pieces.
#[derive(Clone)]
pub struct MuSponge {
    state: State,
    /// Bytes not yet absorbed. Each call of [`absorb`] ends with a costly inversion, however many
    /// blocks it took, so several blocks are gathered first.
    pending: [u8; 16 * BLOCK_BYTES],
    len: usize,
}

impl MuSponge {
    pub fn new(key_state: &State) -> Self {
        Self { state: *key_state, pending: [0; _], len: 0 }
    }

    pub fn update<L: Lanes>(&mut self, l: L, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let (now, later) = bytes.split_at(bytes.len().min(self.pending.len() - self.len));
            self.pending[self.len..][..now.len()].copy_from_slice(now);
            (self.len, bytes) = (self.len + now.len(), later);
            if self.len == self.pending.len() {
                (self.state, self.len) = (self.with_pending(l), 0);
            }
        }
    }

    pub fn finish<L: Lanes>(&self, l: L) -> [i32; MU_LEN] {
        *self.with_pending(l).first_chunk().unwrap()
    }

    #[inline(never)]
    fn with_pending<L: Lanes>(&self, l: L) -> State {
        absorb(l, &self.state, bytes_to_field(&self.pending[..self.len], &mut [0; 16 * RATE]))
    }
}

/// Finishes `Challenge(μ, w1)` in sponges that have absorbed their μ.
#[inline(never)]
pub fn challenge<L: Lanes>(
    sponge: &mut Sponge<L>,
    w1: [&Vector<HighBits>; MAX_STATES],
) -> [CTilde; MAX_STATES] {
    sponge.absorb(w1.map(|w1| &w1[..]));
    sponge.read(C_TILDE_LEN).map(|state| *state.first_chunk().unwrap())
}
