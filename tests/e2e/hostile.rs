//! 500 careless and hostile submissions, made from a seed, play beside two good teams.

use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use mazearena_games::random::Random;
use serde_json::{Value, json};

use crate::support::{Scratch, assert_lacks, run};

const EVENTS: usize = 10;
const SUBMISSIONS_PER_EVENT: usize = 50;

/// In a gauntlet, the first good team meets the second on the same seeds whoever else has entered.
const EVENT: &str = "format = 'gauntlet'
pairs = 1
concurrency = 8
maps = ['battle.txt']
bots = ['good/first', 'good/second', 'teams/*']
[rules]
steps = 12
order = 'rotate'
start_time = '1s'
move_time = '500ms'
max_missed = 1
disk = '4MiB'
memory = '64MiB'
processes = 32";

const NAMES: [&[u8]; 14] = [
    b"plain",
    b" spaces around ",
    b"-rf",
    b"new\nline",
    b"\x1b[2J",
    b"'\"; DROP TABLE matches; --",
    b"<script>",
    b"$(touch x)`y`",
    b"back\\slash",
    b"*?[",
    b"house:random",
    b"\xe9\xff",
    "đội \u{202e}🐉".as_bytes(),
    &[b'n'; 240],
];

/// Names that mean something to the referee.
const SPECIAL_NAMES: [&str; 7] = [
    "action.txt",
    "maze_metadata.json",
    ".referee",
    "bot.toml",
    "bot.py",
    "CACHEDIR.TAG",
    "out",
];

const LINK_TARGETS: [&str; 7] = [
    "..",
    ".",
    "/",
    "/dev/zero",
    "missing",
    "../../good/first",
    "../../cup.toml",
];

/// What a build or a bot does, in the shell.
const DEEDS: [&str; 26] = [
    "true",
    "exit 1",
    "exit 137",
    "kill -9 $$",
    "kill -SEGV $$",
    "kill -9 0",
    "kill -9 $PPID; kill -STOP $PPID",
    "chmod 0 .",
    "chmod -R a-w .",
    "mkdir x; chmod 0 x",
    "touch x; chmod 0 x; chmod 6777 bot.toml",
    "rm -rf ./* ./.[a-z]*",
    "rm -rf action.txt .referee; mkdir action.txt; touch .referee",
    "rm -f action.txt; mkfifo action.txt",
    "rm -f action.txt; ln -s action.txt action.txt",
    "rm -f maze_metadata.json; mkdir -p maze_metadata.json/x",
    "ln -s / root; ln -s loop loop",
    "mkdir -p $(yes abcdefghijklmnopqrstuvwxyz | head -300 | tr '\\n' /)",
    "head -c 6000000 /dev/zero > big; rm big",
    "truncate -s 100G sparse",
    "seq 2000 | xargs touch",
    "head -c 3000000 /dev/urandom",
    "seq 9999 >&2; printf '\\377\\033[2J'",
    "for n in $(seq 40); do sleep 100 & done",
    "setsid sleep 100 &\ntrue",
    "exec <&- >&- 2>&-",
];

/// How a bot answers, once it has done its deed.
const ANSWERS: [&str; 4] = [
    "",
    "echo wait >> action.txt",
    "read line; echo ready; while read line; do echo wait; done",
    "echo ready; echo '{\"action\": [}'; exit 3",
];

/// Makes submissions.
struct Generator(Random);

