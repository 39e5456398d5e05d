//! What a bot may read and write, as a Landlock ruleset.

use std::fs;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, CompatLevel, Compatible, NetPort, PathBeneath,
    PathFd, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr, RulesetError, Scope,
};
use serde::{Deserialize, Serialize};

use super::layout::FolderLayout;

/// The newest Landlock version whose rights these rules have been tested with.
const TESTED_ABI: ABI = ABI::V6;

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
const LANGUAGES: [&str; 4] = ["java", "python", "perl", "ruby"];
/// What a bot with no `/proc` of its own may read of the host's.
const SHARED_PROC_FILES: [&str; 3] = ["/proc/cpuinfo", "/proc/meminfo", "/proc/stat"];
/// What every bot may write to.
const WRITABLE_DEVICES: [&str; 3] = ["/dev/null", "/dev/zero", "/dev/full"];

static OPEN_SYSTEM_PATHS: LazyLock<Vec<OpenPath>> = LazyLock::new(|| {
    let mut paths = open_existing(SYSTEM_PATHS);
    paths.extend(open_existing(&language_settings()));
    paths
});
static OPEN_DEVICES: LazyLock<Vec<OpenPath>> = LazyLock::new(|| open_existing(&WRITABLE_DEVICES));

/// What this kernel's Landlock can restrict. The crate would otherwise leave out what it can't
/// without a word.
#[derive(Clone, Copy, Default)]
pub(super) struct LandlockSupport {
    pub files: bool,
    pub truncation: bool,
    pub signals: bool,
}

impl LandlockSupport {
    pub fn of_kernel() -> LandlockSupport {
        static SUPPORT: LazyLock<LandlockSupport> = LazyLock::new(|| {
            let strict = || Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
            LandlockSupport {
                files: strict().handle_access(AccessFs::from_all(ABI::V1)).is_ok(),
                truncation: strict().handle_access(AccessFs::Truncate).is_ok(),
                signals: strict().scope(Scope::Signal).is_ok(),
            }
        });
        *SUPPORT
    }
}

/// The rights to read and to write as the kernel's bits, for the rules that a supervisor adds.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct LandlockRights {
    pub read: u64,
    pub write: u64,
}

impl LandlockRights {
    pub fn of_kernel() -> LandlockRights {
        let known_abi = if LandlockSupport::of_kernel().truncation {
            ABI::V3
        } else {
            ABI::V1
        };
        LandlockRights {
            read: read_rights().bits(),
            write: (write_rights() & AccessFs::from_all(known_abi)).bits(),
        }
    }
}

fn read_rights() -> BitFlags<AccessFs> {
    AccessFs::from_read(TESTED_ABI)
}

fn write_rights() -> BitFlags<AccessFs> {
    let device_rights = AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::IoctlDev;
    AccessFs::from_all(TESTED_ABI) & !device_rights
}

/// A ruleset that grants the system's programs and libraries, the folders of `layout`, and `port`,
/// and nothing else.
pub(super) fn create(
    layout: &FolderLayout,
    has_own_proc: bool,
    port: Option<u16>,
) -> Result<Option<OwnedFd>, RulesetError> {
    let mut ruleset = Ruleset::default()
        .handle_access(AccessFs::from_all(TESTED_ABI))?
        .handle_access(AccessNet::from_all(TESTED_ABI))?
        .scope(Scope::from_all(TESTED_ABI))?
        .create()?;
    if let Some(port) = port {
        ruleset = ruleset.add_rule(NetPort::new(port, AccessNet::BindTcp))?;
    }
    let mut readable = open_existing(&layout.readable);
    if !has_own_proc {
        readable.extend(open_existing(&SHARED_PROC_FILES));
    }
    let writable = open_existing(&layout.writable);

    grant(&mut ruleset, &OPEN_SYSTEM_PATHS, read_rights())?;
    grant(&mut ruleset, &readable, read_rights())?;
    grant(&mut ruleset, &OPEN_DEVICES, write_rights())?;
    grant(&mut ruleset, &writable, write_rights())?;
    Ok(ruleset.into())
}

fn grant(
    ruleset: &mut RulesetCreated,
    paths: &[OpenPath],
    rights: BitFlags<AccessFs>,
) -> Result<(), RulesetError> {
    for path in paths {
        let rights = if path.is_folder {
            rights
        } else {
            rights & AccessFs::from_file(TESTED_ABI)
        };
        ruleset.add_rule(PathBeneath::new(&path.descriptor, rights))?;
    }
    Ok(())
}

/// A file or folder that has been opened, so that a rule can name it.
struct OpenPath {
    descriptor: PathFd,
    is_folder: bool,
}

/// Opens those of `paths` that can be opened.
fn open_existing(paths: &[impl AsRef<Path>]) -> Vec<OpenPath> {
    let mut opened = Vec::new();
    for path in paths {
        if let Ok(descriptor) = PathFd::new(path) {
            opened.push(OpenPath {
                descriptor,
                is_folder: path.as_ref().is_dir(),
            });
        }
    }
    opened
}

/// The files and folders in `/etc` that belong to the [`LANGUAGES`].
fn language_settings() -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir("/etc") else {
        return Vec::new();
    };
    let mut settings = Vec::new();
    for entry in entries.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if LANGUAGES.iter().any(|language| name.starts_with(language)) {
            settings.push(entry.path());
        }
    }
    settings
}
