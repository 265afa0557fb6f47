//! What a presentation claims. The transcript's start and the statement that is proved both come from
//! this one object, so that nothing can be in the equations without being in the hash.

use sha2::{Digest as _, Sha256};

use super::hashes;
use super::issuer::IssuerInfo;
use super::reader::pack;
use super::rules::{Rule, Rules, Scope};
use super::schema::Entry;
use super::value::Value;
use crate::argument::{Digest, parameters};
use crate::field::F;
use crate::statement::Statement;
use crate::statement::inputs::{Constraint, Members, PLACE_COUNT, Place, Range};

/// Random bytes that stand in for a scope, so that a tag with no quota links to nothing.
pub type Salt = [u8; 32];

/// The claim that the holder of `tag` has a credential of `info` that meets `rules`.
#[derive(Clone)]
pub struct Claim<'a> {
    /// The issuer.
    pub info: &'a IssuerInfo,
    /// The policy.
    pub rules: &'a Rules<'a>,
    /// The values of the shown attributes, in the schema's order.
    pub shown: Vec<Value>,
    /// It is sent, and it counts, only where the policy has no quota.
    pub salt: Salt,
    /// The tag.
    pub tag: Place,
}

/// What is claimed of one attribute: its rule, with the value that the rule may call for.
enum Claimed<'a> {
    Nothing,
    Value(&'a Value),
    Range { min: u32, max: u32 },
    Member(&'a [Value]),
}

impl Claimed<'_> {
    fn encode(&self) -> Vec<u8> {
        match *self {
            Self::Nothing => vec![0],
            Self::Value(value) => [vec![1], value.to_bytes()].concat(),
            Self::Range { min, max } => [&[2][..], &min.to_be_bytes(), &max.to_be_bytes()].concat(),
            Self::Member(members) => {
                let mut bytes = [&[3][..], &(members.len() as u16).to_be_bytes()].concat();
                members.iter().for_each(|member| member.write(&mut bytes));
                bytes
            }
        }
    }

    fn to_constraint(&self, entry: &Entry) -> Option<Constraint> {
        let place = |value: &Value| entry.place(value.number(), value.text());
        Some(match *self {
            Self::Nothing => Constraint::Hidden,
            Self::Value(value) => Constraint::Exactly(place(value)),
            Self::Range { min, max } => Constraint::Within(Range::new(entry.place(min, ""), max)?),
            Self::Member(members) => {
                Constraint::OneOf(Members::new(members.iter().map(place).collect())?)
            }
        })
    }
}

impl<'a> Claim<'a> {
    /// The place of counter 0: a zero, and the scope's hash `s`.
    pub fn scope(&self) -> Place {
        let Some(Scope { bytes, limit, issuer_name }) = self.rules.scope else {
            return hashes::place(F::ZERO, "zkdilithium no scope", &[&self.salt]);
        };
        let issuer = issuer_name.map_or(*self.info.id(), |name| {
            Sha256::new_with_prefix("zkdilithium issuer name").chain_update(name).finalize().into()
        });
        let audience = self.rules.audience;
        let parts = [&issuer[..], &[audience.len() as u8], audience, &limit.to_be_bytes(), bytes];
        hashes::place(F::ZERO, "zkdilithium scope", &parts)
    }

    /// The tag, and then the shown values.
    pub fn encode_disclosed(&self) -> Vec<u8> {
        let mut bytes = pack(&self.tag);
        self.shown.iter().for_each(|value| value.write(&mut bytes));
        bytes
    }

    fn attributes(&self) -> impl Iterator<Item = Claimed<'_>> {
        let mut shown = self.shown.iter();
        self.rules.attributes.iter().map(move |rule| match rule {
            Rule::Hidden => Claimed::Nothing,
            Rule::Shown => Claimed::Value(shown.next().expect("each shown attribute has a value")),
            &Rule::Bounded { min, max } => Claimed::Range { min, max },
            Rule::OneOf(members) => Claimed::Member(members),
        })
    }

    /// The hash that the transcript starts from.
    pub fn digest(&self) -> Digest {
        let mut hasher = blake3::Hasher::new();
        let mut add = |part: &[u8]| {
            hasher.update(&(part.len() as u32).to_be_bytes()).update(part);
        };
        add(b"zkdilithium presentation, version 2");
        add(&parameters::encode());
        add(self.info.as_bytes());
        self.attributes().for_each(|claimed| add(&claimed.encode()));
        add(self.rules.audience);
        add(&pack(&self.scope()[1..]));
        add(&self.rules.limit().to_be_bytes());
        add(self.rules.nonce);
        add(&pack(&self.tag));
        add(self.rules.revoked.map_or(&[], |list| list.digest));
        hasher.finalize().into()
    }

    /// The same, as the gadgets take it.
    pub fn statement(&self) -> Statement<'a> {
        // The places that the schema does not use are zero, for all to see.
        let mut places = [const { Constraint::Exactly([F::ZERO; _]) }; PLACE_COUNT];
        let attributes = self.attributes().zip(&self.info.schema().0);
        for (place, (claimed, entry)) in places.iter_mut().zip(attributes) {
            *place = claimed.to_constraint(entry).expect("the rules have been checked");
        }
        let counter = Range::new(self.scope(), self.rules.limit() - 1);
        Statement {
            key: self.info.proving_key(),
            counter: counter.expect("the limit has been checked"),
            tag: self.tag,
            places,
            revoked: self.rules.revoked.map(|list| list.handles),
        }
    }
}
