//! The games of OpenSpiel and PettingZoo, played by the real packages.

use serde_json::{Value, json};

use crate::support::{Output, Scratch, assert_has, column, project, run};

/// Plays its first legal action. It writes its first view to its stderr, in pieces, since the
/// referee cuts a long line.
const REPORTER: &str = "import json
if 'first' not in globals():
    first = json.dumps(message['view'])
    for at in range(0, len(first), 200):
        print('VIEW<' + first[at:at + 200] + '>', file=sys.stderr)
reply = message['actions'][0]";

/// Runs the binary with the Python that has both packages.
fn with_packages(scratch: &Scratch, line: &str) -> Output {
    let venv = project(".tools");
    assert!(
        venv.is_dir(),
        "run tests/run once, to make the venv with OpenSpiel and PettingZoo"
    );
    let mut command = scratch.command(line);
    command.arg(format!("--set=python={}", venv.display()));
    run(&mut command)
}

/// Plays `game` to its own end into `log.jsonl`, and checks that no bot made a fault and that the
/// log verifies.
#[track_caller]
fn play(scratch: &Scratch, game: &str, more: &str) -> Output {
    let line = format!("match --game {game} {more} --json --stderr --log log.jsonl");
    let output = with_packages(scratch, &line);
    assert_eq!(output.json()["ending"], "game-over");
    assert_eq!(scratch.faults(), Vec::<Value>::new());
    let verification = with_packages(scratch, &format!("replay log.jsonl --verify --game {game}"));
    assert_has(verification.ok().stdout, "Verified");
    output
}

/// The same between random bots. Gives the result.
#[track_caller]
fn play_at_random(scratch: &Scratch, game: &str, seats: usize, more: &str) -> Value {
    let bots = "house:random ".repeat(seats);
    play(scratch, game, &format!("{bots} --seed 7 {more}")).json()
}

/// The first view of a bot in seat 0, against a random one.
#[track_caller]
fn first_view(scratch: &Scratch, game: &str, seed: u64) -> Value {
    scratch.scripted_bot("reporter", REPORTER);
    let output = play(
        scratch,
        game,
        &format!("reporter house:random --seed {seed}"),
    );
    let view: String = output
        .stderr
        .lines()
        .filter_map(|line| line.split_once("VIEW<")?.1.strip_suffix('>'))
        .collect();
    serde_json::from_str(&view).unwrap()
}

fn first_frame(scratch: &Scratch) -> Value {
    scratch.log("log.jsonl")[1]["frame"].take()
}

fn total_score(result: &Value) -> f64 {
    let scores = column(&result["players"], "score");
    scores.iter().map(|score| score.as_f64().unwrap()).sum()
}

/// Asserts that the deal follows from the seed, and changes with it.
#[track_caller]
fn assert_deal_follows_seed(game: &str) {
    let scratch = Scratch::new();
    let deal = first_view(&scratch, game, 1);
    assert_eq!(first_view(&scratch, game, 1), deal);
    assert_ne!(first_view(&scratch, game, 2), deal);
}

/// If this fails, a change has broken stored logs. It needs a new `OUTSIDE_RULES_VERSION`.
#[test]
fn logs_of_the_first_version_still_verify() {
    let scratch = Scratch::new();
    for (log, game) in [
        ("leduc_poker", "openspiel:leduc_poker"),
        ("tictactoe", "pettingzoo:classic.tictactoe_v3"),
    ] {
        scratch.copy(&format!("tests/logs/1/{log}.jsonl"), "log.jsonl");
        let line = format!("replay log.jsonl --verify --game {game}");
        assert_has(with_packages(&scratch, &line).ok().stdout, "Verified");
    }
}

#[test]
fn a_game_of_perfect_information_shows_its_board() {
    let scratch = Scratch::new();
    let view = first_view(&scratch, "openspiel:tic_tac_toe", 7);
    assert_eq!(view["observation"], "...\n...\n...");
    assert_eq!(view["observation_tensor"]["shape"], json!([3, 3, 3]));
    assert_eq!(scratch.actions()[0], json!(["x(0,0)", null]));
    let picture = &first_frame(&scratch)["picture"];
    assert_eq!(picture["text"], json!(["...", "...", "..."]));
}

#[test]
fn chance_nodes_follow_from_the_seed() {
    assert_deal_follows_seed("openspiel:bargaining");
}

#[test]
fn chance_that_a_game_samples_itself_follows_from_the_seed() {
    assert_deal_follows_seed("openspiel:negotiation");
}

