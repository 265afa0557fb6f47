//! The public types, as a Rust user meets them.

use std::convert::Infallible;

use zkdilithium::signature::rand_core::{TryCryptoRng, TryRng};
use zkdilithium::signature::{Keypair, RandomizedSigner, SignatureEncoding, Signer, Verifier};
use zkdilithium::{Backend, Error, Mu, Signature, SigningKey, VerifyingKey, internals};

/// Yields one byte for ever.
struct Constant(u8);

impl TryRng for Constant {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(u32::from_le_bytes([self.0; 4]))
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(u64::from_le_bytes([self.0; 8]))
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.fill(self.0);
        Ok(())
    }
}

impl TryCryptoRng for Constant {}

fn expected_backends() -> Vec<&'static str> {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
        return vec!["avx2", "scalar"];
    }
    if cfg!(target_arch = "aarch64") {
        vec!["neon", "scalar"]
    } else if cfg!(target_feature = "relaxed-simd") {
        vec!["relaxed-simd"]
    } else if cfg!(target_feature = "simd128") {
        vec!["simd128"]
    } else {
        vec!["scalar"]
    }
}

on_each_backend! {
    backends,
    signature_traits,
    debug_shows_no_secret,
    misuse_is_an_error,
    attempts_run_out,
}

fn backends(backend: Backend) {
    let expected = expected_backends();
    assert_eq!(Backend::available().map(Backend::name).collect::<Vec<_>>(), expected);
    assert_eq!(Backend::default().name(), expected[0]);
    assert!(Backend::available().all(|each| Backend::from_name(each.name()) == Some(each)));
    assert!(expected.contains(&backend.name()));
    // The two kernels are tested together wherever a build has both.
    let integer = internals::backends().filter(|backend| backend.is_integer()).count();
    assert_eq!(integer, usize::from(["avx2", "neon", "simd128"].contains(&expected[0])));
    assert!(cfg!(target_arch = "wasm32") || !Backend::best().is_integer());
    // So are the AVX2 kernels alone and with AVX-512, which must be as recent as Ice Lake's.
    let plain = |backend: &Backend| internals::label(*backend) == expected[0];
    assert_eq!(internals::backends().filter(plain).count(), 1);
    #[cfg(target_arch = "x86_64")]
    assert!(!Backend::best().is_wide() || is_x86_feature_detected!("avx512vbmi2"));
    assert_eq!(Backend::from_name("avx512"), None);
    assert_eq!(internals::lanes(backend) == 1, backend.name() == "scalar");
    assert_eq!(SigningKey::from_seed_with(&[0; 32], backend).verifying_key().backend(), backend);
    #[cfg(target_arch = "aarch64")]
    println!("SHA3 extension: {}", std::arch::is_aarch64_feature_detected!("sha3"));
}

fn signature_traits(backend: Backend) {
    let key = SigningKey::from_seed_with(&[4; 32], backend);
    let public: VerifyingKey = Keypair::verifying_key(&key);
    let signature = key.sign(b"message");
    assert_eq!(Ok(&signature), key.sign_message(b"message", None).as_ref());
    assert_eq!(Signature::try_from(&signature.to_bytes()[..]).as_ref(), Ok(&signature));
    assert_eq!(signature.as_ref(), signature.as_bytes());
    assert!(public.verify(b"message", &signature).is_ok());
    assert!(public.verify(b"massage", &signature).is_err());

    let hedged = key.sign_with_rng(&mut Constant(8), b"message");
    assert_eq!(Ok(hedged), key.sign_message(b"message", Some(&[8; 32])));
    assert_eq!(*SigningKey::generate(&mut Constant(4)).verifying_key(), public);
    assert_ne!(*SigningKey::generate(&mut Constant(5)).verifying_key(), public);
    let [first, second] = [(); 2].map(|()| SigningKey::random().unwrap());
    assert_ne!(first.verifying_key(), second.verifying_key());
}

fn debug_shows_no_secret(backend: Backend) {
    let key = SigningKey::from_seed_with(&[4; 32], backend);
    let (tr, name) = (&key.to_bytes()[64..96], backend.name());
    let public = format!("VerifyingKey {{ tr: {tr:02x?}, backend: {name}, .. }}");
    assert_eq!(format!("{key:?}"), format!("SigningKey {{ verifying_key: {public}, .. }}"));
}

fn misuse_is_an_error(backend: Backend) {
    let [key, other] = [4, 5].map(|byte| SigningKey::from_seed_with(&[byte; 32], backend));
    assert_eq!(key.sign_hashed(&other.message_hasher(), None), Err(Error::WrongKey));

    let error = Err(Error::Length { name: "verdicts", expected: 0, actual: 1 });
    assert_eq!(key.verifying_key().verify_batch(&[], &mut [true]), error);
    assert_eq!(key.verifying_key().verify_mu_batch(&[], &mut [true]), error);
    assert_eq!(key.verifying_key().verify_batch(&[], &mut []), Ok(()));
    assert_eq!(Mu::from_bytes(&[0; 64]).unwrap_err().to_string(), "mu must have length 72, not 64");
}

// With only the last four attempts left, some masks sign and others run out; κ never wraps.
fn attempts_run_out(backend: Backend) {
    let key = SigningKey::from_seed_with(&[4; 32], backend);
    let mu = key.verifying_key().mu(b"");
    let (signed, failed): (Vec<_>, Vec<_>) = (0..12)
        .map(|byte| internals::sign_from(&key, &mu, &[byte; 64], 65520))
        .partition(Result::is_ok);
    assert!(!signed.is_empty() && !failed.is_empty());
    assert!(
        signed.iter().flatten().all(|signature| key.verifying_key().is_valid_mu(&mu, signature))
    );
    assert!(failed.iter().all(|result| *result == Err(Error::AttemptsExhausted)));
}
