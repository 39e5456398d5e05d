//! Extensions, late work and picks, with grading.

use serde_json::{Value, json};

use crate::support::{
    Daemon, SECRET, SEEKER, Scratch, assert_has, assert_lacks, column, hours_from_now, marks_of,
    zipped,
};

/// Any bot that finishes its one match gets these marks.
const TIER: &str = "[[grading.tier]]\nscore = 1\nmarks = 100";

fn write_event(scratch: &Scratch, deadline_in_hours: i64, late_terms: &str) {
    let deadline = hours_from_now(deadline_in_hours);
    let event = format!("{SECRET}\nrules.steps = 20\nuploads.deadline = {deadline}");
    scratch.write(
        "draft",
        format!("{event}\n[grading]\nmax_pairs = 1\n{late_terms}\n{TIER}"),
    );
    std::fs::rename(scratch.path("draft"), scratch.path("cup.toml")).unwrap();
}

fn lateness(sheet: &Value, id: &str) -> (Value, Value) {
    let team = marks_of(sheet, id);
    (team["late_days"].clone(), team["marks"].clone())
}

#[test]
fn a_late_upload_is_kept_and_costs_marks_unless_the_team_picks_an_earlier_one() {
    let scratch = Scratch::new();
    write_event(&scratch, -50, "late_penalty = 10\nlate_days = 1");
    scratch.write(
        "next.toml",
        format!("{SECRET}\nrules.steps = 20\n[uploads]"),
    );
    let tokens = scratch.enrol("id\nada\nbob\n");
    let [ada, bob] = [&tokens[0], &tokens[1]];
    let organiser = scratch.run("teams organiser --data data").ok().stdout;
    let daemon = Daemon::start(&scratch, "cup.toml next.toml");
    let upload = |event, name, token: &str, version: u32| {
        let source = format!("{}# {version}\n", SEEKER);
        daemon
            .upload(event, name, token.trim(), source.as_bytes())
            .json()
    };
    upload("cup", "bot.py", ada, 1);
    // It came before the deadline.
    scratch.execute_sql("UPDATE uploads SET at = at - 60 * 3600 * 1000000; DELETE FROM history WHERE act LIKE '%late-upload%'");
    let late = upload("cup", "bot.py", ada, 2);
    assert_eq!(
        (&late["accepted"], &late["late_days"]),
        (&json!(true), &json!(3))
    );
    upload("next", "bot.py", bob, 3);

    let sheet = scratch.grade();
    assert_eq!(lateness(&sheet, "ada"), (json!(3), json!(80.0)));
    assert_eq!(marks_of(&sheet, "ada")["version"], late["version"]);
    assert_eq!(marks_of(&sheet, "bob")["status"], "missing");

    let pick = |token, upload: u32| {
        daemon.post("/api/events/cup/hand-in", token, &json!({"upload": upload}))
    };
    assert_eq!(pick(bob, 1).status, 400);
    assert_eq!(pick(ada, 1).json()["upload"], 1);
    upload("cup", "bot.py?team=bob&reason=by+e-mail", &organiser, 4);
    let sheet = scratch.grade();
    assert_eq!(lateness(&sheet, "ada"), (json!(0), json!(100.0)));
    assert_eq!(lateness(&sheet, "bob"), (json!(0), json!(100.0)));

    upload("cup", "bot.py", ada, 5);
    scratch.rule(&format!("extend ada {} --event cup", hours_from_now(-25)));
    assert_eq!(lateness(&scratch.grade(), "ada"), (json!(2), json!(90.0)));
    let history = scratch.data("rule list --event cup");
    let acts = column(&history, "act");
    for act in ["late-upload", "pick", "upload-for", "extend"] {
        assert!(acts.contains(&act.into()), "{history}");
    }
    assert_has(history.to_string(), "by e-mail");

    let appeal = "appeal ada --data data --event cup -o ada.zip";
    scratch
        .run(appeal)
        .refuses(&["ada, bob can still hand in late", "late_until"]);
    write_event(
        &scratch,
        -50,
        &format!(
            "late_penalty = 10\nlate_days = 1\nlate_until = {}",
            hours_from_now(-1)
        ),
    );
    scratch.grade();
    scratch.run(appeal).ok();
    assert_eq!(
        lateness(&scratch.run("verify ada.zip --json").json(), "ada"),
        (json!(2), json!(90.0))
    );
    assert_eq!(pick(ada, 1).status, 403);
}

