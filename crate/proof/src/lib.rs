//! Anonymous credentials from zkDilithium signatures.
//!
//! An issuer signs a holder's attributes once. The holder then proves, any number of times, that it
//! has such a signature, showing some attributes and limiting others. The proofs cannot be linked to
//! each other or to the issuance, and a tag limits how many a verifier accepts in a scope.
//!
//! The argument is this project's own: a Ligero commitment, opened by one masked sumcheck. It is
//! research code, and has not been audited.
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
//!
//! // One of several values, from a holder who is not revoked, with tags that outlast the key.
//! let now = 1_798_761_600;
//! let list = issuer.revocation_list(&[], now, now + 3600)?;
//! let countries = ["AU".into(), "NZ".into()];
//! let policy = Policy { show: &[], ..policy }
//!     .one_of("country", &countries)
//!     .not_revoked(&list, now)
//!     .issuer_name("library.example");
//! verify_presentation(&credential.present(&policy, 0)?, issuer.info(), &policy)?;
//! # Ok::<(), zkdilithium_proof::Error>(())
//! ```
//!
//! A proof takes about 10 MiB of heap, and 256 KiB of stack. Whatever held a secret in either is
//! cleared before the call returns.
//!
//! # Features
//! - `getrandom` (default): the system's random source, for [`Pending::new`], [`Issuer::issue`] and
//!   [`Credential::present`]. A verifier needs none.

#![expect(clippy::needless_range_loop, reason = "the gadgets index several columns in step")]

// Imports point one way: credentials → statement → argument → field → secret.
mod argument;
mod credentials;
mod field;
mod secret;
mod statement;

#[doc(hidden)]
pub use credentials::binding;
pub use credentials::credential::{Credential, Pending};
pub use credentials::date::Date;
pub use credentials::error::Error;
pub use credentials::issuer::{Issuer, IssuerInfo};
pub use credentials::policy::{AsPolicy, Bound, ExtendedPolicy, Policy, Quota};
pub use credentials::presentation::{MAX_PRESENTATION_LENGTH, Verified, verify_presentation};
pub use credentials::revocation::RevocationList;
pub use credentials::schema::{Kind, Schema};
pub use credentials::value::Value;

/// The building blocks, for this repository's tests. Not a stable interface.
#[doc(hidden)]
pub mod internals {
    pub mod argument {
        pub use crate::argument::*;
    }
    pub mod credentials {
        pub use crate::credentials::*;
    }
    pub mod field {
        pub use crate::field::*;
    }
    pub mod secret {
        pub use crate::secret::*;
    }
    pub mod statement {
        pub use crate::statement::*;
    }
}
