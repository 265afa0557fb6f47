//! Byte encodings. Bits are packed least significant first, one polynomial after another.
//!
//! Decoders return raw values; their callers check the range.

use crate::kernel::ntt::Interleaved;
use crate::params::{ETA, FIELD_BYTES, GAMMA1, N, Q, RANK};

/// How a coefficient `c` is stored: `offset + sign·c`, in `bits` bits.
#[derive(Clone, Copy, PartialEq)]
pub struct Packing {
    bits: u32,
    offset: i32,
    sign: i32,
}

/// `PackField`, for `0..q`.
pub const FIELD: Packing = Packing { bits: 24, offset: 0, sign: 1 };
/// `PackEta`, for `−η..=η`.
pub const SMALL: Packing = Packing { bits: 3, offset: ETA, sign: -1 };
/// `PackZ`, for `1−γ1..=γ1`.
pub const MASK: Packing = Packing { bits: 18, offset: GAMMA1, sign: -1 };

/// The four polynomials' bytes, each with room to read or write a whole word at its end.
pub type Rows = [[u8; N * FIELD_BYTES + 8]; RANK];

impl Packing {
    /// Bytes in one polynomial.
    const fn poly_bytes(self) -> usize {
        self.bits as usize * (N >> 3)
    }

    /// The byte and the bit at which coefficient `n` starts.
    #[inline(always)]
    fn position(self, n: usize) -> (usize, u32) {
        // No packing has more than 24 bits. Saying so lets the compiler drop the bounds checks.
        let bit = n * self.bits.min(24) as usize;
        (bit >> 3, bit as u32 & 7)
    }

    /// Writes `v` to `out`, which has exactly its packed length.
    #[inline(never)]
    pub fn pack(self, v: &Interleaved<i32>, out: &mut [u8]) {
        let mut rows: Rows = [[0; _]; _];
        match self {
            FIELD => FIELD.pack_in_words::<1>(v, &mut rows),
            SMALL => SMALL.pack_in_words::<8>(v, &mut rows),
            _ => self.pack_in_bits(v, &mut rows),
        }
        let len = self.poly_bytes();
        for (i, row) in rows.iter().enumerate() {
            out[i * len..][..len].copy_from_slice(&row[..len]);
        }
    }

    #[inline(always)]
    fn stored(self, coefficient: i32) -> u32 {
        let value = (self.offset + self.sign * coefficient).cast_unsigned();
        debug_assert!(value >> self.bits == 0);
        value
    }

    /// The quick way, for a packing in which `COUNT` coefficients fill exactly three bytes.
    #[inline(always)]
    fn pack_in_words<const COUNT: usize>(self, v: &Interleaved<i32>, rows: &mut Rows) {
        for (n, group) in v.as_chunks::<RANK>().0.as_chunks::<COUNT>().0.iter().enumerate() {
            let mut words = [0; RANK];
            for coefficients in group.iter().rev() {
                for (word, &coefficient) in words.iter_mut().zip(coefficients) {
                    *word = (*word << self.bits) + self.stored(coefficient);
                }
            }
            for (row, word) in rows.iter_mut().zip(words) {
                *row[3 * n..].first_chunk_mut().unwrap() = word.to_le_bytes();
            }
        }
    }

    /// The general way: bits that do not fill a byte wait in `pending` for the next coefficient.
    #[inline(always)]
    fn pack_in_bits(self, v: &Interleaved<i32>, rows: &mut Rows) {
        let mut pending = [0; RANK];
        for (n, coefficients) in v.as_chunks::<RANK>().0.iter().enumerate() {
            let (at, shift) = self.position(n);
            for i in 0..RANK {
                pending[i] |= self.stored(coefficients[i]) << shift;
                *rows[i][at..].first_chunk_mut().unwrap() = pending[i].to_le_bytes();
                pending[i] >>= (shift + self.bits) & !7;
            }
        }
    }

    /// Reads `out` from `bytes`, which has exactly its packed length.
    #[inline(never)]
    pub fn unpack(self, bytes: &[u8], out: &mut Interleaved<i32>) {
        let (mut rows, len): (Rows, _) = ([[0; _]; _], self.poly_bytes());
        for (i, row) in rows.iter_mut().enumerate() {
            row[..len].copy_from_slice(&bytes[i * len..][..len]);
        }
        self.unpack_rows(&rows, out);
    }

    /// Reads `out` from the start of each row. Coefficient `n` starts at the same bit in all four
    /// rows, so the compiler can shift and mask the four as one vector.
    #[inline(always)]
    pub fn unpack_rows(self, rows: &Rows, out: &mut Interleaved<i32>) {
        let mask = (1 << self.bits) - 1;
        for (n, coefficients) in out.as_chunks_mut::<RANK>().0.iter_mut().enumerate() {
            let (at, shift) = self.position(n);
            for (coefficient, row) in coefficients.iter_mut().zip(rows) {
                let word = i32::from_le_bytes(*row[at..].first_chunk().unwrap());
                *coefficient = self.sign * ((word >> shift & mask) - self.offset);
            }
        }
    }
}

/// `PackField` of a short list.
pub fn pack_elements(elements: &[i32], out: &mut [u8]) {
    for (bytes, element) in out.as_chunks_mut::<FIELD_BYTES>().0.iter_mut().zip(elements) {
        bytes.copy_from_slice(&element.to_le_bytes()[..FIELD_BYTES]);
    }
}

/// The raw 24-bit values of a short list.
pub fn unpack_elements<const LEN: usize>(bytes: &[u8]) -> [i32; LEN] {
    let mut elements = [0; LEN];
    for (element, &[a, b, c]) in elements.iter_mut().zip(bytes.as_chunks().0) {
        *element = i32::from_le_bytes([a, b, c, 0]);
    }
    elements
}

/// Whether every raw value is below q. It reads them all, whatever it finds.
pub fn in_field(values: &[i32]) -> bool {
    values.iter().fold(0, |excess, x| excess | (Q - 1 - x)) >= 0
}

/// `BytesToField`: writes an element for each two bytes, and returns the part of `out` in use.
#[inline(never)]
pub fn bytes_to_field<'a>(bytes: &[u8], out: &'a mut [i32]) -> &'a [i32] {
    let out = &mut out[..(bytes.len() + 1) >> 1];
    let (pairs, odd) = bytes.as_chunks();
    for (element, &[x, y]) in out.iter_mut().zip(pairs) {
        *element = i32::from(x) + 1 + 257 * (i32::from(y) + 1);
    }
    if let &[x] = odd {
        out[pairs.len()] = i32::from(x) + 1;
    }
    out
}
