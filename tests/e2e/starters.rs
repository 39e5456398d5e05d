//! `new`, and the Rust SDK that its Rust bots carry.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use mazearena_bots::starter::TRANSPORTS;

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
    // The dragon's starters leave the dragon's moves to their author.
    assert!(scores || *game == "dragon", "{folder}: {report:#}");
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
    let starters = make_starters(&scratch, "rust");
    assert_eq!(starters.len(), 19);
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

#[test]
fn new_never_overwrites() {
    let scratch = Scratch::new();
    scratch.write("mine/bot.toml", "name = 'mine'");
    scratch
        .run("new mine --lang python")
        .refuses(&["mine/bot.toml", "exists already"]);
    assert_eq!(scratch.read("mine/bot.toml"), "name = 'mine'");
    assert_eq!(fs::read_dir(scratch.path("mine")).unwrap().count(), 1);
    scratch
        .run("new other --lang python --transport library")
        .refuses(&["c or rust"]);
    assert!(!scratch.path("other").exists());
}
