//! The rules, the example and the starters that an event gives its students.

use serde_json::{Value, json};

use crate::support::{
    BINARY, Daemon, SECRET, Scratch, assert_has, assert_lacks, column, wait_until, zipped,
};

fn exchange(learning: &Value) -> Vec<Value> {
    let lines = column(&learning["exchange"], "text").into_iter();
    lines
        .map(|line| serde_json::from_str(line.as_str().unwrap()).unwrap_or(line))
        .collect()
}

#[test]
fn the_lesson_follows_its_event_and_tells_no_secret() {
    let scratch = Scratch::new();
    let rules = "[rules]\nmove_time = '250ms'\ncollision = 'block'\nsteps = 12\nreadable = '.'";
    let event = format!("{SECRET}\nmaps = ['battle.txt']\n{rules}\n[uploads]");
    scratch.write("cup.toml", event);
    let daemon = Daemon::start(&scratch, "cup.toml");
    let answer = daemon.get("/api/events/cup/learn");
    assert_has(&answer.body, "The first bot to reach the coin scores 1.");
    assert_lacks(
        &answer.body,
        scratch.path("").to_str().unwrap().trim_end_matches('/'),
    );
    assert_lacks(&answer.body, "unguessed");

    let learning = answer.json();
    let limits = learning["limits"].as_array().unwrap();
    let limit = |name: &str| limits.iter().find(|limit| limit["name"] == name).unwrap();
    assert_eq!(limit("move_time")["value"], "250ms");
    assert_has(
        limit("collision")["meaning"].to_string(),
        "moves onto a rival",
    );
    let lines = exchange(&learning);
    assert_eq!(lines[0]["setup"]["collision"], "block");
    assert_eq!(lines[0]["setup"]["width"], 21);
    assert_eq!(
        (&lines[1], &lines[2]["time_ms"]),
        (&json!("ready"), &json!(250))
    );
    assert_eq!(lines[6]["type"], "end");
    let frames = daemon.get("/api/events/cup/learn/frames").json();
    assert_eq!(frames[1]["actions"][0], lines[3]);
    assert_eq!(frames.as_array().unwrap().len(), 13);

    scratch.replace_in("cup.toml", "steps = 12", "steps = 15");
    wait_until("the example to follow the file", || {
        daemon.get("/api/events/cup/learn").json()["example"]["steps"] == 15
    });
    assert_eq!(daemon.get("/api/events/other/learn").status, 404);
}

#[test]
fn a_downloaded_starter_is_accepted_as_it_is_in_any_game() {
    let scratch = Scratch::new();
    scratch.count_game(&[(
        "actions(self, seat):\n        return [\"1\", \"2\"]",
        "is_legal(self, seat, action):\n        return action in ('1', '2')\n\n    \
         def default_action(self, seat):\n        return '2'",
    )]);
    scratch.write("judged.py", scratch.read("count.py"));
    scratch.count_game(&[]);
    let events = [
        ("maze", "'maze'"),
        ("castle", "'castle'\nformat = 'time-trial'"),
        ("count", "'count.py'"),
        ("judged", "'judged.py'"),
    ];
    for (id, game) in events {
        let event = format!("{SECRET}\ngame = {game}\n[uploads]");
        scratch.write(&format!("{id}.toml"), event);
    }
    let tokens = scratch.enrol("id\nada\n");
    let daemon = Daemon::start(&scratch, "maze.toml castle.toml count.toml judged.toml");
    for (id, _) in events {
        let starter = daemon.download(&format!("/api/events/{id}/starter?lang=python"));
        let upload = daemon.upload(id, "bot.zip", &tokens[0], &starter).json();
        assert_eq!(upload["report"]["findings"], json!([]), "{id}");
        assert_eq!(upload["accepted"], true);
    }

    let learning = daemon.get("/api/events/judged/learn").json();
    assert_has(learning["rules"].to_string(), "A game for tests.");
    assert_lacks(learning["exchange"].to_string(), "default_action");
}

#[test]
fn only_languages_that_the_host_can_run_are_offered() {
    let scratch = Scratch::new();
    scratch.write("cup.toml", format!("{SECRET}\n[uploads]"));
    for tool in ["python3", "cc", "java", "cargo"] {
        let path = scratch.path("tools").join(tool);
        std::fs::create_dir_all(scratch.path("tools")).unwrap();
        std::os::unix::fs::symlink("/bin/true", path).unwrap();
    }
    let mut command = scratch.command_for(BINARY);
    command.env("PATH", scratch.path("tools"));
    // Cargo alone is no use, without the starter's crates.
    command.env("CARGO_HOME", scratch.path("tools"));
    let daemon = Daemon::start_as(&scratch, command, "cup.toml");
    let learning = daemon.get("/api/events/cup/learn").json();
    assert_eq!(learning["languages"], json!(["python", "c"]));
    let refusal = daemon.get("/api/events/cup/starter?lang=java");
    assert_eq!(refusal.status, 400);
    assert_has(refusal.body, "python");
}

#[test]
fn no_report_on_the_site_names_a_command_or_a_page_of_the_manual() {
    let scratch = Scratch::new();
    scratch.write("cup.toml", format!("{SECRET}\n[uploads]"));
    let tokens = scratch.enrol("id\nada\n");
    let daemon = Daemon::start(&scratch, "cup.toml");
    let waits = "import sys\nfor line in sys.stdin:\n    \
                 print('ready' if '\"start\"' in line else 'wait', flush=True)";
    for (source, code) in [
        (waits, "no-score"),
        ("import os\nos.abort()", "crash"),
        ("import not_a_module", "missing-module"),
    ] {
        let manifest = b"transport = 'stdio'\ncommand = ['python3', 'bot.py']";
        let files = [("bot.py", source.as_bytes()), ("bot.toml", manifest)];
        let archive = zipped(&files);
        let report = daemon.upload("cup", "bot.zip", &tokens[0], &archive).json()["report"].take();
        assert_eq!(column(&report["findings"], "code"), [code]);
        assert_lacks(report.to_string(), "mazearena ");
        assert_lacks(report.to_string(), "docs/");
    }
}
