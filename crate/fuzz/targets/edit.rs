//! Random bytes are never near a valid key or signature, so the fuzzer edits valid ones.

/// Bytes to XOR in, each with its place, and a change of length.
pub type Edit = (Vec<(u16, u8)>, Option<i8>);

pub fn apply((changes, growth): &Edit, original: &[u8]) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for &(at, change) in changes {
        bytes[usize::from(at) % original.len()] ^= change;
    }
    bytes.resize(bytes.len().saturating_add_signed(growth.unwrap_or(0).into()), 0);
    bytes
}
