//! `serve`.

use serde_json::json;

use crate::support::{Daemon, Scratch, assert_has, column, wait_until};

fn write_league(scratch: &Scratch, steps: u32, schedule: &str) {
    let text = format!(
        "pairs = 1
bots = ['house:shortest', 'house:random', 'teams/*']
rules.steps = {steps}
[schedule]
{schedule}"
    );
    scratch.write("league.toml", text);
}

/// So rare that only a request starts a cycle.
const RARELY: &str = "cron = '0 0 29 2 *'\nstart = 2200-01-01";

#[test]
fn a_league_plays_each_firing_on_fresh_seeds_and_its_standings_accumulate() {
    let scratch = Scratch::new();
    write_league(
        &scratch,
        20,
        "cron = '* * * * * *'\ntimezone = 'Asia/Ho_Chi_Minh'",
    );
    let daemon = Daemon::start(&scratch, "league.toml");
    daemon.wait_for_cycle(2);
    daemon.stop();
    let matches = scratch.matches("");
    assert_eq!(matches[2]["cycle"], 2);
    assert_ne!(matches[0]["seed"], matches[2]["seed"]);
    assert_eq!(
        scratch.data("standings")["standings"][0]["played"],
        matches.len()
    );
}

#[test]
fn after_downtime_it_catches_up_once_and_says_what_it_skipped() {
    let scratch = Scratch::new();
    write_league(
        &scratch,
        20,
        "cron = '0 18 * * *'\nstart = 2020-01-01\nend = 2020-01-05",
    );
    let daemon = Daemon::start(&scratch, "league.toml");
    daemon.wait_for_message("the schedule has ended");
    daemon.stop();
    assert_eq!(scratch.matches("").len(), 0);
    // As if it had last run on the first morning.
    scratch.execute_sql("UPDATE events SET accounted = 1577840000");
    let daemon = Daemon::start(&scratch, "league.toml");
    assert_has(
        daemon.wait_for_message("skipped 4 firings from Wed 2020-01-01 18:00:00"),
        "2020-01-05 18:00:00",
    );
    daemon.wait_for_message("the schedule has ended");
    assert_eq!(scratch.matches("").len(), 2);
    assert_eq!(scratch.data("rule list")[0]["act"], "skipped");
}

#[test]
fn edits_are_picked_up_for_the_next_cycle_and_a_broken_one_changes_nothing() {
    let scratch = Scratch::new();
    write_league(&scratch, 20, RARELY);
    scratch.write("teams/README", "");
    let daemon = Daemon::start(&scratch, "league.toml --now");
    daemon.wait_for_cycle(1);
    scratch.example_bot("python-stdio", "teams/late");
    daemon.wait_for_message("is new or has changed");
    scratch.write("league.toml", "pairs = 'many'");
    assert_has(
        daemon.wait_for_message("The last good version stays in force"),
        "line 1, column 9",
    );
    daemon.play_cycle(2);
    write_league(&scratch, 30, RARELY);
    daemon.wait_for_message("`steps` went from 20 to 30");
    scratch.write("teams/late/notes.txt", "a new version");
    daemon.play_cycle(3);

    let matches = json!(scratch.matches("--team late"));
    assert_eq!(column(&matches, "cycle"), [2, 2, 2, 2, 3, 3, 3, 3]);
    assert_eq!(column(&matches, "steps"), [20, 20, 20, 20, 30, 30, 30, 30]);
    let versions = column(&scratch.data("export --team late"), "versions");
    assert_eq!(versions.len(), 2);
    assert_ne!(versions[0], versions[1]);
    assert!(column(&scratch.data("rule list"), "act").contains(&json!("rules-changed")));
}

