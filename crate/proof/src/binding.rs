//! The two operations that the TypeScript API calls, on bytes and numbers. Not a stable interface.

use crate::credential::Credential;
use crate::error::{Error, require};
pub use crate::field::simd::{avoid_avx2, name as backend};
use crate::issuer::IssuerInfo;
use crate::policy::{Quota, Rule, Rules};
use crate::presentation;
use crate::schema::Schema;
pub use crate::wipe::STACK_BYTES;

/// A policy, with its attributes in the schema's order.
#[derive(Clone, Copy)]
pub struct Terms<'a> {
    /// The verifier's name, in UTF-8.
    pub audience: &'a [u8],
    /// The nonce.
    pub nonce: &'a [u8],
    /// For each attribute: `0, 0, 0` if hidden, `1, 0, 0` if shown, or `2, min, max` if bounded.
    pub rules: &'a [u32],
    /// The scope, if there is a quota.
    pub scope: Option<&'a [u8]>,
    /// Its limit, or else 1.
    pub limit: u32,
}

impl<'a> Terms<'a> {
    fn resolve(&self, schema: &Schema) -> Result<Rules<'a>, Error> {
        require(self.scope.is_some() || self.limit == 1, "limit", "needs a scope")?;
        let rules = self.rules.chunks(3).map(|rule| match *rule {
            [0, 0, 0] => Ok(Rule::Hidden),
            [1, 0, 0] => Ok(Rule::Shown),
            [2, min, max] => Ok(Rule::Bounded { min, max }),
            _ => Err(Error::Argument { name: "rules", problem: "has an unknown mode" }),
        });
        let quota = self.scope.map(|scope| Quota { scope, limit: self.limit });
        Rules::new(schema, self.audience, self.nonce, quota, rules.collect::<Result<_, _>>()?)
    }
}

/// Presents an encoded credential, with 32 fresh bytes from the platform.
///
/// The caller has verified its signature. If that is bad, the proof fails its own check.
pub fn present(
    credential: &[u8],
    terms: &Terms,
    counter: u32,
    seed: &[u8; 32],
) -> Result<Vec<u8>, Error> {
    presentation::secretly(|| {
        let credential = Credential::from_checked_bytes(credential)?;
        let rules = terms.resolve(credential.info().schema())?;
        presentation::present(&credential, &rules, counter, seed)
    })
}

/// The tag of a valid presentation, and then its shown values.
pub fn verify(presentation: &[u8], issuer_info: &[u8], terms: &Terms) -> Result<Vec<u8>, Error> {
    let info = IssuerInfo::from_bytes(issuer_info)?;
    let (rules, mut claims) = (terms.resolve(info.schema())?, Vec::new());
    presentation::write_claims(&presentation::verify(presentation, &info, &rules)?, &mut claims);
    Ok(claims)
}
