//! Reading the vectors, and converting between their shapes and the crate's.

use serde_json::Value;
use sha2::{Digest, Sha256};
use zkdilithium::Backend;
use zkdilithium::internals::{self, PerLane, Vector};

pub const Q: i32 = 7_340_033;

/// Parses a file of `vectors/`. It is compiled in, because wasm has no files.
macro_rules! vectors {
    ($name:literal) => {
        include_str!(concat!("../../../../vectors/", $name, ".json"))
            .parse::<serde_json::Value>()
            .unwrap()
    };
}
pub(crate) use vectors;

/// A list that must not be empty, so that no loop over it passes by doing nothing.
pub fn list(value: &Value) -> &[Value] {
    let list = value.as_array().unwrap();
    assert!(!list.is_empty());
    list
}

pub fn bytes(value: &Value) -> Vec<u8> {
    hex::decode(value.as_str().unwrap()).unwrap()
}

pub fn byte_array<const LEN: usize>(value: &Value) -> [u8; LEN] {
    bytes(value).try_into().unwrap()
}

pub fn numbers(value: &Value) -> Vec<i32> {
    value.as_array().unwrap().iter().map(|x| x.as_i64().unwrap() as i32).collect()
}

pub fn number_array<const LEN: usize>(value: &Value) -> [i32; LEN] {
    numbers(value).try_into().unwrap()
}

pub fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

pub fn widen<T: Copy + Into<i64>>(values: &[T]) -> Vec<i64> {
    values.iter().map(|&x| x.into()).collect()
}

/// Interleaves four polynomials, or four copies of one.
pub fn interleave<T: Copy + Into<i64>>(polys: &[Vec<T>]) -> Vector {
    std::array::from_fn(|at| polys[at % 4 % polys.len()][at / 4].into() as i32)
}

/// A vector given as a list of four polynomials.
pub fn vector(value: &Value) -> Vector {
    interleave(&list(value).iter().map(numbers).collect::<Vec<_>>())
}

pub fn separate(v: &Vector) -> Vec<Vec<i64>> {
    (0..4).map(|i| v.iter().skip(i).step_by(4).map(|&x| x.into()).collect()).collect()
}

/// Exact integers as elements of `0..q`.
pub fn canonical(values: &[f64; 1024]) -> Vector {
    values.map(|x| {
        assert_eq!(x, x.trunc());
        (x as i64).rem_euclid(Q.into()) as i32
    })
}

/// Each number of states that has a layout of its own.
pub fn counts(backend: Backend) -> impl Iterator<Item = usize> {
    [1, 2, 4].into_iter().filter(move |&count| {
        count == 1 || count == internals::most_states(backend) || backend.is_integer()
    })
}

/// Every place that a state can have: `(count, lane)`.
pub fn places(backend: Backend) -> impl Iterator<Item = (usize, usize)> {
    counts(backend).flat_map(|count| (0..count).map(move |lane| (count, lane)))
}

/// `item` in one lane and `other` in the rest, so that a mix-up of lanes shows.
pub fn in_lane<T: Copy>(lane: usize, item: T, other: T) -> PerLane<T> {
    std::array::from_fn(|i| if i == lane { item } else { other })
}
