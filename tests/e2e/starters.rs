//! `new`, and the Rust SDK that its Rust bots carry.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use mazearena_bots::starter::TRANSPORTS;
use serde_json::Value;

use crate::support::{Scratch, assert_has, run};

/// A bot that `new` has made.
struct Starter {
    folder: String,
    game: &'static str,
    transport: &'static str,
}

/// Makes every starter of `language`.
fn make_starters(scratch: &Scratch, language: &str) -> Vec<Starter> {
    let mut starters = Vec::new();
    for game in mazearena_games::GAMES {
        let game = game.description().name;
        for transport in TRANSPORTS {
            let folder = format!("{game}-{transport}");
            let line =
                format!("new {folder} --lang {language} --game {game} --transport {transport}");
            let is_refused = scratch.run(&line).code == Some(2);
            if !is_refused {
                starters.push(Starter {
                    folder,
                    game,
                    transport,
                });
            }
        }
    }
    starters
}

fn assert_passes_check(scratch: &Scratch, starter: &Starter) {
    let Starter { folder, game, .. } = starter;
    let report = scratch
        .run(&format!("check {folder} --game {game} --json"))
        .json();
    let trials = report["trials"].as_array().unwrap();
    let scores = trials.iter().any(|trial| trial["score"] != 0);
    assert!(scores, "{folder}: {report:#}");
    if *game == "dragon" {
        assert_escapes_the_dragon(scratch, folder);
        assert_gives_up_without_an_escape(scratch, folder);
    }
}

/// Plays the dragon on a map, which the bot must solve. Returns the bot's result.
fn solve_dragon(scratch: &Scratch, folder: &str, map: &str) -> Value {
    scratch.write("dragon.txt", map);
    let line = format!("match {folder} --game dragon --map dragon.txt --json --stderr");
    let output = scratch.run(&line);
    let player = output.finisher();
    assert_eq!(player["score"], 1, "{folder}:\n{map}\n{}", output.stdout);
    player
}

fn assert_escapes_the_dragon(scratch: &Scratch, folder: &str) {
    // The dragon cuts off the direct route. A one-shot solver finds this detour only if it moves
    // the dragon, and breaks its ties in the referee's order.
    let map = "..E..\n\
               ...##\n\
               .....\n\
               ...#.\n\
               H#D..\n";
    assert_eq!(
        solve_dragon(scratch, folder, map)["actions"],
        10,
        "{folder}"
    );
}

fn assert_gives_up_without_an_escape(scratch: &Scratch, folder: &str) {
    // The only move is to the exit, which is beside the dragon.
    let cornered = "HE#\n\
                    #D#\n";
    solve_dragon(scratch, folder, cornered);

    // The hero could run round the pillar for ever.
    let ring = "H..#E\n\
                .#.##\n\
                ..D##\n";
    let actions = solve_dragon(scratch, folder, ring)["actions"].as_u64();
    assert!(actions.unwrap() < 20, "{folder}: {actions:?}");
}

fn check_every_script(language: &str) {
    let scratch = Scratch::new();
    let starters = make_starters(&scratch, language);
    assert_eq!(starters.len(), 14);
    for starter in &starters {
        assert_passes_check(&scratch, starter);
    }
}

#[test]
fn every_python_starter_passes_the_check() {
    check_every_script("python");
}

#[test]
fn every_javascript_starter_passes_the_check() {
    check_every_script("javascript");
}

#[test]
fn every_c_starter_builds_without_warnings_and_passes_the_check() {
    let scratch = Scratch::new();
    let starters = make_starters(&scratch, "c");
    assert_eq!(starters.len(), 19);
    for starter in &starters {
        let manifest = format!("{}/bot.toml", starter.folder);
        scratch.replace_in(&manifest, "\"-Wall\"", "\"-Wall\", \"-Werror\"");
        assert_passes_check(&scratch, starter);
    }
}

/// Games and transports that have each game and each transport of a program between them. A
/// strategy does not depend on its transport, so a slow compiler is spared the other pairs.
const COVERING_PAIRS: [(&str, &str); 6] = [
    ("maze", "files"),
    ("brains", "http"),
    ("castle", "http"),
    ("dragon", "stdio"),
    ("dragon", "once"),
    ("turrets", "once"),
];

impl Starter {
    fn is_among(&self, pairs: &[(&str, &str)]) -> bool {
        pairs.contains(&(self.game, self.transport))
    }
}

