//! Memcheck's client requests. It reports any branch or address that depends on undefined memory.

#![allow(dead_code, reason = "each program makes some of them")]

const RUNNING_ON_VALGRIND: usize = 0x1001;
const CHANGE_ERROR_DISABLEMENT: usize = 0x1801;
const MAKE_UNDEFINED: usize = 0x4d43_0001;
const MAKE_DEFINED: usize = 0x4d43_0002;
const GET_VALIDITY_BITS: usize = 0x4d43_0008;

/// Returns 0 unless valgrind is watching.
fn request(code: usize, [first, second, third]: [usize; 3]) -> usize {
    let arguments = [code, first, second, third, 0, 0];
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
    request(RUNNING_ON_VALGRIND, [0; 3]) != 0
}

pub fn mark_secret(bytes: &mut [u8]) {
    request(MAKE_UNDEFINED, [bytes.as_mut_ptr().expose_provenance(), bytes.len(), 0]);
}

/// [`mark_secret`] for a value that another owns. The caller must not have read it just before.
pub fn mark_value<T: ?Sized>(value: &T) {
    request(MAKE_UNDEFINED, [std::ptr::from_ref(value).expose_provenance(), size_of_val(value), 0]);
}

/// Whether every bit is marked.
pub fn is_secret(bytes: &[u8]) -> bool {
    let mut marks = vec![0u8; bytes.len()];
    let (from, to) = (bytes.as_ptr().expose_provenance(), marks.as_mut_ptr().expose_provenance());
    request(GET_VALIDITY_BITS, [from, to, bytes.len()]);
    marks.iter().all(|&mark| mark == u8::MAX)
}

/// Runs `operation` with no reports. Marks spread as usual.
pub fn ignore_leaks<R>(operation: impl FnOnce() -> R) -> R {
    request(CHANGE_ERROR_DISABLEMENT, [1, 0, 0]);
    let result = operation();
    request(CHANGE_ERROR_DISABLEMENT, [(-1isize).cast_unsigned(), 0, 0]);
    result
}

pub fn mark_public(address: *mut u8, len: usize) {
    request(MAKE_DEFINED, [address.expose_provenance(), len, 0]);
}
