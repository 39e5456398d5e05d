//! What every section of the benchmark uses: compiled bots, a host, and a way to report.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use mazearena_games::maze::generate::{Plan, Style};
use mazearena_referee::bot::{Entrant, SnapshotStore, Source};
use mazearena_referee::log::{FileSink, Status};
use mazearena_referee::rules::{Rules, parse_setting};
use mazearena_referee::{MatchSpec, PlayedMatch};
use mazearena_sandbox::{Cancellation, Host};
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_mazearena");

pub fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub struct Rig {
    pub host: Host,
    pub cancellation: Cancellation,
    pub snapshots: SnapshotStore,
    folder: TempDir,
}

impl Rig {
    pub fn new() -> Rig {
        let folder = tempfile::tempdir().unwrap();
        let snapshots = SnapshotStore::new(
            &folder.path().join("snapshots"),
            &folder.path().join("builds"),
        );
        let rig = Rig {
            cancellation: Cancellation::default(),
            host: Host::new(BINARY.into()),
            snapshots,
            folder,
        };
        for (source, output, flags) in [
            ("benches/floors.c", "floors", &[][..]),
            ("tests/bots/worker.c", "worker", &["-pthread"]),
            (
                "tests/bots/library.c",
                "library.so",
                &["-shared", "-fPIC", "-Iprotocol/include"],
            ),
        ] {
            let compiled = Command::new("cc")
                .current_dir(project())
                .args(["-O2", source, "-o"])
                .arg(rig.path(output))
                .args(flags)
                .status();
            assert!(compiled.unwrap().success());
        }
        rig
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The binary, in the rig's folder.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.current_dir(self.path("")).args(line.split(' '));
        command
    }

    /// Makes the folder `name` for a bot that runs one of the compiled programs.
    pub fn folder(&self, name: &str, transport: &str, program: &str, arguments: &str) {
        fs::create_dir_all(self.path(name)).unwrap();
        fs::copy(self.path(program), self.path(name).join(program)).unwrap();
        let command: Vec<String> = format!("./{program} {arguments}")
            .split_whitespace()
            .map(String::from)
            .collect();
        fs::write(
            self.path(name).join("bot.toml"),
            format!("transport = {transport:?}\ncommand = {command:?}"),
        )
        .unwrap();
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
        let map = Plan {
            style: Style::Braided,
            width: side,
            height: side,
            bots: bots.len(),
            seed: 1,
        }
        .generate()
        .unwrap();
        MatchSpec {
            game,
            rules: Rules::read(game, &given).unwrap(),
            map: Arc::new(map.to_log()),
            seed: 1,
            bots: bots.into(),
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
        assert!(
            played
                .result
                .players
                .iter()
                .all(|player| player.status == Status::Finished),
            "{played:?}"
        );
        played
    }

    /// Runs a mode of `floors.c`.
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

/// A process that reports on stderr, and is killed when it is dropped.
pub struct Process {
    child: Child,
    log: Mutex<BufReader<ChildStderr>>,
}

impl Process {
    pub fn start(command: &mut Command) -> Process {
        let mut child = command
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        Process {
            log: Mutex::new(BufReader::new(child.stderr.take().unwrap())),
            child,
        }
    }

    /// Waits for the next line that has `part`.
    pub fn await_line(&self, part: &str) -> String {
        (&mut *self.log.lock().unwrap())
            .lines()
            .map(Result::unwrap)
            .find(|line| line.contains(part))
            .expect(part)
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// One of the sizes in its `/proc` status, such as `VmHWM`.
    pub fn megabytes(&self, field: &str) -> f64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let kibibytes = status
            .lines()
            .find_map(|line| line.strip_prefix(field)?.strip_prefix(':'))
            .unwrap()
            .trim_end_matches("kB");
        kibibytes.trim().parse::<f64>().unwrap() * 1024.0 / 1e6
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// `serve`, on a port of its own.
pub struct Daemon {
    pub process: Process,
    pub address: SocketAddr,
}

impl Daemon {
    pub fn start(rig: &Rig, line: &str) -> Daemon {
        let process =
            Process::start(&mut rig.command(&format!("serve {line} --listen 127.0.0.1:0")));
        Daemon {
            address: process
                .await_line("listening on")
                .rsplit('/')
                .next()
                .unwrap()
                .parse()
                .unwrap(),
            process,
        }
    }

    pub fn json(&self, route: &str) -> serde_json::Value {
        let mut stream = TcpStream::connect(self.address).unwrap();
        let mut response = String::new();
        stream
            .write_all(format!("GET {route} HTTP/1.0\r\n\r\n").as_bytes())
            .unwrap();
        stream.read_to_string(&mut response).unwrap();
        serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap()
    }

    /// Asks for `route` until `find` finds something in the answer.
    pub fn await_json<T>(&self, route: &str, find: impl Fn(serde_json::Value) -> Option<T>) -> T {
        loop {
            match find(self.json(route)) {
                Some(found) => return found,
                None => std::thread::sleep(Duration::from_millis(20)),
            }
        }
    }
}

/// How many seconds `work` takes.
pub fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let began = Instant::now();
    std::hint::black_box(work());
    began.elapsed().as_secs_f64()
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The median of each measure over `rounds`. They take turns, so that drift on the host touches all alike.
pub fn medians<const N: usize>(rounds: usize, measures: [&dyn Fn() -> f64; N]) -> [f64; N] {
    let rounds: Vec<[f64; N]> = (0..rounds)
        .map(|_| measures.map(|measure| measure()))
        .collect();
    std::array::from_fn(|index| median(rounds.iter().map(|round| round[index]).collect()))
}

pub enum Target {
    AtMost(f64),
    AtLeast(f64),
    None,
}

pub fn report(measure: &str, value: f64, target: Target, detail: &str) {
    let word = |is_met: bool| if is_met { "met" } else { "MISSED" };
    let verdict = match target {
        Target::AtMost(bound) => format!("<= {bound:<5} {}", word(value <= bound)),
        Target::AtLeast(bound) => format!(">= {bound:<5} {}", word(value >= bound)),
        Target::None => String::new(),
    };
    println!("  {measure:<58} {value:>8.2}  {verdict:<16} {detail}");
}
