//! Setting a sandbox up, with as many protections as the kernel allows.

use std::ffi::{CString, OsStr};
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Instant;

use rustix::process::{getegid, geteuid};

use super::cgroup::CgroupLease;
use super::disk::{self, DiskCheck};
use super::layout::FolderLayout;
use super::limit_check::LimitCheck;
use super::pipes::{BotStdio, Pipes};
use super::placement::{AllowedCores, MessagePace};
use super::poller::Poller;
use super::process_tree::ProcessTree;
use super::protections::Protections;
use super::ruleset::{self, LandlockRights, LandlockSupport};
use super::sandbox::{LinuxSandbox, SandboxStatus};
use super::seccomp::{self, FilterOptions};
use super::state::LinuxState;
use super::supervisor::{
    Channel, Descriptors, NamespaceConfig, StartError, Supervisor, SupervisorConfig,
};
use crate::config::{Access, SandboxConfig};
use crate::context::{Feature, HostContext};
use crate::copy::copy_folder;
use crate::fault::HostFault;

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
    landlock_ruleset: Option<OwnedFd>,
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
        let sandbox = self
            .build_strongest()
            .map_err(HostFault::cannot("set up a bot's sandbox"))?;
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
        let works_in_copy = containment.layout.works_in_copy;
        let mut sandbox = self.start(containment)?;

        // Once namespaces are known to work, the next bot's sandbox is prepared while this
        // supervisor makes its mounts.
        let must_confirm = match namespaces {
            Namespaces::None => false,
            Namespaces::WithoutNetwork => !self.state.namespaces.is_settled(),
            Namespaces::WithNetwork => true,
        };
        if must_confirm || works_in_copy {
            sandbox.wait_until_set_up().map_err(StartError::System)?;
        }
        if works_in_copy {
            copy_folder(self.config.folder, &sandbox.home).map_err(StartError::System)?;
        }
        Ok(sandbox)
    }

    fn prepare_containment(&self, namespaces: Namespaces) -> io::Result<Containment<'h>> {
        let config = self.config;
        let has_namespaces = namespaces != Namespaces::None;
        let landlock = if self.wants(Feature::Landlock) {
            LandlockSupport::of_kernel()
        } else {
            LandlockSupport::default()
        };
        let workspace = &self.context.workspace;
        let layout = FolderLayout::new(config, workspace, has_namespaces, landlock.files)?;
        let landlock_ruleset = if landlock.files {
            ruleset::create(&layout, has_namespaces, config.port).map_err(io::Error::other)?
        } else {
            None
        };
        let cgroup = self.lease_cgroup()?;

        let options = FilterOptions {
            allows_signals: has_namespaces || landlock.signals,
            allows_file_attributes: has_namespaces || config.access == Access::Build,
            allows_truncation: has_namespaces || landlock.truncation,
            allows_memory_files: cgroup.is_some(),
            allows_listening: config.port.is_some(),
        };
        let has_seccomp = config.is_confined() && seccomp::filter(options).is_some();
        let can_meter = ProcessTree::is_supported();

        Ok(Containment {
            protections: Protections {
                namespaces: has_namespaces,
                network: namespaces == Namespaces::WithNetwork,
                landlock: landlock_ruleset.is_some(),
                seccomp: has_seccomp,
                cgroup: cgroup.is_some(),
                polling: config.is_confined() && can_meter,
            },
            layout,
            landlock_ruleset,
            cgroup,
            seccomp: has_seccomp.then_some(options),
            can_meter,
        })
    }

    fn lease_cgroup(&self) -> io::Result<Option<CgroupLease<'h>>> {
        if !self.config.is_confined() {
            return Ok(None);
        }
        match self.state.cgroups(self.context, self.config.limits) {
            Some(pool) => Ok(Some(pool.lease(self.config.limits)?)),
            None => Ok(None),
        }
    }

    /// Starts the supervisor, and puts the sandbox together around it.
    fn start(&self, containment: Containment<'h>) -> Result<LinuxSandbox<'h>, StartError> {
        let (pipes, bot_stdio) =
            Pipes::new(self.poller, self.config.uses_stdio).map_err(StartError::System)?;
        let (channel, supervisor_end) = Channel::new().map_err(StartError::System)?;
        let channel_token = self
            .poller
            .watch_readable(&channel)
            .map_err(StartError::System)?;
        let config = supervisor_config(self.config, &containment).map_err(StartError::System)?;
        let supervisor = Supervisor::start(
            &self.state.launchers,
            &config,
            &descriptors(&bot_stdio, &supervisor_end, &containment),
        )?;

        let layout = containment.layout;
        let has_namespaces = containment.protections.namespaces;
        let home = if has_namespaces {
            path_in_mounts_of(supervisor.pid(), &layout.home)
        } else {
            layout.home
        };
        let tmpfs = has_namespaces.then(|| home.clone());
        let limit_check = LimitCheck {
            limits: self.config.limits,
            disk: DiskCheck::new(tmpfs, layout.writable, layout.allowed_bytes),
        };
        let tree = ProcessTree::new(supervisor.pid());
        Ok(LinuxSandbox {
            poller: self.poller.clone(),
            pipes,
            pace: MessagePace::new(Instant::now()),
            channel,
            channel_token,
            status: SandboxStatus::default(),
            supervisor: Some(supervisor),
            tree: containment.can_meter.then_some(tree),
            cgroup: containment.cgroup,
            limit_check: self.config.is_confined().then_some(limit_check),
            protections: containment.protections,
            home,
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
    containment: &'a Containment<'_>,
) -> Descriptors<'a> {
    Descriptors {
        stdin: stdio.stdin.as_fd(),
        stdout: stdio.stdout.as_fd(),
        stderr: stdio.stderr.as_fd(),
        channel: channel.as_fd(),
        landlock_ruleset: containment.landlock_ruleset.as_ref().map(AsFd::as_fd),
        cgroup_join_files: match &containment.cgroup {
            Some(lease) => lease.cgroup.join_files(),
            None => Vec::new(),
        },
    }
}

fn supervisor_config(
    config: &SandboxConfig<'_>,
    containment: &Containment<'_>,
) -> io::Result<SupervisorConfig> {
    let layout = &containment.layout;
    let working_folder = if layout.works_in_copy {
        &layout.home
    } else {
        config.folder
    };
    let program = c_string(&config.program.path)?;
    let mut arguments = vec![program.clone()];
    for argument in &config.program.arguments {
        arguments.push(c_string(argument)?);
    }
    let mut environment = Vec::new();
    for (name, value) in config.environment(&layout.home) {
        environment.push(c_string([name, value].join(OsStr::new("=")))?);
    }
    let max_file_size = disk::hard_limit(layout.allowed_bytes);
    Ok(SupervisorConfig {
        namespaces: namespace_config(config, containment)?,
        working_folder: c_string(working_folder)?,
        program,
        arguments,
        environment,
        drops_privileges: config.is_confined(),
        landlock_rights: containment
            .protections
            .landlock
            .then(LandlockRights::of_kernel),
        seccomp: containment.seccomp,
        max_file_size: config.is_confined().then_some(max_file_size),
        cores: AllowedCores::of(None),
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

fn c_string(text: impl AsRef<OsStr>) -> io::Result<CString> {
    Ok(CString::new(text.as_ref().as_bytes())?)
}
