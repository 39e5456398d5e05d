//! Finds a command's program, and the interpreters and compilers that a sandboxed bot must be able to read.
//!
//! Only the parts of an installation that hold programs and libraries are granted, never its whole folder: a venv may
//! have been made in the class's folder, and `~/.cargo` holds credentials.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::{env, fs};

use mazearena_sandbox::Program;

use crate::forfeit::{Breakdown, StartFailure};
use crate::rules::Rules;

const INTERPRETERS: [&str; 9] = [
    "python3", "python", "node", "java", "ruby", "perl", "go", "dotnet", "lua",
];
const BUILD_TOOLS: [&str; 10] = [
    "cargo", "rustc", "javac", "npm", "mvn", "cc", "gcc", "c++", "g++", "make",
];
const PARTS: [&str; 16] = [
    "bin",
    "sbin",
    "lib",
    "lib32",
    "lib64",
    "libexec",
    "include",
    "conf",
    "pyvenv.cfg",
    "pkg",
    "release",
    // Version managers, such as pyenv and rbenv.
    "shims",
    "versions",
    "version",
    "plugins",
    "pyenv.d",
];

fn search_path() -> impl Iterator<Item = PathBuf> {
    let folders: Vec<PathBuf> =
        env::split_paths(&env::var_os("PATH").unwrap_or_else(|| "/usr/bin:/bin".into())).collect();
    folders.into_iter().filter(|folder| folder.is_absolute())
}

fn which(name: &str) -> Option<PathBuf> {
    if name.contains(std::path::is_separator) {
        return std::path::absolute(name).ok().filter(|path| path.is_file());
    }
    let name = format!("{name}{}", env::consts::EXE_SUFFIX);
    search_path()
        .map(|folder| folder.join(&name))
        .find(|path| path.is_file())
}

fn starts_with(path: &Path, magic: &[u8]) -> bool {
    let mut start = vec![0; magic.len()];
    path.is_file()
        && File::open(path)
            .and_then(|mut file| file.read_exact(&mut start))
            .is_ok()
        && start == magic
}

/// The interpreter that the `python` rule means. A shim is asked once, since running through it is slow.
pub(crate) fn python(rule: &str) -> Option<PathBuf> {
    static FOUND: Mutex<BTreeMap<String, PathBuf>> = Mutex::new(BTreeMap::new());
    let mut found = FOUND.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(path) = found.get(rule) {
        return Some(path.clone());
    }
    let in_venv = Path::new(rule).join("bin/python");
    let mut path = which(rule)
        .or_else(|| which(in_venv.to_str()?))
        .or_else(|| which(rule.strip_suffix('3')?))?;
    if path
        .parent()
        .is_some_and(|folder| folder.ends_with("shims"))
    {
        let ask = ["-ISc", "import sys; print(sys.executable)"];
        let answer = Command::new(&path)
            .args(ask)
            .stdin(Stdio::null())
            .output()
            .ok()?
            .stdout;
        path = which(String::from_utf8_lossy(&answer).trim())?;
    }
    Some(found.entry(rule.into()).or_insert(path).clone())
}

/// The parts of the installation that `program` belongs to, and of those that it links to or is based on.
fn installation(program: &Path) -> BTreeSet<PathBuf> {
    let prefix = |program: &Path| Some(program.parent()?.parent()?.to_path_buf());
    let venv =
        prefix(program).and_then(|prefix| fs::read_to_string(prefix.join("pyvenv.cfg")).ok());
    let base = venv.and_then(|text| {
        prefix(
            &Path::new(text.lines().find_map(|line| line.strip_prefix("home = "))?).join("python"),
        )
    });
    let prefixes = [
        prefix(program),
        fs::canonicalize(program)
            .ok()
            .and_then(|real| prefix(&real)),
        base,
    ];
    let prefixes = prefixes
        .into_iter()
        .flatten()
        .filter(|prefix| prefix.parent().is_some() && !prefix.starts_with("/usr"));
    prefixes
        .flat_map(|prefix| PARTS.map(|part| prefix.join(part)))
        .filter(|part| part.exists())
        .collect()
}

/// What any script might call on.
static HOST_INTERPRETERS: LazyLock<BTreeSet<PathBuf>> = LazyLock::new(|| {
    INTERPRETERS
        .into_iter()
        .filter_map(which)
        .flat_map(|program| installation(&program))
        .collect()
});

fn is_interpreter(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    INTERPRETERS
        .contains(&name.trim_end_matches(|symbol: char| symbol.is_ascii_digit() || symbol == '.'))
}

/// Whether running `program` gives a bot nothing to read that every bot of its language does not have.
pub(super) fn is_open_to_uploads(program: &str) -> bool {
    let path = Path::new(program);
    let is_system = |path: &Path| {
        ["/usr", "/bin"]
            .iter()
            .any(|folder| path.starts_with(folder))
    };
    if path.components().any(|part| part == Component::ParentDir) {
        false
    } else if program.contains(std::path::is_separator) {
        path.is_relative() || is_system(path)
    } else {
        is_interpreter(path)
            || BUILD_TOOLS.contains(&program)
            || which(program).is_none_or(|found| is_system(&found))
    }
}