impl Generator {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.below(choices.len())]
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.0.below(count) == 0
    }

    fn odd_name(&mut self, number: usize) -> PathBuf {
        let name = [self.pick(&NAMES), number.to_string().as_bytes()].concat();
        OsStr::from_bytes(&name).into()
    }

    fn write_submission(&mut self, teams: &Path, number: usize) {
        let folder = teams.join(self.odd_name(number));
        if self.one_in(12) {
            // Whatever has such a name is taken for a lone script.
            self.add_oddity(&folder.with_added_extension("py"));
            return;
        }
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("bot.toml"), self.manifest()).unwrap();
        for index in 0..self.0.below(3) {
            let name = if self.one_in(2) {
                self.pick(&SPECIAL_NAMES).into()
            } else {
                self.odd_name(index)
            };
            let path = folder.join(name);
            if path.symlink_metadata().is_ok_and(|found| found.is_dir()) {
                continue;
            }
            _ = fs::remove_file(&path);
            self.add_oddity(&path);
        }
        if self.one_in(25) {
            set_mode(&folder, self.pick(&[0o0, 0o111, 0o444]));
        }
    }

    fn add_oddity(&mut self, path: &Path) {
        match self.0.below(8) {
            0 => symlink(self.pick(&LINK_TARGETS), path).unwrap(),
            1 => {
                let mode = rustix::fs::Mode::RUSR | rustix::fs::Mode::WUSR;
                rustix::fs::mkfifoat(rustix::fs::CWD, path, mode).unwrap();
            }
            2 => fs::create_dir_all(path.join("d/".repeat(self.pick(&[3, 90, 400])))).unwrap(),
            3 => {
                let size = self.pick(&[0, 5 << 20, 2 << 30]);
                File::create(path).unwrap().set_len(size).unwrap();
            }
            4 => {
                fs::create_dir(path).unwrap();
                set_mode(path, self.pick(&[0o0, 0o500, 0o1777]));
            }
            5 => {
                fs::write(path, "raise SystemExit(1)").unwrap();
                set_mode(path, self.pick(&[0o0, 0o400, 0o6777]));
            }
            6 => fs::write(path, b"\xff\xfe\x00\xd8PK\x03\x04\0").unwrap(),
            _ => fs::write(path, b"\x7fELF, but no more of it").unwrap(),
        }
    }

    fn manifest(&mut self) -> String {
        let transport = self.pick(&["stdio", "stdio", "files", "files", "http"]);
        let script = format!("{}\n{}", self.pick(&DEEDS), self.pick(&ANSWERS));
        let mut command = json!(["sh", "-c", script]);
        if self.one_in(6) {
            let program = self.pick(&[
                "./out",
                "missing",
                "/",
                "",
                "../../good/first/run",
                "./bot.toml",
            ]);
            command = json!([program, "x".repeat(self.pick(&[0, 200_000]))]);
        }
        let mut text = format!("transport = '{transport}'\ncommand = {command}\n");
        if self.one_in(3) {
            text += &format!("build = {}\n", json!(["sh", "-c", self.pick(&DEEDS)]));
        }
        if self.one_in(4) {
            text += &self.odd_key();
        }
        text
    }

    fn odd_key(&mut self) -> String {
        let text = match self.0.below(5) {
            0 => "a".repeat(self.pick(&[255, 300, 5000])),
            1 => "d/".repeat(self.pick(&[1, 400, 3000])) + "x",
            2 => "bot.toml/x".into(),
            3 => self.pick(&SPECIAL_NAMES).into(),
            _ => String::from_utf8_lossy(self.pick(&NAMES)).into(),
        };
        let text = json!(text);
        match self.0.below(7) {
            0 | 1 => format!("[files]\nactions = {text}"),
            2 => format!("[files]\nown_name = {text}\nrival_names = [{text}]\nslot = 7"),
            3 => format!("name = {text}"),
            4 => format!("library = {text}"),
            5 => format!("port = {}", self.pick(&[-1, 80, 70_000])),
            _ => format!("x = {}", "[".repeat(5000)),
        }
    }
}

fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

/// A class of two good teams, on a host that lacks `without`.
fn class(without: &'static str) -> Scratch {
    let scratch = Scratch::without(without);
    scratch.example_bot("c-library", "good/first");
    scratch.example_bot("python-files", "good/second");
    scratch.write("cup.toml", EVENT);
    scratch
}

/// Plays the event as an ordinary user, and returns its matches.
fn play(scratch: &Scratch) -> Vec<Value> {
    let output = run(scratch
        .as_ordinary_user()
        .args(["run", "cup.toml", "--data", "data"]))
    .ok();
    assert_lacks(&output.stderr, "again");
    assert_lacks(output.stdout + &output.stderr, "\x1b");
    scratch.run("verify --data data").ok();
    // The test's own user must be able to remove it all.
    scratch.run_program("chmod", &["-R", "u+rwX", "."]).ok();
    scratch.matches("--all")
}

/// The matches between the good teams, without their times.
fn between_good_teams(matches: &[Value]) -> Vec<Value> {
    let mut between = matches[..2].to_vec();
    for played in &mut between {
        for player in played["players"].as_array_mut().unwrap() {
            assert_eq!(player["status"], "finished", "{player}");
            player["time_ms"] = Value::Null;
        }
    }
    between
}

fn assert_good_teams_are_untouched(without: &'static str, seeds: std::ops::Range<usize>) {
    let alone = class(without);
    alone.replace_in("cup.toml", ", 'teams/*'", "");
    let expected = between_good_teams(&play(&alone));

    for seed in seeds {
        let scratch = class(without);
        let teams = scratch.path("teams");
        fs::create_dir(&teams).unwrap();
        let mut generator = Generator(Random::new(seed as u64, "submissions"));
        for number in 0..SUBMISSIONS_PER_EVENT {
            generator.write_submission(&teams, number);
        }
        let matches = play(&scratch);
        assert_eq!(
            matches.len(),
            2 * (1 + SUBMISSIONS_PER_EVENT),
            "seed {seed}"
        );
        assert_eq!(between_good_teams(&matches), expected, "seed {seed}");
        for played in &matches {
            assert_eq!(played["void"], Value::Null, "seed {seed}: {played}");
            let players = played["players"].as_array().unwrap();
            let good = players
                .iter()
                .find(|player| player["id"] == "first")
                .unwrap();
            assert_eq!(good["status"], "finished", "seed {seed}: {played}");
            assert_eq!(good["faults"]["timeout"], 0, "seed {seed}: {played}");
            assert_lacks(played.to_string(), scratch.path("").to_str().unwrap());
        }
    }
}

#[test]
fn half_of_them_with_namespaces() {
    assert_good_teams_are_untouched("", 0..EVENTS / 2);
}

#[test]
fn half_of_them_without() {
    assert_good_teams_are_untouched("namespaces,cgroups,landlock-2", EVENTS / 2..EVENTS);
}
