//! One match of a game of the organiser's own: what bots are told, and who is blamed.

use serde_json::{Value, json};

use crate::support::{END_OF_PLAY, Scratch, assert_has, assert_has_all, assert_lacks, column};

/// Makes the game one that judges each action, with `body` as its `is_legal`.
fn unlisted(body: &str) -> (&'static str, String) {
    let methods = format!(
        "def default_action(self, seat):\n        return '1'\n\n    \
         def is_legal(self, seat, action):\n        {body}\n\n    def unused(self, seat):"
    );
    ("def actions(self, seat):", methods)
}

#[test]
fn a_bot_is_asked_only_in_its_turn_and_is_shown_only_its_own_view() {
    let scratch = Scratch::new();
    scratch.count_game(&[(END_OF_PLAY, "self.turn += 1; print('noise', '\\ud800')")]);
    let code = "print(start['setup'], message, file=sys.stderr); reply = message['actions'][1]";
    scratch.scripted_bot("greedy", code);
    let output = scratch.play_count("house:random greedy --set unit=0.3 --set turns=4");
    let greedy = &output.json()["players"][1];
    assert_eq!(
        (&greedy["score"], &greedy["actions"]),
        (&json!(1.2), &json!(2))
    );

    let first_picture = &scratch.log("log.jsonl")[1]["frame"]["picture"]["text"];
    let (rivals_card, own_card) = first_picture[0].as_str().unwrap().split_once(' ').unwrap();
    let told = [
        "{'seats': 2, 'rules': {'turns': 4, 'unit': 0.3}}",
        "'step': 2,",
        "'step': 4,",
        own_card,
        r#""score":1,"exact_score":1.2"#,
    ];
    assert_has_all(&output.stderr, &told);
    for untold in ["'step': 1,", "'step': 3,", rivals_card, "noise"] {
        assert_lacks(&output.stderr, untold);
    }
}

#[test]
fn no_bot_runs_while_the_game_or_a_rival_thinks_and_none_pays_for_it() {
    let scratch = Scratch::new();
    scratch.count_game(&[(END_OF_PLAY, "self.turn += 1; __import__('time').sleep(0.4)")]);
    let ponder = "threading.Thread(target=burn, args=[9000], daemon=True).start()";
    let code = format!(
        "step == 1 and {ponder}; print('CPU', time.process_time(), file=sys.stderr); reply = '1'"
    );
    scratch.scripted_bot("ponderer", &code);
    let output = scratch.play_count("ponderer house:random --move-time 300ms --set turns=5");
    assert_eq!(output.finisher()["faults"]["timeout"], 0);
    let readings = output.stderr.lines().filter_map(|line| {
        let (_, seconds) = line.split_once("CPU ")?;
        seconds.parse::<f64>().ok()
    });
    let readings: Vec<f64> = readings.collect();
    // It would have had 1.6 s.
    assert!(readings[2] - readings[0] < 0.4, "{readings:?}");
}

#[test]
fn late_and_illegal_answers_are_played_for_and_then_forfeit() {
    let scratch = Scratch::new();
    scratch.count_game(&[]);
    scratch.scripted_bot(
        "wild",
        "reply = ['7', '2', 'wait', None][min(step // 3, 3)]",
    );
    let line = "wild house:random house:random --move-time 200ms --set turns=18 --set max_missed=2";
    let result = scratch.play_count(line).json();
    let wild = &result["players"][0];
    assert_eq!(
        (&wild["status"], &wild["rank"]),
        (&json!("forfeited"), &json!(3))
    );
    assert_eq!(wild["faults"]["invalid_action"], 2);
    assert_eq!(wild["faults"]["timeout"], 1);
    assert_eq!(result["ending"], "game-over");
    let played_for = scratch
        .played_steps()
        .into_iter()
        .filter(|step| step["played_for"] == json!([0]));
    let numbers: Vec<Value> = played_for.map(|step| step["step"].clone()).collect();
    assert_eq!(numbers, [1, 7, 10, 13, 16]);

    scratch.scripted_bot("wrong", "reply = '3'");
    let output = scratch.play_count("wrong house:random --set max_missed=2");
    output.forfeits("missed 2 steps in a row, the last with `3`, which was illegal");
    assert_eq!(output.json()["ending"], "one-left");
}

#[test]
fn a_bot_that_exits_after_its_last_turn_keeps_its_result() {
    let scratch = Scratch::new();
    scratch.count_game(&[("self.turn % len(self.totals)", "min(self.turn, 1)")]);
    scratch.scripted_bot("brief", "print('2', flush=True); os._exit(0)");
    scratch.scripted_bot("slow", "time.sleep(0.05); reply = '1'");
    assert_eq!(scratch.play_count("brief slow").finisher()["score"], 2);
}

