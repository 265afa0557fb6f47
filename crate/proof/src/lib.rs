//! Anonymous credentials from zkDilithium signatures.
//!
//! An issuer signs a holder's attributes once. The holder then proves, any number of times, that it
//! has such a signature, showing some attributes and bounding others. The proofs cannot be linked to
//! each other or to the issuance, and a tag limits how many a verifier accepts in a scope.
//!
//! The proof is a zero-knowledge STARK on Plonky3. It is research code, and has not been audited.
//!
//! ```
//! use zkdilithium_proof::{
//!     Bound, Issuer, Kind, Pending, Policy, Quota, Schema, Value, verify_presentation,
//! };
//!
//! // In real use, the seed is 32 secret random bytes.
//! let schema = Schema::new(&[("born", Kind::Date), ("country", Kind::Text)])?;
//! let issuer = Issuer::from_seed(&[0; 32], schema);
//!
//! let pending = Pending::new(issuer.info())?;
//! let attributes = [("born", Value::Date("1990-05-17".parse()?)), ("country", "NZ".into())];
//! let response = issuer.issue(&pending.request(), &attributes)?;
//! let credential = pending.finalize(&response)?;
//!
//! let policy = Policy {
//!     audience: "shop.example",
//!     nonce: b"fresh for each presentation",
//!     show: &["country"],
//!     bounds: &[Bound { name: "born", min: None, max: Some(Value::Date("2008-12-25".parse()?)) }],
//!     quota: Some(Quota { scope: b"2026-12-25", limit: 10 }),
//! };
//! let presentation = credential.present(&policy, 0)?;
//!
//! let verified = verify_presentation(&presentation, issuer.info(), &policy)?;
//! assert_eq!(verified.attributes, [("country".to_owned(), "NZ".into())]);
//! assert!(verified.tag.is_some()); // Refuse a tag that you have seen before.
//! # Ok::<(), zkdilithium_proof::Error>(())
//! ```
//!
//! A proof takes about 45 MiB of heap, and 256 KiB of stack. This crate wipes its own secrets and
//! that stack. Plonky3 frees its copies of them unwiped, unless you install [`WipingAllocator`].
//!
//! # Features
//! - `getrandom` (default): the system's random source, for [`Pending::new`], [`Issuer::issue`] and
//!   [`Credential::present`]. A verifier needs none.

#![expect(clippy::needless_range_loop, reason = "the gadgets index several columns in step")]

mod air;
#[doc(hidden)]
pub mod binding;
mod credential;
mod date;
mod error;
mod field;
mod hashes;
mod issuer;
mod policy;
mod presentation;
mod reader;
mod schema;
mod stark;
mod statement;
mod value;
mod wipe;

pub use credential::{Credential, Pending};
pub use date::Date;
pub use error::Error;
pub use issuer::{Issuer, IssuerInfo};
pub use policy::{Bound, Policy, Quota};
pub use presentation::{MAX_PRESENTATION_LENGTH, Verified, verify_presentation};
pub use schema::{Kind, Schema};
pub use value::Value;
pub use wipe::WipingAllocator;

/// The building blocks, for this repository's tests. Not a stable interface.
#[doc(hidden)]
pub mod internals {
    pub mod air {
        pub use crate::air::*;
    }
    pub mod field {
        pub use crate::field::*;
    }
    pub mod hashes {
        pub use crate::hashes::*;
    }
    pub mod stark {
        pub use crate::stark::*;
    }
    pub use crate::policy::{Rule, Rules};
    pub use crate::presentation::{prepare, present};
    pub use crate::statement::Statement;
}
