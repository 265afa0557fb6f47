//! Any bytes give a verdict, and no other bytes are the same presentation.

use proptest::prelude::*;
use zkdilithium_proof::internals::field::Q;
use zkdilithium_proof::internals::stark::codec::{MAX_PROOF_LENGTH, decode, encode};
use zkdilithium_proof::{
    Error, Issuer, Kind, MAX_PRESENTATION_LENGTH, Pending, Policy, Schema, Value,
    verify_presentation,
};

use crate::support::*;

fn verdict(bytes: &[u8]) -> Result<(), Error> {
    verify_presentation(bytes, usual().issuer.info(), &policy()).map(drop)
}

fn changed(change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = PRESENTATION.clone();
    change(&mut bytes);
    bytes
}

#[test]
fn a_proof_encodes_to_the_bytes_that_it_came_from() {
    assert_eq!(encode(decode(&PRESENTATION[PROOF_AT..]).unwrap()), PRESENTATION[PROOF_AT..]);
}

fn every_changed_bit_is_refused(step: usize) {
    assert_eq!(verdict(&PRESENTATION), Ok(()));
    let (head, len) = (PROOF_AT + 4 + 5 * 32, PRESENTATION.len());
    for at in (0..head).chain((head..len).step_by(step)).chain(len - 4..len) {
        assert!(verdict(&changed(|bytes| bytes[at] ^= 1 << (at % 8))).is_err(), "byte {at}");
    }
}

#[test]
fn a_changed_bit_is_refused() {
    every_changed_bit_is_refused(127);
}

/// An element has 23 bits, so this reaches each of them.
#[test]
#[ignore = "takes minutes: npm test -- --long"]
fn a_change_to_any_element_is_refused() {
    every_changed_bit_is_refused(2);
}

#[test]
fn other_lengths_and_encodings_are_malformed() {
    let len = PRESENTATION.len();
    let counts = |committed: i16, folded: i16| {
        changed(|bytes| {
            for (count, change) in
                bytes[PROOF_AT..].as_chunks_mut().0.iter_mut().zip([committed, folded])
            {
                *count = (i16::from_be_bytes(*count) + change).to_be_bytes();
            }
        })
    };
    let first_element = PROOF_AT + 4 + 32 * (5 + siblings());
    let malformed = [
        vec![],
        vec![1],
        PRESENTATION[..PROOF_AT].to_vec(),
        PRESENTATION[..len - 1].to_vec(),
        changed(|bytes| bytes.push(0)),
        changed(|bytes| bytes.resize(MAX_PRESENTATION_LENGTH + 1, 0)),
        changed(|bytes| bytes[0] = 2),
        changed(|bytes| bytes[1..4].copy_from_slice(&Q.to_le_bytes()[..3])),
        changed(|bytes| bytes[37] = 3),
        changed(|bytes| bytes[first_element + 2] |= 0x7f),
        changed(|bytes| bytes[len - 1] |= 0x80),
        counts(1, 0),
        counts(-100, 400),
    ];
    for (i, bytes) in malformed.iter().enumerate() {
        assert_eq!(verdict(bytes), Err(Error::MalformedPresentation), "case {i}");
    }
    // The same length, with the siblings dealt out differently.
    assert_eq!(verdict(&counts(1, -4)), Err(Error::InvalidProof));
}

fn siblings() -> usize {
    let count = |at: usize| {
        usize::from(u16::from_be_bytes(*PRESENTATION[PROOF_AT + at..].first_chunk().unwrap()))
    };
    4 * count(0) + count(2)
}

#[test]
fn proofs_of_the_right_shape_with_any_content_are_invalid() {
    let packed = &PRESENTATION[PROOF_AT + 4 + 32 * (5 + siblings())..];
    check(60, (0..=365u16, 0..=236u16, any::<bool>()), |(committed, folded, zeros)| {
        let mut bytes =
            [&PRESENTATION[..PROOF_AT], &committed.to_be_bytes(), &folded.to_be_bytes()].concat();
        // The real roots and elements get past the grinding, and on to the Merkle paths.
        bytes.extend(&PRESENTATION[PROOF_AT + 4..][..5 * 32]);
        bytes.extend(vec![0; 32 * usize::from(4 * committed + folded)]);
        bytes.extend(packed.iter().map(|&byte| if zeros { 0 } else { byte }));
        assert_eq!(verdict(&bytes), Err(Error::InvalidProof));
    });
}

#[test]
fn the_longest_texts_all_shown_still_fit() {
    const { assert!(1 + 32 + 36 + 15 * 3 + 10_000 + MAX_PROOF_LENGTH <= MAX_PRESENTATION_LENGTH) }
    let names: Vec<String> = (0..15).map(|i| format!("text{i}")).collect();
    let show: Vec<&str> = names.iter().map(String::as_str).collect();
    let kinds: Vec<_> = show.iter().map(|&name| (name, Kind::Text)).collect();
    let issuer = Issuer::from_seed(&[3; 32], Schema::new(&kinds).unwrap());
    let pending = Pending::new(issuer.info()).unwrap();
    let attributes: Vec<_> =
        show.iter().map(|&name| (name, Value::Text("é".repeat(512)))).collect();
    let credential =
        pending.finalize(&issuer.issue(&pending.request(), &attributes).unwrap()).unwrap();

    let policy = Policy { show: &show, ..BARE };
    let presentation = credential.present(&policy, 0).unwrap();
    assert!(presentation.len() <= MAX_PRESENTATION_LENGTH);
    assert_eq!(
        verify_presentation(&presentation, issuer.info(), &policy).unwrap().attributes.len(),
        15
    );
}
