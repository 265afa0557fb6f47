//! What is left of a secret afterwards. The package's tests scan the whole of the wasm's memory.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use zkdilithium_proof::binding::{self, STACK_BYTES};
use zkdilithium_proof::internals::argument::transform::compensation;
use zkdilithium_proof::internals::credentials::presentation::{prepare, present};
use zkdilithium_proof::internals::field::F;
use zkdilithium_proof::internals::secret::wipe_stack_after;
use zkdilithium_proof::internals::statement::gadgets::ring::MAX_Z;
use zkdilithium_proof::{Credential, Issuer, Pending, Schema, Value};

use crate::allocator::record;
use crate::support::*;

/// Going deeper would overflow the thread's stack, and end the tests.
#[test]
fn a_proof_stays_within_the_stack_that_is_wiped() {
    let list = usual().issuer.revocation_list(&make_holders(100), 0, 1).unwrap();
    let tiers = [3, 9].map(Value::Integer);
    let policy = policy().one_of("tier", &tiers).not_revoked(&list, 0);
    let rules = resolve(&policy, usual().issuer.info());
    with_and_without_avx2(|| {
        // A new copy, so that the proving key is worked out on that stack too.
        let credential = Credential::from_bytes(&usual().credential.to_bytes()).unwrap();
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
            let thread = thread.spawn_scoped(scope, || present(&credential, &rules, 0, &[1; 32]));
            assert!(thread.unwrap().join().unwrap().is_ok());
        });
    });
}

#[test]
fn nothing_prints_a_secret() {
    let case = usual();
    let printed = format!("{:?} {:?} {:?}", case.issuer, case.pending, case.credential);
    let info = format!("{:?}", case.issuer.info());
    let rest = printed.replace(&info, "");
    assert_eq!(rest, "Issuer { info: , .. } Pending { info: , .. } Credential { info: , .. }");
}

#[test]
fn secrets_do_not_move_with_their_owner() {
    let credential = Credential::from_bytes(&usual().credential.to_bytes()).unwrap();
    let before = credential.secret().as_ptr();
    let moved = std::hint::black_box(Box::new(credential));
    assert_eq!(moved.secret().as_ptr(), before);
    assert!(size_of_val(&Issuer::from_seed(&[0; 32], Schema::new(&[]).unwrap())) < 200);
}

const SEED: [u8; 32] = *b"thirty-two bytes from the system";

/// A secret in one of its forms. A block has it if it has all of its pieces, wherever they lie, since
/// the table and the vectors scatter a secret's elements.
struct Secret {
    name: String,
    pieces: Vec<Vec<u8>>,
    alignment: usize,
}

impl Secret {
    fn is_in(&self, block: &[u8]) -> bool {
        self.pieces.iter().all(|piece| {
            let mut windows = block.windows(piece.len()).step_by(self.alignment);
            windows.any(|window| window[0] == piece[0] && window == piece)
        })
    }
}

/// The secrets of [`usual`], in each form that the crate gives them.
fn list_secrets() -> Vec<Secret> {
    let (credential, mut secrets) = (&usual().credential, Vec::new());
    let stored = credential.to_bytes();
    for (name, bytes) in [
        ("secret", &credential.secret()[..]),
        ("seed", &SEED),
        ("hidden text", b"A. Holder"),
        ("signature", &stored[stored.len() - 16..]),
    ] {
        secrets.push(Secret { name: name.into(), pieces: vec![bytes.into()], alignment: 1 });
    }

    let rules = resolve(&BARE, credential.info());
    let (_, witness) = prepare(credential, &rules, 0, [0; 32]);
    let shifted_z = witness.z[0].map(|z| z + F::small(MAX_Z));
    let centre = |x: F| zkdilithium_model::centered(x.value().into()) as i32;
    type Form<'a> = (&'a str, usize, &'a dyn Fn(F) -> Vec<u8>);
    let forms: [Form; _] = [
        ("floats", 8, &|x| f64::from(centre(x)).to_le_bytes().into()),
        ("signed words", 4, &|x| centre(x).to_le_bytes().into()),
        ("words", 4, &|x| x.value().to_le_bytes().into()),
        ("the transform's words", 4, &|x| (x * compensation()).value().to_le_bytes().into()),
        ("packed", 3, &|x| x.value().to_le_bytes()[..3].into()),
    ];
    for (name, elements) in [
        ("k", &witness.k[..]),
        ("c̃", &witness.c_tilde),
        ("z", &witness.z[0][..12]),
        ("shifted z", &shifted_z[..12]),
        ("hidden place", &witness.places[2][1..]),
    ] {
        for (form, alignment, write) in forms {
            let pieces = elements.iter().map(|&x| write(x)).collect();
            secrets.push(Secret { name: format!("{name} as {form}"), pieces, alignment });
        }
    }
    secrets
}

