//! `run`, `rehearse`, and reading a data folder.

use std::time::{Duration, Instant};

use mazearena_games::random::Random;
use serde_json::{Value, json};

use crate::support::{BINARY, Output, Scratch, assert_has, column, eventually, project};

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
        scratch.cup(&format!("format = '{format}'"), 5);
        let standings = scratch.data("run cup.toml");
        let matches = scratch.matches("").len();
        assert!(
            standings["matches"] == matches && matches >= least,
            "{format}: {matches}"
        );
        assert_eq!(
            standings["standings"]
                .as_array()
                .unwrap()
                .iter()
                .find(|row| row["id"] == "t3")
                .unwrap()["wins"],
            0,
            "{format}"
        );
        assert_eq!(
            (&standings["standings"][0]["rank"], &standings["finished"]),
            (&json!(1), &json!(true))
        );
        assert_eq!(
            (scratch.data("standings"), scratch.data("run cup.toml")),
            (standings.clone(), standings)
        );
        assert_has(
            scratch.run("verify --data data").ok().stdout,
            &format!("Verified {matches} matches"),
        );
    }
}

#[test]
fn a_round_robin_plays_each_seed_from_both_seats_and_reports_in_every_form() {
    let scratch = Scratch::new();
    scratch.cup("pairs = 3\npoints = [3, 1, 0]", 3);
    let text = scratch.run("run cup.toml --data data").ok().stdout;
    [
        "18 matches",
        "95% interval",
        "statistically tied",
        "Seat bias",
        "0-0-6",
    ]
    .into_iter()
    .for_each(|part| assert_has(&text, part));
    let matches = scratch.matches("");
    for pair in matches.chunks(2) {
        assert_eq!(
            (&pair[0]["seed"], &pair[0]["players"][0]["id"]),
            (&pair[1]["seed"], &pair[1]["players"][1]["id"])
        );
    }
    let standings = scratch.data("standings");
    let first = &standings["standings"][0];
    let last = &standings["standings"][2];
    assert_eq!(
        first["points"],
        (3 * first["wins"].as_u64().unwrap() + first["draws"].as_u64().unwrap()) as f64
    );
    assert!(
        last["rating_low"].as_f64() < last["rating"].as_f64()
            && last["rating_high"].as_f64() < first["rating"].as_f64()
    );
    assert_eq!(scratch.matches("--team t3").len(), 12);
    assert_eq!(
        scratch
            .run("matches --data data --csv")
            .ok()
            .stdout
            .lines()
            .count(),
        19
    );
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
    scratch.cup("format = 'time-trial'\npairs = 1", 3);
    assert_has(
        scratch.run("run cup.toml --data data").ok().stdout,
        "Fewest",
    );
    let seeds = column(&json!(scratch.matches("")), "seed");
    let rows = scratch.data("standings")["standings"].clone();
    assert_eq!(
        (seeds.clone(), column(&rows, "rank")),
        (
            vec![seeds[0].clone(); 3],
            vec![json!(1), json!(1), json!(3)]
        )
    );
    assert!(
        rows[0]["actions"] == 40
            && rows[0]["fewest_actions"].as_u64() > Some(30)
            && rows[0]["time_ms"].is_f64()
    );
}

