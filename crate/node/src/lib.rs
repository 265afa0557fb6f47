//! The engine as a Node addon. JavaScript owns the workspace and passes it to each call.

use napi::{Error, Result};
use napi_derive::napi;
use zkdilithium::Backend;
use zkdilithium_engine::Workspace;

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
pub struct Engine(zkdilithium_engine::Engine, Backend);

#[napi]
impl Engine {
    /// Fails unless `backend` is one of [`backends`].
    #[napi(constructor)]
    pub fn new(backend: String) -> Result<Self> {
        let backend = Backend::from_name(&backend).ok_or(Error::from_reason("no such back end"))?;
        Ok(Self(zkdilithium_engine::Engine::NEW, backend))
    }

    /// Runs an operation. A panic becomes an exception.
    #[napi(catch_unwind)]
    pub fn run(
        &mut self,
        mut memory: napi::bindgen_prelude::Uint8ArraySlice,
        op: u32,
        argument: u32,
    ) -> Result<i32> {
        // SAFETY: the caller's buffer is not shared, and no JavaScript runs until this returns.
        let bytes = unsafe { memory.as_mut() };
        let workspace =
            Workspace::from_bytes(bytes).ok_or_else(|| Error::from_reason("not a workspace"))?;
        Ok(self.0.run(workspace, self.1, op, argument as usize))
    }
}
