//! A game of the organiser's own with the rest of the product: events, the site, workers and marks.

use serde_json::{Value, json};

use crate::support::{
    Daemon, END_OF_PLAY, JETSTREAM, Nats, SECRET, Scratch, assert_has, assert_has_all,
    assert_lacks, column, eventually, marks_of,
};

const FOR_FOUR: (&str, &str) = ("range(1, 5)", "4");
const HIDDEN: (&str, &str) = ("range(1, 5)", "2\n    hidden = True");
/// A bot with no `bot.toml`, which always takes the most.
const GREEDY: &str = "import json, sys
for line in sys.stdin:
    kind = json.loads(line)['type']
    if kind != 'end':
        print('ready' if kind == 'start' else '2', flush=True)
";

/// An event of `count.py` for `greedy`, `meek`, and this many random bots.
fn write_event(scratch: &Scratch, settings: &str, random_bots: usize) {
    scratch.write("greedy/bot.py", GREEDY);
    scratch.scripted_bot("meek", "reply = '1'");
    let mut text = format!("game = 'count.py'\nbots = ['meek', 'greedy']\n{SECRET}\n{settings}\n");
    for number in 1..=random_bots {
        text += &format!("[teams.random{number}]\nbot = 'house:random'\n");
    }
    scratch.write("cup.toml", text);
}

fn leader(standings: &Value) -> Value {
    standings["standings"][0]["id"].clone()
}

#[test]
fn every_format_plays_it_with_scores_that_are_fractions() {
    for settings in [
        "format = 'round-robin'",
        "format = 'swiss'",
        "format = 'knockout'",
        "format = 'double-knockout'",
        "format = 'groups-knockout'\ngroups = 2\nadvance = 1",
        "format = 'gauntlet'\nchallengers = 2",
        "format = 'time-trial'",
        "format = 'swiss'\nseats = 3",
        "format = 'knockout'\nseats = 3",
    ] {
        let scratch = Scratch::new();
        scratch.count_game(&[]);
        let rules = "pairs = 1\nrules = { turns = 60, unit = 0.07 }";
        write_event(&scratch, &format!("{settings}\n{rules}"), 3);
        let standings = scratch.data("run cup.toml");
        assert_eq!(leader(&standings), "greedy", "{settings}");
        assert_eq!(scratch.data("verify")["verified"], true, "{settings}");
        let scores = column(&standings["standings"], "score");
        assert!(scores.iter().any(Value::is_f64), "{settings}: {scores:?}");
        let is_tidy = |score: &Value| score.to_string().len() < 8;
        assert!(scores.iter().all(is_tidy), "{settings}: {scores:?}");
    }
}

#[test]
fn leaving_early_does_not_pay_where_scores_are_below_zero() {
    let scratch = Scratch::new();
    scratch.count_game(&[("range(1, 5)", "1")]);
    write_event(&scratch, "format = 'time-trial'\nrules.unit = -1", 0);
    scratch.scripted_bot("meek", "os._exit(1)");
    let standings = scratch.data("run cup.toml");
    assert_eq!(column(&standings["standings"], "id"), ["greedy", "meek"]);
    assert_eq!(standings["standings"][0]["ahead_on"], "forfeits");
    assert_eq!(standings["standings"][0]["losses"], 0);

    let fickle = "message['view']['card'][-1] < '5' and os._exit(1); reply = '2'";
    scratch.scripted_bot("meek", fickle);
    let line = "compare greedy meek --game count.py --set unit=-1 --pairs 8 --seed 1 --json";
    assert!(scratch.run(line).json()["score"].as_f64().unwrap() > 0.5);
}

#[test]
fn a_game_for_four_is_checked_compared_adopted_rehearsed_and_played() {
    let scratch = Scratch::new();
    scratch.count_game(&[FOR_FOUR]);
    write_event(&scratch, "pairs = 1\nrules.turns = 40", 3);
    assert_has(
        scratch.run("check greedy --game count.py").ok().stdout,
        "passes",
    );
    scratch.scripted_bot("wrong", "reply = '3'");
    let report = scratch.run("check wrong --game count.py");
    assert_eq!(report.code, Some(1));
    assert_has(
        report.stdout,
        "It answered `3` in step 1, which was not legal",
    );
    scratch.scripted_bot("brief", "os._exit(1)");
    let report = scratch.run("check brief --game count.py");
    assert_has(report.stdout, "in step 1 of");
    let compared = scratch.run("compare greedy meek --game count.py --pairs 3 --json");
    assert_eq!(compared.json()["score"], 1.0);
    scratch.write("download/ada/player.py", GREEDY);
    let adopted = scratch.run("adopt download --into teams --game count.py --json");
    assert_eq!(adopted.json()["teams"][0]["status"], "plays");

    scratch.run("rehearse cup.toml").ok();
    assert_eq!(leader(&scratch.data("run cup.toml")), "greedy");
    scratch.rule("withdraw meek");
    let played = scratch.matches("");
    assert!(played.iter().all(|it| it["players"][3].is_object()));
    scratch.replace_in("cup.toml", "pairs = 1", "seats = 2");
    scratch
        .run("run cup.toml --data other")
        .refuses(&["cup.toml", "seats"]);
}

