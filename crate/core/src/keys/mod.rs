//! The public key types.

mod signing;
mod stream;
mod traits;
mod verifying;

pub use signing::SigningKey;
pub use stream::{MessageHasher, MuHasher};
pub use verifying::VerifyingKey;