#[test]
fn a_view_does_not_hold_the_other_seats_card() {
    let scratch = Scratch::new();
    let mut deals: Vec<(String, String, Value)> = Vec::new();
    for seed in 1..=8 {
        let view = first_view(&scratch, "openspiel:kuhn_poker", seed);
        let frame = first_frame(&scratch);
        let cards = frame["picture"]["text"][0].as_str().unwrap();
        let (own, other) = cards.split_once(' ').unwrap();
        assert_eq!(view["information_state"], own);
        let mut earlier = deals.iter();
        if let Some((_, _, same)) = earlier.find(|deal| deal.0 == own && deal.1 != other) {
            assert_eq!(&view, same, "the view depends on the other seat's card");
            return;
        }
        deals.push((own.into(), other.into(), view));
    }
    panic!("no two deals differed in the other seat's card alone: {deals:?}");
}

#[test]
fn a_simultaneous_game_moves_its_seats_at_once() {
    let scratch = Scratch::new();
    let result = play_at_random(&scratch, "openspiel:matrix_rps", 2, "");
    assert_eq!(result["steps"], 1);
    assert_eq!(first_frame(&scratch)["to_move"], json!([0, 1]));
}

#[test]
fn the_number_of_bots_sets_the_number_of_players() {
    let scratch = Scratch::new();
    let result = play_at_random(&scratch, "openspiel:leduc_poker", 4, "");
    assert_eq!(first_frame(&scratch)["scores"], json!([0, 0, 0, 0]));
    assert!(total_score(&result).abs() < 1e-6, "{result}");
}

#[test]
fn a_game_for_one_is_played_alone() {
    let result = play_at_random(&Scratch::new(), "openspiel:catch", 1, "");
    assert_eq!(result["steps"], 9);
    assert_eq!(total_score(&result).abs(), 1.0);
}

#[test]
fn a_rule_sets_a_parameter() {
    let result = play_at_random(&Scratch::new(), "openspiel:catch", 1, "--set rows=4");
    assert_eq!(result["steps"], 3);
}

#[test]
fn a_name_can_hold_parameters_and_another_game() {
    let game = "openspiel:repeated_game(stage_game=matrix_pd(),num_repetitions=6)";
    assert_eq!(play_at_random(&Scratch::new(), game, 2, "")["steps"], 6);
}

#[test]
fn pettingzoos_connect_four_has_a_board_and_a_winner() {
    let scratch = Scratch::new();
    let view = first_view(&scratch, "pettingzoo:classic.connect_four_v3", 7);
    assert_eq!(view["agent"], "player_0");
    assert_eq!(view["observation"][5][6], json!([0, 0]));
    assert_has(view["board"].as_str().unwrap(), ". . . . . . .\n");
    let result = scratch.log("log.jsonl").pop().unwrap()["result"].take();
    let mut scores = column(&result["players"], "score");
    scores.sort_by_key(Value::as_i64);
    assert_eq!(scores, [-1, 1]);
}

#[test]
fn pettingzoos_poker_seats_three() {
    let game = "pettingzoo:classic.texas_holdem_v4";
    let result = play_at_random(&Scratch::new(), game, 3, "");
    assert!(total_score(&result).abs() < 1e-6, "{result}");
}

#[test]
fn pettingzoos_rewards_add_up_over_the_rounds_that_a_rule_sets() {
    let scratch = Scratch::new();
    scratch.scripted_bot("rock", "reply = '0'");
    scratch.scripted_bot("paper", "reply = '1'");
    let more = "rock paper --set max_cycles=4";
    let result = play(&scratch, "pettingzoo:classic.rps_v2", more).json();
    assert_eq!(result["steps"], 8);
    assert_eq!(column(&result["players"], "score"), [-4, 4]);
}

#[test]
fn game_check_finds_no_error_in_either_adapter() {
    let scratch = Scratch::new();
    for game in ["openspiel:tarok", "pettingzoo:classic.leduc_holdem_v4"] {
        let output = with_packages(&scratch, &format!("game check {game} --matches 10"));
        assert_has(output.ok().stdout, "passes the check");
    }
}

#[test]
fn a_game_that_cannot_be_played_is_explained() {
    let scratch = Scratch::new();
    for (game, advice) in [
        ("openspiel:kuhn", "did you mean kuhn_poker?"),
        ("openspiel:mfg_garnet", "is a mean-field game"),
        ("openspiel:crossword", "does not list its actions"),
        ("openspiel:misere", "give its parameters (game)"),
        ("pettingzoo:chess", "did you mean classic.chess_v6?"),
    ] {
        with_packages(&scratch, &format!("match house:random --game {game}")).refuses(&[advice]);
    }
}

#[test]
fn a_missing_package_is_named() {
    let scratch = Scratch::new();
    let arguments = ["-m", "venv", "--without-pip", "bare"];
    scratch.run_program("python3", &arguments).ok();
    let bare = scratch.path("bare");
    for (game, package) in [
        ("openspiel:chess", "`open_spiel`"),
        ("pettingzoo:classic.chess_v6", "`pettingzoo`"),
    ] {
        let mut command = scratch.command(&format!("match house:random --game {game}"));
        command.arg(format!("--set=python={}", bare.display()));
        run(&mut command).refuses(&[package, "the `python` rule"]);
    }
}
