//! `compare` and `replay --bot`.

use serde_json::{Value, json};

use crate::support::{Scratch, assert_has, assert_has_all};

const QUICK: &str = "--seed 1 --steps 100 --set order=rotate --json";

#[test]
fn equal_bots_score_a_half_and_the_two_sides_of_a_comparison_agree() {
    let scratch = Scratch::new();
    let compare = |bots: &str| {
        scratch
            .run(&format!("compare {bots} --pairs 20 {QUICK}"))
            .json()
    };
    let even = compare("house:shortest house:shortest");
    assert_eq!(even["matches"], 40);
    assert_eq!(even["score"], json!(0.5));
    assert_eq!(even["elo"], json!(0.0));
    let ahead = compare("house:shortest house:sloppy");
    let behind = compare("house:shortest house:random --concurrency 1");
    let number = |result: &Value, key: &str| result[key].as_f64().unwrap();
    assert!(0.0 < number(&ahead, "elo_low"), "{ahead} {behind}");
    assert!(
        number(&ahead, "elo") < number(&behind, "elo"),
        "{ahead} {behind}"
    );
    assert_eq!(
        number(&compare("house:sloppy house:shortest"), "score") < 0.5,
        number(&ahead, "score") > 0.5
    );
    let solo = compare("house:random house:shortest --game castle");
    assert_eq!(number(&solo, "score"), 0.0, "{solo}");
    assert!(number(&solo, "elo_high") < 0.0, "{solo}");
}

#[test]
fn the_worst_seeds_are_ready_to_replay() {
    let scratch = Scratch::new();
    let line = format!("compare house:sloppy house:shortest --pairs 10 {QUICK}");
    let comparison = scratch.run(&line).json();
    let worst = &comparison["worst"][0];
    let mut total_score = 0;
    for (seat, log) in worst["logs"].as_array().unwrap().iter().enumerate() {
        let log = log.as_str().unwrap();
        let result = scratch.run(&format!("replay {log} --json")).json();
        let player = &result["players"][seat];
        assert_eq!(result["seed"], worst["seed"]);
        assert_eq!(player["id"], "house:sloppy");
        total_score += player["score"].as_i64().unwrap();
    }
    assert_eq!(worst["scores"][0], total_score);
    assert_eq!(worst["points"], 0.0);
}

#[test]
fn sprt_stops_as_soon_as_it_can() {
    let scratch = Scratch::new();
    for (rival, decision) in [("random", "better"), ("shortest", "not-better")] {
        let result = scratch
            .run(&format!(
                "compare house:shortest house:{rival} --sprt {QUICK}"
            ))
            .json();
        assert_eq!(result["sprt"]["decision"], decision, "{result}");
        assert!(result["matches"].as_u64().unwrap() < 130, "{result}");
    }
    scratch
        .run("compare house:shortest house:random --sprt --elo0 30")
        .refuses(&["--elo0 must be below --elo1"]);
}

#[test]
fn a_bot_that_fails_every_match_gets_its_cause_and_no_rating() {
    let scratch = Scratch::new();
    scratch.scripted_bot("broken", "1 / 0");
    scratch.write("stillborn/bot.py", "1 / 0");
    scratch.write("stillborn/bot.toml", "transport = 'stdio'\nname = 'broken'");
    for bots in [
        "broken house:random",
        "house:random broken",
        "house:random stillborn",
    ] {
        scratch
            .run(&format!("compare {bots} --pairs 1000000"))
            .refuses(&["broken failed in every match", "ZeroDivisionError"]);
    }
}

fn assert_champion_beats_shortest(collision: &str) {
    let rules = format!("--set order=rotate --set collision={collision}");
    let line = format!("compare house:champion house:shortest --pairs 100 --seed 1 {rules} --json");
    let result = Scratch::new().run(&line).json();
    assert!(result["elo_low"].as_f64().unwrap() > 0.0, "{result}");
}

#[test]
fn the_champion_beats_the_shortest_way_when_collisions_share() {
    assert_champion_beats_shortest("share");
}

#[test]
fn the_champion_beats_the_shortest_way_when_collisions_block() {
    assert_champion_beats_shortest("block");
}

#[test]
fn the_champion_beats_the_shortest_way_when_collisions_eliminate() {
    assert_champion_beats_shortest("eliminate");
}

#[test]
fn the_champion_holds_a_corridor_while_it_leads() {
    let scratch = Scratch::new();
    scratch.write("battle.txt", "***********\n*B Ao     *\n***********");
    let result = scratch
        .play("house:champion house:shortest --set collision=block --set order=rotate")
        .json();
    assert_eq!(result["players"][0]["rank"], 1, "{result}");
    assert!(
        scratch.actions()[400..]
            .iter()
            .all(|actions| actions[0] == "wait"),
        "{result}"
    );
}

#[test]
fn a_recorded_match_is_fed_to_a_new_build_up_to_its_first_different_action() {
    let scratch = Scratch::new();
    for (transport, seat) in [("stdio", 1), ("files", 0), ("http", 1)] {
        scratch
            .run(&format!("new {transport} --transport {transport}"))
            .ok();
        let mut bots = vec!["house:sloppy"];
        bots.insert(seat, transport);
        scratch.play(&format!("{} --steps 30", bots.join(" ")));
        let line = format!("replay log.jsonl --bot {transport} --seat {seat}");
        assert_has(scratch.run(&line).ok().stdout, "in all 30 steps");

        let change = "    choose.calls = getattr(choose, 'calls', 0) + 1
    if choose.calls == 7:
        print('seven', file=__import__('sys').stderr)
        return 'wait'
    floor =";
        scratch.replace_in(&format!("{transport}/bot.py"), "    floor =", change);
        let output = scratch.run(&line);
        assert_eq!(output.code, Some(1));
        let recorded = format!("Recorded: {}", scratch.actions()[6][seat].as_str().unwrap());
        assert_has_all(
            &output.stdout,
            &[
                "up to step 7",
                "*********",
                &recorded,
                "Now:      wait",
                "| seven",
            ],
        );
    }
    scratch
        .run("replay log.jsonl --bot stdio --seat 2")
        .refuses(&["seats 0 to 1"]);
}

#[test]
fn a_debugger_gets_no_clock_and_no_sandbox_but_a_log_can_not_ask_for_that() {
    let scratch = Scratch::new();
    scratch.scripted_bot("idle", "");
    scratch.play("idle --steps 3 --move-time 200ms --set sandbox=off");
    scratch.scripted_bot(
        "paused",
        &format!(
            "open({:?}); step == 2 and time.sleep(1); assert message['time_ms'] == 200",
            scratch.path("battle.txt")
        ),
    );
    assert_has(
        scratch.run("replay log.jsonl --bot paused").stdout,
        "PermissionError",
    );
    assert_has(
        scratch
            .run("replay log.jsonl --bot paused --set sandbox=off")
            .stdout,
        "no action in time",
    );
    assert_has(
        scratch
            .run("replay log.jsonl --bot paused --debug")
            .ok()
            .stdout,
        "in all 3 steps",
    );
}
