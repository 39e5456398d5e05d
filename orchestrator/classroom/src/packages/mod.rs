//! Installs the Python packages that the organiser allows, in an environment for bots to run in.
//!
//! Only wheels are installed, since building a package from source would run its code here, outside
//! the sandbox.

mod requirements;

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use mazearena_referee::{Failure, python_of_venv};
use mazearena_sandbox::{HostFault, folders};
use mazearena_text::{BadInput, printable};
use sha2::{Digest, Sha256};

/// The list from which an environment is being made. It is renamed once all of it is installed.
const WANTED: &str = "wanted.txt";
const INSTALLED: &str = "installed.txt";
const QUOTED_LINES: usize = 12;

/// A virtual environment with the allowed packages.
pub struct Environment {
    /// What the `python` rule is to be.
    pub python: PathBuf,
    /// Whether an earlier run had installed it already.
    pub is_reused: bool,
}

/// Installs what the requirements `files` list, in a subfolder of `parent`, unless that has been
/// done. `base_python` is the interpreter to make it from.
pub fn install(
    files: &[PathBuf],
    base_python: &str,
    parent: &Path,
) -> Result<Environment, Failure> {
    let list = requirements::merge(files)?;
    let name = hex::encode(Sha256::digest(format!("{base_python}\n{list}")));
    let cannot_write = HostFault::cannot("make a folder for packages");
    fs::create_dir_all(parent).map_err(&cannot_write)?;
    let folder = dunce::canonicalize(parent)
        .map_err(&cannot_write)?
        .join(&name[..16]);
    let lock = File::create(folder.with_extension("lock")).map_err(&cannot_write)?;
    lock.lock().map_err(&cannot_write)?;

    let python = python_of_venv(&folder);
    let is_reused = folder.join(INSTALLED).is_file() && python.is_file();
    if !is_reused {
        folders::remove(&folder).map_err(&cannot_write)?;
        let installed = Installer::find().install(&list, base_python, &folder);
        if installed.is_err() {
            // If it stays, the next try removes it.
            _ = folders::remove(&folder);
        }
        installed?;
    }
    Ok(Environment { python, is_reused })
}

enum Installer {
    Uv(PathBuf),
    Pip,
}

impl Installer {
    fn find() -> Installer {
        which::which("uv").map_or(Installer::Pip, Installer::Uv)
    }

    fn install(&self, list: &str, base_python: &str, folder: &Path) -> Result<(), Failure> {
        run(&mut self.making(base_python, folder)).map_err(|output| {
            HostFault(format!(
                "can't make a virtual environment with `{base_python}`; install uv, or Python's \
                 `venv` module:\n{output}"
            ))
        })?;
        let cannot_write = HostFault::cannot("write the list of packages");
        fs::write(folder.join(WANTED), list).map_err(&cannot_write)?;
        run(&mut self.installing(folder)).map_err(|output| {
            BadInput(format!(
                "the packages can't be installed. Each must have a wheel for this machine, in a \
                 version that suits every file:\n{output}"
            ))
        })?;
        fs::rename(folder.join(WANTED), folder.join(INSTALLED)).map_err(&cannot_write)?;
        Ok(())
    }

    fn making(&self, base_python: &str, folder: &Path) -> Command {
        let mut command = match self {
            Installer::Uv(uv) => command_of(uv, &["venv", "--quiet", "--python", base_python]),
            Installer::Pip => command_of(base_python, &["-I", "-m", "venv"]),
        };
        command.arg(folder);
        command
    }

    /// Modules are compiled now, since a bot can't write there and would be charged for it each time.
    fn installing(&self, folder: &Path) -> Command {
        let mut command = match self {
            Installer::Uv(uv) => {
                let options = ["--compile-bytecode", "--link-mode", "copy", "--python"];
                let mut command = command_of(uv, &[&["pip", "install"], &options[..]].concat());
                command.arg(python_of_venv(folder));
                command
            }
            Installer::Pip => command_of(
                python_of_venv(folder),
                &["-I", "-m", "pip", "install", "--disable-pip-version-check"],
            ),
        };
        command.args(["--quiet", "--only-binary", ":all:", "-r"]);
        command.arg(folder.join(WANTED));
        command
    }
}

fn command_of(program: impl AsRef<OsStr>, arguments: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::null());
    command
}

/// If the command fails, this gives the end of what it said.
fn run(command: &mut Command) -> Result<(), String> {
    let output = command.output().map_err(|error| format!("  {error}"))?;
    if output.status.success() {
        return Ok(());
    }
    let said = [output.stdout, output.stderr].concat();
    let said = String::from_utf8_lossy(&said);
    let lines: Vec<String> = said
        .lines()
        .map(|line| format!("  {}", printable(line, 300)))
        .collect();
    Err(lines[lines.len().saturating_sub(QUOTED_LINES)..].join("\n"))
}
