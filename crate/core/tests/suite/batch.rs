//! Signing many messages at once gives the signatures of signing each alone.

use zkdilithium::{Backend, Error, Signature, SigningKey, internals};

on_each_backend! {
    batches_of_every_size,
    a_list_of_the_wrong_length_is_refused,
    attempts_run_out_as_they_do_alone,
}

fn room(count: usize) -> Vec<Signature> {
    vec![Signature::from([0; 2340]); count]
}

fn batches_of_every_size(backend: Backend) {
    let key = SigningKey::from_seed_with(&[4; 32], backend);
    let (messages, rnd): (Vec<_>, _) = ((0..11).map(|i| vec![i as u8; 9 * i]).collect(), [9; 32]);
    let hedge = |i: usize| i.is_multiple_of(3).then_some(&rnd);
    let items: Vec<_> = messages.iter().enumerate().map(|(i, m)| (&m[..], hedge(i))).collect();
    let mus: Vec<_> = items.iter().map(|&(m, rnd)| (key.verifying_key().mu(m), rnd)).collect();
    let alone: Vec<_> = items.iter().map(|&(m, rnd)| key.sign_message(m, rnd).unwrap()).collect();
    let mus_alone: Vec<_> = mus.iter().map(|(mu, rnd)| key.sign_mu(mu, *rnd).unwrap()).collect();

    for range in [0..0, 0..1, 1..3, 3..6, 6..10, 5..10, 0..11] {
        let mut signatures = room(range.len());
        key.sign_batch(&items[range.clone()], &mut signatures).unwrap();
        assert_eq!(signatures, alone[range.clone()]);
        key.sign_mu_batch(&mus[range.clone()], &mut signatures).unwrap();
        assert_eq!(signatures, mus_alone[range]);
    }
}

fn a_list_of_the_wrong_length_is_refused(backend: Backend) {
    let key = SigningKey::from_seed_with(&[4; 32], backend);
    let error = Err(Error::Length { name: "signatures", expected: 1, actual: 2 });
    assert_eq!(key.sign_batch(&[(b"", None)], &mut room(2)), error);
    assert_eq!(key.sign_mu_batch(&[(key.verifying_key().mu(b""), None)], &mut room(2)), error);
}

// Four values of κ are left, so about half of these find no signature.
fn attempts_run_out_as_they_do_alone(backend: Backend) {
    let key = SigningKey::from_seed_with(&[4; 32], backend);
    let mu = key.verifying_key().mu(b"");
    let alone: Vec<_> = (0..12).map(|i| internals::sign_from(&key, &mu, &[i; 64], 65520)).collect();
    assert!(alone.iter().any(Result::is_ok) && alone.iter().any(Result::is_err));
    for first in 0..10 {
        let rho_primes = [first, first + 1, first + 2].map(|i| [i; 64]);
        let expected: Result<Vec<_>, _> = alone[first.into()..][..3].iter().cloned().collect();
        let mut signatures = room(3);
        let outcome = internals::sign_batch_from(&key, &mu, &rho_primes, 65520, &mut signatures);
        assert_eq!(outcome.map(|()| signatures), expected);
    }
}