#[test]
fn every_game_and_transport_in_java_builds_without_warnings_and_passes_the_check() {
    let scratch = Scratch::new();
    let mut starters = make_starters(&scratch, "java");
    assert_eq!(starters.len(), 14);
    starters.retain(|starter| starter.is_among(&COVERING_PAIRS));
    assert_eq!(starters.len(), 6);
    for starter in &starters {
        let manifest = format!("{}/bot.toml", starter.folder);
        // The sandbox's locale is UTF-8, which would hide a reliance on it.
        let strict = r#""javac", "-J-Dfile.encoding=US-ASCII", "-Xlint:all", "-Werror""#;
        scratch.replace_in(&manifest, r#""javac""#, strict);
        scratch.replace_in(&manifest, "file.encoding=UTF-8", "file.encoding=US-ASCII");
        assert_passes_check(&scratch, starter);
    }
}

#[test]
fn every_game_and_transport_in_cpp_builds_without_warnings_and_passes_the_check() {
    let scratch = Scratch::new();
    let mut starters = make_starters(&scratch, "cpp");
    assert_eq!(starters.len(), 19);
    starters.retain(|starter| {
        starter.is_among(&COVERING_PAIRS) || starter.is_among(&[("maze", "library")])
    });
    assert_eq!(starters.len(), 7);
    for starter in &starters {
        let manifest = format!("{}/bot.toml", starter.folder);
        scratch.replace_in(&manifest, r#""-Wextra""#, r#""-Wextra", "-Werror""#);
        assert_passes_check(&scratch, starter);
    }
}

#[test]
fn a_cpp_librarys_exception_stops_at_the_boundary() {
    let scratch = Scratch::new();
    scratch.run("new bot --lang cpp --transport library").ok();
    scratch.prepend("bot/bot.cpp", "#include <stdexcept>\n");
    let throw = r#"if (view["bots"][you]["score"].as_int() > 0) throw std::range_error("too rich");
        Grid grid"#;
    scratch.replace_in("bot/bot.cpp", "Grid grid", throw);
    let output = scratch.play("bot --trust --move-time 30s");
    let player = output.first_player();
    assert_eq!(player["status"], "forfeited");
    assert_eq!(player["score"], 1);
    assert_has(output.stderr, "too rich");
}

/// The text of every file under `folder`, by its path from there.
fn read_tree(folder: &Path) -> BTreeMap<PathBuf, String> {
    let mut files = BTreeMap::new();
    let mut unread = vec![folder.to_path_buf()];
    while let Some(path) = unread.pop() {
        if path.is_dir() {
            let entries = fs::read_dir(path).unwrap();
            unread.extend(entries.map(|entry| entry.unwrap().path()));
        } else if path.is_file() {
            let name = path.strip_prefix(folder).unwrap().to_path_buf();
            files.insert(name, fs::read_to_string(path).unwrap());
        }
    }
    files
}

/// Makes the folder `to` a copy of `from`. If it is one already, its files keep their dates, and
/// Cargo does not compile them again.
fn mirror(from: &Path, to: &Path) {
    let files = read_tree(from);
    if files == read_tree(to) {
        return;
    }
    _ = fs::remove_dir_all(to);
    for (name, text) in files {
        let path = to.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}

/// Lints and builds Rust starters, and keeps the results under `target` from run to run.
///
/// Each is built in turn in one package, so that what they share is compiled once. A starter is
/// built again whenever any of its files or the toolchain has changed.
struct RustBuilder {
    folder: PathBuf,
    toolchain: String,
    /// Keeps another run of the suite out of the folder.
    _lock: File,
}

impl RustBuilder {
    fn open() -> RustBuilder {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("rust-starters");
        fs::create_dir_all(&folder).unwrap();
        let lock = File::create(folder.join("lock")).unwrap();
        lock.lock().unwrap();
        RustBuilder {
            toolchain: run(Command::new("rustc").arg("-vV")).ok().stdout,
            folder,
            _lock: lock,
        }
    }

    /// Puts the starter's program in its folder.
    fn build(&self, scratch: &Scratch, starter: &Starter) {
        let source = scratch.path(&starter.folder);
        let program = match starter.transport {
            "library" => "libbot.so",
            _ => "bot",
        };
        let kept = self.folder.join(&starter.folder);
        let inputs = format!("{}{:?}", self.toolchain, read_tree(&source));
        let kept_inputs = fs::read_to_string(kept.join("inputs")).unwrap_or_default();
        if kept_inputs != inputs {
            let output = self.lint_and_compile(&source);
            _ = fs::remove_dir_all(&kept);
            fs::create_dir(&kept).unwrap();
            fs::rename(output.join(program), kept.join(program)).unwrap();
            fs::write(kept.join("inputs"), inputs).unwrap();
        }
        fs::copy(kept.join(program), source.join(program)).unwrap();
    }

    /// Returns the folder that has the program.
    fn lint_and_compile(&self, source: &Path) -> PathBuf {
        let package = self.folder.join("package");
        mirror(&source.join("sdk"), &package.join("sdk"));
        mirror(&source.join("src"), &package.join("src"));
        fs::copy(source.join("Cargo.toml"), package.join("Cargo.toml")).unwrap();
        // A new starter has none.
        _ = fs::remove_file(package.join("Cargo.lock"));

        let target = self.folder.join("target");
        for line in ["clippy -q --offline -- -D warnings", "build -q --offline"] {
            let mut cargo = Command::new("cargo");
            cargo
                .args(line.split(' '))
                .current_dir(&package)
                .env("CARGO_TARGET_DIR", &target)
                .env("CARGO_PROFILE_DEV_DEBUG", "false");
            run(&mut cargo).ok();
        }
        target.join("debug")
    }
}

#[test]
fn every_rust_starter_builds_without_warnings_and_passes_the_check() {
    let scratch = Scratch::new();
    let mut starters = make_starters(&scratch, "rust");
    assert_eq!(starters.len(), 19);
    starters.extend(make_own_game_starters(&scratch, "rust", &["stdio", "http"]));
    let builder = RustBuilder::open();
    for starter in &starters {
        builder.build(&scratch, starter);
        let manifest = format!("{}/bot.toml", starter.folder);
        scratch.replace_in(&manifest, "target/release/", "./");
        scratch.replace_in(&manifest, "\nbuild", "\n# build");
        assert_passes_check(&scratch, starter);
    }
}

#[test]
fn a_rust_bot_builds_in_the_sandbox_and_its_panic_stops_at_the_boundary() {
    let scratch = Scratch::new();
    scratch.run("new bot --lang rust --transport library").ok();
    let panic = "assert!(view.bots[self.seat].score == 0, \"too rich\");\nself.floor";
    scratch.replace_in("bot/src/bot.rs", "self.floor", panic);
    // The sandbox compiles every dependency afresh, and optimising them would only take longer.
    scratch.append("bot/Cargo.toml", "\n[profile.release]\nopt-level = 0\n");
    for flags in ["--set sandbox=require", "--trust"] {
        // A trusted library is on the wall clock, and a panic may stop to print a backtrace.
        let output = scratch.play(&format!("bot --move-time 30s {flags}"));
        let player = output.first_player();
        assert_eq!(player["status"], "forfeited");
        assert_eq!(player["score"], 1);
        assert_has(output.stderr, "too rich");
    }
}

/// Makes a starter for each of `transports` in an outside game whose view has `actions` too, and in
/// one that does not list its actions.
fn make_own_game_starters(
    scratch: &Scratch,
    language: &str,
    transports: &[&'static str],
) -> Vec<Starter> {
    let judged = "def default_action(self, seat):\n        return '1'\n\n    \
                  def is_legal(self, seat, action):\n        return action == '1'\n\n    \
                  def unused(self, seat):";
    scratch.count_game(&[("def actions(self, seat):", judged), ("int(action)", "1")]);
    scratch.write("unlisted.py", scratch.read("count.py"));
    scratch.count_game(&[("{\"card\"", "{'actions': ['0'], \"card\"")]);
    let listed = transports.iter().map(|&transport| ("count.py", transport));
    let mut starters = Vec::new();
    for (game, transport) in listed.chain([("unlisted.py", "stdio")]) {
        let folder = format!("{language}-{game}-{transport}");
        let line = format!("new {folder} --lang {language} --game {game} --transport {transport}");
        scratch.run(&line).ok();
        starters.push(Starter {
            folder,
            game,
            transport,
        });
    }
    starters
}

#[test]
fn every_language_has_starters_for_a_game_of_ones_own() {
    let scratch = Scratch::new();
    for language in ["python", "javascript", "java", "c", "cpp"] {
        let transports = match language {
            "c" | "cpp" => &["stdio", "http", "library"][..],
            _ => &["stdio", "http"],
        };
        for starter in make_own_game_starters(&scratch, language, transports) {
            assert_passes_check(&scratch, &starter);
        }
    }
}

#[test]
fn new_never_overwrites() {
    let scratch = Scratch::new();
    scratch.write("mine/bot.toml", "name = 'mine'");
    scratch
        .run("new mine --lang python")
        .refuses(&["mine/bot.toml", "exists already"]);
    assert_eq!(scratch.read("mine/bot.toml"), "name = 'mine'");
    assert_eq!(fs::read_dir(scratch.path("mine")).unwrap().count(), 1);
}

#[test]
fn new_refuses_a_library_in_a_language_that_cannot_make_one() {
    let scratch = Scratch::new();
    for language in ["python", "javascript", "java"] {
        scratch
            .run(&format!("new other --lang {language} --transport library"))
            .refuses(&["c, cpp or rust", language]);
        assert!(!scratch.path("other").exists());
    }
}