#[test]
fn a_broken_team_forfeits_its_own_matches_and_export_has_what_grading_needs() {
    let scratch = Scratch::new();
    scratch.example("python-stdio", "teams/good");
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
    assert_eq!(
        (&good["id"], &good["cycle"], &good["wins"], &good["timeout"]),
        (&json!("good"), &json!(1), &json!(4), &json!(0))
    );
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
    scratch.cup("pairs = 1", 4);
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
    assert!(
        seeds("league")
            .iter()
            .all(|seed| !seeds("secret").contains(seed))
    );
    scratch
        .run("standings --data data")
        .refuses(&["--event", "league, secret"]);
    scratch.cup("format = 'knockout'\nseeding = 'league'", 4);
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
    scratch.scripted("teams/a", "");
    scratch.write(
        "cup.toml",
        "hold = true\npairs = 1\nbots = ['teams/a', 'house:random']\n[rules]\nsteps = 5",
    );
    let running = scratch.start("run cup.toml --data data");
    eventually("the cycle to start", || {
        scratch
            .run("standings --data data")
            .stdout
            .contains("still being played")
            .then_some(())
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
fn a_newer_or_damaged_database_is_left_alone() {
    let scratch = Scratch::new();
    scratch.cup("", 2);
    scratch.data("run cup.toml");
    let execute = |sql: &str| {
        rusqlite::Connection::open(scratch.path("data/arena.db"))
            .unwrap()
            .execute_batch(sql)
            .unwrap()
    };
    execute(
        "UPDATE matches SET score0 = 99 WHERE number = 2; UPDATE details SET log = substr(log, 1, 50) WHERE id = (SELECT details FROM matches WHERE number = 3)",
    );
    let output = scratch.run("verify --data data");
    assert_eq!(output.code, Some(1));
    [
        "cup-c1-r1-p1-m2: the stored result",
        "cup-c1-r1-p1-m3",
        "2 of 4 matches failed",
    ]
    .into_iter()
    .for_each(|part| assert_has(&output.stdout, part));

    execute("PRAGMA user_version = 99");
    let before = std::fs::read(scratch.path("data/arena.db")).unwrap();
    ["run cup.toml", "standings"].into_iter().for_each(|line| {
        scratch
            .run(&format!("{line} --data data"))
            .refuses(&["version 99", "upgrade"])
    });
    assert!(before == std::fs::read(scratch.path("data/arena.db")).unwrap());
    scratch
        .run("standings --data nowhere")
        .refuses(&["not a data folder"]);
}

#[test]
fn a_full_disk_stops_the_run_and_damages_nothing() {
    let scratch = Scratch::new();
    scratch.cup("pairs = 20", 6);
    let script = "mkdir data; mount -t tmpfs -o size=400k tmpfs data; \"$0\" run cup.toml --data data; echo status $?; \
        mount -o remount,size=50m data && \"$0\" verify --data data && \"$0\" run cup.toml --data data";
    let output = Output::of(
        scratch
            .command_for("unshare")
            .args(["-Urm", "sh", "-c", script, BINARY]),
    )
    .ok();
    assert_has(output.stderr, "is full");
    ["status 3", "Verified", "600 matches"]
        .into_iter()
        .for_each(|part| assert_has(&output.stdout, part));
}

#[test]
fn concurrency_is_cut_to_the_descriptors_that_there_are() {
    let scratch = Scratch::new();
    scratch.compile("worker.c", "teams/a/worker", &[]);
    scratch.manifest("teams/a", "stdio", &["./worker", "0", "5"], "");
    scratch.write(
        "cup.toml",
        "concurrency = 100\npairs = 20\nbots = ['teams/a']\nteams.b.bot = 'teams/a'\nrules.steps = 5",
    );
    let output = Output::of(scratch.command_for("sh").args([
        "-c",
        "ulimit -n 256; \"$0\" run cup.toml --data data --json",
        BINARY,
    ]));
    assert_eq!(column(&output.json()["standings"], "draws"), [40, 40]);
    assert_has(output.stderr, "allows 3 matches at once, not 100");
}

/// The matches and standings, less the measured times.
fn outcome(scratch: &Scratch) -> (Vec<Value>, Value) {
    let mut matches = scratch.matches("--all");
    for listed in matches.iter_mut() {
        for seat in 0..2 {
            listed["players"][seat]["time_ms"] = Value::Null;
        }
    }
    (matches, scratch.data("standings"))
}

#[test]
fn an_event_killed_50_times_ends_as_one_left_alone() {
    for format in ["swiss", "double-knockout"] {
        let alone = Scratch::new();
        let killed = Scratch::new();
        for scratch in [&alone, &killed] {
            scratch.compile("worker.c", "teams/idle/worker", &[]);
            scratch.manifest("teams/idle", "stdio", &["./worker"], "");
            scratch.cup(
                &format!("format = '{format}'\npairs = 25\nbots = ['teams/*']"),
                12,
            );
        }
        let began = Instant::now();
        alone.data("run cup.toml");
        let mut random = Random::new(1, format);
        let mut span = began.elapsed() / 25;
        let mut kills = 0;
        while kills < 50 {
            let running = killed.start("run cup.toml --data data");
            // The moment of the kill is the test's input.
            std::thread::sleep(
                span.mul_f64(random.fraction())
                    .max(Duration::from_millis(1)),
            );
            running.signal("KILL");
            match running.finish().code {
                None => kills += 1,
                code => {
                    // It got to the end first, so start again with quicker kills.
                    assert_eq!((code, outcome(&killed)), (Some(0), outcome(&alone)));
                    std::fs::remove_dir_all(killed.path("data")).unwrap();
                    span /= 2;
                }
            }
        }
        killed.data("run cup.toml");
        assert!(outcome(&killed) == outcome(&alone), "{format}");
        killed.run("verify --data data").ok();
    }
}

#[test]
fn rehearse_tries_every_bot_and_estimates_the_event() {
    let scratch = Scratch::new();
    scratch.scripted("teams/slow", "time.sleep(0.01)");
    scratch.write(
        "cup.toml",
        "concurrency = 1\nbots = ['teams/*', 'house:random']",
    );
    let findings = scratch.run("rehearse cup.toml --json").json();
    assert!(
        findings["matches"] == 4
            && findings["estimate_seconds"].as_f64() > Some(4.0 * 500.0 * 0.009),
        "{findings}"
    );
    scratch.write("teams/broken/bot.py", "import no_such_module");
    let output = scratch.run("rehearse cup.toml");
    assert_eq!(output.code, Some(1));
    [
        "FAILED",
        "no_such_module",
        "landlock",
        "Jitter",
        "12 matches",
    ]
    .into_iter()
    .for_each(|part| assert_has(&output.stdout, part));
}

#[test]
fn the_example_events_play() {
    let scratch = Scratch::new();
    ["class-league.toml", "final.toml", "maps/final.json"]
        .into_iter()
        .for_each(|name| scratch.copy(&format!("configs/{name}"), name));
    ["teams/a", "teams/b"]
        .into_iter()
        .for_each(|team| scratch.example("python-stdio", team));
    assert_eq!(scratch.data("run class-league.toml")["matches"], 12);
    assert_has(
        scratch.run("run final.toml --data data").ok().stdout,
        "The final",
    );
    assert_has(
        std::fs::read_to_string(project("configs/mazearena.service")).unwrap(),
        "class-league.toml",
    );
}
