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

#[test]
fn a_void_and_a_replay_can_be_taken_back() {
    let scratch = Scratch::new();
    scratch.write_cup("", 3);
    let before = scratch.data("run cup.toml");
    let matches = scratch.matches("");
    for ruling in ["void", "replay"] {
        rule(&scratch, &format!("{ruling} cup-c1-r1-p1-m1"));
        scratch.data("run cup.toml");
        assert_ne!(scratch.matches(""), matches);
        assert_has(rule(&scratch, "unvoid cup-c1-r1-p1-m1"), "restores 1 match");
        assert_eq!(scratch.data("run cup.toml"), before);
        assert_eq!(scratch.matches(""), matches);
    }
    scratch
        .run("rule unvoid cup-c1-r1-p1-m1 --data data --reason x")
        .refuses(&["no ruling has made cup-c1-r1-p1-m1 void"]);
    scratch.run("verify --data data").ok();
}

#[test]
fn reinstating_a_champion_restores_its_matches_and_plays_none_again() {
    let scratch = Scratch::new();
    scratch.write_cup("format = 'knockout'", 8);
    let before = scratch.data("run cup.toml");
    let matches = scratch.matches("");
    let champion = before["winners"][0].as_str().unwrap();
    rule(&scratch, &format!("disqualify {champion}"));
    assert_ne!(scratch.data("run cup.toml")["winners"], before["winners"]);
    let stored = scratch.matches("--all").len();
    rule(&scratch, &format!("reinstate {champion}"));
    assert_eq!(scratch.data("run cup.toml"), before);
    assert_eq!(scratch.matches(""), matches);
    assert_eq!(scratch.matches("--all").len(), stored);
}

#[test]
fn a_dry_run_says_what_a_ruling_would_do_and_changes_nothing() {
    let scratch = Scratch::new();
    scratch.write(
        "cup.toml",
        "staged = true\nrules.steps = 20\n[teams]\n\
         a = { bot = 'house:random', name = 'Penguins' }\n\
         b = { bot = 'house:random', name = 'Twins' }\n\
         c = { bot = 'house:random', name = 'Twins' }",
    );
    scratch.write("fixed/bot.py", "");
    let before = scratch.data("run cup.toml");
    let effect = "voids 8 matches, none of them shown";
    for ruling in ["disqualify penguins", "withdraw a", "substitute a fixed"] {
        let dry_run = scratch.run(&format!("rule {ruling} --data data --dry-run"));
        assert_has(dry_run.ok().stdout, effect);
    }
    assert_eq!(scratch.data("standings"), before);
    assert_eq!(scratch.data("rule list"), json!([]));
    assert!(!scratch.path("data/bots").exists());
    assert_has(rule(&scratch, "disqualify Penguins"), effect);
    scratch
        .run("rule withdraw Twins --data data --dry-run")
        .refuses(&["several teams are called `Twins`", "b, c"]);
}

#[test]
fn a_cup_is_won_in_its_latest_bracket_and_a_league_adds_its_brackets_up() {
    let league = "[schedule]\ncron = '0 0 29 2 *'";
    for (schedule, cycles) in [("", 1), (league, 2)] {
        let scratch = Scratch::new();
        let bots = "bots = ['house:shortest', 'house:random']";
        scratch.write(
            "cup.toml",
            format!("format = 'knockout'\n{bots}\n{schedule}"),
        );
        scratch.data("run cup.toml");
        let standings = scratch.data("run cup.toml --new-cycle");
        assert_eq!(standings["cycles"], cycles);
        assert_eq!(standings["matches"], 4 * cycles);
        assert_eq!(standings["latest_cycle"], 2);
        let text = scratch.run("standings --data data").ok().stdout;
        assert_has(text, "The bracket of cycle 2");
    }
}
