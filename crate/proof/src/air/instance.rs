//! What the verifier knows, in field elements: all that the public columns come from.

use zkdilithium::VerifyingKey;
use zkdilithium::zk::prover;

use super::Tag;
use super::layout::N;
use super::poseidon::State;
use super::ring::{self, Vector};
use crate::field::F;

/// Elements in a place, which is half a block.
pub const PLACE_LEN: usize = 12;
/// Places in a credential.
pub const PLACE_COUNT: usize = 15;

/// A number and eleven elements of a hash: an attribute, or the counter and its scope.
pub type Place = [F; PLACE_LEN];

/// What the statement says about a place.
#[derive(Clone, Copy)]
pub enum Known {
    /// Nothing.
    Hidden,
    /// All of it.
    Shown(Place),
    /// That it is `lowest`, but for a number that may be larger by up to `span`.
    /// The span is at most [`MAX_NUMBER`](super::ranges::MAX_NUMBER).
    Bounded {
        /// The place with the smallest number allowed.
        lowest: Place,
        /// The largest number allowed, less the smallest.
        span: u32,
    },
}

/// An issuer's public key, in the form that the table needs.
#[derive(Clone)]
pub struct Key {
    /// `a_hat[n][i][j]` is value `n` of the entry of `Â` in row `i` and column `j`.
    pub a_hat: Vec<[[F; 4]; 4]>,
    /// The transform of `t`.
    pub t_hat: Box<Vector>,
    /// `KeyState`.
    pub key_state: State<F>,
}

impl Key {
    /// Converts a key.
    pub fn new(key: &VerifyingKey) -> Self {
        let a_hat = (0..N).map(|n| prover::a_hat(key, n).map(|row| row.map(F::signed))).collect();
        let mut t_hat = Box::new(core::array::from_fn(|n| prover::t(key, n).map(F::signed)));
        ring::forward(&mut t_hat);
        Self { a_hat, t_hat, key_state: prover::key_state(key).map(F::signed) }
    }
}

/// The public side of a presentation.
#[derive(Clone)]
pub struct Instance {
    /// The issuer's key.
    pub key: Key,
    /// The counter, which is bounded, with the scope as the rest of its place.
    pub counter: Known,
    /// The credential's places.
    pub places: [Known; PLACE_COUNT],
    /// The tag.
    pub tag: Tag,
}
