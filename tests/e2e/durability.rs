//! Events that are killed, run out of disk or descriptors, or meet a damaged database.

use std::time::{Duration, Instant};
use std::{fs, thread};

use mazearena_games::random::Random;

use crate::support::{BINARY, Scratch, assert_has, assert_has_all, column, run};

#[test]
fn a_newer_or_damaged_database_is_left_alone() {
    let scratch = Scratch::new();
    scratch.write_cup("", 2);
    scratch.data("run cup.toml");
    scratch.execute_sql("UPDATE matches SET score0 = 99 WHERE number = 2");
    scratch.execute_sql(
        "UPDATE details SET log = substr(log, 1, 50)
         WHERE id = (SELECT details FROM matches WHERE number = 3)",
    );
    let output = scratch.run("verify --data data");
    assert_eq!(output.code, Some(1));
    assert_has_all(
        output.stdout,
        &[
            "cup-c1-r1-p1-m2: the stored result",
            "cup-c1-r1-p1-m3",
            "2 of 4 matches failed",
        ],
    );

    scratch.execute_sql("PRAGMA user_version = 99");
    let before = fs::read(scratch.path("data/arena.db")).unwrap();
    for line in ["run cup.toml", "standings"] {
        scratch
            .run(&format!("{line} --data data"))
            .refuses(&["version 99", "upgrade"]);
    }
    assert!(before == fs::read(scratch.path("data/arena.db")).unwrap());
    scratch
        .run("standings --data nowhere")
        .refuses(&["not a data folder"]);
}

#[test]
fn a_full_disk_stops_the_run_and_damages_nothing() {
    let scratch = Scratch::new();
    scratch.write_cup("pairs = 20", 6);
    let script = r#"
        mkdir data
        mount -t tmpfs -o size=400k tmpfs data
        "$0" run cup.toml --data data
        echo status $?
        mount -o remount,size=50m data && "$0" verify --data data && "$0" run cup.toml --data data
    "#;
    let output = scratch
        .run_program("unshare", &["-Urm", "sh", "-c", script, BINARY])
        .ok();
    assert_has(output.stderr, "is full");
    assert_has_all(output.stdout, &["status 3", "Verified", "600 matches"]);
}

#[test]
fn concurrency_is_cut_to_the_descriptors_that_there_are() {
    let scratch = Scratch::new();
    scratch.compile_worker("teams/a");
    scratch.manifest("teams/a", "stdio", &["./worker", "0", "5"], "");
    scratch.write(
        "cup.toml",
        "concurrency = 100
pairs = 20
bots = ['teams/a']
teams.b.bot = 'teams/a'
rules.steps = 5",
    );
    let mut command = scratch.with_descriptors(256);
    let output = run(command.args(["run", "cup.toml", "--data", "data", "--json"]));
    assert_eq!(column(&output.json()["standings"], "draws"), [40, 40]);
    assert_has(output.stderr, "allows 8 matches at once, not 100");
}

/// An event of 13 teams, one of which runs in the sandbox.
fn long_event(format: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.compile_worker("teams/idle");
    scratch.manifest("teams/idle", "stdio", &["./worker"], "");
    let settings = format!("format = '{format}'\npairs = 25\nbots = ['teams/*']");
    scratch.write_cup(&settings, 12);
    scratch
}

fn assert_survives_50_kills(format: &str) {
    let undisturbed = long_event(format);
    let began = Instant::now();
    undisturbed.data("run cup.toml");
    let mut longest_life = began.elapsed() / 25;
    let expected = undisturbed.event_results("data");

    let killed = long_event(format);
    let mut random = Random::new(1, format);
    let mut kills = 0;
    while kills < 50 {
        let running = killed.start("run cup.toml --data data");
        // The moment of the kill is the test's input.
        let life = longest_life.mul_f64(random.fraction());
        thread::sleep(life.max(Duration::from_millis(1)));
        running.signal("KILL");
        let output = running.finish();
        if output.code.is_none() {
            kills += 1;
        } else {
            // It got to the end first, so start again with quicker kills.
            output.ok();
            assert_eq!(killed.event_results("data"), expected);
            fs::remove_dir_all(killed.path("data")).unwrap();
            longest_life /= 2;
        }
    }
    killed.data("run cup.toml");
    assert!(killed.event_results("data") == expected);
    killed.run("verify --data data").ok();
}

#[test]
fn a_swiss_event_killed_50_times_ends_as_one_left_alone() {
    assert_survives_50_kills("swiss");
}

#[test]
fn a_double_knockout_killed_50_times_ends_as_one_left_alone() {
    assert_survives_50_kills("double-knockout");
}
