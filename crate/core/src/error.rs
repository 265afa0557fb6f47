//! Why an input was refused.

use core::fmt;

/// Why an input was refused. A signature that does not verify is not an error, but `false`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// An input has the wrong length.
    Length {
        /// Which input.
        name: &'static str,
        /// The length that it must have.
        expected: usize,
        /// The length that it has.
        actual: usize,
    },
    /// An input holds a value that is not below q.
    OutsideField {
        /// Which input.
        name: &'static str,
    },
    /// A secret key holds a coefficient of `s1` or `s2` outside `−2..=2`.
    SecretOutOfRange,
    /// A secret key's `t` is not `A·s1 + s2`.
    PublicPartMismatch,
    /// A secret key's `tr` is not the hash of its public key.
    KeyHashMismatch,
    /// A message hasher was given to a key other than the one that started it.
    WrongKey,
    /// All 16,384 signing attempts were rejected. The chance of this is below 2⁻³⁰⁰⁰.
    AttemptsExhausted,
    /// A witness was asked for a signature that does not verify.
    InvalidSignature,
    /// A context has more than 255 bytes.
    ContextTooLong {
        /// The length that it has.
        actual: usize,
    },
    /// The system's random source failed.
    RandomUnavailable,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Length { name, expected, actual } => {
                write!(f, "{name} must have length {expected}, not {actual}")
            }
            Self::OutsideField { name } => write!(f, "{name} holds a value that is not below q"),
            Self::SecretOutOfRange => f.write_str("secret key holds a coefficient outside -2..=2"),
            Self::PublicPartMismatch => f.write_str("secret key has a t that is not A*s1 + s2"),
            Self::KeyHashMismatch => f.write_str("secret key has a tr that is not its key's hash"),
            Self::WrongKey => f.write_str("hasher was started by another key"),
            Self::AttemptsExhausted => f.write_str("every signing attempt was rejected"),
            Self::InvalidSignature => f.write_str("signature does not verify for this key and mu"),
            Self::ContextTooLong { actual } => {
                write!(f, "context must have at most 255 bytes, not {actual}")
            }
            Self::RandomUnavailable => f.write_str("the system's random source failed"),
        }
    }
}

impl core::error::Error for Error {}

/// `values` as an array, or an error that calls it `name`.
pub(crate) fn exact<'a, T, const LEN: usize>(
    name: &'static str,
    values: &'a [T],
) -> Result<&'a [T; LEN], Error> {
    values.try_into().map_err(|_| Error::Length { name, expected: LEN, actual: values.len() })
}

/// Checks that the output list `name` has room for exactly the results of a batch.
pub(crate) fn same_length(name: &'static str, expected: usize, actual: usize) -> Result<(), Error> {
    (actual == expected).then_some(()).ok_or(Error::Length { name, expected, actual })
}
