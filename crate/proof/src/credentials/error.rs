//! Why an input was refused.

use core::fmt;

/// Why an input was refused. No error holds an attribute's value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// An argument, or a field of the policy, is not as it must be.
    Argument {
        /// Which one.
        name: &'static str,
        /// What is wrong with it.
        problem: &'static str,
    },
    /// A schema, a list of attributes or a policy is wrong about one attribute.
    Attribute {
        /// Which one.
        name: String,
        /// What is wrong with it.
        problem: &'static str,
    },
    /// The signature in a response, a credential or a revocation list does not verify.
    InvalidSignature,
    /// An attribute lies outside the policy's bounds or its set, so no proof was made.
    PolicyNotMet {
        /// Which one.
        name: String,
    },
    /// The holder is in the policy's revocation list, so no proof was made.
    Revoked,
    /// The policy's revocation list has expired.
    RevocationsExpired,
    /// The presentation is in a format other than 2.
    UnsupportedFormat,
    /// The bytes are not a presentation for this schema and policy.
    MalformedPresentation,
    /// The presentation's proof does not hold for this issuer and policy.
    InvalidProof,
    /// The proof that was made failed its own check, and was withheld.
    ProofFailed,
    /// The system's random source failed.
    RandomUnavailable,
}

impl Error {
    pub(crate) fn attribute(name: &str, problem: &'static str) -> Self {
        Self::Attribute { name: name.to_owned(), problem }
    }
}

/// Nothing if `is_met`, and otherwise an error about the argument called `name`.
pub(crate) fn require(
    is_met: bool,
    name: &'static str,
    problem: &'static str,
) -> Result<(), Error> {
    if is_met { Ok(()) } else { Err(Error::Argument { name, problem }) }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Argument { name, problem } => write!(f, "{name} {problem}"),
            Self::Attribute { name, problem } => write!(f, "attribute {name:?} {problem}"),
            Self::InvalidSignature => f.write_str("the issuer's signature does not verify"),
            Self::PolicyNotMet { name } => {
                write!(f, "attribute {name:?} is outside its bounds or its set")
            }
            Self::Revoked => f.write_str("the holder has been revoked"),
            Self::RevocationsExpired => f.write_str("the revocation list has expired"),
            Self::UnsupportedFormat => f.write_str("presentation is in a format other than 2"),
            Self::MalformedPresentation => f.write_str("presentation is malformed"),
            Self::InvalidProof => f.write_str("presentation has a proof that does not hold"),
            Self::ProofFailed => f.write_str("the proof failed its own check, and was withheld"),
            Self::RandomUnavailable => f.write_str("the system's random source failed"),
        }
    }
}

impl core::error::Error for Error {}
