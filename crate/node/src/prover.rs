//! The prover and the verifier, as tasks on Node's thread pool. `crate/prover` is their wasm twin.

use std::panic::{AssertUnwindSafe, catch_unwind};

use napi::bindgen_prelude::{AsyncTask, BufferSlice, Either};
use napi::{Env, Result, Task};
use napi_derive::napi;
use zkdilithium_proof::binding::{self, Terms};
use zkdilithium_proof::{Error, WipingAllocator};

/// Each task keeps its arguments on the heap, so this wipes those too.
#[global_allocator]
static ALLOCATOR: WipingAllocator = WipingAllocator;

type Outcome = std::result::Result<Vec<u8>, Error>;
type Operation = Box<dyn FnOnce(&Terms) -> Outcome + Send>;

/// One call, with copies of its arguments: JavaScript may change its own while the call waits.
pub struct Job {
    /// It is taken when it runs, so its secrets are freed then.
    operation: Option<Operation>,
    audience: Vec<u8>,
    nonce: Vec<u8>,
    rules: Vec<u32>,
    scope: Option<Vec<u8>>,
    limit: u32,
}

impl Job {
    fn start(operation: Operation, terms: Terms) -> AsyncTask<Self> {
        AsyncTask::new(Self {
            operation: Some(operation),
            audience: terms.audience.to_vec(),
            nonce: terms.nonce.to_vec(),
            rules: terms.rules.to_vec(),
            scope: terms.scope.map(<[u8]>::to_vec),
            limit: terms.limit,
        })
    }
}

impl Task for Job {
    type Output = Outcome;
    /// The answer, or the number that `crate/prover` gives the refusal.
    type JsValue = Either<BufferSlice<'static>, u32>;

    fn compute(&mut self) -> Result<Outcome> {
        let Self { operation, audience, nonce, rules, scope, limit } = self;
        let terms = Terms { audience, nonce, rules, scope: scope.as_deref(), limit: *limit };
        // A panic that left this function would abort the process.
        catch_unwind(AssertUnwindSafe(|| operation.take().expect("a task runs once")(&terms)))
            .map_err(|_| napi::Error::from_reason("it panicked"))
    }

    fn resolve(&mut self, env: Env, outcome: Outcome) -> Result<Self::JsValue> {
        Ok(match outcome {
            Ok(bytes) => Either::A(BufferSlice::copy_from(&env, bytes)?),
            Err(Error::MalformedPresentation) => Either::B(1),
            Err(Error::InvalidProof | Error::ProofFailed) => Either::B(2),
            Err(_) => Either::B(3),
        })
    }
}

/// Makes a presentation from an encoded credential and 32 fresh bytes.
#[napi]
#[allow(clippy::too_many_arguments, reason = "they are those of the wasm module")]
pub fn present(
    credential: &[u8],
    counter: u32,
    seed: &[u8],
    audience: &[u8],
    nonce: &[u8],
    rules: &[u32],
    scope: Option<&[u8]>,
    limit: u32,
) -> AsyncTask<Job> {
    // As an array, the seed would be copied from stack to stack.
    let (credential, seed) = (credential.to_vec(), seed.to_vec());
    let operation = move |terms: &Terms| {
        let seed = seed.as_array().expect("a seed has 32 bytes");
        binding::present(&credential, terms, counter, seed)
    };
    Job::start(Box::new(operation), Terms { audience, nonce, rules, scope, limit })
}

/// Checks a presentation, and gives its tag and then its shown values.
#[napi]
pub fn verify(
    presentation: &[u8],
    info: &[u8],
    audience: &[u8],
    nonce: &[u8],
    rules: &[u32],
    scope: Option<&[u8]>,
    limit: u32,
) -> AsyncTask<Job> {
    let (presentation, info) = (presentation.to_vec(), info.to_vec());
    let operation = move |terms: &Terms| binding::verify(&presentation, &info, terms);
    Job::start(Box::new(operation), Terms { audience, nonce, rules, scope, limit })
}

/// The instruction set that the prover uses.
#[napi]
pub fn prover_backend() -> &'static str {
    binding::backend()
}

/// Makes the prover run as on a processor without AVX2, in the whole process. It is for tests.
#[napi]
pub fn avoid_avx2(avoid: bool) {
    binding::avoid_avx2(avoid);
}
