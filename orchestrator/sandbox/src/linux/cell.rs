//! One bot's cell: its pipes, its warden, and the limits on it.

use std::ffi::{CString, OsStr};
use std::fs::File;
use std::io;
use std::io::IoSliceMut;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::OnceLock;
use std::time::Instant;

use rustix::event::epoll;
use rustix::event::epoll::EventFlags;
use rustix::fs::{OFlags, fcntl_setfl};
use rustix::io::Errno;
use rustix::net::{
    AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendFlags, Shutdown,
    SocketFlags, SocketType,
};
use rustix::pipe::{PipeFlags, pipe_with};
use socket2::{Domain, Socket};
use tempfile::TempDir;

use super::cgroup::{Cgroup, Cgroups};
use super::disk::{DISK_MARGIN, DiskCheck, ENTRY_BYTES, folder_size};
use super::files::{ABILITIES, Abilities};
use super::filter::{Covered, filter};
use super::tree::Tree;
use super::warden::{LAUNCH, Mounts, Orders, Warden, report};
use super::{Poller, files};
use crate::workspace::SHARED_MEMORY;
use crate::{
    Access, Breach, Exit, Host, HostFault, Limit, Limits, Meter, Sandbox, SandboxConfig,
    SandboxPolicy, Tail, copy_folder,
};

/// The most taken from a pipe at one look, so that a flood can't keep the referee from the other bots.
const CHUNK: usize = 1 << 16;

/// A kind of report from the warden, its number, and any descriptor that came with it.
type Report = (i32, i32, Option<OwnedFd>);

/// One of the referee's ends, with its bit in the poller.
struct End {
    descriptor: OwnedFd,
    bit: u64,
}

pub(super) struct Room<'h> {
    host: &'h Host,
    poller: Rc<Poller>,
    is_set_up: bool,
    input: Option<End>,
    output: Option<End>,
    errors: End,
    line: End,
    unsent: Vec<u8>,
    sent: usize,
    buffer: Vec<u8>,
    stderr: Tail,
    /// The warden's word on the bot's end, and the same once the bot's output has run dry.
    reported: Option<Exit>,
    exit: Option<Exit>,
    failure: Option<HostFault>,
    tree: Option<Tree>,
    warden: Option<Warden>,
    cgroup: Option<Cgroup>,
    home: PathBuf,
    disk: Option<DiskCheck>,
    limits: Option<Limits>,
    protections: Vec<&'static str>,
    _folder: Option<TempDir>,
}

fn c_string(text: impl AsRef<OsStr>) -> io::Result<CString> {
    Ok(CString::new(text.as_ref().as_bytes())?)
}

#[derive(Clone, Copy, PartialEq)]
enum Namespaces {
    None,
    WithoutNetwork,
    WithNetwork,
}

/// Builds with a kernel feature if it is `wanted`, and without it if the kernel turns out to refuse. The first try
/// settles what is `known`, so that a later failure is a fault of the host and never a silently weaker sandbox.
fn with_fallback<T>(
    known: &OnceLock<bool>,
    wanted: bool,
    build: impl Fn(bool) -> io::Result<T>,
) -> io::Result<T> {
    let wanted = wanted && known.get() != Some(&false);
    let is_passing = |error: &io::Error| {
        matches!(
            error.raw_os_error(),
            Some(libc::EAGAIN | libc::ENOMEM | libc::EMFILE)
        )
    };
    match build(wanted) {
        Err(error) if wanted && !is_passing(&error) && !*known.get_or_init(|| false) => {
            build(false)
        }
        built => built.inspect(|_| _ = wanted.then(|| known.set(true))),
    }
}

