//! Any bytes give a verdict, with no panic and no large allocation, and a proof has one encoding.
//!
//! The control is that the unchanged proof verifies.

use zkdilithium_model::encode;
use zkdilithium_proof::internals::argument::codec::{pack, packed_length, unpack};
use zkdilithium_proof::internals::field::{F, Q};
use zkdilithium_proof::{
    Error, Issuer, Kind, MAX_PRESENTATION_LENGTH, Pending, Policy, RevocationList, Schema, Value,
    binding, verify_presentation,
};

use crate::allocator::record;
use crate::support::*;

fn verify(bytes: &[u8]) -> Result<(), Error> {
    verify_presentation(bytes, usual().issuer.info(), &policy()).map(drop)
}

/// Where each field of [`PRESENTATION`]'s proof ends, but for the siblings.
fn list_ends() -> Vec<usize> {
    let lengths = measure_lengths(&policy());
    let round = [packed_length(35), 4].repeat(7);
    let last = [packed_length(7 * lengths.coefficients), 4, packed_length(64 * lengths.queries)];
    let fields = [&[32, packed_length(7)], &round[..], &last].concat();
    let ends = fields.into_iter().scan(PROOF_AT, |end, len| {
        *end += len;
        Some(*end)
    });
    ends.collect()
}

#[test]
fn elements_have_one_packing() {
    let mut random = random("packing");
    for count in 1..20 {
        let mut elements: Vec<F> = (0..count).map(|_| random.draw()).collect();
        elements[count / 2] = -F::ONE;
        let mut bytes = Vec::new();
        pack(elements.iter().copied(), &mut bytes);
        assert_eq!(bytes, encode::pack(numbers(&elements), 23));
        assert_eq!(unpack(&bytes, count), Some(elements.clone()));

        assert_eq!(unpack(&bytes[1..], count), None);
        assert_eq!(unpack(&[&bytes[..], &[0]].concat(), count), None);
        for bit in 23 * count..8 * bytes.len() {
            let mut padded = bytes.clone();
            padded[bit / 8] |= 1 << (bit % 8);
            assert_eq!(unpack(&padded, count), None);
        }
        for at in 0..count {
            let mut outside = numbers(&elements);
            outside[at] = Q.into();
            assert_eq!(unpack(&encode::pack(outside, 23), count), None);
        }
    }
}

fn flip_bits(places: &mut dyn Iterator<Item = (usize, usize)>) {
    assert_eq!(verify(&PRESENTATION), Ok(()));
    for (at, bit) in places {
        let mut changed = PRESENTATION.clone();
        changed[at] ^= 1 << bit;
        assert!(verify(&changed).is_err(), "bit {bit} of byte {at}");
    }
}

#[test]
fn a_changed_bit_at_either_end_of_a_field_is_refused() {
    let ends = list_ends().into_iter().flat_map(|end| [(end - 1, 7), (end, 0)]);
    let claims = (0..PROOF_AT).map(|at| (at, at % 8));
    flip_bits(&mut ends.chain(claims).chain([(PRESENTATION.len() - 1, 7)]));
}

#[test]
fn thorough_a_changed_bit_anywhere_is_refused() {
    // The step is shorter than a sibling, and every byte before `u` has a turn.
    let places = (0..PRESENTATION.len()).filter(|&at| at < 900 || at % 31 == 0);
    flip_bits(&mut places.map(|at| (at, at % 8)));
}

/// No transcript holds the opened values, so only the decoder can tell `x + q` from `x`.
#[test]
fn an_opened_value_plus_q_is_malformed() {
    let [start, end] = *list_ends().last_chunk().unwrap();
    let mut opened = encode::unpack(&PRESENTATION[start..end], 23);
    *opened.iter_mut().find(|x| **x + i64::from(Q) < 1 << 23).unwrap() += i64::from(Q);
    let changed = [&PRESENTATION[..start], &encode::pack(opened, 23), &PRESENTATION[end..]];
    assert_eq!(verify(&changed.concat()), Err(Error::MalformedPresentation));
}

#[test]
fn other_lengths_and_formats_are_refused() {
    let resize = |len: usize| {
        let mut bytes = PRESENTATION.clone();
        bytes.resize(len, 0);
        verify(&bytes)
    };
    let (ends, whole) = (list_ends(), PRESENTATION.len());
    let short = ends.iter().map(|end| end - 1).chain(0..=PROOF_AT);
    for len in short.chain([whole - 1, whole + 1, whole + 32 * 1000]) {
        assert_eq!(resize(len), Err(Error::MalformedPresentation), "{len} bytes");
    }
    for len in [ends[ends.len() - 1], whole - 32, whole + 32] {
        assert_eq!(resize(len), Err(Error::InvalidProof), "{len} bytes");
    }
    for format in [0, 1, 3] {
        let other = [&[format], &PRESENTATION[1..]].concat();
        assert_eq!(verify(&other), Err(Error::UnsupportedFormat));
    }
}

#[test]
fn junk_after_any_field_allocates_no_more_than_a_real_proof() {
    let (real, mut random) = (&*PRESENTATION, random("junk"));
    let most = record(&mut || assert_eq!(verify(real), Ok(()))).largest;
    assert!((20_000..4 << 20).contains(&most), "{most}");
    for end in list_ends().into_iter().chain([1, PROOF_AT]) {
        for (len, mask) in [(real.len(), 0x11), (MAX_PRESENTATION_LENGTH, 0xff), (real.len(), 0)] {
            let junk = (end..len).map(|_| random.draw().value() as u8 & mask);
            let bytes: Vec<u8> = real[..end].iter().copied().chain(junk).collect();
            assert!(record(&mut || assert!(verify(&bytes).is_err())).largest <= most);
        }
    }
}

#[test]
fn a_count_in_a_policy_or_a_list_sizes_nothing() {
    let info = usual().issuer.info();
    let million = 1_000_000u32.to_be_bytes();
    let list = [&[1][..], info.id(), &[0; 15], &[1], &million].concat();
    let policies =
        [encode_policy(&[&[3, 255, 255]]), encode_policy(&[&[0; 4], &[1], &[0; 32], &million])];
    let heap = record(&mut || {
        says(RevocationList::from_bytes(&list, info), "is cut short");
        for policy in &policies {
            says(binding::decode_policy(policy, info.schema()).map(drop), "is cut short");
        }
    });
    assert!(heap.largest < 10_000);
}

#[test]
fn the_longest_texts_all_shown_still_fit() {
    let names: Vec<String> = (0..15).map(|i| format!("a{i:02}")).collect();
    let show: Vec<&str> = names.iter().map(String::as_str).collect();
    let kinds: Vec<_> = show.iter().map(|&name| (name, Kind::Text)).collect();
    let values: Vec<_> = show.iter().map(|&name| (name, Value::Text("x".repeat(1024)))).collect();
    let issuer = Issuer::from_seed(&[0; 32], Schema::new(&kinds).unwrap());
    let pending = Pending::with_secret(issuer.info(), &[1; 32]);
    let credential = pending.finalize(&issuer.issue(&pending.request(), &values).unwrap()).unwrap();
    let policy = Policy { show: &show, ..BARE };
    let presentation = credential.present(&policy, 0).unwrap();
    let verified = verify_presentation(&presentation, issuer.info(), &policy).unwrap();
    assert_eq!(verified.attributes.len(), 15);
}
