//! What a game in Python costs: a step beside a peer's, and a round-robin beside a built-in game's.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use mazearena_games::rules::Table;
use mazearena_referee::log::{MemorySink, Sink};
use mazearena_referee::outside::GameLoader;
use mazearena_referee::rules::Rules;
use mazearena_referee::{MatchSpec, Referee};
use serde_json::Value;

use crate::fixture::{Fixture, project, succeeds};
use crate::measure::Target::{AtLeast, AtMost};
use crate::measure::{medians, report, report_ratio, seconds};

const GAME: &str = "configs/games/connect_four.py";
const PEER: &str = "kaggle-environments==1.33.3";
/// What its connectx needs, of the many packages that it asks for.
const PEER_NEEDS: [&str; 3] = ["jsonschema", "requests", "numpy"];
/// How long a match of the game lasts between bots that play the first legal action.
const STEPS: u64 = 19;
const MATCHES: u32 = 100;
const TEAMS: usize = 16;
const ROUNDS: usize = 5;

/// A log that notes when each of its lines came.
#[derive(Default)]
struct TimedLog {
    log: MemorySink,
    times: Vec<Instant>,
}

impl Sink for TimedLog {
    fn begin(&mut self) -> io::Result<()> {
        self.log.begin()
    }

    fn write(&mut self, lines: &[u8], flush: bool) -> io::Result<()> {
        self.log.write(lines, flush)?;
        self.times.push(Instant::now());
        Ok(())
    }

    fn finish(&mut self) -> io::Result<()> {
        self.log.finish()
    }

    fn patience(&self) -> Duration {
        Duration::ZERO
    }
}

/// A Python that has the peer. It is kept in the build folder for later runs.
fn peer_python() -> PathBuf {
    let venv = Path::new(env!("CARGO_TARGET_TMPDIR")).join(PEER);
    if !venv.join("installed").exists() {
        succeeds(Command::new("python3").args(["-m", "venv"]).arg(&venv));
        let pip = || Command::new(venv.join("bin/pip"));
        succeeds(pip().args(["install", "-q"]).args(PEER_NEEDS));
        succeeds(pip().args(["install", "-q", "--no-deps", PEER]));
        std::fs::write(venv.join("installed"), "").unwrap();
    }
    venv.join("bin/python")
}

fn peer_step_micros(python: &Path) -> f64 {
    let script = project().join("benches/connectx.py");
    let output = Command::new(python).arg(script).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    printed.lines().last().unwrap().parse().unwrap()
}

/// The mean time from one step's line in the log to the next, which leaves out the bots' start-up.
fn step_micros(fixture: &Fixture, spec: &MatchSpec) -> f64 {
    let mut referee = Referee::new(&fixture.host, &fixture.snapshots, &fixture.cancellation);
    let mut total = Duration::ZERO;
    for _ in 0..MATCHES {
        let mut log = TimedLog::default();
        let played = referee.play(spec, &mut log).unwrap();
        assert_eq!(played.result.steps, STEPS);
        let after_header = &log.times[1..];
        total += after_header[STEPS as usize] - after_header[0];
    }
    total.as_secs_f64() * 1e6 / f64::from(MATCHES) / STEPS as f64
}

fn spec(fixture: &Fixture, bot: &str) -> MatchSpec {
    let loader = GameLoader {
        host: &fixture.host,
        snapshots: &fixture.snapshots,
        cancellation: &fixture.cancellation,
    };
    let given = Table::from_iter([("sandbox".into(), "require".into())]);
    let game = loader.find(GAME, project(), &given).unwrap();
    MatchSpec {
        game,
        rules: Rules::read(game, &given).unwrap(),
        map: Arc::new(Value::Null),
        seed: 1,
        bots: vec![fixture.entrant(bot); 2],
        has_public_log: false,
    }
}

/// Matches a second in a round-robin of the bots under `folder`.
fn event_rate(fixture: &Fixture, folder: &str, game: &str) -> f64 {
    fixture.remove_folder("data");
    let rules = format!("rules = {{ sandbox = 'require', steps = {STEPS} }}");
    let event = format!("game = {game:?}\nbots = ['{folder}/*']\npairs = 1\n{rules}");
    fixture.write("own.toml", event);
    (TEAMS * (TEAMS - 1)) as f64 / seconds(|| fixture.run("run own.toml --data data"))
}

fn write_teams(fixture: &Fixture) {
    fixture.compile("benches/first_action.c", "first_action", &[]);
    for team in 0..TEAMS {
        fixture.write_bot(&format!("C/{team}"), "stdio", "first_action", "");
        let folder = format!("Python/{team}");
        std::fs::create_dir_all(fixture.path(&folder)).unwrap();
        fixture.write(&format!("{folder}/bot.py"), include_str!("first_action.py"));
        fixture.write(&format!("{folder}/bot.toml"), "transport = 'stdio'");
    }
}

pub fn own_games(fixture: &Fixture) {
    write_teams(fixture);
    let python = peer_python();
    let game = project().join(GAME).display().to_string();
    for language in ["C", "Python"] {
        let spec = spec(fixture, &format!("{language}/0"));
        let [own, peer] = medians(
            ROUNDS,
            [&|| step_micros(fixture, &spec), &|| {
                peer_step_micros(&python)
            }],
        );
        let measure = format!("a step of Connect Four / of connectx, {language} bots");
        report_ratio(&measure, own, peer, AtMost(0.1));

        let [outside, built_in] = medians(
            ROUNDS,
            [&|| event_rate(fixture, language, &game), &|| {
                event_rate(fixture, language, "maze")
            }],
        );
        let measure = format!("round-robin rate, Connect Four / maze, {language} bots");
        let detail = format!("{outside:.0} / {built_in:.0} matches a second");
        report(&measure, outside / built_in, AtLeast(0.5), &detail);
    }
}