#[test]
fn a_failed_game_costs_no_team_and_only_then_may_a_mended_one_play_on() {
    let scratch = Scratch::new();
    let bug = "self.turn += 1; assert self.totals != [8, 4]";
    scratch.count_game(&[(END_OF_PLAY, bug)]);
    write_event(&scratch, "pairs = 2\nconcurrency = 1", 1);
    for _ in 0..2 {
        let stopped = scratch.run("run cup.toml --data data");
        stopped.refuses(&["no team loses", "AssertionError", "seed ", "Mend the game"]);
    }
    let before = scratch.matches("");
    assert!((1..12).contains(&before.len()), "{}", before.len());

    scratch.count_game(&[]);
    let standings = scratch.data("run cup.toml");
    assert_eq!(column(&standings["standings"], "forfeits"), [0, 0, 0]);
    assert_eq!(scratch.matches("").len(), 12);

    scratch.count_game(&[(END_OF_PLAY, "self.turn += 2")]);
    let refused = scratch.run("run cup.toml --data data");
    refused.refuses(&["already started", "the game's files changed"]);

    // The data folder, and a backup of it, have both versions.
    std::fs::remove_file(scratch.path("count.py")).unwrap();
    scratch.run("backup copy --data data").ok();
    assert_has(scratch.run("verify --data copy").ok().stdout, "12 matches");
    let id = before[0]["id"].as_str().unwrap();
    scratch
        .run(&format!("replay {id} --data data --save log.jsonl"))
        .ok();
    scratch
        .run(&format!("replay {id} --data data --verify"))
        .ok();
    scratch.run("replay log.jsonl --data data --verify").ok();
    scratch.run("archive site --data data --anonymous").ok();

    let header = scratch.log("log.jsonl").remove(0);
    let hash = header["game_hash"].as_str().unwrap();
    scratch.append(&format!("data/bots/{hash}/game.py"), "# edited\n");
    scratch
        .run("verify --data data")
        .refuses(&["not the version"]);

    // A team's snapshot is not run as a game, whatever a log says.
    let bots_hash = column(&header["bots"], "hash")
        .into_iter()
        .find(Value::is_string);
    let bots_hash = bots_hash.unwrap();
    scratch.replace_in("log.jsonl", hash, bots_hash.as_str().unwrap());
    scratch
        .run("replay log.jsonl --data data --verify")
        .refuses(&["--game"]);
}

#[test]
fn the_daemon_plays_on_once_the_game_is_mended_and_tells_teams_nothing_of_it() {
    let scratch = Scratch::new();
    scratch.count_game(&[(END_OF_PLAY, "self.turn += 1; secret_answer")]);
    write_event(&scratch, "pairs = 1\n[uploads]", 0);
    let tokens = scratch.enrol("team\nmeek\n");
    let daemon = Daemon::start(&scratch, "cup.toml");
    scratch.run("rule start --data data").ok();
    daemon.wait_for_message("secret_answer");
    let refused = daemon.post("/api/events/cup/practice", &tokens[0], &json!({}));
    assert_eq!(refused.status, 503);
    assert_lacks(refused.body, "secret_answer");

    scratch.count_game(&[]);
    daemon.wait_for_cycle(1);
    let uploaded = daemon.upload("cup", "bot.py", &tokens[0], GREEDY.as_bytes());
    assert_eq!(uploaded.json()["accepted"], true, "{}", uploaded.body);
    let practice = daemon.post("/api/events/cup/practice", &tokens[0], &json!({}));
    assert_eq!(practice.json()["result"]["players"][0]["score"], 8);
}

