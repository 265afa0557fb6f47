//! An allocator that shows a test the blocks that its own thread asks for and frees.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

/// What a thread did with the heap.
#[derive(Default)]
pub struct Record {
    /// The size of the largest block that it asked for.
    pub largest: usize,
    /// A copy of each block that it freed, as it then was, unless it was all zeros.
    pub freed: Vec<Vec<u8>>,
}

thread_local! {
    // Leaked, because an allocator may not touch a thread-local that has a destructor.
    static RECORD: Cell<Option<&'static mut Record>> = const { Cell::new(None) };
}

/// The record is taken out meanwhile, so that its own allocations stay out of it.
fn update(change: impl FnOnce(&mut Record)) {
    if let Some(record) = RECORD.take() {
        change(record);
        RECORD.set(Some(record));
    }
}

struct Recorder;

#[global_allocator]
static ALLOCATOR: Recorder = Recorder;

// SAFETY: the system's allocator does the work. The default `realloc` goes through these two.
unsafe impl GlobalAlloc for Recorder {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        update(|record| record.largest = record.largest.max(layout.size()));
        // Zeroed, so that a block never shows what an earlier owner left in it.
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        update(|record| {
            // SAFETY: the block is still allocated, and `alloc` has written all of it.
            let bytes = unsafe { std::slice::from_raw_parts(block, layout.size()) };
            if bytes.iter().fold(0, |any, byte| any | byte) != 0 {
                record.freed.push(bytes.to_vec());
            }
        });
        // SAFETY: the caller's promises are the same.
        unsafe { System.dealloc(block, layout) }
    }
}

/// What `operation` does with the heap.
pub fn record(operation: &mut dyn FnMut()) -> Record {
    RECORD.set(Some(Box::leak(Box::default())));
    operation();
    std::mem::take(RECORD.take().unwrap())
}
