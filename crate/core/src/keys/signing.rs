//! The prepared secret key.

use core::fmt;

use zeroize::{Zeroize, ZeroizeOnDrop, Zeroizing};

use super::{Context, MessageHasher, ToSign, VerifyingKey};
use crate::backend::{Backend, dispatch};
use crate::error::{Error, exact};
use crate::mu::Mu;
use crate::params::{RND_LENGTH, SECRET_KEY_LENGTH, SEED_LENGTH};
use crate::scheme::sign::{KAPPAS, sign};
use crate::scheme::{Public, Secret, keygen};
use crate::secret::{DEEP, SHALLOW, wipe_stack_after};
use crate::sig::Signature;
use crate::xof::shake256;

/// A secret key, checked and expanded once. It takes about 22 KB, and wipes itself on drop.
///
/// Each operation clears the stack that it used. Moving a key is a copy that Rust does not wipe,
/// so keep a long-lived key in one place.
// The bindings store keys as bytes, and rely on the verifying key coming first.
#[derive(Clone)]
#[repr(C)]
pub struct SigningKey {
    verifying: VerifyingKey,
    pub(crate) secret: Secret,
}

impl SigningKey {
    /// Derives a key from a seed, which must be secret and uniformly random.
    pub fn from_seed(seed: &[u8; SEED_LENGTH]) -> Self {
        Self::from_seed_with(seed, Backend::best())
    }

    /// [`from_seed`](Self::from_seed), on a chosen back end.
    pub fn from_seed_with(seed: &[u8; SEED_LENGTH], backend: Backend) -> Self {
        wipe_stack_after::<DEEP, _>(|| {
            let mut key = Self::blank(backend);
            key.derive(seed);
            key
        })
    }

    /// Makes a key from 32 bytes of `rng`.
    #[cfg(feature = "rand_core")]
    pub fn generate<R: signature::rand_core::CryptoRng + ?Sized>(rng: &mut R) -> Self {
        let mut seed = Zeroizing::new([0; SEED_LENGTH]);
        rng.fill_bytes(&mut *seed);
        Self::from_seed(&seed)
    }

    /// Makes a key from 32 bytes of the system's random source.
    ///
    /// # Errors
    /// [`Error::RandomUnavailable`] if that source fails.
    #[cfg(feature = "getrandom")]
    pub fn random() -> Result<Self, Error> {
        let mut seed = Zeroizing::new([0; SEED_LENGTH]);
        getrandom::fill(&mut *seed).map_err(|_| Error::RandomUnavailable)?;
        Ok(Self::from_seed(&seed))
    }

