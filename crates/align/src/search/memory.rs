//! Help for tables that are read at random, where the time goes to cache and TLB misses.

use std::alloc::{Layout, handle_alloc_error};

use memmap2::MmapMut;

/// At least `bytes` zeros, on huge pages where the system grants them.
pub(super) fn zeroed(bytes: usize) -> MmapMut {
    const HUGE_PAGE: usize = 2 << 20;
    let memory = MmapMut::map_anon(bytes.next_multiple_of(HUGE_PAGE)).unwrap_or_else(|_| {
        handle_alloc_error(Layout::array::<u8>(bytes).unwrap_or(Layout::new::<u8>()))
    });
    // Only a hint: ordinary pages serve too.
    #[cfg(target_os = "linux")]
    let _ = memory.advise(memmap2::Advice::HugePage);
    memory
}

/// Starts to fetch `slice[index]`, which need not exist.
#[inline(always)]
pub(super) fn prefetch<T>(slice: &[T], index: usize) {
    let _address = slice.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    // SAFETY: every x86-64 processor has the instruction, and it never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
}
