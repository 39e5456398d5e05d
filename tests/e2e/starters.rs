//! `new`, and the Rust SDK that its Rust bots carry.

use std::fs;

use mazearena_bots::starter::TRANSPORTS;

use crate::support::{Output, Scratch, assert_has};

/// Makes every starter of a language, has `prepare` see each folder, and checks it. Returns how many there are.
fn check_all(scratch: &Scratch, language: &str, prepare: impl Fn(&str)) -> usize {
    let games = mazearena_games::GAMES
        .iter()
        .map(|game| game.description().name);
    let kinds = games.flat_map(|game| TRANSPORTS.map(|transport| (game, transport)));
    let check = |&(game, transport): &(&str, &str)| {
        let bot = format!("{game}-{transport}");
        if scratch
            .run(&format!(
                "new {bot} --lang {language} --game {game} --transport {transport}"
            ))
            .code
            == Some(2)
        {
            return false;
        }
        prepare(&bot);
        let report = scratch
            .run(&format!("check {bot} --game {game} --json"))
            .json();
        let scores = report["trials"]
            .as_array()
            .unwrap()
            .iter()
            .any(|trial| trial["score"] != 0);
        // The dragon's starters leave the dragon's moves to their author.
        assert!(scores || game == "dragon", "{bot}: {report:#}");
        true
    };
    kinds.filter(check).count()
}

#[test]
fn every_python_and_javascript_starter_passes_the_check() {
    assert_eq!(
        ["python", "javascript"].map(|language| check_all(&Scratch::new(), language, |_| {})),
        [14, 14]
    );
}

#[test]
fn every_c_starter_builds_without_warnings_and_passes_the_check() {
    let scratch = Scratch::new();
    let strictly = |bot: &str| {
        let path = format!("{bot}/bot.toml");
        scratch.write(
            &path,
            scratch
                .read(&path)
                .replace("\"-Wall\"", "\"-Wall\", \"-Werror\""),
        );
    };
    assert_eq!(check_all(&scratch, "c", strictly), 19);
}

#[test]
fn every_rust_starter_builds_without_warnings_and_passes_the_check() {
    let scratch = Scratch::new();
    // Each is built in turn in one place, so that what they share is compiled once.
    let build = |bot: &str| {
        _ = fs::remove_dir_all(scratch.path("workshop/src"));
        let copy = format!(
            "mkdir -p workshop; cp -rn {bot}/sdk workshop; cp -r {bot}/src {bot}/Cargo.toml workshop"
        );
        let cargo =
            "cd workshop; cargo clippy -q --offline -- -D warnings; cargo build -q --offline";
        let keep =
            format!("mv $(ls -t target/debug/bot target/debug/libbot.so | head -1) ../{bot}");
        Output::of(
            scratch
                .command_for("sh")
                .args(["-ec", &[&copy, cargo, &keep].join("; ")])
                .env_remove("CARGO_TARGET_DIR"),
        )
        .ok();
        let manifest = scratch
            .read(&format!("{bot}/bot.toml"))
            .replace("target/release/", "./")
            .replace("\nbuild", "\n# build");
        scratch.write(&format!("{bot}/bot.toml"), manifest);
    };
    assert_eq!(check_all(&scratch, "rust", build), 19);
}

#[test]
fn a_rust_bot_builds_in_the_sandbox_and_its_panic_stops_at_the_boundary() {
    let scratch = Scratch::new();
    scratch.run("new bot --lang rust --transport library").ok();
    let panic = "assert!(view.bots[self.seat].score == 0, \"too rich\");\nself.floor.towards";
    scratch.write(
        "bot/src/bot.rs",
        scratch
            .read("bot/src/bot.rs")
            .replace("self.floor.towards", panic),
    );
    for flags in ["--set sandbox=require", "--trust"] {
        let output = scratch.play(&format!("bot {flags}"));
        assert_eq!(
            (
                &output.json()["players"][0]["status"],
                &output.json()["players"][0]["score"]
            ),
            (&"forfeited".into(), &1.into())
        );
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
    assert_eq!(
        (
            scratch.read("mine/bot.toml").as_str(),
            fs::read_dir(scratch.path("mine")).unwrap().count()
        ),
        ("name = 'mine'", 1)
    );
    scratch
        .run("new other --lang python --transport library")
        .refuses(&["c or rust"]);
    assert!(!scratch.path("other").exists());
}
