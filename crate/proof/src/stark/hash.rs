//! BLAKE3, for the Merkle trees and the transcript.
//!
//! The library hashes several messages side by side only where they end on a block. So leaves and
//! transcripts are padded to one, with a byte 0x80 and then zeros, which no two messages share.

use p3_blake3::Blake3;
use p3_field::PrimeField32;
use p3_symmetric::{CryptographicHasher, PseudoCompressionFunction};

use crate::field::F;

/// A hash value.
pub type Digest = [u8; 32];

/// Messages that Plonky3 should hand over at a time.
const BATCH: usize = 16;

/// Hashes a message of `len` bytes for each digest. `write(i, bytes)` gives message `i`.
#[inline(always)]
fn hash_padded(len: usize, digests: &mut [Digest], write: impl Fn(usize, &mut [u8])) {
    let padded = (len + 1).next_multiple_of(blake3::BLOCK_LEN);
    let mut messages = vec![0; padded * digests.len()];
    for (i, message) in messages.chunks_exact_mut(padded).enumerate() {
        write(i, &mut message[..len]);
        message[len] = 0x80;
    }
    match digests {
        [digest] => *digest = blake3::hash(&messages).into(),
        _ => Blake3.hash_many(&messages, digests),
    }
}

/// The trait's other methods, from its `hash_many`.
macro_rules! by_batches {
    ($item:ty, $batch:expr) => {
        const LANES: usize = $batch;

        fn hash_iter<I: IntoIterator<Item = $item>>(&self, input: I) -> Digest {
            self.hash_slice(&input.into_iter().collect::<Vec<_>>())
        }

        fn hash_iter_slices<'a, I: IntoIterator<Item = &'a [$item]>>(&self, input: I) -> Digest {
            self.hash_slice(&input.into_iter().collect::<Vec<_>>().concat())
        }

        fn hash_slice(&self, input: &[$item]) -> Digest {
            let mut digest = [Digest::default()];
            self.hash_many(input, &mut digest);
            digest[0]
        }
    };
}

/// Hashes the transcript, and the candidates while grinding.
#[derive(Clone, Copy)]
pub struct TranscriptHash;

impl CryptographicHasher<u8, Digest> for TranscriptHash {
    by_batches!(u8, 8 * BATCH);

    fn hash_many(&self, input: &[u8], digests: &mut [Digest]) {
        let len = input.len().checked_div(digests.len()).unwrap_or(0);
        hash_padded(len, digests, |i, message| message.copy_from_slice(&input[i * len..][..len]));
    }
}

/// Hashes a row of elements, at three bytes for each. All the rows of one tree have one length.
#[derive(Clone, Copy)]
pub struct LeafHash;

impl CryptographicHasher<F, Digest> for LeafHash {
    by_batches!(F, BATCH);

    fn hash_many(&self, input: &[F], digests: &mut [Digest]) {
        let len = input.len().checked_div(digests.len()).unwrap_or(0);
        let words = len - len / 4;
        hash_padded(4 * words, digests, |i, message| squeeze(&input[i * len..][..len], message));
    }
}

/// An element leaves the top byte of its word free. The row's last quarter goes into those bytes
/// of its first three quarters, which takes no shuffle.
#[inline(always)]
fn squeeze(row: &[F], message: &mut [u8]) {
    let quarter = row.len() / 4;
    let (hosts, guests) = row.split_at(row.len() - quarter);
    let words = message.as_chunks_mut::<4>().0;
    for byte in 0..3 {
        let places = words[byte * quarter..].iter_mut().zip(&hosts[byte * quarter..]);
        for ((word, host), guest) in places.zip(guests) {
            *word =
                (host.to_unique_u32() | guest.to_unique_u32() >> (8 * byte) << 24).to_le_bytes();
        }
    }
    for (word, host) in words[3 * quarter..].iter_mut().zip(&hosts[3 * quarter..]) {
        *word = host.to_unique_u32().to_le_bytes();
    }
}

/// Hashes two children into their parent. The verifier knows each tree's depth.
#[derive(Clone, Copy)]
pub struct NodeHash;

impl PseudoCompressionFunction<Digest, 2> for NodeHash {
    const LANES: usize = BATCH;

    fn compress(&self, children: [Digest; 2]) -> Digest {
        blake3::hash(children.as_flattened()).into()
    }

    fn compress_many(&self, children: &[[Digest; 2]], parents: &mut [Digest]) {
        Blake3.hash_many(children.as_flattened().as_flattened(), parents);
    }
}
