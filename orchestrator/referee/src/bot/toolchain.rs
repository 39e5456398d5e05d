//! Turns a bot's command into a program, with the interpreters and compilers that it may read.
//!
//! Only the parts of an installation that hold programs and libraries are granted, never its whole
//! folder: a venv may have been made in the class's folder, and `~/.cargo` holds credentials.

use std::collections::BTreeSet;
use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use mazearena_sandbox::shortage::ok_or_note;
use mazearena_sandbox::{HOME_PLACEHOLDER, Program};

use super::built_names;
use crate::forfeit::{Breakdown, StartFailure};
use crate::host_paths::public_name;
use crate::programs;
use crate::rules::Rules;

const INTERPRETERS: [&str; 9] = [
    "python3", "python", "node", "java", "ruby", "perl", "go", "dotnet", "lua",
];
/// What Python is called on Linux, macOS and Windows.
const PYTHON_NAMES: [&str; 6] = [
    "python3",
    "python",
    "py",
    "python3.exe",
    "python.exe",
    "py.exe",
];
const BUILD_TOOLS: [&str; 11] = [
    "cargo", "rustc", "javac", "npm", "mvn", "cc", "gcc", "c++", "g++", "make", "cmake",
];
/// The parts of an installation that are granted.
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
/// What Go keeps in its own folder, beside those.
const GO_PARTS: [&str; 3] = ["src", "go.env", "VERSION"];
/// .NET's program, and what it keeps beside that.
const DOTNET_PARTS: [&str; 6] = ["dotnet", "host", "shared", "sdk", "sdk-manifests", "packs"];

/// What any script might call on.
static HOST_INTERPRETERS: LazyLock<BTreeSet<PathBuf>> = LazyLock::new(|| {
    let mut parts: BTreeSet<PathBuf> = INTERPRETERS
        .into_iter()
        .filter_map(programs::find)
        .flat_map(|program| installation(&program))
        .collect();
    if let Some(root) = real_path_of("go").and_then(|go| prefix_of(&go))
        && root.join("pkg/tool").is_dir()
    {
        parts.extend(GO_PARTS.map(|part| root.join(part)));
    }
    if let Some(root) = &*DOTNET_ROOT {
        parts.extend(DOTNET_PARTS.map(|part| root.join(part)));
    }
    parts
});

static DOTNET_ROOT: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let root = real_path_of("dotnet")?.parent()?.to_path_buf();
    root.join("host/fxr").is_dir().then_some(root)
});

fn real_path_of(name: &str) -> Option<PathBuf> {
    dunce::canonicalize(programs::find(name)?).ok()
}

/// What a command is run for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Build,
    Play,
}

/// A program that needs no interpreter.
pub(crate) fn native(path: PathBuf, arguments: Vec<OsString>, rules: &Rules) -> Program {
    let mut readable: BTreeSet<PathBuf> = rules
        .readable
        .iter()
        .filter_map(|path| dunce::canonicalize(path).ok())
        .collect();
    if path.is_absolute() {
        readable.insert(path.clone());
    }
    // Every thread is charged, so thread pools that spin would cost a bot its time.
    let environment = vec![
        ("OMP_NUM_THREADS", "1".into()),
        ("OPENBLAS_NUM_THREADS", "1".into()),
        ("MKL_NUM_THREADS", "1".into()),
        // .NET would otherwise want a memory file of terabytes, and a socket for debuggers.
        ("DOTNET_EnableWriteXorExecute", "0".into()),
        ("DOTNET_EnableDiagnostics", "0".into()),
    ];
    Program {
        path,
        directory: PathBuf::new(),
        arguments,
        environment,
        readable,
    }
}

