//! The games other than the maze, their solvers, and one-shot solvers.

use mazearena_games::GAMES;
use serde_json::json;

use crate::support::{BINARY, Scratch, assert_has, column};

const LURE: &str = "🟩❎🟩\n🐉🟫🏃\n🟩🟩🟩\n";
const CASTLE: &str = "99\r\nTrue\r\n4\r\n...X.\r\n.X...\r\npX.X@";

#[test]
fn every_game_works_in_an_event_with_sandboxed_bots_and_in_a_replay() {
    for game in GAMES {
        let scratch = Scratch::new();
        let name = game.description().name;
        scratch.scripted_bot("teams/idle", "");
        let best = mazearena_bots::HOUSE_BOTS
            .iter()
            .rfind(|bot| bot.game == name)
            .unwrap()
            .name;
        let steps = if name == "brains" { 1200 } else { 300 };
        scratch.write(
            "cup.toml",
            format!(
                "game = '{name}'
pairs = 1
bots = ['teams/*', 'house:{best}']
rules.steps = {steps}"
            ),
        );
        let rows = &scratch.data("run cup.toml")["standings"];
        assert_eq!(column(rows, "id"), [&format!("house:{best}"), "idle"]);
        assert_eq!(column(rows, "rank"), [1, 2]);
        scratch.run("verify --data data").ok();
        let matches = scratch.matches("");
        let id = matches[0]["id"].as_str().unwrap();
        let replay = scratch.run(&format!("replay {id} --data data --text")).ok();
        assert_has(replay.stdout, "Step 1\n***");
    }
}

#[test]
fn the_house_robot_clearly_outlives_an_idle_one() {
    let scratch = Scratch::new();
    for preset in ["manual", "original", "railscamp"] {
        scratch.write(
            "cup.toml",
            format!(
                "game = 'brains'
format = 'time-trial'
pairs = 5
bots = ['house:champion', 'house:idle']
rules.preset = '{preset}'"
            ),
        );
        let rows = &scratch
            .run(&format!("run cup.toml --data {preset} --json"))
            .json()["standings"];
        assert_eq!(rows[0]["id"], "house:champion", "{preset}: {rows}");
        assert!(
            rows[0]["score"].as_f64().unwrap() > 2.0 * rows[1]["score"].as_f64().unwrap(),
            "{preset}: {rows}"
        );
    }
}

#[test]
fn the_solvers_print_their_games_own_answers() {
    let scratch = Scratch::new();
    scratch.write("lure", LURE);
    scratch.write("castle", CASTLE);
    scratch.write("walled", "pX@");
    scratch.write("doomed", "HE#\n#D#");
    assert_has(
        scratch.run("solve dragon lure").ok().stdout,
        "The shortest path is 4 steps.\nSteps: Down, Up, Up, Left",
    );
    assert_eq!(
        scratch.run("solve dragon doomed --json").json(),
        json!({"outcome": "dragon"})
    );
    assert_has(
        scratch.run("solve dragon lure --time-limit 0s").ok().stdout,
        "stopped at its time limit",
    );
    assert_eq!(
        scratch.run("solve castle castle").ok().stdout,
        "8 UURRDRRD\n"
    );
    assert_eq!(scratch.run("solve castle walled").ok().stdout, "-1\n");
    let most = scratch.run("solve turrets castle --json").json();
    assert_eq!(most["outcome"], "solved");
    assert_eq!(most["count"], 4);
    assert_eq!(most["bound"], 4);
    let placement = scratch.run("solve turrets castle 3").ok().stdout;
    assert_eq!(placement.matches('p').count(), 3);
    assert_eq!(scratch.run("solve turrets castle 5").ok().stdout, "False\n");
    scratch
        .run("map generate --game turrets --size 60 --seed 1 -o large")
        .ok();
    assert_eq!(
        scratch
            .run("solve turrets large --time-limit 50ms --json")
            .json()["outcome"],
        "unknown"
    );
    scratch.write("ragged", "p..\n.@");
    scratch
        .run("solve castle ragged")
        .refuses(&["ragged: line 2: row 1, column 2"]);
    scratch
        .run("map check --game turrets ragged")
        .refuses(&["row 1, column 2"]);
}

