//! Events with three or more teams in a match.

use serde_json::{Value, json};

use crate::support::{
    JETSTREAM, Nats, Scratch, assert_has, assert_has_all, assert_lacks, column, marks_of,
    wait_until,
};

const FOUR_STARTS: &str =
    "*********\n*A  *  B*\n* *   * *\n*   o   *\n* *   * *\n*C  *  D*\n*********\n";

fn cup(settings: &str, teams: usize) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("battle.txt", FOUR_STARTS);
    scratch.write_cup(settings, teams);
    scratch
}

fn row(scratch: &Scratch, team: &str) -> Value {
    scratch.data(&format!("standings --team {team}"))["standings"][0].clone()
}

#[test]
fn a_round_robin_of_four_seats_is_played_listed_exported_and_verified() {
    let scratch = cup("seats = 4\npairs = 1\npoints = [3, 1, 0]", 6);
    let standings = scratch.data("run cup.toml");
    assert_eq!([&standings["seats"], &standings["matches"]], [4, 24]);
    for row in standings["standings"].as_array().unwrap() {
        let [wins, draws, losses] =
            ["wins", "draws", "losses"].map(|key| row[key].as_u64().unwrap());
        assert_eq!(
            (row["played"].as_u64(), wins + draws + losses),
            (Some(16), 48)
        );
        assert_eq!(row["points"], (3 * wins + draws) as f64);
    }
    let mut weakest = column(&standings["standings"], "id").split_off(4);
    weakest.sort_by_key(Value::to_string);
    assert_eq!(weakest, ["t3", "t6"]);
    assert!(
        row(&scratch, "t3")["rating_high"].as_f64() < row(&scratch, "t1")["rating_low"].as_f64()
    );

    let matches = scratch.matches("");
    let seeds = column(&json!(matches[..5]), "seed");
    assert!(seeds[..4].iter().all(|seed| *seed == seeds[0]) && seeds[4] != seeds[0]);
    assert_eq!(scratch.matches("--team t5").len(), 16);
    assert_has(
        scratch.run("matches --data data --csv").ok().stdout,
        "seat3_status",
    );
    assert_eq!(column(&scratch.data("export"), "played"), [16; 6]);
    assert_has(
        scratch.run("standings --data data").ok().stdout,
        "each of the 3 other seats",
    );

    scratch.run("verify --data data").ok();
    scratch.execute_sql(
        "UPDATE matches SET table_results = json_set(table_results, '$[3][1]', 99.5)
         WHERE (round, pairing, number) = (1, 1, 2)",
    );
    assert_has(
        scratch.run("verify --data data").stdout,
        "cup-c1-r1-p1-m2: the stored result",
    );
}

#[test]
fn seats_that_can_not_be_played_are_refused_at_their_place() {
    for (settings, teams, parts) in [
        (
            "seats = 9",
            9,
            ["line 2", "in maze, `seats` must be from 1 to 8"],
        ),
        ("seats = -1", 4, ["line 2", "from 1 to 8"]),
        (
            "seats = 4",
            3,
            ["cup.toml", "3 teams, which can't fill the 4 seats"],
        ),
        (
            "seats = 4\nformat = 'gauntlet'",
            4,
            ["line 3", "with 4 seats"],
        ),
        (
            "seats = 3\nformat = 'double-knockout'",
            4,
            ["line 3", "\"knockout\""],
        ),
        (
            "seats = 3\nformat = 'groups-knockout'",
            4,
            ["line 3", "\"swiss\""],
        ),
        (
            "seats = 2\nformat = 'time-trial'",
            4,
            ["line 3", "leave `seats` out"],
        ),
        (
            "seats = 1\nformat = 'swiss'",
            4,
            ["line 3", "\"time-trial\""],
        ),
        (
            "seats = 4\nadvance = 4",
            8,
            ["line 3", "`advance` must be from 1 to 3"],
        ),
    ] {
        cup(settings, teams)
            .run("run cup.toml --data data")
            .refuses(&parts);
    }
}

#[test]
fn a_map_with_unused_starts_gets_a_warning_until_seats_are_set() {
    let scratch = cup("", 2);
    assert_has_all(
        scratch.run("run cup.toml --data data").ok().stderr,
        &["line 1", "battle.txt has 4 starts", "set `seats = 4`"],
    );
    scratch.prepend("cup.toml", "seats = 2\n");
    assert_lacks(
        scratch.run("run cup.toml --data data").ok().stderr,
        "starts",
    );

    scratch.write_cup("seats = 3", 3);
    scratch
        .run("run cup.toml --data data")
        .refuses(&["`seats` went from 2 to 3"]);
}

