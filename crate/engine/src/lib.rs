//! The operations that the TypeScript API calls, over one shared [`Workspace`].
//!
//! The wasm module and the Node addon both expose just [`run`], so one TypeScript implementation
//! drives both. `js/engine/` is the other side. Nothing here keeps any state: the result of an
//! operation depends on the workspace alone.

#![no_std]

mod abi;
mod sign_batch;
mod window;
mod workspace;

use zkdilithium::{Backend, Context, PUBLIC_KEY_LENGTH, SECRET_KEY_LENGTH, VerifyingKey, zk};

pub use abi::{Op, Part, Refusal};
use workspace::Hasher;
pub use workspace::Workspace;

/// Signatures verified together: a multiple of every back end's lanes.
const BATCH: usize = 4;

/// Runs the [`Op`] numbered `op`. Returns its result, or the negative of a [`Refusal`].
pub fn run(w: &mut Workspace, backend: Backend, op: u32, argument: usize) -> i32 {
    match Op::from_number(op as usize).and_then(|op| apply(w, backend, op, argument)) {
        Ok(result) => result as i32,
        Err(refusal) => -(refusal as i32),
    }
}

fn apply(w: &mut Workspace, backend: Backend, op: Op, argument: usize) -> Result<usize, Refusal> {
    let Workspace { window, key, hasher } = w;
    let mut inputs = window.inputs();
    match (op, hasher) {
        (Op::PartStart, _) => return Ok(Workspace::place_of(Part::from_number(argument)?).start),
        (Op::PartEnd, _) => return Ok(Workspace::place_of(Part::from_number(argument)?).end),
        (Op::BatchSize, _) => return Ok(BATCH),
        (Op::SignBatchSize, _) => return Ok(sign_batch::MOST),

        (Op::Generate, _) => key.set_seed(inputs.bytes(), backend),
        (Op::ImportSecret, _) => key.set_bytes(inputs.bytes(), backend)?,
        (Op::ImportPublic, _) => import_public(w, backend)?,
        (Op::ExportSecret, _) => {
            key.write_bytes(window.0.first_chunk_mut().unwrap());
            return Ok(SECRET_KEY_LENGTH);
        }
        (Op::ExportPublic, _) => return Ok(window.put(&key.verifying_key().to_bytes())),

        (Op::BeginMu, hasher) => {
            let context = Context::new(&window.0[..argument])?;
            *hasher = Hasher::ForMu(key.verifying_key().mu_hasher_in(context));
        }
        (Op::BeginSign, hasher) => {
            let context = Context::new(&window.0[..argument])?;
            *hasher = Hasher::ForSigning(key.message_hasher_in(context));
        }
        (Op::BeginShake, hasher) => *hasher = Hasher::Shake(zk::Shake::default()),
        (Op::Update, Hasher::ForMu(hasher)) => hasher.update(&window.0[..argument]),
        (Op::Update, Hasher::ForSigning(hasher)) => hasher.update(&window.0[..argument]),
        (Op::Update, Hasher::Shake(hasher)) => hasher.update(&window.0[..argument]),
        (Op::Mu, Hasher::ForMu(hasher)) => return Ok(window.put(&hasher.finish().to_bytes())),
        (Op::Sign, Hasher::ForSigning(hasher)) => {
            let signature = key.sign_hashed(hasher, (argument != 0).then(|| inputs.bytes()))?;
            return Ok(window.put(signature.as_bytes()));
        }
        (Op::MuAndDigest, Hasher::ForSigning(hasher)) => {
            return sign_batch::mu_and_digest(window, key, hasher);
        }
        (Op::ShakeBytes, Hasher::Shake(hasher)) => {
            return secretly::<SMALL>(|| Ok(window.put(&hasher.bytes())));
        }
        (Op::ShakeElements, Hasher::Shake(hasher)) => {
            return secretly::<SMALL>(|| Ok(window.put_words(&[&hasher.elements()])));
        }
        (
            Op::Update | Op::Mu | Op::Sign | Op::MuAndDigest | Op::ShakeBytes | Op::ShakeElements,
            _,
        ) => {
            return Err(Refusal::Misuse);
        }

        (Op::SignMu, _) => {
            let signature = key.sign_mu(&inputs.mu()?, (argument != 0).then(|| inputs.bytes()))?;
            return Ok(window.put(signature.as_bytes()));
        }
        (Op::SignBatch, _) => return sign_batch::sign(window, key, argument),
        (Op::Verify, _) => return verify(w, argument),
        (Op::Poseidon, _) => return secretly::<SMALL>(|| poseidon(w)),
        (Op::Commit, _) => return secretly::<SMALL>(|| commit(w, argument)),
        (Op::Witness, _) => return secretly::<LARGE>(|| witness(w)),
    }
    Ok(0)
}

/// Bytes of stack that cover the frame of a function whose values are a few dozen words.
const SMALL: usize = 4 << 10;
/// The same for [`witness`], which may hold its result twice.
const LARGE: usize = 2 * size_of::<zk::Witness>() + 2 * SMALL;

/// Runs an operation whose output is secret, then clears the `DEPTH` bytes of stack in which it
/// held that output. The core clears the stack below that, but cannot clear a value that it returns.
#[inline(always)]
fn secretly<const DEPTH: usize>(
    operation: impl FnOnce() -> Result<usize, Refusal>,
) -> Result<usize, Refusal> {
    #[inline(never)]
    fn below<R>(operation: impl FnOnce() -> R) -> R {
        operation()
    }
    let result = below(operation);
    zeroize::zeroize_stack::<DEPTH>();
    result
}

fn poseidon(w: &mut Workspace) -> Result<usize, Refusal> {
    let state = zk::poseidon(w.window.words(zk::STATE_LENGTH))?;
    Ok(w.window.put_words(&[&state]))
}

fn commit(w: &mut Workspace, count: usize) -> Result<usize, Refusal> {
    let mu = zk::commit_to(w.key.verifying_key(), w.window.words(count))?;
    Ok(w.window.put(&mu.to_bytes()))
}

fn witness(w: &mut Workspace) -> Result<usize, Refusal> {
    let (mu, signature) = w.window.inputs().signed_mu()?;
    let witness = zk::witness(w.key.verifying_key(), &signature, &mu);
    let witness = witness.as_ref().map_err(|&error| error)?;
    Ok(w.window.put_words(&[
        witness.a.as_flattened().as_flattened(),
        witness.t.as_flattened(),
        witness.z.as_flattened(),
        &witness.key_state,
        &witness.c_tilde,
        witness.w.as_flattened(),
        witness.qw.as_flattened(),
    ]))
}

// The functions below hold large values, which would otherwise deepen the stack of every operation.

#[inline(never)]
fn import_public(w: &mut Workspace, backend: Backend) -> Result<(), Refusal> {
    let bytes = w.window.inputs().bytes::<PUBLIC_KEY_LENGTH>();
    w.set_public(VerifyingKey::from_bytes_with(bytes, backend)?);
    Ok(())
}

#[inline(never)]
fn verify(w: &Workspace, count: usize) -> Result<usize, Refusal> {
    let mut inputs = w.window.inputs();
    let mut items: [_; BATCH] = core::array::repeat(inputs.signed_mu()?);
    for item in &mut items[1..count] {
        *item = inputs.signed_mu()?;
    }
    let mut verdicts = [false; BATCH];
    w.key.verifying_key().verify_mu_batch(&items[..count], &mut verdicts[..count])?;
    Ok(verdicts.iter().rev().fold(0, |bits, &valid| bits << 1 | usize::from(valid)))
}
