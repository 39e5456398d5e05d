//! Practice: its opponents, its seeds, its series and its rematches.

use serde_json::{Value, json};

use crate::support::{
    Daemon, RARE_SCHEDULE, SECRET, SEEKER, Scratch, assert_has, assert_lacks, column,
};

const PRACTICE: &str = "/api/events/cup/practice";

fn upload(daemon: &Daemon<'_>, token: &str) {
    let answer = daemon.upload("cup", "bot.py", token, SEEKER.as_bytes());
    assert_eq!(answer.status, 200, "{}", answer.body);
}

#[track_caller]
fn assert_refused(daemon: &Daemon<'_>, token: &str, request: Value, part: &str) {
    let answer = daemon.post(PRACTICE, token, &request);
    assert_eq!(answer.status, 400, "{}", answer.body);
    assert_has(answer.body, part);
}

fn header(daemon: &Daemon<'_>, token: &str, id: &Value) -> Value {
    let path = format!("/api/matches/{}/log", id.as_str().unwrap());
    daemon.header_of_log(&path, token)
}

#[test]
fn a_team_plays_an_offered_staff_bot_or_its_own_upload_and_nobody_elses() {
    let scratch = Scratch::new();
    let chatter = "print('STAFF-ERR', file=sys.stderr); reply = 'STAFF-OUT'";
    scratch.scripted_bot("staff/easy", chatter);
    scratch.scripted_bot("staff/hidden", "pass");
    let tier = "[[grading.tier]]\nagainst = 'staff/hidden'\nshare = 0.5\nmarks = 1";
    let uploads = "[uploads]\nopponents = ['staff/easy']";
    let event = format!("{SECRET}\nrules.steps = 5\n{uploads}\n{tier}");
    scratch.write("cup.toml", event);
    let tokens = scratch.enrol("id\nada\nbob\n");
    let [ada, bob] = [&tokens[0], &tokens[1]];
    let daemon = Daemon::start(&scratch, "cup.toml");
    assert_refused(&daemon, ada, json!({}), "no bot yet");
    upload(&daemon, ada);
    upload(&daemon, bob);
    let listing = daemon.get("/api/events/cup").json();
    assert_eq!(listing["uploads"]["staff_opponents"], json!(["staff:easy"]));

    let request = json!({"opponent": "staff:easy", "seed": 7, "pairs": 1});
    let played = daemon.post(PRACTICE, ada, &request).json();
    let result = &played["result"];
    assert_eq!(column(&result["players"], "id"), ["staff:easy", "ada"]);
    assert_eq!((&played["seat"], &result["seed"]), (&json!(1), &json!(7)));
    assert_eq!(result["players"][0]["faults"]["invalid_action"], 5);
    for route in ["", "/frames", "/stderr", "/prints"] {
        let path = format!("/api/matches/{}{route}", played["id"].as_str().unwrap());
        let own = daemon.get_with_token(&path, ada);
        assert_eq!(own.status, 200);
        assert_lacks(own.body, "STAFF-");
        assert_eq!(daemon.get_with_token(&path, bob).status, 403);
    }

    let again = daemon.post(PRACTICE, ada, &json!({"opponent": "upload:1", "seed": 7}));
    let again = again.json();
    assert_eq!(
        column(&again["result"]["players"], "name"),
        ["ada", "Upload 1"]
    );
    let map_of = |practice: &Value| header(&daemon, ada, &practice["id"])["map"].take();
    assert_eq!(map_of(&again), map_of(&played));

    for (request, part) in [
        (json!({"opponent": "upload:2"}), "no accepted upload"),
        (json!({"upload": 2}), "no accepted upload"),
        (json!({"opponent": "staff:hidden"}), "unknown staff bot"),
        (
            json!({"opponent": "staff/hidden"}),
            "unknown maze house bot",
        ),
        (json!({"pairs": 11}), "1 to 10 pairs"),
        (json!({"seed": u64::MAX}), "a seed is from 0"),
    ] {
        assert_refused(&daemon, ada, request, part);
    }
}

#[test]
fn a_wrong_opponent_is_placed_in_the_event_file() {
    let scratch = Scratch::new();
    scratch.scripted_bot("a/easy", "pass");
    scratch.scripted_bot("b/easy", "pass");
    for (opponents, part) in [
        ("'gone'", "gone"),
        ("'house:random'", "always offered"),
        ("'a/easy', 'b/easy'", "two opponents are called `easy`"),
    ] {
        let event = format!("{SECRET}\n[uploads]\nopponents = [{opponents}]");
        scratch.write("cup.toml", event);
        let refusal = scratch.run("run cup.toml --data data");
        refusal.refuses(&["cup.toml", "line 3", part]);
    }
}

