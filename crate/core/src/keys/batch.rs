//! Signing many messages at once.

use super::SigningKey;
use crate::backend::dispatch;
use crate::error::{Error, same_length};
use crate::mu::Mu;
use crate::params::RND_LENGTH;
use crate::scheme::sign::KAPPAS;
use crate::scheme::sign_batch::sign_batch;
use crate::secret::{DEEP, wipe_stack_after};
use crate::sig::Signature;

/// For the bindings: all that a signature depends on, besides the key.
#[doc(hidden)]
pub struct ToSign<'a> {
    pub mu: Mu,
    /// `H(tr ‖ message, 64)` for a message with no context, else `None`. It must come from the same
    /// [`MessageHasher`](crate::MessageHasher) as `mu`: one digest with two values of μ would
    /// reveal the key.
    pub digest: Option<[u8; 64]>,
    pub rnd: Option<&'a [u8; RND_LENGTH]>,
}

impl SigningKey {
    /// Signs several messages side by side, each with its own `rnd` or none.
    ///
    /// Each signature equals that of [`sign_message`](Self::sign_message), and comes sooner,
    /// because no lane is spent on an attempt that is not needed.
    ///
    /// ```
    /// use zkdilithium::{SIGNATURE_LENGTH, Signature, SigningKey};
    ///
    /// let key = SigningKey::from_seed(&[0; 32]);
    /// let mut signatures = vec![Signature::from([0; SIGNATURE_LENGTH]); 2];
    /// key.sign_batch(&[(b"one", None), (b"two", None)], &mut signatures)?;
    /// assert_eq!(signatures[1], key.sign_message(b"two", None)?);
    /// # Ok::<(), zkdilithium::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `signatures` is not as long as `items`. Otherwise as for `sign_message`.
    pub fn sign_batch(
        &self,
        items: &[(&[u8], Option<&[u8; RND_LENGTH]>)],
        signatures: &mut [Signature],
    ) -> Result<(), Error> {
        same_length("signatures", items.len(), signatures.len())?;
        let input = |i: usize| {
            let mut hasher = self.message_hasher();
            hasher.update(items[i].0);
            let (mu, digest) = hasher.hashes();
            ToSign { mu, digest, rnd: items[i].1 }
        };
        self.sign_each(items.len(), &input, &mut |i, signature| signatures[i].clone_from(signature))
    }

    /// [`sign_batch`](Self::sign_batch), given each μ: the signatures equal those of
    /// [`sign_mu`](Self::sign_mu). For signatures in a context, take each μ from
    /// [`VerifyingKey::mu_in`](crate::VerifyingKey::mu_in).
    ///
    /// # Errors
    /// As for `sign_batch`.
    pub fn sign_mu_batch(
        &self,
        items: &[(Mu, Option<&[u8; RND_LENGTH]>)],
        signatures: &mut [Signature],
    ) -> Result<(), Error> {
        same_length("signatures", items.len(), signatures.len())?;
        let input = |i: usize| ToSign { mu: items[i].0, digest: None, rnd: items[i].1 };
        self.sign_each(items.len(), &input, &mut |i, signature| signatures[i].clone_from(signature))
    }

    /// For the bindings: signs `input(i)` for each `i` below `count`, and calls
    /// `output(i, signature)`, in no fixed order.
    #[doc(hidden)]
    #[inline(never)]
    pub fn sign_each<'a>(
        &self,
        count: usize,
        input: &dyn Fn(usize) -> ToSign<'a>,
        output: &mut dyn FnMut(usize, &Signature),
    ) -> Result<(), Error> {
        let verifying = self.verifying_key();
        let parts = (&verifying.public, &self.secret);
        let input = |i: usize| {
            let item = input(i);
            (item.mu, self.rho_prime(&item))
        };
        wipe_stack_after::<DEEP, _>(
            || dispatch!(verifying.backend, l => sign_batch(l, parts, count, &input, output, KAPPAS)),
        )
    }
}
