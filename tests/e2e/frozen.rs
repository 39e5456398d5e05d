//! What earlier releases wrote, and what was written for them, still works. Nothing under
//! `tests/frozen` may change.

use std::fs;

use mazearena_protocol::{Handler, Session};
use serde_json::Value;

use crate::support::{Daemon, EASY_TIER, Scratch, assert_has, column, marks_of, project};

#[rustfmt::skip]
#[path = "../frozen/1/sdk_bot.rs"]
mod sdk_bot;

fn release(number: u32) -> Scratch {
    let scratch = Scratch::new();
    let frozen = project(&format!("tests/frozen/{number}/."));
    scratch
        .run_program("cp", &["-r", frozen.to_str().unwrap(), "."])
        .ok();
    // A folder that was saved after an upload would play in its place.
    let backdate = [".", "-exec", "touch", "-d", "2020-01-01", "{}", "+"];
    scratch.run_program("find", &backdate).ok();
    scratch
}

/// Fields may be added, but all that was there must stay as it was.
#[track_caller]
fn assert_keeps(now: &Value, then: &Value, place: &str) {
    match (now, then) {
        (Value::Object(_), Value::Object(then)) => {
            for (key, then) in then.iter() {
                assert_keeps(now.get(key).expect(key), then, &format!("{place}.{key}"))
            }
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            for (now, then) in now.iter().zip(then) {
                assert_keeps(now, then, &format!("{place}[]"));
            }
        }
        _ => assert_eq!(now, then, "{place}"),
    }
}

fn assert_prints_what_it_did(scratch: &Scratch) {
    let printed: Value = serde_json::from_str(&scratch.read("printed.json")).unwrap();
    assert!(printed.as_object().unwrap().len() > 10);
    for (line, then) in printed.as_object().unwrap() {
        assert_keeps(&scratch.run(line).json(), then, line);
    }
    scratch.run("verify --data data").ok();
}

#[test]
fn every_command_still_prints_what_it_did() {
    let scratch = release(1);
    assert_prints_what_it_did(&scratch);
    for log in fs::read_dir(scratch.path("logs")).unwrap() {
        let line = format!("replay {} --verify", log.unwrap().path().display());
        assert_has(scratch.run(&line).ok().stdout, "Verified");
    }
}

#[test]
fn the_data_folder_is_still_served_and_played_on() {
    let scratch = release(1);
    let daemon = Daemon::start(&scratch, "league.toml final.toml");
    let token = scratch.read("token-of-ada");
    let own = |route: &str| daemon.get_with_token(route, &token).json();
    assert_eq!(
        column(&own("/api/events/league/uploads"), "accepted"),
        [false, true]
    );
    assert_eq!(own("/api/matches/practice-1")["steps"], 20);
    // The audience has seen one match of the final, whose second round is still held.
    assert_eq!(
        daemon.get("/api/events/final/standings").json()["matches"],
        1
    );
    scratch.run("rule release --data data --event final").ok();
    daemon.wait_for_cycle(1);
    scratch.run("rule start --data data --event league").ok();
    daemon.wait_for_cycle(2);
    let played = scratch.data("standings --event league")["standings"].clone();
    assert!(column(&played, "id").contains(&"ada".into()), "{played}");
    assert!(
        column(&played, "forfeits")
            .iter()
            .all(|forfeits| forfeits == 0),
        "{played}"
    );
    scratch.run("verify --data data").ok();
}

#[test]
fn the_data_folder_can_be_backed_up_graded_archived_and_forgotten_from() {
    let scratch = release(1);
    let before = fs::read(scratch.path("data/arena.db")).unwrap();
    scratch.run("backup copy --data data").ok();
    assert!(before == fs::read(scratch.path("data/arena.db")).unwrap());
    let results = |data: &str| {
        let line = format!("matches --all --event league --json --data {data}");
        scratch.run(&line).json()
    };
    assert_eq!(results("copy"), results("data"));

    scratch.append(
        "league.toml",
        "\n[grading]\nmax_pairs = 1\nrank.marks = [10, 0]\n",
    );
    scratch.append("league.toml", EASY_TIER);
    let sheet = scratch.data("grade league.toml");
    let ada = marks_of(&sheet, "ada");
    assert_eq!(
        (&ada["status"], &ada["tiers"][0]["forfeits"]),
        (&"graded".into(), &0.into())
    );
    scratch
        .run("archive site --data data --event league --anonymous")
        .ok();
    scratch.run("teams forget ada --data data").ok();
    scratch.run("verify --data data").ok();
}

