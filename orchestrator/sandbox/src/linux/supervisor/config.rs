//! What the referee gives a supervisor.

use std::ffi::CString;
use std::os::fd::BorrowedFd;

use serde::{Deserialize, Serialize};

use crate::linux::placement::AllowedCores;
use crate::linux::ruleset::LandlockRights;
use crate::linux::seccomp::FilterOptions;

/// All that a supervisor needs, but for its [`Descriptors`].
#[derive(Serialize, Deserialize)]
pub(crate) struct SupervisorConfig {
    pub namespaces: Option<NamespaceConfig>,
    pub working_folder: CString,
    pub program: CString,
    /// The first is the program's name.
    pub arguments: Vec<CString>,
    /// Each is `NAME=value`.
    pub environment: Vec<CString>,
    /// Whether to drop capabilities and the right to gain any.
    pub drops_privileges: bool,
    /// Present exactly if there is a ruleset among the descriptors.
    pub landlock_rights: Option<LandlockRights>,
    pub seccomp: Option<FilterOptions>,
    pub max_file_size: Option<u64>,
    /// Those of the match's thread, which the bot inherits.
    pub cores: AllowedCores,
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
    pub landlock_ruleset: Option<BorrowedFd<'a>>,
    /// The bot joins its cgroup by writing `0` to each.
    pub cgroup_join_files: Vec<BorrowedFd<'a>>,
}

impl<'a> Descriptors<'a> {
    /// The four that are always there, a ruleset, and the two join files of cgroups version 1.
    pub(super) const MAX_COUNT: usize = 7;

    /// The descriptors in the order in which they are sent.
    pub(super) fn to_list(&self) -> Vec<BorrowedFd<'a>> {
        let mut list = vec![self.stdin, self.stdout, self.stderr, self.channel];
        if let Some(ruleset) = self.landlock_ruleset {
            list.push(ruleset);
        }
        list.extend(&self.cgroup_join_files);
        list
    }

    /// The reverse of [`Descriptors::to_list`]. It is `None` if the list is too short for `config`.
    pub(super) fn from_list(
        mut list: impl Iterator<Item = BorrowedFd<'a>>,
        config: &SupervisorConfig,
    ) -> Option<Descriptors<'a>> {
        Some(Descriptors {
            stdin: list.next()?,
            stdout: list.next()?,
            stderr: list.next()?,
            channel: list.next()?,
            landlock_ruleset: match config.landlock_rights {
                Some(_) => Some(list.next()?),
                None => None,
            },
            cgroup_join_files: list.collect(),
        })
    }
}
