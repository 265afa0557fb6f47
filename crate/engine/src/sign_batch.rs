//! The operations that sign many messages at once.

use zkdilithium::{MU_LENGTH, MessageHasher, RND_LENGTH, SIGNATURE_LENGTH, SigningKey, ToSign};

use crate::abi::Refusal;
use crate::window::{self, Inputs, Window};

/// The most messages in one operation: as many as the window holds, with their signatures.
pub const MOST: usize = 13;

const DIGEST_LENGTH: usize = 64;
const LONGEST_ITEM: usize = MU_LENGTH + 1 + DIGEST_LENGTH + 1 + RND_LENGTH;
const _: () = assert!(MOST * (SIGNATURE_LENGTH + LONGEST_ITEM) <= window::LENGTH);

#[inline(never)]
pub fn mu_and_digest(
    window: &mut Window,
    key: &SigningKey,
    hasher: &MessageHasher,
) -> Result<usize, Refusal> {
    let (mu, digest) = hasher.finish(key.verifying_key())?;
    let digest: &[u8] = digest.as_ref().map_or(&[], |digest| digest);
    window.put(&mu.to_bytes());
    window.0[MU_LENGTH..][..digest.len()].copy_from_slice(digest);
    Ok(MU_LENGTH + digest.len())
}

/// Signatures are written while later items are still to be read. So the items first move to just
/// past the signatures, and are wiped there: JavaScript wipes only as far as the output goes.
#[inline(never)]
pub fn sign(window: &mut Window, key: &SigningKey, count: usize) -> Result<usize, Refusal> {
    if count > MOST {
        return Err(Refusal::Misuse);
    }
    let mut inputs = window.inputs();
    for _ in 0..count {
        next_item(&mut inputs)?;
    }
    let (input_length, output_length) = (window::LENGTH - inputs.0.len(), count * SIGNATURE_LENGTH);

    let (signatures, rest) = window.0.split_at_mut(output_length);
    let items = &mut rest[..input_length];
    items.copy_from_slice(&signatures[..input_length]);
    let item = |index: usize| {
        let mut inputs = Inputs(items);
        let item = core::iter::repeat_with(|| next_item(&mut inputs)).nth(index);
        item.and_then(Result::ok).expect("every item has been read once")
    };
    let outcome = key.sign_each(count, &item, &mut |index, signature| {
        signatures[index * SIGNATURE_LENGTH..][..SIGNATURE_LENGTH]
            .copy_from_slice(signature.as_bytes());
    });
    items.fill(0);
    Ok(outcome.map(|()| output_length)?)
}

#[inline(never)]
fn next_item<'a>(inputs: &mut Inputs<'a>) -> Result<ToSign<'a>, Refusal> {
    Ok(ToSign { mu: inputs.mu()?, digest: inputs.optional()?.copied(), rnd: inputs.optional()? })
}
