//! A scratch folder, bots to put in it, and ways to run the binary there.

mod daemon;
mod nats;
mod relay;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

pub use self::daemon::Daemon;
pub use self::nats::{JETSTREAM, Nats};
pub use self::relay::relay;

pub const BINARY: &str = env!("CARGO_BIN_EXE_mazearena");
/// A small maze with two starts, in which coins come often.
pub const BATTLE: &str =
    "*********\n*A  *   *\n* *   * *\n*   o   *\n* *   * *\n*   *  B*\n*********\n";
/// It only keeps a failure from hanging.
const PATIENCE: Duration = Duration::from_secs(90);

/// A path in the repository.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .unwrap()
        .join(path)
}

/// Waits for something that another process will do.
pub fn eventually<T>(what: &str, mut check: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = check() {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[track_caller]
pub fn assert_has(text: impl AsRef<str>, part: &str) {
    assert!(
        text.as_ref().contains(part),
        "expected {part:?} in:\n{}",
        text.as_ref()
    );
}

/// The live processes whose command line has `marker`.
pub fn processes_marked(marker: &str) -> Vec<i32> {
    let entries = fs::read_dir("/proc").unwrap().flatten();
    let marked = entries.filter(|entry| {
        fs::read(entry.path().join("cmdline"))
            .is_ok_and(|line| String::from_utf8_lossy(&line).contains(marker))
    });
    marked
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect()
}

/// One field of each object in a JSON array.
pub fn column(rows: &Value, key: &str) -> Vec<Value> {
    rows.as_array()
        .unwrap()
        .iter()
        .map(|row| row[key].clone())
        .collect()
}

#[derive(Debug)]
pub struct Output {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub fn of(command: &mut Command) -> Output {
        Running::start(command).finish()
    }

    #[track_caller]
    pub fn ok(self) -> Output {
        assert_eq!(self.code, Some(0), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.code, Some(0), "{}{}", self.stdout, self.stderr);
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// The first player, who must have finished the match.
    #[track_caller]
    pub fn finisher(&self) -> Value {
        let player = self.json()["players"][0].clone();
        assert_eq!(player["status"], "finished", "{player}\n{}", self.stderr);
        player
    }

    /// Asserts that the first player forfeited for a reason that has `part`.
    #[track_caller]
    pub fn forfeits(&self, part: &str) {
        let player = &self.json()["players"][0];
        assert_eq!(player["status"], "forfeited", "{player}\n{}", self.stderr);
        assert_has(player["reason"].as_str().unwrap(), part);
    }

    /// Asserts exit status 2, with each of `parts` in the message.
    #[track_caller]
    pub fn refuses(&self, parts: &[&str]) {
        assert_eq!(
            (self.code, self.stdout.as_str()),
            (Some(2), ""),
            "{}",
            self.stderr
        );
        for part in parts.iter() {
            assert_has(&self.stderr, part);
        }
    }
}

/// A process of the test's own, killed if the test ends first.
pub struct Running(Option<Child>);

impl Running {
    pub fn start(command: &mut Command) -> Running {
        Running(Some(
            command
                .stdin(Stdio::null())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()
                .unwrap(),
        ))
    }

    fn logged(command: &mut Command, log: &Path) -> Running {
        let stderr = fs::File::create(log).unwrap();
        Running(Some(
            command
                .stdin(Stdio::null())
                .stdout(Stdio::piped())
                .stderr(stderr)
                .spawn()
                .unwrap(),
        ))
    }

    pub fn id(&self) -> u32 {
        self.0.as_ref().unwrap().id()
    }

    pub fn signal(&self, name: &str) {
        signal(name, &[self.id() as i32]);
    }

    /// Waits for it to end by itself. One that hangs is killed, and fails the test.
    pub fn finish(mut self) -> Output {
        let id = self.id() as i32;
        let (ended, end) = mpsc::channel();
        let watch = std::thread::spawn(move || {
            end.recv_timeout(3 * PATIENCE)
                .inspect_err(|_| signal("KILL", &[id]))
        });
        let output = self.0.take().unwrap().wait_with_output().unwrap();
        _ = ended.send(());
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        assert!(
            watch.join().unwrap().is_ok(),
            "gave up waiting for a process to end:\n{}",
            text(&output.stderr)
        );
        Output {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            _ = child.kill();
            _ = child.wait();
        }
    }
}

pub fn signal(name: &str, processes: &[i32]) {
    let ids: Vec<String> = processes.iter().map(i32::to_string).collect();
    assert!(
        Command::new("sh")
            .arg("-c")
            .arg(format!("kill -{name} {}", ids.join(" ")))
            .status()
            .unwrap()
            .success()
    );
}

pub struct Scratch {
    folder: TempDir,
    /// The value of `MAZEARENA_WITHOUT`.
    without: &'static str,
}

impl Scratch {
    pub fn new() -> Scratch {
        Scratch::without("")
    }

    pub fn without(without: &'static str) -> Scratch {
        let scratch = Scratch {
            folder: tempfile::Builder::new().prefix("e2e-").tempdir().unwrap(),
            without,
        };
        scratch.write("battle.txt", BATTLE);
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// A word that no other test's processes have in their command lines.
    pub fn marker(&self) -> String {
        format!(
            "marker-{}",
            self.folder.path().file_name().unwrap().to_str().unwrap()
        )
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// Waits until the file `name` has `part`.
    pub fn says(&self, name: &str, part: &str) {
        eventually(part, || self.read(name).contains(part).then_some(()));
    }

    /// The whole lines of a plain log.
    pub fn log(&self, name: &str) -> Vec<Value> {
        self.read(name)
            .lines()
            .filter_map(|line| serde_json::from_str(line).ok())
            .collect()
    }

    /// Copies a file of the repository.
    pub fn copy(&self, from: &str, to: &str) {
        self.write(to, fs::read(project(from)).unwrap());
    }

    /// Copies one of the shipped example bots.
    pub fn example(&self, name: &str, to: &str) {
        for entry in fs::read_dir(project("bots/examples").join(name))
            .unwrap()
            .flatten()
            .filter(|entry| entry.path().is_file())
        {
            self.write(
                &format!("{to}/{}", entry.file_name().to_str().unwrap()),
                fs::read(entry.path()).unwrap(),
            );
        }
    }

    pub fn manifest(&self, bot: &str, transport: &str, command: &[&str], more: &str) {
        self.write(
            &format!("{bot}/bot.toml"),
            format!(
                "transport = \"{transport}\"\ncommand = {}\n{more}",
                json!(command)
            ),
        );
    }

    /// A stdio bot that runs `code` at each step: see `tests/bots/scripted.py`.
    pub fn scripted(&self, bot: &str, code: &str) {
        self.copy("tests/bots/scripted.py", &format!("{bot}/bot.py"));
        self.manifest(
            bot,
            "stdio",
            &["python3", "bot.py", code, &self.marker()],
            "",
        );
    }

    /// A file bot with one of the habits of `tests/bots/course_bot.py`.
    pub fn with_habit(&self, bot: &str, habit: &str) {
        self.copy("tests/bots/course_bot.py", &format!("{bot}/bot.py"));
        let view = if habit == "five-keys" {
            "[files]\nview = \"solo\""
        } else {
            ""
        };
        self.manifest(
            bot,
            "files",
            &[
                "python3",
                "bot.py",
                "-i",
                "{metadata}",
                "-o",
                "{actions}",
                "--habit",
                habit,
            ],
            view,
        );
    }

    /// Compiles a C file of `tests/bots` to `output`.
    pub fn compile(&self, source: &str, output: &str, flags: &[&str]) {
        fs::create_dir_all(self.path(output).parent().unwrap()).unwrap();
        let mut command = Command::new("cc");
        command
            .arg(project("tests/bots").join(source))
            .arg("-I")
            .arg(project("protocol/include"))
            .args(["-pthread", "-o"]);
        Output::of(command.arg(self.path(output)).args(flags)).ok();
    }

    /// `program` in the scratch folder, keeping the binary's logs and builds there too.
    pub fn command_for(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.folder.path())
            .env("MAZEARENA_WITHOUT", self.without);
        command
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

    pub fn run(&self, line: &str) -> Output {
        Output::of(&mut self.command(line))
    }

    pub fn start(&self, line: &str) -> Running {
        Running::start(&mut self.command(line))
    }

    /// Starts the binary with its stderr going to the file `log`, where it can be read meanwhile.
    pub fn start_logged(&self, line: &str, log: &str) -> Running {
        Running::logged(&mut self.command(line), &self.path(log))
    }

    /// Plays a match on the small maze into `log.jsonl`, and checks that the log verifies.
    #[track_caller]
    pub fn play(&self, line: &str) -> Output {
        let output = self
            .run(&format!(
                "match {line} --map battle.txt --seed 7 --json --stderr --log log.jsonl"
            ))
            .ok();
        assert_has(
            self.run("replay log.jsonl --verify").ok().stdout,
            "Verified",
        );
        output
    }

    /// Writes `cup.toml`: `settings`, then `teams` house bots named t1, t2, … that play short, repeatable matches.
    pub fn cup(&self, settings: &str, teams: usize) {
        let team = |number: usize| {
            format!(
                "t{number}.bot = 'house:{}'\n",
                if number.is_multiple_of(3) {
                    "random"
                } else {
                    "shortest"
                }
            )
        };
        let teams: String = (1..=teams).map(team).collect();
        self.write(
            "cup.toml",
            format!("maps = ['battle.txt']\n{settings}\n[rules]\nsteps = 40\norder = 'rotate'\n[teams]\n{teams}"),
        );
    }

    /// What `line` prints with `--data data --json`.
    #[track_caller]
    pub fn data(&self, line: &str) -> Value {
        self.run(&format!("{line} --data data --json")).json()
    }

    #[track_caller]
    pub fn matches(&self, flags: &str) -> Vec<Value> {
        self.data(&format!("matches {flags}"))
            .as_array()
            .unwrap()
            .clone()
    }

    /// Each step's actions in `log.jsonl`.
    pub fn actions(&self) -> Vec<Value> {
        self.log("log.jsonl")
            .iter()
            .skip(2)
            .filter_map(|line| line.get("actions").cloned())
            .collect()
    }

    /// The faults in `log.jsonl`, each with its `step`.
    pub fn faults(&self) -> Vec<Value> {
        let mut faults = Vec::new();
        for line in self.log("log.jsonl") {
            for mut fault in line["faults"].as_array().cloned().unwrap_or_default() {
                fault["step"] = line["step"].clone();
                faults.push(fault);
            }
        }
        faults
    }
}
