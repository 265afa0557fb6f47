//! `tokens.json`: commitments and witnesses.

use zkdilithium::{Backend, Error, SigningKey, internals, zk};
use zkdilithium_model::encode::pack;

use crate::support::*;

on_each_backend! {
    commitments_and_witnesses,
    poseidon,
    bad_lists_are_refused,
}

fn commitments_and_witnesses(backend: Backend) {
    for case in list(&vectors!("tokens")["tests"]) {
        let issuer = SigningKey::from_seed_with(&byte_array(&case["seed"]), backend);
        let key = issuer.verifying_key();
        // `commit` and `witness` run on their key's back end.
        assert_eq!(key.backend(), backend);
        let m = zk::hash_to_field(&[b"zkdilithium token m", &bytes(&case["token"])[..98]].concat());
        let r = zk::hash_to_field(&[b"zkdilithium token r", &bytes(&case["blind"])[..]].concat());
        assert_eq!(widen(&m), widen(&numbers(&case["m"])));
        assert_eq!(widen(&r), widen(&numbers(&case["r"])));

        let mu = zk::commit(key, &m, &r).unwrap();
        assert_eq!(mu.to_bytes(), byte_array(&case["mu"]));
        let signature = issuer.sign_mu(&mu, None).unwrap();
        assert_eq!(*signature.as_bytes(), byte_array(&case["response"]));

        let witness = zk::witness(key, &signature, &mu).unwrap();
        for (name, values) in [
            ("a", witness.a.as_flattened().as_flattened()),
            ("t", witness.t.as_flattened()),
            ("z", witness.z.as_flattened()),
            ("keyState", &witness.key_state),
            ("cTilde", &witness.c_tilde),
            ("w", witness.w.as_flattened()),
            ("qw", witness.qw.as_flattened()),
        ] {
            assert_eq!(sha256(&pack(widen(values), 24)), case["witnessSha256"][name], "{name}");
        }
        let other = zk::commit(key, &r, &m).unwrap();
        assert_eq!(zk::witness(key, &signature, &other), Err(Error::InvalidSignature));
    }
}

fn poseidon(backend: Backend) {
    for case in list(&vectors!("primitives")["permutation"]) {
        let [input, output] =
            ["input", "output"].map(|key| number_array::<35>(&case[key]).map(|x| x as u32));
        assert_eq!(internals::poseidon(backend, &input), Ok(output));
        assert_eq!(zk::poseidon(&input), Ok(output));
    }
}

fn bad_lists_are_refused(backend: Backend) {
    let key = SigningKey::from_seed_with(&[1; 32], backend);
    let permute = |state: &[u32]| internals::poseidon(backend, state);
    let commit = |m: &[u32], r: &[u32]| zk::commit(key.verifying_key(), m, r).unwrap_err();
    assert_eq!(commit(&[0; 11], &[0; 13]), Error::Length { name: "m", expected: 12, actual: 11 });
    assert_eq!(commit(&[0; 12], &[0; 13]), Error::Length { name: "r", expected: 12, actual: 13 });
    for outside in [zk::MODULUS, 1 << 31, u32::MAX] {
        assert_eq!(commit(&[outside; 12], &[0; 12]), Error::OutsideField { name: "m" });
        assert_eq!(commit(&[0; 12], &[outside; 12]), Error::OutsideField { name: "r" });
        assert_eq!(permute(&[outside; 35]), Err(Error::OutsideField { name: "state" }));
    }
    assert_eq!(permute(&[]), Err(Error::Length { name: "state", expected: 35, actual: 0 }));
}
