//! What a user touches: issuers, credentials, policies, revocation lists and presentations.

pub mod binding;
pub mod claim;
pub mod credential;
pub mod date;
pub mod error;
pub mod hashes;
pub mod issuer;
pub mod policy;
pub mod presentation;
pub mod reader;
pub mod revocation;
pub mod rules;
pub mod schema;
#[cfg(feature = "getrandom")]
pub mod seed;
pub mod value;