#[test]
fn nothing_public_tells_a_secret_until_every_match_on_its_seed_is_over() {
    let scratch = Scratch::new();
    scratch.count_game(&[HIDDEN]);
    let rules = "rules = { sandbox = 'off', move_time = '5m', clock = 'wall' }";
    write_event(&scratch, &format!("pairs = 1\nconcurrency = 1\n{rules}"), 0);
    let (waiting, go) = (scratch.path("waiting"), scratch.path("go"));
    let code = format!(
        "if step == 4:\n  print('waiting', file=open({waiting:?}, 'w'), flush=True)\n  \
         while not os.path.exists({go:?}): time.sleep(0.01)\nreply = '1'"
    );
    scratch.scripted_bot("meek", &code);
    let daemon = Daemon::start(&scratch, "cup.toml");
    scratch.wait_for_text("waiting", "waiting");
    let listed = eventually("the first match to be stored", || {
        let listed = daemon.get("/api/events/cup/matches").json();
        listed[0].is_object().then_some(listed)
    });
    assert_eq!(listed[0]["seed"], Value::Null);
    assert_eq!(daemon.get("/api/events/cup/live").json(), json!([]));
    let routes = |number: u32| {
        let id = format!("/api/matches/cup-c1-r1-p1-m{number}");
        ["", "/frames", "/log"].map(|part| format!("{id}{part}"))
    };
    assert_eq!(routes(1).map(|route| daemon.get(&route).status), [403; 3]);
    assert_eq!(routes(2).map(|route| daemon.get(&route).status), [404; 3]);

    scratch.write("go", "");
    daemon.wait_for_cycle(1);
    for number in [1, 2] {
        assert_has(daemon.get(&routes(number)[1]).body, "card-");
    }
}

#[test]
fn workers_fetch_the_game_and_report_its_failure() {
    let scratch = Scratch::new();
    scratch.count_game(&[(END_OF_PLAY, "self.turn += 1; 1 / (len(self.cards) - 3)")]);
    write_event(&scratch, "pairs = 1\nseats = 3", 2);
    let nats = Nats::start(&scratch, JETSTREAM);
    let _worker = nats.start_worker("lab");
    let line = format!("run cup.toml {}", nats.flag());
    let stopped = scratch.run(&format!("{line} --data data"));
    stopped.refuses(&["on worker lab", "ZeroDivisionError"]);

    scratch.count_game(&[]);
    assert_eq!(leader(&scratch.data(&line)), "greedy");
    assert!(scratch.matches("").iter().all(|it| it["worker"] == "lab"));
    assert_eq!(scratch.data("verify")["verified"], true);
}

#[test]
fn it_gives_marks_that_an_appeal_proves_with_the_game() {
    let scratch = Scratch::new();
    scratch.count_game(&[FOR_FOUR]);
    let tier = "[[grading.tier]]\nagainst = 'house:random'\nshare = 0.5\nmarks = 50";
    write_event(&scratch, &format!("rules.turns = 40\n{tier}"), 0);
    let sheet = scratch.grade();
    let marks = ["greedy", "meek"].map(|team| marks_of(&sheet, team)["marks"].clone());
    assert_eq!(marks, [50.0, 0.0]);
    scratch
        .run("grade cup.toml --data data --feedback feedback")
        .ok();
    assert_eq!(scratch.data("verify")["verified"], true);

    scratch.appeal("meek");
    let with_game = scratch
        .run("verify bundle.zip --game count.py --json")
        .json();
    assert_eq!(with_game["moves_checked"], true);
    let without = scratch.run("verify bundle.zip --json");
    assert_eq!(without.json()["moves_checked"], false);
    assert_has(without.stderr, "name its file with --game");

    // Another version of the game is another commitment, and its matches are played afresh.
    let played = scratch.graded_matches();
    scratch.count_game(&[FOR_FOUR, ("+= int(action)", "-= int(action)")]);
    scratch
        .run("verify bundle.zip --game count.py")
        .refuses(&["not the version"]);
    assert_eq!(marks_of(&scratch.grade(), "meek")["marks"], 50.0);
    assert!(scratch.graded_matches() > played);
    scratch.appeal("meek");
    let verified = scratch.run("verify bundle.zip --game count.py").ok();
    assert_has_all(verified.stdout, &["the game's files changed", "Verified"]);
}

#[test]
fn init_writes_a_class_that_finds_its_game() {
    let scratch = Scratch::new();
    scratch.count_game(&[]);
    scratch.run("init class --game count.py").ok();
    scratch.write("class/teams/ada/bot.py", GREEDY);
    let sheet = scratch.data("grade class/class.toml");
    assert_eq!(marks_of(&sheet, "ada")["marks"], 100.0);

    scratch.write("class/game.py", scratch.read("count.py"));
    scratch.write("class/cup.toml", "game = '.'");
    scratch
        .run("run class/cup.toml --data data")
        .refuses(&["give the game its own"]);
}
