//! Getting a core promptly.
#![expect(unsafe_code)]

/// The shortest time slice that the kernel gives.
const SHORT_SLICE_NANOSECONDS: u64 = 100_000;

/// Asks for the shortest time slice, which lets a thread that mostly sleeps have a core as soon as
/// it wakes. It needs no privilege, gives no larger share, and is not inherited. Kernels before
/// 6.12 ignore it, and favour sleepers anyway.
pub(crate) fn request_short_time_slice() {
    const THIS_THREAD: libc::pid_t = 0;

    // SAFETY: the struct is all integers, for which zero is a valid value.
    let mut attributes: libc::sched_attr = unsafe { std::mem::zeroed() };
    // SAFETY: the kernel writes no more than the size that it is given.
    let returned = unsafe {
        libc::syscall(
            libc::SYS_sched_getattr,
            THIS_THREAD,
            &raw mut attributes,
            size_of::<libc::sched_attr>(),
            0,
        )
    };
    if returned != 0 || attributes.sched_policy != libc::SCHED_OTHER as u32 {
        return;
    }
    attributes.sched_runtime = SHORT_SLICE_NANOSECONDS;
    attributes.sched_flags = libc::SCHED_FLAG_RESET_ON_FORK as u64;
    // SAFETY: the kernel reads the struct, whose size it has itself filled in.
    unsafe {
        libc::syscall(
            libc::SYS_sched_setattr,
            THIS_THREAD,
            &raw const attributes,
            0,
        );
    }
}
