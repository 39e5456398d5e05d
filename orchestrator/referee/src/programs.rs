//! Finds the programs of this host that commands name.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};

use mazearena_sandbox::shortage::ok_or_note;

/// The default of the `python` rule.
pub(crate) const DEFAULT_PYTHON: &str = "python3";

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
    let path = python_candidates(rule).find_map(real_python)?;
    found.insert(rule.into(), path.clone());
    Some(path)
}

/// The interpreter in the virtual environment at `folder`.
pub fn python_of_venv(folder: &Path) -> PathBuf {
    if cfg!(windows) {
        folder.join("Scripts").join("python.exe")
    } else {
        folder.join("bin").join("python")
    }
}

/// The programs that the `python` rule could mean, likeliest first.
fn python_candidates(rule: &str) -> impl Iterator<Item = PathBuf> {
    let mut names = vec![PathBuf::from(rule), python_of_venv(Path::new(rule))];
    names.extend(rule.strip_suffix('3').map(PathBuf::from));
    if rule == DEFAULT_PYTHON {
        names.push("py".into());
        // pip puts mazearena beside a venv's Python, which is on no path until the venv is activated.
        let own = env::current_exe().unwrap_or_default();
        names.push(own.with_file_name(format!("python{}", env::consts::EXE_SUFFIX)));
    }
    names.into_iter().filter_map(|name| find(name.to_str()?))
}

/// A launcher is asked once for the Python behind it, since running through it is slow. A version
/// manager's shim is one. On Windows, `py` is another, and `python` may only open the app store.
fn real_python(program: PathBuf) -> Option<PathBuf> {
    let is_shim = program
        .parent()
        .is_some_and(|folder| folder.ends_with("shims"));
    if !is_shim && !cfg!(windows) {
        return Some(program);
    }
    let output = Command::new(program)
        .args(["-Xutf8", "-ISc", "import sys; print(sys.executable)"])
        .stdin(Stdio::null())
        .output();
    let output = ok_or_note(output).filter(|output| output.status.success())?;
    find(String::from_utf8_lossy(&output.stdout).trim())
}
