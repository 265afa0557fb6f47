//! One credential, in each of its formats, with a revocation list and a policy that it meets.

#![allow(dead_code, reason = "each target reads some of them")]

use std::sync::LazyLock;

use zkdilithium_proof::{Issuer, Kind, Pending, Schema, Value};

pub struct Formats {
    pub issuer: Issuer,
    pub pending: Pending,
    pub info: Vec<u8>,
    pub request: Vec<u8>,
    pub response: Vec<u8>,
    pub credential: Vec<u8>,
    pub list: Vec<u8>,
}

pub static FORMATS: LazyLock<Formats> = LazyLock::new(|| {
    let kinds = [("a", Kind::Date), ("b", Kind::Boolean), ("c", Kind::Text), ("d", Kind::Integer)];
    let issuer = Issuer::from_seed(&[1; 32], Schema::new(&kinds).unwrap());
    let pending = Pending::with_secret(issuer.info(), &[2; 32]);
    let values = [
        ("a", Value::Date("1990-05-17".parse().unwrap())),
        ("b", Value::Boolean(true)),
        ("c", "é".into()),
        ("d", Value::Integer(7)),
    ];
    let (info, request) = (issuer.info().as_bytes().to_vec(), pending.request());
    let response = issuer.issue(&request, &values).unwrap();
    let credential = pending.finalize(&response).unwrap().to_bytes().to_vec();
    let list = issuer.revocation_list(&[[1; 36], [2; 36]], 10, 20).unwrap().as_bytes().to_vec();
    Formats { issuer, pending, info, request, response, credential, list }
});

/// Where the attributes' rules start in [`POLICY`].
pub const RULES_AT: usize = 5 + 18 + 11;

/// As the bindings take it, with a quota, each kind of rule but the hidden one, and a list of two.
pub static POLICY: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let (audience, nonce) = (b"\x04fuzz", b"\0\x10sixteen bytes...");
    let quota = b"\x01\0\0\0\x0a\0\x01s\x02is";
    let (bound, shown, set) = ([2, 0, 0, 0, 0, 0, 0, 160, 0], [1, 1], [3, 0, 2, 7, 0, 0, 9, 0, 0]);
    let body = &FORMATS.list[49..FORMATS.list.len() - 2340];
    [&audience[..], nonce, quota, &bound, &shown, &set, &[1], &[0; 32], body].concat()
});
