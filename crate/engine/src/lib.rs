//! The operations that the TypeScript API calls, over one shared [`Workspace`].
//!
//! The wasm module and the Node addon both expose just [`Engine::run`], so one TypeScript
//! implementation drives both. `js/engine/engine.ts` is the other side.

#![no_std]

mod abi;
mod workspace;

use zkdilithium::{
    Backend, MU_LENGTH, MessageHasher, Mu, MuHasher, PUBLIC_KEY_LENGTH, Signature, SigningKey,
    VerifyingKey, zk,
};

pub use abi::{Op, Refusal};
pub use workspace::Workspace;

/// Signatures verified together: a multiple of every back end's lanes.
const QUEUE: usize = 4;

#[expect(clippy::large_enum_variant, reason = "there is no heap, and only one value")]
enum Message {
    None,
    ForMu(MuHasher),
    ForSigning(MessageHasher),
}

/// What lasts from one operation to the next, apart from the workspace. None of it is secret.
pub struct Engine {
    message: Message,
    queue: Option<[(Mu, Signature); QUEUE]>,
    queued: usize,
}

impl Engine {
    /// An engine with no message and an empty queue.
    pub const NEW: Self = Self { message: Message::None, queue: None, queued: 0 };

    /// Runs the [`Op`] numbered `op`. Returns its result, or the negative of a [`Refusal`].
    pub fn run(&mut self, w: &mut Workspace, backend: Backend, op: u32, argument: usize) -> i32 {
        let op = Op::from_number(op).ok_or(Refusal::Misuse);
        match op.and_then(|op| self.apply(w, backend, op, argument)) {
            Ok(result) => result as i32,
            Err(refusal) => -(refusal as i32),
        }
    }

    fn apply(
        &mut self,
        w: &mut Workspace,
        backend: Backend,
        op: Op,
        argument: usize,
    ) -> Result<usize, Refusal> {
        let public = w.key.verifying_key();
        match (op, &mut self.message) {
            (Op::WindowSize, _) => return Ok(workspace::WINDOW),
            (Op::PublicSize, _) => return Ok(size_of::<VerifyingKey>()),
            (Op::SecretSize, _) => return Ok(size_of::<SigningKey>() - size_of::<VerifyingKey>()),

            (Op::Generate, _) => w.key.set_seed(w.window.first_chunk().unwrap(), backend),
            (Op::ImportSecret, _) => w.key.set_bytes(w.window.first_chunk().unwrap(), backend)?,
            (Op::ImportPublic, _) => import_public(w, backend)?,
            (Op::ExportSecret, _) => w.key.write_bytes(w.window.first_chunk_mut().unwrap()),
            (Op::ExportPublic, _) => w.put(&public.to_bytes()),

            (Op::BeginMu, message) => *message = Message::ForMu(public.mu_hasher()),
            (Op::BeginSign, message) => *message = Message::ForSigning(w.key.message_hasher()),
            (Op::Update, Message::ForMu(hasher)) => hasher.update(&w.window[..argument]),
            (Op::Update, Message::ForSigning(hasher)) => hasher.update(&w.window[..argument]),
            (Op::Mu, Message::ForMu(hasher)) => w.put(&hasher.finish().to_bytes()),
            (Op::Sign, Message::ForSigning(hasher)) => {
                w.put(w.key.sign_hashed(hasher, (argument == 1).then(|| w.get(0)))?.as_bytes());
            }
            (Op::Update | Op::Mu | Op::Sign, _) => return Err(Refusal::Misuse),
            (Op::SignMu, _) => w.put(w.key.sign_mu(&mu(w)?, Some(w.get(MU_LENGTH)))?.as_bytes()),

            (Op::Enqueue, _) => return self.enqueue(w),
            (Op::VerifyQueue, _) => return self.verify_queue(public),

            (Op::Poseidon, _) => w.put_words(&[&zk::poseidon(&w.words::<{ zk::STATE_LENGTH }>())?]),
            (Op::Commit, _) => {
                let opening = w.words::<{ 2 * zk::OPENING_LENGTH }>();
                let (m, r) = opening.split_at(zk::OPENING_LENGTH);
                w.put(&zk::commit(public, m, r)?.to_bytes());
            }
            (Op::Witness, _) => witness(w)?,
            (Op::HashToField, _) => w.put_words(&[&zk::hash_to_field(&w.window[..argument])]),
        }
        Ok(0)
    }

    #[inline(never)]
    fn enqueue(&mut self, w: &Workspace) -> Result<usize, Refusal> {
        let item = (mu(w)?, signature(w));
        let queue = self.queue.get_or_insert_with(|| core::array::repeat(item.clone()));
        *queue.get_mut(self.queued).ok_or(Refusal::Misuse)? = item;
        self.queued += 1;
        Ok(usize::from(self.queued == QUEUE))
    }

    fn verify_queue(&mut self, key: &VerifyingKey) -> Result<usize, Refusal> {
        let (len, mut verdicts) = (core::mem::take(&mut self.queued), [false; QUEUE]);
        if let Some(queue) = &self.queue {
            key.verify_mu_batch(&queue[..len], &mut verdicts[..len])?;
        }
        Ok(verdicts.iter().rev().fold(0, |bits, &valid| bits << 1 | usize::from(valid)))
    }
}

fn mu(w: &Workspace) -> Result<Mu, Refusal> {
    Ok(Mu::from_bytes(w.get::<MU_LENGTH>(0))?)
}

fn signature(w: &Workspace) -> Signature {
    Signature::from(*w.get(MU_LENGTH))
}

// The functions below hold large values, which would otherwise deepen the stack of every operation.

#[inline(never)]
fn import_public(w: &mut Workspace, backend: Backend) -> Result<(), Refusal> {
    w.set_public(VerifyingKey::from_bytes_with(w.get::<PUBLIC_KEY_LENGTH>(0), backend)?);
    Ok(())
}

#[inline(never)]
fn witness(w: &mut Workspace) -> Result<(), Refusal> {
    let witness = zk::witness(w.key.verifying_key(), &signature(w), &mu(w)?)?;
    w.put_words(&[
        witness.a.as_flattened().as_flattened(),
        witness.t.as_flattened(),
        witness.z.as_flattened(),
        &witness.key_state,
        &witness.c_tilde,
        witness.w.as_flattened(),
        witness.qw.as_flattened(),
    ]);
    Ok(())
}