#[test]
fn generated_puzzles_are_solvable() {
    let scratch = Scratch::new();
    for game in ["dragon", "castle"] {
        for seed in 3..12 {
            let generate = format!("map generate --game {game} --seed {seed} --size {seed} -o map");
            scratch.run(&generate).ok();
            let answer = scratch.run(&format!("solve {game} map --json")).json();
            assert_eq!(answer["outcome"], "solved");
        }
    }
}

#[test]
fn one_shot_solvers_are_judged_by_playing_their_answers() {
    let scratch = Scratch::new();
    scratch.write("dragon.txt", LURE);
    scratch.write("castle.txt", CASTLE);
    scratch.write("turrets.txt", CASTLE);
    scratch.write("walled.txt", "pX@");
    let judge = |game: &str, map: &str, command: &[&str]| {
        scratch.manifest("bot", "once", command, "");
        let output = scratch.run(&format!(
            "match bot --game {game} --map {map}.txt --json --log log.jsonl --set start_time=1s"
        ));
        scratch.run("replay log.jsonl --verify").ok();
        let player = output.first_player();
        format!(
            "{} {} of {}: {}",
            player["score"], player["actions"], player["fewest_actions"], player["reason"]
        )
    };
    assert_eq!(
        judge("dragon", "dragon", &[BINARY, "solve", "dragon", "{map}"]),
        "1 4 of 4: null"
    );
    assert_eq!(
        judge("castle", "castle", &[BINARY, "solve", "castle", "{map}"]),
        "1 8 of 8: null"
    );
    assert_eq!(
        judge(
            "turrets",
            "turrets",
            &[BINARY, "solve", "turrets", "{map}", "{k}"]
        ),
        "4 1 of 1: null"
    );
    assert_eq!(
        judge(
            "castle",
            "castle",
            &[
                "sh",
                "-c",
                "head -n 1 {map}; echo Found:; echo 10 UDUURRDRRD; echo bye"
            ]
        ),
        "1 10 of 8: null"
    );
    assert_eq!(judge("castle", "walled", &["echo", "-1"]), "1 1 of 1: null");
    assert_has(
        judge("castle", "castle", &["echo", "-1"]),
        "0 1 of 8: \"said that there is no route",
    );
    assert_has(judge("castle", "castle", &["echo", "2 UU"]), "stops short");
    assert_has(
        judge("castle", "castle", &["echo", "9 RUURRDRRD"]),
        "move 1 is into a wall",
    );
    assert_has(
        judge("castle", "castle", &["echo", "9 UURRDRRDU"]),
        "goes on after move 8",
    );
    assert_has(
        judge("castle", "castle", &["echo", "no idea"]),
        "its last line was `no idea`",
    );
    assert_has(
        judge("castle", "castle", &["sleep", "1000"]),
        "did not finish within 2s",
    );
    assert_has(
        judge("dragon", "dragon", &["echo", "Steps: Up, Left"]),
        "within reach of the dragon",
    );
    scratch
        .run("match bot")
        .refuses(&["`once` transport can't play maze"]);
}

#[test]
fn solvers_rank_by_steps_and_then_by_time() {
    let scratch = Scratch::new();
    scratch.write("castle.txt", CASTLE);
    scratch.example_bot("castle-solver", "teams/b-quick");
    scratch.manifest(
        "teams/a-slow",
        "once",
        &["sh", "-c", "sleep 2; echo 8 UURRDRRD"],
        "",
    );
    scratch.manifest("teams/c-longer", "once", &["echo", "10 UDUURRDRRD"], "");
    scratch.manifest("teams/d-wrong", "once", &["echo", "-1"], "");
    scratch.write(
        "cup.toml",
        "game = 'castle'\npairs = 1\nmaps = ['castle.txt']\nbots = ['teams/*']",
    );
    assert_eq!(
        column(&scratch.data("run cup.toml")["standings"], "id"),
        ["b-quick", "a-slow", "c-longer", "d-wrong"]
    );
    scratch.write(
        "cup.toml",
        format!("format = 'swiss'\n{}", scratch.read("cup.toml")),
    );
    scratch
        .run("run cup.toml --data other")
        .refuses(&["line 1, column 10", "time-trial"]);
}

#[test]
fn a_missed_step_loses_to_the_dragon() {
    let scratch = Scratch::new();
    scratch.scripted_bot("bot", "time.sleep(1000)");
    let player = scratch
        .run("match bot --game dragon --seed 1 --move-time 20ms --json")
        .first_player();
    assert_eq!(player["status"], "eliminated");
    assert_eq!(player["reason"], "missed a step, and the hero can't wait");
}
