//! Hard caps on a bot's memory and processes, where this process may make cgroups beneath its own.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

use super::procfs::{ProcFile, field};
use crate::limits::{Limit, Limits};
use crate::shortage::ok_or_note;

const ROOT: &str = "/sys/fs/cgroup";
/// A cgroup's name is this, the id of the process that made it, a dash and a number.
const PREFIX: &str = "mazearena-";
/// The cgroup that this process moves into, under version 2.
const REFEREE: &str = "referee";

/// The names of the files that differ between the two versions of cgroups.
struct FileNames {
    join: &'static str,
    memory_limit: &'static str,
    memory_events: &'static str,
    /// The most memory that was used, where the events do not say whose limit was reached.
    memory_peak: Option<&'static str>,
}

const VERSION_1: FileNames = FileNames {
    // Joining by thread skips a lock that costs milliseconds, and a bot has one thread when it
    // joins.
    join: "tasks",
    memory_limit: "memory.limit_in_bytes",
    memory_events: "memory.oom_control",
    memory_peak: Some("memory.max_usage_in_bytes"),
};
const VERSION_2: FileNames = FileNames {
    join: "cgroup.procs",
    memory_limit: "memory.max",
    memory_events: "memory.events",
    memory_peak: None,
};

/// A cgroup's folder for each controller. Under version 2 they are the same folder.
struct Folders {
    memory: PathBuf,
    processes: PathBuf,
}

impl Folders {
    fn child(&self, name: &str) -> Folders {
        Folders {
            memory: self.memory.join(name),
            processes: self.processes.join(name),
        }
    }

    fn distinct(&self) -> Vec<&Path> {
        let mut folders = vec![self.memory.as_path(), self.processes.as_path()];
        folders.dedup();
        folders
    }
}

/// The source of cgroups. It keeps clean ones for the next bot, since making and removing them is
/// slow.
pub(super) struct CgroupPool {
    file_names: &'static FileNames,
    parent: Folders,
    next_number: AtomicU64,
    idle: Mutex<Vec<Cgroup>>,
}

impl CgroupPool {
    /// Makes one cgroup, to show that they can be used.
    pub fn detect(limits: Limits) -> io::Result<CgroupPool> {
        let membership = fs::read_to_string("/proc/self/cgroup")?;
        let pool = match own_version_1_folders(&membership) {
            Some(parent) => CgroupPool::new(&VERSION_1, parent),
            None => {
                let own = own_folder(&membership, "").ok_or(io::ErrorKind::Unsupported)?;
                let own = enable_version_2_controllers(own)?;
                let parent = Folders {
                    memory: own.clone(),
                    processes: own,
                };
                CgroupPool::new(&VERSION_2, parent)
            }
        };
        for parent in pool.parent.distinct() {
            remove_abandoned_cgroups(parent);
        }
        pool.lease(limits, false)?.give_back();
        Ok(pool)
    }

    fn new(file_names: &'static FileNames, parent: Folders) -> CgroupPool {
        CgroupPool {
            file_names,
            parent,
            next_number: AtomicU64::new(0),
            idle: Mutex::default(),
        }
    }

