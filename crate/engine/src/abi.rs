//! The numbers that cross the boundary. wasm-bindgen turns these enums into `js/wasm/abi.ts`.

#[cfg(target_arch = "wasm32")]
use wasm_bindgen::prelude::wasm_bindgen;
use zkdilithium::Error;

/// Declares an enum that JavaScript passes as a number, with the conversion from that number.
macro_rules! numbered {
    ($(#[$about:meta])* $kind:ident { $($(#[$doc:meta])* $name:ident,)* }) => {
        $(#[$about])*
        #[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
        #[derive(Clone, Copy)]
        pub enum $kind {
            $($(#[$doc])* $name,)*
        }

        impl $kind {
            pub(crate) fn from_number(number: usize) -> Result<Self, Refusal> {
                [$(Self::$name,)*].get(number).copied().ok_or(Refusal::Misuse)
            }
        }
    };
}

numbered! {
    /// An operation. Its inputs lie one after another from the start of the window, and its output
    /// replaces them. It returns the length of that output, unless it says otherwise.
    ///
    /// After a change here, raise the number in `js/signer/key-brand.ts`.
    Op {
        /// Returns where the [`Part`] numbered `argument` starts in the workspace.
        PartStart,
        /// Returns where it ends.
        PartEnd,
        /// Returns the most signatures that one `Verify` takes.
        BatchSize,
        /// Returns the most messages that one `SignBatch` takes.
        SignBatchSize,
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
        /// A context of `argument` bytes in. Starts the hasher, for `Mu`.
        BeginMu,
        /// A context of `argument` bytes in. Starts the hasher, for `Sign`.
        BeginSign,
        /// Starts the hasher, for `ShakeBytes` or `ShakeElements`.
        BeginShake,
        /// `argument` bytes for the hasher in.
        Update,
        /// The message's mu out.
        Mu,
        /// `rnd` in, unless `argument` is 0. The message's signature out.
        Sign,
        /// Mu in, and then `rnd` unless `argument` is 0. Signature out.
        SignMu,
        /// The message's mu out, and then the digest that `SignBatch` needs, if it needs one.
        MuAndDigest,
        /// `argument` items in: each is a mu, a digest and an `rnd`. Each of the last two comes
        /// after a byte for its length, which may be 0. Their signatures out.
        SignBatch,
        /// `argument` pairs of mu and signature in. Returns one bit for each valid signature, the
        /// first lowest.
        Verify,
        /// 32 bytes of SHAKE256 out.
        ShakeBytes,
        /// The 12 words of `HashToField` out.
        ShakeElements,
        /// 35 words in and out.
        Poseidon,
        /// `argument` words in. The mu that commits to them out.
        Commit,
        /// Mu and signature in. The witness out, as words.
        Witness,
    }
}

numbered! {
    /// A part of the workspace.
    Part {
        /// Inputs and outputs.
        Window,
        /// The expanded public key.
        Public,
        /// The expanded secret key.
        Secret,
        /// The state of a hash that takes several operations.
        Hasher,
    }
}

/// Why an operation refused its input. It returns the negative of this.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
#[derive(Clone, Copy)]
pub enum Refusal {
    /// A value of a key, or of a list of elements, is not below q.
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
    /// A value of mu is not below q.
    InvalidMu = 7,
    /// The caller broke the rules of this interface.
    Misuse = 8,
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
