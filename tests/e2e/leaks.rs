//! No team learns a rival's files, a coming seed, or where the organiser keeps things.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::support::{Daemon, Scratch, assert_has, assert_lacks, column, project, wait_until};

const SECRET: &str = "secret = 'never to be shown, ever'";
/// What the first release gave the two pairs of a cup of two teams.
const RELEASE_1_SEEDS_WITHOUT_SECRET: [u64; 2] = [2_073_868_238_890_799, 7_685_430_998_994_389];
const RELEASE_1_SEEDS_WITH_SECRET: [u64; 2] = [2_226_699_056_179_185, 5_346_845_471_435_153];

/// The paths in the snapshot with which `team` played.
fn snapshot_of(scratch: &Scratch, team: &str) -> Vec<String> {
    let played = &scratch.matches(&format!("--team {team}"))[0];
    let folder = format!("data/bots/{}", played["versions"][0].as_str().unwrap());
    let listed = scratch.run_program("find", &[&folder, "-type", "f", "-printf", "%P\n"]);
    let mut paths: Vec<String> = listed.stdout.lines().map(String::from).collect();
    paths.sort();
    paths
}

fn seeds(scratch: &Scratch, flags: &str) -> BTreeSet<u64> {
    let matches = scratch.matches(flags);
    assert!(!matches.is_empty());
    matches
        .iter()
        .map(|played| played["seed"].as_u64().unwrap())
        .collect()
}

#[test]
fn a_lone_script_takes_its_own_helpers_and_nobody_elses_files() {
    let scratch = Scratch::new();
    scratch.write(
        "a.py",
        "import b, c, data, helper, retired, tools # import unused
names = 'b.py', 'b_weights.json', 'cup.toml', 'final.toml', 'tokens.csv', 'battle.txt', 'book.txt'",
    );
    let others = [
        "b.py",
        "b_weights.json",
        "c/main.py",
        "retired/bot.py",
        "unused.py",
    ];
    let own = ["book.txt", "helper.py", "tools/paths.py"];
    for file in others
        .iter()
        .chain(&own)
        .chain(&["final.toml", "tokens.csv"])
    {
        scratch.write(file, "");
    }
    let event =
        "format = 'time-trial'\npairs = 1\nmaps = ['battle.txt']\nbots = ['a.py', 'b.py', 'c']";
    scratch.write("cup.toml", format!("{event}\nrules.max_missed = 1"));
    scratch.data("run cup.toml");
    assert_eq!(
        snapshot_of(&scratch, "a"),
        ["a.py", "book.txt", "helper.py", "tools/paths.py"]
    );
}

#[test]
fn no_link_or_command_reaches_a_rivals_bot() {
    let scratch = Scratch::new();
    scratch.compile_worker("teams/rival");
    scratch.manifest("teams/rival", "stdio", &["./worker"], "");
    symlink("rival", scratch.path("teams/linker")).unwrap();
    symlink("../cup.toml", scratch.path("teams/peeker.py")).unwrap();
    scratch.write("tokens.csv", "id,token");
    symlink("../tokens.csv", scratch.path("teams/thief.py")).unwrap();
    scratch.compile_worker("home/rival");
    scratch.manifest("home/rival", "stdio", &["./worker"], "");
    symlink("../home/rival", scratch.path("teams/rival-at-home")).unwrap();
    symlink("rival-at-home", scratch.path("teams/follower")).unwrap();
    let program = scratch.path("teams/rival/worker");
    scratch.manifest("teams/runner", "stdio", &[program.to_str().unwrap()], "");
    scratch.write(
        "cup.toml",
        "format = 'time-trial'\npairs = 1\nbots = ['teams/*']\nrules.steps = 1",
    );
    scratch.data("run cup.toml");
    for played in scratch.matches("") {
        let player = &played["players"][0];
        if player["id"].as_str().unwrap().starts_with("rival") {
            assert_eq!(player["status"], "finished");
        } else {
            assert_has(player["reason"].as_str().unwrap(), "somebody else's");
        }
    }
    assert_eq!(fs::read_dir(scratch.path("data/bots")).unwrap().count(), 1);
}

