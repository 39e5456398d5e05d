//! Logs, and `replay`.

use serde_json::{Value, json};

use crate::support::{BATTLE, Scratch, assert_has};

fn recorded() -> Scratch {
    let scratch = Scratch::new();
    scratch.play("house:shortest house:random --steps 40");
    scratch
}

/// Writes `log.jsonl` to `edited.jsonl`, with `change` made to its lines.
fn edit(scratch: &Scratch, change: impl Fn(&mut Vec<Value>)) {
    let mut lines = scratch.log("log.jsonl");
    change(&mut lines);
    let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
    scratch.write("edited.jsonl", text);
}

#[test]
fn verify_says_where_a_log_first_departs() {
    let scratch = recorded();
    type Change = fn(&mut Vec<Value>);
    let changes: [(Change, &str); 9] = [
        (
            |lines| lines[18]["actions"][0] = json!("wait"),
            "line 19, step 17: these actions lead to the state hash",
        ),
        (
            |lines| lines[5]["actions"][1] = json!("jump"),
            "step 4: house:random (seat 1) plays `jump`",
        ),
        (
            |lines| lines[5]["order"].as_array_mut().unwrap().reverse(),
            "step 4: the actions are in the order",
        ),
        (
            |lines| lines[5]["us"][0] = json!(2_000_000),
            "but has no time-out",
        ),
        (
            |lines| lines[5]["faults"] = json!([{"seat": 0, "kind": "blocked"}]),
            "step 4: the log's blocked moves",
        ),
        (|lines| _ = lines.remove(9), "step 8 should come here"),
        (
            |lines| _ = lines.remove(41),
            "the match is not over after step 39",
        ),
        (
            |lines| lines[42]["result"]["players"][1]["score"] = json!(99),
            "the result: `players[1].score` is 99",
        ),
        (|lines| lines[0]["seed"] = json!(8), "state hash"),
    ];
    for (change, expected) in changes {
        edit(&scratch, change);
        let output = scratch.run("replay edited.jsonl --verify");
        assert_eq!(output.code, Some(1), "{expected}");
        assert_has(output.stdout, expected);
        scratch
            .run("replay edited.jsonl --json")
            .refuses(&["departs from the rules"]);
    }
}

#[test]
fn a_damaged_log_is_refused_with_its_place() {
    let scratch = recorded();
    edit(&scratch, |lines| lines[0]["version"] = json!(99));
    scratch
        .run("replay edited.jsonl --text")
        .refuses(&["version 99", "upgrade"]);
    edit(&scratch, |lines| lines[0]["map"]["coin"] = json!([70, 0]));
    scratch
        .run("replay edited.jsonl --text")
        .refuses(&["line 1", "[70, 0]"]);
    edit(&scratch, |lines| {
        lines[3]["forfeits"] = json!([{"seat": 9, "reason": ""}])
    });
    scratch
        .run("replay edited.jsonl --verify")
        .refuses(&["line 4", "2 seats"]);
    scratch.write(
        "edited.jsonl",
        scratch
            .read("log.jsonl")
            .replace("{\"step\":6,", "{\"step\":6;"),
    );
    scratch
        .run("replay edited.jsonl --verify")
        .refuses(&["edited.jsonl: line 8, column 10"]);
    scratch
        .run("replay battle.txt")
        .refuses(&["not a mazearena match log"]);
    scratch
        .run("replay missing.jsonl")
        .refuses(&["missing.jsonl"]);
}