    /// An empty cgroup with these limits.
    pub fn lease(&self, limits: Limits, keeps_files_open: bool) -> io::Result<CgroupLease<'_>> {
        let mut cgroup = match self.take_idle(limits) {
            Some(cgroup) => cgroup,
            None => self.create(limits)?,
        };
        cgroup.keep_files_open(keeps_files_open);
        Ok(CgroupLease { cgroup, pool: self })
    }

    fn take_idle(&self, limits: Limits) -> Option<Cgroup> {
        let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let index = idle.iter().position(|cgroup| cgroup.limits == limits)?;
        Some(idle.swap_remove(index))
    }

    fn create(&self, limits: Limits) -> io::Result<Cgroup> {
        let names = self.file_names;
        let number = self.next_number.fetch_add(1, Ordering::Relaxed);
        let name = format!("{PREFIX}{}-{number}", std::process::id());
        let folders = self.parent.child(&name);
        // It is made first, so that dropping it removes the folders if a step fails.
        let cgroup = Cgroup {
            limits,
            file_names: names,
            memory_events: ProcFile::new(folders.memory.join(names.memory_events), false),
            process_events: ProcFile::new(folders.processes.join("pids.events"), false),
            folders,
        };
        for folder in cgroup.folders.distinct() {
            fs::create_dir(folder)?;
        }

        let Folders { memory, processes } = &cgroup.folders;
        let memory_limit = limits.memory.to_string();
        fs::write(memory.join(names.memory_limit), &memory_limit)?;
        fs::write(processes.join("pids.max"), limits.processes.to_string())?;
        // Swap must not stretch the limit. A host has at most one of these files.
        _ = fs::write(memory.join("memory.memsw.limit_in_bytes"), &memory_limit);
        _ = fs::write(memory.join("memory.swap.max"), "0");
        Ok(cgroup)
    }
}

/// A cgroup that one sandbox is using. If this is dropped and not given back, it is removed.
pub(super) struct CgroupLease<'h> {
    pub cgroup: Cgroup,
    pool: &'h CgroupPool,
}

impl CgroupLease<'_> {
    /// Returns the cgroup, which must be empty. One whose counters show a breach is not used again.
    pub fn give_back(mut self) {
        if self.cgroup.enforcement().is_none() && self.cgroup.reset().is_ok() {
            let idle = self.pool.idle.lock();
            idle.unwrap_or_else(PoisonError::into_inner)
                .push(self.cgroup);
        }
    }
}

/// Whose limit made the kernel kill one of a cgroup's processes, or refuse it one.
pub(super) enum Enforcement {
    Own(Limit),
    HostsMemory,
    HostsProcesses,
}

/// One bot's cgroup.
pub(super) struct Cgroup {
    folders: Folders,
    limits: Limits,
    file_names: &'static FileNames,
    memory_events: ProcFile,
    process_events: ProcFile,
}

impl Cgroup {
    /// A process joins the cgroup by writing `0` to each of these.
    pub fn open_join_files(&self) -> io::Result<Vec<File>> {
        let open = |folder: &Path| {
            let path = folder.join(self.file_names.join);
            File::options().write(true).open(path)
        };
        self.folders.distinct().into_iter().map(open).collect()
    }

    /// What the kernel has had to enforce, if anything.
    pub fn enforcement(&mut self) -> Option<Enforcement> {
        let mut buffer = Vec::new();
        if event_count(&mut self.memory_events, "oom_kill ", &mut buffer) > 0 {
            if self.has_reached_memory_limit() {
                return Some(Enforcement::Own(Limit::Memory));
            }
            return Some(Enforcement::HostsMemory);
        }
        if event_count(&mut self.process_events, "max ", &mut buffer) > 0 {
            // Kernels before 6.1 have no such file.
            let peak = read_number(&self.folders.processes.join("pids.peak"));
            if peak.is_none_or(|peak| peak >= self.limits.processes) {
                return Some(Enforcement::Own(Limit::Processes));
            }
            return Some(Enforcement::HostsProcesses);
        }
        None
    }

    fn has_reached_memory_limit(&mut self) -> bool {
        let Some(peak_file) = self.file_names.memory_peak else {
            return event_count(&mut self.memory_events, "\noom ", &mut Vec::new()) > 0;
        };
        // The charge that is refused does not count towards the peak.
        let nearly_all = self.limits.memory - self.limits.memory / 16;
        read_number(&self.folders.memory.join(peak_file)).is_none_or(|peak| peak >= nearly_all)
    }

    fn keep_files_open(&mut self, keep_open: bool) {
        self.memory_events.keep_open(keep_open);
        self.process_events.keep_open(keep_open);
    }

