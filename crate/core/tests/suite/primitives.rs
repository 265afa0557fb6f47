//! `primitives.json`, bottom up: fix the first test that fails.

use std::sync::LazyLock;

use serde_json::Value;
use zkdilithium::Backend;
use zkdilithium::internals::{self, FIELD, MASK, ROUND_CONSTANTS, SMALL};
use zkdilithium_model::{centered, encode::pack};

use crate::support::*;

static FILE: LazyLock<Value> = LazyLock::new(|| vectors!("primitives"));

fn cases(name: &str) -> impl Iterator<Item = (&'static str, &'static Value)> {
    list(&FILE[name]).iter().map(|case| (case["id"].as_str().unwrap(), case))
}

on_each_backend! {
    inverse,
    decompose,
    ntt,
    encodings,
    round_constants,
    permutation,
    absorb,
    expand_a,
    expand_s,
    expand_mask,
    sample_in_ball,
    key_state,
    mu,
    challenge,
    every_list_has_a_test,
}

fn inverse(backend: Backend) {
    for (id, case) in cases("inverse") {
        let expected = numbers(&case["output"]);
        let mut values = [0.0; 1024];
        for (value, x) in values.iter_mut().zip(numbers(&case["input"])) {
            *value = centered(x.into()) as f64;
        }
        internals::inverse(backend, &mut values);
        assert_eq!(canonical(&values)[..expected.len()], expected, "{id}");
    }
}

fn decompose(backend: Backend) {
    for (id, case) in cases("decompose") {
        let input = numbers(&case["input"]);
        let (low, high): (Vec<_>, Vec<_>) = input.iter().map(|&r| internals::decompose(r)).unzip();
        assert_eq!((&low, &high), (&numbers(&case["low"]), &numbers(&case["high"])), "{id}");

        let (mut w, mut w1) = ([0; 1024], [0; 1024]);
        w[..input.len()].copy_from_slice(&input);
        internals::high(backend, &w, &mut w1);
        assert_eq!(w1[..input.len()], high, "{id}");
    }
}

fn ntt(backend: Backend) {
    for (id, case) in cases("ntt") {
        let [input, output] = ["input", "output"].map(|key| interleave(&[numbers(&case[key])]));
        let mut f = input.map(f64::from);
        internals::ntt(backend, &mut f);
        assert_eq!(canonical(&f), output, "{id}");

        let mut f = output.map(|x| centered(x.into()) as f64);
        internals::inverse_ntt(backend, &mut f);
        assert_eq!(canonical(&f), input, "{id}");
    }
}

fn encodings(_: Backend) {
    for (name, packing) in [("packField", FIELD), ("packEta", SMALL), ("packZ", MASK)] {
        for (id, case) in cases(name) {
            let input = interleave(&[numbers(&case["input"])]);
            let output = bytes(&case["output"]).repeat(4);
            let (mut packed, mut unpacked) = (vec![0; output.len()], [0; 1024]);
            packing.pack(&input, &mut packed);
            packing.unpack(&output, &mut unpacked);
            assert_eq!((packed, unpacked), (output, input), "{id}");
        }
    }
    for (id, case) in cases("bytesToField") {
        let mut room = [0; 8];
        let elements = internals::bytes_to_field(&bytes(&case["input"]), &mut room);
        assert_eq!(elements, numbers(&case["output"]), "{id}");
    }
}

fn round_constants(_: Backend) {
    let constants: Vec<i64> = (ROUND_CONSTANTS.iter().flat_map(|round| &round[..35]))
        .map(|&x| (x as i64).rem_euclid(Q.into()))
        .collect();
    for (_, case) in cases("roundConstants") {
        assert_eq!(constants[..35], widen(&numbers(&case["first"])));
        assert_eq!(constants[700..], widen(&numbers(&case["last"])));
        assert_eq!(sha256(&pack(constants.clone(), 24)), case["sha256"]);
    }
}

