//! `similar`

use serde_json::json;

use crate::support::{SEEKER, Scratch, assert_has, column};

/// [`SEEKER`] as a copier would hand it in.
fn disguised() -> String {
    let renamed = SEEKER
        .replace("first_move", "pick")
        .replace("firsts", "seen")
        .replace("view", "state")
        .replace("0.001", "0.002");
    let commented = renamed.replace("    while queue:", "    # Search.\n\n    while queue:");
    format!("{commented}\n\ndef padding(items):\n    return sorted(set(items), key=str)[::2]\n")
}

#[test]
fn copies_are_listed_most_alike_first_and_honest_work_is_not() {
    let scratch = Scratch::new();
    scratch.write("teams/original/bot.py", SEEKER);
    scratch.write("teams/twin/src/other.py", SEEKER.replace('\n', "\r\n"));
    scratch.write("teams/copier/bot.py", disguised());
    scratch.copy("tests/bots/course_bot.py", "teams/honest/bot.py");
    scratch.example_bot("python-files", "teams/honest-too");
    scratch.write("teams/empty/notes.txt", "");
    scratch.write("teams/empty-too/notes.txt", "");

    let pairs = scratch.run("similar teams --json").json();
    let expected = [
        ["original", "twin"],
        ["copier", "original"],
        ["copier", "twin"],
    ];
    assert_eq!(json!(column(&pairs, "teams")), json!(expected));
    assert_eq!(pairs[0]["similarity"], 1.0);
    assert!(pairs[1]["similarity"].as_f64() > Some(0.9), "{pairs}");

    let output = scratch
        .run("similar teams/copier teams/twin teams/empty")
        .ok();
    assert_has(output.stdout, "bot.py and src/other.py");
    assert_has(output.stderr, "empty has no source files");
}

#[test]
fn the_starter_is_taken_out() {
    let scratch = Scratch::new();
    scratch.write("skeleton/bot.py", SEEKER);
    for (team, own_work) in [
        ("a", "tests/bots/server.py"),
        ("b", "tests/bots/scripted.py"),
    ] {
        scratch.run(&format!("new teams/{team}")).ok();
        scratch.copy(own_work, &format!("teams/{team}/own.py"));
    }
    assert_eq!(scratch.run("similar teams --json").json(), json!([]));

    scratch.append("teams/a/own.py", SEEKER);
    scratch.prepend("teams/b/own.py", SEEKER);
    assert_eq!(
        scratch.run("similar teams --json").json()[0]["teams"],
        json!(["a", "b"])
    );
    assert_eq!(
        scratch
            .run("similar teams --starter skeleton --json")
            .json(),
        json!([])
    );
    scratch
        .run("similar teams --starter absent")
        .refuses(&["absent: No such file"]);
}