/// Resolves `command` for a bot that runs in `folder`.
pub(crate) fn resolve(
    command: &[String],
    folder: &Path,
    rules: &Rules,
    purpose: Purpose,
) -> Result<Program, Breakdown> {
    let Some((name, arguments)) = command.split_first() else {
        return Err(Breakdown::unusable("it has no command"));
    };
    let path = locate(name, folder, rules).map_err(Breakdown::CouldNotStart)?;
    // Windows's `py` takes a version first, which Python itself would refuse.
    let names_version =
        is_python(name) && arguments.first().is_some_and(|word| word.starts_with("-3"));
    let arguments = arguments.iter().skip(usize::from(names_version));
    let arguments = arguments.map(OsString::from).collect();
    let mut program = native(path, arguments, rules);
    if purpose == Purpose::Play && is_own_binary(&program.path, folder) {
        return Ok(program);
    }
    grant_installation(&mut program, name);
    grant_interpreters(&mut program, rules);
    if purpose == Purpose::Build {
        grant_rust(&mut program);
    }
    Ok(program)
}

/// Where the program `name` is: an absolute path, or one within the bot's `folder`.
fn locate(name: &str, folder: &Path, rules: &Rules) -> Result<PathBuf, StartFailure> {
    if is_python(name) {
        return programs::find_python(&rules.python)
            .ok_or_else(|| StartFailure::NotInstalled(public_name(&rules.python).into()));
    }
    let in_folder = || built_names::find_program(folder, name);
    if programs::is_path(name) && Path::new(name).is_relative() {
        return in_folder().ok_or_else(|| StartFailure::NotInFolder(name.into()));
    }
    programs::find(name)
        .or_else(in_folder)
        .ok_or_else(|| StartFailure::NotInstalled(name.into()))
}

fn is_python(name: &str) -> bool {
    PYTHON_NAMES.contains(&name)
}

fn is_own_binary(program: &Path, folder: &Path) -> bool {
    let path = folder.join(program);
    let needs_dotnet = path.with_added_extension("runtimeconfig.json").exists();
    if program.is_absolute() || path.is_symlink() || !path.is_file() || needs_dotnet {
        return false;
    }
    let mut magic = [0; 4];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut magic));
    read.is_ok() && &magic == b"\x7fELF"
}

/// Lets a program of the host, which its command calls `name`, read its own installation.
fn grant_installation(program: &mut Program, name: &str) {
    if program.path.is_relative() {
        return;
    }
    let is_on_organisers_path = Path::new(name).is_relative();
    if is_on_organisers_path {
        program.readable.extend(installation(&program.path));
    } else if is_interpreter(&program.path) {
        // A bot can name any path, even one in its author's own folder, so no link there may lead
        // the grant elsewhere.
        let parts = installation(&program.path).into_iter();
        program
            .readable
            .extend(parts.filter(|part| !part.is_symlink() && is_beside_interpreter(part)));
    }
}

fn is_beside_interpreter(part: &Path) -> bool {
    entries_of(&part.with_file_name("bin")).any(|program| is_interpreter(&program))
}

/// What is in `folder`, or nothing if it can't be read.
fn entries_of(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = ok_or_note(fs::read_dir(folder)).into_iter().flatten();
    entries.flatten().map(|entry| entry.path())
}

fn home() -> PathBuf {
    dirs::home_dir().unwrap_or_default()
}

fn grant_interpreters(program: &mut Program, rules: &Rules) {
    program.readable.extend(HOST_INTERPRETERS.iter().cloned());

    // A wrapper script's `python3` means the same as a command's.
    let mut folders = Vec::new();
    if let Some(python) = programs::find_python(&rules.python) {
        program.readable.extend(installation(&python));
        folders.extend(python.parent().map(Path::to_path_buf));
    }
    folders.extend(programs::search_path());
    let path = env::join_paths(folders).unwrap_or_default();
    program.environment.push(("PATH", path));

    // Java would otherwise size its heap from the host's memory, and it heeds no `$TMPDIR`.
    let java = format!(
        "-XX:MaxRAM={} -XX:MaxRAMPercentage=60 -XX:-UsePerfData \
         \"-Djava.io.tmpdir={HOME_PLACEHOLDER}\" \"-Duser.home={HOME_PLACEHOLDER}\"",
        rules.limits.memory
    );
    program.environment.push(("JDK_JAVA_OPTIONS", java.into()));

    if let Some(root) = &*DOTNET_ROOT {
        program.environment.push(("DOTNET_ROOT", root.into()));
    }

    if cfg!(windows) {
        // Python would read the referee's messages in the system's code page.
        program.environment.push(("PYTHONUTF8", "1".into()));
    }
    if cfg!(target_os = "linux") {
        grant_user_packages(program);
    }
}

