//! Which version of its bot a team is told plays, against the one that does.

use serde_json::{Value, json};

use crate::support::{
    Daemon, EASY_TIER, RARE_SCHEDULE, SECRET, SEEKER, Scratch, assert_has, hours_from_now,
};

/// One team's dealings with a daemon.
struct Team<'a> {
    daemon: &'a Daemon<'a>,
    token: &'a str,
}

impl Team<'_> {
    fn upload(&self, event: &str, name: &str) -> Value {
        let source = format!("{SEEKER}# {name}\n");
        let answer = self
            .daemon
            .upload(event, name, self.token, source.as_bytes());
        assert_eq!(answer.status, 200, "{}", answer.body);
        answer.json()
    }

    fn get(&self, event: &str, route: &str) -> Value {
        let path = format!("/api/events/{event}/{route}");
        self.daemon.get_with_token(&path, self.token).json()
    }

    fn post(&self, event: &str, route: &str, body: Value) -> Value {
        let path = format!("/api/events/{event}/{route}");
        let answer = self.daemon.post(&path, self.token, &body);
        assert_eq!(answer.status, 200, "{}", answer.body);
        answer.json()
    }

    #[track_caller]
    fn assert_told(&self, event: &str, playing: Value, sentences: &[&str]) {
        let hand_in = self.get(event, "hand-in");
        assert_eq!(hand_in["explanation"], json!(sentences));
        assert_eq!(hand_in["playing"], playing);
    }

    /// The hash of the bot that plays a practice match.
    fn practised_version(&self, event: &str) -> Value {
        let practice = self.post(event, "practice", json!({}));
        let path = format!("/api/matches/{}/log", practice["id"].as_str().unwrap());
        self.daemon.header_of_log(&path, self.token)["bots"][0]["hash"].take()
    }
}

fn upload(id: u32) -> Value {
    json!({"source": "upload", "upload": id})
}

fn write_event(scratch: &Scratch, id: &str, more: &str) {
    let bots = "bots = ['house:random', 'house:sloppy', 'teams/*']";
    let event = format!("{SECRET}\npairs = 1\nrules.steps = 5\n{bots}\n{more}");
    scratch.write(&format!("{id}.toml"), event);
    scratch.scripted_bot("teams/other", "pass");
}

/// The hash of the bot that played for `ada` in the latest cycle.
fn played_version(scratch: &Scratch) -> Value {
    let last = scratch.matches("--team ada").pop().unwrap();
    let mut players = last["players"].as_array().unwrap().iter();
    last["versions"][players.position(|it| it["id"] == "ada").unwrap()].clone()
}

#[test]
fn the_version_that_is_named_plays_in_the_league_and_in_practice() {
    let scratch = Scratch::new();
    write_event(&scratch, "league", &format!("[uploads]\n{RARE_SCHEDULE}"));
    let tokens = scratch.enrol("id\nada\n");
    let daemon = Daemon::start(&scratch, "league.toml");
    let ada = Team {
        daemon: &daemon,
        token: &tokens[0],
    };
    let mut cycles = 1..;
    let mut play = || {
        daemon.play_cycle(cycles.next().unwrap());
        let played = played_version(&scratch);
        assert_eq!(ada.practised_version("league"), played);
        played
    };
    ada.assert_told("league", Value::Null, &["You have no bot yet."]);

    let first = ada.upload("league", "one.py");
    let second = ada.upload("league", "two.py");
    let told = "Upload 2 (two.py) plays from the next cycle. It is your latest accepted upload.";
    ada.assert_told("league", upload(2), &[told]);
    assert_eq!(play(), second["version"]);

    scratch.scripted_bot("teams/ada", "pass");
    let told = "The folder that the organiser has for your team plays from the next cycle. \
                It was saved after your latest upload.";
    ada.assert_told("league", json!({"source": "folder"}), &[told]);
    assert_ne!(play(), second["version"]);

    ada.post("league", "hand-in", json!({"upload": 2}));
    assert_eq!(ada.get("league", "hand-in")["playing"], upload(2));
    assert_eq!(play(), second["version"]);

    scratch.scripted_bot("spare", "pass # spare");
    scratch.rule("substitute ada spare");
    let told = "A substitute that the organiser chose plays from the next cycle. \
                It stands in until your own bot changes.";
    ada.assert_told("league", json!({"source": "substitute"}), &[told]);
    assert_ne!(play(), second["version"]);

    ada.post("league", "hand-in", json!({"upload": 1}));
    let told = "Upload 1 (one.py) plays from the next cycle. You chose it.";
    ada.assert_told("league", upload(1), &[told]);
    assert_eq!(play(), first["version"]);

    scratch.rule("withdraw ada");
    let told = "Your team is withdrawn, so no bot plays for it here.";
    ada.assert_told("league", Value::Null, &[told]);
}

