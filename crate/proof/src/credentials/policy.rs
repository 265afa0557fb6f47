//! What a verifier asks for, as a Rust program writes it.

use core::ops::Deref;

use super::error::{Error, require};
use super::issuer::IssuerInfo;
use super::revocation::RevocationList;
use super::rules::{Draft, Rule, Rules, Scope};
use super::schema::Schema;
use super::value::Value;

/// What a verifier asks for. Attributes that it does not name stay hidden.
///
/// Its methods add sets, an issuer's name and a revocation list.
#[derive(Clone, Copy, Debug)]
pub struct Policy<'a> {
    /// The verifier's name: 1 to 255 bytes. A holder sets it from the peer that it is really talking
    /// to, or one site could pass on another's challenge and spend the proof there.
    pub audience: &'a str,
    /// 16 to 1,024 bytes that make the presentation fresh. They do not change its tag.
    pub nonce: &'a [u8],
    /// The attributes whose values the verifier learns.
    pub show: &'a [&'a str],
    /// The integers and dates that must lie in a range.
    pub bounds: &'a [Bound<'a>],
    /// A limit on presentations, if any.
    pub quota: Option<Quota<'a>>,
}

/// An inclusive range for one attribute. It needs at least one end.
#[derive(Clone, Debug)]
pub struct Bound<'a> {
    /// The attribute.
    pub name: &'a str,
    /// The smallest value allowed.
    pub min: Option<Value>,
    /// The largest value allowed.
    pub max: Option<Value>,
}

/// One secret has exactly `limit` tags in a scope, for each issuer and audience.
#[derive(Clone, Copy, Debug)]
pub struct Quota<'a> {
    /// Up to 1,024 bytes, such as a period of time.
    pub scope: &'a [u8],
    /// 1 to 261,983.
    pub limit: u32,
}

/// The values that one hidden attribute may have.
#[derive(Clone, Copy, Debug)]
struct Set<'a> {
    name: &'a str,
    values: &'a [Value],
}

/// A [`Policy`] with sets, an issuer's name or a revocation list.
#[derive(Clone, Debug)]
pub struct ExtendedPolicy<'a> {
    policy: Policy<'a>,
    sets: Vec<Set<'a>>,
    issuer_name: Option<&'a str>,
    revoked: Option<(&'a RevocationList, u64)>,
}

impl<'a> From<Policy<'a>> for ExtendedPolicy<'a> {
    fn from(policy: Policy<'a>) -> Self {
        Self { policy, sets: Vec::new(), issuer_name: None, revoked: None }
    }
}

/// What presenting and verifying take: a [`Policy`], an [`ExtendedPolicy`], or a pointer to either.
pub trait AsPolicy {
    /// The whole policy.
    fn to_extended(&self) -> ExtendedPolicy<'_>;
}

impl AsPolicy for Policy<'_> {
    fn to_extended(&self) -> ExtendedPolicy<'_> {
        (*self).into()
    }
}

impl AsPolicy for ExtendedPolicy<'_> {
    fn to_extended(&self) -> ExtendedPolicy<'_> {
        self.clone()
    }
}

impl<P: Deref<Target: AsPolicy>> AsPolicy for P {
    fn to_extended(&self) -> ExtendedPolicy<'_> {
        (**self).to_extended()
    }
}

impl<'a> Policy<'a> {
    /// See [`ExtendedPolicy::one_of`].
    #[must_use]
    pub fn one_of(self, name: &'a str, values: &'a [Value]) -> ExtendedPolicy<'a> {
        ExtendedPolicy::from(self).one_of(name, values)
    }

    /// See [`ExtendedPolicy::issuer_name`].
    #[must_use]
    pub fn issuer_name(self, name: &'a str) -> ExtendedPolicy<'a> {
        ExtendedPolicy::from(self).issuer_name(name)
    }

    /// See [`ExtendedPolicy::not_revoked`].
    #[must_use]
    pub fn not_revoked(self, list: &'a RevocationList, now: u64) -> ExtendedPolicy<'a> {
        ExtendedPolicy::from(self).not_revoked(list, now)
    }
}

impl<'a> ExtendedPolicy<'a> {
    /// Asks that a hidden attribute, of any type, has one of 1 to 256 values. Their order and their
    /// repeats do not matter.
    #[must_use]
    pub fn one_of(mut self, name: &'a str, values: &'a [Value]) -> Self {
        self.sets.push(Set { name, values });
        self
    }

    /// Ties the quota to a name of 1 to 255 bytes, in place of the issuer's key and schema. A holder's
    /// tags then outlast a change of either.
    #[must_use]
    pub fn issuer_name(self, name: &'a str) -> Self {
        Self { issuer_name: Some(name), ..self }
    }

    /// Asks that the holder is not in the issuer's list. `now` is the time in seconds since 1970, and
    /// a list that has expired by then is refused.
    #[must_use]
    pub fn not_revoked(self, list: &'a RevocationList, now: u64) -> Self {
        Self { revoked: Some((list, now)), ..self }
    }

    /// Checks the policy, and finds each attribute's rule.
    #[doc(hidden)]
    pub fn resolve(&self, info: &IssuerInfo) -> Result<Rules<'a>, Error> {
        let Policy { audience, nonce, quota, .. } = self.policy;
        require(quota.is_some() || self.issuer_name.is_none(), "issuer name", "needs a quota")?;
        let issuer_name = self.issuer_name.map(str::as_bytes);
        let draft = Draft {
            audience: audience.as_bytes(),
            nonce,
            scope: quota.map(|Quota { scope, limit }| Scope { bytes: scope, limit, issuer_name }),
            attributes: self.assign_rules(info.schema())?,
            revoked: self.revoked.map(|(list, now)| list.admit(info, now)).transpose()?,
        };
        draft.check(info.schema())
    }

    fn assign_rules(&self, schema: &Schema) -> Result<Vec<Rule>, Error> {
        let mut rules = vec![None; schema.0.len()];
        let mut assign = |name: &str, rule: Rule| match rules[schema.index(name)?].replace(rule) {
            None => Ok(()),
            Some(_) => Err(Error::attribute(name, "is named twice in the policy")),
        };
        for name in self.policy.show {
            assign(name, Rule::Shown)?;
        }
        for Bound { name, min, max } in self.policy.bounds {
            let entry = &schema.0[schema.index(name)?];
            if min.is_none() && max.is_none() {
                return Err(Error::attribute(name, "has a bound with no minimum and no maximum"));
            }
            for end in [min, max].into_iter().flatten() {
                entry.check(end)?;
            }
            let min = min.as_ref().map_or(0, Value::number);
            let max = max.as_ref().map(Value::number).or(entry.kind.largest_bound()).unwrap_or(0);
            assign(name, Rule::Bounded { min, max })?;
        }
        for Set { name, values } in &self.sets {
            assign(name, Rule::OneOf(values.to_vec()))?;
        }
        Ok(rules.into_iter().map(|rule| rule.unwrap_or(Rule::Hidden)).collect())
    }
}