    /// Makes it ready to lie idle, and then to serve another bot.
    fn reset(&mut self) -> io::Result<()> {
        self.keep_files_open(false);
        match self.file_names.memory_peak {
            Some(peak_file) => fs::write(self.folders.memory.join(peak_file), "0"),
            None => Ok(()),
        }
    }
}

fn read_number(path: &Path) -> Option<u64> {
    ok_or_note(fs::read_to_string(path))?.trim().parse().ok()
}

impl Drop for Cgroup {
    fn drop(&mut self) {
        for folder in self.folders.distinct() {
            // One that can't be removed yet is removed at a later start.
            _ = fs::remove_dir(folder);
        }
    }
}

fn event_count(events: &mut ProcFile, label: &str, buffer: &mut Vec<u8>) -> u64 {
    let count = events.read(buffer).and_then(|text| field(text, label));
    count.unwrap_or(0)
}

/// The file that counts the processes that were killed for want of memory in this process's own
/// cgroup, if there is one.
pub(super) fn own_oom_counter() -> Option<PathBuf> {
    let membership = ok_or_note(fs::read_to_string("/proc/self/cgroup"))?;
    let counter = match own_folder(&membership, "memory") {
        Some(folder) => folder.join(VERSION_1.memory_events),
        None => own_folder(&membership, "")?.join("memory.events.local"),
    };
    counter.exists().then_some(counter)
}

fn own_version_1_folders(membership: &str) -> Option<Folders> {
    Some(Folders {
        memory: own_folder(membership, "memory")?,
        processes: own_folder(membership, "pids")?,
    })
}

/// The folder of this process's cgroup for `controller`, which is empty for version 2. Each line of
/// `membership` is `number:controller:/path`.
fn own_folder(membership: &str, controller: &str) -> Option<PathBuf> {
    let path = membership.lines().find_map(|line| {
        let (_number, rest) = line.split_once(':')?;
        rest.strip_prefix(controller)?.strip_prefix(":/")
    })?;
    Some(Path::new(ROOT).join(controller).join(path))
}

/// Moves this process into a child of its cgroup, because under version 2 a cgroup that has
/// controlled children can hold no process. That works only where this process is alone in a cgroup
/// that was delegated to it, as by systemd's `Delegate=yes`.
/// Returns the cgroup beneath which others can then be made.
fn enable_version_2_controllers(mut own: PathBuf) -> io::Result<PathBuf> {
    // An earlier try may have got this far.
    if own.ends_with(REFEREE) {
        own.pop();
    } else {
        move_into_child(&own)?;
    }
    fs::write(own.join("cgroup.subtree_control"), "+memory +pids")?;
    Ok(own)
}

fn move_into_child(own: &Path) -> io::Result<()> {
    let controllers = fs::read_to_string(own.join("cgroup.controllers"))?;
    let members = fs::read_to_string(own.join("cgroup.procs"))?;
    let is_alone = members.trim() == std::process::id().to_string();
    if !is_alone || !controllers.contains("memory") || !controllers.contains("pids") {
        return Err(io::ErrorKind::Unsupported.into());
    }
    fs::create_dir_all(own.join(REFEREE))?;
    fs::write(own.join(REFEREE).join("cgroup.procs"), "0")
}

/// Removes the cgroups of processes that were killed.
fn remove_abandoned_cgroups(parent: &Path) {
    let Ok(entries) = fs::read_dir(parent) else {
        return;
    };
    for entry in entries.flatten() {
        if entry.file_name().to_str().is_some_and(is_abandoned) {
            _ = fs::remove_dir(entry.path());
        }
    }
}

fn is_abandoned(name: &str) -> bool {
    let Some(rest) = name.strip_prefix(PREFIX) else {
        return false;
    };
    let (maker, _number) = rest.split_once('-').unwrap_or((rest, ""));
    // This process has made none yet, so one with its id is an earlier process's.
    maker == std::process::id().to_string() || !Path::new("/proc").join(maker).exists()
}
