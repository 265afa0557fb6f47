//! An issuer's signed list of revoked holders.
//!
//! ```text
//! list = 0x01 ‖ issuer id ‖ be64(issued) ‖ be64(expires) ‖ body ‖ signature
//! body = be32(count) ‖ be64(handle) for each
//! ```

use core::fmt;

use sha2::{Digest as _, Sha256};
use zkdilithium::{Context, SIGNATURE_LENGTH, Signature};

use super::error::{Error, require};
use super::issuer::{Issuer, IssuerInfo};
use super::reader::{Reader, VERSION};
use super::rules::Revoked;
use crate::argument::Digest;
use crate::statement::gadgets::revocation::derive_handle;
use crate::statement::inputs::{Handles, MAX_HANDLES, PLACE_LEN};

const NAME: &str = "revocation list";
const HEAD_LENGTH: usize = 1 + 32 + 8 + 8;

fn context() -> Context<'static> {
    Context::new(b"zkdilithium revocation list").expect("this is short enough")
}

/// The holders whose credentials an issuer has ended. Its signature has been verified, and its body
/// hashed, so keep it for as many presentations as it lasts.
#[derive(Clone)]
pub struct RevocationList {
    bytes: Vec<u8>,
    issuer_id: [u8; 32],
    issued: u64,
    expires: u64,
    digest: Digest,
}

/// Reads a body.
pub(super) fn read_handles<'a>(reader: &mut Reader<'a>) -> Result<Handles<'a>, Error> {
    let count = u32::from_be_bytes(*reader.array()?) as usize;
    if count > MAX_HANDLES {
        return Err(reader.error("has more than 1000000 handles"));
    }
    let handles = Handles::new(reader.bytes(8 * count)?.as_chunks().0);
    handles
        .ok_or_else(|| reader.error("has handles that are not strictly ascending and below 2^60"))
}

fn read_holder(holder: &[u8; 36]) -> Result<u64, Error> {
    Ok(derive_handle(&Reader::unversioned("holder", holder).elements::<PLACE_LEN>()?))
}

impl RevocationList {
    /// Reads what [`RevocationList::as_bytes`] gives.
    ///
    /// # Errors
    /// If the bytes are malformed, are another issuer's, or have a signature that does not verify.
    pub fn from_bytes(bytes: &[u8], info: &IssuerInfo) -> Result<Self, Error> {
        let mut reader = Reader::new(NAME, bytes)?;
        require(reader.array()? == info.id(), NAME, "is for another issuer")?;
        let issued = u64::from_be_bytes(*reader.array()?);
        let expires = u64::from_be_bytes(*reader.array()?);
        require(expires > issued, NAME, "must expire after it was issued")?;
        read_handles(&mut reader)?;
        let signature = Signature::from(*reader.array()?);
        reader.finish()?;

        let signed = &bytes[..bytes.len() - SIGNATURE_LENGTH];
        if !info.key.is_valid_in(context(), signed, &signature) {
            return Err(Error::InvalidSignature);
        }
        let digest = Sha256::digest(&signed[HEAD_LENGTH..]).into();
        Ok(Self { bytes: bytes.to_vec(), issuer_id: *info.id(), issued, expires, digest })
    }

    /// The encoding.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// How many holders it has.
    pub fn size(&self) -> usize {
        self.entries().len()
    }

    /// When it was made, in seconds since 1970. This only orders lists.
    pub fn issued(&self) -> u64 {
        self.issued
    }

    /// When it stops being accepted, in seconds since 1970.
    pub fn expires(&self) -> u64 {
        self.expires
    }

    /// Whether it has a holder, as [`Issuer::holder`] gives it. The time depends on the holder.
    ///
    /// # Errors
    /// If those bytes are not a holder.
    pub fn has(&self, holder: &[u8; 36]) -> Result<bool, Error> {
        Ok(self.entries().binary_search(&read_holder(holder)?.to_be_bytes()).is_ok())
    }

    fn entries(&self) -> &[[u8; 8]] {
        self.bytes[HEAD_LENGTH + 4..self.bytes.len() - SIGNATURE_LENGTH].as_chunks().0
    }

    /// The list as a proof takes it, if it is this issuer's and has not expired.
    pub(super) fn admit(&self, info: &IssuerInfo, now: u64) -> Result<Revoked<'_>, Error> {
        require(self.issuer_id == *info.id(), NAME, "is for another issuer")?;
        if now > self.expires {
            return Err(Error::RevocationsExpired);
        }
        let handles = Handles::new(self.entries()).expect("they were checked when it was read");
        Ok(Revoked { digest: &self.digest, handles })
    }
}

impl fmt::Debug for RevocationList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RevocationList")
            .field("size", &self.size())
            .field("issued", &self.issued)
            .field("expires", &self.expires)
            .finish_non_exhaustive()
    }
}

impl Issuer {
    /// A signed list of holders, as [`Issuer::holder`] gives them, in any order. The times are in
    /// seconds since 1970. It ends every credential of those holders, wherever a policy asks for it.
    ///
    /// # Errors
    /// If a holder is malformed, there are more than 1,000,000, or `expires` is not after `issued`.
    pub fn revocation_list(
        &self,
        holders: &[[u8; 36]],
        issued: u64,
        expires: u64,
    ) -> Result<RevocationList, Error> {
        require(holders.len() <= MAX_HANDLES, "holders", "must be at most 1000000")?;
        require(expires > issued, "expires", "must be after issued")?;
        let mut handles = holders.iter().map(read_holder).collect::<Result<Vec<_>, _>>()?;
        handles.sort_unstable();
        handles.dedup();

        let mut bytes = [&[VERSION][..], self.info().id()].concat();
        bytes.extend([issued, expires].into_iter().flat_map(u64::to_be_bytes));
        bytes.extend((handles.len() as u32).to_be_bytes());
        bytes.extend(handles.into_iter().flat_map(u64::to_be_bytes));
        let signature = self.key.sign_in(context(), &bytes, None);
        bytes.extend(signature.map_err(|_| Error::InvalidSignature)?.as_bytes());
        RevocationList::from_bytes(&bytes, self.info())
    }
}
