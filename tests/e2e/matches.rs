//! Ordinary matches.

use serde_json::json;

use crate::support::{Scratch, assert_has, assert_lacks, column, run};

#[test]
fn demo_needs_no_files() {
    let stdout = Scratch::new().run("demo --seed 1").ok().stdout;
    assert_has(&stdout, "http://127.0.0.1:");
    assert_has(&stdout, "wins the cup");
}

#[test]
fn demo_listens_where_it_is_told() {
    let scratch = Scratch::new();
    assert_has(
        scratch.run("demo --listen 127.0.0.2:0").ok().stdout,
        "http://127.0.0.2:",
    );
    scratch
        .run("demo --listen nowhere")
        .refuses(&["an address and a port"]);
}

#[test]
fn a_verdict_says_what_decided_the_match() {
    let scratch = Scratch::new();
    scratch.write(
        "absent/bot.toml",
        "transport = 'stdio'\ncommand = ['./missing']",
    );
    for (line, verdict) in [
        (
            "absent house:random",
            "house:random wins, because absent could not start: ",
        ),
        ("absent absent", "No winner: absent (A) could not start: "),
        (
            "house:champion house:random --game brains --steps 300 --set order=rotate",
            "house:champion wins on damage to zombies, ",
        ),
    ] {
        assert_has(
            scratch.run(&format!("match {line} --seed 1")).stdout,
            verdict,
        );
    }
}

#[test]
fn the_result_has_the_documented_shape_and_replays_the_same() {
    let scratch = Scratch::new();
    let result = scratch
        .play("house:shortest house:random --steps 80")
        .json();
    assert_eq!(result["game"], "maze");
    assert_eq!(result["seed"], 7);
    assert_eq!(result["steps"], 80);
    let winner = &result["players"][0];
    let loser = &result["players"][1];
    let keys: Vec<&String> = winner.as_object().unwrap().keys().collect();
    assert_eq!(
        keys,
        [
            "id", "name", "rank", "score", "status", "reason", "actions", "faults", "time_ms"
        ]
    );
    assert_eq!(winner["id"], "house:shortest");
    assert_eq!(winner["rank"], 1);
    assert_eq!(loser["rank"], 2);
    assert_eq!(winner["actions"], 80);
    assert_eq!(scratch.run("replay log.jsonl --json").json(), result);
}

#[test]
fn the_summary_says_who_won_and_the_match_is_kept_without_asking() {
    let scratch = Scratch::new();
    let output = scratch
        .run("match house:random house:shortest --seed 3")
        .ok();
    assert_has(&output.stdout, "house:shortest wins on score");
    assert_has(&output.stdout, "Median ms");
    assert_has(
        scratch.run("replay --verify").ok().stdout,
        "house:shortest wins on score",
    );
}

#[test]
fn one_strategy_plays_the_same_match_on_every_transport() {
    let mut played = Vec::new();
    for without in ["", "linux"] {
        let scratch = Scratch::without(without);
        scratch.example_bots(&["python-files", "python-stdio", "c-library"]);
        for bot in [
            "python-files",
            "python-files/bot.py",
            "python-stdio",
            "c-library",
            "c-library --trust",
        ] {
            // Some of these are on the wall clock, which a crowded machine runs down.
            let rules = "--steps 40 --move-time 30s --set order=rotate";
            let output = scratch.play(&format!("{bot} python-stdio {rules}"));
            assert!(output.finisher()["score"].as_i64() > Some(0));
            assert_eq!(
                output.stderr.contains("no sandbox, on the wall clock"),
                without == "linux"
            );
            played.push((scratch.actions(), output.json()["hash"].clone()));
        }
    }
    assert!(played.iter().all(|other| *other == played[0]));
}

#[test]
fn eight_bots_of_mixed_transports_share_a_match() {
    let scratch = Scratch::new();
    scratch.example_bots(&["python-files", "python-stdio", "c-library"]);
    let bots = "python-files python-stdio c-library house:shortest \
                house:random c-library python-files python-stdio";
    let result = scratch.play(&format!("{bots} --steps 30")).json();
    assert_eq!(column(&result["players"], "actions"), [30; 8]);
    scratch
        .run(&format!("match {}", "house:random ".repeat(9)))
        .refuses(&["1 to 8 bots"]);
}

#[test]
fn the_quicker_bot_moves_first_unless_the_order_rotates() {
    let scratch = Scratch::new();
    scratch.scripted_bot("slow", "burn(30)");
    let orders = |scratch: &Scratch| {
        scratch.log("log.jsonl")[2..6]
            .iter()
            .map(|line| line["order"][0].clone())
            .collect::<Vec<_>>()
    };
    scratch.play("slow house:random --steps 4");
    assert_eq!(orders(&scratch), [1, 1, 1, 1]);
    scratch.play("slow house:random --steps 4 --set order=rotate");
    assert_eq!(orders(&scratch), [0, 1, 0, 1]);
}

