//! The warden: a tiny process that stands between the referee and one bot.
//!
//! It is process 1 of the bot's namespaces, or else a subreaper. It starts the bot on request, reports its exit, and
//! kills everything beneath it when its line to the referee closes, which also happens if the referee is killed.
//!
//! It shares the referee's memory, as `posix_spawn`'s child does, so starting one costs the same however large the
//! referee has grown. Code that runs in it must therefore not allocate, lock, panic or touch thread-local storage,
//! `errno` included. It makes raw system calls on data prepared beforehand.
#![expect(unsafe_code)]

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::RawFd;
use std::ptr::{NonNull, null};
use std::sync::Arc;

use libc::*;
use syscalls::{Errno, Sysno};

/// The descriptors that a warden keeps, under these numbers. 0, 1 and 2 are the bot's.
const LINE: usize = 3;
const RULESET: usize = 4;
const FIRST_DOOR: usize = 5;
pub(super) const DESCRIPTORS: usize = 7;
const STACK_BYTES: usize = 64 << 10;

/// The byte that asks for the bot to be launched. Any other asks for a TCP socket of that address family.
pub(super) const LAUNCH: u8 = 0;

/// What a warden says: one of these and a number, as two native `i32`s.
pub(super) mod report {
    /// The cell is set up. The number is 1 if it has a `/proc` of its own.
    pub const READY: i32 = 0;
    /// The host failed, with this `errno`.
    pub const FAILED: i32 = 1;
    /// The program could not be executed, with this `errno`.
    pub const NEVER_STARTED: i32 = 2;
    /// The program ended, with this wait status.
    pub const ENDED: i32 = 3;
    /// A socket is enclosed, or else this is the `errno`.
    pub const SOCKET: i32 = 4;
}

/// The mounts and identity of a cell with namespaces.
pub(super) struct Mounts {
    pub user_map: CString,
    pub group_map: CString,
    /// Where the sized tmpfs goes, and its options.
    pub home: CString,
    pub home_options: CString,
    /// A folder of the host that stays writable.
    pub writable: Option<CString>,
}

/// All that a warden needs.
pub(super) struct Orders {
    /// stdin, stdout, stderr, the line, the Landlock ruleset and two cgroup doors; negative where there is none.
    pub descriptors: [RawFd; DESCRIPTORS],
    pub mounts: Option<Mounts>,
    /// Whether it also has a network of its own.
    pub network: bool,
    pub folder: CString,
    pub program: CString,
    pub arguments: Vec<CString>,
    pub environment: Vec<CString>,
    /// Whether to drop capabilities and the right to gain any.
    pub confined: bool,
    pub filter: Option<Arc<[sock_filter]>>,
    pub max_file_size: Option<u64>,
    /// Landlock's rights to read and to write.
    pub rights: (u64, u64),
}

/// The orders with the pointers and stacks that go with them. It must not move or be freed while the warden lives.
struct Kit {
    orders: Orders,
    arguments: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    stacks: *mut u8,
}

/// A running warden. Dropping this waits for it, so close its line first.
pub(super) struct Warden {
    pub pid: i32,
    kit: NonNull<Kit>,
    _stacks: Box<[MaybeUninit<u128>]>,
}

macro_rules! sys {
    ($name:ident $(, $argument:expr)*) => {{
        let mut arguments = [0usize; 6];
        arguments.iter_mut().zip([$($argument as usize),*] as [usize; _]).for_each(|(slot, value)| *slot = value);
        let [a, b, c, d, e, f] = arguments;
        // SAFETY: each use passes integers, or pointers to data that outlives the call and has the layout that the
        // named system call documents.
        unsafe { syscalls::syscall6(Sysno::$name, a, b, c, d, e, f) }
    }};
}

