//! The two operations that the TypeScript API calls, on bytes and numbers. Not a stable interface.
//!
//! A policy crosses as one value, which `js/credentials/policy-encoding.ts` writes:
//!
//! ```text
//! policy = u8(len) ‖ audience ‖ be16(len) ‖ nonce ‖ quota ‖ a rule for each attribute ‖ list
//! quota  = 0x00, or 0x01 ‖ be32(limit) ‖ be16(len) ‖ scope ‖ u8(len) ‖ issuer name, if it has one
//! rule   = 0x00 if hidden, 0x01 if shown, 0x02 ‖ be32(min) ‖ be32(max), or 0x03 ‖ be16(count) ‖ values
//! list   = 0x00, or 0x01 ‖ SHA-256(body) ‖ body
//! ```
//!
//! Every limit is checked again here. The caller has verified a list's signature and its time, and
//! has hashed its body, so that none of this is done for each proof.

pub use zeroize::Zeroizing;

use super::credential::Credential;
use super::error::Error;
use super::issuer::IssuerInfo;
use super::presentation;
use super::reader::Reader;
use super::revocation::read_handles;
use super::rules::{Draft, Revoked, Rule, Rules, Scope};
use super::schema::{Kind, Schema};
use super::value::Value;
pub use crate::field::simd::{avoid_avx2, name as backend};
pub use crate::secret::STACK_BYTES;
use crate::secret::wipe_stack_after;

/// Presents an encoded credential, with 32 fresh bytes from the platform.
///
/// The caller has verified its signature. If that is bad, the proof fails its own check.
pub fn present(
    credential: &[u8],
    policy: &[u8],
    counter: u32,
    seed: &[u8; 32],
) -> Result<Vec<u8>, Error> {
    wipe_stack_after(|| {
        let credential = Credential::from_checked_bytes(credential)?;
        let rules = decode_policy(policy, credential.info().schema())?;
        presentation::present(&credential, &rules, counter, seed)
    })
}

/// The tag of a valid presentation, and then its shown values.
pub fn verify(presentation: &[u8], issuer_info: &[u8], policy: &[u8]) -> Result<Vec<u8>, Error> {
    let info = IssuerInfo::from_bytes(issuer_info)?;
    let rules = decode_policy(policy, info.schema())?;
    Ok(presentation::verify(presentation, &info, &rules)?.encode_disclosed())
}

/// Reads an encoded policy.
pub fn decode_policy<'a>(bytes: &'a [u8], schema: &Schema) -> Result<Rules<'a>, Error> {
    let mut reader = Reader::unversioned("policy", bytes);
    let (audience, nonce) = (read_sized::<1>(&mut reader)?, read_sized::<2>(&mut reader)?);
    let scope = read_optional(&mut reader, |reader| {
        let limit = u32::from_be_bytes(*reader.array()?);
        let (bytes, name) = (read_sized::<2>(reader)?, read_sized::<1>(reader)?);
        Ok(Scope { bytes, limit, issuer_name: Some(name).filter(|name| !name.is_empty()) })
    })?;
    let attributes = schema.attributes().map(|(_, kind)| read_rule(&mut reader, kind));
    let attributes = attributes.collect::<Result<_, _>>()?;
    let revoked = read_optional(&mut reader, |reader| {
        Ok(Revoked { digest: reader.array()?, handles: read_handles(reader)? })
    })?;
    reader.finish()?;
    Draft { audience, nonce, scope, attributes, revoked }.check(schema)
}

fn read_rule(reader: &mut Reader, kind: Kind) -> Result<Rule, Error> {
    Ok(match reader.array()? {
        [0] => Rule::Hidden,
        [1] => Rule::Shown,
        [2] => {
            let min = u32::from_be_bytes(*reader.array()?);
            Rule::Bounded { min, max: u32::from_be_bytes(*reader.array()?) }
        }
        [3] => {
            let count = u16::from_be_bytes(*reader.array()?);
            Rule::OneOf((0..count).map(|_| Value::read(kind, reader)).collect::<Result<_, _>>()?)
        }
        [4..=u8::MAX] => return Err(reader.error("has an unknown kind of rule")),
    })
}

/// Bytes that follow their length, which takes `WIDTH` bytes.
fn read_sized<'a, const WIDTH: usize>(reader: &mut Reader<'a>) -> Result<&'a [u8], Error> {
    let len = reader.array::<WIDTH>()?.iter().fold(0, |len, &byte| len << 8 | usize::from(byte));
    reader.bytes(len)
}

fn read_optional<'a, T>(
    reader: &mut Reader<'a>,
    read: impl FnOnce(&mut Reader<'a>) -> Result<T, Error>,
) -> Result<Option<T>, Error> {
    match reader.array()? {
        [0] => Ok(None),
        [1] => read(reader).map(Some),
        [2..=u8::MAX] => Err(reader.error("has an unknown kind of part")),
    }
}