#[test]
fn a_knockouts_tables_follow_rulings_and_their_undoing() {
    let scratch = cup("format = 'knockout'\nseats = 4\npairs = 1", 8);
    let before = scratch.data("run cup.toml");
    let winner = before["winners"][0].as_str().unwrap();
    let finalists =
        |standings: &Value| column(&standings["table_rounds"][1]["tables"][0]["teams"], "id");
    assert_eq!(finalists(&before), column(&before["standings"], "id")[..4]);
    assert_has_all(
        scratch.run("standings --data data").ok().stdout,
        &["second place", "semi-final", "Through"],
    );

    scratch.rule(&format!("disqualify {winner}"));
    let after = scratch.data("run cup.toml");
    assert!(!finalists(&after).contains(&json!(winner)));
    assert_eq!(after["standings"][7]["id"], winner);
    assert!(scratch.matches("").iter().all(|played| {
        played["round"] == 1 || !column(&played["players"], "id").contains(&json!(winner))
    }));
    scratch.rule(&format!("reinstate {winner}"));
    assert_eq!(scratch.data("standings"), before);

    scratch.rule("replay cup-c1-r1-p2-m3");
    assert_eq!(scratch.data("run cup.toml"), before);
    scratch.run("archive site --data data").ok();
    assert_has_all(
        scratch.read("site/index.html"),
        &["semi-final, table 2", "winner"],
    );
}

#[test]
fn a_table_plays_without_a_withdrawn_team_and_again_once_it_is_back() {
    let whole = cup("seats = 4\npairs = 1", 4).data("run cup.toml");
    let scratch = cup("seats = 4\npairs = 1\nhold = true", 4);
    let running = scratch.start_logged("run cup.toml --data data", "run.log");
    scratch.wait_for_text("run.log", "is held");
    scratch.rule("withdraw t4");
    scratch.rule("release");
    running.finish().ok();
    let player = &scratch.matches("")[0]["players"][3];
    assert_eq!([&player["id"], &player["status"]], ["t4", "forfeited"]);
    assert_has(player["reason"].as_str().unwrap(), "has left the event");
    let figures =
        |team| ["played", "walkovers", "forfeits"].map(|key| row(&scratch, team)[key].clone());
    assert_eq!(figures("t1"), [4, 4, 0]);
    assert_eq!(figures("t4"), [0, 0, 0]);

    scratch.rule("reinstate t4");
    assert_eq!(scratch.data("run cup.toml"), whole);
    scratch.run("verify --data data").ok();
}

#[test]
fn a_swiss_gives_the_same_results_after_a_crash_and_on_workers() {
    let scratch = cup("format = 'swiss'\nseats = 3\npairs = 15", 7);
    scratch.run("run cup.toml --data whole").ok();

    let running = scratch.start("run cup.toml --data data");
    wait_until("a stored match", || {
        !scratch.run("matches --data data").stdout.is_empty()
    });
    running.signal("KILL");
    running.finish();
    let nats = Nats::start(&scratch, JETSTREAM);
    let _worker = nats.start_worker("first");
    scratch
        .run(&format!("run cup.toml --data data {}", nats.flag()))
        .ok();
    assert_eq!(
        scratch.event_results("data"),
        scratch.event_results("whole")
    );
    assert!(
        scratch
            .matches("")
            .iter()
            .any(|played| played["worker"] == "first")
    );
}

#[test]
fn teams_at_tables_are_rehearsed_marked_by_rank_backed_up_and_forgotten() {
    let scratch = Scratch::new();
    scratch.write("four.txt", FOUR_STARTS);
    scratch.example_bot("python-stdio", "teams/top");
    scratch.scripted_bot("teams/mid", "pass");
    scratch.scripted_bot("teams/zq7781", "raise SystemExit(1)");
    scratch.write(
        "cup.toml",
        "bots = ['teams/*']\nseats = 3\npairs = 6\nmaps = ['four.txt']\nrules.steps = 20
[grading.rank]\nmarks = [20, 0]",
    );
    let rehearsal = scratch.run("rehearse cup.toml --json").stdout;
    let rehearsal: Value = serde_json::from_str(&rehearsal).unwrap();
    assert_eq!(rehearsal["matches"], 18);
    assert_eq!(column(&rehearsal["bots"], "passed")[1..], [true, false]);

    scratch.data("run cup.toml");
    let marks = ["top", "mid"].map(|id| marks_of(&scratch.grade(), id)["marks"].clone());
    assert_eq!(marks, [20.0, 10.0]);
    scratch.run("backup copy --data data").ok();
    assert_eq!(scratch.event_results("copy"), scratch.event_results("data"));

    scratch
        .run("teams forget zq7781 --data data --replace-id")
        .ok();
    assert_eq!(scratch.matches("--team forgotten-1").len(), 18);
    let listed = json!(scratch.matches("--all")).to_string();
    assert_lacks(&listed, "zq7781");
    assert_has_all(&listed, &["top", "mid"]);
    scratch.run("verify --data data").ok();
}