impl Warden {
    pub fn start(orders: Orders) -> io::Result<Warden> {
        let pointers = |strings: &[CString]| {
            strings
                .iter()
                .map(|string| string.as_ptr())
                .chain([null()])
                .collect()
        };
        let mut stacks = Box::<[u128]>::new_uninit_slice(2 * STACK_BYTES / size_of::<u128>());
        let namespaces = if orders.mounts.is_some() {
            CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNS
        } else {
            0
        };
        let namespaces = namespaces | if orders.network { CLONE_NEWNET } else { 0 };
        let arguments = pointers(&orders.arguments);
        let environment = pointers(&orders.environment);
        let base = stacks.as_mut_ptr().cast::<u8>();
        let kit = NonNull::from(Box::leak(Box::new(Kit {
            orders,
            arguments,
            environment,
            stacks: base,
        })));

        // The warden starts with every signal blocked, so that none of the referee's handlers runs in it.
        let all = u64::MAX;
        let mut before = 0u64;
        _ = sys!(
            rt_sigprocmask,
            SIG_SETMASK,
            &raw const all,
            &raw mut before,
            8
        );
        // SAFETY: the stack and the kit stay alive and in place until `drop` has reaped the warden, and `watch` keeps
        // to the restrictions at the top of this file.
        let pid = unsafe {
            clone(
                watch,
                base.add(STACK_BYTES).cast(),
                CLONE_VM | SIGCHLD | namespaces,
                kit.as_ptr().cast(),
            )
        };
        let error = io::Error::last_os_error();
        _ = sys!(rt_sigprocmask, SIG_SETMASK, &raw const before, 0, 8);
        let warden = Warden {
            pid,
            kit,
            _stacks: stacks,
        };
        if pid < 0 { Err(error) } else { Ok(warden) }
    }
}

impl Drop for Warden {
    fn drop(&mut self) {
        if self.pid > 0 {
            _ = sys!(kill, self.pid, SIGCONT);
            while sys!(wait4, self.pid, 0, 0, 0) == Err(Errno::EINTR) {}
        }
        // SAFETY: the kit came from `Box::leak`, and the only other process that used it has been reaped.
        drop(unsafe { Box::from_raw(self.kit.as_ptr()) });
    }
}

fn say(kind: i32, number: i32) {
    let words = [kind, number];
    _ = sys!(
        sendto,
        LINE,
        words.as_ptr(),
        size_of_val(&words),
        MSG_NOSIGNAL
    );
}

/// The warden's whole life.
extern "C" fn watch(kit: *mut c_void) -> c_int {
    // SAFETY: `Warden::start` passed a kit that outlives this process, and nothing changes it.
    let kit = unsafe { &*kit.cast::<Kit>() };
    if keep_only(kit.orders.descriptors).is_err() {
        return 1;
    }
    if let Err(error) = set_up(&kit.orders).and_then(|signals| serve(kit, signals)) {
        say(report::FAILED, error.into_raw());
    }
    kill_all(&kit.orders);
    0
}

/// Renumbers `descriptors` from 0, and closes the rest: other matches' pipes must not be held open here.
fn keep_only(mut descriptors: [RawFd; DESCRIPTORS]) -> Result<(), Errno> {
    for descriptor in descriptors
        .iter_mut()
        .filter(|descriptor| (0..DESCRIPTORS as RawFd).contains(descriptor))
    {
        *descriptor = sys!(fcntl, *descriptor, F_DUPFD, DESCRIPTORS)? as RawFd;
    }
    for (number, descriptor) in descriptors.into_iter().enumerate() {
        if descriptor < 0 {
            _ = sys!(close, number);
        } else {
            sys!(
                dup3,
                descriptor,
                number,
                if number < LINE { 0 } else { O_CLOEXEC }
            )?;
        }
    }
    if sys!(close_range, DESCRIPTORS, u32::MAX, 0).is_err() {
        (DESCRIPTORS..1 << 16).for_each(|descriptor| _ = sys!(close, descriptor));
    }
    Ok(())
}

