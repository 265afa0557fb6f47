//! The public key types.

mod batch;
mod context;
mod signing;
mod stream;
mod traits;
mod verifying;

pub use batch::ToSign;
pub use context::Context;
pub use signing::SigningKey;
pub use stream::{MessageHasher, MuHasher};
pub use verifying::VerifyingKey;
