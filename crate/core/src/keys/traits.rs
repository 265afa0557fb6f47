//! The RustCrypto `signature` traits.

use signature::{Error, KeypairRef, SignatureEncoding, Signer, Verifier};

use super::{SigningKey, VerifyingKey};
use crate::params::SIGNATURE_LENGTH;
use crate::sig::Signature;

impl SignatureEncoding for Signature {
    type Repr = [u8; SIGNATURE_LENGTH];
}

/// Deterministic signing.
impl Signer<Signature> for SigningKey {
    fn try_sign(&self, message: &[u8]) -> Result<Signature, Error> {
        self.sign_message(message, None).map_err(|_| Error::new())
    }
}

/// Hedged signing, with 32 bytes of `rng`.
#[cfg(feature = "rand_core")]
impl signature::RandomizedSigner<Signature> for SigningKey {
    fn try_sign_with_rng<R: signature::rand_core::TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
        message: &[u8],
    ) -> Result<Signature, Error> {
        let mut rnd = zeroize::Zeroizing::new([0; _]);
        rng.try_fill_bytes(&mut *rnd).map_err(|_| Error::new())?;
        self.sign_message(message, Some(&rnd)).map_err(|_| Error::new())
    }
}

impl Verifier<Signature> for VerifyingKey {
    fn verify(&self, message: &[u8], signature: &Signature) -> Result<(), Error> {
        self.is_valid(message, signature).then_some(()).ok_or_else(Error::new)
    }
}

impl AsRef<VerifyingKey> for SigningKey {
    fn as_ref(&self) -> &VerifyingKey {
        self.verifying_key()
    }
}

impl KeypairRef for SigningKey {
    type VerifyingKey = VerifyingKey;
}
