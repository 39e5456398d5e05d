//! Spectators, slow builds and a rush of uploads keep nobody out, and cost no bot anything.

use std::io::Write;
use std::net::TcpStream;
use std::thread;

use serde_json::{Value, json};

use crate::support::{Daemon, Scratch, assert_has, assert_has_all, column, run, wait_until};

const UPLOADS: &str = "secret = 'never to be shown, ever'\npairs = 1\nrules.steps = 5\n[uploads]";
const BOT: &str = "import sys
for line in sys.stdin:
    print('ready' if '\"start\"' in line else 'wait', flush=True)";

/// Puts `teams` on the roster, and returns their tokens.
fn enrol(scratch: &Scratch, teams: &[&str]) -> Vec<String> {
    scratch.write("roster.csv", format!("id\n{}", teams.join("\n")));
    let roster = scratch.data("teams import roster.csv");
    let tokens = column(&roster, "token");
    tokens
        .iter()
        .map(|token| token.as_str().unwrap().into())
        .collect()
}

/// A tar file of a bot whose build runs `script`.
fn archive_with_build(scratch: &Scratch, script: &str) -> Vec<u8> {
    scratch.write("sent/bot.py", BOT);
    let build = format!("build = {}", json!(["sh", "-c", script]));
    scratch.manifest("sent", "stdio", &["python3", "bot.py"], &build);
    scratch.run_program("tar", &["cf", "sent.tar", "sent"]).ok();
    std::fs::read(scratch.path("sent.tar")).unwrap()
}

fn uploads_of(daemon: &Daemon, token: &str) -> Value {
    daemon
        .get_with_token("/api/events/cup/uploads", token)
        .json()
}

/// Opens event streams, of which every third never even sends its request.
fn idle_spectators(daemon: &Daemon, count: usize) -> Vec<TcpStream> {
    let mut streams = Vec::new();
    for number in 0..count {
        let mut stream = daemon.connect();
        if number % 3 != 0 {
            stream
                .write_all(b"GET /api/stream HTTP/1.1\r\nHost: a\r\n\r\n")
                .unwrap();
        }
        streams.push(stream);
    }
    streams
}

fn assert_no_faults_with_descriptors(limit: u32) {
    let scratch = Scratch::new();
    scratch.example_bot("python-files", "teams/files");
    scratch.example_bot("python-stdio", "teams/stdio");
    scratch.example_bot("c-library", "teams/library");
    let tokens = enrol(&scratch, &["late"]);
    let rules = "rules = { steps = 20, move_time = '20s', order = 'rotate' }";
    let events = ["one", "two", "three"];
    for event in events {
        let text = format!("bots = ['teams/*']\npairs = 1\nconcurrency = 8\nhold = true\n{rules}");
        scratch.write(&format!("{event}.toml"), text);
    }
    scratch.append(
        "one.toml",
        "\nsecret = 'never to be shown, ever'\n[uploads]",
    );
    let command = scratch.with_descriptors(limit);
    let daemon = Daemon::start_as(&scratch, command, "one.toml two.toml three.toml");
    scratch.run("rule start --data data --event one").ok();

    let _spectators = idle_spectators(&daemon, 300);
    for event in events {
        for _round in 0..3 {
            let release = format!("rule release --data data --event {event}");
            wait_until("a round to be held", || {
                scratch.run(&release).code == Some(0)
            });
        }
    }
    let upload = daemon.upload("one", "bot.py", &tokens[0], BOT.as_bytes());
    assert_eq!(upload.status, 200, "{}", upload.body);
    for event in events {
        let route = format!("/api/events/{event}/matches");
        wait_until("every match", || {
            daemon.get(&route).json().as_array().unwrap().len() == 6
        });
        for played in daemon.get(&route).json().as_array().unwrap() {
            for player in played["players"].as_array().unwrap() {
                assert_eq!(player["status"], "finished", "{played}");
                assert_eq!(player["faults"]["timeout"], 0, "{played}");
            }
        }
    }
    let log = scratch.read("daemon.log");
    assert!(
        !log.contains("Too many open files") && !log.contains("ERROR"),
        "{log}"
    );
}

#[test]
fn three_events_an_upload_and_300_spectators_share_64_descriptors() {
    assert_no_faults_with_descriptors(64);
}

#[test]
fn three_events_an_upload_and_300_spectators_share_more_descriptors() {
    for limit in [200, 512, 1024] {
        assert_no_faults_with_descriptors(limit);
    }
}

/// Has four teams upload a bot whose build hangs in one of the `scripts`, and then a good one.
fn assert_hung_builds_keep_nobody_out(descriptors: u32, scripts: [&str; 4]) {
    let scratch = Scratch::new();
    let teams = ["a", "b", "c", "d", "good"];
    let tokens = enrol(&scratch, &teams);
    scratch.write("cup.toml", UPLOADS);
    let daemon = Daemon::start_as(&scratch, scratch.with_descriptors(descriptors), "cup.toml");
    let marker = scratch.marker();
    let mut waiting = Vec::new();
    for ((team, token), script) in teams.iter().zip(&tokens).zip(scripts) {
        let archive = archive_with_build(&scratch, &format!("{script}; : {marker}"));
        waiting.push(daemon.begin_upload("cup", "bot.tar", token, &archive));
        wait_until("its build to start", || {
            scratch
                .read("daemon.log")
                .contains(&format!("building {team}"))
        });
    }
    let archive = archive_with_build(&scratch, "true");
    let upload = daemon.upload("cup", "bot.tar", &tokens[4], &archive).json();
    assert_eq!(upload["accepted"], true, "{upload}");
    for token in &tokens[..4] {
        assert_eq!(column(&uploads_of(&daemon, token), "checking"), [true]);
    }
    daemon.stop();
    scratch.assert_no_processes();
}

