//! `grade`: what it plays, and the marks that it gives.

use serde_json::{Value, json};

use crate::support::{
    EASY_TIER, JETSTREAM, Nats, SECRET, Scratch, assert_has, assert_has_all, assert_lacks, column,
    marks_of, wait_until,
};

/// A bot whose moves follow from nothing that the referee gives it.
const COIN_TOSSER: &str =
    "import random; reply = random.SystemRandom().choice(['left', 'right', 'up', 'down'])";

#[test]
fn each_team_gets_its_marks_and_changing_only_the_marks_plays_nothing() {
    let scratch = Scratch::new();
    let solo = "[[grading.tier]]\nscore = 2\nmarks = 30";
    scratch.write_cup("", 3);
    scratch.append("cup.toml", &format!("{EASY_TIER}\n{solo}\n"));
    scratch.enrol("team,name,email\nt1,Ada,a@x\nt3,Bo,b@x\nabsent,Cy,c@x\n");
    let output = scratch.run("grade cup.toml --data data --json");
    let sheet = output.json();
    assert_eq!(sheet["out_of"], 80.0);
    assert_eq!(column(&sheet["teams"], "id"), ["t1", "t3", "absent", "t2"]);
    assert_eq!(column(&sheet["teams"], "marks"), [80.0, 0.0, 0.0, 80.0]);
    assert_eq!(marks_of(&sheet, "absent")["status"], "missing");
    assert_has_all(
        &output.stderr,
        &["handed in no bot: absent (Cy)", "on the roster: t2"],
    );
    let tier = &marks_of(&sheet, "t1")["tiers"][0];
    assert_eq!(
        (&tier["met"], &tier["settled"]),
        (&json!(true), &json!(true))
    );
    assert!(
        tier["low"].as_f64() >= Some(0.7) && tier["matches"].as_u64() < Some(100),
        "{tier}"
    );

    let played = scratch.graded_matches();
    scratch.replace_in("cup.toml", "marks = 50", "marks = 7.5");
    assert_eq!(marks_of(&scratch.grade(), "t1")["marks"], 37.5);
    assert_eq!(scratch.graded_matches(), played);
    assert_has(
        scratch.run("verify --data data").ok().stdout,
        &format!("Verified {played} matches"),
    );
    assert_eq!(scratch.data("standings")["matches"], 0);

    let rows = scratch
        .run("grade cup.toml --data data --for moodle")
        .ok()
        .stdout;
    assert_has_all(rows, &["Ada,,a@x,,37.5\n", "Cy,,c@x,,0\n"]);
    let table = scratch.run("grade cup.toml --data data").ok().stdout;
    assert_has_all(
        table,
        &["That reaches the line of 70%.", "nothing handed in"],
    );
}

