//! Hard caps on a bot's memory and processes, where this process may make cgroups beneath its own.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

use super::procfs::{ProcFile, field};
use crate::{Limit, Limits};

const ROOT: &str = "/sys/fs/cgroup";
const PREFIX: &str = "mazearena-";

/// The names that differ between the two versions of cgroups.
struct Dialect {
    join: &'static str,
    memory: &'static str,
    memory_events: &'static str,
}

/// Joining by thread skips a lock that costs milliseconds, and a bot has one thread when it joins.
const V1: Dialect = Dialect {
    join: "tasks",
    memory: "memory.limit_in_bytes",
    memory_events: "memory.oom_control",
};
const V2: Dialect = Dialect {
    join: "cgroup.procs",
    memory: "memory.max",
    memory_events: "memory.events",
};

/// Makes cgroups, and keeps clean ones for the next bot, since making and removing them is slow.
pub(super) struct Cgroups {
    dialect: &'static Dialect,
    /// The parent for memory, then for processes if that is another.
    parents: Vec<PathBuf>,
    made: AtomicU64,
    spare: Mutex<Vec<Cgroup>>,
}

/// One bot's cgroup.
pub(super) struct Cgroup {
    folders: Vec<PathBuf>,
    limits: Limits,
    /// A process joins by writing `0` to each.
    pub doors: Vec<File>,
    memory_events: ProcFile,
    process_events: ProcFile,
}

impl Cgroups {
    /// Finds out whether cgroups can be used, by making one.
    pub fn find(limits: Limits) -> Option<Cgroups> {
        let own = fs::read_to_string("/proc/self/cgroup").ok()?;
        let place = |controller: &str| {
            let path = own.lines().find_map(|line| {
                line.split_once(':')?
                    .1
                    .strip_prefix(controller)?
                    .strip_prefix(":/")
            })?;
            Some(Path::new(ROOT).join(controller).join(path))
        };
        let (dialect, parents) = match (place("memory"), place("pids")) {
            (Some(memory), Some(processes)) => (&V1, vec![memory, processes]),
            _ => (
                &V2,
                vec![place("").filter(|own| take_charge_of(own).is_ok())?],
            ),
        };
        for parent in parents.iter() {
            sweep(parent);
        }
        let cgroups = Cgroups {
            dialect,
            parents,
            made: AtomicU64::new(0),
            spare: Mutex::default(),
        };
        cgroups.give_back(cgroups.take(limits).ok()?);
        Some(cgroups)
    }

    pub fn take(&self, limits: Limits) -> io::Result<Cgroup> {
        let mut spare = self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(index) = spare.iter().position(|cgroup| cgroup.limits == limits) {
            return Ok(spare.swap_remove(index));
        }
        drop(spare);
        let name = format!(
            "{PREFIX}{}-{}",
            std::process::id(),
            self.made.fetch_add(1, Ordering::Relaxed)
        );
        let folders: Vec<PathBuf> = self
            .parents
            .iter()
            .map(|parent| parent.join(&name))
            .collect();
        let memory = folders[0].clone();
        let processes = folders[folders.len() - 1].clone();
        let mut cgroup = Cgroup {
            folders,
            limits,
            doors: Vec::new(),
            memory_events: ProcFile::new(memory.join(self.dialect.memory_events), true),
            process_events: ProcFile::new(processes.join("pids.events"), true),
        };
        for folder in &cgroup.folders {
            fs::create_dir(folder)?;
            cgroup.doors.push(
                File::options()
                    .write(true)
                    .open(folder.join(self.dialect.join))?,
            );
        }
        fs::write(memory.join(self.dialect.memory), limits.memory.to_string())?;
        fs::write(processes.join("pids.max"), limits.processes.to_string())?;
        // Swap must not stretch the limit. A host has at most one of these files.
        _ = fs::write(
            memory.join("memory.memsw.limit_in_bytes"),
            limits.memory.to_string(),
        );
        _ = fs::write(memory.join("memory.swap.max"), "0");
        Ok(cgroup)
    }

    /// Takes back an empty cgroup. One whose counters show a breach is not used again.
    pub fn give_back(&self, mut cgroup: Cgroup) {
        if cgroup.breach().is_none() {
            self.spare
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push(cgroup);
        }
    }
}

/// Under version 2, a cgroup that has controlled children can hold no process. That can be arranged only where this
/// process is alone in one that was delegated to it, as by systemd's `Delegate=yes`.
fn take_charge_of(own: &Path) -> io::Result<()> {
    let controllers = fs::read_to_string(own.join("cgroup.controllers"))?;
    let is_alone =
        fs::read_to_string(own.join("cgroup.procs"))?.trim() == std::process::id().to_string();
    if !is_alone || !controllers.contains("memory") || !controllers.contains("pids") {
        return Err(io::ErrorKind::Unsupported.into());
    }
    fs::create_dir_all(own.join("referee"))?;
    fs::write(own.join("referee/cgroup.procs"), "0")?;
    fs::write(own.join("cgroup.subtree_control"), "+memory +pids")
}

/// Removes the cgroups of processes that were killed.
fn sweep(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let owner = name
            .to_str()
            .and_then(|name| name.strip_prefix(PREFIX)?.split('-').next());
        if owner.is_some_and(|owner| {
            owner == std::process::id().to_string() || !Path::new("/proc").join(owner).exists()
        }) {
            _ = fs::remove_dir(entry.path());
        }
    }
}

impl Cgroup {
    /// The cap that the kernel has had to enforce, if any.
    pub fn breach(&mut self) -> Option<Limit> {
        let mut buffer = Vec::new();
        let mut counts = |file: &mut ProcFile, label| {
            file.read(&mut buffer).and_then(|text| field(text, label)) > Some(0)
        };
        let memory = counts(&mut self.memory_events, "oom_kill ").then_some(Limit::Memory);
        memory.or_else(|| counts(&mut self.process_events, "max ").then_some(Limit::Processes))
    }
}

impl Drop for Cgroup {
    fn drop(&mut self) {
        // One that can't be removed yet is swept up at a later start.
        self.folders
            .iter()
            .for_each(|folder| _ = fs::remove_dir(folder));
    }
}
