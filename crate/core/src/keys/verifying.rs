//! The prepared public key.

use core::fmt;

use super::{Context, MuHasher};
use crate::backend::{Backend, dispatch};
use crate::error::{Error, exact, same_length};
use crate::mu::Mu;
use crate::params::PUBLIC_KEY_LENGTH;
use crate::scheme::{Public, keygen, verify::verify};
use crate::sig::Signature;

/// A public key, checked and expanded once. It takes about 20 KB.
// The bindings store keys as bytes: `repr(C)`, with no padding and no invalid bit pattern.
#[derive(Clone)]
#[repr(C)]
pub struct VerifyingKey {
    pub(crate) public: Public,
    pub(crate) backend: Backend,
}

impl VerifyingKey {
    /// Imports a 3104-byte public key.
    ///
    /// # Errors
    /// If the length is wrong, or `t` holds a value that is not below q.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::from_bytes_with(bytes, Backend::best())
    }

    /// [`from_bytes`](Self::from_bytes), on a chosen back end.
    ///
    /// # Errors
    /// As for `from_bytes`.
    pub fn from_bytes_with(bytes: &[u8], backend: Backend) -> Result<Self, Error> {
        let pk = exact("public key", bytes)?;
        let mut key = Self { public: Public::BLANK, backend };
        dispatch!(backend, l => keygen::import_public(l, pk, &mut key.public))?;
        Ok(key)
    }

    /// The 3104-byte encoding.
    pub fn to_bytes(&self) -> [u8; PUBLIC_KEY_LENGTH] {
        let mut pk = [0; _];
        keygen::encode_public(&self.public, &mut pk);
        pk
    }

    /// The back end that this key runs on.
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// The μ of a message under this key.
    pub fn mu(&self, message: &[u8]) -> Mu {
        self.mu_in(Context::NONE, message)
    }

    /// [`mu`](Self::mu), in a context.
    pub fn mu_in(&self, context: Context, message: &[u8]) -> Mu {
        let mut hasher = self.mu_hasher_in(context);
        hasher.update(message);
        hasher.finish()
    }

    /// Computes [`mu`](Self::mu) for a message that arrives in pieces.
    pub fn mu_hasher(&self) -> MuHasher {
        self.mu_hasher_in(Context::NONE)
    }

    /// [`mu_hasher`](Self::mu_hasher), in a context.
    pub fn mu_hasher_in(&self, context: Context) -> MuHasher {
        MuHasher::new(self, context)
    }

    /// Whether `signature` is valid for `message`.
    #[must_use]
    pub fn is_valid(&self, message: &[u8], signature: &Signature) -> bool {
        self.is_valid_mu(&self.mu(message), signature)
    }

    /// Whether `signature` is valid for `message` in `context`.
    #[must_use]
    pub fn is_valid_in(&self, context: Context, message: &[u8], signature: &Signature) -> bool {
        self.is_valid_mu(&self.mu_in(context, message), signature)
    }

    /// Whether `signature` is valid for `mu`.
    #[must_use]
    pub fn is_valid_mu(&self, mu: &Mu, signature: &Signature) -> bool {
        let mut verdict = [false];
        self.check(&|_| (*mu, signature), &mut verdict);
        verdict[0]
    }

    /// Checks several signatures side by side, and gives each its own verdict.
    ///
    /// # Errors
    /// If `verdicts` is not as long as `items`.
    pub fn verify_batch(
        &self,
        items: &[(&[u8], &Signature)],
        verdicts: &mut [bool],
    ) -> Result<(), Error> {
        same_length("verdicts", items.len(), verdicts.len())?;
        self.check(&|i| (self.mu(items[i].0), items[i].1), verdicts);
        Ok(())
    }

    /// [`verify_batch`](Self::verify_batch), given each μ. For signatures in a context, take
    /// each μ from [`mu_in`](Self::mu_in).
    ///
    /// # Errors
    /// If `verdicts` is not as long as `items`.
    pub fn verify_mu_batch(
        &self,
        items: &[(Mu, Signature)],
        verdicts: &mut [bool],
    ) -> Result<(), Error> {
        same_length("verdicts", items.len(), verdicts.len())?;
        self.check(&|i| (items[i].0, &items[i].1), verdicts);
        Ok(())
    }

    fn check<'a>(&self, item: &dyn Fn(usize) -> (Mu, &'a Signature), verdicts: &mut [bool]) {
        dispatch!(self.backend, l => verify(l, &self.public, item, verdicts));
    }
}

impl PartialEq for VerifyingKey {
    fn eq(&self, other: &Self) -> bool {
        self.public.tr == other.public.tr
    }
}

impl Eq for VerifyingKey {}

impl fmt::Debug for VerifyingKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("VerifyingKey")
            .field("tr", &format_args!("{:02x?}", self.public.tr))
            .field("backend", &self.backend)
            .finish_non_exhaustive()
    }
}
