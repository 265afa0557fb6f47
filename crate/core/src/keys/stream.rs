//! Hashers for messages that arrive in pieces. They hold no secret of the key.

use shake::{ExtendableOutput, Shake256, Update, XofReader};

use super::VerifyingKey;
use crate::backend::{Backend, dispatch};
use crate::error::Error;
use crate::hash::MuSponge;
use crate::mu::Mu;

/// Computes the μ of a message. It comes from [`VerifyingKey::mu_hasher`].
#[derive(Clone)]
pub struct MuHasher {
    sponge: MuSponge,
    backend: Backend,
}

impl MuHasher {
    pub(super) fn new(key: &VerifyingKey) -> Self {
        Self { sponge: MuSponge::new(&key.public.key_state), backend: key.backend }
    }

    /// Reads the next piece, of any length.
    pub fn update(&mut self, piece: &[u8]) {
        dispatch!(self.backend, l => self.sponge.update(l, piece));
    }

    /// The μ of all that has been read.
    pub fn finish(&self) -> Mu {
        Mu(dispatch!(self.backend, l => self.sponge.finish(l)))
    }
}

/// Reads a message for [`SigningKey::sign_hashed`](crate::SigningKey::sign_hashed).
///
/// Signing hashes the message twice, for μ and for the mask. One type feeds both hashes because a
/// mask that met two different values of μ would reveal the key.
#[derive(Clone)]
pub struct MessageHasher {
    tr: [u8; 32],
    mu: MuHasher,
    digest: Shake256,
}

impl MessageHasher {
    pub(super) fn new(key: &VerifyingKey) -> Self {
        let tr = key.public.tr;
        Self { tr, mu: MuHasher::new(key), digest: Shake256::default().chain(tr) }
    }

    /// Reads the next piece, of any length.
    pub fn update(&mut self, piece: &[u8]) {
        self.mu.update(piece);
        self.digest.update(piece);
    }

    /// μ and `H(tr ‖ message, 64)`, if `key` started this hasher.
    pub(super) fn finish(&self, key: &VerifyingKey) -> Result<(Mu, [u8; 64]), Error> {
        if self.tr != key.public.tr {
            return Err(Error::WrongKey);
        }
        let mut digest = [0; 64];
        self.digest.clone().finalize_xof().read(&mut digest);
        Ok((self.mu.finish(), digest))
    }
}
