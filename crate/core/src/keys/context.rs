//! The purpose that a signature is made for.

use shake::{Shake256, Update};

use crate::error::Error;

/// Up to 255 bytes that bind a signature to one purpose: it is valid in no other context.
///
/// In a context the message passes through SHAKE256 and not through Poseidon, which makes a long
/// message far quicker to sign and verify. An empty context is the same as none.
///
/// ```
/// use zkdilithium::{Context, SigningKey};
///
/// let key = SigningKey::from_seed(&[0; 32]);
/// let context = Context::new(b"example.com invoices")?;
/// let signature = key.sign_in(context, b"test", None)?;
/// assert!(key.verifying_key().is_valid_in(context, b"test", &signature));
/// assert!(!key.verifying_key().is_valid(b"test", &signature));
/// # Ok::<(), zkdilithium::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Context<'a>(&'a [u8]);

impl<'a> Context<'a> {
    pub(super) const NONE: Self = Self(&[]);

    /// Checks the length of a context.
    ///
    /// # Errors
    /// [`Error::ContextTooLong`] above 255 bytes.
    pub const fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        if bytes.len() > u8::MAX as usize {
            return Err(Error::ContextTooLong { actual: bytes.len() });
        }
        Ok(Self(bytes))
    }

    /// SHAKE256 after `len(context) ‖ context`, unless the context is empty.
    pub(super) fn digest(self) -> Option<Shake256> {
        (!self.0.is_empty()).then(|| Shake256::default().chain([self.0.len() as u8]).chain(self.0))
    }
}
