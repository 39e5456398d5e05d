//! What the referee gives a supervisor.

use std::ffi::{CString, OsString};
use std::os::fd::BorrowedFd;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::linux::cores::AllowedCores;
use crate::linux::landlock_version::LandlockVersion;
use crate::linux::seccomp::FilterOptions;

/// All that a supervisor needs, but for its [`Descriptors`]. A path is an `OsString`, since it need
/// not be UTF-8.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SupervisorConfig {
    pub namespaces: Option<NamespaceConfig>,
    /// The bot's writable folder.
    pub home: OsString,
    /// The folders of the host that it may write in.
    pub writable: Vec<OsString>,
    pub working_folder: OsString,
    /// Where the program starts: that folder, or one beneath it.
    pub directory: CString,
    /// Present if the working folder is to be made, as a copy.
    pub copy: Option<CopyConfig>,
    pub program: CString,
    /// The first is the program's name.
    pub arguments: Vec<CString>,
    /// Each is `NAME=value`.
    pub environment: Vec<CString>,
    /// Whether to drop capabilities and the right to gain any.
    pub drops_privileges: bool,
    pub landlock: Option<LandlockConfig>,
    pub seccomp: Option<FilterOptions>,
    pub max_file_size: Option<u64>,
    /// Those of the match's thread, which the bot inherits.
    pub cores: AllowedCores,
}

impl SupervisorConfig {
    pub(super) fn working_folder(&self) -> &Path {
        Path::new(&self.working_folder)
    }

    /// Every folder that the bot may write in.
    pub(super) fn own_folders(&self) -> impl Iterator<Item = &Path> {
        self.writable.iter().chain([&self.home]).map(Path::new)
    }
}

/// What a bot's working folder is copied from.
#[derive(Serialize, Deserialize)]
pub(crate) struct CopyConfig {
    pub original: OsString,
    /// The files and folders beneath it that are not copied.
    pub too_large: Vec<OsString>,
}

/// What Landlock grants a bot, beyond the system's folders and its own.
#[derive(Serialize, Deserialize)]
pub(crate) struct LandlockConfig {
    pub version: LandlockVersion,
    pub readable: Vec<OsString>,
    /// The one port on which it may listen.
    pub port: Option<u16>,
}

/// The identity, mounts and network of a sandbox that has namespaces.
#[derive(Serialize, Deserialize)]
pub(crate) struct NamespaceConfig {
    /// The user and the group, which are the same inside as outside.
    pub user: u32,
    pub group: u32,
    /// Where the bot's own tmpfs is mounted.
    pub home: CString,
    /// The mount options of that tmpfs, which give its size.
    pub home_options: CString,
    /// A folder of the host that stays writable.
    pub writable_folder: Option<CString>,
    pub has_own_network: bool,
}

/// The only descriptors that a supervisor is given.
pub(crate) struct Descriptors<'a> {
    pub stdin: BorrowedFd<'a>,
    pub stdout: BorrowedFd<'a>,
    pub stderr: BorrowedFd<'a>,
    /// The supervisor's end of its channel to the referee.
    pub channel: BorrowedFd<'a>,
    /// The bot joins its cgroup by writing `0` to each.
    pub cgroup_join_files: Vec<BorrowedFd<'a>>,
}

impl<'a> Descriptors<'a> {
    /// The four that are always there, and the two join files of cgroups version 1.
    pub(super) const MAX_COUNT: usize = 6;

    /// The descriptors in the order in which they are sent.
    pub(super) fn to_list(&self) -> Vec<BorrowedFd<'a>> {
        let mut list = vec![self.stdin, self.stdout, self.stderr, self.channel];
        list.extend(&self.cgroup_join_files);
        list
    }

    /// The reverse of [`Descriptors::to_list`]. It is `None` if the list is too short.
    pub(super) fn from_list(
        mut list: impl Iterator<Item = BorrowedFd<'a>>,
    ) -> Option<Descriptors<'a>> {
        Some(Descriptors {
            stdin: list.next()?,
            stdout: list.next()?,
            stderr: list.next()?,
            channel: list.next()?,
            cgroup_join_files: list.collect(),
        })
    }
}
