//! Setting a sandbox up, with as many protections as the kernel allows.

use std::ffi::{CString, OsStr, OsString};
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustix::process::{getegid, geteuid};

use super::cgroup::CgroupLease;
use super::cores::AllowedCores;
use super::disk::{self, DiskCheck};
use super::full_disk;
use super::landlock_version::LandlockVersion;
use super::layout::FolderLayout;
use super::limit_check::LimitCheck;
use super::oom::OomKills;
use super::pipes::{BotStdio, Pipes};
use super::poller::Poller;
use super::process_tree::ProcessTree;
use super::protections::Protections;
use super::sandbox::{LinuxSandbox, SandboxStatus};
use super::seccomp::{self, FilterOptions};
use super::state::LinuxState;
use super::supervisor::{
    Channel, CopyConfig, Descriptors, LandlockConfig, NamespaceConfig, StartError, Supervisor,
    SupervisorConfig,
};
use crate::config::{Access, SandboxConfig};
use crate::context::{Feature, HostContext};
use crate::fault::HostFault;
use crate::limits::Limits;

/// The namespaces that a sandbox is given.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Namespaces {
    None,
    /// User, process and mount namespaces.
    WithoutNetwork,
    WithNetwork,
}

/// All that will contain a bot, made ready before its supervisor is started.
struct Containment<'h> {
    protections: Protections,
    layout: FolderLayout,
    landlock: LandlockVersion,
    cgroup: Option<CgroupLease<'h>>,
    seccomp: Option<FilterOptions>,
    can_meter: bool,
}

/// The making of one sandbox.
pub(super) struct SandboxSetup<'a, 'h> {
    pub context: &'h HostContext,
    pub state: &'h LinuxState,
    pub poller: &'a Rc<Poller>,
    pub config: &'a SandboxConfig<'a>,
}