/// Returns a descriptor that is readable when a child has ended.
fn set_up(orders: &Orders) -> Result<usize, Errno> {
    // Its own group keeps Ctrl-C from it, and its own name keeps `pkill mazearena` from it.
    sys!(setpgid, 0, 0)?;
    sys!(prctl, PR_SET_NAME, c"bot-warden".as_ptr())?;
    sys!(prctl, PR_SET_CHILD_SUBREAPER, 1)?;
    // A disposition of "ignore" would be inherited by the bot, and a handler could run just before it starts.
    let default = [0usize; 4];
    for signal in [SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGCHLD, SIGWINCH] {
        sys!(rt_sigaction, signal, default.as_ptr(), 0, 8)?;
    }
    let has_own_proc = orders
        .mounts
        .as_ref()
        .map_or(Ok(false), |mounts| mount_all(orders, mounts))?;
    if orders.network {
        raise_loopback()?;
    }
    let child_ended = 1u64 << (SIGCHLD - 1);
    let signals = sys!(
        signalfd4,
        -1isize,
        &raw const child_ended,
        8,
        SFD_CLOEXEC | SFD_NONBLOCK
    )?;
    say(report::READY, has_own_proc.into());
    Ok(signals)
}

fn raise_loopback() -> Result<(), Errno> {
    /// `struct ifreq`, as far as its flags.
    #[repr(C, align(8))]
    struct Interface([u8; IFNAMSIZ], c_short, [u8; 22]);
    let loopback = Interface(
        *b"lo\0\0\0\0\0\0\0\0\0\0\0\0\0\0",
        IFF_UP as c_short,
        [0; 22],
    );
    let socket = sys!(socket, AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0)?;
    let raised = sys!(ioctl, socket, SIOCSIFFLAGS, &raw const loopback);
    sys!(close, socket).and(raised).map(drop)
}

/// Makes a socket in the bot's network, and sends it down the line.
fn lend_socket(family: u8) -> Result<(), Errno> {
    #[repr(C)]
    struct Rights(cmsghdr, c_int);
    let socket = sys!(socket, family, SOCK_STREAM | SOCK_CLOEXEC, 0)?;
    let words = [report::SOCKET, 0];
    let text = iovec {
        iov_base: words.as_ptr().cast_mut().cast(),
        iov_len: size_of_val(&words),
    };
    // SAFETY: both are structs of integers and pointers, for which zero is a valid value.
    let (mut rights, mut message): (Rights, msghdr) = unsafe { std::mem::zeroed() };
    rights.0.cmsg_level = SOL_SOCKET;
    rights.0.cmsg_type = SCM_RIGHTS;
    rights.1 = socket as c_int;
    rights.0.cmsg_len = (size_of::<cmsghdr>() + size_of::<c_int>()) as _;
    message.msg_iov = (&raw const text).cast_mut();
    message.msg_iovlen = 1;
    message.msg_control = (&raw mut rights).cast();
    message.msg_controllen = size_of::<Rights>() as _;
    let sent = sys!(sendmsg, LINE, &raw const message, MSG_NOSIGNAL);
    sys!(close, socket).and(sent).map(drop)
}

fn write_file(path: &CStr, text: &CStr) -> Result<(), Errno> {
    let file = sys!(openat, AT_FDCWD, path.as_ptr(), O_WRONLY | O_CLOEXEC)?;
    let written = sys!(write, file, text.as_ptr(), text.count_bytes());
    sys!(close, file).and(written).map(drop)
}

fn mount_all(orders: &Orders, mounts: &Mounts) -> Result<bool, Errno> {
    write_file(c"/proc/self/setgroups", c"deny")?;
    write_file(c"/proc/self/uid_map", &mounts.user_map)?;
    write_file(c"/proc/self/gid_map", &mounts.group_map)?;
    // `struct mount_attr`: what to set, what to clear, the propagation, and a namespace.
    let read_only = [MOUNT_ATTR_RDONLY, 0, MS_PRIVATE, 0];
    sys!(
        mount_setattr,
        AT_FDCWD,
        c"/".as_ptr(),
        AT_RECURSIVE,
        read_only.as_ptr(),
        size_of_val(&read_only)
    )?;
    if let Some(folder) = &mounts.writable {
        let writable = [0, MOUNT_ATTR_RDONLY, 0, 0];
        sys!(mount, folder.as_ptr(), folder.as_ptr(), 0, MS_BIND, 0)?;
        sys!(
            mount_setattr,
            AT_FDCWD,
            folder.as_ptr(),
            0,
            writable.as_ptr(),
            size_of_val(&writable)
        )?;
    }
    let tmpfs = c"tmpfs".as_ptr();
    let proc = c"proc".as_ptr();
    sys!(
        mount,
        tmpfs,
        mounts.home.as_ptr(),
        tmpfs,
        MS_NOSUID | MS_NODEV,
        mounts.home_options.as_ptr()
    )?;
    grant(orders, &mounts.home, orders.rights.1)?;
    // `hidepid` hides the warden, whose command line is the referee's. Containers often refuse this mount.
    let flags = MS_RDONLY | MS_NOSUID | MS_NODEV | MS_NOEXEC;
    let has_own_proc = sys!(
        mount,
        proc,
        c"/proc".as_ptr(),
        proc,
        flags,
        c"hidepid=ptraceable".as_ptr()
    )
    .is_ok();
    if has_own_proc {
        grant(orders, c"/proc", orders.rights.0)?;
    }
    Ok(has_own_proc)
}

