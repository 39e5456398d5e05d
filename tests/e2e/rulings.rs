//! Rulings, and what follows from them.

use serde_json::{Value, json};

use crate::support::{Scratch, assert_has, column, wait_until};

fn rule(scratch: &Scratch, ruling: &str) -> String {
    scratch
        .run(&format!("rule {ruling} --data data --reason because"))
        .ok()
        .stdout
}

fn row(scratch: &Scratch, team: &str) -> Value {
    scratch.data(&format!("standings --team {team}"))["standings"][0].clone()
}

#[test]
fn a_void_match_stops_counting_and_a_replayed_one_is_played_again() {
    let scratch = Scratch::new();
    scratch.write_cup("", 3);
    let before = scratch.data("run cup.toml");
    scratch
        .run("rule void cup-c1-r1-p1-m1 --data data")
        .refuses(&["--reason"]);
    rule(&scratch, "void cup-c1-r1-p1-m1");
    assert_eq!(scratch.data("run cup.toml")["matches"], 11);
    scratch
        .run("rule void cup-c1-r1-p1-m1 --data data --reason x")
        .refuses(&["already void"]);
    rule(&scratch, "replay cup-c1-r1-p1-m1");
    assert_eq!(scratch.data("run cup.toml"), before);

    let all = scratch.matches("--all");
    assert_eq!(all[0]["void"], "because");
    assert_eq!(all[1]["id"], "cup-c1-r1-p1-m1-t2");
    assert_eq!(all[1]["seed"], all[0]["seed"]);
    assert_eq!(
        column(&scratch.data("rule list"), "act"),
        ["void", "replay"]
    );
    scratch
        .run("replay cup-c1-r1-p1-m1 --data data --verify")
        .ok();
}

#[test]
fn a_disqualified_teams_results_are_struck_until_it_is_reinstated() {
    let scratch = Scratch::new();
    scratch.write_cup("", 3);
    let before = scratch.data("run cup.toml");
    scratch
        .run("rule disqualify t9 --data data --reason x")
        .refuses(&["unknown team"]);
    rule(&scratch, "disqualify t1");
    let after = scratch.data("standings");
    assert_eq!(column(&after["standings"], "id"), ["t2", "t3", "t1"]);
    assert_eq!(after["matches"], 4);
    assert_eq!(row(&scratch, "t3")["credited"], 4);
    assert_eq!(scratch.matches("").len(), 4);
    assert_eq!(scratch.matches("--all").len(), 12);
    rule(&scratch, "reinstate t1");
    assert_eq!(scratch.data("standings"), before);
}

#[test]
fn a_changed_knockout_winner_voids_the_matches_that_depended_on_it() {
    let scratch = Scratch::new();
    scratch.write_cup("format = 'knockout'", 8);
    let before = scratch.data("run cup.toml");
    let champion = before["standings"][0]["id"].as_str().unwrap();
    assert_has(
        rule(&scratch, &format!("disqualify {champion}")),
        "later matches are void too",
    );
    let rounds = column(&json!(scratch.matches("")), "round");
    assert!(rounds.contains(&json!(2)));
    assert!(!rounds.contains(&json!(3)));
    let after = scratch.data("run cup.toml");
    assert_eq!(after["finished"], true);
    assert_eq!(after["standings"][7]["id"], champion);
    assert!(scratch.matches("--all").len() > before["matches"].as_u64().unwrap() as usize);
    assert_has(
        scratch.run("rule list --data data").ok().stdout,
        "a result that led to it has changed",
    );
}

#[test]
fn a_held_cup_takes_rulings_between_its_rounds_while_it_runs() {
    let scratch = Scratch::new();
    scratch.write_cup("hold = true\npairs = 1", 4);
    scratch.write("fixed/bot.py", "");
    let running = scratch.start("run cup.toml --data data");
    wait_until("the first release", || {
        scratch.run("rule release --data data").code == Some(0)
    });
    wait_until("round 1", || scratch.matches("").len() == 4);
    assert_has(rule(&scratch, "substitute t1 fixed"), "from round 2");
    rule(&scratch, "withdraw t2");
    assert_eq!(scratch.matches("").len(), 4);
    assert_has(rule(&scratch, "release"), "Round 2");
    assert_has(rule(&scratch, "release"), "Round 3");
    running.finish().ok();

    let substituted = row(&scratch, "t1");
    let withdrawn = row(&scratch, "t2");
    assert_eq!(substituted["played"], 4);
    assert_eq!(substituted["forfeits"], 2);
    assert_eq!(substituted["credited"], 2);
    assert_eq!(withdrawn["played"], 2);
    assert_eq!(withdrawn["status"], "withdrawn");
    scratch
        .run("rule release --data data")
        .refuses(&["no round left"]);
}

#[test]
fn a_disqualification_reopens_every_cycle_that_it_changes() {
    let scratch = Scratch::new();
    scratch.write_cup("format = 'knockout'", 4);
    scratch.data("run cup.toml");
    scratch.data("run cup.toml --new-cycle");
    rule(&scratch, "disqualify t1");
    scratch.data("run cup.toml");
    let finals = scratch
        .matches("")
        .into_iter()
        .filter(|listed| listed["round"] == 2)
        .map(|listed| listed["cycle"].as_u64());
    assert_eq!(
        finals.collect::<std::collections::BTreeSet<_>>(),
        [Some(1), Some(2)].into()
    );
}

#[test]
fn a_substitute_plays_a_round_that_is_replayed_whole() {
    let scratch = Scratch::new();
    scratch.write_cup("pairs = 1", 2);
    scratch.data("run cup.toml");
    rule(&scratch, "replay cup-c1-r1-p1-m1");
    rule(&scratch, "replay cup-c1-r1-p1-m2");
    assert_has(rule(&scratch, "substitute t1 house:random"), "from round 1");
    scratch.data("run cup.toml");
    assert_eq!(row(&scratch, "t1")["losses"], 2);
}

#[test]
fn a_staged_event_seeds_no_other_before_it_has_been_shown() {
    let scratch = Scratch::new();
    scratch.write_cup("staged = true", 2);
    scratch.run("run cup.toml --data data").ok();
    scratch.write(
        "after.toml",
        "seeding = 'cup'\nbots = ['house:random', 'house:shortest']",
    );
    scratch
        .run("run after.toml --data data")
        .refuses(&["after.toml", "show it first"]);
}