/// A contained bot has a home of its own, so Python must be told where the user's packages are.
fn grant_user_packages(program: &mut Program) {
    let user_base = home().join(".local");
    for library in entries_of(&user_base.join("lib")) {
        let name = library.file_name().unwrap_or_default().to_string_lossy();
        if name.starts_with("python") {
            program.readable.insert(library);
        }
    }
    program
        .environment
        .push(("PYTHONUSERBASE", user_base.into()));
}

fn cargo_home() -> PathBuf {
    env::var_os("CARGO_HOME").map_or_else(|| home().join(".cargo"), PathBuf::from)
}

/// Whether Cargo has some version of a crate here. A build can't download one.
pub fn has_downloaded_crate(name: &str) -> bool {
    let registries = entries_of(&cargo_home().join("registry/cache"));
    let prefix = format!("{name}-");
    registries.flat_map(|it| entries_of(&it)).any(|file| {
        let file_name = file.file_name().unwrap_or_default();
        file_name.to_string_lossy().starts_with(&prefix)
    })
}

fn grant_rust(program: &mut Program) {
    let rustup = env::var_os("RUSTUP_HOME").map_or_else(|| home().join(".rustup"), PathBuf::from);
    let cargo = cargo_home();
    program
        .readable
        .extend([rustup.clone(), cargo.join("bin"), cargo.join("registry")]);
    program.environment.extend([
        ("RUSTUP_HOME", rustup.into()),
        ("CARGO_HOME", cargo.into()),
        ("CARGO_NET_OFFLINE", "true".into()),
    ]);
}

/// The folder above a program's `bin`.
fn prefix_of(program: &Path) -> Option<PathBuf> {
    Some(program.parent()?.parent()?.to_path_buf())
}

/// The prefix of the Python that a venv's `program` is based on.
fn base_of_venv(program: &Path) -> Option<PathBuf> {
    let settings = ok_or_note(fs::read_to_string(prefix_of(program)?.join("pyvenv.cfg")))?;
    let bin = settings
        .lines()
        .find_map(|line| line.strip_prefix("home = "))?;
    prefix_of(&Path::new(bin).join("python"))
}

/// The parts of the installation that `program` belongs to, and of those that it links to or is
/// based on. The system's own are granted to every bot anyway.
fn installation(program: &Path) -> BTreeSet<PathBuf> {
    let linked = dunce::canonicalize(program)
        .ok()
        .and_then(|real| prefix_of(&real));
    [prefix_of(program), linked, base_of_venv(program)]
        .into_iter()
        .flatten()
        .filter(|prefix| prefix.parent().is_some() && !prefix.starts_with("/usr"))
        .flat_map(|prefix| PARTS.map(|part| prefix.join(part)))
        .filter(|part| part.exists())
        .collect()
}

fn is_interpreter(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let without_version =
        name.trim_end_matches(|symbol: char| symbol.is_ascii_digit() || symbol == '.');
    INTERPRETERS.contains(&without_version)
}

fn is_system_program(path: &Path) -> bool {
    path.starts_with("/usr") || path.starts_with("/bin")
}

/// Whether running `program` gives a bot nothing to read that every bot of its language does not
/// have.
pub(super) fn is_open_to_uploads(program: &str) -> bool {
    let path = Path::new(program);
    if path.components().any(|part| part == Component::ParentDir) {
        return false;
    }
    if programs::is_path(program) {
        return path.is_relative() || is_system_program(path);
    }
    is_interpreter(path)
        || is_python(program)
        || BUILD_TOOLS.contains(&program)
        || programs::find(program).is_none_or(|found| is_system_program(&found))
}

/// Whether `program` is a well-known tool that this host lacks, and so no slip of the bot's author.
pub fn is_missing_tool(program: &str, rules: &Rules) -> bool {
    if is_python(program) {
        return programs::find_python(&rules.python).is_none();
    }
    let is_well_known = INTERPRETERS.contains(&program) || BUILD_TOOLS.contains(&program);
    is_well_known && programs::find(program).is_none()
}
