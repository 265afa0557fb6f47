//! The vectors, and a presentation that several tests share.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::Value as Json;
use zkdilithium_proof::internals::field::F;
use zkdilithium_proof::{Bound, Credential, Issuer, Kind, Pending, Policy, Quota, Schema, Value};

/// One case of `vectors/credentials.json`.
pub struct Case {
    pub json: Json,
    pub issuer: Issuer,
    pub attributes: Vec<(String, Value)>,
    pub pending: Pending,
    pub credential: Credential,
}

pub fn bytes(json: &Json) -> Vec<u8> {
    hex::decode(json.as_str().unwrap()).unwrap()
}

pub fn date(text: &str) -> Value {
    Value::Date(text.parse().unwrap())
}

pub fn numbers(elements: &[F]) -> Vec<i64> {
    elements.iter().map(|element| element.value().into()).collect()
}

impl Case {
    fn new(json: &Json) -> Self {
        let (mut kinds, mut attributes) = (vec![], vec![]);
        for (name, kind) in json["schema"].as_object().unwrap() {
            let value = &json["attributes"][name];
            let (kind, value) = match kind.as_str().unwrap() {
                "text" => (Kind::Text, value.as_str().unwrap().into()),
                "integer" => (Kind::Integer, Value::Integer(value.as_u64().unwrap() as u32)),
                "date" => (Kind::Date, date(value.as_str().unwrap())),
                _ => (Kind::Boolean, Value::Boolean(value.as_bool().unwrap())),
            };
            kinds.push((name.as_str(), kind));
            attributes.push((name.clone(), value));
        }
        attributes.sort_by(|a, b| a.0.cmp(&b.0));
        let [seed, secret] = ["seed", "secret"].map(|key| bytes(&json[key]).try_into().unwrap());
        let issuer = Issuer::from_seed(&seed, Schema::new(&kinds).unwrap());
        let pending = Pending::with_secret(issuer.info(), &secret);
        let credential = pending.finalize(&bytes(&json["response"])).unwrap();
        Self { json: json.clone(), issuer, attributes, pending, credential }
    }

    /// The attributes, as `issue` takes them.
    pub fn named(&self) -> Vec<(&str, Value)> {
        self.attributes.iter().map(|(name, value)| (name.as_str(), value.clone())).collect()
    }
}

pub static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let file: Json =
        serde_json::from_str(include_str!("../../../../vectors/credentials.json")).unwrap();
    file["tests"].as_array().unwrap().iter().map(Case::new).collect()
});

pub fn case(id: &str) -> &'static Case {
    CASES.iter().find(|case| case.json["id"] == id).unwrap()
}

/// Born on 1990-05-17, a member, named "A. Holder", of tier 3. Those are its places 0 to 3.
pub fn usual() -> &'static Case {
    case("usual")
}

pub const NONCE: &[u8] = b"sixteen bytes or more";

/// Nothing shown or bounded, and no quota.
pub const BARE: Policy =
    Policy { audience: "shop.example", nonce: NONCE, show: &[], bounds: &[], quota: None };

/// For [`usual`]: one attribute bounded, one shown and two hidden, ten times.
pub fn policy() -> Policy<'static> {
    static BOUNDS: LazyLock<[Bound; 1]> = LazyLock::new(|| {
        [Bound { name: "born", min: Some(date("1950-01-01")), max: Some(date("2008-12-25")) }]
    });
    let quota = Some(Quota { scope: b"this hour", limit: 10 });
    Policy { show: &["member"], bounds: &*BOUNDS, quota, ..BARE }
}

/// Of [`usual`] under [`policy`], with counter 3.
pub static PRESENTATION: LazyLock<Vec<u8>> =
    LazyLock::new(|| usual().credential.present(&policy(), 3).unwrap());

/// Where the proof starts in [`PRESENTATION`]: after the version, the tag and one boolean.
pub const PROOF_AT: usize = 1 + 36 + 3;

/// Runs a seeded property test.
pub fn check<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value)) {
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let passes = |value| {
        test(value);
        Ok(())
    };
    runner.run(&strategy, passes).unwrap();
}
