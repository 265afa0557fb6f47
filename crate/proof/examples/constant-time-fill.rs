//! `constant-time-fill [branch|index]`, under valgrind: fills the table with every secret marked undefined.
//!
//! The argument adds a deliberate leak of a cell that the whole witness goes into.

#[path = "../../constant-time/src/valgrind.rs"]
mod valgrind;

use std::hint::black_box;

use zkdilithium::Signature;
use zkdilithium_proof::internals::air::layout::ROWS;
use zkdilithium_proof::internals::air::witness::Witness;
use zkdilithium_proof::internals::air::{self, ntt};
use zkdilithium_proof::internals::field::F;
use zkdilithium_proof::internals::{hashes, prepare};
use zkdilithium_proof::{Bound, Issuer, Kind, Pending, Policy, Quota, Schema, Value};

fn secret<T: Copy>(mut value: T) -> T {
    // SAFETY: the callers' types have no padding, and the bytes are only marked.
    valgrind::mark_secret(unsafe {
        std::slice::from_raw_parts_mut(std::ptr::from_mut(&mut value).cast(), size_of::<T>())
    });
    value
}

fn main() {
    assert!(valgrind::is_watching(), "this checks nothing unless valgrind runs it");
    let schema = Schema::new(&[("bounded", Kind::Integer), ("hidden", Kind::Text)]).unwrap();
    let issuer = Issuer::from_seed(&[1; 32], schema);
    let pending = Pending::new(issuer.info()).unwrap();
    let attributes = [("bounded", Value::Integer(18)), ("hidden", "text".into())];
    let response = issuer.issue(&pending.request(), &attributes).unwrap();
    let credential = pending.finalize(&response).unwrap();
    let policy = Policy {
        audience: "valgrind",
        nonce: &[0; 16],
        show: &[],
        bounds: &[Bound { name: "bounded", min: Some(Value::Integer(1)), max: None }],
        quota: Some(Quota { scope: b"", limit: 10 }),
    };
    let rules = policy.resolve(issuer.info().schema()).unwrap();
    let (statement, instance, plain) = prepare(&credential, &rules, 7, [0; 32]);

    let (k, counter, places) = (secret(plain.k), secret(7), secret(plain.places));
    let signature = Signature::from(secret(*response.last_chunk().unwrap()));
    let mut tag = hashes::tag(&k, counter, &statement.scope());
    let witness = Witness::new(&instance.key, &signature, &k, counter, &places);
    let table = air::fill(&air::public_rows(&instance), &instance, &witness);

    let cell = table[ROWS - 1].butterfly[0][ntt::C].value() as u8;
    match std::env::args().nth(1).as_deref() {
        None => {}
        Some("branch") if cell & 1 == 1 => println!("odd"),
        Some("branch") => eprintln!("even"),
        Some("index") => drop(black_box(black_box(&[0u8; 256])[usize::from(cell)])),
        Some(other) => panic!("no leak is called {other}"),
    }
    valgrind::mark_public(tag.as_mut_ptr().cast(), size_of::<[F; 12]>());
    assert_eq!(tag, instance.tag);
}