impl<'h> SandboxSetup<'_, 'h> {
    pub fn open(&self) -> Result<LinuxSandbox<'h>, HostFault> {
        let sandbox = self.open_strongest()?;
        if !sandbox.protections.landlock {
            self.report_missing(
                "this kernel has no Landlock, so bots can read any file that you can",
            )?;
        }
        if !sandbox.protections.seccomp {
            self.report_missing("this system has no seccomp filter, so bots can use the network")?;
        }
        if sandbox.tree.is_none() {
            self.report_missing(
                "this kernel's /proc can't meter bots, so they run on the wall clock, unlimited",
            )?;
        }
        Ok(sandbox)
    }

    /// As [`SandboxSetup::open`], with no word of what is missing.
    pub fn open_strongest(&self) -> Result<LinuxSandbox<'h>, HostFault> {
        self.build_strongest()
            .map_err(HostFault::cannot("set up a bot's sandbox"))
    }

    /// The version of Landlock that this bot is to get.
    pub fn landlock(&self) -> LandlockVersion {
        if !self.wants(Feature::Landlock) {
            return LandlockVersion::NONE;
        }
        let kernels = LandlockVersion::of_kernel();
        match self.context.first_disabled_landlock() {
            Some(first) => kernels.min(LandlockVersion(first.saturating_sub(1))),
            None => kernels,
        }
    }

    /// Whether the files that are read in every step are kept open.
    fn keeps_files_open(&self) -> bool {
        self.config.access != Access::Build && !self.context.descriptors.is_tight()
    }

    fn report_missing(&self, explanation: &str) -> Result<(), HostFault> {
        self.context
            .report_missing_protection(self.config.sandbox, explanation)
    }

    /// Whether this bot is to be contained by `feature`, if the kernel has it.
    fn wants(&self, feature: Feature) -> bool {
        self.config.is_confined() && self.context.is_enabled(feature)
    }

    /// Builds with all the namespaces that are wanted, or with fewer if the kernel refuses.
    fn build_strongest(&self) -> Result<LinuxSandbox<'h>, StartError> {
        if !self.wants(Feature::Namespaces) {
            return self.build(Namespaces::None);
        }
        if self.config.port.is_some() && self.wants(Feature::NetworkNamespaces) {
            let support = &self.state.network_namespaces;
            let built = support.try_using(|| self.build(Namespaces::WithNetwork))?;
            if let Some(sandbox) = built {
                return Ok(sandbox);
            }
        }
        let support = &self.state.namespaces;
        match support.try_using(|| self.build(Namespaces::WithoutNetwork))? {
            Some(sandbox) => Ok(sandbox),
            None => self.build(Namespaces::None),
        }
    }

    fn build(&self, namespaces: Namespaces) -> Result<LinuxSandbox<'h>, StartError> {
        let containment = self
            .prepare_containment(namespaces)
            .map_err(StartError::System)?;
        let mut sandbox = self.start(containment)?;

        // Once namespaces are known to work, the next bot's sandbox is prepared while this
        // supervisor makes its mounts.
        let must_confirm = match namespaces {
            Namespaces::None => false,
            Namespaces::WithoutNetwork => !self.state.namespaces.is_settled(),
            Namespaces::WithNetwork => true,
        };
        // A whole copy can take long, and the referee is about to write in it.
        let has_whole_copy = self.config.access == Access::Copy || !self.config.is_confined();
        if must_confirm || has_whole_copy {
            sandbox.wait_until_set_up()?;
        }
        Ok(sandbox)
    }

    fn prepare_containment(&self, namespaces: Namespaces) -> io::Result<Containment<'h>> {
        let config = self.config;
        let has_namespaces = namespaces != Namespaces::None;
        let landlock = self.landlock();
        let has_landlock = landlock >= LandlockVersion::FILES;
        let workspace = &self.context.workspace;
        let layout = FolderLayout::new(config, workspace, has_namespaces, has_landlock)?;
        let cgroup = self.lease_cgroup()?;

        let options = FilterOptions {
            has_namespaces,
            landlock,
            has_cgroup: cgroup.is_some(),
            has_broker: false,
            is_build: config.access == Access::Build,
            is_server: config.port.is_some(),
        };
        let has_seccomp = config.is_confined() && seccomp::filter(options).is_some();
        let can_meter = ProcessTree::is_supported();

        Ok(Containment {
            protections: Protections {
                namespaces: has_namespaces,
                network: namespaces == Namespaces::WithNetwork,
                landlock: has_landlock,
                seccomp: has_seccomp,
                cgroup: cgroup.is_some(),
                polling: config.is_confined() && can_meter,
            },
            layout,
            landlock,
            cgroup,
            seccomp: has_seccomp.then_some(options),
            can_meter,
        })
    }

    fn lease_cgroup(&self) -> io::Result<Option<CgroupLease<'h>>> {
        if !self.config.is_confined() {
            return Ok(None);
        }
        let limits = self.config.limits;
        match self.state.cgroups(self.context, limits)? {
            Some(pool) => Ok(Some(pool.lease(limits, self.keeps_files_open())?)),
            None => Ok(None),
        }
    }

    /// Starts the supervisor, and puts the sandbox together around it.
    fn start(&self, containment: Containment<'h>) -> Result<LinuxSandbox<'h>, StartError> {
        let (pipes, bot_stdio) =
            Pipes::new(self.poller, self.config.messages).map_err(StartError::System)?;
        let (channel, supervisor_end) = Channel::new().map_err(StartError::System)?;
        let channel_token = self
            .poller
            .watch_readable(&channel)
            .map_err(StartError::System)?;
        let config = supervisor_config(self.config, &containment).map_err(StartError::System)?;
        let join_files = match &containment.cgroup {
            Some(lease) => lease.cgroup.open_join_files().map_err(StartError::System)?,
            None => Vec::new(),
        };
        let supervisor = Supervisor::start(
            &self.state.launchers,
            &config,
            &descriptors(&bot_stdio, &supervisor_end, &join_files),
        )?;

        let layout = containment.layout;
        let has_namespaces = containment.protections.namespaces;
        let home = if has_namespaces {
            path_in_mounts_of(supervisor.pid(), &layout.home)
        } else {
            layout.home
        };
        let tmpfs = has_namespaces.then(|| home.clone());
        let needed_room = match self.config.access {
            Access::Build => full_disk::BUILD_BYTES,
            Access::Read | Access::Copy => full_disk::FULL_BYTES,
        };
        let limit_check = LimitCheck {
            limits: Limits {
                disk: layout.added_bytes,
                ..self.config.limits
            },
            disk: DiskCheck::new(tmpfs, layout.writable, layout.allowed_bytes, needed_room),
            oom_kills: containment.cgroup.is_none().then(OomKills::now),
        };
        let tree = ProcessTree::new(
            supervisor.pid(),
            containment.seccomp.is_some_and(FilterOptions::wants_broker),
            self.state.sentinels.clone(),
            self.keeps_files_open(),
        );
        Ok(LinuxSandbox {
            poller: self.poller.clone(),
            pipes,
            channel,
            channel_token,
            status: SandboxStatus::default(),
            supervisor: Some(supervisor),
            tree: containment.can_meter.then_some(tree),
            cgroup: containment.cgroup,
            limit_check: self.config.is_confined().then_some(limit_check),
            protections: containment.protections,
            home,
            working_folder: layout.working_folder,
            _temporary_folder: layout.temporary_folder,
        })
    }
}

