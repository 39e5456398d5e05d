//! A team's fault stays with the team, and the host's is never a team's result.

use std::fs;

use serde_json::{Value, json};

use crate::support::{
    BINARY, Output, Scratch, assert_has, assert_has_all, column, run, wait_until,
};

const EVENT: &str = "bots = ['teams/*', 'house:random']\npairs = 1\n\
                     rules.steps = 3\nrules.move_time = '60s'\n";

/// Why `team` forfeited each of its stored matches, or null where it did not.
fn reasons(scratch: &Scratch, team: &str) -> Vec<Value> {
    let matches = scratch.matches(&format!("--all --team {team}"));
    let players = matches
        .iter()
        .flat_map(|played| played["players"].as_array().unwrap());
    let own = players.filter(|player| player["id"] == team);
    own.map(|player| player["reason"].clone()).collect()
}

fn bot_with_build(scratch: &Scratch, team: &str, script: &str) {
    let folder = format!("teams/{team}");
    scratch.scripted_bot(&folder, "");
    let build = format!("build = {}", json!(["sh", "-c", script]));
    scratch.append(&format!("{folder}/bot.toml"), &build);
}

#[test]
fn each_careless_team_is_told_the_cause_and_the_fix() {
    let scratch = Scratch::new();
    let long_name = format!("[files]\nactions = '{}'", "a".repeat(300));
    scratch.manifest("teams/long", "files", &["true"], &long_name);
    scratch.write(&format!("teams/deep/{}bot.py", "d/".repeat(150)), "");
    scratch.run_program("mkfifo", &["teams/pipe.py"]).ok();
    bot_with_build(&scratch, "locked", "mkdir x && chmod 0 x");
    bot_with_build(
        &scratch,
        "read-only",
        "mkdir x && touch x/y && chmod 0 x/y && chmod 500 x .",
    );
    bot_with_build(
        &scratch,
        "burrow",
        "mkdir -p $(yes d | head -200 | tr '\\n' /)",
    );
    scratch.write("cup.toml", format!("format = 'time-trial'\n{EVENT}"));

    let output = run(scratch
        .as_ordinary_user()
        .args(["run", "cup.toml", "--data", "data"]))
    .ok();
    for (team, parts) in [
        ("long", ["`actions` is too long", "at most 255 bytes"]),
        ("deep", ["over 100 levels", "shorten it"]),
        ("pipe", ["not a regular file", "put the file itself there"]),
        ("locked", ["unreadable", "leave folders readable"]),
        ("burrow", ["over 100 levels", "shorten it"]),
    ] {
        let warning = format!("{team} will forfeit");
        let line = output.stderr.lines().find(|line| line.contains(&warning));
        assert_has_all(line.expect(&output.stderr), &parts);
        assert_has_all(reasons(&scratch, team)[0].as_str().unwrap(), &parts);
    }
    assert_eq!(reasons(&scratch, "read-only"), [Value::Null]);
}

#[test]
fn a_bot_that_kills_itself_or_claims_a_full_disk_gets_no_second_try() {
    for without in ["", "namespaces,cgroups"] {
        let scratch = Scratch::without(without);
        scratch.scripted_bot("teams/killer", "os.kill(os.getpid(), 9)");
        scratch.scripted_bot("teams/feigner", "os._exit(137)");
        bot_with_build(&scratch, "liar", "echo 'No space left on device'; exit 28");
        scratch.write("cup.toml", format!("format = 'time-trial'\n{EVENT}"));
        let output = scratch.run("run cup.toml --data data").ok();
        assert!(!output.stderr.contains("again"), "{}", output.stderr);
        for team in ["killer", "feigner", "liar"] {
            assert!(reasons(&scratch, team)[0].is_string(), "{team}");
        }
    }
}

#[test]
fn a_hung_build_keeps_only_its_own_teams_matches_waiting() {
    let scratch = Scratch::new();
    for team in ["a", "b", "c"] {
        bot_with_build(&scratch, team, &format!("sleep 1000 # {team}"));
    }
    bot_with_build(&scratch, "good", "true");
    scratch.write("cup.toml", EVENT);
    let running = scratch.start("run cup.toml --data data");
    wait_until("the good team's matches", || {
        let listed = scratch.run("matches --data data --json");
        listed.code == Some(0) && listed.json().as_array().unwrap().len() >= 2
    });
    running.signal("TERM");
    assert_eq!(running.finish().code, Some(130));
    assert_eq!(scratch.matches("--all").len(), 2);
    assert_eq!(reasons(&scratch, "good"), [Value::Null, Value::Null]);
}

