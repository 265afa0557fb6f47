//! Keyed BLAKE3 of several short messages at once.

use blake3::platform::{Platform, words_from_le_bytes_32};

/// A hash value, or a key.
pub type Digest = [u8; 32];

/// How many messages the widest vectors hash at once.
pub const BATCH: usize = 16;

/// `blake3::keyed_hash` of each message. `LEN` is a whole number of blocks within one chunk.
///
/// The library's stable interface takes one message at a time. This one is not stable, so the
/// version is pinned, and a test compares the two.
pub fn hash_each<const LEN: usize>(key: &Digest, messages: &[[u8; LEN]], digests: &mut [Digest]) {
    const CHUNK_START: u8 = 1;
    const CHUNK_END: u8 = 2;
    const ROOT: u8 = 8;
    const KEYED_HASH: u8 = 16;
    const { assert!(LEN > 0 && LEN <= blake3::CHUNK_LEN && LEN.is_multiple_of(blake3::BLOCK_LEN)) };
    assert_eq!(messages.len(), digests.len());

    let (platform, key) = (Platform::detect(), words_from_le_bytes_32(key));
    for (messages, digests) in messages.chunks(BATCH).zip(digests.chunks_mut(BATCH)) {
        let inputs: [_; BATCH] = core::array::from_fn(|i| &messages[i.min(messages.len() - 1)]);
        platform.hash_many(
            &inputs[..messages.len()],
            &key,
            0,
            blake3::IncrementCounter::No,
            KEYED_HASH,
            CHUNK_START,
            CHUNK_END | ROOT,
            digests.as_flattened_mut(),
        );
    }
}