#[test]
fn practice_cycles_stop_counting_once_a_real_one_is_played() {
    let scratch = Scratch::new();
    write_league(&scratch, 20, &format!("{RARELY}\ncounts_from = 2021-01-01"));
    scratch.data("run league.toml");
    scratch.execute_sql("UPDATE cycles SET fired = 1577840000");
    assert_eq!(scratch.data("standings")["practice"], true);
    let standings = scratch.data("run league.toml --new-cycle");
    assert_eq!(standings["practice"], false);
    assert_eq!(standings["matches"], 2);
    assert_eq!(scratch.matches("").len(), 4);
}

#[test]
fn sigterm_stops_a_match_under_way_and_stores_no_part_of_it() {
    let scratch = Scratch::new();
    scratch.scripted_bot("teams/slow", "time.sleep(1000)");
    scratch.write(
        "cup.toml",
        "bots = ['teams/slow', 'house:random']\nrules.move_time = '100s'",
    );
    let daemon = Daemon::start(&scratch, "cup.toml");
    wait_until("the bot to start", || !scratch.processes().is_empty());
    scratch.prepend("cup.toml", "pairs = 5\n");
    daemon.wait_for_message("already started under other rules");
    daemon.stop();
    scratch.assert_no_processes();
    assert_eq!(scratch.matches("--all").len(), 0);
}

#[test]
fn the_api_serves_standings_and_pages_of_matches_and_rulings_take_effect() {
    let scratch = Scratch::new();
    scratch.write_cup("secret = 'never to be shown, ever'", 3);
    let daemon = Daemon::start(&scratch, "cup.toml");
    daemon.wait_for_cycle(1);
    assert_eq!(daemon.get("/healthz").status, 200);
    let events = json!([{
        "id": "cup",
        "name": "cup",
        "game": "maze",
        "format": "round-robin",
        "seats": 2,
        "cycles": 1,
        "playing": false,
        "next_cycle": null,
        "league": false,
        "staged": false,
        "served": true,
        "uploads": null,
        "house_bots": ["random", "sloppy", "shortest", "champion"],
        "waiting_for": null,
        "held_round": null,
        "private": false,
        "grading": null,
    }]);
    assert_eq!(daemon.get("/api/events").json(), events);
    assert_eq!(
        daemon.get("/api/events/cup/standings").json(),
        scratch.data("standings")
    );
    assert_eq!(
        daemon
            .get("/api/events/cup/matches?limit=3&after=cup-c1-r1-p1-m2")
            .json(),
        json!(scratch.matches("")[2..5])
    );
    assert_eq!(daemon.get("/api/events/none/standings").status, 404);
    assert_eq!(daemon.get("/api/events/cup/matches?after=x").status, 400);
    scratch
        .run("rule replay cup-c1-r1-p1-m1 --data data --reason test")
        .ok();
    wait_until("the replay", || scratch.matches("--all").len() == 13);
}

#[test]
fn cycles_of_another_game_are_not_added_to_the_standings() {
    let scratch = Scratch::new();
    write_league(&scratch, 20, RARELY);
    let maze = scratch.read("league.toml");
    for (text, matches) in [
        (maze.clone(), 2),
        (format!("game = 'castle'\n{maze}"), 2),
        (maze, 4),
    ] {
        scratch.write("league.toml", text);
        assert_eq!(
            scratch.data("run league.toml --new-cycle")["matches"],
            matches
        );
    }
}

#[test]
fn a_trusted_library_that_is_rebuilt_runs_its_new_code() {
    let scratch = Scratch::new();
    write_league(&scratch, 5, &format!("{RARELY}\n[teams.lib]\ntrust = true"));
    scratch.write("teams/lib/bot.toml", "library = 'bot.so'");
    scratch.compile_library("teams/lib/bot.so", "IN_MOVE=return -1");
    let daemon = Daemon::start(&scratch, "league.toml");
    daemon.play_cycle(1);
    scratch.compile_library("teams/lib/bot.so", "IN_MOVE=");
    daemon.play_cycle(2);
    assert_eq!(
        column(&scratch.data("export --team lib"), "forfeits"),
        [4, 0]
    );
}
