//! The one model of a policy: checked against a schema, with a rule for each attribute.

use super::error::{Error, require};
use super::schema::{Entry, Schema};
use super::value::Value;
use crate::argument::Digest;
use crate::statement::inputs::{Handles, MAX_MEMBERS, MAX_NUMBER};

/// What a policy asks of one attribute. No `match` on this has a default arm, so that a new kind of
/// rule cannot be taken for another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rule {
    /// Nothing.
    Hidden,
    /// Its value.
    Shown,
    /// That its number lies in `min..=max`.
    Bounded {
        /// The smallest.
        min: u32,
        /// The largest.
        max: u32,
    },
    /// That it has one of these values.
    OneOf(Vec<Value>),
}

impl Rule {
    /// Whether the presentation carries the attribute's value.
    pub fn is_shown(&self) -> bool {
        match self {
            Self::Shown => true,
            Self::Hidden | Self::Bounded { .. } | Self::OneOf(_) => false,
        }
    }

    /// Checks that an attribute can have this rule, and puts a set in its one order.
    fn settle(&mut self, entry: &Entry) -> Result<(), Error> {
        let problem = match self {
            Self::Hidden | Self::Shown => None,
            Self::Bounded { min, max } => match entry.kind.largest_bound() {
                None => Some("is not an integer or a date, so it cannot be bounded"),
                Some(largest) if *max > largest => {
                    Some("has a bound past the largest value of its type")
                }
                Some(_) => (min > max).then_some("has a minimum above its maximum"),
            },
            Self::OneOf(members) => {
                members.iter().try_for_each(|member| entry.check(member))?;
                let mut sorted: Vec<(Vec<u8>, Value)> = Vec::new();
                for member in members.drain(..) {
                    let bytes = member.to_bytes();
                    if let Err(at) = sorted.binary_search_by(|(other, _)| other.cmp(&bytes)) {
                        sorted.insert(at, (bytes, member));
                    }
                    if sorted.len() > MAX_MEMBERS {
                        return Err(Error::attribute(
                            &entry.name,
                            "has a set of more than 256 values",
                        ));
                    }
                }
                members.extend(sorted.into_iter().map(|(_, member)| member));
                members.is_empty().then_some("has an empty set")
            }
        };
        problem.map_or(Ok(()), |problem| Err(Error::attribute(&entry.name, problem)))
    }
}

/// What decides a holder's tags, beside the audience.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    /// The verifier's own bytes.
    pub bytes: &'a [u8],
    /// How many tags a secret has.
    pub limit: u32,
    /// What stands for the issuer in place of its key, if anything.
    pub issuer_name: Option<&'a [u8]>,
}

/// A revocation list, as a proof needs it.
#[derive(Clone, Copy)]
pub struct Revoked<'a> {
    /// The SHA-256 of its body.
    pub digest: &'a Digest,
    /// The handles in that body.
    pub handles: Handles<'a>,
}

/// A policy, before [`Draft::check`].
#[derive(Clone)]
pub struct Draft<'a> {
    /// The verifier's name, in UTF-8.
    pub audience: &'a [u8],
    /// The nonce.
    pub nonce: &'a [u8],
    /// The scope, if there is a quota.
    pub scope: Option<Scope<'a>>,
    /// A rule for each attribute, in the schema's order.
    pub attributes: Vec<Rule>,
    /// The list that the holder must not be in.
    pub revoked: Option<Revoked<'a>>,
}

impl<'a> Draft<'a> {
    /// Checks every limit.
    ///
    /// # Errors
    /// For the first that is broken.
    pub fn check(mut self, schema: &Schema) -> Result<Rules<'a>, Error> {
        require((1..=255).contains(&self.audience.len()), "audience", "must have 1 to 255 bytes")?;
        require((16..=1024).contains(&self.nonce.len()), "nonce", "must have 16 to 1024 bytes")?;
        if let Some(Scope { bytes, limit, issuer_name }) = self.scope {
            require(bytes.len() <= 1024, "scope", "must have at most 1024 bytes")?;
            require((1..=MAX_NUMBER + 1).contains(&limit), "limit", "must be from 1 to 261983")?;
            let is_name = issuer_name.is_none_or(|name| (1..=255).contains(&name.len()));
            require(is_name, "issuer name", "must have 1 to 255 bytes")?;
        }
        require(self.attributes.len() == schema.0.len(), "rules", "must cover the schema")?;
        for (rule, entry) in self.attributes.iter_mut().zip(&schema.0) {
            rule.settle(entry)?;
        }
        Ok(Rules(self))
    }
}

/// A policy that has been checked, and can no longer be changed.
#[derive(Clone)]
pub struct Rules<'a>(Draft<'a>);

impl<'a> core::ops::Deref for Rules<'a> {
    type Target = Draft<'a>;

    fn deref(&self) -> &Draft<'a> {
        &self.0
    }
}

impl Rules<'_> {
    /// How many counters there are.
    pub fn limit(&self) -> u32 {
        self.scope.map_or(1, |scope| scope.limit)
    }

    /// Of one item for each attribute, those of the shown attributes.
    pub fn keep_shown<'i, T>(&self, items: &'i [T]) -> impl Iterator<Item = &'i T> {
        items.iter().zip(&self.attributes).filter(|(_, rule)| rule.is_shown()).map(|(item, _)| item)
    }
}