impl<'h> Room<'h> {
    pub fn open(
        host: &'h Host,
        poller: &Rc<Poller>,
        plan: &SandboxConfig<'_>,
    ) -> Result<Room<'h>, HostFault> {
        let linux = &host.linux;
        let isolates = plan.sandbox != SandboxPolicy::Off && !host.goes_without("namespaces");
        let wants_network = isolates && plan.port.is_some() && !host.goes_without("network");
        let room =
            with_fallback(
                &linux.has_network_namespaces,
                wants_network,
                |network| match network {
                    true => Room::build(host, poller, plan, Namespaces::WithNetwork),
                    false => with_fallback(&linux.has_namespaces, isolates, |namespaces| {
                        Room::build(
                            host,
                            poller,
                            plan,
                            if namespaces {
                                Namespaces::WithoutNetwork
                            } else {
                                Namespaces::None
                            },
                        )
                    }),
                },
            );
        let room = room.map_err(HostFault::cannot("set up a bot's sandbox"))?;
        for (protection, gap) in [
            (
                "landlock",
                "this kernel has no Landlock, so bots can read any file that you can",
            ),
            (
                "seccomp",
                "this system has no seccomp filter, so bots can use the network",
            ),
        ] {
            if !room.protections.contains(&protection) {
                host.tolerate(plan.sandbox, gap)?;
            }
        }
        if room.tree.is_none() {
            host.tolerate(
                plan.sandbox,
                "this kernel's /proc can't meter bots, so they run on the wall clock, unlimited",
            )?;
        }
        Ok(room)
    }

    fn build(
        host: &'h Host,
        poller: &Rc<Poller>,
        plan: &SandboxConfig<'_>,
        kind: Namespaces,
    ) -> io::Result<Room<'h>> {
        let namespaces = kind != Namespaces::None;
        let network = kind == Namespaces::WithNetwork;
        let confined = plan.sandbox != SandboxPolicy::Off;
        let landlock = if confined && !host.goes_without("landlock") {
            *ABILITIES
        } else {
            Abilities::default()
        };
        let is_build = plan.access == Access::Build;
        // Where nothing would keep the snapshot read-only, the bot gets a copy too.
        let copies = plan.access == Access::Copy
            || (plan.access == Access::Read && !namespaces && !landlock.files);
        let own_size = if copies || is_build {
            folder_size(plan.folder, u64::MAX)
        } else {
            0
        };
        let allowed = own_size + plan.limits.disk;

        // Python's multiprocessing needs a writable /dev/shm, so the bot's tmpfs goes there unless that hides something.
        let readable = || {
            plan.program
                .readable
                .iter()
                .map(PathBuf::as_path)
                .chain((!copies).then_some(plan.folder))
        };
        let shared = Path::new(SHARED_MEMORY);
        let can_cover =
            namespaces && shared.is_dir() && !readable().any(|path| path.starts_with(shared));
        let folder = (!can_cover)
            .then(|| host.workspace.folder(!is_build, allowed))
            .transpose()?;
        let home = folder.as_ref().map_or(shared, TempDir::path).to_path_buf();

        let writable = || {
            is_build
                .then_some(plan.folder)
                .into_iter()
                .chain((!namespaces).then_some(home.as_path()))
        };
        let ruleset = landlock
            .files
            .then(|| files::ruleset(readable(), writable(), namespaces, plan.port));
        let ruleset = ruleset.transpose().map_err(io::Error::other)?.flatten();
        let find_cgroups = || {
            if host.goes_without("cgroups") {
                None
            } else {
                Cgroups::find(plan.limits)
            }
        };
        let cgroups = confined
            .then(|| host.linux.cgroups.get_or_init(find_cgroups).as_ref())
            .flatten();
        let cgroup = cgroups
            .map(|cgroups| cgroups.take(plan.limits))
            .transpose()?;
        let covered = Covered {
            signals: namespaces || landlock.signals,
            file_attributes: namespaces || is_build,
            truncation: namespaces || landlock.truncation,
            hidden_memory: cgroup.is_some(),
            listens: plan.port.is_some(),
        };
        let filter = confined.then(|| filter(covered)).flatten();
        let active = [
            namespaces,
            network,
            ruleset.is_some(),
            filter.is_some(),
            cgroup.is_some(),
            confined && Tree::is_supported(),
        ];
        let protections = [
            "namespaces",
            "network",
            "landlock",
            "seccomp",
            "cgroup",
            "polling",
        ]
        .into_iter()
        .zip(active);
        let protections = protections
            .filter_map(|(name, active)| active.then_some(name))
            .collect();

        // The warden holds the far ends all match, so the bot's exit is learnt from it and never from a broken pipe.
        let end = |descriptor: OwnedFd, flags| -> io::Result<End> {
            fcntl_setfl(&descriptor, OFlags::NONBLOCK)?;
            Ok(End {
                bit: poller.add(&descriptor, flags)?,
                descriptor,
            })
        };
        let (errors, stderr) = pipe_with(PipeFlags::CLOEXEC)?;
        let (stdin, input, output, stdout) = if plan.talks {
            let (stdin, input) = pipe_with(PipeFlags::CLOEXEC)?;
            let (output, stdout) = pipe_with(PipeFlags::CLOEXEC)?;
            fcntl_setfl(&input, OFlags::NONBLOCK)?;
            (
                stdin,
                Some(End {
                    descriptor: input,
                    bit: 0,
                }),
                Some(end(output, EventFlags::IN)?),
                stdout,
            )
        } else {
            (
                File::open("/dev/null")?.into(),
                None,
                None,
                stderr.try_clone()?,
            )
        };
        let (line, far_line) = rustix::net::socketpair(
            AddressFamily::UNIX,
            SocketType::SEQPACKET,
            SocketFlags::CLOEXEC,
            None,
        )?;
        let errors = end(errors, EventFlags::IN)?;
        let line = End {
            bit: poller.add(&line, EventFlags::IN)?,
            descriptor: line,
        };

        let door = |index: usize| {
            cgroup
                .as_ref()
                .and_then(|cgroup| cgroup.doors.get(index))
                .map_or(-1, File::as_raw_fd)
        };
        let [stdin_fd, stdout_fd, stderr_fd, line_fd] =
            [&stdin, &stdout, &stderr, &far_line].map(OwnedFd::as_raw_fd);
        let program = &plan.program;
        let variables = plan
            .environment(&home)
            .into_iter()
            .map(|(name, value)| [name, value].join(OsStr::new("=")));
        let warden = Warden::start(Orders {
            descriptors: [
                stdin_fd,
                stdout_fd,
                stderr_fd,
                line_fd,
                ruleset.as_ref().map_or(-1, OwnedFd::as_raw_fd),
                door(0),
                door(1),
            ],
            mounts: namespaces
                .then(|| mounts(&home, allowed, is_build.then_some(plan.folder)))
                .transpose()?,
            network,
            folder: c_string(if copies { &home } else { plan.folder })?,
            program: c_string(&program.path)?,
            arguments: [program.path.as_os_str()]
                .into_iter()
                .chain(program.arguments.iter().map(|word| &**word))
                .map(c_string)
                .collect::<Result<_, _>>()?,
            environment: variables.map(c_string).collect::<Result<_, _>>()?,
            confined,
            filter,
            max_file_size: confined.then_some(allowed + DISK_MARGIN),
            rights: files::raw_rights(),
        })?;
        drop(far_line);

        let walked = writable().map(Path::to_path_buf).collect();
        let home = if namespaces {
            PathBuf::from(format!("/proc/{}/root{}", warden.pid, home.display()))
        } else {
            home.clone()
        };
        let disk = DiskCheck {
            mounted: namespaces.then(|| home.clone()),
            walked,
            allowed,
            next_walk: Instant::now(),
        };
        let mut room = Room {
            is_set_up: false,
            host,
            poller: poller.clone(),
            input,
            output,
            errors,
            line,
            unsent: Vec::new(),
            sent: 0,
            buffer: Vec::with_capacity(CHUNK),
            stderr: Tail::default(),
            reported: None,
            exit: None,
            failure: None,
            tree: Tree::is_supported().then(|| Tree::new(warden.pid)),
            warden: Some(warden),
            cgroup,
            home,
            disk: confined.then_some(disk),
            limits: confined.then_some(plan.limits),
            protections,
            _folder: folder,
        };
        // Once namespaces are known to work, the next bot's cell is set up while this warden makes its mounts.
        if copies || network || (namespaces && host.linux.has_namespaces.get().is_none()) {
            match room.hear(RecvFlags::empty())? {
                (report::READY, ..) => room.is_set_up = true,
                (_, errno, _) => return Err(io::Error::from_raw_os_error(errno)),
            }
        }
        if copies {
            copy_folder(plan.folder, &room.home)?;
        }
        Ok(room)
    }

    /// The warden's next report.
    fn hear(&self, flags: RecvFlags) -> io::Result<Report> {
        let mut words = [[0u8; 4]; 2];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut enclosed = RecvAncillaryBuffer::new(&mut space);
        let line = &self.line.descriptor;
        let flags = flags | RecvFlags::CMSG_CLOEXEC;
        let receive = || {
            rustix::net::recvmsg(
                line,
                &mut [IoSliceMut::new(words.as_flattened_mut())],
                &mut enclosed,
                flags,
            )
        };
        if rustix::io::retry_on_intr(receive)?.bytes != 8 {
            return Err(io::Error::other("its warden was killed"));
        }
        let descriptor = enclosed.drain().find_map(|message| {
            if let RecvAncillaryMessage::ScmRights(mut all) = message {
                all.next()
            } else {
                None
            }
        });
        Ok((
            i32::from_ne_bytes(words[0]),
            i32::from_ne_bytes(words[1]),
            descriptor,
        ))
    }

    fn take_report(&mut self, heard: io::Result<Report>) {
        let exit = match heard {
            Ok((report::READY, ..)) => return self.is_set_up = true,
            Ok((report::ENDED, status, _)) if libc::WIFSIGNALED(status) => {
                Exit::Signal(libc::WTERMSIG(status))
            }
            Ok((report::ENDED, status, _)) => Exit::Code(libc::WEXITSTATUS(status)),
            Ok((report::NEVER_STARTED, errno, _)) => {
                Exit::NeverStarted(io::Error::from_raw_os_error(errno).to_string())
            }
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => return,
            failed => {
                let cause = failed.map_or_else(
                    |error| error,
                    |(_, errno, _)| io::Error::from_raw_os_error(errno),
                );
                self.failure
                    .get_or_insert(HostFault(format!("can't run a bot: {cause}")));
                return;
            }
        };
        self.reported.get_or_insert(exit);
    }

    fn ask_for_socket(&mut self, domain: Domain) -> io::Result<Socket> {
        rustix::net::send(
            &self.line.descriptor,
            &[i32::from(domain) as u8],
            SendFlags::NOSIGNAL,
        )?;
        loop {
            match self.hear(RecvFlags::empty())? {
                (report::SOCKET, _, Some(socket)) => return Ok(socket.into()),
                (report::SOCKET, errno, None) => return Err(io::Error::from_raw_os_error(errno)),
                other => self.take_report(Ok(other)),
            }
        }
    }

    fn flush(&mut self) {
        let Some(input) = &mut self.input else { return };
        self.sent += rustix::io::write(&input.descriptor, &self.unsent[self.sent..]).unwrap_or(0);
        if self.sent == self.unsent.len() {
            self.unsent = Vec::new();
            self.sent = 0;
            _ = epoll::delete(&self.poller.epoll, &input.descriptor);
        }
    }

    fn drain_errors(&mut self) -> bool {
        self.buffer.clear();
        let read = rustix::io::read(
            &self.errors.descriptor,
            rustix::buffer::spare_capacity(&mut self.buffer),
        );
        self.stderr.push(&self.buffer);
        read.is_ok_and(|length| length > 0)
    }

    fn passed_limit(&mut self, limits: &Limits) -> Option<Limit> {
        let has_ended = self.reported.is_some();
        if self.reported == Some(Exit::Signal(libc::SIGXFSZ))
            || self
                .disk
                .as_mut()
                .is_some_and(|disk| disk.is_passed(has_ended))
        {
            return Some(Limit::Disk);
        }
        let size = self.tree.as_mut().map(Tree::size);
        if let Some(cgroup) = &mut self.cgroup {
            return cgroup.breach();
        }
        let (threads, memory) = size?;
        let is_too_large =
            memory > limits.memory && self.tree.as_ref()?.exact_memory() > limits.memory;
        (threads > limits.processes)
            .then_some(Limit::Processes)
            .or(is_too_large.then_some(Limit::Memory))
    }
}

