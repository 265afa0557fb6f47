//! The vectors, and a presentation that several tests share.

use std::sync::{LazyLock, Mutex, PoisonError};

use serde_json::Value as Json;
use zkdilithium_proof::internals::argument::codec::packed_length;
use zkdilithium_proof::internals::argument::parameters::Lengths;
use zkdilithium_proof::internals::argument::transcript::Stream;
use zkdilithium_proof::internals::credentials::presentation::prepare;
use zkdilithium_proof::internals::credentials::rules::Rules;
use zkdilithium_proof::internals::field::F;
use zkdilithium_proof::{
    AsPolicy, Bound, Credential, Error, Issuer, IssuerInfo, Kind, Pending, Policy, Quota, Schema,
    Value, binding,
};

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

pub fn read_schema(json: &Json) -> Result<Schema, Error> {
    let read_kind = |kind: &Json| match kind.as_str().unwrap() {
        "text" => Kind::Text,
        "integer" => Kind::Integer,
        "date" => Kind::Date,
        "boolean" => Kind::Boolean,
        other => panic!("no type is called {other}"),
    };
    let kinds = json.as_object().unwrap().iter().map(|(name, kind)| (&name[..], read_kind(kind)));
    Schema::new(&kinds.collect::<Vec<_>>())
}

pub fn read_value(kind: &Json, value: &Json) -> Result<Value, Error> {
    Ok(match kind.as_str().unwrap() {
        "text" => value.as_str().unwrap().into(),
        "integer" => Value::Integer(read_number(value)),
        "date" => Value::Date(value.as_str().unwrap().parse()?),
        _ => Value::Boolean(value.as_bool().unwrap()),
    })
}

pub fn read_number(json: &Json) -> u32 {
    json.as_u64().unwrap().try_into().unwrap()
}

/// The issuer of a vector's `seed` and `schema`.
pub fn read_issuer(json: &Json) -> Issuer {
    let seed = bytes(&json["seed"]).try_into().unwrap();
    Issuer::from_seed(&seed, read_schema(&json["schema"]).unwrap())
}

/// The request of a vector's `secret`.
pub fn read_pending(json: &Json, issuer: &Issuer) -> Pending {
    Pending::with_secret(issuer.info(), &bytes(&json["secret"]).try_into().unwrap())
}

impl Case {
    fn new(json: &Json) -> Self {
        let issuer = read_issuer(json);
        let read = |name| read_value(&json["schema"][name], &json["attributes"][name]).unwrap();
        let names = issuer.info().schema().attributes();
        let attributes = names.map(|(name, _)| (name.to_owned(), read(name))).collect();
        let pending = read_pending(json, &issuer);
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

pub fn resolve<'a>(policy: &'a impl AsPolicy, info: &IssuerInfo) -> Rules<'a> {
    policy.to_extended().resolve(info).unwrap()
}

/// A policy as the bindings take it: [`BARE`], with these bytes for its rules and its list.
pub fn encode_policy(rest: &[&[u8]]) -> Vec<u8> {
    let (audience, nonce) = (BARE.audience.as_bytes(), [0, NONCE.len() as u8]);
    [&[audience.len() as u8], audience, &nonce, NONCE, &[0], &rest.concat()].concat()
}

/// Some well-formed holders, none of whom has a credential.
pub fn make_holders(count: u8) -> Vec<[u8; 36]> {
    (0..count).map(|byte| [byte; 36]).collect()
}

/// The lengths in a proof of [`usual`] under a policy.
pub fn measure_lengths(policy: &impl AsPolicy) -> Lengths {
    let rules = resolve(policy, usual().issuer.info());
    let (claim, witness) = prepare(&usual().credential, &rules, 0, [0; 32]);
    Lengths::new(claim.statement().fill(&witness).len())
}

/// The bytes of a proof before its siblings.
pub fn count_fixed_bytes(Lengths { queries, coefficients, .. }: Lengths) -> usize {
    let rounds = 7 * (packed_length(5 * 7) + 4);
    32 + packed_length(7)
        + rounds
        + packed_length(7 * coefficients)
        + 4
        + packed_length(64 * queries)
}

/// Random values that are the same in each run.
pub fn random(label: &str) -> Stream {
    Stream::new(&[0; 32], label.as_bytes())
}

/// Runs `test` on the best instructions, and then with no AVX2. Other tests that run meanwhile lose
/// AVX2 too, which only slows them.
pub fn with_and_without_avx2<R>(test: impl Fn() -> R) -> [R; 2] {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    [false, true].map(|avoid| {
        binding::avoid_avx2(avoid);
        assert!(!avoid || binding::backend() != "avx2");
        let result = test();
        binding::avoid_avx2(false);
        result
    })
}

#[track_caller]
pub fn says<T: std::fmt::Debug>(outcome: Result<T, Error>, words: &str) {
    let message = outcome.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}
