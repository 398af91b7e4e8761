//! Keeps the memory of a long run level.

/// tantivy starts new threads for each commit. glibc gives each a heap of its own, up to eight for
/// each core, and every heap keeps the megabytes that its thread freed.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "glibc's allocator has no safe interface")]
pub fn share_heaps() {
    const MAX_HEAPS: libc::c_int = 2;
    // SAFETY: it takes two integers, and is called before any other thread has started.
    unsafe { libc::mallopt(libc::M_ARENA_MAX, MAX_HEAPS) };
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn share_heaps() {}
