//! Hashers for messages that arrive in pieces. They hold no secret of the key.

use shake::{Shake256, Update};

use super::{Context, VerifyingKey};
use crate::backend::{Backend, dispatch};
use crate::error::Error;
use crate::hash::{MuSponge, mu_in_context};
use crate::mu::Mu;
use crate::poseidon::State;
use crate::xof::squeeze;

/// Computes the μ of a message. It comes from [`VerifyingKey::mu_hasher`].
#[derive(Clone)]
pub struct MuHasher {
    reader: Reader,
    backend: Backend,
}

/// The hash that the message passes through.
#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "there is no heap")]
enum Reader {
    Plain(MuSponge),
    InContext { digest: Shake256, key_state: State },
}

impl MuHasher {
    #[inline(never)]
    pub(super) fn new(key: &VerifyingKey, context: Context) -> Self {
        let key_state = &key.public.key_state;
        let reader = match context.digest() {
            None => Reader::Plain(MuSponge::new(key_state)),
            Some(digest) => Reader::InContext { digest, key_state: *key_state },
        };
        Self { reader, backend: key.backend }
    }

    /// Reads the next piece, of any length.
    pub fn update(&mut self, piece: &[u8]) {
        match &mut self.reader {
            Reader::Plain(sponge) => dispatch!(self.backend, l => sponge.update(l, piece)),
            Reader::InContext { digest, .. } => digest.update(piece),
        }
    }

    /// The μ of all that has been read.
    pub fn finish(&self) -> Mu {
        Mu(dispatch!(self.backend, l => match &self.reader {
            Reader::Plain(sponge) => sponge.finish(l),
            Reader::InContext { digest, key_state } => mu_in_context(l, key_state, &digest_of(digest)),
        }))
    }
}

/// Reads a message for [`SigningKey::sign_hashed`](crate::SigningKey::sign_hashed).
///
/// Plain signing hashes the message twice, for μ and for the mask. One type feeds both hashes
/// because a mask that met two different values of μ would reveal the key.
#[derive(Clone)]
pub struct MessageHasher {
    tr: [u8; 32],
    mu: MuHasher,
    /// In a context there is none, because the mask comes from μ itself.
    digest: Option<Shake256>,
}

impl MessageHasher {
    pub(super) fn new(key: &VerifyingKey, context: Context) -> Self {
        let tr = key.public.tr;
        let digest = (context == Context::NONE).then(|| Shake256::default().chain(tr));
        Self { tr, mu: MuHasher::new(key, context), digest }
    }

    /// Reads the next piece, of any length.
    pub fn update(&mut self, piece: &[u8]) {
        self.mu.update(piece);
        if let Some(digest) = &mut self.digest {
            digest.update(piece);
        }
    }

    /// For the bindings: μ and, with no context, `H(tr ‖ message, 64)`. `key` must have started this hasher.
    #[doc(hidden)]
    pub fn finish(&self, key: &VerifyingKey) -> Result<(Mu, Option<[u8; 64]>), Error> {
        if self.tr != key.public.tr {
            return Err(Error::WrongKey);
        }
        Ok(self.hashes())
    }

    pub(super) fn hashes(&self) -> (Mu, Option<[u8; 64]>) {
        (self.mu.finish(), self.digest.as_ref().map(digest_of))
    }
}

fn digest_of(hasher: &Shake256) -> [u8; 64] {
    let mut digest = [0; _];
    squeeze(hasher, &mut digest);
    digest
}

/// Lets `std::io::copy` fill a hasher.
#[cfg(feature = "std")]
macro_rules! writable {
    ($($hasher:ty),*) => {$(
        impl std::io::Write for $hasher {
            fn write(&mut self, piece: &[u8]) -> std::io::Result<usize> {
                self.update(piece);
                Ok(piece.len())
            }

            fn flush(&mut self) -> std::io::Result<()> {
                Ok(())
            }
        }
    )*};
}
#[cfg(feature = "std")]
writable!(MuHasher, MessageHasher);
