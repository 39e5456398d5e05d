//! One match of a game of the organiser's own: what bots are told, who is blamed, and its log.

use serde_json::{Value, json};

use crate::support::{
    END_OF_PLAY, Scratch, assert_has, assert_has_all, assert_lacks, column, project, run,
};

/// Makes the game one that judges each action, with `body` as its `is_legal`.
fn unlisted(body: &str) -> (&'static str, String) {
    let methods = format!(
        "def default_action(self, seat):\n        return '1'\n\n    \
         def is_legal(self, seat, action):\n        {body}\n\n    def unused(self, seat):"
    );
    ("def actions(self, seat):", methods)
}

fn steps_of(scratch: &Scratch) -> Vec<Value> {
    let mut lines = scratch.log("log.jsonl");
    lines.retain(|line| line["step"].as_u64().is_some_and(|step| step > 0));
    lines
}

fn write_log(scratch: &Scratch, lines: &[Value]) {
    let lines: Vec<String> = lines.iter().map(|line| format!("{line}\n")).collect();
    scratch.write("edited.jsonl", lines.concat());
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
    let played_for = steps_of(&scratch)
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
        assert_eq!(steps_of(&scratch).len(), 2, "{new}");
    }
    scratch.assert_no_processes();
}

#[test]
fn a_game_is_kept_in_the_sandbox() {
    let scratch = Scratch::new();
    scratch.write("marks.csv", "ada,100");
    let read = format!("open({:?})", scratch.path("marks.csv"));
    scratch.count_game(&[(END_OF_PLAY, &format!("self.turn += 1; {read}"))]);
    let line = "match house:random --game count.py";
    scratch.run(line).refuses(&["Error: [Errno", "marks.csv"]);
    scratch.run(&format!("{line} --set sandbox=off")).ok();
}

#[test]
fn a_game_that_cannot_be_used_is_refused_with_its_cause() {
    let scratch = Scratch::new();
    for (old, new, expected) in [
        ("class Game:", "class Play:", "no class called `Game`"),
        ("class Game:", "class Game", "SyntaxError"),
        (
            "class Game:",
            "import helper\nclass Game:",
            "a folder with game.py",
        ),
        ("def scores", "def score", "has no `scores`"),
        (
            "def actions",
            "def moves",
            "`is_legal` and `default_action`",
        ),
        ("range(1, 5)", "(2, 4)", "such as range(2, 5)"),
        ("range(1, 5)", "17", "from 1 to 16"),
        ("\"unit\": 1", "\"bank\": 1", "its rule `bank`"),
    ] {
        scratch.count_game(&[(old, new)]);
        let output = scratch.run("match house:random --game count.py");
        output.refuses(&["count.py can't be used as a game", expected]);
    }
    scratch.count_game(&[]);
    scratch.write("empty/notes.txt", "");
    scratch.write("other/game.toml", "comand = ['x']");
    for (flags, expected) in [
        ("count.py --set turns=many", "it must be a number"),
        ("count.py --set turn=3", "did you mean `turns`?"),
        ("count.py --map battle.txt", "has no map files"),
        ("missing.py", "missing.py"),
        ("count", "a game of your own is"),
        ("empty", "needs game.py or game.toml"),
        ("other", "did you mean `command`?"),
    ] {
        let output = scratch.run(&format!("match house:random --game {flags}"));
        output.refuses(&[expected]);
    }
}

#[test]
fn a_log_is_watched_without_its_game_and_verified_only_with_it() {
    let scratch = Scratch::new();
    scratch.count_game(&[]);
    scratch.play_count("house:random house:random");
    let source = scratch.read("count.py");
    let as_notepad_saves = format!("\u{feff}{}", source.replace('\n', "\r\n"));
    scratch.write("copy (1).py", &as_notepad_saves);
    let mut renamed = scratch.command("replay log.jsonl --verify --game");
    run(renamed.arg("copy (1).py")).ok();

    // If this were run, it would leave a file.
    let ran = scratch.path("ran");
    scratch.write("count.py", format!("open({ran:?}, 'w')\n{source}"));
    let mut lines = scratch.log("log.jsonl");
    lines[0]["game"] = json!(scratch.path("count.py"));
    lines[0]["rules"]["sandbox"] = "off".into();
    lines.last_mut().unwrap()["result"]["game"] = lines[0]["game"].clone();
    write_log(&scratch, &lines);
    let text = scratch.run("replay edited.jsonl --text").ok().stdout;
    assert_has_all(text, &["Step 8  B: ", "card-"]);
    scratch.run("replay edited.jsonl --html match.html").ok();
    scratch.run("replay edited.jsonl --gif match.gif").ok();
    scratch
        .run("replay edited.jsonl --verify")
        .refuses(&["--game"]);
    let other = scratch.run("replay edited.jsonl --verify --game count.py --set sandbox=off");
    other.refuses(&["not the version of the game that was played"]);
    assert!(!ran.exists());
}

