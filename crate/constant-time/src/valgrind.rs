//! Memcheck's client requests. It reports any branch or address that depends on undefined memory.

const RUNNING_ON_VALGRIND: usize = 0x1001;
const MAKE_UNDEFINED: usize = 0x4d43_0001;
const MAKE_DEFINED: usize = 0x4d43_0002;

/// Returns 0 unless valgrind is watching.
fn request(code: usize, address: *mut u8, len: usize) -> usize {
    let arguments = [code, address.expose_provenance(), len, 0, 0, 0];
    #[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), expect(unused_mut))]
    let mut result = 0;
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the rotations add up to two whole turns, so on a real processor nothing changes.
    unsafe {
        std::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") arguments.as_ptr(), inout("rdx") result,
        );
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: as above.
    unsafe {
        std::arch::asm!(
            "ror x12, x12, #3", "ror x12, x12, #13", "ror x12, x12, #51", "ror x12, x12, #61",
            "orr x10, x10, x10",
            in("x4") arguments.as_ptr(), inout("x3") result,
        );
    }
    result
}

pub fn is_watching() -> bool {
    request(RUNNING_ON_VALGRIND, std::ptr::null_mut(), 0) != 0
}

pub fn mark_secret(bytes: &mut [u8]) {
    request(MAKE_UNDEFINED, bytes.as_mut_ptr(), bytes.len());
}

pub fn mark_public(address: *mut u8, len: usize) {
    request(MAKE_DEFINED, address, len);
}
