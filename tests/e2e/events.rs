//! `run`, `rehearse`, and reading a data folder.

use std::fs;

use serde_json::json;

use crate::support::{Scratch, assert_has, assert_has_all, column, project, wait_until};

#[test]
fn every_format_plays_to_its_end_and_verifies() {
    for (format, least) in [
        ("round-robin", 40),
        ("swiss", 32),
        ("knockout", 16),
        ("double-knockout", 32),
        ("groups-knockout", 44),
        ("gauntlet", 16),
        ("time-trial", 10),
    ] {
        let scratch = Scratch::new();
        scratch.write_cup(&format!("format = '{format}'"), 5);
        let standings = scratch.data("run cup.toml");
        let matches = scratch.matches("").len();
        assert_eq!(standings["matches"], matches, "{format}: {matches}");
        assert!(matches >= least, "{format}: {matches}");
        let rows = standings["standings"].as_array().unwrap();
        let random_team = rows.iter().find(|row| row["id"] == "t3").unwrap();
        assert_eq!(random_team["wins"], 0, "{format}");
        assert_eq!(standings["standings"][0]["rank"], 1);
        assert_eq!(standings["finished"], true);
        assert_eq!(scratch.data("standings"), standings);
        assert_eq!(scratch.data("run cup.toml"), standings);
        assert_has(
            scratch.run("verify --data data").ok().stdout,
            &format!("Verified {matches} matches"),
        );
    }
}

#[test]
fn a_round_robin_plays_each_seed_from_both_seats_and_reports_in_every_form() {
    let scratch = Scratch::new();
    scratch.write_cup("pairs = 3\npoints = [3, 1, 0]", 3);
    let text = scratch.run("run cup.toml --data data").ok().stdout;
    assert_has_all(
        text,
        &[
            "18 matches",
            "95% interval",
            "statistically tied",
            "Seat bias",
            "0-0-6",
        ],
    );
    let matches = scratch.matches("");
    for pair in matches.chunks(2) {
        assert_eq!(pair[0]["seed"], pair[1]["seed"]);
        assert_eq!(pair[0]["players"][0]["id"], pair[1]["players"][1]["id"]);
    }
    let standings = scratch.data("standings");
    let first = &standings["standings"][0];
    let last = &standings["standings"][2];
    assert_eq!(
        first["points"],
        (3 * first["wins"].as_u64().unwrap() + first["draws"].as_u64().unwrap()) as f64
    );
    assert!(last["rating_low"].as_f64() < last["rating"].as_f64());
    assert!(last["rating_high"].as_f64() < first["rating"].as_f64());
    assert_eq!(scratch.matches("--team t3").len(), 12);
    let csv = scratch.run("matches --data data --csv").ok().stdout;
    assert_eq!(csv.lines().count(), 19);
    assert_has(
        scratch
            .run("standings --data data --team t3 --csv")
            .ok()
            .stdout,
        "\nt3,t3,3,12,0,0,12,",
    );
    scratch
        .run("standings --data data --team nobody")
        .refuses(&["no team `nobody`"]);

    let id = matches[5]["id"].as_str().unwrap();
    assert_eq!(
        scratch.data(&format!("replay {id}"))["players"],
        matches[5]["players"]
    );
    scratch
        .run(&format!("replay {id} --data data --save saved.jsonl"))
        .ok();
    assert_eq!(scratch.log("saved.jsonl")[0]["seed"], matches[5]["seed"]);
    scratch
        .run("replay cup-c9-r1-p1-m1 --data data")
        .refuses(&["no match"]);
}

#[test]
fn a_time_trial_gives_every_team_the_same_seeds() {
    let scratch = Scratch::new();
    scratch.write_cup("format = 'time-trial'\npairs = 1", 3);
    assert_has(
        scratch.run("run cup.toml --data data").ok().stdout,
        "Fewest",
    );
    let seeds = column(&json!(scratch.matches("")), "seed");
    let rows = scratch.data("standings")["standings"].clone();
    assert_eq!(seeds, vec![seeds[0].clone(); 3]);
    assert_eq!(column(&rows, "rank"), [1, 1, 3]);
    assert_eq!(rows[0]["actions"], 40);
    assert!(rows[0]["fewest_actions"].as_u64() > Some(30));
    assert!(rows[0]["time_ms"].is_f64());
}

