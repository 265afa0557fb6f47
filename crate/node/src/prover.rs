//! The prover and the verifier, as tasks on Node's thread pool. `crate/prover` is their wasm twin.

use std::panic::{AssertUnwindSafe, catch_unwind};

use napi::bindgen_prelude::{AsyncTask, BufferSlice, Either};
use napi::{Env, Result, Task};
use napi_derive::napi;
use zkdilithium_proof::Error;
use zkdilithium_proof::binding::{self, Zeroizing};

type Outcome = std::result::Result<Vec<u8>, Error>;

/// One call, with copies of its arguments: JavaScript may change its own while the call waits.
/// The operation is taken when it runs, so its secrets are wiped then.
pub struct Job(Option<Box<dyn FnOnce() -> Outcome + Send>>);

impl Job {
    fn start(operation: impl FnOnce() -> Outcome + Send + 'static) -> AsyncTask<Self> {
        AsyncTask::new(Self(Some(Box::new(operation))))
    }
}

impl Task for Job {
    type Output = Outcome;
    /// The answer, or the number that `crate/prover` gives the refusal.
    type JsValue = Either<BufferSlice<'static>, u32>;

    fn compute(&mut self) -> Result<Outcome> {
        // A panic that left this function would abort the process.
        catch_unwind(AssertUnwindSafe(|| self.0.take().expect("a task runs once")()))
            .map_err(|_| napi::Error::from_reason("it panicked"))
    }

    fn resolve(&mut self, env: Env, outcome: Outcome) -> Result<Self::JsValue> {
        Ok(match outcome {
            Ok(bytes) => Either::A(BufferSlice::copy_from(&env, bytes)?),
            Err(Error::MalformedPresentation) => Either::B(1),
            Err(Error::InvalidProof | Error::ProofFailed) => Either::B(2),
            Err(Error::UnsupportedFormat) => Either::B(4),
            Err(_) => Either::B(3),
        })
    }
}

/// A proof has 10 MiB in several blocks. If glibc gave those back each time, page faults would add
/// a third to the next proof. It keeps up to twice the largest block that was ever freed, so one is
/// freed here, without being touched.
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(8 << 20)));
}

/// Makes a presentation from an encoded credential and 32 fresh bytes.
#[napi]
pub fn present(credential: &[u8], policy: &[u8], counter: u32, seed: &[u8]) -> AsyncTask<Job> {
    // As an array, the seed would be copied from stack to stack.
    let [credential, seed] = [credential, seed].map(|secret| Zeroizing::new(secret.to_vec()));
    let policy = policy.to_vec();
    Job::start(move || {
        let seed = seed.as_array().expect("a seed has 32 bytes");
        keep_freed_memory();
        binding::present(&credential, &policy, counter, seed)
    })
}

/// Checks a presentation, and gives its tag and then its shown values.
#[napi]
pub fn verify(presentation: &[u8], info: &[u8], policy: &[u8]) -> AsyncTask<Job> {
    let [presentation, info, policy] = [presentation, info, policy].map(<[u8]>::to_vec);
    Job::start(move || binding::verify(&presentation, &info, &policy))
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