fn permutation(backend: Backend) {
    for (id, case) in cases("permutation") {
        for (count, lane) in places(backend) {
            let states = in_lane(lane, number_array(&case["input"]), [5; 35]);
            let after = |rounds| internals::rounds(backend, count, &states, 0..rounds)[lane];
            for (round, state) in case["afterRounds"].as_array().into_iter().flatten().enumerate() {
                assert_eq!(after(round + 1), number_array(state), "{id}, round {round}");
            }
            assert_eq!(after(21), number_array(&case["output"]), "{id}, {count} {lane}");
        }
    }
}

fn absorb(backend: Backend) {
    for (id, case) in cases("absorb") {
        let input = numbers(&case["input"]);
        let other = vec![Q - 1; input.len()];
        for (count, lane) in places(backend) {
            let states = in_lane(lane, number_array(&case["state"]), [5; 35]);
            let result = internals::absorb(backend, count, &states, in_lane(lane, &input, &other));
            assert_eq!(result[lane], number_array(&case["output"]), "{id}, {count} {lane}");
        }
    }
}

fn expand_a(backend: Backend) {
    for (id, case) in cases("expandA") {
        let columns = internals::expand_a(backend, &byte_array(&case["rho"])).map(|v| separate(&v));
        for (at, entry) in list(&case["output"]).iter().enumerate() {
            assert_eq!(pack(columns[at % 4][at / 4].clone(), 24), bytes(entry), "{id}, {at}");
        }
    }
}

fn expand_s(backend: Backend) {
    for (id, case) in cases("expandS") {
        let s = internals::expand_s(backend, &byte_array(&case["sigma"]));
        assert_eq!(s, [vector(&case["s1"]), vector(&case["s2"])], "{id}");
    }
}

fn expand_mask(backend: Backend) {
    for (id, case) in cases("expandMask") {
        let kappa = case["kappa"].as_u64().unwrap() as u16;
        let y = internals::expand_mask(backend, &byte_array(&case["rhoPrime"]), kappa);
        assert_eq!(y, vector(&case["output"]), "{id}");
    }
}

fn sample_in_ball(backend: Backend) {
    for (id, case) in cases("sampleInBall") {
        let expected = (!case["output"].is_null()).then(|| number_array(&case["output"]));
        for (count, lane) in places(backend) {
            let c_tildes = in_lane(lane, number_array(&case["cTilde"]), [5; 12]);
            let c = internals::sample_in_ball(backend, count, &c_tildes)[lane];
            assert_eq!(c.map(|c| c.map(i32::from)), expected, "{id}, {count} {lane}");
        }
    }
}

fn key_state(backend: Backend) {
    for (id, case) in cases("keyState") {
        let state = internals::key_state(backend, &byte_array(&case["tr"]));
        assert_eq!(state, number_array(&case["output"]), "{id}");
    }
}

fn mu(backend: Backend) {
    for (id, case) in cases("mu") {
        let mu = internals::mu(backend, &byte_array(&case["tr"]), &bytes(&case["message"]));
        assert_eq!(mu, number_array(&case["output"]), "{id}");
    }
}

fn challenge(backend: Backend) {
    for (id, case) in cases("challenge") {
        for (count, lane) in places(backend) {
            let mus = in_lane(lane, number_array(&case["mu"]), [5; 24]);
            let w1 = in_lane(lane, vector(&case["w1"]), [5; 1024]);
            let c_tilde = internals::challenge(backend, count, &mus, &w1)[lane];
            assert_eq!(c_tilde, number_array(&case["output"]), "{id}, {count} {lane}");
        }
    }
}

fn every_list_has_a_test(_: Backend) {
    let tested = "inverse decompose ntt packField packEta packZ bytesToField roundConstants \
        permutation absorb expandA expandS expandMask sampleInBall keyState mu challenge";
    let count: usize = tested.split(' ').map(|name| cases(name).count()).sum();
    assert_eq!(FILE["numberOfTests"], count);
}