/// The names of the secrets that are in a block as `operation` frees it.
fn find_left_behind(secrets: &[Secret], operation: &mut dyn FnMut()) -> Vec<String> {
    let freed = record(operation).freed;
    let left = secrets.iter().filter(|secret| freed.iter().any(|block| secret.is_in(block)));
    left.map(|secret| secret.name.clone()).collect()
}

#[test]
fn no_freed_block_holds_a_secret() {
    let (case, secrets, none) = (usual(), list_secrets(), Vec::<String>::new());
    let (stored, response) = (case.credential.to_bytes(), bytes(&case.json["response"]));
    let tiers = |tier: u8| {
        let set = [3, 0, 2, tier, 0, 0, 9, 0, 0];
        encode_policy(&[&[0, 1, 0], &set, &[1], &[0; 32], &[0, 0, 0, 1], &[0; 8]])
    };
    with_and_without_avx2(|| {
        let mut prove = || assert!(binding::present(&stored, &tiers(3), 0, &SEED).is_ok());
        assert_eq!(find_left_behind(&secrets, &mut prove), none);
    });
    let mut keep_and_refuse = || {
        let pending = Pending::with_secret(case.issuer.info(), case.credential.secret());
        assert_eq!(pending.request(), case.pending.request());
        assert!(Credential::from_bytes(&pending.finalize(&response).unwrap().to_bytes()).is_ok());
        assert!(Credential::from_bytes(&stored[..stored.len() - 1]).is_err());
        says(binding::present(&stored, &tiers(4), 0, &SEED), "outside its bounds or its set");
    };
    assert_eq!(find_left_behind(&secrets, &mut keep_and_refuse), none);
}

#[test]
fn the_same_scan_finds_plain_copies() {
    let (credential, secrets) = (&usual().credential, list_secrets());
    let rules = resolve(&BARE, credential.info());
    let (claim, witness) = prepare(credential, &rules, 0, [0; 32]);
    let found = find_left_behind(&secrets, &mut || {
        std::hint::black_box((credential.to_bytes().to_vec(), SEED.to_vec()));
        std::hint::black_box((
            claim.statement().fill(&witness).to_vec(),
            Box::new(witness.clone()),
        ));
    });
    for name in ["secret", "seed", "hidden text", "signature", "c̃ as floats", "k as floats"] {
        assert!(found.iter().any(|found| found == name), "{name} is not in {found:?}");
    }
    assert!(
        found.contains(&"z as floats".into()) && found.contains(&"hidden place as floats".into())
    );
}

/// The names of the secrets that `operation` leaves on the stack.
fn find_on_stack(secrets: &[Secret], operation: &dyn Fn()) -> Vec<String> {
    const DEPTH: usize = 2 * STACK_BYTES;
    #[inline(never)]
    fn clear() -> usize {
        std::hint::black_box(&mut [0u64; DEPTH / 8]).as_ptr().expose_provenance()
    }
    let (mut stack, bottom) = (vec![0; DEPTH], clear());
    std::hint::black_box(operation)();
    for (address, byte) in (bottom..).zip(&mut stack) {
        // SAFETY: this is part of the thread's stack, which stays mapped.
        *byte = unsafe { std::ptr::with_exposed_provenance::<u8>(address).read_volatile() };
    }
    secrets.iter().filter(|secret| secret.is_in(&stack)).map(|secret| secret.name.clone()).collect()
}

#[test]
fn no_call_leaves_a_secret_on_the_stack() {
    let (case, secrets) = (usual(), list_secrets());
    let (stored, response) = (case.credential.to_bytes(), bytes(&case.json["response"]));
    let calls: [&dyn Fn(); _] = [
        &|| assert!(!case.pending.request().is_empty()),
        &|| assert!(case.pending.finalize(&response).is_ok()),
        &|| assert!(Credential::from_bytes(&stored).is_ok()),
        &|| assert!(case.credential.present(&policy(), 3).is_ok()),
        &|| assert!(binding::present(&stored, &encode_policy(&[&[0; 5]]), 0, &SEED).is_ok()),
    ];
    for (index, call) in calls.into_iter().enumerate() {
        assert_eq!(find_on_stack(&secrets, call), [""; 0], "call {index}");
    }
    // The control: a proof with no wipe around it.
    let rules = resolve(&BARE, case.issuer.info());
    let unwiped = || assert!(present(&case.credential, &rules, 0, &SEED).is_ok());
    assert!(!find_on_stack(&secrets, &unwiped).is_empty());

    let panicking = || {
        unwiped();
        resume_unwind(Box::new(()))
    };
    let caught =
        || assert!(catch_unwind(AssertUnwindSafe(|| wipe_stack_after(panicking))).is_err());
    assert_eq!(find_on_stack(&secrets, &caught), [""; 0], "after a panic");
}
