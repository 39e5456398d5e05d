//! What a bot may read and write, as a Landlock ruleset.

use std::fs;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, CompatLevel, Compatible, NetPort, PathBeneath,
    PathFd, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope,
};

/// The newest Landlock version whose rights these rules have been tested with.
const TESTED: ABI = ABI::V6;

/// `/usr` and `/etc` are not granted whole: people keep projects in one, and secrets in the other.
const SYSTEM: &str = "/bin /sbin /lib /lib32 /lib64 /usr/bin /usr/sbin /usr/lib /usr/lib32 /usr/lib64 /usr/libexec \
    /usr/share /usr/include /usr/local/bin /usr/local/lib /usr/local/lib64 /usr/local/libexec /usr/local/include \
    /usr/local/go /nix/store /etc/ld.so.cache /etc/localtime /etc/passwd /etc/group /etc/nsswitch.conf /etc/hosts /etc/host.conf /etc/services /etc/protocols \
    /etc/mime.types /etc/os-release /etc/ssl/openssl.cnf /etc/crypto-policies /dev/random /dev/urandom \
    /sys/devices/system/cpu /sys/kernel/mm/transparent_hugepage /var/lib/gems";
/// For a bot with no `/proc` of its own.
const SHARED_PROC: [&str; 3] = ["/proc/cpuinfo", "/proc/meminfo", "/proc/stat"];
const SINKS: [&str; 3] = ["/dev/null", "/dev/zero", "/dev/full"];

/// An opened path, and whether it is a folder.
struct Grant(PathFd, bool);

fn open(path: &Path) -> Option<Grant> {
    Some(Grant(PathFd::new(path).ok()?, path.is_dir()))
}

static SYSTEM_GRANTS: LazyLock<Vec<Grant>> = LazyLock::new(|| {
    let is_language = |name: &str| {
        ["java", "python", "perl", "ruby"]
            .iter()
            .any(|language| name.starts_with(language))
    };
    let settings = fs::read_dir("/etc").into_iter().flatten().flatten();
    let settings = settings
        .filter(|entry| is_language(&entry.file_name().to_string_lossy()))
        .map(|entry| entry.path());
    SYSTEM
        .split_whitespace()
        .map(PathBuf::from)
        .chain(settings)
        .filter_map(|path| open(&path))
        .collect()
});
static SINK_GRANTS: LazyLock<Vec<Grant>> = LazyLock::new(|| {
    SINKS
        .iter()
        .filter_map(|path| open(Path::new(path)))
        .collect()
});

/// What this kernel's Landlock can do. The crate would otherwise drop what it can't without a word.
#[derive(Clone, Copy, Default)]
pub(super) struct Abilities {
    pub files: bool,
    pub truncation: bool,
    pub signals: bool,
}

pub(super) static ABILITIES: LazyLock<Abilities> = LazyLock::new(|| {
    let strict = || Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    Abilities {
        files: strict().handle_access(AccessFs::from_all(ABI::V1)).is_ok(),
        truncation: strict().handle_access(AccessFs::Truncate).is_ok(),
        signals: strict().scope(Scope::Signal).is_ok(),
    }
});

fn reading() -> BitFlags<AccessFs> {
    AccessFs::from_read(TESTED)
}

fn writing() -> BitFlags<AccessFs> {
    AccessFs::from_all(TESTED) & !(AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::IoctlDev)
}

/// The rights to read and to write, as the kernel's bits, for rules on mounts that only the warden can see.
pub(super) fn raw_rights() -> (u64, u64) {
    let known = AccessFs::from_all(if ABILITIES.truncation {
        ABI::V3
    } else {
        ABI::V1
    });
    (reading().bits(), (writing() & known).bits())
}

/// A ruleset that grants the system's programs and libraries, `readable`, `writable` and `port`, and nothing else.
pub(super) fn ruleset<'a>(
    readable: impl Iterator<Item = &'a Path>,
    writable: impl Iterator<Item = &'a Path>,
    has_own_proc: bool,
    port: Option<u16>,
) -> Result<Option<OwnedFd>, RulesetError> {
    let handled = Ruleset::default()
        .handle_access(AccessFs::from_all(TESTED))?
        .handle_access(AccessNet::from_all(TESTED))?;
    let mut ruleset = handled.scope(Scope::from_all(TESTED))?.create()?;
    if let Some(port) = port {
        ruleset = ruleset.add_rule(NetPort::new(port, AccessNet::BindTcp))?;
    }
    let shared_proc = SHARED_PROC.iter().map(Path::new).filter(|_| !has_own_proc);
    let readable: Vec<Grant> = readable.chain(shared_proc).filter_map(open).collect();
    let writable: Vec<Grant> = writable.filter_map(open).collect();
    for (grants, rights) in [
        (&*SYSTEM_GRANTS, reading()),
        (&readable, reading()),
        (&*SINK_GRANTS, writing()),
        (&writable, writing()),
    ] {
        for Grant(path, is_folder) in grants {
            let rights = if *is_folder {
                rights
            } else {
                rights & AccessFs::from_file(TESTED)
            };
            ruleset = ruleset.add_rule(PathBeneath::new(path, rights))?;
        }
    }
    Ok(ruleset.into())
}
