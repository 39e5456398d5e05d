//! Setting up a sandbox's new namespaces, from inside them.

use std::ffi::CStr;
use std::os::fd::AsFd;

use rustix::fs::{Mode, OFlags};
use rustix::io::Result;
use rustix::mount::{MountFlags, mount, mount_bind};
use rustix::net::{AddressFamily, SocketFlags, SocketType, socket_with};

use super::config::{Descriptors, NamespaceConfig, SupervisorConfig};
use super::sys;

/// Sets up the namespaces that this process was cloned with, if it has any.
pub(super) fn set_up(config: &SupervisorConfig, descriptors: &Descriptors<'_>) -> Result<()> {
    let Some(namespaces) = &config.namespaces else {
        return Ok(());
    };
    map_identity(namespaces)?;
    make_host_read_only(namespaces)?;
    mount_home(namespaces)?;
    // Containers often refuse this mount.
    let has_own_proc = mount_proc().is_ok();

    // The referee can't see these mounts, so it could not add their rules.
    if let Some(ruleset) = descriptors.landlock_ruleset
        && let Some(rights) = config.landlock_rights
    {
        sys::landlock_allow(ruleset, &namespaces.home, rights.write)?;
        if has_own_proc {
            sys::landlock_allow(ruleset, c"/proc", rights.read)?;
        }
    }
    if namespaces.has_own_network {
        let family = AddressFamily::INET;
        let socket = socket_with(family, SocketType::DGRAM, SocketFlags::CLOEXEC, None)?;
        sys::bring_loopback_up(socket.as_fd())?;
    }
    Ok(())
}

fn map_identity(namespaces: &NamespaceConfig) -> Result<()> {
    let NamespaceConfig { user, group, .. } = namespaces;
    write_file(c"/proc/self/setgroups", "deny")?;
    write_file(c"/proc/self/uid_map", &format!("{user} {user} 1"))?;
    write_file(c"/proc/self/gid_map", &format!("{group} {group} 1"))
}

fn write_file(path: &CStr, text: &str) -> Result<()> {
    let file = rustix::fs::open(path, OFlags::WRONLY | OFlags::CLOEXEC, Mode::empty())?;
    rustix::io::write(file, text.as_bytes())?;
    Ok(())
}

fn make_host_read_only(namespaces: &NamespaceConfig) -> Result<()> {
    sys::make_all_mounts_private_and_read_only()?;
    if let Some(folder) = &namespaces.writable_folder {
        mount_bind(folder, folder)?;
        sys::make_mount_writable(folder)?;
    }
    Ok(())
}

fn mount_home(namespaces: &NamespaceConfig) -> Result<()> {
    let flags = MountFlags::NOSUID | MountFlags::NODEV;
    let options = namespaces.home_options.as_c_str();
    mount(c"tmpfs", &namespaces.home, c"tmpfs", flags, options)
}

fn mount_proc() -> Result<()> {
    let flags = MountFlags::RDONLY | MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC;
    // `hidepid` hides the supervisor, whose environment is the referee's.
    mount(c"proc", c"/proc", c"proc", flags, c"hidepid=ptraceable")
}