    /// Imports a 3936-byte secret key.
    ///
    /// # Errors
    /// If the length is wrong, a value is out of range, or the parts do not belong together.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::from_bytes_with(bytes, Backend::best())
    }

    /// [`from_bytes`](Self::from_bytes), on a chosen back end.
    ///
    /// # Errors
    /// As for `from_bytes`.
    pub fn from_bytes_with(bytes: &[u8], backend: Backend) -> Result<Self, Error> {
        let sk = exact("secret key", bytes)?;
        wipe_stack_after::<DEEP, _>(|| {
            let mut key = Self::blank(backend);
            key.import(sk)?;
            Ok(key)
        })
    }

    /// For the bindings: [`from_seed_with`](Self::from_seed_with) in place, with no copy to wipe.
    #[doc(hidden)]
    pub fn set_seed(&mut self, seed: &[u8; SEED_LENGTH], backend: Backend) {
        self.verifying.backend = backend;
        wipe_stack_after::<SHALLOW, _>(|| self.derive(seed));
    }

    /// For the bindings: [`from_bytes_with`](Self::from_bytes_with) in place. An error leaves
    /// the key wiped.
    #[doc(hidden)]
    pub fn set_bytes(
        &mut self,
        sk: &[u8; SECRET_KEY_LENGTH],
        backend: Backend,
    ) -> Result<(), Error> {
        self.verifying.backend = backend;
        wipe_stack_after::<SHALLOW, _>(|| self.import(sk)).inspect_err(|_| {
            // A `t` that does not match was computed from the secrets, and is in no public key.
            self.verifying.public.t.zeroize();
            self.wipe();
        })
    }

    fn derive(&mut self, seed: &[u8; SEED_LENGTH]) {
        let VerifyingKey { public, backend } = &mut self.verifying;
        dispatch!(*backend, l => keygen::generate(l, seed, public, &mut self.secret));
    }

    fn import(&mut self, sk: &[u8; SECRET_KEY_LENGTH]) -> Result<(), Error> {
        let VerifyingKey { public, backend } = &mut self.verifying;
        dispatch!(*backend, l => keygen::import_secret(l, sk, public, &mut self.secret))
    }

    fn wipe(&mut self) {
        let Secret { s1, s2, key } = &mut self.secret;
        s1.0.zeroize();
        s2.0.zeroize();
        key.zeroize();
    }

    #[inline(always)]
    fn blank(backend: Backend) -> Self {
        Self { verifying: VerifyingKey { public: Public::BLANK, backend }, secret: Secret::BLANK }
    }

    /// The 3936-byte encoding, which wipes itself on drop.
    pub fn to_bytes(&self) -> Zeroizing<[u8; SECRET_KEY_LENGTH]> {
        let mut sk = Zeroizing::new([0; _]);
        self.write_bytes(&mut sk);
        sk
    }

    /// Writes the 3936-byte encoding straight to `out`, leaving no other copy.
    pub fn write_bytes(&self, out: &mut [u8; SECRET_KEY_LENGTH]) {
        let VerifyingKey { public, backend } = &self.verifying;
        wipe_stack_after::<SHALLOW, _>(
            || dispatch!(*backend, l => keygen::encode_secret(l, public, &self.secret, out)),
        );
    }

    /// The public key.
    pub fn verifying_key(&self) -> &VerifyingKey {
        &self.verifying
    }

    /// Signs `message`: deterministically, or hedged with 32 fresh bytes `rnd`.
    ///
    /// # Errors
    /// [`Error::AttemptsExhausted`], which does not happen in practice.
    pub fn sign_message(
        &self,
        message: &[u8],
        rnd: Option<&[u8; RND_LENGTH]>,
    ) -> Result<Signature, Error> {
        self.sign_in(Context::NONE, message, rnd)
    }

    /// [`sign_message`](Self::sign_message), in a context.
    ///
    /// # Errors
    /// As for `sign_message`.
    pub fn sign_in(
        &self,
        context: Context,
        message: &[u8],
        rnd: Option<&[u8; RND_LENGTH]>,
    ) -> Result<Signature, Error> {
        let mut hasher = self.message_hasher_in(context);
        hasher.update(message);
        self.sign_hashed(&hasher, rnd)
    }

    /// Starts a message that arrives in pieces, for [`sign_hashed`](Self::sign_hashed).
    pub fn message_hasher(&self) -> MessageHasher {
        self.message_hasher_in(Context::NONE)
    }

    /// [`message_hasher`](Self::message_hasher), in a context.
    pub fn message_hasher_in(&self, context: Context) -> MessageHasher {
        MessageHasher::new(&self.verifying, context)
    }

    /// [`sign_message`](Self::sign_message), for the message that `hasher` has read.
    ///
    /// # Errors
    /// [`Error::WrongKey`] if `hasher` came from another key. Otherwise as for `sign_message`.
    pub fn sign_hashed(
        &self,
        hasher: &MessageHasher,
        rnd: Option<&[u8; RND_LENGTH]>,
    ) -> Result<Signature, Error> {
        let (mu, digest) = hasher.finish(&self.verifying)?;
        self.sign_one(&ToSign { mu, digest, rnd })
    }

    /// Signs a given μ, for a signer who must not see the message. No `rnd` means 32 zero bytes.
    ///
    /// Whoever chooses μ can get a signature on any message, so use such a key for one purpose.
    ///
    /// # Errors
    /// As for [`sign_message`](Self::sign_message).
    #[inline(never)]
    pub fn sign_mu(&self, mu: &Mu, rnd: Option<&[u8; RND_LENGTH]>) -> Result<Signature, Error> {
        self.sign_one(&ToSign { mu: *mu, digest: None, rnd })
    }

    #[inline(never)]
    fn sign_one(&self, item: &ToSign) -> Result<Signature, Error> {
        let VerifyingKey { public, backend } = &self.verifying;
        wipe_stack_after::<DEEP, _>(|| {
            let rho_prime = self.rho_prime(item);
            dispatch!(*backend, l => sign(l, (public, &self.secret), &item.mu, &rho_prime, KAPPAS))
        })
    }

    /// ρ', the seed of a signature's masks. The three forms hash 96, 128 and 168 bytes, so no two
    /// of them share a mask. The caller must wipe the stack afterwards.
    #[inline(never)]
    pub(super) fn rho_prime(&self, ToSign { mu, digest, rnd }: &ToSign) -> [u8; 64] {
        let (key, tr, mut rho_prime) = (&self.secret.key, &self.verifying.public.tr, [0; _]);
        match digest {
            Some(digest) => shake256(&[key, rnd.map_or(&[], |rnd| rnd), digest], &mut rho_prime),
            None => shake256(&[key, rnd.unwrap_or(&[0; _]), tr, &mu.to_bytes()], &mut rho_prime),
        }
        rho_prime
    }
}

impl Drop for SigningKey {
    fn drop(&mut self) {
        self.wipe();
    }
}

impl ZeroizeOnDrop for SigningKey {}

impl fmt::Debug for SigningKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SigningKey").field("verifying_key", &self.verifying).finish_non_exhaustive()
    }
}
