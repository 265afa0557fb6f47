//! Encodings, a bit at a time.

/// Packs each value into `bits` bits.
pub fn pack(values: impl IntoIterator<Item = i64>, bits: usize) -> Vec<u8> {
    let stream: Vec<u8> =
        values.into_iter().flat_map(|x| (0..bits).map(move |i| (x >> i & 1) as u8)).collect();
    stream.chunks(8).map(|byte| byte.iter().rev().fold(0, |all, bit| 2 * all + bit)).collect()
}

/// Reads values of `bits` bits.
pub fn unpack(bytes: &[u8], bits: usize) -> Vec<i64> {
    let stream: Vec<i64> =
        bytes.iter().flat_map(|x| (0..8).map(move |i| i64::from(x >> i & 1))).collect();
    stream.chunks(bits).map(|value| value.iter().rev().fold(0, |all, bit| 2 * all + bit)).collect()
}

/// `BytesToField`.
pub fn bytes_to_field(bytes: &[u8]) -> Vec<i64> {
    let digit = |byte: Option<&u8>| byte.map_or(0, |&x| i64::from(x) + 1);
    bytes.chunks(2).map(|pair| digit(pair.first()) + 257 * digit(pair.get(1))).collect()
}
