//! Any bytes give a verdict, only the real presentation is accepted, and a proof has one encoding.

#![no_main]

mod control;
mod holder;

use std::sync::LazyLock;

use zkdilithium_proof::binding::{self, Terms};
use zkdilithium_proof::internals::stark::codec;

const TERMS: Terms = Terms {
    audience: b"fuzz",
    nonce: &[0; 16],
    rules: &[2, 0, 40_000, 1, 0, 0, 1, 0, 0, 0, 0, 0],
    scope: None,
    limit: 1,
};
/// After the version, the salt, the tag, a boolean and a text of two bytes.
const PROOF_AT: usize = 1 + 32 + 36 + 3 + 4;

static ORIGINAL: LazyLock<Vec<u8>> =
    LazyLock::new(|| binding::present(&holder::FORMATS.credential, &TERMS, 0, &[1; 32]).unwrap());

/// Bytes to XOR in, each with its place. A place counts from the start, or else within the header.
type Changes = Vec<(u32, bool, u8)>;

/// Changes the numbers of siblings, with the length to match, and then the bytes.
fn edited(siblings: Option<[i8; 2]>, changes: &Changes, growth: Option<i16>) -> Vec<u8> {
    let mut bytes = ORIGINAL.clone();
    let mut len = 0;
    for (i, (change, trees)) in siblings.unwrap_or_default().into_iter().zip([4, 1]).enumerate() {
        let count = bytes[PROOF_AT + 2 * i..].first_chunk_mut().unwrap();
        *count = (i16::from_be_bytes(*count) + i16::from(change)).to_be_bytes();
        len += 32 * trees * isize::from(change);
    }
    let first = PROOF_AT + 4 + 5 * 32;
    bytes.splice(first..first + (-len).max(0) as usize, vec![0; len.max(0) as usize]);
    for &(at, in_header, change) in changes {
        let span = if in_header { first } else { bytes.len() };
        bytes[at as usize % span] ^= change;
    }
    bytes.resize(bytes.len().saturating_add_signed(growth.unwrap_or(0).into()), 0);
    bytes
}

libfuzzer_sys::fuzz_target!(|input: (Option<[i8; 2]>, Option<i16>, Changes)| {
    let (siblings, growth, changes) = input;
    let expected = edited(siblings, &changes, growth) == *ORIGINAL;
    let bytes = edited(siblings, &control::seen(&changes), growth);
    assert_eq!(binding::verify(&bytes, &holder::FORMATS.info, &TERMS).is_ok(), expected);
    if let Some(proof) = codec::decode(&bytes[PROOF_AT..]) {
        assert!(codec::encode(proof) == bytes[PROOF_AT..]);
    }
});
