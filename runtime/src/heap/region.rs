//! The address range that the heap lives in. The system supplies memory only for the parts that are touched.

use std::ptr;

const HUGE_PAGE: usize = 2 << 20;
/// Small programs never leave this part, so they do not wait for a huge page to be zeroed.
const SMALL_PAGED_BYTES: usize = 256 << 10;
const MIN_BYTES: usize = 16 << 20;

pub(super) struct Region {
    pub(super) start: usize,
    pub(super) bytes: usize,
}

impl Region {
    pub(super) const EMPTY: Region = Region { start: 0, bytes: 0 };

    /// Reserves twice the machine's memory, or as much of that as the process's limits allow.
    pub(super) fn reserve() -> Option<Region> {
        // SAFETY: `sysconf` has no preconditions.
        let memory = unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) * libc::sysconf(libc::_SC_PAGESIZE) };
        let sizes = std::iter::successors(Some(2 * memory as usize), |bytes| Some(bytes / 2));
        sizes.take_while(|&bytes| bytes >= MIN_BYTES).find_map(Region::map)
    }

    fn map(bytes: usize) -> Option<Region> {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        // SAFETY: a new anonymous mapping overlaps nothing.
        let mapping = unsafe { libc::mmap(ptr::null_mut(), bytes, libc::PROT_READ | libc::PROT_WRITE, flags, -1, 0) };
        if mapping == libc::MAP_FAILED {
            return None;
        }
        let huge = (mapping as usize + SMALL_PAGED_BYTES).next_multiple_of(HUGE_PAGE);
        let end = mapping as usize + bytes;
        // SAFETY: the range is inside the mapping, and the advice does not change its contents.
        unsafe { libc::madvise(huge as *mut _, end - huge, libc::MADV_HUGEPAGE) };
        let start = huge - SMALL_PAGED_BYTES;
        Some(Region { start, bytes: end - start })
    }

    /// Gives memory back to the system.
    ///
    /// # Safety
    /// Nothing between the two addresses may be in use.
    pub(super) unsafe fn release(&self, start: usize, end: usize) {
        // SAFETY: `sysconf` has no preconditions.
        let system_page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
        let (start, end) = (start.next_multiple_of(system_page), end - end % system_page);
        if start < end {
            // SAFETY: the caller has no use for the contents.
            unsafe { libc::madvise(start as *mut _, end - start, libc::MADV_DONTNEED) };
        }
    }
}
