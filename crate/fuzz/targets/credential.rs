//! The decoders of a credential, a response, a request and an issuer's info. A signed format is
//! accepted only unchanged, and the others give back the bytes that they were given.

#![no_main]

mod control;
mod edit;
mod holder;

use holder::FORMATS;
use zkdilithium_proof::{Credential, IssuerInfo};

libfuzzer_sys::fuzz_target!(|input: (edit::Edit, &[u8])| {
    let (edit, raw) = input;
    let seen = (control::seen(&edit.0), edit.1);
    let unchanged = |original: &[u8]| edit::apply(&edit, original) == original;

    let credential = Credential::from_bytes(&edit::apply(&seen, &FORMATS.credential));
    assert_eq!(credential.is_ok(), unchanged(&FORMATS.credential));
    let finalized = FORMATS.pending.finalize(&edit::apply(&seen, &FORMATS.response));
    assert_eq!(finalized.is_ok(), unchanged(&FORMATS.response));

    let request = edit::apply(&seen, &FORMATS.request);
    if let Ok(holder) = FORMATS.issuer.holder(&request) {
        assert!([&FORMATS.request[..33], &holder].concat() == request);
    }

    // Any schema after a real key, and any values after a real schema.
    let with_schema = [&FORMATS.info[..3105], raw].concat();
    for bytes in [edit::apply(&seen, &FORMATS.info), with_schema] {
        assert!(IssuerInfo::from_bytes(&bytes).map_or(true, |info| info.as_bytes() == bytes));
    }
    let signature = &FORMATS.response[FORMATS.response.len() - 2340..];
    let response = [&[1], raw, signature].concat();
    assert!(FORMATS.pending.finalize(&response).is_err() || response == FORMATS.response);
});
