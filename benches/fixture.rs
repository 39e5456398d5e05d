//! What every section of the benchmark uses: a folder, compiled bots and a host.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use mazearena_games::maze::generate::{MazeSettings, Style};
use mazearena_referee::bot::{Entrant, SnapshotStore, Source};
use mazearena_referee::log::{FileSink, Status};
use mazearena_referee::rules::{Rules, parse_setting};
use mazearena_referee::{MatchSpec, PlayedMatch};
use mazearena_sandbox::{Cancellation, Host};
use serde_json::Value;
use tempfile::TempDir;

use crate::measure::megabytes;

pub const BINARY: &str = env!("CARGO_BIN_EXE_mazearena");

pub fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Runs a command that must succeed.
pub fn succeeds(command: &mut Command) {
    assert!(command.status().unwrap().success(), "{command:?}");
}

/// A temporary folder with the compiled programs, and what the referee needs to play there.
pub struct Fixture {
    pub host: Host,
    pub cancellation: Cancellation,
    pub snapshots: SnapshotStore,
    folder: TempDir,
}

impl Fixture {
    pub fn new() -> Fixture {
        let folder = tempfile::tempdir().unwrap();
        let snapshots = SnapshotStore::new(
            &folder.path().join("snapshots"),
            &folder.path().join("builds"),
        );
        let fixture = Fixture {
            cancellation: Cancellation::default(),
            host: Host::new(BINARY.into()),
            snapshots,
            folder,
        };
        fixture.compile("benches/floors.c", "floors", &[]);
        fixture.compile("tests/bots/worker.c", "worker", &["-pthread"]);
        let library_flags = ["-shared", "-fPIC", "-Iprotocol/include"];
        fixture.compile("tests/bots/library.c", "library.so", &library_flags);
        fixture
    }

    pub fn compile(&self, source: &str, output: &str, flags: &[&str]) {
        let mut command = Command::new("cc");
        command.current_dir(project()).args(["-O2", source, "-o"]);
        succeeds(command.arg(self.path(output)).args(flags));
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The binary, in the fixture's folder.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.current_dir(self.path("")).args(line.split(' '));
        command
    }

    /// Runs the binary, which must succeed.
    pub fn run(&self, line: &str) {
        let output = self.command(line).output().unwrap();
        assert!(output.status.success(), "{line}");
    }

    /// What the binary prints, parsed.
    pub fn json(&self, line: &str) -> Value {
        let mut command = self.command(line);
        command.env("XDG_STATE_HOME", self.path("state"));
        serde_json::from_slice(&command.output().unwrap().stdout).unwrap()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    /// Removes the folder `name`, if it is there.
    pub fn remove_folder(&self, name: &str) {
        _ = fs::remove_dir_all(self.path(name));
    }

    /// Makes the folder `name` for a bot that runs one of the compiled programs.
    pub fn write_bot(&self, name: &str, transport: &str, program: &str, arguments: &str) {
        fs::create_dir_all(self.path(name)).unwrap();
        fs::copy(self.path(program), self.path(name).join(program)).unwrap();
        let command: Vec<String> = format!("./{program} {arguments}")
            .split_whitespace()
            .map(String::from)
            .collect();
        let manifest = format!("transport = {transport:?}\ncommand = {command:?}");
        self.write(&format!("{name}/bot.toml"), manifest);
    }

    pub fn entrant(&self, name: &str) -> Entrant {
        let source = Source::find(
            name,
            self.folder.path(),
            mazearena_games::find("maze").unwrap(),
        )
        .unwrap();
        self.snapshots.add(&source).unwrap()
    }

    /// A match on a square maze, with the sandbox required. `settings` are rules, as for `--set`.
    pub fn spec(&self, bots: &[Entrant], side: u32, settings: &str) -> MatchSpec {
        let game = mazearena_games::find("maze").unwrap();
        let given = settings
            .split_whitespace()
            .chain(["sandbox=require"])
            .map(|setting| parse_setting(setting).unwrap())
            .collect();
        let plan = MazeSettings {
            style: Style::Braided,
            width: side,
            height: side,
            bots: bots.len(),
            seed: 1,
        };
        let map = plan.generate().unwrap();
        MatchSpec {
            game,
            rules: Rules::read(game, &given).unwrap(),
            map: Arc::new(map.to_log()),
            seed: 1,
            bots: bots.into(),
            has_public_log: false,
        }
    }

    /// Plays a match with its log going to a compressed file.
    pub fn play(&self, spec: &MatchSpec, log: &str) -> PlayedMatch {
        let played = mazearena_referee::play(
            &self.host,
            &self.snapshots,
            spec,
            &mut FileSink::new(&self.path(log)),
            &self.cancellation,
        )
        .unwrap();
        for player in &played.result.players {
            assert!(player.status == Status::Finished, "{played:?}");
        }
        played
    }

    /// Runs `command`, a program and its arguments, and returns its peak memory in MB.
    pub fn peak_megabytes(&self, command: &[&str]) -> f64 {
        let mut arguments = vec!["peak"];
        arguments.extend(command);
        megabytes(self.floor(&arguments))
    }

    /// Runs a mode of `floors.c`, and returns the number that it prints.
    pub fn floor(&self, arguments: &[&str]) -> f64 {
        let output = Command::new(self.path("floors"))
            .current_dir(self.path(""))
            .args(arguments)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        let text = String::from_utf8_lossy(&output.stdout);
        text.trim().parse().unwrap_or_else(|_| {
            panic!("{arguments:?}: {}", String::from_utf8_lossy(&output.stderr))
        })
    }
}

/// The lines of an event's `[teams]` table for `count` house bots, of two kinds in turn.
pub fn house_teams(count: usize) -> String {
    let mut lines = String::new();
    for team in 0..count {
        let bot = if team.is_multiple_of(2) {
            "random"
        } else {
            "shortest"
        };
        lines += &format!("t{team}.bot = 'house:{bot}'\n");
    }
    lines
}
