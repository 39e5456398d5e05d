//! Says which protections this host does not give, and how to turn each on.

use std::fs;
use std::path::Path;

use super::landlock_version::LandlockVersion;
use super::protections::Protections;
use crate::context::{Feature, HostContext, UNSET_WITHOUT};
use crate::missing::MissingProtection;

/// A kernel setting that can refuse namespaces.
struct Setting {
    name: &'static str,
    refusing: &'static str,
    allowing: &'static str,
}

const USER_NAMESPACE_SETTINGS: [Setting; 3] = [
    Setting {
        name: "kernel.apparmor_restrict_unprivileged_userns",
        refusing: "1",
        allowing: "0",
    },
    Setting {
        name: "kernel.unprivileged_userns_clone",
        refusing: "0",
        allowing: "1",
    },
    Setting {
        name: "user.max_user_namespaces",
        refusing: "0",
        allowing: "15000",
    },
];
const NEWER_KERNEL: &str = "upgrade the kernel, or allow namespaces as above";

/// What is missing from a sandbox that wanted every protection and `had` these.
pub(super) fn missing_protections(
    context: &HostContext,
    had: Protections,
    landlock: LandlockVersion,
) -> Vec<MissingProtection> {
    let remedy = |feature, usual: String| {
        if context.is_enabled(feature) {
            usual
        } else {
            UNSET_WITHOUT.into()
        }
    };
    let mut missing = Vec::new();
    if !had.namespaces {
        missing.push(MissingProtection {
            name: "namespaces",
            effect: "A bot's use of the disk is polled, and not capped",
            remedy: remedy(Feature::Namespaces, namespace_remedy()),
        });
    }
    if !had.network {
        let usual = if had.namespaces {
            "sudo sysctl -w user.max_net_namespaces=15000".into()
        } else {
            remedy(Feature::Namespaces, namespace_remedy())
        };
        missing.push(MissingProtection {
            name: "network",
            effect: "Others can connect to an HTTP bot, and two that insist on one port can't meet",
            remedy: remedy(Feature::NetworkNamespaces, usual),
        });
    }
    if !had.landlock {
        let usual = "boot Linux 5.13 or later with `landlock` in its `lsm=` list";
        missing.push(MissingProtection {
            name: "landlock",
            effect: "Bots can read any file that you can, and uploaded bots won't play",
            remedy: remedy(Feature::Landlock, usual.into()),
        });
    } else if !had.network && landlock < LandlockVersion::PORTS {
        missing.push(MissingProtection {
            name: "ports",
            effect: "An HTTP bot can listen on any free port, before Linux 6.7",
            remedy: NEWER_KERNEL.into(),
        });
    }
    if !had.seccomp {
        missing.push(MissingProtection {
            name: "seccomp",
            effect: "Bots can use the network, and uploaded bots won't play",
            remedy: "use an x86-64, ARM64 or RISC-V host".into(),
        });
    }
    if !had.cgroup {
        missing.push(MissingProtection {
            name: "cgroup",
            effect: "Memory and processes are polled, so a bot can pass its limits for a moment",
            remedy: remedy(Feature::Cgroups, cgroup_remedy().into()),
        });
    }
    if !had.polling {
        missing.push(MissingProtection {
            name: "polling",
            effect: "Bots run on the wall clock, and uploaded bots won't play",
            remedy: "boot a kernel that has CONFIG_SCHED_INFO and CONFIG_PROC_CHILDREN".into(),
        });
    }
    missing
}

fn namespace_remedy() -> String {
    for setting in USER_NAMESPACE_SETTINGS {
        let file = Path::new("/proc/sys").join(setting.name.replace('.', "/"));
        if fs::read_to_string(file).is_ok_and(|value| value.trim() == setting.refusing) {
            return format!("sudo sysctl -w {}={}", setting.name, setting.allowing);
        }
    }
    "in a container: docker run --security-opt seccomp=unconfined \
     --security-opt apparmor=unconfined …"
        .into()
}

fn cgroup_remedy() -> &'static str {
    let is_version_2 = Path::new("/sys/fs/cgroup/cgroup.controllers").exists();
    match (is_version_2, rustix::process::geteuid().is_root()) {
        (true, false) => "systemd-run --user --scope -p Delegate=yes mazearena …",
        (true, true) => "systemd-run --scope -p Delegate=yes mazearena …",
        (false, _) => {
            "boot with systemd.unified_cgroup_hierarchy=1, and then \
             systemd-run --user --scope -p Delegate=yes mazearena …"
        }
    }
}