#[test]
fn a_broken_team_forfeits_its_own_matches_and_export_has_what_grading_needs() {
    let scratch = Scratch::new();
    scratch.example_bot("python-stdio", "teams/good");
    scratch.write(
        "teams/good/bot.toml",
        "name = '=HYPERLINK(1)'\ntransport = 'stdio'",
    );
    scratch.write("teams/typo/bot.toml", "comand = []");
    scratch.manifest(
        "teams/unbuilt",
        "stdio",
        &["./bot"],
        "build = ['sh', '-c', 'echo no luck; false']",
    );
    scratch.write("teams/README.md", "not a team");
    scratch.write(
        "cup.toml",
        "pairs = 1\nbots = ['teams/*']\n[rules]\nsteps = 5",
    );
    let output = scratch.run("run cup.toml --data data --json");
    assert_eq!(
        column(&output.json()["standings"], "points"),
        [4.0, 0.0, 0.0]
    );
    assert_has(
        &output.stderr,
        "typo will forfeit its matches: teams/typo/bot.toml: line 1",
    );
    assert_eq!(output.stderr.matches("building unbuilt").count(), 1);
    let id = scratch.matches("--team unbuilt")[0]["id"].clone();
    assert_has(
        scratch
            .run(&format!(
                "replay {} --data data --stderr",
                id.as_str().unwrap()
            ))
            .ok()
            .stdout,
        "no luck",
    );

    let good = &scratch.data("export")[0];
    assert_eq!(good["id"], "good");
    assert_eq!(good["cycle"], 1);
    assert_eq!(good["wins"], 4);
    assert_eq!(good["timeout"], 0);
    assert!(
        scratch
            .path("data/bots")
            .join(good["versions"].as_str().unwrap())
            .join("bot.py")
            .is_file()
    );
    assert_has(
        scratch.run("export --data data").ok().stdout,
        ",good,'=HYPERLINK(1),",
    );
}

#[test]
fn the_secret_changes_every_seed_and_a_cup_is_seeded_from_a_league() {
    let scratch = Scratch::new();
    scratch.write_cup("pairs = 1", 4);
    scratch.write("league.toml", scratch.read("cup.toml"));
    scratch.write(
        "secret.toml",
        format!(
            "secret = '0123456789abcdef0123456789abcdef'\n{}",
            scratch.read("cup.toml")
        ),
    );
    let table = column(&scratch.data("run league.toml")["standings"], "id");
    scratch.data("run secret.toml");
    let seeds = |event: &str| column(&json!(scratch.matches(&format!("--event {event}"))), "seed");
    let secret_seeds = seeds("secret");
    for seed in seeds("league") {
        assert!(!secret_seeds.contains(&seed));
    }
    scratch
        .run("standings --data data")
        .refuses(&["--event", "league, secret"]);
    scratch.write_cup("format = 'knockout'\nseeding = 'league'", 4);
    assert_eq!(
        scratch.data("run cup.toml")["bracket"][0]["teams"],
        json!([table[0], table[3]])
    );
}

#[test]
fn an_event_file_is_checked_whole_before_anything_plays() {
    let scratch = Scratch::new();
    scratch.write("split.txt", "******\n*X *o*\n******");
    scratch.write("a/team/bot.py", "");
    scratch.write("b/team/bot.py", "");
    for (text, place, cause) in [
        ("paris = 2", "line 2, column 1", "did you mean `pairs`?"),
        (
            "format = 'swis'",
            "line 2, column 10",
            "did you mean `swiss`?",
        ),
        ("pairs = 0", "line 2, column 9", "from 1 to"),
        ("points = [0, 1, 3]", "line 2, column 10", "falling order"),
        (
            "maps = ['battle.txt', 'split.txt']",
            "line 2, column 23",
            "the coin at [0, 3] is cut off",
        ),
        (
            "[rules]\nsteps = 5\nmovetime = '1s'",
            "line 4, column 1",
            "did you mean `move_time`?",
        ),
        ("[rules]\nmove_time = 5", "line 3, column 1", "unit"),
        (
            "[teams.nobody]\ntrust = true",
            "line 2, column 8",
            "unknown team",
        ),
        (
            "[teams.x]\nbot = 'nowhere'",
            "line 3, column 7",
            "no bot at `nowhere`",
        ),
        (
            "[schedule]\ncron = '61 * * * *'",
            "line 3, column 8",
            "`cron` is wrong",
        ),
        (
            "[schedule]\ncron = '0 * * * *'\ntimezone = 'Europe/Berln'",
            "line 4, column 12",
            "`Europe/Berlin`",
        ),
        (
            "[schedule]\ncron = '0 * * * *'\nstart = 2027-02-02\nend = '2027-01-01'",
            "line 5, column 7",
            "before `start`",
        ),
    ] {
        scratch.write(
            "cup.toml",
            format!("bots = ['house:random', 'house:shortest']\n{text}"),
        );
        scratch
            .run("run cup.toml --data data")
            .refuses(&["cup.toml", place, cause]);
    }
    scratch.write("cup.toml", "bots = ['*/team']");
    scratch
        .run("run cup.toml --data data")
        .refuses(&["two teams have the id `team`"]);
    assert!(!scratch.path("data").exists());
}