#[test]
fn hung_builds_keep_no_other_team_from_its_report() {
    let idle = "sleep 1000";
    let endless = "while :; do sleep 0.01; done";
    assert_hung_builds_keep_nobody_out(1024, [idle, idle, endless, endless]);
}

#[test]
fn hung_builds_give_way_when_descriptors_are_short() {
    let idle = "sleep 1000";
    let polling = "while :; do sleep 2; done";
    assert_hung_builds_keep_nobody_out(64, [idle, idle, polling, polling]);
}

/// Leaves a data folder with an upload of `team`'s that a killed daemon was checking. Its build
/// waits for the file `gate/open`. Returns the team's token, and the upload as it was listed.
fn kill_during_check(scratch: &Scratch) -> (String, Value) {
    let token = enrol(scratch, &["team"]).remove(0);
    scratch.write("gate/closed", "");
    scratch.write(
        "cup.toml",
        format!("bots = ['house:random']\nrules.readable = 'gate'\n{UPLOADS}"),
    );
    let script = format!(
        "until [ -e {:?} ]; do sleep 0.05; done",
        scratch.path("gate/open")
    );
    let archive = archive_with_build(scratch, &script);
    let daemon = Daemon::start(scratch, "cup.toml");
    let _waiting = daemon.begin_upload("cup", "bot.tar", &token, &archive);
    daemon.wait_for_message("building team");
    let listed = uploads_of(&daemon, &token)[0].take();
    drop(daemon);

    // The deadline passes while the daemon is down.
    let deadline = jiff::Timestamp::now();
    scratch.append("cup.toml", &format!("\ndeadline = '{deadline}'"));
    (token, listed)
}

#[test]
fn an_upload_that_met_the_deadline_survives_a_restart_and_the_cup_waits_for_it() {
    let scratch = Scratch::new();
    let (token, before) = kill_during_check(&scratch);
    let daemon = Daemon::start(&scratch, "cup.toml");
    daemon.wait_for_message("building team");
    assert_eq!(uploads_of(&daemon, &token), json!([before]));
    assert_eq!(daemon.get("/api/events/cup").json()["cycles"], 0);

    scratch.write("gate/open", "");
    daemon.wait_for_cycle(1);
    let after = &uploads_of(&daemon, &token)[0];
    assert_eq!(
        (&after["at"], &after["accepted"]),
        (&before["at"], &json!(true))
    );
    assert_eq!(scratch.matches("--team team").len(), 2);
    assert_eq!(
        std::fs::read_dir(scratch.path("data/uploads"))
            .unwrap()
            .count(),
        0
    );
}

#[test]
fn run_checks_the_uploads_that_a_daemon_left() {
    let scratch = Scratch::new();
    kill_during_check(&scratch);
    scratch.write("gate/open", "");
    scratch.data("run cup.toml");
    assert_eq!(scratch.matches("--team team").len(), 2);
}

#[test]
fn every_team_in_a_rush_gets_its_report_and_rehearse_tries_them() {
    let scratch = Scratch::new();
    let teams: Vec<String> = (1..=12).map(|number| format!("team-{number}")).collect();
    let tokens = enrol(
        &scratch,
        &teams.iter().map(String::as_str).collect::<Vec<_>>(),
    );
    scratch.write("cup.toml", UPLOADS);
    let daemon = Daemon::start_as(&scratch, scratch.with_descriptors(128), "cup.toml");
    let _spectators = idle_spectators(&daemon, 100);
    thread::scope(|scope| {
        for token in &tokens {
            let daemon = &daemon;
            scope.spawn(move || {
                let upload = daemon.upload("cup", "bot.py", token, BOT.as_bytes());
                assert_eq!(upload.status, 200, "{}", upload.body);
            });
        }
    });
    let rehearsal = scratch.data("rehearse cup.toml");
    assert_eq!(column(&rehearsal["bots"], "id"), teams);
    assert_has(scratch.run("rehearse cup.toml").stderr, "--data");
}

#[test]
fn rehearse_gives_the_verdict_of_check_and_says_how_to_turn_protections_on() {
    let scratch = Scratch::new();
    // It never forfeits, but none of its answers is an action.
    scratch.scripted_bot("teams/shouter", "reply = 'NORTH!'");
    scratch.write("cup.toml", "bots = ['teams/*', 'house:random']");
    let check = scratch.run("check teams/shouter --json");
    assert_eq!(check.code, Some(1));
    let check: Value = serde_json::from_str(&check.stdout).unwrap();

    let mut command = scratch.where_namespaces_are_refused();
    let output = run(command.args(["rehearse", "cup.toml"]));
    assert_eq!(output.code, Some(1), "{}", output.stderr);
    let problem = check["findings"][0]["problem"].as_str().unwrap();
    let remedies = [
        "Missing: namespaces",
        "sudo sysctl -w ",
        "Missing: cgroup",
        "unset MAZEARENA_WITHOUT",
    ];
    assert_has(&output.stdout, problem);
    assert_has_all(&output.stdout, &remedies);
}
