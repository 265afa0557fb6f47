//! The planted fault that shows a target can fail.

/// What the real code is given: all of `items`, or all but the last if `FUZZ_CONTROL` is set.
pub fn seen<T: Clone>(items: &[T]) -> Vec<T> {
    let dropped = usize::from(std::env::var_os("FUZZ_CONTROL").is_some());
    items[..items.len().saturating_sub(dropped)].to_vec()
}