/// Adds a rule to the Landlock ruleset, if there is one.
fn grant(orders: &Orders, folder: &CStr, rights: u64) -> Result<(), Errno> {
    #[repr(C, packed)]
    struct PathBeneath(u64, i32);
    const RULE_PATH_BENEATH: usize = 1;
    if orders.descriptors[RULESET] < 0 {
        return Ok(());
    }
    let opened = sys!(openat, AT_FDCWD, folder.as_ptr(), O_PATH | O_CLOEXEC)?;
    let rule = PathBeneath(rights, opened as i32);
    let added = sys!(
        landlock_add_rule,
        RULESET,
        RULE_PATH_BENEATH,
        &raw const rule,
        0
    );
    sys!(close, opened).and(added).map(drop)
}

/// Does what each byte on the line asks, and reports the bot's exits, until the line closes.
fn serve(kit: &Kit, signals: usize) -> Result<(), Errno> {
    let mut bot = 0;
    loop {
        let mut sources = [LINE, signals].map(|source| pollfd {
            fd: source as c_int,
            events: POLLIN,
            revents: 0,
        });
        match sys!(ppoll, sources.as_mut_ptr(), sources.len(), 0, 0, 0) {
            Ok(_) | Err(Errno::EINTR) => {}
            Err(error) => return Err(error),
        }
        let mut scrap = [0u8; 128];
        let is_asked = sources[0].revents != 0;
        if is_asked && sys!(read, LINE, scrap.as_mut_ptr(), 1) != Ok(1) {
            return Ok(());
        } else if is_asked && scrap[0] != LAUNCH {
            lend_socket(scrap[0]).unwrap_or_else(|error| say(report::SOCKET, error.into_raw()));
        } else if is_asked {
            if bot != 0 {
                kill_all(&kit.orders);
            }
            // SAFETY: as in `Warden::start`, with the second stack. `CLONE_VFORK` holds this process until the child
            // has left the shared memory. Only on failure does `clone` write `errno`, and the match is then void.
            bot = unsafe {
                let stack = kit.stacks.add(2 * STACK_BYTES).cast();
                clone(
                    become_bot,
                    stack,
                    CLONE_VM | CLONE_VFORK | SIGCHLD,
                    std::ptr::from_ref(kit).cast_mut().cast(),
                )
            };
            if bot < 0 {
                return Err(Errno::EAGAIN);
            }
        }
        if sources[1].revents != 0 {
            _ = sys!(read, signals, scrap.as_mut_ptr(), scrap.len());
            let mut status: c_int = 0;
            while let Ok(child @ 1..) = sys!(wait4, -1isize, &raw mut status, WNOHANG | __WALL, 0) {
                if child == bot as usize {
                    say(report::ENDED, status);
                }
            }
        }
    }
}

/// Kills and reaps every descendant.
fn kill_all(orders: &Orders) {
    loop {
        // Outside a PID namespace of its own, -1 would mean all of the user's processes.
        let is_process_one = orders.mounts.is_some() && sys!(getpid) == Ok(1);
        let killed = if is_process_one {
            sys!(kill, -1isize, SIGKILL).is_ok()
        } else {
            kill_children()
        };
        if !matches!(
            sys!(
                wait4,
                -1isize,
                0,
                __WALL | if killed { 0 } else { WNOHANG },
                0
            ),
            Ok(1..)
        ) {
            return;
        }
    }
}

