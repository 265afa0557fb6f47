//! Elements as a proof holds them: 23 bits each, low bits first, and zeros up to a whole byte.

use crate::field::{DEGREE, E, Ext, F, Q};

const BITS: usize = 23;

/// The bytes that `count` elements of Z_q take.
pub const fn packed_length(count: usize) -> usize {
    (BITS * count).div_ceil(8)
}

/// Appends elements.
pub fn pack(elements: impl Iterator<Item = F>, bytes: &mut Vec<u8>) {
    let (mut pending, mut bits) = (0u32, 0);
    for element in elements {
        pending |= element.value() << bits;
        bits += BITS;
        while bits >= 8 {
            bytes.push(pending as u8);
            (pending, bits) = (pending >> 8, bits - 8);
        }
    }
    if bits > 0 {
        bytes.push(pending as u8);
    }
}

/// The `count` elements in `bytes`, unless the length is wrong, an element is not below q, or the
/// padding is not zero. So a proof has one encoding.
pub fn unpack(bytes: &[u8], count: usize) -> Option<Vec<F>> {
    if bytes.len() != packed_length(count) {
        return None;
    }
    // Each element is read as a word, which may reach past the end.
    let padded = [bytes, &[0; 4]].concat();
    let read =
        |bit: usize| u32::from_le_bytes(*padded[bit / 8..].first_chunk().unwrap()) >> (bit % 8);
    let mut largest = 0;
    let elements = (0..count).map(|i| {
        let value = read(BITS * i) & ((1 << BITS) - 1);
        largest = largest.max(value);
        F::new(value)
    });
    let elements = elements.collect();
    (largest < Q && read(BITS * count) == 0).then_some(elements)
}

/// [`unpack`], for elements of the extension.
pub fn unpack_extension(bytes: &[u8], count: usize) -> Option<Vec<E>> {
    let coordinates = unpack(bytes, DEGREE * count)?;
    Some(coordinates.as_chunks().0.iter().copied().map(Ext).collect())
}