#[test]
fn a_team_whose_folders_name_is_not_utf_8_still_plays() {
    let scratch = Scratch::new();
    scratch.scripted_bot("teams/plain", "");
    let latin_1 = scratch.path("teams").join(OsStr::from_bytes(b"\xe9quipe"));
    fs::rename(scratch.path("teams/plain"), latin_1).unwrap();
    scratch.write(
        "cup.toml",
        "bots = ['teams/*', 'house:random']\nrules.steps = 1",
    );
    let standings = scratch.data("run cup.toml");
    assert_eq!(column(&standings["standings"], "forfeits"), [0, 0]);
}

#[test]
fn events_with_one_secret_share_no_seeds_and_those_without_keep_theirs() {
    let scratch = Scratch::new();
    let bots = "bots = ['house:shortest', 'house:random']\nrules.steps = 1";
    for (event, secret) in [("league", SECRET), ("final", SECRET), ("open", "")] {
        scratch.write(&format!("{event}.toml"), format!("{secret}\n{bots}"));
        scratch.data(&format!("run {event}.toml"));
    }
    assert!(seeds(&scratch, "--event league").is_disjoint(&seeds(&scratch, "--event final")));
    assert_eq!(
        seeds(&scratch, "--event open"),
        BTreeSet::from(RELEASE_1_SEEDS_WITHOUT_SECRET)
    );
}

#[test]
fn a_cycle_that_the_first_release_started_keeps_its_seeds() {
    let scratch = Scratch::new();
    scratch.write_cup(&format!("{SECRET}\nhold = true"), 2);
    let daemon = Daemon::start(&scratch, "cup.toml");
    daemon.wait_for_message("is held");
    daemon.stop();
    scratch.execute_sql("UPDATE cycles SET terms = json_remove(terms, '$.seed_scheme')");
    scratch.run("rule release --data data").ok();
    scratch.data("run cup.toml");
    assert_eq!(
        seeds(&scratch, ""),
        BTreeSet::from(RELEASE_1_SEEDS_WITH_SECRET)
    );
}

#[test]
fn a_gauntlet_gives_every_team_the_same_maps_and_seals_them_until_its_end() {
    let scratch = Scratch::new();
    scratch.write_cup(
        "format = 'gauntlet'\nchallengers = 2\npairs = 3\nhold = true",
        5,
    );
    scratch.write("other.txt", "*****\n*A B*\n* o *\n*****\n");
    scratch.replace_in("cup.toml", "'battle.txt'", "'battle.txt', 'other.txt'");
    let daemon = Daemon::start(&scratch, "cup.toml");
    daemon.wait_for_message("is held");
    for round in 1..=3 {
        let public = daemon.get("/api/events/cup/matches").json();
        assert!(
            column(&public, "seed").iter().all(Value::is_null),
            "{public}"
        );
        scratch.run("rule release --data data").ok();
        wait_until("the round", || scratch.matches("").len() == 12 * round);
    }
    let terms_of = |team: &str| -> BTreeSet<String> {
        let matches = scratch.matches(&format!("--team {team}"));
        let terms = matches.iter().map(|played| {
            let id = played["id"].as_str().unwrap();
            scratch
                .run(&format!("replay {id} --data data --save log.jsonl"))
                .ok();
            let header = &scratch.log("log.jsonl")[0];
            json!([header["seed"], header["map"]]).to_string()
        });
        terms.collect()
    };
    let expected = terms_of("t3");
    assert_eq!(expected.len(), 3);
    assert_eq!(terms_of("t4"), expected);
    assert_eq!(terms_of("t5"), expected);
}

