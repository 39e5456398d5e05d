//! Setting up a sandbox's new namespaces, from inside them.

use std::ffi::CStr;
use std::os::fd::AsFd;

use rustix::fs::{Mode, OFlags};
use rustix::io::{Errno, Result};
use rustix::mount::{MountFlags, mount, mount_bind};
use rustix::net::{AddressFamily, SocketFlags, SocketType, socket_with};

use super::config::NamespaceConfig;
use super::sys;

/// Which `/proc` a sandbox sees.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Proc {
    /// One that shows only the sandbox's processes.
    Own,
    /// The host's, in a sandbox that has no namespaces.
    Hosts,
    /// The host's, though the sandbox numbers its processes otherwise.
    Foreign,
}

/// Sets up the namespaces that this process was cloned with.
pub(super) fn set_up(namespaces: &NamespaceConfig) -> Result<Proc> {
    map_identity(namespaces)?;
    make_host_read_only(namespaces)?;
    mount_home(namespaces)?;
    if namespaces.has_own_network {
        let family = AddressFamily::INET;
        let socket = socket_with(family, SocketType::DGRAM, SocketFlags::CLOEXEC, None)?;
        sys::bring_loopback_up(socket.as_fd())?;
    }
    match mount_proc() {
        Ok(()) => Ok(Proc::Own),
        Err(Errno::NOMEM) => Err(Errno::NOMEM),
        // Containers often refuse this mount.
        Err(_) => Ok(Proc::Foreign),
    }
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
