//! What a presentation claims. The transcript's start and the public columns both come from this
//! one object, so that nothing can be in the columns without being in the hash.

use p3_field::PrimeCharacteristicRing;

use crate::air::Tag;
use crate::air::instance::{Instance, Key, Known, PLACE_COUNT, Place};
use crate::field::F;
use crate::hashes;
use crate::issuer::IssuerInfo;
use crate::policy::{Rule, Rules};
use crate::reader::pack;
use crate::stark::hash::Digest;
use crate::stark::parameters;
use crate::value::Value;

/// Random bytes that stand in for a scope, so that a tag with no quota links to nothing.
pub type Salt = [u8; 32];

/// The claim that the holder of `tag` has a credential of `info` that meets `rules`.
#[derive(Clone)]
pub struct Statement<'a> {
    /// The issuer.
    pub info: &'a IssuerInfo,
    /// The policy.
    pub rules: &'a Rules<'a>,
    /// The values of the shown attributes, in the schema's order.
    pub shown: Vec<Value>,
    /// It is sent, and it counts, only where the policy has no quota.
    pub salt: Salt,
    /// The tag.
    pub tag: Tag,
}

impl Statement<'_> {
    /// The place of counter 0: a zero, and the scope's hash `s`.
    pub fn scope(&self) -> Place {
        let Rules { audience, quota, .. } = *self.rules;
        let Some(quota) = quota else {
            return hashes::place(F::ZERO, "zkdilithium no scope", &[&self.salt]);
        };
        let (len, limit) = ([audience.len() as u8], quota.limit.to_be_bytes());
        let parts = [&self.info.id()[..], &len, audience, &limit, quota.scope];
        hashes::place(F::ZERO, "zkdilithium scope", &parts)
    }

    /// Each attribute's rule, with its value if that is shown.
    fn claims(&self) -> impl Iterator<Item = (Rule, Option<&Value>)> {
        let mut shown = self.shown.iter();
        self.rules.attributes.iter().map(move |&rule| {
            (
                rule,
                (rule == Rule::Shown)
                    .then(|| shown.next().expect("each shown attribute has a value")),
            )
        })
    }

    /// The hash that the transcript starts from.
    pub fn binding(&self) -> Digest {
        let mut hasher = blake3::Hasher::new();
        let mut add = |part: &[u8]| {
            hasher.update(&(part.len() as u32).to_be_bytes()).update(part);
        };
        add(b"zkdilithium presentation, version 1");
        add(parameters::ALL.map(|number| (number as u32).to_be_bytes()).as_flattened());
        add(self.info.as_bytes());
        for (rule, value) in self.claims() {
            let mut claim = match rule {
                Rule::Hidden => vec![0],
                Rule::Shown => vec![1],
                Rule::Bounded { min, max } => {
                    [&[2][..], &min.to_be_bytes(), &max.to_be_bytes()].concat()
                }
            };
            if let Some(value) = value {
                value.write(&mut claim);
            }
            add(&claim);
        }
        add(self.rules.audience);
        add(&pack(&self.scope()[1..]));
        add(&self.rules.limit().to_be_bytes());
        add(self.rules.nonce);
        add(&pack(&self.tag));
        hasher.finalize().into()
    }

    /// The same, as the table's gadgets take it.
    pub fn instance(&self) -> Instance {
        // The places that the schema does not use are zero, for all to see.
        let mut places = [Known::Shown(Place::default()); PLACE_COUNT];
        for ((place, entry), claim) in
            places.iter_mut().zip(&self.info.schema().0).zip(self.claims())
        {
            *place = match claim {
                (_, Some(value)) => Known::Shown(entry.place(value.number(), value.text())),
                (Rule::Bounded { min, max }, _) => {
                    Known::Bounded { lowest: entry.place(min, ""), span: max - min }
                }
                _ => Known::Hidden,
            };
        }
        let counter = Known::Bounded { lowest: self.scope(), span: self.rules.limit() - 1 };
        Instance { key: Key::new(&self.info.key), counter, places, tag: self.tag }
    }
}