/// Plays a cup on a disk of `size`, with a filler of `filler` bytes, and again without the filler.
fn run_on_small_disk(scratch: &Scratch, size: &str, filler: u64) -> Output {
    scratch.write("cup.toml", EVENT);
    let script = format!(
        "mkdir data && mount -t tmpfs -o size={size} none data
        head -c {filler} /dev/zero > data/filler
        \"$0\" run cup.toml --data data >&2; echo \"status $?\" >&2
        rm data/filler
        \"$0\" run cup.toml --data data --json"
    );
    scratch.run_program("unshare", &["-Urm", "sh", "-c", &script, BINARY])
}

#[test]
fn a_build_that_the_disk_spoils_is_made_again_whether_it_fails_or_not() {
    for script in [
        // Like a linker, it removes what it could not finish.
        "head -c 6000000 /dev/zero > out || { rm out; exit 1; }",
        "head -c 3000000 /dev/zero > part; cp part out; rm part",
    ] {
        let scratch = Scratch::new();
        bot_with_build(&scratch, "a", script);
        let output = run_on_small_disk(&scratch, "24m", 20_000_000);
        assert_has_all(
            &output.stderr,
            &["can't build a", "the disk is full", "status 3"],
        );
        assert_eq!(column(&output.json()["standings"], "forfeits"), [0, 0]);
    }
}

#[test]
fn a_build_that_would_fill_the_disk_is_stopped_and_only_its_team_forfeits() {
    for (size, script, cause) in [
        ("400m", "cat /dev/zero > out; true", "disk"),
        ("24m", "cat /dev/zero > out; true", "filled the host's disk"),
        (
            "24m",
            "cat /dev/zero > out; sleep 1000",
            "filled the host's disk",
        ),
    ] {
        let scratch = Scratch::new();
        bot_with_build(&scratch, "a", script);
        let output = run_on_small_disk(&scratch, size, 0);
        assert_has_all(&output.stderr, &["a will forfeit", cause, "status 0"]);
        assert_eq!(column(&output.json()["standings"], "forfeits"), [0, 2]);
    }
}

#[test]
fn a_stray_copy_of_a_teams_bot_is_left_out() {
    let scratch = Scratch::new();
    scratch.scripted_bot("teams/a", "");
    scratch.write("teams/a.py", "raise KeyError");
    scratch.write("cup.toml", EVENT);
    let output = scratch.run("run cup.toml --data data").ok();
    assert_has(output.stderr, "a.py is left out");
    assert_eq!(reasons(&scratch, "a"), [Value::Null, Value::Null]);
}

#[test]
fn a_build_that_a_power_cut_emptied_is_made_again_and_a_half_made_snapshot_goes() {
    let scratch = Scratch::new();
    scratch.copy("tests/bots/worker.c", "teams/a/worker.c");
    let build = "build = ['cc', '-pthread', '-o', 'worker', 'worker.c']";
    scratch.manifest("teams/a", "stdio", &["./worker"], build);
    scratch.write("cup.toml", EVENT);
    scratch.data("run cup.toml");
    let builds = fs::read_dir(scratch.path("data/builds")).unwrap().flatten();
    let built = builds
        .map(|entry| entry.path())
        .find(|path| path.is_dir())
        .unwrap();
    fs::write(built.join("worker"), "").unwrap();
    scratch.write("data/bots/.draft-killed/bot.py", "");

    let standings = scratch.data("run cup.toml --new-cycle");
    assert_eq!(standings["matches"], 4);
    assert_eq!(column(&standings["standings"], "forfeits"), [0, 0]);
    assert!(!scratch.path("data/bots/.draft-killed").exists());
}

#[test]
fn running_out_of_descriptors_in_a_match_costs_a_file_bot_nothing() {
    let scratch = Scratch::new();
    scratch.example_bot("python-files", "teams/a");
    let event = "bots = ['teams/*', 'house:random']\npairs = 1\nconcurrency = 1\n\
                 rules = { steps = 100000, move_time = '20s', max_missed = 1, order = 'rotate' }";
    scratch.write("cup.toml", event);
    let marker = scratch.marker();
    let command = [
        "python3",
        "-X",
        &marker,
        "bot.py",
        "-i",
        "{metadata}",
        "-o",
        "{actions}",
    ];
    scratch.manifest("teams/a", "files", &command, "");

    let running = scratch.start("run cup.toml --data data");
    wait_until("the bot to start", || !scratch.processes().is_empty());
    let process = running.id().to_string();
    scratch
        .run_program("prlimit", &["--pid", &process, "--nofile=3"])
        .ok();
    let output = running.finish();
    assert_eq!(output.code, Some(3), "{}", output.stderr);
    assert_has(output.stderr, "Too many open files");
    assert!(reasons(&scratch, "a").iter().all(Value::is_null));
}