#[test]
fn an_extension_lets_one_team_in_and_keeps_the_seeds_back_until_it_ends() {
    let scratch = Scratch::new();
    write_event(&scratch, -1, "");
    let tokens = scratch.enrol("id\nada\nbob\n");
    let [ada, bob] = [&tokens[0], &tokens[1]];
    let daemon = Daemon::start(&scratch, "cup.toml");
    let upload = |token| daemon.upload("cup", "bot.py", token, SEEKER.as_bytes());
    let status = |route: &str, token| {
        daemon
            .get_with_token(&format!("/api/events/cup/{route}"), token)
            .status
    };
    assert_eq!(upload(ada).status, 403);
    scratch.grade();
    scratch
        .run("rule extend ada soon --data data --reason x")
        .refuses(&["`soon` is not a date"]);
    scratch
        .run("rule extend ada 2099-01-01 --data data")
        .refuses(&["--reason"]);
    assert_has(
        scratch.rule("extend ada 2099-01-01"),
        "until 2099-01-02 00:00 UTC",
    );
    assert_eq!(upload(bob).status, 403);
    assert_eq!(upload(ada).json()["late"], false);

    for line in [
        "rule publish",
        "appeal bob -o bob.zip",
        "grade cup.toml --feedback feedback",
    ] {
        let output = scratch.run(&format!("{line} --data data"));
        output.refuses(&["ada can still hand in until 2099"]);
    }
    assert!(!scratch.path("bob.zip").exists() && !scratch.path("feedback").exists());

    // The extension ends just after the upload.
    scratch.execute_sql("UPDATE uploads SET at = at - 3600 * 1000000 / 2");
    scratch.rule(&format!("extend ada {}", hours_from_now(0)));
    scratch
        .run("rule publish --data data")
        .refuses(&["changed for ada", "grade` again"]);
    assert_eq!(lateness(&scratch.grade(), "ada"), (json!(0), json!(100.0)));
    scratch.appeal("bob");
    scratch.run("verify bundle.zip").ok();
    for route in ["marks", "feedback", "appeal"] {
        assert_eq!(status(route, ada), 403);
    }
    scratch.run("rule publish --data data").ok();
    let own = daemon.get_with_token("/api/events/cup/marks", bob).json();
    assert_eq!(column(&own["teams"], "id"), ["bob"]);
    assert_eq!(
        (status("feedback", ada), status("feedback?team=bob", ada)),
        (200, 403)
    );
    assert_eq!(daemon.get("/api/events/cup/marks").status, 401);

    assert_has(
        scratch.rule("extend bob 2099-01-01"),
        "seeds have been handed out",
    );
    let kept_back = daemon.get_with_token("/api/events/cup/feedback", ada);
    assert_eq!(kept_back.status, 403);
    assert_lacks(kept_back.body, "bob");
}

#[test]
fn work_for_the_next_assignment_does_not_replace_this_ones() {
    let scratch = Scratch::new();
    write_event(&scratch, 1, "");
    scratch.write("next.toml", scratch.read("cup.toml"));
    let tokens = scratch.enrol("id\nada\nbob\n");
    let daemon = Daemon::start(&scratch, "cup.toml next.toml");
    let upload = |event, token: &str| {
        let source = format!("{SEEKER}# {event}\n");
        daemon
            .upload(event, "bot.py", token, source.as_bytes())
            .json()["version"]
            .take()
    };
    let meant = [upload("cup", &tokens[0]), upload("next", &tokens[1])];
    upload("next", &tokens[0]);
    daemon.stop();
    scratch.data("run cup.toml");
    assert_eq!(scratch.matches("--event cup")[0]["versions"], json!(meant));
    let output = scratch.run("grade cup.toml --data data --json");
    assert_eq!(column(&output.json()["teams"], "version"), meant);
    assert_has(output.stderr, "sent to another event: bob");
}

