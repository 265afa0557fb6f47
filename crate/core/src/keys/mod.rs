//! The public key types.

mod context;
mod signing;
mod stream;
mod traits;
mod verifying;

pub use context::Context;
pub use signing::SigningKey;
pub use stream::{MessageHasher, MuHasher};
pub use verifying::VerifyingKey;
