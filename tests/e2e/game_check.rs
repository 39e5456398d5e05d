//! `game new` and `game check`.

use serde_json::Value;

use crate::support::{END_OF_PLAY, Scratch, assert_has, assert_has_all};

const NEW_GAME: &str = "self.turn = 0";

fn report(scratch: &Scratch, status: i32) -> Value {
    let output = scratch.run("game check count.py --matches 40 --json");
    assert_eq!(
        output.code,
        Some(status),
        "{}{}",
        output.stdout,
        output.stderr
    );
    serde_json::from_str(&output.stdout).unwrap()
}

/// Each case is a change to the game, the error's code, and what the error must say.
fn assert_errors(cases: &[(&str, &str, &str, &[&str])]) {
    let scratch = Scratch::new();
    for (old, new, code, parts) in cases {
        scratch.count_game(&[(old, new)]);
        let finding = &report(&scratch, 1)["findings"][0];
        assert_eq!(finding["code"], *code, "{new}: {finding}");
        assert_has_all(finding["problem"].as_str().unwrap(), parts);
    }
}

#[test]
fn a_new_game_works_and_replaces_no_file() {
    let scratch = Scratch::new();
    scratch.run("game new games/nim.py").ok();
    let checked = scratch.run("game check games/nim.py --matches 50").ok();
    assert_has(checked.stdout, "nim passes the check.");
    scratch
        .run("game new games/nim.py")
        .refuses(&["exists already"]);
    scratch.run("game new nim").refuses(&["must end in .py"]);
    scratch.run("game check lost.py").refuses(&["lost.py"]);
}

#[test]
fn each_mistake_is_explained_with_its_line() {
    let crash = "self.turn += 1; assert self.totals[0] != 5";
    let endless = "self.turn < self.rules[\"turns\"]";
    let bad_colour =
        "return {'size': [1, 1], 'shapes': [{'circle': [0, 0, 1], 'fill': 'blu'}]} or f";
    assert_errors(&[
        (
            END_OF_PLAY,
            crash,
            "crash",
            &["line 26", "AssertionError", "seed 1 "],
        ),
        (
            "class Game:",
            "class Game",
            "crash",
            &["line 4", "SyntaxError"],
        ),
        (
            "self.cards[seat]}",
            "{1}}",
            "bad-view",
            &["count.py, line 17", "set"],
        ),
        (
            "self.cards[seat]}",
            "float('nan')}",
            "bad-view",
            &["line 17"],
        ),
        (
            endless,
            "True",
            "no-end",
            &["count.py, line 14", "10000 steps"],
        ),
        (
            "[\"1\", \"2\"]",
            "['1'][self.turn:]",
            "no-action",
            &["line 20"],
        ),
        (
            "return f",
            "return {'size': [1, 1]} or f",
            "bad-scene",
            &["line 31", "`shapes`"],
        ),
        (
            "return f",
            bad_colour,
            "bad-scene",
            &["line 31", "must be a colour"],
        ),
    ]);
}

#[test]
fn a_state_that_does_not_follow_from_the_seed_is_traced_to_its_line() {
    let code = "not-repeatable";
    let shuffled = "self.turn = 0; __import__('random').shuffle(self.cards)";
    let by_clock = "self.turn = int(__import__('time').time()) // 60 % 2";
    let by_date = "self.turn = __import__('datetime').datetime.now().day % 2";
    assert_errors(&[
        (
            NEW_GAME,
            shuffled,
            code,
            &["line 12", "shuffle(self.cards)"],
        ),
        (NEW_GAME, by_clock, code, &["line 12", "time()"]),
        (NEW_GAME, by_date, code, &["line 12", "now()"]),
        ("[\"1\", \"2\"]", "list({'1', '2'})", code, &["line 21"]),
    ]);

    // The cause is named, though it shows only later.
    let scratch = Scratch::new();
    scratch.count_game(&[
        (
            "class Game:",
            "BONUS = __import__('random').random()\nclass Game:",
        ),
        (
            "+= int(action)",
            "+= int(action) + BONUS * (self.turn == 5)",
        ),
    ]);
    let problem = report(&scratch, 1)["findings"][0]["problem"].take();
    assert_has_all(problem.as_str().unwrap(), &["at step 6", "line 4: BONUS"]);

    // A clock that is only printed, and a set that is sorted, change nothing.
    scratch.count_game(&[
        (
            END_OF_PLAY,
            "self.turn += 1; print(__import__('time').time())",
        ),
        ("[\"1\", \"2\"]", "sorted({'1', '2'})"),
    ]);
    assert_eq!(report(&scratch, 0)["passed"], true);
}

#[test]
fn it_reports_each_seats_share_and_the_length_of_matches() {
    let scratch = Scratch::new();
    scratch.count_game(&[("range(1, 5)", "2"), ("\"turns\": 8", "\"turns\": 1")]);
    let found = report(&scratch, 0);
    let table = &found["tables"][0];
    assert_eq!(
        (&table["matches"], &table["steps"]["longest"]),
        (&40.into(), &1.into())
    );
    assert_eq!(table["seat_bias"][0]["share"], 1.0);
    assert_eq!(found["findings"][0]["code"], "seat-bias");

    // A game that gives its own limit may mean matches to reach it.
    scratch.count_game(&[("seats = range(1, 5)", "seats = 2\n    steps = 5")]);
    let finding = &report(&scratch, 0)["findings"][0];
    assert_eq!(
        (&finding["code"], &finding["severity"]),
        (&"no-end".into(), &"warning".into())
    );
}
