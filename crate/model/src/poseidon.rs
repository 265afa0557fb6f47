//! Poseidon, with one exponentiation for each element and the matrix written out.

use std::iter::repeat_with;
use std::sync::LazyLock;

use crate::{Q, inverse};

/// The 735 round constants.
pub static CONSTANTS: LazyLock<Vec<i64>> = LazyLock::new(|| {
    let mut s: u128 =
        ((1 << 30) - 1) + (21 << 40) + (35 << 50) + (24 << 62) + (2 << 74) + (1 << 78);
    let mut steps = repeat_with(|| {
        let b = [17, 28, 41, 56, 66, 79].iter().fold(0, |b, i| b ^ (s >> i & 1));
        s = (2 * s + b) % (1 << 80);
        b as i64
    })
    .skip(160);
    let mut kept = repeat_with(|| (steps.next().unwrap(), steps.next().unwrap()))
        .filter_map(|(first, second)| (first == 1).then_some(second));
    repeat_with(|| kept.by_ref().take(23).fold(0, |value, bit| 2 * value + bit))
        .filter(|&value| value < Q)
        .take(735)
        .collect()
});

static FRACTIONS: LazyLock<Vec<i64>> = LazyLock::new(|| (1..70).map(inverse).collect());

/// Round `r`.
pub fn round(state: &[i64], r: usize) -> Vec<i64> {
    let s: Vec<i64> = (0..35).map(|i| inverse((state[i] + CONSTANTS[35 * r + i]) % Q)).collect();
    (0..35).map(|i| (0..35).map(|j| s[j] * FRACTIONS[i + j]).sum::<i64>() % Q).collect()
}

/// The permutation.
pub fn permute(state: &[i64]) -> Vec<i64> {
    (0..21).fold(state.to_vec(), |state, r| round(&state, r))
}

/// `Absorb(state, list)`.
pub fn absorb(state: &[i64], list: &[i64]) -> Vec<i64> {
    list.chunks(24).fold(state.to_vec(), |mut state, block| {
        for (s, x) in state.iter_mut().zip(block) {
            *s = (*s + x) % Q;
        }
        permute(&state)
    })
}
