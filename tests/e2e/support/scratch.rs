//! The folder that a test works in.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use super::output::{Output, assert_has};
use super::paths::{BINARY, project, search_path};
use super::process::{Running, processes_marked, run};
use super::wait::wait_until;

/// A small maze with two starts, in which coins come often.
pub const BATTLE: &str =
    "*********\n*A  *   *\n* *   * *\n*   o   *\n* *   * *\n*   *  B*\n*********\n";

/// A temporary folder of one test's own, in which it runs commands. It has [`BATTLE`] as
/// `battle.txt`.
pub struct Scratch {
    folder: TempDir,
    /// The value of `MAZEARENA_WITHOUT`.
    without: &'static str,
}

impl Scratch {
    pub fn new() -> Scratch {
        Scratch::without("")
    }

    /// A folder in which the binary acts as if the host lacked `features`, a list with commas.
    pub fn without(features: &'static str) -> Scratch {
        let scratch = Scratch {
            folder: tempfile::Builder::new().prefix("e2e-").tempdir().unwrap(),
            without: features,
        };
        scratch.write("battle.txt", BATTLE);
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Adds to a file. Unlike a rewrite, this never shows a reader an empty one.
    pub fn append(&self, name: &str, text: &str) {
        let mut file = File::options().append(true).open(self.path(name)).unwrap();
        file.write_all(text.as_bytes()).unwrap();
    }

    pub fn prepend(&self, name: &str, text: &str) {
        self.write(name, format!("{text}{}", self.read(name)));
    }

    /// Replaces every `old` in a file, which must have one.
    #[track_caller]
    pub fn replace_in(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert_has(&text, old);
        self.write(name, text.replace(old, new));
    }

    /// Copies a file of the repository.
    pub fn copy(&self, from: &str, to: &str) {
        self.write(to, fs::read(project(from)).unwrap());
    }

    /// The text of a file, which is empty if there is none.
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// The whole lines of a plain log.
    pub fn log(&self, name: &str) -> Vec<Value> {
        self.read(name)
            .lines()
            .filter_map(|line| serde_json::from_str(line).ok())
            .collect()
    }

    /// Waits until the file `name` has `part`.
    #[track_caller]
    pub fn wait_for_text(&self, name: &str, part: &str) {
        wait_until(part, || self.read(name).contains(part));
    }

    /// A word that no other test's processes have in their command lines.
    pub fn marker(&self) -> String {
        let name = self.folder.path().file_name().unwrap();
        format!("marker-{}", name.display())
    }

    /// The live processes that have this folder's marker.
    pub fn processes(&self) -> Vec<u32> {
        processes_marked(&self.marker())
    }

    #[track_caller]
    pub fn assert_no_processes(&self) {
        let left = self.processes();
        assert!(left.is_empty(), "processes are left: {left:?}");
    }

    #[track_caller]
    pub fn wait_for_no_processes(&self) {
        wait_until("every process to go", || self.processes().is_empty());
    }

    /// `program` in the scratch folder, keeping the binary's logs and builds there too.
    pub fn command_for(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.folder.path())
            .env("PATH", search_path())
            .env("MAZEARENA_WITHOUT", self.without)
            .env("XDG_STATE_HOME", self.path("state"))
            .env("XDG_CACHE_HOME", self.path("cache"));
        command
    }

    /// The binary, with `line` split on spaces as its arguments.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.command_for(BINARY);
        command.args(line.split_whitespace());
        command
    }

    /// Runs the binary to its end.
    pub fn run(&self, line: &str) -> Output {
        run(&mut self.command(line))
    }

    /// Runs another program to its end.
    pub fn run_program(&self, program: impl AsRef<OsStr>, arguments: &[&str]) -> Output {
        run(self.command_for(program).args(arguments))
    }

    pub fn start(&self, line: &str) -> Running {
        Running::start(&mut self.command(line))
    }

    pub fn start_program(&self, program: &str, arguments: &[&str]) -> Running {
        Running::start(self.command_for(program).args(arguments))
    }

    /// Starts the binary with its stderr going to the file `log`, where it can be read meanwhile.
    pub fn start_logged(&self, line: &str, log: &str) -> Running {
        Running::start_logged(&mut self.command(line), &self.path(log))
    }
}
