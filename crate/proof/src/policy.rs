//! What a verifier asks for.

use crate::air::ranges::MAX_NUMBER;
use crate::error::{Error, require};
use crate::schema::Schema;
use crate::value::Value;

/// What a verifier asks for. Attributes that it neither shows nor bounds stay hidden.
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

/// What a policy asks of one attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
}

/// A policy that has been checked against a schema, with a rule for each attribute, in order.
#[derive(Clone)]
pub struct Rules<'a> {
    pub(crate) audience: &'a [u8],
    pub(crate) nonce: &'a [u8],
    pub(crate) quota: Option<Quota<'a>>,
    pub(crate) attributes: Vec<Rule>,
}

impl<'a> Rules<'a> {
    pub(crate) fn new(
        schema: &Schema,
        audience: &'a [u8],
        nonce: &'a [u8],
        quota: Option<Quota<'a>>,
        attributes: Vec<Rule>,
    ) -> Result<Self, Error> {
        require((1..=255).contains(&audience.len()), "audience", "must have 1 to 255 bytes")?;
        require((16..=1024).contains(&nonce.len()), "nonce", "must have 16 to 1024 bytes")?;
        if let Some(Quota { scope, limit }) = quota {
            require(scope.len() <= 1024, "scope", "must have at most 1024 bytes")?;
            require((1..=MAX_NUMBER + 1).contains(&limit), "limit", "must be from 1 to 261983")?;
        }
        require(attributes.len() == schema.0.len(), "rules", "must cover the schema")?;
        for (rule, entry) in attributes.iter().zip(&schema.0) {
            let &Rule::Bounded { min, max } = rule else { continue };
            let problem = match entry.kind.largest_bound() {
                None => "is not an integer or a date, so it cannot be bounded",
                Some(largest) if max > largest => "has a bound past the largest value of its type",
                Some(_) if min > max => "has a minimum above its maximum",
                Some(_) => continue,
            };
            return Err(Error::attribute(&entry.name, problem));
        }
        Ok(Self { audience, nonce, quota, attributes })
    }

    /// How many counters there are.
    pub(crate) fn limit(&self) -> u32 {
        self.quota.map_or(1, |quota| quota.limit)
    }
}

impl<'a> Policy<'a> {
    /// Checks the policy, and finds each attribute's rule.
    #[doc(hidden)]
    pub fn resolve(&self, schema: &Schema) -> Result<Rules<'a>, Error> {
        let mut rules = vec![Rule::Hidden; schema.0.len()];
        let mut set = |name: &str, rule: Rule| match core::mem::replace(
            &mut rules[schema.index(name)?],
            rule,
        ) {
            Rule::Hidden => Ok(()),
            _ => Err(Error::attribute(name, "is named twice in the policy")),
        };
        for name in self.show {
            set(name, Rule::Shown)?;
        }
        for Bound { name, min, max } in self.bounds {
            let entry = &schema.0[schema.index(name)?];
            if min.is_none() && max.is_none() {
                return Err(Error::attribute(name, "has a bound with no minimum and no maximum"));
            }
            for end in [min, max].into_iter().flatten() {
                entry.check(end)?;
            }
            let min = min.as_ref().map_or(0, Value::number);
            let max = max.as_ref().map(Value::number).or(entry.kind.largest_bound()).unwrap_or(0);
            set(name, Rule::Bounded { min, max })?;
        }
        Rules::new(schema, self.audience.as_bytes(), self.nonce, self.quota, rules)
    }
}
