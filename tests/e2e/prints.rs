//! What bots print: that it is kept, which step it belongs to, and who may read it.

use serde_json::{Value, json};

use crate::support::{
    Daemon, JETSTREAM, Nats, SECRET, Scratch, assert_has, assert_has_all, assert_lacks, column,
    plain_text,
};

const FIRST_MATCH: &str = "/api/matches/cup-c1-r1-p1-m1";
/// It never flushes its prints, and is killed at the end of its match.
const PYTHON_FILE_BOT: &str = r#"
import json, sys, time
answered = None
while True:
    step = json.load(open(sys.argv[2]))["step"]
    if step != answered:
        answered = step
        print("thinking in", step)
        with open(sys.argv[4], "a") as file:
            print("wait", file=file)
    time.sleep(0.001)
"#;

/// Plays `cup.toml`, in which `ada` has the first seat of the first match. Gives the teams' tokens.
fn play_cup(scratch: &Scratch, rules: &str) -> Vec<String> {
    let event = format!("{SECRET}\npairs = 1\nbots = ['ada', 'bob']\n[rules]\n{rules}");
    scratch.write("cup.toml", format!("{event}\nmove_time = '1m'"));
    scratch.data("run cup.toml");
    scratch.enrol("id\nada\nbob\neve\n")
}

fn prints_of(daemon: &Daemon<'_>, token: &str) -> Value {
    let path = format!("{FIRST_MATCH}/prints");
    daemon.get_with_token(&path, token).json()
}

#[test]
fn prints_that_are_never_flushed_are_kept_with_their_steps() {
    let scratch = Scratch::new();
    scratch.write("ada/bot.py", PYTHON_FILE_BOT);
    scratch.write("ada/bot.toml", "transport = 'files'");
    scratch.run("new bob --lang c --transport files").ok();
    scratch.replace_in(
        "bob/files_transport.c",
        "static void append_line(const char *path, const char *line) {",
        "static void append_line(const char *path, const char *line) { puts(\"in C\");",
    );
    let tokens = play_cup(&scratch, "steps = 30");
    let daemon = Daemon::start(&scratch, "cup.toml");

    let own = |text: &dyn Fn(u64) -> String| {
        let print =
            |step| json!({"step": step, "text": text(step), "stray": false, "cut_bytes": 0});
        Value::from_iter((1..=30).map(print))
    };
    let in_python = own(&|step| format!("thinking in {step}\n"));
    assert_eq!(prints_of(&daemon, &tokens[0]), json!([in_python, null]));
    let in_c = own(&|_| "in C\n".into());
    assert_eq!(prints_of(&daemon, &tokens[1]), json!([null, in_c]));
    let path = format!("{FIRST_MATCH}/prints");
    assert_eq!(daemon.get_with_token(&path, &tokens[2]).status, 403);
    assert_eq!(daemon.get(&path).status, 401);
}

#[test]
fn a_solver_that_is_killed_keeps_its_prints() {
    let scratch = Scratch::new();
    scratch.write("ada/bot.py", "print('searching')\nwhile True: pass");
    scratch.manifest("ada", "once", &["python3", "bot.py"], "");
    let rules = "rules = {start_time = '1s', move_time = '1s'}";
    let event = format!("game = 'castle'\nformat = 'time-trial'\npairs = 1\n{rules}");
    scratch.write("cup.toml", format!("{event}\nbots = ['ada']"));
    scratch.data("run cup.toml");
    let tokens = scratch.enrol("id\nada\n");
    let daemon = Daemon::start(&scratch, "cup.toml");
    let prints = prints_of(&daemon, &tokens[0]);
    assert_eq!(column(&prints[0], "text"), ["searching\n"]);
}

#[test]
fn a_starter_that_is_killed_keeps_half_a_line_and_stray_lines_keep_their_order() {
    let scratch = Scratch::new();
    scratch.run("new ada").ok();
    scratch.replace_in(
        "ada/stdio_transport.py",
        "    for line in sys.stdin:",
        "    print('searching', end=' ')\n    while True: pass\n    for line in sys.stdin:",
    );
    scratch.scripted_bot("bob", "reply = 'thinking\\nwait'");
    let event = "pairs = 1\nbots = ['ada', 'bob']\nrules = {steps = 1, move_time = '1s'}";
    scratch.write("cup.toml", event);
    scratch.data("run cup.toml");
    let organiser = scratch.run("teams organiser --data data").ok().stdout;
    let daemon = Daemon::start(&scratch, "cup.toml");
    let prints = prints_of(&daemon, &organiser);
    assert_eq!(column(&prints[0], "text"), ["searching "]);
    assert_eq!(column(&prints[1], "text")[..2], ["thinking", "wait"]);
}

