//! `init`, `backup`, `archive` and `teams forget`.

use mazearena_games::random::Random;
use serde_json::Value;

use crate::support::{
    Daemon, EASY_TIER, SECRET, SEEKER, Scratch, assert_has, assert_has_all, assert_lacks, column,
    plain_text, wait_until,
};

#[test]
fn init_writes_a_class_that_plays_and_grades_with_a_fresh_secret() {
    let scratch = Scratch::new();
    let mut secrets = Vec::new();
    for game in ["maze", "dragon", "castle", "turrets", "brains"] {
        scratch.run(&format!("init {game} --game {game}")).ok();
        let file = format!("{game}/class.toml");
        let text = scratch.read(&file);
        secrets.extend(
            text.lines()
                .find(|line| line.starts_with("secret"))
                .map(String::from),
        );
        scratch.replace_in(&file, "[grading]\n", "[grading]\nmax_pairs = 1\n");
        let sheet = scratch.run(&format!("grade {file} --data {game}/data --json"));
        assert_eq!(sheet.json()["out_of"], 100.0);
        assert_lacks(sheet.stderr, "placeholder");
    }
    secrets.sort();
    secrets.dedup();
    assert_eq!(secrets.len(), 5);
    scratch
        .run("init maze")
        .refuses(&["class.toml", "exists already"]);

    scratch.write_cup("secret = 'put the output of openssl rand -hex 16 here'", 2);
    assert_has(
        scratch.run("run cup.toml --data data").ok().stderr,
        "`secret` is the manual's placeholder",
    );
}

#[test]
fn the_first_rubric_of_a_puzzle_tells_its_house_bots_apart() {
    let scratch = Scratch::new();
    for game in ["dragon", "castle", "turrets"] {
        scratch.run(&format!("init {game} --game {game}")).ok();
        let file = format!("{game}/class.toml");
        scratch.replace_in(
            &file,
            "[grading]\n",
            "[grading]\nmax_pairs = 60\ndoubt = 'estimate'\n",
        );
        // Its seeds must not be fresh.
        let text = scratch.read(&file);
        let secret = text
            .lines()
            .find(|line| line.starts_with("secret"))
            .unwrap();
        scratch.replace_in(&file, secret, SECRET);
        let sheet = scratch
            .run(&format!("grade {file} --data {game}/data --json"))
            .json();
        assert_eq!(column(&sheet["teams"], "marks"), [0.0, 100.0], "{game}");
    }
}

#[test]
fn a_backup_at_20_random_moments_of_a_running_league_verifies_and_resumes() {
    let scratch = Scratch::new();
    scratch.write_cup(
        "pairs = 3\nconcurrency = 1\nschedule.cron = '* * * * * *'",
        6,
    );
    scratch.example_bot("python-stdio", "python");
    scratch.append("cup.toml", "t7.bot = 'python'\n");
    let daemon = Daemon::start(&scratch, "cup.toml");
    let stored = || {
        daemon.get("/api/events/cup/standings").json()["matches"]
            .as_u64()
            .unwrap()
    };
    let mut random = Random::new(1, "backups");
    let mut least = Vec::new();
    for number in 0..20 {
        let moment = stored() + 1 + random.below(12) as u64;
        wait_until("more matches", || stored() >= moment);
        scratch
            .run(&format!("backup copies/{number} --data data"))
            .ok();
        least.push(moment);
    }
    daemon.stop();
    scratch
        .run("backup copies/0 --data data")
        .refuses(&["copies/0", "exists already"]);

    let mut resumed = 0;
    for (number, least) in least.into_iter().enumerate() {
        let run = |line: &str| {
            scratch
                .run(&format!("{line} --data copies/{number} --json"))
                .json()
        };
        assert!(run("verify")["logs"].as_u64() >= Some(least));
        resumed += u32::from(run("standings")["finished"] == false);
        let standings = run("run cup.toml");
        let cycles = standings["cycles"].as_u64().unwrap();
        assert_eq!(standings["matches"], cycles * 21 * 6);
        assert_eq!(column(&standings["standings"], "forfeits"), [0; 7]);
    }
    assert!(resumed > 0);
}

#[test]
fn a_backup_keeps_an_upload_that_is_still_to_be_checked() {
    let scratch = Scratch::new();
    scratch.write(
        "cup.toml",
        format!("{SECRET}\nrules.steps = 9\n[uploads]\n[grading]\nmax_pairs = 1\n{EASY_TIER}"),
    );
    scratch.enrol("id\nada\n");
    scratch.grade();
    scratch.write("data/uploads/sent-1", SEEKER);
    scratch.execute_sql(
        "INSERT INTO uploads (event, game, team, at, report, waiting_file, sent_name)
         VALUES ('cup', 'maze', 'ada', 1, '{}', 'sent-1', 'bot.py')",
    );
    scratch.run("backup copy --data data").ok();
    let sheet = scratch.run("grade cup.toml --data copy --json").json();
    assert_eq!(sheet["teams"][0]["status"], "graded");
}