#[test]
fn rulings_that_the_release_made_can_be_undone() {
    let scratch = release(1);
    // This is how it stored a match that a changed result had made void.
    let make_stale = "import sqlite3
with sqlite3.connect('data/arena.db') as database:
    database.execute('UPDATE matches SET vacated = 1, void = ? WHERE event = ? AND pairing = 2',
                     ['a result that led to it has changed', 'final'])";
    scratch.run_program("python3", &["-c", make_stale]).ok();
    assert_eq!(scratch.matches("--event final").len(), 2);
    for ruling in [
        "unvoid league-c1-r1-p1-m1",
        "unvoid league-c1-r2-p1-m2",
        "disqualify stdio --event final",
        "reinstate stdio --event final",
    ] {
        let line = format!("rule {ruling} --data data --reason x");
        scratch.run(&line).ok();
    }
    let league = scratch.matches("--event league");
    assert_eq!(league.len(), 8);
    assert_eq!(league[0]["id"], "league-c1-r1-p1-m1");
    assert_eq!(scratch.matches("--event final").len(), 4);
}

#[test]
fn a_bot_of_each_protocol_still_plays() {
    let scratch = release(1);
    for (bot, game) in [
        ("files", "maze"),
        ("stdio", "maze"),
        ("library", "maze"),
        ("http", "maze"),
        ("robot", "brains"),
        ("once", "castle"),
    ] {
        let player = scratch
            .run(&format!(
                "match bots/{bot} --game {game} --seed 1 --steps 100 --json"
            ))
            .finisher();
        assert!(player["score"].as_i64() > Some(0), "{player}");
        assert_eq!(player["faults"]["invalid_action"], 0, "{player}");
    }
    let mut session = Session::<sdk_bot::Frozen>::default();
    let mut replies = Vec::new();
    for message in scratch.read("messages.jsonl").lines() {
        session.handle(message.as_bytes(), &mut replies).unwrap();
    }
    assert_eq!(replies, b"readyleftwait");
}

#[test]
fn the_second_releases_results_marks_and_logs_are_still_read() {
    let scratch = release(2);
    assert_prints_what_it_did(&scratch);
    for log in ["stalls.jsonl", "reversi.jsonl.zst --game games/reversi"] {
        let line = format!("replay logs/{log} --verify");
        assert_has(scratch.run(&line).ok().stdout, "Verified");
    }
    scratch
        .run("appeal ada --data data --event class -o again.zip")
        .ok();
    scratch.run("verify again.zip").ok();
}

#[test]
fn the_second_releases_class_goes_on_from_where_it_was() {
    let scratch = release(2);
    let daemon = Daemon::start(&scratch, "class.toml race.toml");
    let token = scratch.read("token-of-ada");
    let own = |route: &str| daemon.get_with_token(route, &token).json();
    assert_eq!(
        column(&own("/api/events/class/uploads"), "accepted"),
        [true, true]
    );
    assert_eq!(own("/api/events/class/hand-in")["upload"], 1);
    assert_eq!(
        own("/api/events/class/practice").as_array().unwrap().len(),
        2
    );
    assert_has(own("/api/matches/practice-1/prints").to_string(), "coin [");
    assert_has(own("/api/events/class/marks").to_string(), "\"marks\":90");

    scratch.run("rule start --data data --event race").ok();
    daemon.wait_for_cycle(2);
    let standings = scratch.data("standings --event race")["standings"].clone();
    assert_eq!(column(&standings, "forfeits"), [0, 0, 0, 0]);
    scratch.run("verify --data data").ok();
}

#[test]
fn the_second_releases_adopted_folders_are_still_known() {
    let scratch = release(2);
    // Only the record says that this file is the organiser's edit, which a new download must keep.
    scratch.run_program("cp", &["-r", "teams", "download"]).ok();
    scratch.append("teams/ada/bot.py", "# Mended by the organiser.\n");
    let adopted = scratch.run("adopt download --roster roster.csv --into teams --json");
    assert_eq!(
        column(&adopted.json()["teams"], "status"),
        ["plays", "plays", "missing"]
    );
    assert_has(scratch.read("teams/ada/bot.py"), "Mended by the organiser");
}