#[test]
fn a_late_upload_plays_only_for_a_team_that_has_no_other() {
    let scratch = Scratch::new();
    write_event(&scratch, 1, "late_penalty = 10");
    let tokens = scratch.enrol("id\nada\nbob\n");
    let daemon = Daemon::start(&scratch, "cup.toml");
    let upload = |token: &str, version: u32| {
        let source = format!("{SEEKER}# {version}\n");
        daemon
            .upload("cup", "bot.py", token, source.as_bytes())
            .json()["version"]
            .take()
    };
    let versions = [
        upload(&tokens[0], 1),
        upload(&tokens[0], 2),
        upload(&tokens[1], 3),
    ];
    daemon.stop();
    scratch.execute_sql("UPDATE uploads SET at = at - 5 * 3600 * 1000000 WHERE id = 1");
    write_event(&scratch, -1, "late_penalty = 10");
    scratch.data("run cup.toml");
    assert_eq!(
        scratch.matches("")[0]["versions"],
        json!([versions[0], versions[2]])
    );
    assert_eq!(column(&scratch.grade()["teams"], "version"), versions[1..]);

    write_event(&scratch, -1, "");
    assert_eq!(
        column(&scratch.grade()["teams"], "version"),
        [versions[0].clone(), Value::Null]
    );
}

#[test]
fn a_cup_with_marks_for_rank_waits_for_an_extension() {
    let scratch = Scratch::new();
    write_event(&scratch, 1, "rank.marks = [10, 0]");
    scratch.enrol("id\nada\nbob\n");
    let daemon = Daemon::start(&scratch, "cup.toml");
    scratch.rule("extend ada 2099-01-01T12:00");
    assert_eq!(
        daemon.get("/api/events/cup").json()["next_cycle"],
        "2099-01-01T12:00:00Z"
    );
}

#[test]
fn the_times_that_adopt_recorded_count_and_a_late_team_with_none_is_listed() {
    let scratch = Scratch::new();
    let bot = SEEKER;
    scratch.write(
        "blackboard.zip",
        zipped(&[
            (
                "Maze_early_attempt_2026-04-09-17-00-00_bot.py",
                bot.as_bytes(),
            ),
            (
                "Maze_tardy_attempt_2026-04-11-09-00-00_bot.py",
                bot.as_bytes(),
            ),
        ]),
    );
    scratch.write(
        "canvas.zip",
        zipped(&[("timeless_LATE_1_2_bot.py", bot.as_bytes())]),
    );
    scratch
        .run("adopt blackboard.zip canvas.zip --into teams --deadline 2026-04-09T18:00-05:00")
        .ok();
    let event = "bots = ['teams/*']\nrules.steps = 20\n[grading]\nmax_pairs = 1\nlate_penalty = 25";
    scratch.write("cup.toml", format!("{event}\n{TIER}"));
    let output = scratch.run("grade cup.toml --data data --json");
    assert_eq!(
        column(&output.json()["teams"], "marks"),
        [100.0, 50.0, 100.0]
    );
    assert_has(
        output.stderr,
        "is not known, and lost nothing; `rule adjust` takes marks off: timeless",
    );
    assert_eq!(scratch.graded_matches(), 1);

    assert_has(
        scratch.rule("extend tardy 2026-04-09T17:00"),
        "the same deadline as every team",
    );
    assert_has(
        scratch.rule("extend tardy 2026-04-10T09:30"),
        "09:30 -05:00",
    );
    assert_eq!(lateness(&scratch.grade(), "tardy"), (json!(1), json!(75.0)));
}