/// Kills each child and its process group. Their orphans become children, for the next pass.
fn kill_children() -> bool {
    let Ok(file) = sys!(
        openat,
        AT_FDCWD,
        c"/proc/thread-self/children".as_ptr(),
        O_RDONLY | O_CLOEXEC
    ) else {
        return false;
    };
    let mut text = [0u8; 4096];
    let length = sys!(read, file, text.as_mut_ptr(), text.len()).unwrap_or(0);
    _ = sys!(close, file);
    let mut child = 0isize;
    for &byte in text.iter().take(length) {
        if byte.is_ascii_digit() {
            child = child
                .wrapping_mul(10)
                .wrapping_add(isize::from(byte - b'0'));
        } else if child > 1 {
            _ = sys!(kill, -child, SIGKILL);
            _ = sys!(kill, std::mem::take(&mut child), SIGKILL);
        }
    }
    length > 0
}

/// The bot's first moments, before its program takes over.
extern "C" fn become_bot(kit: *mut c_void) -> c_int {
    // SAFETY: as in `watch`.
    let kit = unsafe { &*kit.cast::<Kit>() };
    if let Err(error) = confine(&kit.orders) {
        say(report::FAILED, error.into_raw());
        return 127;
    }
    // A file just written stays "busy" while another thread's new child still holds a copy of its descriptor.
    let mut error = Errno::ETXTBSY;
    for _ in 0..1000 {
        let program = kit.orders.program.as_ptr();
        let pause = timespec {
            tv_sec: 0,
            tv_nsec: 1_000_000,
        };
        error = sys!(
            execve,
            program,
            kit.arguments.as_ptr(),
            kit.environment.as_ptr()
        )
        .err()
        .unwrap_or(error);
        if error != Errno::ETXTBSY {
            break;
        }
        _ = sys!(nanosleep, &raw const pause, 0);
    }
    let is_hosts = [Errno::ENOMEM, Errno::EAGAIN, Errno::ENFILE, Errno::ETXTBSY].contains(&error);
    say(
        if is_hosts {
            report::FAILED
        } else {
            report::NEVER_STARTED
        },
        error.into_raw(),
    );
    127
}

fn confine(orders: &Orders) -> Result<(), Errno> {
    sys!(setpgid, 0, 0)?;
    sys!(prctl, PR_SET_PDEATHSIG, SIGKILL)?;
    for (door, _) in orders
        .descriptors
        .iter()
        .enumerate()
        .skip(FIRST_DOOR)
        .filter(|(_, door)| **door >= 0)
    {
        sys!(write, door, c"0".as_ptr(), 1)?;
    }
    sys!(chdir, orders.folder.as_ptr())?;
    let no_core = [0u64; 2];
    sys!(prlimit64, 0, RLIMIT_CORE, no_core.as_ptr(), 0)?;
    if let Some(size) = orders.max_file_size {
        // A lower hard limit of the organiser's own stays in force.
        let limit = [size; 2];
        _ = sys!(prlimit64, 0, RLIMIT_FSIZE, limit.as_ptr(), 0);
    }
    if orders.confined {
        // Version 3 of the capability structs, with every set empty.
        let header = [0x2008_0522u32, 0];
        let sets = [0u32; 6];
        sys!(capset, header.as_ptr(), sets.as_ptr())?;
        sys!(prctl, PR_SET_NO_NEW_PRIVS, 1)?;
    }
    if orders.descriptors[RULESET] >= 0 {
        // With no `/proc` of its own, a bot may still read about itself.
        grant(orders, c"/proc/self", orders.rights.0)?;
        sys!(landlock_restrict_self, RULESET, 0)?;
    }
    if let Some(filter) = &orders.filter {
        let program = sock_fprog {
            len: filter.len() as u16,
            filter: filter.as_ptr().cast_mut(),
        };
        sys!(
            seccomp,
            SECCOMP_SET_MODE_FILTER,
            SECCOMP_FILTER_FLAG_SPEC_ALLOW,
            &raw const program
        )?;
    }
    let none = 0u64;
    sys!(rt_sigprocmask, SIG_SETMASK, &raw const none, 0, 8).map(drop)
}