#[test]
fn every_ending() {
    let scratch = Scratch::new();
    let solo = scratch.play("house:shortest --set coins=3").json();
    let player = &solo["players"][0];
    assert_eq!(solo["ending"], "coins");
    assert_eq!(player["score"], 3);
    assert_eq!(player["fewest_actions"], player["actions"]);
    assert_eq!(
        scratch
            .play("house:random --steps 100000000 --set duration=20ms")
            .json()["ending"],
        "duration"
    );
    let crash = scratch
        .play("house:random house:random --steps 100000 --set collision=eliminate")
        .json();
    let out = crash["players"]
        .as_array()
        .unwrap()
        .iter()
        .find(|player| player["status"] == "eliminated")
        .unwrap();
    assert_eq!(crash["ending"], "one-left");
    assert_eq!(out["rank"], 2);
    scratch.scripted_bot("idle", "");
    let draw = scratch.play("idle idle --steps 2").json();
    assert_eq!(draw["players"][0]["rank"], 1);
    assert_eq!(draw["players"][1]["rank"], 1);
}

#[test]
fn house_shortest_never_walks_into_a_rival() {
    let scratch = Scratch::new();
    for rule in ["block", "eliminate"] {
        let rules = format!("--steps 2000 --set order=rotate --set collision={rule}");
        let result = scratch
            .play(&format!("house:shortest house:shortest {rules}"))
            .json();
        for player in result["players"].as_array().unwrap() {
            assert_eq!(player["status"], "finished");
            assert_eq!(player["faults"]["blocked"], 0);
            assert!(player["score"].as_i64() > Some(100), "{player}");
        }
    }
}

#[test]
fn bots_get_the_documented_messages_and_never_the_seed() {
    let scratch = Scratch::new();
    let code = r#"setup = start['setup']
print(start['seed'] == 7, start['you'], setup['width'], sorted(message), file=sys.stderr)
reply = '{"step": %d, "action": "DOWN"}\r' % step"#;
    scratch.scripted_bot("bot", code);
    let output = scratch.play("bot --steps 2");
    assert_has(
        &output.stderr,
        "False 0 7 ['step', 'time_ms', 'type', 'view']",
    );
    assert_has(
        &output.stderr,
        "['last', 'step', 'time_ms', 'type', 'view']",
    );
    assert_has(&output.stderr, r#"END {"type":"end","rank":1,"score":0}"#);
    assert_eq!(scratch.actions(), [json!(["down"]), json!(["down"])]);
}

#[test]
fn spaces_accents_and_emoji_work_in_paths_and_names() {
    let scratch = Scratch::new();
    scratch.course_bot("đội của tôi 🐉", "handshake");
    let manifest = format!(
        "\u{feff}name = \"../a \\u001b[31m é\"\n{}",
        scratch.read("đội của tôi 🐉/bot.toml")
    )
    .replace('\n', "\r\n");
    scratch.write("đội của tôi 🐉/bot.toml", manifest);
    let output = run(scratch
        .command("match --steps 5 --json")
        .arg("đội của tôi 🐉"));
    let player = output.finisher();
    assert_eq!(player["id"], "đội của tôi 🐉");
    assert_eq!(player["name"], "../a \u{fffd}[31m é");
    assert_eq!(player["actions"], 5);
}

#[test]
fn a_bot_is_built_once_for_each_version() {
    let scratch = Scratch::new();
    scratch.example_bot("c-library", "bot");
    assert_has(scratch.play("bot --steps 5").stderr, "building bot");
    assert_lacks(scratch.play("bot --steps 5").stderr, "building");
    scratch.replace_in("bot/bot.c", "return WORDS[way]", "return \"wait\"");
    scratch.play("bot --steps 1");
    assert_eq!(scratch.actions(), [json!(["wait"])]);
    scratch.write("bot/bot.c", "not C");
    let output = scratch.play("bot");
    output.forfeits("its build failed");
    assert_has(output.stderr, "bot.c:1");
    assert!(!scratch.path("bot/libbot.so").exists());
}

#[test]
fn bad_usage_is_refused_with_its_place_and_cause() {
    let scratch = Scratch::new();
    scratch.write("typo/bot.toml", "name = \"a\"\ntransprot = \"stdio\"\n");
    scratch.write("empty/readme.txt", "");
    scratch.run("match typo").refuses(&[
        "typo/bot.toml: line 2, column 1",
        "did you mean `transport`?",
    ]);
    scratch
        .run("match empty")
        .refuses(&["neither bot.py nor bot.toml"]);
    scratch.run("match nowhere").refuses(&["nowhere"]);
    scratch
        .run("match house:shortst")
        .refuses(&["did you mean `shortest`?"]);
    scratch
        .run("match house:random --game chess")
        .refuses(&["unknown game"]);
    scratch
        .run("match house:random --move-time 5")
        .refuses(&["move_time", "unit"]);
    scratch
        .run("match house:random --set python=/no/python")
        .refuses(&["rule `python`"]);
    scratch
        .run("match house:random --seed 9007199254740992")
        .refuses(&["--seed"]);
    scratch
        .run("match house:random --log battle.txt")
        .refuses(&["not a match log"]);
    assert_eq!(
        scratch.run("match house:random --log /dev/full").code,
        Some(3)
    );
}