/// The path by which the referee reaches what the process `pid` sees at `path`.
fn path_in_mounts_of(pid: i32, path: &Path) -> PathBuf {
    format!("/proc/{pid}/root{}", path.display()).into()
}

fn descriptors<'a>(
    stdio: &'a BotStdio,
    channel: &'a OwnedFd,
    cgroup_join_files: &'a [File],
) -> Descriptors<'a> {
    Descriptors {
        stdin: stdio.stdin.as_fd(),
        stdout: stdio.stdout.as_fd(),
        stderr: stdio.stderr.as_fd(),
        channel: channel.as_fd(),
        cgroup_join_files: cgroup_join_files.iter().map(File::as_fd).collect(),
    }
}

fn supervisor_config(
    config: &SandboxConfig<'_>,
    containment: &Containment<'_>,
) -> io::Result<SupervisorConfig> {
    let layout = &containment.layout;
    let program = c_string(&config.program.path)?;
    let mut arguments = vec![program.clone()];
    for argument in &config.program.arguments {
        arguments.push(c_string(argument)?);
    }
    let mut environment = Vec::new();
    for (name, value) in config.environment(&layout.home) {
        environment.push(c_string([name, value].join(OsStr::new("=")))?);
    }
    // A tmpfs caps the bot's files already, and some runtimes reserve terabytes in a memory file.
    let writes_on_host = config.is_confined() && !layout.writable.is_empty();
    let max_file_size = writes_on_host.then(|| disk::hard_limit(layout.allowed_bytes));
    Ok(SupervisorConfig {
        namespaces: namespace_config(config, containment)?,
        home: layout.home.clone().into(),
        writable: os_strings(&layout.writable),
        working_folder: layout.working_folder.clone().into(),
        directory: c_string(layout.working_folder.join(&config.program.directory))?,
        copy: layout.copy.as_ref().map(|plan| CopyConfig {
            original: config.folder.into(),
            too_large: os_strings(&plan.too_large),
        }),
        program,
        arguments,
        environment,
        drops_privileges: config.is_confined(),
        landlock: containment.protections.landlock.then(|| LandlockConfig {
            version: containment.landlock,
            readable: os_strings(&layout.readable),
            port: config.port,
        }),
        seccomp: containment.seccomp,
        max_file_size,
        cores: AllowedCores::of_caller(),
    })
}

fn namespace_config(
    config: &SandboxConfig<'_>,
    containment: &Containment<'_>,
) -> io::Result<Option<NamespaceConfig>> {
    if !containment.protections.namespaces {
        return Ok(None);
    }
    let writable_folder = if config.access == Access::Build {
        Some(c_string(config.folder)?)
    } else {
        None
    };
    Ok(Some(NamespaceConfig {
        user: geteuid().as_raw(),
        group: getegid().as_raw(),
        home: c_string(&containment.layout.home)?,
        home_options: c_string(disk::tmpfs_options(containment.layout.allowed_bytes))?,
        writable_folder,
        has_own_network: containment.protections.network,
    }))
}

fn os_strings(paths: &[PathBuf]) -> Vec<OsString> {
    paths.iter().map(OsString::from).collect()
}

fn c_string(text: impl AsRef<OsStr>) -> io::Result<CString> {
    Ok(CString::new(text.as_ref().as_bytes())?)
}