#[test]
fn a_log_that_was_edited_or_was_made_by_another_game_does_not_verify() {
    let scratch = Scratch::new();
    scratch.count_game(&[]);
    scratch.play_count("house:random house:random");
    let honest = scratch.log("log.jsonl");
    let departure = |lines: &[Value]| {
        write_log(&scratch, lines);
        let output = scratch.run("replay edited.jsonl --verify --game count.py");
        assert_eq!(output.code, Some(1), "{}", output.stderr);
        output.stdout
    };
    for (pointer, value) in [
        ("/frame/scores/0", json!(99)),
        ("/frame/to_move/0", json!(5)),
        ("/frame/picture/text/0", json!([7, 7])),
        ("/actions/0", json!("9")),
        ("/frame", Value::Null),
    ] {
        let mut lines = honest.clone();
        *lines[4].pointer_mut(pointer).unwrap() = value;
        assert_has(departure(&lines), "step 3");
    }

    // These logs agree with themselves, and claim the honest game's hash.
    for (old, new, expected) in [
        ("int(action)", "3 * int(action)", "the log's scores"),
        (
            "[\"1\", \"2\"]",
            "['1', '2', '9']",
            "the log's views and actions",
        ),
        ("{self.totals}", "{self.turn}", "the log's picture"),
    ] {
        scratch.count_game(&[(old, new)]);
        scratch.play_count("house:random house:random");
        let mut lines = scratch.log("log.jsonl");
        lines[0]["game_hash"] = honest[0]["game_hash"].clone();
        scratch.count_game(&[]);
        assert_has(departure(&lines), expected);
    }
}

/// If this fails, a change has broken stored logs. It needs a new `OUTSIDE_RULES_VERSION`.
#[test]
fn a_log_of_the_first_version_still_verifies() {
    let scratch = Scratch::new();
    scratch.copy("tests/logs/1/liars_dice.py", "liars_dice.py");
    scratch.copy("tests/logs/1/liars_dice.jsonl", "log.jsonl");
    let verification = scratch.run("replay log.jsonl --verify --game liars_dice.py");
    assert_has(verification.ok().stdout, "Verified");
}

#[test]
fn a_recorded_match_is_fed_to_a_bot() {
    let scratch = Scratch::new();
    scratch.count_game(&[]);
    scratch.scripted_bot("two", "reply = '2'");
    scratch.scripted_bot("tiring", "reply = '2' if step < 6 else '1'");
    scratch.play_count("house:random two");
    let line = "replay log.jsonl --game count.py --seat 1 --bot";
    assert_has(
        scratch.run(&format!("{line} two")).ok().stdout,
        "all 4 steps",
    );
    assert_has(
        scratch.run(&format!("{line} tiring")).stdout,
        "up to step 6",
    );
}

#[test]
fn a_game_may_have_the_name_of_a_built_in_one_and_files_of_its_own() {
    let scratch = Scratch::new();
    scratch.count_game(&[
        ("class Game:", "import helper\n\nclass Game:"),
        (
            "self.turn = 0",
            "self.turn = len(helper.MATCHES); helper.MATCHES.append(1)",
        ),
    ]);
    scratch.write("brains/game.py", scratch.read("count.py"));
    scratch.write("brains/helper.py", "MATCHES = []");
    scratch.write(
        "cup.toml",
        "game = './brains'\nconcurrency = 1\nbots = ['house:random', 'b']",
    );
    scratch.run("new b --game ./brains").ok();
    scratch.data("run cup.toml");
    // One process plays them all, and keeps nothing from one to the next.
    assert!(
        scratch
            .matches("")
            .iter()
            .all(|played| played["steps"] == 8)
    );
    assert_eq!(scratch.data("verify")["verified"], true);
    assert_lacks(
        scratch.run("match b b --game ./brains").ok().stdout,
        "kills",
    );
}