#[test]
fn seats_that_move_at_once_are_all_asked() {
    let scratch = Scratch::new();
    scratch.count_game(&[("[self.turn % len(self.totals)]", "{2, 0}")]);
    scratch.scripted_bot("two", r#"reply = '{"action": "2"}'"#);
    let result = scratch.play_count("two two two").json();
    assert_eq!(column(&result["players"], "score"), [16, 0, 16]);
}

#[test]
fn scores_that_look_alike_are_given_in_full() {
    let scratch = Scratch::new();
    scratch.count_game(&[]);
    scratch.scripted_bot("two", "reply = '2'");
    let output = scratch.run("match two two --game count.py --set turns=1 --set unit=0.0001");
    assert_has(output.ok().stdout, "wins on score, 0.0002 to 0,");
}

#[test]
fn nothing_that_a_bot_answers_can_void_a_match() {
    let scratch = Scratch::new();
    let body = "return eval(action) in (1, 2)";
    let (old, new) = unlisted(body);
    scratch.count_game(&[(old, &new)]);
    let answers = r#"['1/0', '2', 'exit()', '2', '__import__("os").abort()', '2', '9**9**9', '2',
                      'print("}")', '2', 'x' * 5000, '"2"']"#;
    let code = format!("assert 'default_action' not in message; reply = {answers}[step // 2]");
    scratch.scripted_bot("hostile", &code);
    let line = "hostile house:default --set turns=24 --set game_time=2s";
    let hostile = scratch.play_count(line).finisher();
    assert_eq!(hostile["faults"]["invalid_action"], 6);
    assert_eq!(hostile["score"], 6 + 2 * 6);
    let refused = scratch.run("match house:random --game count.py");
    refused.refuses(&["count house bot", "default"]);

    // A game that can judge nothing is at fault itself.
    let (old, new) = unlisted("__import__('os').abort()");
    scratch.count_game(&[(old, &new)]);
    let broken = scratch.run("match hostile house:default --game count.py");
    broken.refuses(&["no team loses", "aborted"]);
}

#[test]
fn an_answer_that_the_game_allows_but_cannot_play_is_illegal() {
    let scratch = Scratch::new();
    let (old, new) = unlisted("return True");
    let lax = [
        (old, new.as_str()),
        ("[self.turn % len(self.totals)]", "[0, 1]"),
        ("int(action)", "float(action)"),
    ];
    scratch.count_game(&lax);
    scratch.scripted_bot("two", "reply = '2'");
    let code = "reply = ['nan', '5', '1e300', '5', 'many', '5'][step - 1]";
    scratch.scripted_bot("hostile", code);
    let output = scratch.play_count("two hostile --set turns=6");
    assert_eq!(column(&output.json()["players"], "score"), [12, 18]);
    assert_eq!(column(&scratch.faults().into(), "seat"), [1, 1, 1]);
    assert_has_all(output.stderr, &["allows `many` for seat 1", "ValueError"]);

    scratch.replace_in("count.py", END_OF_PLAY, "self.turn += 1; 1 / 0");
    let broken = scratch.run("match two two --game count.py");
    broken.refuses(&["no team loses", r#"{0: "2", 1: "2"}"#]);
}

#[test]
fn a_new_bot_plays_the_default_action_of_a_game_that_lists_none() {
    let scratch = Scratch::new();
    let (old, new) = unlisted("return action == '1'");
    scratch.count_game(&[(old, &new)]);
    scratch.run("new ada --game count.py").ok();
    scratch.run("check ada --game count.py").ok();
}

#[test]
fn a_game_that_fails_voids_the_match_and_says_how_to_get_there() {
    let scratch = Scratch::new();
    scratch.scripted_bot("two", "reply = '2'");
    let at_step_3 = |code: &str| format!("self.turn += 1; self.turn == 3 and {code}");
    let big = "if self.turn == 3 else";
    for (old, new, expected) in [
        (
            END_OF_PLAY,
            at_step_3("1 / 0"),
            "File \"count.py\", line 26, in play",
        ),
        (
            END_OF_PLAY,
            at_step_3("__import__('os')._exit(4)"),
            "exit status 4",
        ),
        (END_OF_PLAY, at_step_3("input()"), "EOFError"),
        (
            END_OF_PLAY,
            at_step_3("__import__('time').sleep(99)"),
            "line 26, in play",
        ),
        (
            "{\"card\"",
            format!("'x' * 2**20 {big} {{\"card\""),
            "limit of 1.0 MiB",
        ),
        (
            "[\"1\", \"2\"]",
            format!("['1'] * 100_001 {big} ['2']"),
            "limit of 100000",
        ),
        (
            "[\"1\", \"2\"]",
            format!("[1] {big} ['2']"),
            "a list of strings",
        ),
        (
            "return [total",
            format!("return [0] {big} [total"),
            "1 number for 2 seats",
        ),
        (
            "return [self.turn %",
            format!("return [2] {big} [self.turn %"),
            "seats are 0 to 1",
        ),
        (
            "return f",
            format!("return {{'size': 1, 'shapes': []}} {big} f"),
            "`size`",
        ),
    ] {
        scratch.count_game(&[(old, &new)]);
        let line = "match two two --game count.py --seed 11 --set game_time=2s --log log.jsonl";
        let way_there = "seed 11 and 2 seats";
        let actions = r#"{0: "2"} {1: "2"} {0: "2"}"#;
        let output = scratch.run(line);
        output.refuses(&["void and no team loses", expected, way_there, actions]);
        assert_eq!(scratch.played_steps().len(), 2, "{new}");
    }
    scratch.assert_no_processes();
}