#[test]
fn nothing_that_is_served_has_a_path_of_the_host() {
    let scratch = Scratch::without("namespaces");
    let code = "paths = [os.getcwd(), os.environ['TMPDIR'], os.path.realpath('large')]
reply = 'x' * (step % 7 * 10) + paths[step % 3]";
    scratch.scripted_bot("class/teams/chatty", code);
    scratch.write("class/teams/chatty/large", vec![0; 5 << 20]);
    scratch.write("shared/table.py", "def look(): raise KeyError");
    scratch.write("elsewhere/broken/bot.toml", "comand = 1");
    let shared = scratch.path("shared");
    let code = format!("sys.path.append({shared:?}); import table; table.look()");
    scratch.scripted_bot("class/teams/crasher", &code);
    scratch.manifest(
        "class/teams/builder",
        "stdio",
        &["true"],
        "build = ['sh', '-c', 'pwd; mktemp; false']",
    );
    scratch.write("class/teams/library/bot.toml", "library = 'bot.toml'");
    let venv = project(".tools");
    let event = format!(
        "pairs = 1\nformat = 'time-trial'\nbots = ['teams/*', {:?}]\nteams.library.trust = true\n\
         rules.readable = {shared:?}\nrules.python = {venv:?}",
        scratch.path("elsewhere/broken")
    );
    scratch.write("class/cup.toml", event);
    let daemon = Daemon::start(&scratch, "class/cup.toml");
    daemon.wait_for_cycle(1);
    let token = scratch.run("teams organiser --data data").ok().stdout;

    let mut served = daemon.get("/api/events/cup/matches").body;
    for played in scratch.matches("") {
        let id = played["id"].as_str().unwrap();
        served += &daemon.get(&format!("/api/matches/{id}")).body;
        served += &daemon
            .get_with_token(&format!("/api/matches/{id}/stderr"), &token)
            .body;
        scratch
            .run(&format!("replay {id} --data data --save log.jsonl"))
            .ok();
        served += &scratch.read("log.jsonl");
    }
    for shown in [
        "shared/table.py",
        "broken/bot.toml: line 1",
        "bot.toml: file too short",
        "x$TMPDIR",
    ] {
        assert_has(&served, shown);
    }
    assert_lacks(&served, scratch.path("").to_str().unwrap());
    assert_lacks(&served, venv.to_str().unwrap());
    assert_lacks(&served, "/mazearena-");
    assert_lacks(&served, "/e2e-");
    scratch.run("verify --data data").ok();
}

#[test]
fn a_class_folder_can_be_moved_in_the_middle_of_a_cup() {
    let scratch = Scratch::new();
    scratch.write("old/shared/move.txt", "wait");
    // It finds the shared file wherever the class is, and its build records its own path.
    let code = format!(
        "assert open(open('built-in').read().strip() + '/bot.py')
reply = open(next(path for path in ({:?}, {:?}) if os.path.exists(path))).read()",
        scratch.path("old/shared/move.txt"),
        scratch.path("new/shared/move.txt")
    );
    scratch.scripted_bot("old/teams/a", &code);
    scratch.append(
        "old/teams/a/bot.toml",
        "build = ['sh', '-c', 'pwd > built-in']",
    );
    let event =
        "bots = ['teams/*', 'house:random']\npairs = 1\nrules.steps = 2\nrules.readable = 'shared'";
    scratch.write("old/cup.toml", event);
    scratch.run("run old/cup.toml --data old/data").ok();
    scratch
        .run("rule replay cup-c1-r1-p1-m1 --data old/data --reason test")
        .ok();

    fs::rename(scratch.path("old"), scratch.path("new")).unwrap();
    let standings = scratch
        .run("run new/cup.toml --data new/data --json")
        .json();
    assert_eq!(standings["matches"], 2);
    assert_eq!(column(&standings["standings"], "forfeits"), [0, 0]);
    let history = scratch.run("rule list --data new/data --json").json();
    assert_eq!(column(&history, "act"), ["replay"]);
}