#[test]
fn a_program_in_another_language_is_built_and_may_print_only_answers() {
    let scratch = Scratch::new();
    let script = r#"
        while read -r call; do
          case $call in
            *describe*) echo '{"seats": 1}' ;;
            *start*) echo '{"to_move": [{"seat": 0, "view": 0, "actions": ["go"]}], "scores": [0]}' ;;
            *) echo '{"to_move": [], "scores": [2.5]}' ;;
          esac
        done"#;
    scratch.write("tiny/source.sh", script);
    let manifest = "command = ['sh', 'game.sh']\nbuild = ['cp', 'source.sh', 'game.sh']";
    scratch.write("tiny/game.toml", manifest);
    let line = "match house:random --game tiny --json --log log.jsonl";
    assert_eq!(scratch.run(line).finisher()["score"], 2.5);
    scratch.run("replay log.jsonl --verify --game tiny").ok();
    scratch.run("game check tiny --matches 10").ok();

    scratch.replace_in(
        "tiny/source.sh",
        "*) echo '{\"to_move\": [],",
        "*) echo debug; echo '{",
    );
    scratch
        .run(line)
        .refuses(&["printed what is no answer", "debug"]);
    scratch.replace_in("tiny/game.toml", "'source.sh'", "'lost.sh'");
    scratch.run(line).refuses(&["its build failed", "lost.sh"]);
}

#[test]
fn every_example_passes_its_check_and_is_drawn() {
    let scratch = Scratch::new();
    let examples = ["connect_four.py", "liars_dice.py", "fog_race.py", "reversi"];
    for (example, seats) in examples.into_iter().zip([2, 3, 4, 2]) {
        let game = project("configs/games").join(example);
        let game = game.display();
        scratch.run(&format!("game check {game} --matches 4")).ok();
        let bots = "house:random ".repeat(seats);
        let line = format!("match {bots}--game {game} --seed 1 --json --log log.jsonl");
        assert_eq!(scratch.run(&line).json()["ending"], "game-over");
        let first_step = &scratch.log("log.jsonl")[1];
        assert!(first_step["frame"]["picture"]["canvas"].is_object());
    }
    let source = std::fs::read_to_string(project("configs/games/connect_four.py")).unwrap();
    assert!(source.lines().count() <= 60);
}

#[test]
fn a_scene_that_the_game_changes_in_place_is_drawn_anew() {
    let scratch = Scratch::new();
    let shapes = "[{'rect': (0, 0, 9, 2)}, {'circle': [0, 1, 1]}]";
    let scene = format!("SCENE = {{'size': [9, 2], 'shapes': {shapes}}}\nclass Game:");
    let drawing = "SCENE['shapes'][1]['circle'][0] = self.turn // 2; return SCENE or f";
    scratch.count_game(&[("class Game:", &scene), ("return f", drawing)]);
    scratch.play_count("house:random --set turns=2");
    let steps = steps_of(&scratch);
    assert_eq!(steps[0]["frame"]["picture"], Value::Null);
    assert_eq!(
        steps[1]["frame"]["picture"]["canvas"]["shapes"],
        json!([[0, 1], {"circle": [1.0, 1.0, 1.0], "fill": "#ffffff"}])
    );
}

#[test]
fn a_gif_shows_a_shape_on_its_way() {
    let scratch = Scratch::new();
    let disc = "{'circle': [1 + 8 * self.turn, 1, 0.9], 'fill': 'lime', 'id': 'disc'}";
    let scene = format!("return {{'size': [10, 2], 'shapes': [{disc}]}} or f");
    scratch.count_game(&[("return f", &scene)]);
    scratch.play_count("house:random --set turns=1");
    scratch.run("replay log.jsonl --gif match.gif").ok();
    let file = std::fs::File::open(scratch.path("match.gif")).unwrap();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(file).unwrap();
    let mut rightmost = Vec::new();
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let pixels = frame.buffer.chunks(4).enumerate();
        let lime = pixels.filter(|(_, pixel)| *pixel == [0, 255, 0, 255]);
        rightmost.extend(
            lime.map(|(index, _)| index % usize::from(frame.width))
                .max(),
        );
    }
    assert!(rightmost.len() > 5, "{rightmost:?}");
    assert!(
        rightmost.is_sorted_by(|left, right| left < right),
        "{rightmost:?}"
    );
}