#[test]
fn an_anonymous_archive_has_no_name_and_its_logs_verify() {
    let scratch = Scratch::new();
    scratch.scripted_bot("teams/zelda", "reply = 'ZELDA-WORD'");
    let teams = "[teams]\nyorick = { bot = 'house:shortest', name = '<b>Zebras' }\nxerxes.bot = 'house:random'";
    scratch.write("cup.toml", format!("format = 'knockout'\npairs = 1\nhold = true\nbots = ['teams/*']\nrules.steps = 9\n{teams}"));
    let daemon = Daemon::start(&scratch, "cup.toml");
    daemon.wait_for_message("the round is held");
    scratch
        .run("archive early --data data")
        .refuses(&["has not finished"]);
    scratch.rule("release");
    scratch.rule("release");
    daemon.wait_for_cycle(1);

    scratch.run("archive named --data data").ok();
    assert_has_all(
        scratch.read("named/index.html"),
        &["&lt;b&gt;Zebras", "teams/zelda.html", "Bracket"],
    );
    assert_lacks(scratch.everything_in("named"), "ZELDA-WORD");
    scratch
        .run("archive anonymous --data data --anonymous")
        .ok();
    let everything = scratch.everything_in("anonymous").to_lowercase();
    assert_has(&everything, "entrant 3");
    let version = scratch.matches("--team zelda")[0]["versions"].to_string();
    let version = version.split('"').nth(1).unwrap();
    for name in ["zelda", "zebras", "yorick", "xerxes", version] {
        assert_lacks(&everything, name);
    }
    for played in scratch.matches("") {
        let log = format!(
            "anonymous/matches/{}.jsonl.zst",
            played["id"].as_str().unwrap()
        );
        scratch.run(&format!("replay {log} --verify")).ok();
    }
}

/// Every log in the database, decompressed.
fn stored_logs(scratch: &Scratch) -> String {
    let database = rusqlite::Connection::open(scratch.path("data/arena.db")).unwrap();
    let select = "SELECT log FROM details UNION ALL SELECT log FROM graded_matches
        UNION ALL SELECT log FROM practice";
    let mut query = database.prepare(select).unwrap();
    let logs = query.query_map([], |row| row.get::<_, Vec<u8>>(0)).unwrap();
    logs.map(|log| plain_text(".zst", &log.unwrap())).collect()
}

#[test]
fn forgetting_a_team_erases_its_student_and_its_code_and_keeps_the_results() {
    let scratch = Scratch::new();
    let event =
        format!("{SECRET}\npairs = 1\nbots = ['teams/*', 'house:shortest']\nrules.steps = 9");
    scratch.write(
        "cup.toml",
        format!("{event}\n[uploads]\n[grading]\nmax_pairs = 1\nrank.marks = [9, 0]\n{EASY_TIER}"),
    );
    let tokens = scratch
        .enrol("name,student id,email\nZelda Quux,zq7781,zelda@x.edu\nBo Day,bd1,bo@x.edu\n");
    scratch.scripted_bot(
        "teams/zq7781",
        "print('QUUX-ERR', file=sys.stderr); reply = 'QUUX-WORD' # QUUX-CODE",
    );
    scratch.append(
        "teams/zq7781/bot.toml",
        "build = ['cp', 'bot.toml', 'built']\n",
    );
    scratch.scripted_bot("teams/bd1", "pass # BO-CODE");
    scratch.data("run cup.toml");
    for version in ["QUUX-SECOND", "QUUX-THIRD"] {
        scratch.write("teams/zq7781/notes.txt", version);
        scratch.grade();
    }
    scratch
        .run("rule void cup-c1-r1-p1-m1 --data data --reason Zelda-complained")
        .ok();
    let daemon = Daemon::start(&scratch, "cup.toml");
    let source = format!("{}# QUUX-UPLOAD\n", SEEKER);
    assert_eq!(
        daemon
            .upload("cup", "zelda.py", &tokens[0], source.as_bytes())
            .status,
        200
    );
    scratch
        .run("rule adjust zq7781 1 --data data --reason QUUX-ILLNESS")
        .ok();
    let figures = |standings: Value| {
        ["points", "played", "rating"].map(|key| column(&standings["standings"], key))
    };
    let before = figures(scratch.data("standings"));
    let everything = || (scratch.everything_in("data") + &stored_logs(&scratch)).to_lowercase();
    assert_has_all(
        everything(),
        &["zelda", "quux-err", "quux-word", "quux-code", "quux-upload"],
    );

    scratch
        .run("teams forget zq778 --data data")
        .refuses(&["did you mean `zq7781`"]);
    assert_eq!(scratch.data("teams forget zq7781")["id"], "forgotten-1");
    for personal in ["zelda", "quux", "zq7781"] {
        assert_lacks(everything(), personal);
    }
    assert_has_all(everything(), &["bo day", "bo-code", "forgotten team 1"]);
    assert_eq!(figures(scratch.data("standings")), before);
    assert_eq!(scratch.matches("--all --team forgotten-1").len(), 4);
    assert_eq!(daemon.get_with_token("/api/me", &tokens[0]).status, 401);
    assert_eq!(daemon.get("/api/matches/cup-c1-r1-p1-m1").status, 200);
    scratch.run("verify --data data").ok();
}

#[test]
fn a_team_is_not_forgotten_while_it_plays_and_files_that_it_shares_stay() {
    let scratch = Scratch::new();
    for team in ["teams/a", "teams/b"] {
        scratch.scripted_bot(team, "pass");
    }
    scratch.write(
        "cup.toml",
        "bots = ['teams/*']\npairs = 1\nhold = true\nrules.steps = 3",
    );
    let daemon = Daemon::start(&scratch, "cup.toml");
    daemon.wait_for_message("the round is held");
    scratch
        .run("teams forget a --data data")
        .refuses(&["under way"]);
    scratch.rule("release");
    daemon.wait_for_cycle(1);
    daemon.stop();
    assert_has(
        scratch.run("teams forget a --data data").ok().stderr,
        "Kept 1 version",
    );
    scratch.rule("replay cup-c1-r1-p1-m1");
    let standings = scratch.data("run cup.toml")["standings"].clone();
    assert_eq!(column(&standings, "id"), ["b", "a"]);
    assert_eq!(column(&standings, "forfeits"), [0, 1]);
    assert_eq!(
        scratch.data("teams forget a --replace-id")["id"],
        "forgotten-2"
    );
    assert_eq!(scratch.data("teams forget b")["name"], "Forgotten team 3");
}
