//! A global allocator that backs each large block with Linux's transparent huge pages. Both
//! programs and the Python package install it. It is not part of the library's API.
//!
//! A page of 4 KiB costs a fault when it is first touched, and most random reads of a large table
//! miss the TLB, which costs a walk of the page tables. For such a table that is a quarter of all
//! the time. Linux mostly gives pages of 2 MiB only to a program that asks with `madvise`.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::null_mut;

use rustix::mm::{self, Advice, MapFlags, MremapFlags, ProtFlags};

const HUGE_PAGE: usize = 2 << 20;

/// A smaller block would not use enough of a huge page to pay for clearing it.
const MIN_MAPPED_BYTES: usize = HUGE_PAGE / 2;

/// The smallest page. Every mapping is aligned to at least this.
const PAGE: usize = 4096;

/// Maps the large blocks itself, and leaves the rest to the system's allocator.
pub struct HugePages;

/// The length of a block's own mapping, or `None` if the system's allocator has the block. The
/// length is a whole number of huge pages, so the kernel aligns the mapping to one.
fn mapped_length(size: usize, align: usize) -> Option<usize> {
    (size >= MIN_MAPPED_BYTES && align <= PAGE).then(|| size.next_multiple_of(HUGE_PAGE))
}

/// Maps zeroed memory and asks for huge pages. Returns null if the mapping fails.
fn map(length: usize) -> *mut u8 {
    let access: ProtFlags = ProtFlags::READ | ProtFlags::WRITE;
    // SAFETY: the kernel chooses the address, so the mapping replaces no other.
    let Ok(start) = (unsafe { mm::mmap_anonymous(null_mut(), length, access, MapFlags::PRIVATE) })
    else {
        return null_mut();
    };
    // SAFETY: the advice is for the new mapping, and changes none of its contents. A refusal costs
    // only speed.
    let _ = unsafe { mm::madvise(start, length, Advice::LinuxHugepage) };
    start.cast()
}

// SAFETY: a block's size and alignment alone decide which allocator has it, and callers pass those
// back unchanged. A mapping is at least as long and as aligned as its block, and belongs to no
// other.
unsafe impl GlobalAlloc for HugePages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        mapped_length(layout.size(), layout.align())
            .map_or_else(|| unsafe { System.alloc(layout) }, map)
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        let from_system = || unsafe { System.alloc_zeroed(layout) };
        mapped_length(layout.size(), layout.align()).map_or_else(from_system, map)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match mapped_length(layout.size(), layout.align()) {
            // SAFETY: the block has just this mapping, and the caller has done with it.
            Some(length) => _ = unsafe { mm::munmap(block.cast(), length) },
            // SAFETY: the block is from the system's allocator.
            None => unsafe { System.dealloc(block, layout) },
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        match [layout.size(), size].map(|size| mapped_length(size, layout.align())) {
            // SAFETY: the block is from the system's allocator, and stays with it.
            [None, None] => unsafe { System.realloc(block, layout, size) },
            // SAFETY: the block has just this mapping, and the caller gives up its old address. The
            // advice moves with the mapping, and a failure leaves the mapping as it was.
            [Some(old), Some(new)] => unsafe {
                let moved = mm::mremap(block.cast(), old, new, MremapFlags::MAYMOVE);
                moved.map_or(null_mut(), <*mut _>::cast)
            },
            // SAFETY: the caller promises that the size suits the alignment. The two blocks do not
            // overlap, and each has the bytes that are copied.
            _ => unsafe {
                let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                if !moved.is_null() {
                    moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }
}

#[test]
fn a_block_keeps_its_bytes_at_every_size() {
    let sizes = [
        9,
        MIN_MAPPED_BYTES - 1,
        MIN_MAPPED_BYTES,
        HUGE_PAGE,
        5 * HUGE_PAGE + 1,
        MIN_MAPPED_BYTES,
        9,
    ];
    let layout = |size: usize| Layout::from_size_align(size, 64).unwrap();
    // SAFETY: each call has the block's present layout, and each slice its present size.
    unsafe {
        let mut block = HugePages.alloc_zeroed(layout(sizes[0]));
        for (mark, pair) in (1..).zip(sizes.windows(2)) {
            block.write_bytes(mark, pair[0]);
            block = HugePages.realloc(block, layout(pair[0]), pair[1]);
            let kept = std::slice::from_raw_parts(block, pair[0].min(pair[1]));
            assert!(block.addr() % 64 == 0 && kept.iter().all(|&byte| byte == mark), "{pair:?}");
        }
        HugePages.dealloc(block, layout(9));
        assert!(HugePages.alloc(layout(1 << 60)).is_null());
    }
}
