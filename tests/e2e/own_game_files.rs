//! The files of a game of the organiser's own: what may be one, and how it is run.

use crate::support::{END_OF_PLAY, Scratch, assert_lacks, project};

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
