//! What a bot may read and write, as a Landlock ruleset.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{fs, io};

use landlock::{Access, AccessFs, AccessNet, BitFlags, NetPort, RulesetCreatedAttr};
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;

use super::config::{LandlockConfig, SupervisorConfig};
use super::namespaces::Proc;
use super::sys;
use crate::linux::landlock_version::LandlockVersion;
use crate::shortage::is_shortage;

/// What every bot may read. `/usr` and `/etc` are not granted whole: people keep projects in one,
/// and secrets in the other.
const SYSTEM_PATHS: &[&str] = &[
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/usr/bin",
    "/usr/sbin",
    "/usr/lib",
    "/usr/lib32",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share",
    "/usr/include",
    "/usr/local/bin",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/local/libexec",
    "/usr/local/include",
    "/usr/local/go",
    "/nix/store",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/passwd",
    "/etc/group",
    "/etc/nsswitch.conf",
    "/etc/hosts",
    "/etc/host.conf",
    "/etc/services",
    "/etc/protocols",
    "/etc/mime.types",
    "/etc/os-release",
    "/etc/ssl/openssl.cnf",
    "/etc/crypto-policies",
    "/dev/random",
    "/dev/urandom",
    "/sys/devices/system/cpu",
    "/sys/kernel/mm/transparent_hugepage",
    "/var/lib/gems",
];
/// Every bot may also read what is in `/etc` under a name that begins with one of these.
const LANGUAGES: [&str; 5] = ["java", "python", "perl", "ruby", "dotnet"];
/// What a bot with no `/proc` of its own may read of the host's.
const SHARED_PROC_FILES: [&str; 3] = ["/proc/cpuinfo", "/proc/meminfo", "/proc/stat"];
/// What every bot may write to.
const WRITABLE_DEVICES: [&str; 3] = ["/dev/null", "/dev/zero", "/dev/full"];

/// A ruleset that grants the system's programs and libraries, a bot's folders and its port, and
/// nothing else.
pub(super) struct BotRuleset {
    descriptor: OwnedFd,
    version: LandlockVersion,
    /// A rule is for an inode, and 9p makes a new one for a file that nobody holds open. WSL reaches
    /// Windows drives by 9p.
    held_open: Vec<OwnedFd>,
}

impl BotRuleset {
    pub fn new(
        config: &SupervisorConfig,
        landlock: &LandlockConfig,
        proc: Proc,
    ) -> io::Result<BotRuleset> {
        let mut ruleset = BotRuleset {
            descriptor: create(landlock)?,
            version: landlock.version,
            held_open: Vec::new(),
        };
        let read = ruleset.read_rights();
        let write = ruleset.write_rights();
        let proc_paths: &[&str] = match proc {
            Proc::Own => &["/proc"],
            Proc::Hosts | Proc::Foreign => &SHARED_PROC_FILES,
        };
        for path in SYSTEM_PATHS.iter().chain(proc_paths) {
            ruleset.grant(Path::new(path), read)?;
        }
        for path in language_settings()? {
            ruleset.grant(path, read)?;
        }
        for path in WRITABLE_DEVICES {
            ruleset.grant(Path::new(path), write)?;
        }
        for path in &landlock.readable {
            ruleset.grant_and_hold(Path::new(path), read)?;
        }
        for path in config.own_folders() {
            ruleset.grant_and_hold(path, write)?;
        }
        Ok(ruleset)
    }

    /// Holds the calling process to the rules. It does not allocate.
    pub fn restrict_self(&self) -> rustix::io::Result<()> {
        // With no `/proc` of its own, a bot may still read about itself.
        let own_proc =
            rustix::fs::open(c"/proc/self", OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        self.add_rule(own_proc.as_fd(), self.read_rights())?;
        sys::landlock_restrict_self(self.descriptor.as_fd())
    }

    fn read_rights(&self) -> BitFlags<AccessFs> {
        AccessFs::from_read(self.version.abi())
    }

    /// A bot reaches the Unix sockets that it has made without any rule.
    fn write_rights(&self) -> BitFlags<AccessFs> {
        let withheld =
            AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::IoctlDev | AccessFs::ResolveUnix;
        AccessFs::from_all(self.version.abi()) & !withheld
    }

    fn grant_and_hold(&mut self, path: &Path, rights: BitFlags<AccessFs>) -> io::Result<()> {
        let opened = self.grant(path, rights)?;
        self.held_open.extend(opened);
        Ok(())
    }

    /// Grants `path` and returns it open, unless this user can't reach it.
    fn grant(&self, path: &Path, rights: BitFlags<AccessFs>) -> io::Result<Option<OwnedFd>> {
        let file = match rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()) {
            Ok(file) => file,
            Err(error) if is_shortage(&error.into()) => return Err(error.into()),
            Err(_) => return Ok(None),
        };
        match self.add_rule(file.as_fd(), rights) {
            // This is how the kernel refuses a folder's rights for a file.
            Err(Errno::INVAL) => {
                let of_file = rights & AccessFs::from_file(self.version.abi());
                self.add_rule(file.as_fd(), of_file)?;
            }
            added => added?,
        }
        Ok(Some(file))
    }

    fn add_rule(&self, file: BorrowedFd<'_>, rights: BitFlags<AccessFs>) -> rustix::io::Result<()> {
        sys::landlock_allow(self.descriptor.as_fd(), file, rights.bits())
    }
}

/// A ruleset that grants only the port.
fn create(config: &LandlockConfig) -> io::Result<OwnedFd> {
    let created = config.version.ruleset().and_then(|ruleset| {
        let ruleset = ruleset.create()?;
        match config.port {
            Some(port) if config.version >= LandlockVersion::PORTS => {
                ruleset.add_rule(NetPort::new(port, AccessNet::BindTcp))
            }
            _ => Ok(ruleset),
        }
    });
    let descriptor: Option<OwnedFd> = created.map_err(io::Error::other)?.into();
    descriptor.ok_or_else(|| io::ErrorKind::Unsupported.into())
}

/// The files and folders in `/etc` that belong to the [`LANGUAGES`]. The list lives in the
/// launcher's memory, and so serves its later supervisors too.
fn language_settings() -> io::Result<&'static [PathBuf]> {
    static SETTINGS: OnceLock<Vec<PathBuf>> = OnceLock::new();
    if let Some(settings) = SETTINGS.get() {
        return Ok(settings);
    }
    let mut settings = Vec::new();
    for entry in fs::read_dir("/etc")?.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if LANGUAGES.iter().any(|language| name.starts_with(language)) {
            settings.push(entry.path());
        }
    }
    Ok(SETTINGS.get_or_init(|| settings))
}
