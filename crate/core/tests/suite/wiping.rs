//! What the native back ends leave in memory. `test/security/` does the same for wasm.

use std::hint::black_box;
use std::mem::ManuallyDrop;

use zkdilithium::{Backend, Error, SigningKey, internals, zk};

on_each_backend! {
    drop_wipes_the_key,
    a_refused_import_in_place_wipes_the_key,
    #[cfg_attr(debug_assertions, ignore = "runs with --release")]
    nothing_goes_deeper_than_the_wipe,
}

const PAINT: u8 = 0xa5;
const PAINTED: usize = 256 << 10;

/// Reads memory that Rust may consider dead.
fn peek(address: usize, len: usize) -> Vec<u8> {
    let at = |i| std::ptr::with_exposed_provenance::<u8>(address + i);
    // SAFETY: both callers pass part of this thread's stack, which stays mapped.
    (0..len).map(|i| unsafe { at(i).read_volatile() }).collect()
}

/// Paints the stack below the caller, and returns the lowest address painted.
#[inline(never)]
fn paint() -> usize {
    black_box(&mut [PAINT; PAINTED]).as_ptr().expose_provenance()
}

/// How many of the deepest 32 KiB that `operation` touched are neither wiped nor untouched.
#[inline(never)]
fn residue(operation: &mut dyn FnMut()) -> usize {
    let bottom = paint();
    operation();
    let stack = peek(bottom, PAINTED);
    let deepest = stack.iter().position(|&byte| byte != PAINT).unwrap();
    assert!(deepest > 0, "the operation needs more stack than the documentation says");
    stack[deepest..][..32 << 10].iter().filter(|&&byte| byte != 0 && byte != PAINT).count()
}

fn nothing_goes_deeper_than_the_wipe(backend: Backend) {
    /// The wipe itself calls `memset`, whose frame lies below it.
    const FRAME: usize = 64;
    let key = SigningKey::from_seed_with(&[1; 32], backend);
    let (sk, mu) = (key.to_bytes(), key.verifying_key().mu(b""));
    let mut signatures = vec![key.sign_mu(&mu, None).unwrap(); 5];
    let (mut derived, mut imported) = (key.clone(), key.clone());
    let (public, signature) = (key.verifying_key(), key.sign_mu(&mu, None).unwrap());
    let operations: [&mut dyn FnMut(); _] = [
        &mut || drop(black_box(SigningKey::from_seed_with(&[1; 32], backend))),
        &mut || drop(black_box(SigningKey::from_bytes_with(&*sk, backend))),
        &mut || derived.set_seed(&[1; 32], backend),
        &mut || assert!(imported.set_bytes(&sk, backend).is_ok()),
        &mut || drop(black_box(key.to_bytes())),
        &mut || assert!(key.sign_message(b"", None).is_ok()),
        &mut || assert!(key.sign_mu(&mu, None).is_ok()),
        &mut || assert!(key.sign_batch(&[(&b""[..], None); 5], &mut signatures).is_ok()),
        &mut || assert!(zk::commit(public, &[1; 12], &[2; 12]).is_ok()),
        &mut || assert!(zk::poseidon(&[1; 35]).is_ok()),
        &mut || assert!(zk::witness(public, &signature, &mu).is_ok()),
        &mut || assert_ne!(zk::hash_to_field(black_box(b"blind")), [0; 12]),
    ];
    for (index, operation) in operations.into_iter().enumerate() {
        // The first call also has the dynamic linker's frames.
        operation();
        assert!(residue(operation) <= FRAME, "operation {index}");
    }
    // The control: the signing loop with no wipe around it.
    assert!(residue(&mut || assert!(internals::sign_from(&key, &mu, &[1; 64], 0).is_ok())) > 1000);
}

fn drop_wipes_the_key(backend: Backend) {
    let mut key = ManuallyDrop::new(SigningKey::from_seed_with(&[1; 32], backend));
    let public = size_of_val(key.verifying_key());
    let address = (&raw mut key).expose_provenance() + public;
    let secret = || peek(address, size_of::<SigningKey>() - public);
    assert!(secret().ends_with(&key.to_bytes()[32..64]));
    // SAFETY: the key is dropped once, and not used again.
    unsafe { ManuallyDrop::drop(&mut key) };
    assert!(secret().iter().all(|&byte| byte == 0));
}

fn a_refused_import_in_place_wipes_the_key(backend: Backend) {
    let mut key = SigningKey::from_seed_with(&[1; 32], backend);
    let mut sk = key.to_bytes();
    sk[0] ^= 1;
    assert_eq!(key.set_bytes(&sk, backend), Err(Error::PublicPartMismatch));
    let left = key.to_bytes();
    let (k, s, t) = (&left[32..64], &left[96..864], &left[864..]);
    assert!(k.iter().chain(t).all(|&byte| byte == 0));
    // Eight zero coefficients, in `PackEta`.
    assert!(s.chunks(3).all(|bytes| bytes == [0x92, 0x24, 0x49]));
}
