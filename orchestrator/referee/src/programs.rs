//! Finds the programs of this host that commands name.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};

use mazearena_sandbox::shortage::ok_or_note;

/// The folders of `PATH`. Relative ones are left out, since bots run in folders of their own.
pub(crate) fn search_path() -> Vec<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_else(|| "/usr/bin:/bin".into());
    env::split_paths(&path)
        .filter(|folder| folder.is_absolute())
        .collect()
}

/// Whether a program is named by a path, and so is not looked for on `PATH`.
pub(crate) fn is_path(name: &str) -> bool {
    name.contains(std::path::is_separator)
}

/// The absolute path of the program called `name`.
pub(crate) fn find(name: &str) -> Option<PathBuf> {
    if is_path(name) {
        return std::path::absolute(name).ok().filter(|path| path.is_file());
    }
    let folders = env::join_paths(search_path()).ok()?;
    which::which_in_global(name, Some(folders)).ok()?.next()
}

/// The interpreter that the `python` rule means: a program, or a venv.
pub(crate) fn find_python(rule: &str) -> Option<PathBuf> {
    static FOUND: Mutex<BTreeMap<String, PathBuf>> = Mutex::new(BTreeMap::new());
    let mut found = FOUND.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(path) = found.get(rule) {
        return Some(path.clone());
    }
    let in_venv = Path::new(rule).join("bin/python");
    let mut path = find(rule)
        .or_else(|| find(in_venv.to_str()?))
        .or_else(|| find(rule.strip_suffix('3')?))?;
    // A version manager's shim is asked once, since running through it is slow.
    if path
        .parent()
        .is_some_and(|folder| folder.ends_with("shims"))
    {
        path = behind_shim(&path)?;
    }
    found.insert(rule.into(), path.clone());
    Some(path)
}

fn behind_shim(shim: &Path) -> Option<PathBuf> {
    let output = Command::new(shim)
        .args(["-ISc", "import sys; print(sys.executable)"])
        .stdin(Stdio::null())
        .output();
    let output = ok_or_note(output)?;
    find(String::from_utf8_lossy(&output.stdout).trim())
}
