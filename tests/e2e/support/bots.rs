//! Putting bots in a scratch folder.

use std::fs;
use std::process::Command;

use serde_json::json;

use super::paths::project;
use super::process::run;
use super::scratch::Scratch;

/// Those of `tests/bots/course_bot.py`.
pub const HABITS: [&str; 12] = [
    "append",
    "overwrite",
    "keep-open",
    "history",
    "prepend",
    "windows",
    "five-keys",
    "handshake",
    "passes",
    "whole-path",
    "double",
    "cheat",
];

impl Scratch {
    /// Copies the shipped example bot `name` to the folder `bot`.
    pub fn example_bot(&self, name: &str, bot: &str) {
        let example = project("bots/examples").join(name);
        for entry in fs::read_dir(example).unwrap().flatten() {
            if entry.path().is_file() {
                let copy = format!("{bot}/{}", entry.file_name().display());
                self.write(&copy, fs::read(entry.path()).unwrap());
            }
        }
    }

    /// Copies shipped example bots, each to a folder of its own name.
    pub fn example_bots(&self, names: &[&str]) {
        for name in names {
            self.example_bot(name, name);
        }
    }

    /// Writes the `bot.toml` of the folder `bot`, with `more` as its last lines.
    pub fn manifest(&self, bot: &str, transport: &str, command: &[&str], more: &str) {
        let command = json!(command);
        let text = format!("transport = \"{transport}\"\ncommand = {command}\n{more}");
        self.write(&format!("{bot}/bot.toml"), text);
    }

    /// A stdio bot that runs `code` at each step: see `tests/bots/scripted.py`.
    pub fn scripted_bot(&self, bot: &str, code: &str) {
        self.copy("tests/bots/scripted.py", &format!("{bot}/bot.py"));
        let marker = self.marker();
        self.manifest(bot, "stdio", &["python3", "bot.py", code, &marker], "");
    }

    /// A file bot with one of the habits of `tests/bots/course_bot.py`.
    pub fn course_bot(&self, bot: &str, habit: &str) {
        self.copy("tests/bots/course_bot.py", &format!("{bot}/bot.py"));
        let line = format!("python3 bot.py -i {{metadata}} -o {{actions}} --habit {habit}");
        let command: Vec<&str> = line.split(' ').collect();
        let view = match habit {
            "five-keys" => "[files]\nview = \"solo\"",
            _ => "",
        };
        self.manifest(bot, "files", &command, view);
    }

    /// Compiles `tests/bots/worker.c` to `worker` in the folder `bot`.
    pub fn compile_worker(&self, bot: &str) {
        self.compile("worker.c", &format!("{bot}/worker"), &[]);
    }

    /// Compiles `tests/bots/library.c` to `output`, with one of its macros defined.
    pub fn compile_library(&self, output: &str, definition: &str) {
        let flags = ["-shared", "-fPIC", &format!("-D{definition}")];
        self.compile("library.c", output, &flags);
    }

    /// Compiles one of the C files in `tests/bots`.
    pub fn compile(&self, source: &str, output: &str, flags: &[&str]) {
        let output = self.path(output);
        fs::create_dir_all(output.parent().unwrap()).unwrap();
        let mut command = Command::new("cc");
        command.arg(project("tests/bots").join(source));
        command.arg("-I").arg(project("protocol/include"));
        command.arg("-o").arg(output);
        command.arg("-pthread").args(flags);
        run(&mut command).ok();
    }
}