#[test]
fn a_substitute_outlasts_what_came_before_its_ruling_and_nothing_after() {
    let scratch = Scratch::new();
    write_event(&scratch, "league", &format!("[uploads]\n{RARE_SCHEDULE}"));
    let tokens = scratch.enrol("id\nada\n");
    let daemon = Daemon::start(&scratch, "league.toml");
    let ada = Team {
        daemon: &daemon,
        token: &tokens[0],
    };
    let mut cycles = 1..;
    let mut play = || {
        daemon.play_cycle(cycles.next().unwrap());
        played_version(&scratch)
    };
    let first = ada.upload("league", "one.py");
    play();
    let second = ada.upload("league", "two.py");
    ada.upload("league", "three.py");
    scratch.rule("substitute ada upload:2");
    let told = "Upload 2 (two.py), the organiser's substitute, plays from the next cycle. \
                It stands in until your own bot changes.";
    let substitute = json!({"source": "substitute", "upload": 2});
    ada.assert_told("league", substitute.clone(), &[told]);
    assert_eq!(play(), second["version"]);

    for id in [3, 1] {
        ada.post("league", "hand-in", json!({"upload": id}));
        assert_eq!(ada.get("league", "hand-in")["playing"], upload(id));
    }
    assert_eq!(play(), first["version"]);

    scratch.scripted_bot("teams/ada", "pass");
    scratch.write("teams/ada/broken.txt", "");
    scratch.rule("substitute ada upload:2");
    assert_eq!(ada.get("league", "hand-in")["playing"], substitute);
    assert_eq!(play(), second["version"]);
    std::fs::remove_file(scratch.path("teams/ada/broken.txt")).unwrap();
    assert_eq!(ada.get("league", "hand-in")["playing"]["source"], "folder");
}

#[test]
fn a_late_upload_is_said_to_count_for_marks_while_a_folder_plays() {
    let scratch = Scratch::new();
    let uploads = format!("[uploads]\ndeadline = {}", hours_from_now(-1));
    let grading = format!("[grading]\nmax_pairs = 1\nlate_penalty = 10\n{EASY_TIER}");
    let more = format!("{uploads}\n{RARE_SCHEDULE}\n{grading}");
    write_event(&scratch, "league", &more);
    let tokens = scratch.enrol("id\nada\n");
    let daemon = Daemon::start(&scratch, "league.toml");
    let ada = Team {
        daemon: &daemon,
        token: &tokens[0],
    };
    ada.upload("league", "early.py");
    scratch.execute_sql("UPDATE uploads SET at = at - 2 * 3600 * 1000000");
    scratch.scripted_bot("teams/ada", "pass");
    let folder = json!({"source": "folder"});
    assert_eq!(ada.get("league", "hand-in")["graded"], folder);

    ada.upload("league", "late.py");
    let told = [
        "The folder that the organiser has for your team plays from the next cycle. \
         It was saved after the upload that would otherwise play.",
        "Upload 2 (late.py) came after the deadline, too late to play here.",
        "Upload 2 (late.py) counts for your marks.",
    ];
    ada.assert_told("league", folder, &told);
    assert_eq!(ada.get("league", "hand-in")["graded"], upload(2));
}

#[test]
fn an_upload_is_too_late_for_one_event_and_plays_in_another_until_that_is_over() {
    let scratch = Scratch::new();
    let deadline = format!("[uploads]\ndeadline = {}", hours_from_now(-1));
    write_event(&scratch, "league", &format!("{deadline}\n{RARE_SCHEDULE}"));
    write_event(
        &scratch,
        "final",
        "format = 'swiss'\nrounds = 1\nhold = true\n[uploads]",
    );
    let tokens = scratch.enrol("id\nada\n");
    let daemon = Daemon::start(&scratch, "league.toml final.toml");
    let ada = Team {
        daemon: &daemon,
        token: &tokens[0],
    };
    ada.upload("final", "early.py");
    scratch.execute_sql("UPDATE uploads SET at = at - 2 * 3600 * 1000000");
    ada.upload("final", "late.py");

    let told = [
        "Upload 1 (early.py) plays from the next cycle. None of your later uploads can play here.",
        "Upload 2 (late.py) came after the deadline, too late to play here.",
    ];
    ada.assert_told("league", upload(1), &told);
    assert_eq!(ada.get("league", "uploads")[0]["too_late"], true);
    assert_eq!(ada.get("final", "uploads")[0]["too_late"], false);

    scratch.rule("start --event final");
    daemon.wait_for_message("the round is held");
    ada.upload("final", "later.py");
    let left_out = "Upload 3 (later.py) came too late to play in it.";
    let told = "This event has started. Upload 2 (late.py) plays in it.";
    ada.assert_told("final", upload(2), &[told, left_out]);

    scratch.rule("release --event final");
    daemon.wait_for_cycle(1);
    let told = "This event is over. Upload 2 (late.py) played in it.";
    ada.assert_told("final", upload(2), &[told, left_out]);
}

#[test]
fn no_number_of_later_uploads_pushes_the_playing_one_off_the_list() {
    let scratch = Scratch::new();
    write_event(&scratch, "cup", "[uploads]");
    let tokens = scratch.enrol("id\nada\n");
    let daemon = Daemon::start(&scratch, "cup.toml");
    let ada = Team {
        daemon: &daemon,
        token: &tokens[0],
    };
    ada.upload("cup", "good.py");
    let copy = |bot: &str| {
        scratch.execute_sql(&format!(
            "INSERT INTO uploads (event, game, team, at, bot, report)
             SELECT event, game, team, (SELECT max(at) + 1 FROM uploads), {bot}, report
             FROM uploads WHERE id = 1"
        ));
    };
    for bot in ["bot"; 25].into_iter().chain(["NULL"; 25]) {
        copy(bot);
    }
    ada.post("cup", "hand-in", json!({"upload": 1}));

    let listed = ada.get("cup", "uploads");
    let listed = listed.as_array().unwrap();
    assert_eq!(listed.len(), 20 + 20 + 1);
    assert_eq!(listed[40]["name"], "good.py");
    let hand_in = ada.get("cup", "hand-in");
    assert_has(
        hand_in["explanation"].to_string(),
        "Upload 1 (good.py) plays",
    );
}