/// Whether `program` is a well-known tool that this host lacks, and so no slip of the bot's author.
pub(super) fn is_missing_tool(program: &str, rules: &Rules) -> bool {
    match program {
        "python" | "python3" => python(&rules.python).is_none(),
        _ => {
            (INTERPRETERS.contains(&program) || BUILD_TOOLS.contains(&program))
                && which(program).is_none()
        }
    }
}

/// Resolves `command` for a bot in `folder`.
pub(crate) fn resolve(
    command: &[String],
    folder: &Path,
    rules: &Rules,
    building: bool,
) -> Result<Program, Breakdown> {
    let (name, arguments) = command
        .split_first()
        .ok_or_else(|| Breakdown::unusable("it has no command"))?;
    let is_local = !Path::new(name).is_absolute() && name.contains(std::path::is_separator);
    let local = || {
        folder
            .join(name)
            .is_file()
            .then(|| Path::new(".").join(name))
    };
    let (shown, path) = match name.as_str() {
        "python" | "python3" => (&rules.python, python(&rules.python)),
        _ if is_local => (name, local()),
        _ => (name, which(name).or_else(local)),
    };
    let Some(path) = path else {
        let failure = if is_local {
            StartFailure::NotInFolder(shown.clone())
        } else {
            StartFailure::NotInstalled(shown.clone())
        };
        return Err(Breakdown::CouldNotStart(failure));
    };

    let mut program = native(
        path.clone(),
        arguments.iter().map(OsString::from).collect(),
        rules,
    );
    let is_own_binary = path.is_relative()
        && !folder.join(&path).is_symlink()
        && starts_with(&folder.join(&path), b"\x7fELF");
    if is_own_binary && !building {
        return Ok(program);
    }
    program.readable.extend(HOST_INTERPRETERS.iter().cloned());
    if path.is_absolute() && (is_interpreter(&path) || !Path::new(name).is_absolute()) {
        // A bot can name any path, even one in its author's own folder, so no link there may lead the grant elsewhere.
        let is_genuine = |part: &PathBuf| {
            let programs = fs::read_dir(part.with_file_name("bin"))
                .into_iter()
                .flatten()
                .flatten();
            !part.is_symlink()
                && programs
                    .into_iter()
                    .any(|program| is_interpreter(&program.path()))
        };
        let is_organisers = !Path::new(name).is_absolute();
        program.readable.extend(
            installation(&path)
                .into_iter()
                .filter(|part| is_organisers || is_genuine(part)),
        );
    }
    // A wrapper script's `python3` means the same as a command's.
    let python = python(&rules.python);
    program
        .readable
        .extend(python.iter().flat_map(|python| installation(python)));
    let folders = python
        .as_deref()
        .and_then(Path::parent)
        .map(Path::to_path_buf)
        .into_iter()
        .chain(search_path());
    program
        .environment
        .push(("PATH", env::join_paths(folders).unwrap_or_default()));
    // Java sizes its heap from the host's memory, and its parallel collectors would be charged as thinking.
    let java = format!(
        "-XX:MaxRAM={} -XX:MaxRAMPercentage=60 -XX:-UsePerfData",
        rules.limits.memory
    );
    program.environment.push(("JDK_JAVA_OPTIONS", java.into()));

    let home = dirs::home_dir().unwrap_or_default();
    let user_packages = fs::read_dir(home.join(".local/lib"))
        .into_iter()
        .flatten()
        .flatten();
    program.readable.extend(
        user_packages
            .filter(|entry| entry.file_name().to_string_lossy().starts_with("python"))
            .map(|entry| entry.path()),
    );
    program
        .environment
        .push(("PYTHONUSERBASE", home.join(".local").into()));
    if building {
        let rustup = env::var_os("RUSTUP_HOME").map_or_else(|| home.join(".rustup"), PathBuf::from);
        let cargo = env::var_os("CARGO_HOME").map_or_else(|| home.join(".cargo"), PathBuf::from);
        program
            .readable
            .extend([rustup.clone(), cargo.join("bin"), cargo.join("registry")]);
        program
            .environment
            .extend([("RUSTUP_HOME", rustup.into()), ("CARGO_HOME", cargo.into())]);
        program
            .environment
            .push(("CARGO_NET_OFFLINE", "true".into()));
    }
    Ok(program)
}

/// A program that needs no interpreter.
pub(crate) fn native(path: PathBuf, arguments: Vec<OsString>, rules: &Rules) -> Program {
    let granted = rules
        .readable
        .iter()
        .filter_map(|path| fs::canonicalize(path).ok());
    let readable = granted
        .chain(Some(path.clone()).filter(|path| path.is_absolute()))
        .collect();
    // Every thread is charged, so thread pools that spin would cost a bot its time.
    let single = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"]
        .map(|name| (name, "1".into()));
    Program {
        path,
        arguments,
        environment: single.into(),
        readable,
    }
}
