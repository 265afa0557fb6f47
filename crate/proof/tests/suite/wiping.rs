//! What is left of a secret afterwards. The package's tests scan the whole of the wasm's memory.

use zkdilithium_proof::binding::STACK_BYTES;
use zkdilithium_proof::internals::present;
use zkdilithium_proof::{Credential, Issuer, Schema};

use crate::support::*;

/// Going deeper would overflow the thread's stack, and end the tests.
#[test]
fn a_proof_stays_within_the_stack_that_is_wiped() {
    let rules = policy().resolve(usual().issuer.info().schema()).unwrap();
    let prove = move || present(&usual().credential, &rules, 0, &[1; 32]);
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(prove).unwrap();
    assert!(thread.join().unwrap().is_ok());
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

/// glibc hands a small block straight back, with all but its first 16 bytes as they were left.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn the_wiping_allocator_clears_what_it_frees() {
    use std::alloc::{GlobalAlloc, Layout, System};

    let left_by = |allocator: &dyn GlobalAlloc| {
        let layout = Layout::new::<[u8; 1000]>();
        // SAFETY: each block is used within its layout, and freed once.
        unsafe {
            let block = allocator.alloc(layout);
            block.add(500).write_volatile(0xa5);
            allocator.dealloc(block, layout);
            let again = std::hint::black_box(System.alloc(layout));
            assert_eq!(again, block);
            let left = again.add(500).read_volatile();
            System.dealloc(again, layout);
            left
        }
    };
    assert_eq!((left_by(&System), left_by(&zkdilithium_proof::WipingAllocator)), (0xa5, 0));
}
