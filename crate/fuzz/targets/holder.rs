//! One credential, in each of its formats.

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
    Formats { issuer, pending, info, request, response, credential }
});
