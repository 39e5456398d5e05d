//! What to run in a sandbox, and what it is allowed.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use crate::limits::{Limits, SandboxPolicy};
use crate::program::{HOME_PLACEHOLDER, Program};

/// What a program may do with the bot's folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Work in a private copy of its smaller entries, and only read the rest.
    Read,
    /// Work in a private copy of it.
    Copy,
    /// Write in the folder itself.
    Build,
}

/// What carries a program's messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Messages {
    /// Nothing of the sandbox's. Its stdin is empty, and its stdout joins stderr.
    None,
    /// Its stdin and its stdout.
    Pipes,
    /// On Linux, memory that it opens with `shared_stdio`. Elsewhere, pipes.
    SharedMemory,
}

/// What to run in a sandbox.
pub struct SandboxConfig<'a> {
    pub program: Program,
    pub folder: &'a Path,
    pub access: Access,
    pub messages: Messages,
    /// The one port on which it may listen.
    pub port: Option<u16>,
    pub sandbox: SandboxPolicy,
    pub limits: Limits,
}

impl SandboxConfig<'_> {
    /// Whether the program is to be contained at all.
    #[cfg(target_os = "linux")]
    pub(crate) fn is_confined(&self) -> bool {
        self.sandbox != SandboxPolicy::Off
    }

    /// The program's whole environment, given its writable folder.
    #[cfg(target_os = "linux")]
    pub(crate) fn environment(&self, home: &Path) -> BTreeMap<OsString, OsString> {
        let mut variables = BTreeMap::new();
        if self.is_confined() {
            variables.insert("PATH".into(), "/usr/local/bin:/usr/bin:/bin".into());
            variables.insert("LANG".into(), "C.UTF-8".into());
            variables.insert("HOME".into(), home.into());
        } else {
            variables.extend(std::env::vars_os());
        }
        variables.extend(self.own_variables(home));
        variables
    }

    /// What the program is given on top of any environment that it inherits.
    pub(crate) fn own_variables(&self, home: &Path) -> BTreeMap<OsString, OsString> {
        let mut variables = BTreeMap::new();
        variables.insert("TMPDIR".into(), home.into());
        if cfg!(windows) {
            variables.insert("TEMP".into(), home.into());
            variables.insert("TMP".into(), home.into());
        }
        for (name, value) in &self.program.environment {
            let value = match value.to_str() {
                Some(text) => text
                    .replace(HOME_PLACEHOLDER, &home.to_string_lossy())
                    .into(),
                None => value.clone(),
            };
            variables.insert(name.into(), value);
        }
        variables
    }
}