#[test]
fn a_series_plays_each_seed_from_both_seats_and_gives_its_share_with_an_interval() {
    let scratch = Scratch::new();
    scratch.write("cup.toml", format!("{SECRET}\nrules.steps = 30\n[uploads]"));
    let tokens = scratch.enrol("id\nada\n");
    let daemon = Daemon::start(&scratch, "cup.toml");
    upload(&daemon, &tokens[0]);
    let request = json!({"opponent": "sloppy", "pairs": 4, "seed": 1});
    let series = daemon.post(PRACTICE, &tokens[0], &request).json()["series"].take();

    let listed = daemon.get_with_token(PRACTICE, &tokens[0]).json();
    assert_eq!(column(&listed, "seat"), [1, 0, 1, 0, 1, 0, 1, 0]);
    let mut seeds = column(&Value::from(column(&listed, "result")), "seed");
    seeds.dedup();
    assert_eq!(seeds.len(), 4);
    let points = listed.as_array().unwrap().iter().map(|played| {
        let ranks = column(&played["result"]["players"], "rank");
        match ranks[played["seat"].as_u64().unwrap() as usize].as_u64() {
            _ if ranks[0] == ranks[1] => 0.5,
            Some(1) => 1.0,
            _ => 0.0,
        }
    });
    let share = points.sum::<f64>() / 8.0;
    assert_eq!(
        (&series["played"], &series["planned"]),
        (&json!(8), &json!(8))
    );
    let [mean, low, high] =
        ["mean", "low", "high"].map(|key| series["score"][key].as_f64().unwrap());
    assert_eq!(mean, share);
    assert!(low <= mean && mean <= high && high - low > 0.3, "{series}");
}

#[test]
fn a_lost_match_is_played_again_on_its_map_without_the_rivals_bot() {
    let scratch = Scratch::new();
    scratch.scripted_bot("teams/ada", "pass");
    scratch.write("teams/bob/bot.py", SEEKER);
    let bots = "bots = ['teams/*', 'house:random']\nmaps = ['battle.txt']";
    let event =
        format!("{SECRET}\npairs = 1\n{bots}\nrules.steps = 30\n[uploads]\n{RARE_SCHEDULE}");
    scratch.write("cup.toml", event);
    let tokens = scratch.enrol("id\nada\neve\n");
    let ada = &tokens[0];
    let daemon = Daemon::start(&scratch, "cup.toml");
    daemon.play_cycle(1);
    upload(&daemon, ada);

    let path = "/api/events/cup/matches?team=ada&opponent=bob&lost=true";
    let lost = daemon.get(path).json();
    assert_eq!(lost.as_array().unwrap().len(), 2);
    let of_winner = daemon.get("/api/events/cup/matches?team=bob&opponent=ada&lost=true");
    assert_eq!(of_winner.json(), json!([]));
    for id in column(&lost, "id") {
        let played = daemon.post(PRACTICE, ada, &json!({"rematch": id})).json();
        assert_eq!((&played["upload"], &played["rematch"]), (&json!(1), &id));
        let [before, after] = [&id, &played["id"]].map(|id| header(&daemon, ada, id));
        assert_eq!(
            (&after["map"], &after["seed"]),
            (&before["map"], &before["seed"])
        );
        let seated = json!(column(&before["bots"], "id")).to_string();
        let expected = seated.replace("bob", "house:champion");
        assert_eq!(json!(column(&after["bots"], "id")).to_string(), expected);
    }
    upload(&daemon, &tokens[1]);
    let request = json!({"rematch": lost[0]["id"]});
    assert_refused(&daemon, &tokens[1], request, "no such match");
}

#[test]
fn a_rematch_gives_away_no_match_that_is_still_to_be_shown() {
    let scratch = Scratch::new();
    scratch.scripted_bot("ada", "pass");
    let bots = "bots = ['ada', 'house:random']\nformat = 'knockout'\nstaged = true";
    scratch.write(
        "cup.toml",
        format!("{SECRET}\n{bots}\nrules.steps = 3\n[uploads]"),
    );
    let tokens = scratch.enrol("id\nada\n");
    let daemon = Daemon::start(&scratch, "cup.toml");
    daemon.play_cycle(1);
    let request = json!({"rematch": "cup-c1-r1-p1-m1"});
    assert_refused(&daemon, &tokens[0], request.clone(), "no such match");

    scratch.execute_sql("UPDATE matches SET is_shown = 1 WHERE number = 1");
    assert_refused(&daemon, &tokens[0], request, "still to be used");
}
