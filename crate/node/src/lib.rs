//! The engine and the prover as a Node addon. JavaScript owns the engine's workspace, and passes it
//! to each call.

pub mod prover;

use napi::{Error, Result};
use napi_derive::napi;
use zkdilithium::Backend;
use zkdilithium_engine::Workspace;

/// The hash of the source that this addon was built from. The loader refuses any but its own.
#[napi]
pub fn fingerprint() -> &'static str {
    option_env!("ZKDILITHIUM_FINGERPRINT").unwrap_or_default()
}

/// The names of the back ends that can run here, fastest first.
#[napi]
pub fn backends() -> Vec<&'static str> {
    Backend::available().map(Backend::name).collect()
}

/// Bytes in a workspace.
#[napi]
pub fn workspace_size() -> u32 {
    size_of::<Workspace>() as u32
}

/// An engine on one back end.
#[napi]
pub struct Engine(Backend);

#[napi]
impl Engine {
    /// Fails unless `backend` is one of [`backends`].
    #[napi(constructor)]
    pub fn new(backend: String) -> Result<Self> {
        let backend = Backend::from_name(&backend).ok_or(Error::from_reason("no such back end"))?;
        Ok(Self(backend))
    }

    /// Runs an operation. A panic becomes an exception.
    #[napi(catch_unwind)]
    pub fn run(
        &self,
        mut memory: napi::bindgen_prelude::Uint8ArraySlice,
        op: u32,
        argument: u32,
    ) -> Result<i32> {
        // SAFETY: the caller's buffer is not shared, and no JavaScript runs until this returns. To
        // the hasher, JavaScript writes only zeros or what it copied from there.
        let workspace = unsafe { Workspace::from_bytes(memory.as_mut()) };
        let workspace = workspace.ok_or_else(|| Error::from_reason("not a workspace"))?;
        Ok(zkdilithium_engine::run(workspace, self.0, op, argument as usize))
    }
}