#[test]
fn a_log_cut_short_replays_up_to_the_cut_and_says_so() {
    let scratch = recorded();
    let whole = scratch.read("log.jsonl");
    scratch.write(
        "cut.jsonl",
        &whole[..whole.find("{\"step\":21").unwrap() + 20],
    );
    let output = scratch.run("replay cut.jsonl --json");
    assert_eq!(output.json()["steps"], 20);
    assert_eq!(output.json()["ending"], "unfinished");
    assert_has(output.stderr, "cut short after step 20");
    assert_has(
        scratch.run("replay cut.jsonl --verify").stdout,
        "cut short after step 20",
    );

    scratch
        .run("match house:random --seed 1 --steps 20000 --log long.jsonl.zst")
        .ok();
    let packed = std::fs::read(scratch.path("long.jsonl.zst")).unwrap();
    let unpacked = zstd::decode_all(&packed[..]).unwrap();
    let lines = unpacked.iter().filter(|&&byte| byte == b'\n').count();
    assert_eq!(lines, 20_003);
    scratch.write("cut.bin", &packed[..packed.len() / 2]);
    let result = scratch.run("replay cut.bin --json").json();
    assert!((5000..15_000).contains(&result["steps"].as_u64().unwrap()));
}

#[test]
fn a_log_saved_again_by_an_editor_still_verifies() {
    let scratch = recorded();
    let text = format!(
        "\u{feff}{}",
        scratch.read("log.jsonl").replace('\n', " \r\n\r\n")
    );
    scratch.write("utf8.txt", &text);
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    scratch.write("utf16.txt", utf16);
    for name in ["utf8.txt", "utf16.txt"] {
        assert_has(
            scratch.run(&format!("replay {name} --verify")).ok().stdout,
            "Verified: 40 steps",
        );
    }
}

#[test]
fn text_draws_every_step() {
    let text = recorded().run("replay log.jsonl --text").ok().stdout;
    assert!(
        text.starts_with(&format!("Step 0\n{BATTLE}Step 1\n")),
        "{text}"
    );
    assert_eq!(text.matches("Step ").count(), 41);
}

#[test]
fn metadata_is_written_for_a_teams_own_displayer() {
    let scratch = recorded();
    let score = scratch.run("replay log.jsonl --json").first_player()["score"].clone();
    let displayer = |view: &str| {
        scratch
            .run(&format!(
                "replay log.jsonl --metadata shown.json --speed 10000 {view}"
            ))
            .ok();
        serde_json::from_str::<Value>(&scratch.read("shown.json")).unwrap()
    };
    assert_eq!(displayer("")["bots"][0]["score"], score);
    let solo = displayer("--view solo");
    let keys: Vec<&String> = solo.as_object().unwrap().keys().collect();
    assert_eq!(keys, ["width", "height", "obstacles", "bot", "coin"]);
    let _display = scratch.start("display -i shown.json");
    assert_eq!(displayer("--wait-screen")["screen"], true);
}

#[test]
fn the_benefit_of_the_doubt_is_shown_and_verified_to_be_bounded() {
    let scratch = recorded();
    let doubt_in = |steps: usize, seat: usize| {
        edit(&scratch, |lines| {
            let evidence =
                json!({"limit_ms": 1000, "charged_ms": 1002, "wall_ms": 1002, "doubt_ms": 5});
            for line in &mut lines[2..2 + steps] {
                line["excused"] = json!([{"seat": seat, "kind": "doubt", "evidence": evidence}]);
            }
            lines[42]["result"]["players"][1]["doubts"] = json!(steps);
        });
        scratch.run("replay edited.jsonl --verify")
    };
    doubt_in(10, 1).ok();
    assert_has(
        scratch
            .run("replay edited.jsonl --metadata shown.json --speed 1000")
            .ok()
            .stdout,
        "house:random had the benefit of the doubt in 10 steps",
    );
    assert_has(
        doubt_in(11, 1).stdout,
        "step 11: house:random (seat 1) has the benefit of the doubt once too often",
    );
    edit(&scratch, |lines| {
        let evidence = json!({"limit_ms": 1000, "charged_ms": 1002, "wall_ms": 1002});
        lines[1]["faults"] = json!([{"seat": 0, "kind": "timeout", "count": 10, "text": "late"}]);
        lines[2]["excused"] = json!([{"seat": 0, "kind": "doubt", "evidence": evidence}]);
    });
    assert_has(
        scratch.run("replay edited.jsonl --verify").stdout,
        "step 1: house:shortest (seat 0) has the benefit of the doubt once too often",
    );
    assert_has(doubt_in(1, 2).stderr, "does not fit a match of 2 seats");
}