#[test]
fn of_too_many_prints_the_first_and_the_last_are_kept_and_the_rest_counted() {
    let scratch = Scratch::new();
    scratch.scripted_bot("ada", "print(f'{step:03}', 'x' * 995, file=sys.stderr)");
    scratch.scripted_bot("bob", "pass");
    let tokens = play_cup(&scratch, "steps = 200");
    let daemon = Daemon::start(&scratch, "cup.toml");

    let prints = prints_of(&daemon, &tokens[0])[0].take();
    let mut accounted = 0;
    for print in prints.as_array().unwrap() {
        let text = print["text"].as_str().unwrap();
        assert_eq!(print["step"], text[..3].parse::<u64>().unwrap());
        accounted += print["cut_bytes"].as_u64().unwrap() + 1000;
    }
    assert_eq!(accounted, 200 * 1000);
    let steps = column(&prints, "step");
    assert!(steps.len() < 70);
    assert_eq!((&steps[0], steps.last().unwrap()), (&json!(1), &json!(200)));

    let path = format!("{FIRST_MATCH}/stderr");
    let stderr = daemon.get_with_token(&path, &tokens[0]).json();
    assert_has(stderr[0].as_str().unwrap(), " bytes are cut]\n185 xxx");
}

#[test]
fn a_stray_line_reaches_only_its_team_here_and_through_a_worker() {
    for uses_worker in [false, true] {
        let scratch = Scratch::new();
        scratch.count_game(&[]);
        scratch.scripted_bot("ada", "reply = 'ADA-SECRET'");
        scratch.write(
            "bob/bot.py",
            "print('BOB-SECRET', flush=True)\ninput()\ninput()",
        );
        scratch.manifest("bob", "stdio", &["python3", "bot.py"], "");
        scratch.scripted_bot("eve", "reply = '1'");
        let rules = "rules = {max_missed = 2, start_time = '2s', move_time = '1m'}";
        let event = format!("game = 'count.py'\nseats = 3\npairs = 1\n{rules}");
        scratch.write("cup.toml", format!("{event}\nbots = ['ada', 'bob', 'eve']"));
        let tokens = scratch.enrol("id\nada\nbob\n");
        let nats = uses_worker.then(|| Nats::start(&scratch, JETSTREAM));
        let _worker = nats.as_ref().map(|nats| nats.start_worker("one"));
        let flag = nats.as_ref().map(Nats::flag).unwrap_or_default();
        let daemon = Daemon::start(&scratch, &format!("cup.toml {flag}"));
        daemon.wait_for_cycle(1);

        let log = plain_text(".zst", &daemon.download(&format!("{FIRST_MATCH}/log")));
        assert_has_all(&log, &["invalid_action", "slow_start", "an illegal answer"]);
        assert_lacks(log, "SECRET");
        for path in [
            FIRST_MATCH,
            &format!("{FIRST_MATCH}/frames"),
            "/api/events/cup/matches",
        ] {
            let answer = daemon.get(path);
            assert_eq!(answer.status, 200);
            assert_lacks(answer.body, "SECRET");
        }
        for (token, own, other) in [
            (&tokens[0], "ADA-SECRET", "BOB"),
            (&tokens[1], "BOB-SECRET", "ADA"),
        ] {
            let prints = prints_of(&daemon, token).to_string();
            assert_has(&prints, &format!(r#""text":"{own}","stray":true"#));
            let stderr = daemon.get_with_token(&format!("{FIRST_MATCH}/stderr"), token);
            assert_has(&stderr.body, own);
            assert_lacks(prints + &stderr.body, other);
        }
        scratch.run("verify --data data").ok();
    }
}

#[test]
fn a_forgotten_teams_prints_go_and_an_older_release_gives_its_stderr() {
    let scratch = Scratch::new();
    for team in ["ada", "bob"] {
        scratch.scripted_bot(team, &format!("print('from {team}', file=sys.stderr)"));
    }
    play_cup(&scratch, "steps = 2");
    scratch.data("teams forget ada");
    let organiser = scratch.run("teams organiser --data data").ok().stdout;
    let daemon = Daemon::start(&scratch, "cup.toml");
    let prints = prints_of(&daemon, &organiser);
    assert_eq!(prints[0], json!([]));
    assert_eq!(prints[1][0]["text"], "from bob\n");

    scratch.execute_sql("UPDATE details SET prints = x''");
    let prints = prints_of(&daemon, &organiser);
    assert_eq!(column(&prints[1], "step"), [2]);
    assert_has(prints[1].to_string(), r"from bob\nfrom bob\n");
}