#[test]
fn teams_with_the_same_files_get_the_same_marks_even_from_a_random_bot() {
    let scratch = Scratch::new();
    for team in ["a", "b", "c"] {
        scratch.scripted_bot(&format!("teams/{team}"), COIN_TOSSER);
    }
    scratch.prepend("teams/b/bot.toml", "name = 'Bees'\n");
    scratch.write(
        "cup.toml",
        "bots = ['teams/*', 'house:shortest']\npairs = 1\nmaps = ['battle.txt']\nrules.steps = 30
        [grading]\nmax_pairs = 4\ndoubt = 'estimate'\nrank.marks = [20, 0]
        [[grading.tier]]\nagainst = 'house:random'\nshare = 0.5\nmarks = 50",
    );
    scratch
        .run("grade cup.toml --data data")
        .refuses(&["needs the standings", "mazearena run"]);
    assert_eq!(scratch.graded_matches(), 0);
    scratch.data("run cup.toml");
    let sheet = scratch.grade();
    assert_eq!(column(&sheet["teams"], "id"), ["a", "b", "c"]);
    assert_eq!(scratch.graded_matches(), 8);
    for key in ["marks", "tiers", "rank"] {
        assert_eq!(
            column(&sheet["teams"], key),
            vec![sheet["teams"][0][key].clone(); 3]
        );
    }
    assert_eq!(sheet["teams"][0]["rank"]["marks"], 10.0);

    // The matches were played under the first team's name.
    let bundle = scratch.appeal("Bees").into_values().collect::<String>();
    assert_has(&bundle, r#""id":"b","name":"Bees""#);
    assert_lacks(&bundle, r#""id":"a""#);
    scratch.run("verify bundle.zip").ok();
}

#[test]
fn rank_ties_do_not_chain() {
    let scratch = Scratch::new();
    for team in 0..7 {
        scratch.scripted_bot(&format!("teams/t{team}"), &format!("pass # {team}"));
    }
    scratch.write(
        "cup.toml",
        "bots = ['teams/*']\npairs = 1\nrules.steps = 1\n[grading.rank]\nmarks = [60, 0]",
    );
    scratch.data("run cup.toml");
    // All have drawn. Now each draws only with its neighbours, and beats the others before it.
    scratch.execute_sql(
        "UPDATE matches SET mark0 = iif(abs(team0 - team1) = 1, 1, iif(team0 > team1, 0, 2)),
                            mark1 = iif(abs(team0 - team1) = 1, 1, iif(team0 > team1, 2, 0))",
    );
    let standings = scratch.data("standings")["standings"].clone();
    assert_eq!(column(&standings, "tied_with_next")[..6], [true; 6]);
    let marks = column(&scratch.grade()["teams"], "marks");
    let marks: Vec<f64> = marks.iter().map(|marks| marks.as_f64().unwrap()).collect();
    assert!(
        marks.is_sorted() && marks[0] < 20.0 && marks[6] > 40.0,
        "{marks:?}"
    );
    assert!(marks[6] < 60.0, "{marks:?}");
}

#[test]
fn nothing_that_happens_to_one_team_after_the_event_changes_anothers_marks_for_rank() {
    let scratch = Scratch::new();
    scratch.example_bot("python-stdio", "teams/top");
    scratch.scripted_bot("teams/mid", "pass");
    scratch.scripted_bot("teams/low", "raise SystemExit(1)");
    let event = "bots = ['teams/*']\npairs = 6\nmaps = ['battle.txt']\nrules.steps = 20";
    scratch.write(
        "cup.toml",
        format!("{event}\n[grading.rank]\nmarks = [20, 0]"),
    );
    scratch.data("run cup.toml");
    let marks = || ["top", "mid"].map(|id| marks_of(&scratch.grade(), id)["marks"].clone());
    assert_eq!(marks(), [20.0, 10.0]);

    std::fs::remove_dir_all(scratch.path("teams/low")).unwrap();
    scratch.example_bot("python-stdio", "teams/low");
    assert_eq!(marks(), [20.0, 10.0]);
    std::fs::remove_dir_all(scratch.path("teams/low")).unwrap();
    scratch.run("teams forget low --data data").ok();
    assert_eq!(marks(), [20.0, 10.0]);

    scratch.rule("publish");
    scratch.rule("disqualify top");
    let appeal = scratch.run("appeal mid --data data -o mid.zip");
    appeal.refuses(&["changed the standings", "grade` again"]);
    let output = scratch.run("grade cup.toml --data data").ok();
    assert_has(output.stderr, "published have changed: mid from 10 to 20");
    assert_eq!(marks(), [0.0, 20.0]);
}

#[test]
fn grading_is_the_same_when_it_is_killed_and_resumed_or_played_by_workers() {
    let scratch = Scratch::new();
    let tier = "[[grading.tier]]\nagainst = 'house:sloppy'\nshare = 0.5\nmarks = 50";
    scratch.write_cup("", 3);
    scratch.append("cup.toml", &format!("t4.bot = 'house:sloppy'\n{tier}\n"));
    let whole = scratch.run("grade cup.toml --data whole --json").json();
    assert_eq!(marks_of(&whole, "t4")["tiers"][0]["matches"], 800);

    for at_least in [1, 200, 400] {
        let _killed = scratch.start("grade cup.toml --data data");
        wait_until("some matches", || scratch.graded_matches() >= at_least);
    }
    // However far those got, this leaves gaps, as matches that were under way do.
    scratch.execute_sql("DELETE FROM graded_matches WHERE number % 7 = 3");
    assert_eq!(scratch.grade(), whole);

    let nats = Nats::start(&scratch, JETSTREAM);
    let _worker = nats.start_worker("only");
    let line = format!("grade cup.toml --data remote --json {}", nats.flag());
    assert_eq!(scratch.run(&line).json(), whole);
}

#[test]
fn every_team_meets_the_same_seeds_from_both_seats_in_rotating_order() {
    let scratch = Scratch::new();
    let event =
        "bots = ['house:shortest', 'house:random']\nrules.steps = 10\nrules.order = 'quickest'";
    scratch.write(
        "cup.toml",
        format!("{event}\n[grading]\nmax_pairs = 3\n{EASY_TIER}"),
    );
    let headers = |team| -> Vec<Value> {
        let logs = scratch
            .appeal(team)
            .into_iter()
            .filter(|(name, _)| name.starts_with("logs/"));
        logs.map(|(_, log)| serde_json::from_str(log.lines().next().unwrap()).unwrap())
            .collect()
    };
    assert_has(
        scratch.run("grade cup.toml --data data").ok().stderr,
        "too few to settle tier 1",
    );
    let own = headers("house:shortest");
    let seeds = column(&own.clone().into(), "seed");
    assert_eq!(seeds, column(&headers("house:random").into(), "seed"));
    assert!(
        seeds.len() == 6 && seeds[0] == seeds[1] && seeds[1] != seeds[2],
        "{seeds:?}"
    );
    for (number, header) in own.iter().enumerate() {
        assert_eq!(header["bots"][number % 2]["id"], "house:shortest");
        assert_eq!(header["rules"]["order"], "rotate");
    }
    scratch.replace_in("cup.toml", "max_pairs", "order = 'quickest'\nmax_pairs");
    scratch.grade();
    assert_eq!(headers("house:shortest")[0]["rules"]["order"], "quickest");
}

#[test]
fn a_rubric_is_checked_whole_before_anything_plays() {
    let scratch = Scratch::new();
    scratch.write("alone.txt", "****\n*Ao*\n****\n");
    let tier = |keys: &str| format!("{EASY_TIER}\n[[grading.tier]]\n{keys}");
    for (rest, place, cause) in [
        (
            tier("against = 'staff/none'\nshare = 0.5\nmarks = 1"),
            "line 7",
            "staff/none",
        ),
        (
            tier("against = 'house:shortes'\nshare = 0.5\nmarks = 1"),
            "line 7",
            "`shortest`",
        ),
        (
            tier("against = 'house:random'\nshare = 60\nmarks = 1"),
            "line 8",
            "such as 0.6",
        ),
        (
            tier("against = 'house:random'\nshare = nan\nmarks = 1"),
            "line 8",
            "such as 0.6",
        ),
        (
            tier("against = 'house:random'\nmarks = 1"),
            "line 6",
            "needs a `share`",
        ),
        (
            tier("share = 0.5\nscore = 3\nmarks = 1"),
            "line 6",
            "either",
        ),
        (tier("score = 3"), "line 6", "needs its `marks`"),
        (tier("score = 0\nmarks = 1"), "line 7", "above 0"),
        (tier("score = 3\nmarks = -1"), "line 8", "from 0"),
        (
            tier("score = 3\nmark = 1"),
            "line 8",
            "did you mean `marks`",
        ),
        (
            "[grading.tier]\nscore = 1".into(),
            "line 2",
            "double brackets",
        ),
        ("[grading]".into(), "line 2", "gives no marks"),
        (
            "[grading.rank]\nmarks = [0, 20]".into(),
            "line 3",
            "first place down",
        ),
        (
            format!("[grading]\nmax_pairs = 0\n{EASY_TIER}"),
            "line 3",
            "from 1",
        ),
        (
            format!("[grading]\nlate_penalty = 110\n{EASY_TIER}"),
            "line 3",
            "percentage",
        ),
        (
            format!("[grading]\nlate_days = 2\n{EASY_TIER}"),
            "line 3",
            "needs a `late_penalty`",
        ),
        (
            format!("[grading]\norder = 'fast'\n{EASY_TIER}"),
            "line 3",
            "rotate",
        ),
        (
            format!("game = 'castle'\n{EASY_TIER}"),
            "line 4",
            "played alone",
        ),
        (
            format!("format = 'time-trial'\nmaps = ['alone.txt']\n{EASY_TIER}"),
            "line 4",
            "2 bots",
        ),
        ("pairs = 1".into(), "", "has no rubric"),
    ] {
        scratch.write(
            "cup.toml",
            format!("bots = ['house:shortest', 'house:random']\n{rest}"),
        );
        scratch
            .run("grade cup.toml --data data")
            .refuses(&["cup.toml", place, cause]);
    }
    assert!(!scratch.path("data").exists());
}

#[test]
fn a_broken_staff_bot_stops_the_grading_and_a_broken_team_gets_no_doubt() {
    let scratch = Scratch::new();
    scratch.scripted_bot("staff", "raise SystemExit(1)");
    scratch.scripted_bot("teams/broken", "raise SystemExit(1)");
    let tier = "[[grading.tier]]\nagainst = 'staff'\nshare = 0.5\nmarks = 50";
    scratch.write(
        "cup.toml",
        format!("bots = ['teams/*', 'staff']\nrules.steps = 5\n[grading]\nmax_pairs = 1\n{tier}"),
    );
    scratch
        .run("grade cup.toml --data data")
        .refuses(&["the staff bot `staff` forfeits"]);
    assert_eq!(scratch.graded_matches(), 0);

    scratch.scripted_bot("staff", "pass");
    let output = scratch.run("grade cup.toml --data data --json");
    assert_eq!(column(&output.json()["teams"], "marks"), [0.0]);
    assert_has(output.stderr, "forfeited every match: broken");

    scratch.rule("regrade broken");
    scratch
        .run("rule publish --data data")
        .refuses(&["broken", "grade` again"]);
    scratch.grade();
    assert_eq!(scratch.graded_matches(), 4);
}

#[test]
fn a_gradebook_is_checked_before_anything_plays_and_is_then_filled_in() {
    let scratch = Scratch::new();
    scratch.write_cup("", 3);
    scratch.append("cup.toml", EASY_TIER);
    scratch.enrol("name,canvas_user_id,group_name\nAda King,1,t1\nBo Day,2,t3\nCy Fox,3,t2\n");
    scratch.write(
        "book.csv",
        "Student,ID,Maze (9)\r\n\"Day, Bo\",2,\r\n\"King, Ada\",1,\r\nNew Comer,7,\r\n",
    );
    let line = "grade cup.toml --data data --gradebook book.csv --column";
    scratch
        .run(&format!("{line} Mase"))
        .refuses(&["book.csv", "`Maze (9)`"]);
    assert_eq!(scratch.graded_matches(), 0);
    let output = scratch.run(&format!("{line} Maze")).ok();
    assert_eq!(
        output.stdout,
        "Student,ID,Maze (9)\r\n\"Day, Bo\",2,0\r\n\"King, Ada\",1,50\r\nNew Comer,7,\r\n"
    );
    assert_has_all(
        output.stderr,
        &[
            "got no mark: New Comer (line 4)",
            "in the gradebook: Cy Fox",
        ],
    );
}

#[test]
fn gradescope_gets_one_submissions_results_on_other_seeds() {
    let scratch = Scratch::new();
    let tell_seed = "raise SystemExit(f'<b>my seed is {start[\"seed\"]}')";
    scratch.scripted_bot("teams/teller", tell_seed);
    scratch.seeker("good/src/seeker.py", &[]);
    scratch.write("unreadable/bot.toml", "transport = 7");
    scratch.write(
        "cup.toml",
        format!("{SECRET}\nbots = ['teams/*']\nmaps = ['battle.txt']\nrules.steps = 30\n[grading]\nmax_pairs = 2\n{EASY_TIER}"),
    );
    let results = |bot: &str| -> Value {
        scratch
            .run(&format!("grade cup.toml --bot {bot} --for gradescope"))
            .ok();
        serde_json::from_str(&scratch.read("results.json")).unwrap()
    };
    let good = results("good");
    assert_eq!(
        (&good["score"], &good["tests"][0]["status"]),
        (&json!(50.0), &json!("passed"))
    );
    let unreadable = results("unreadable");
    assert_eq!(unreadable["score"], 0.0);
    assert_has(
        unreadable["tests"][0]["output"].as_str().unwrap(),
        "bot.toml: line 1",
    );
    scratch
        .run("grade cup.toml --bot nowhere --for gradescope")
        .refuses(&["nowhere"]);
    assert!(!scratch.path("data").exists());

    let told = results("teams/teller")["tests"][0]["output"].take();
    let (_, seed) = told.as_str().unwrap().rsplit_once("my seed is ").unwrap();
    scratch
        .run("grade cup.toml --data data --feedback feedback")
        .ok();
    let feedback = scratch.read("feedback/teller.html");
    assert_has(&feedback, "&lt;b&gt;my seed is ");
    assert_lacks(&feedback, seed.trim());
}

#[test]
fn lone_scripts_with_one_text_are_one_bot_and_each_team_sees_its_own_name() {
    let scratch = Scratch::new();
    for team in ["first", "second"] {
        scratch.write(
            &format!("teams/{team}.py"),
            "open('maze_metadata.json')\n1 / 0",
        );
    }
    scratch.write(
        "cup.toml",
        format!("bots = ['teams/*']\n[grading]\nmax_pairs = 1\n{EASY_TIER}"),
    );
    scratch
        .run("grade cup.toml --data data --feedback feedback")
        .ok();
    assert_eq!(scratch.graded_matches(), 2);
    let feedback = scratch.read("feedback/second.html");
    assert_has_all(&feedback, &["second.py", "ZeroDivisionError"]);
    assert_lacks(&feedback, "first.py");
}
