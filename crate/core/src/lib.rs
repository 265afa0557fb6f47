//! zkDilithium: the post-quantum signature scheme of [ePrint 2023/414](https://eprint.iacr.org/2023/414),
//! which is Dilithium2 with Poseidon, made to be proved in zero knowledge.
//!
//! It is a research scheme. It is not FIPS 204, and this code has not been audited.
//!
//! ```
//! use zkdilithium::signature::{Signer, Verifier};
//! use zkdilithium::{Signature, SigningKey, VerifyingKey};
//!
//! // In real use, the seed is 32 secret random bytes.
//! let key = SigningKey::from_seed(&[0; 32]);
//! let signature: Signature = key.sign(b"test");
//!
//! let public = VerifyingKey::from_bytes(&key.verifying_key().to_bytes())?;
//! assert!(public.verify(b"test", &signature).is_ok());
//! assert!(public.verify(b"toast", &signature).is_err());
//! # Ok::<(), zkdilithium::Error>(())
//! ```
//!
//! The crate is `no_std` and never allocates. Allow an operation 256 KiB of stack.
//!
//! # Long messages
//! A hasher reads a message in pieces, through `update` or as a `std::io::Write`. With a
//! [`Context`], it reads far faster.
//!
//! ```
//! use zkdilithium::{Context, SigningKey};
//!
//! # let open = || std::io::Read::take(std::io::repeat(7), 100_000);
//! let key = SigningKey::random()?;
//! let context = Context::new(b"example.com backups")?;
//!
//! let mut hasher = key.message_hasher_in(context);
//! std::io::copy(&mut open(), &mut hasher)?;
//! let signature = key.sign_hashed(&hasher, None)?;
//!
//! let mut hasher = key.verifying_key().mu_hasher_in(context);
//! std::io::copy(&mut open(), &mut hasher)?;
//! assert!(key.verifying_key().is_valid_mu(&hasher.finish(), &signature));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Features
//! - `std` (default): detects AVX2 and AVX-512 at run time, and lets the hashers be written to.
//! - `integer-kernel` (default): in wasm with SIMD128, a second Poseidon kernel, which is quicker on x86.
//! - `getrandom`: `SigningKey::random`, which makes a key from the system's random source.
//! - `rand_core`: `SigningKey::generate`, and hedged signing through `RandomizedSigner`.

#![no_std]
#![forbid(unsafe_code)]
#![deny(clippy::integer_division_remainder_used)]
#![expect(clippy::needless_range_loop, reason = "kernels index several arrays in step")]

#[cfg(feature = "std")]
extern crate std;

mod backend;
mod ball;
mod encode;
mod error;
mod field;
mod hash;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
mod kernel;
mod keys;
mod mu;
mod params;
mod poly;
mod poseidon;
mod rounding;
mod sample;
mod scheme;
mod secret;
mod sig;
mod simd;
mod xof;
pub mod zk;

pub use backend::Backend;
pub use error::Error;
#[doc(hidden)]
pub use keys::ToSign;
pub use keys::{Context, MessageHasher, MuHasher, SigningKey, VerifyingKey};
pub use mu::Mu;
pub use params::{
    MU_LENGTH, PUBLIC_KEY_LENGTH, RND_LENGTH, SECRET_KEY_LENGTH, SEED_LENGTH, SIGNATURE_LENGTH,
};
#[cfg(feature = "declassify-hook")]
#[doc(hidden)]
pub use secret::DECLASSIFY_HOOK;
pub use sig::Signature;
pub use signature;
