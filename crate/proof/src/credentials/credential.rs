//! The holder's side: asking for a credential, and keeping it.

use core::fmt;

use zeroize::Zeroizing;
use zkdilithium::{SIGNATURE_LENGTH, Signature};

use super::error::Error;
use super::hashes;
use super::issuer::IssuerInfo;
use super::reader::{Reader, VERSION, pack};
use super::value::Value;
use crate::secret::wipe_stack_after;
#[cfg(feature = "getrandom")]
use {super::policy::AsPolicy, super::presentation, super::seed::draw_seed};

/// Secret bytes that stay in one place when their owner moves.
type Secret<const LEN: usize> = Box<Zeroizing<[u8; LEN]>>;

fn keep<const LEN: usize>(bytes: &[u8; LEN]) -> Secret<LEN> {
    let mut secret = Box::new(Zeroizing::new([0; LEN]));
    secret.copy_from_slice(bytes);
    secret
}

/// A request that waits for its response. It holds the secret, and wipes it on drop.
pub struct Pending {
    secret: Secret<32>,
    info: IssuerInfo,
}

impl Pending {
    /// Starts a request, with a new secret.
    ///
    /// # Errors
    /// If the random source fails.
    #[cfg(feature = "getrandom")]
    pub fn new(info: &IssuerInfo) -> Result<Self, Error> {
        wipe_stack_after(|| Ok(Self::with_secret(info, &*draw_seed()?)))
    }

    /// Starts a request with a given secret, which must be uniformly random.
    /// That of [`Credential::secret`] renews a credential, and keeps its tags.
    /// Use a secret with one issuer only: two that saw the same one could match their holders.
    pub fn with_secret(info: &IssuerInfo, secret: &[u8; 32]) -> Self {
        Self { secret: keep(secret), info: info.clone() }
    }

    /// The bytes to send to the issuer.
    pub fn request(&self) -> Vec<u8> {
        let holder = wipe_stack_after(|| hashes::holder(&hashes::holder_key(&self.secret)));
        [&[VERSION][..], self.info.id(), &pack(&holder)].concat()
    }

    /// The credential in the issuer's response.
    ///
    /// # Errors
    /// If the response is malformed, or its signature does not verify.
    pub fn finalize(&self, response: &[u8]) -> Result<Credential, Error> {
        let reader = Reader::new("response", response)?;
        wipe_stack_after(|| Credential::read(&self.secret, self.info.clone(), reader)?.checked())
    }
}

impl fmt::Debug for Pending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pending").field("info", &self.info).finish_non_exhaustive()
    }
}

/// Signed attributes, and the secret that presents them. It prints neither, and wipes both on drop.
pub struct Credential {
    secret: Secret<32>,
    info: IssuerInfo,
    pub(crate) values: Zeroizing<Vec<Value>>,
    signature: Secret<SIGNATURE_LENGTH>,
}

impl Credential {
    /// Reads what [`Credential::to_bytes`] gives.
    ///
    /// # Errors
    /// If the bytes are malformed, or the signature in them does not verify.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        wipe_stack_after(|| Self::from_checked_bytes(bytes)?.checked())
    }

    /// The same, without verifying the signature, which takes a time that depends on it.
    pub(crate) fn from_checked_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let mut reader = Reader::new("credential", bytes)?;
        let secret = reader.array()?;
        reader.version()?;
        Self::read(secret, IssuerInfo::read(&mut reader)?, reader)
    }

    /// Reads the values and the signature, with which both a response and a credential end.
    fn read(secret: &[u8; 32], info: IssuerInfo, mut reader: Reader) -> Result<Self, Error> {
        let values = info.schema().read_values(&mut reader)?;
        let signature = keep(reader.array()?);
        reader.finish().map(|()| Self { secret: keep(secret), info, values, signature })
    }

    fn checked(self) -> Result<Self, Error> {
        let holder = hashes::holder(&hashes::holder_key(&self.secret));
        let mu = hashes::mu(&self.info.key, &holder, &self.info.schema().places(&self.values));
        if self.info.key.is_valid_mu(&mu, &self.signature()) {
            Ok(self)
        } else {
            Err(Error::InvalidSignature)
        }
    }

    pub(crate) fn signature(&self) -> Signature {
        Signature::from(**self.signature)
    }

    /// The encoding, which holds the secret, and wipes itself on drop.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        // Growing would leave a copy behind. No value takes more than three bytes beside its text.
        let values: usize = self.values.iter().map(|value| 3 + value.text().len()).sum();
        let len = 1 + self.secret.len() + self.info.as_bytes().len() + values + SIGNATURE_LENGTH;
        let mut bytes = Zeroizing::new(Vec::with_capacity(len));
        for part in [&[VERSION], &self.secret[..], self.info.as_bytes()] {
            bytes.extend_from_slice(part);
        }
        for value in self.values.iter() {
            value.write(&mut bytes);
        }
        bytes.extend_from_slice(&self.signature[..]);
        bytes
    }

    /// The issuer.
    pub fn info(&self) -> &IssuerInfo {
        &self.info
    }

    /// The attributes, sorted by name.
    pub fn attributes(&self) -> impl ExactSizeIterator<Item = (&str, &Value)> {
        self.info.schema().attributes().map(|(name, _)| name).zip(self.values.iter())
    }

    /// The secret, for [`Pending::with_secret`]. Whoever has it shares the holder's quotas.
    pub fn secret(&self) -> &[u8; 32] {
        &self.secret
    }

    /// Proves that this credential meets a policy. The proof has been verified before it is returned.
    ///
    /// `counter` picks one of the quota's tags, and is 0 where there is no quota. Using one twice in
    /// a scope links those two presentations.
    ///
    /// # Errors
    /// [`Error::PolicyNotMet`] if an attribute is outside its bounds or its set, and
    /// [`Error::Revoked`] if the holder is in the list. Others if the policy does not fit the schema,
    /// its list has expired, `counter` is not below the limit, or the random source fails.
    #[cfg(feature = "getrandom")]
    pub fn present(&self, policy: &impl AsPolicy, counter: u32) -> Result<Vec<u8>, Error> {
        let rules = policy.to_extended().resolve(&self.info)?;
        wipe_stack_after(|| presentation::present(self, &rules, counter, &*draw_seed()?))
    }
}

impl fmt::Debug for Credential {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Credential").field("info", &self.info).finish_non_exhaustive()
    }
}
