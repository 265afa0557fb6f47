//! The numbers that cross the boundary. wasm-bindgen turns these enums into `js/wasm/abi.ts`.

#[cfg(target_arch = "wasm32")]
use wasm_bindgen::prelude::wasm_bindgen;
use zkdilithium::Error;

/// Declares [`Op`] with its conversion from a number.
macro_rules! operations {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// An operation. Its inputs and outputs lie at the start of the window, one after another.
        ///
        /// After a change here, raise the number in `js/key-brand.ts`.
        #[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
        #[derive(Clone, Copy)]
        pub enum Op {
            $($(#[$doc])* $name,)*
        }

        impl Op {
            pub(crate) fn from_number(number: u32) -> Option<Self> {
                [$(Self::$name,)*].get(number as usize).copied()
            }
        }
    };
}

operations! {
    /// Returns the bytes in the window. The key follows it.
    WindowSize,
    /// Returns the bytes in the public part of the key.
    PublicSize,
    /// Returns the bytes in the secret part of the key, which follows the public part.
    SecretSize,
    /// Seed in. Sets the key.
    Generate,
    /// Secret key in. Sets the key.
    ImportSecret,
    /// Public key in. Sets the public part of the key.
    ImportPublic,
    /// Secret key out.
    ExportSecret,
    /// Public key out.
    ExportPublic,
    /// Starts a message for `Mu`.
    BeginMu,
    /// Starts a message for `Sign`.
    BeginSign,
    /// `argument` bytes of the message in.
    Update,
    /// The message's mu out.
    Mu,
    /// `rnd` in, if `argument` is 1. The message's signature out.
    Sign,
    /// Mu and `rnd` in. Signature out.
    SignMu,
    /// Mu and signature in. Returns 1 if the queue is now full.
    Enqueue,
    /// Empties the queue, and returns one bit for each valid signature, the first lowest.
    VerifyQueue,
    /// 35 words in and out.
    Poseidon,
    /// 24 words in. Mu out.
    Commit,
    /// Mu and signature in. The witness out, as words.
    Witness,
    /// `argument` bytes in. 12 words out.
    HashToField,
}

/// Why an operation refused its input. It returns the negative of this.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
#[derive(Clone, Copy)]
pub enum Refusal {
    /// A value is not below q.
    OutsideField = 1,
    /// A secret coefficient is out of range.
    SecretOutOfRange = 2,
    /// `t` is not `A*s1 + s2`.
    PublicPartMismatch = 3,
    /// `tr` is not the hash of the public key.
    KeyHashMismatch = 4,
    /// Every signing attempt was rejected.
    AttemptsExhausted = 5,
    /// The signature does not verify.
    InvalidSignature = 6,
    /// The caller broke the rules of this interface.
    Misuse = 7,
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        match error {
            Error::OutsideField { .. } => Self::OutsideField,
            Error::SecretOutOfRange => Self::SecretOutOfRange,
            Error::PublicPartMismatch => Self::PublicPartMismatch,
            Error::KeyHashMismatch => Self::KeyHashMismatch,
            Error::AttemptsExhausted => Self::AttemptsExhausted,
            Error::InvalidSignature => Self::InvalidSignature,
            _ => Self::Misuse,
        }
    }
}