#[test]
fn a_started_cycle_keeps_its_rules_and_its_snapshots() {
    let scratch = Scratch::new();
    scratch.scripted_bot("teams/a", "");
    scratch.write(
        "cup.toml",
        "hold = true\npairs = 1\nbots = ['teams/a', 'house:random']\n[rules]\nsteps = 5",
    );
    let running = scratch.start("run cup.toml --data data");
    wait_until("the cycle to start", || {
        let standings = scratch.run("standings --data data").stdout;
        standings.contains("still being played")
    });
    scratch
        .run("run cup.toml --data data")
        .refuses(&["already using this data folder", &running.id().to_string()]);
    running.signal("TERM");
    assert_eq!(running.finish().code, Some(130));

    let original = scratch.read("cup.toml");
    scratch.write("cup.toml", original.replace("steps = 5", "steps = 6"));
    scratch
        .run("run cup.toml --data data")
        .refuses(&["already started", "`steps` went from 5 to 6"]);
    scratch.write("cup.toml", original);
    scratch.write("teams/a/bot.py", "crash");
    scratch.run("rule release --data data").ok();
    assert_eq!(
        column(&scratch.data("run cup.toml")["standings"], "forfeits"),
        [0, 0]
    );
}

#[test]
fn rehearse_tries_every_bot_and_estimates_the_event() {
    let scratch = Scratch::new();
    scratch.scripted_bot("teams/slow", "time.sleep(0.012)");
    scratch.write(
        "cup.toml",
        "concurrency = 1\nbots = ['teams/*', 'house:random']",
    );
    let findings = scratch.run("rehearse cup.toml --json").json();
    assert_eq!(findings["matches"], 4, "{findings}");
    assert!(
        findings["estimate_seconds"].as_f64() > Some(4.0 * 500.0 * 0.009),
        "{findings}"
    );
    let safe = findings["safe_move_time_ms"].as_f64().unwrap();
    let longest_stall = findings["stalls"]["longest_ms"].as_f64().unwrap();
    assert!(safe >= 10.0 && safe >= 5.0 * longest_stall, "{findings}");

    scratch.write("teams/broken/bot.py", "import no_such_module");
    scratch.append("cup.toml", "\nrules.move_time = '5ms'");
    let output = scratch.run("rehearse cup.toml");
    assert_eq!(output.code, Some(1));
    assert_has_all(
        output.stdout,
        &[
            "FAILED",
            "no_such_module",
            "landlock",
            "Jitter",
            "the shortest safe move_time on this host is",
            "The event's is 5ms, so a stall could decide a move",
            "12 matches",
        ],
    );
}

#[test]
fn too_large_a_cycle_is_refused_in_every_format() {
    let scratch = Scratch::new();
    for format in [
        "round-robin",
        "swiss",
        "knockout",
        "double-knockout",
        "groups-knockout",
        "gauntlet",
        "time-trial",
    ] {
        scratch.write_cup(&format!("format = '{format}'\npairs = 100000"), 60);
        let output = scratch.run("run cup.toml --data data");
        output.refuses(&["line 3", "at most 5000000 matches"]);
    }
}

#[test]
fn the_example_events_play() {
    let scratch = Scratch::new();
    for name in ["class-league.toml", "final.toml", "maps/final.json"] {
        scratch.copy(&format!("configs/{name}"), name);
    }
    scratch.example_bot("python-stdio", "teams/a");
    scratch.example_bot("python-stdio", "teams/b");
    assert_eq!(scratch.data("run class-league.toml")["matches"], 12);
    assert_has(
        scratch.run("run final.toml --data data").ok().stdout,
        "The final",
    );
    assert_has(
        fs::read_to_string(project("configs/mazearena.service")).unwrap(),
        "class-league.toml",
    );
}