fn mounts(home: &Path, allowed: u64, writable: Option<&Path>) -> io::Result<Mounts> {
    let user = rustix::process::geteuid().as_raw();
    let group = rustix::process::getegid().as_raw();
    let size = allowed + DISK_MARGIN;
    Ok(Mounts {
        user_map: c_string(format!("{user} {user} 1"))?,
        group_map: c_string(format!("{group} {group} 1"))?,
        home: c_string(home)?,
        home_options: c_string(format!(
            "size={size},nr_inodes={},mode=700",
            size / ENTRY_BYTES
        ))?,
        writable: writable.map(c_string).transpose()?,
    })
}

impl Sandbox for Room<'_> {
    fn launch(&mut self) -> Result<(), HostFault> {
        self.reported = None;
        self.exit = None;
        rustix::net::send(&self.line.descriptor, &[LAUNCH], SendFlags::NOSIGNAL)
            .map(drop)
            .map_err(HostFault::cannot("start a bot"))
    }

    fn home(&self) -> PathBuf {
        self.home.clone()
    }

    fn send(&mut self, bytes: &[u8]) {
        let Some(input) = &mut self.input else { return };
        let written = if self.unsent.is_empty() {
            rustix::io::write(&input.descriptor, bytes).unwrap_or(0)
        } else {
            0
        };
        if written < bytes.len() {
            self.unsent.extend_from_slice(&bytes[written..]);
            // It is watched only while there is a backlog, or every read by the bot would call into epoll.
            let data = epoll::EventData::new_u64(self.line.bit);
            match epoll::add(&self.poller.epoll, &input.descriptor, data, EventFlags::OUT) {
                Ok(()) | Err(Errno::EXIST) => {}
                Err(error) => self.failure = Some(HostFault::cannot("watch a pipe")(error)),
            }
        }
    }

    fn receive(&mut self, out: &mut Vec<u8>) {
        if self.poller.take(self.line.bit) {
            self.take_report(self.hear(RecvFlags::DONTWAIT));
            if !self.unsent.is_empty() {
                self.flush();
            }
        }
        let is_ending = self.reported.is_some() && self.exit.is_none();
        if self.poller.take(self.errors.bit) {
            self.drain_errors();
        }
        let before = out.len();
        if let Some(output) = self
            .output
            .as_ref()
            .filter(|output| self.poller.take(output.bit) || is_ending)
        {
            out.reserve(CHUNK);
            _ = rustix::io::read(&output.descriptor, rustix::buffer::spare_capacity(out));
        }
        if is_ending && out.len() - before < CHUNK {
            self.exit.clone_from(&self.reported);
        }
    }

    fn exit(&self) -> Option<&Exit> {
        self.exit.as_ref()
    }

    fn failure(&self) -> Option<&HostFault> {
        self.failure.as_ref()
    }

    fn close_input(&mut self) {
        self.input = None;
    }

    fn has_own_network(&self) -> bool {
        self.protections.contains(&"network")
    }

    fn inner_socket(&mut self, domain: Domain) -> Option<io::Result<Socket>> {
        self.has_own_network().then(|| self.ask_for_socket(domain))
    }

    fn breach(&mut self) -> Option<Breach> {
        let limits = self.limits.filter(|_| self.is_set_up)?;
        self.passed_limit(&limits)
            .map(|limit| limit.breach(&limits))
    }

    fn meter(&mut self) -> Option<&mut dyn Meter> {
        self.tree.as_mut().map(|tree| tree as &mut dyn Meter)
    }

    fn protections(&self) -> Vec<String> {
        self.protections.iter().map(|&name| name.into()).collect()
    }

    fn kill(&mut self) {
        // Unlike closing it, this works even while another match's new warden holds a copy.
        _ = rustix::net::shutdown(&self.line.descriptor, Shutdown::Write);
        for end in [&self.line, &self.errors]
            .into_iter()
            .chain(&self.output)
            .chain(&self.input)
        {
            _ = epoll::delete(&self.poller.epoll, &end.descriptor);
        }
    }

    fn close(&mut self) -> String {
        if self.warden.is_some() {
            self.kill();
            self.warden = None;
            self.tree = None;
            while self.drain_errors() {}
        }
        if let (Some(cgroup), Some(Some(cgroups))) =
            (self.cgroup.take(), self.host.linux.cgroups.get())
        {
            cgroups.give_back(cgroup);
        }
        self.stderr.text()
    }
}

impl Drop for Room<'_> {
    fn drop(&mut self) {
        self.close();
    }
}
