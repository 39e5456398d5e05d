//! `adopt` on each learning platform's download.

use serde_json::{Value, json};

use crate::support::{SEEKER, Scratch, assert_has, notes_of, row, statuses, zipped};

const BOT: &[u8] = SEEKER.as_bytes();
const MAIN: &[u8] = b"import helper";
const EARLIER: &[u8] = b"raise SystemExit('an earlier try')";
const ROSTER: &str = "name,canvas_user_id,login_id,email,group_name
Ada King,101,ada,ada@example.edu,red
Bé Vũ,102,b_vu,vu@example.edu,blue
Cy Orr,103,cy,cy@example.edu,green
Anne-Marie Ek,104,ame,ame@example.edu,green
Di Fox,105,di,di@example.edu,absent";
const DEADLINE: &str = "--deadline 2027-04-09T18:00";

/// A zip in a zip, with folders around both.
fn nested() -> Vec<u8> {
    let inner = zipped(&[("maze/src/seeker.py", BOT), ("maze/README.md", b"")]);
    zipped(&[("final/code.zip", &inner), ("__MACOSX/._final", b"")])
}

/// Adopts a zip of `files`. In each download, red hands in two files, blue hands in twice, and
/// green hands in archives.
#[track_caller]
fn adopt(files: &[(&str, &[u8])], flags: &str) -> (Scratch, Value) {
    let scratch = Scratch::new();
    scratch.write("download.zip", zipped(files));
    scratch.write("roster.csv", ROSTER);
    let adoption = scratch.adopt(&format!("download.zip --roster roster.csv {flags}"));
    assert_eq!(
        scratch.names_in("out/red"),
        ["bot.toml", "helper.py", "main.py"]
    );
    assert_eq!(scratch.names_in("out/blue"), ["bot.py", "bot.toml"]);
    assert_eq!(scratch.read("out/blue/bot.py"), SEEKER);
    assert_eq!(scratch.read("out/green/src/seeker.py"), SEEKER);
    (scratch, adoption)
}

/// The ids that teams get with no roster.
fn ids_without_roster(scratch: &Scratch) -> Vec<String> {
    // No file bot can play this game, so little time goes on trying them.
    let line = "adopt download.zip --into bare --json --game brains";
    let adoption = scratch.run(line).json();
    let teams = adoption["teams"].as_array().unwrap();
    teams
        .iter()
        .map(|team| team["id"].as_str().unwrap().into())
        .collect()
}

#[test]
fn canvas() {
    let (scratch, adoption) = adopt(
        &[
            ("kingada_101_5001_main.py", MAIN),
            ("kingada_101_5002_helper-1.py", BOT),
            ("vube_LATE_102_900_bot.py", EARLIER),
            ("vube_LATE_102_5004_bot-2.py", BOT),
            ("green_104_5005_work.zip", &nested()),
            ("orrcy_103_5006_report.pdf", b"%PDF"),
            ("newman_999_text.html", b"<p>See my mail</p>"),
            ("LATE_anon_x7Kq2_5009_bot.rar", b"Rar!\x1a\x07\0"),
            ("index.html", b""),
        ],
        "",
    );
    let expected = [
        "red plays",
        "blue plays late",
        "green plays",
        "absent missing",
        "anon_x7Kq2 fails late",
        "newman fails",
    ];
    assert_eq!(statuses(&adoption), expected);
    let unused = [
        "LATE_anon_x7Kq2_5009_bot.rar",
        "index.html",
        "orrcy_103_5006_report.pdf",
        "vube_LATE_102_900_bot.py",
    ];
    assert_eq!(adoption["unused"], json!(unused));
    assert_has(notes_of(&adoption, "newman"), "in no team on the roster");
    assert_eq!(
        ids_without_roster(&scratch),
        ["anon_x7Kq2", "green", "kingada", "newman", "orrcy", "vube"]
    );
}

#[test]
fn a_number_that_the_student_put_in_a_name_survives_canvas() {
    let scratch = Scratch::new();
    scratch.write(
        "in/ek_1_10_bot.py",
        format!("open('level-1.txt')\n{SEEKER}"),
    );
    scratch.write("in/ek_1_11_level-1.txt", "");
    scratch.write("in/ek_1_12_map-1.txt", "");
    scratch.write("in/ek_1_14_map-2.txt", "");
    scratch.write("in/ek_2_13_bot.py", SEEKER);
    assert_eq!(statuses(&scratch.adopt("in")), ["ek plays", "ek-2 plays"]);
    assert_eq!(
        scratch.names_in("out/ek"),
        [
            "bot.py",
            "bot.toml",
            "level-1.txt",
            "map-1.txt",
            "map-2.txt"
        ]
    );
}

#[test]
fn moodle() {
    let (scratch, adoption) = adopt(
        &[
            ("Ada King_11_assignsubmission_file_main.py", MAIN),
            ("Ada King_11_assignsubmission_file_helper.py", BOT),
            ("Vu Be_12_assignsubmission_file/bot.py", BOT),
            (
                "Team-3-Cy Orr_13_assignsubmission_file_/work.zip",
                &nested(),
            ),
            (
                "Team-3-Anne-Marie Ek_14_assignsubmission_file_/work.zip",
                &nested(),
            ),
            ("Di Fox_15_assignsubmission_file_/", b""),
        ],
        DEADLINE,
    );
    assert_eq!(
        statuses(&adoption),
        ["red plays", "blue plays", "green plays", "absent missing"]
    );
    assert_eq!(
        adoption["unused"],
        json!(["Team-3-Cy Orr_13_assignsubmission_file_/work.zip"])
    );
    assert_has(
        notes_of(&adoption, "red"),
        "does not say when it was handed in",
    );
    assert_eq!(
        ids_without_roster(&scratch),
        ["Ada King", "Di Fox", "Team-3", "Vu Be"]
    );
}

#[test]
fn blackboard() {
    let receipt = "Name: Ada King (ada)\r\nFiles:\r\n\tOriginal filename: helper.py\r\n\
                   \tFilename: Maze_Bot_ada_attempt_2027-04-09-17-59-01_help20er.py\r\n";
    let (scratch, adoption) = adopt(
        &[
            (
                "Maze_Bot_ada_attempt_2027-04-09-17-59-01.txt",
                receipt.as_bytes(),
            ),
            ("Maze_Bot_ada_attempt_2027-04-09-17-59-01_main.py", MAIN),
            ("Maze_Bot_ada_attempt_2027-04-09-17-59-01_help20er.py", BOT),
            ("Maze_Bot_b_vu_attempt_2027-04-08-10-00-00_old.py", EARLIER),
            ("Maze_Bot_b_vu_attempt_2027-04-09-18-00-01_bot.py", BOT),
            (
                "Maze_Bot_cy_attempt_2027-04-09-18-00-00_work.zip",
                &nested(),
            ),
            ("Maze_Bot_ame_attempt_2027-04-01-09-00-00_bot.py", EARLIER),
            (
                "Maze_Bot_di_attempt_2027-04-09-12-00-00.txt",
                b"Name: Di Fox (di)",
            ),
        ],
        DEADLINE,
    );
    assert_eq!(
        statuses(&adoption),
        [
            "red plays",
            "blue plays late",
            "green plays",
            "absent missing"
        ]
    );
    assert_eq!(row(&adoption, "red")["handed_in"], "2027-04-09T17:59:01Z");
    assert_eq!(adoption["unused"].as_array().unwrap().len(), 4);
    assert_eq!(
        ids_without_roster(&scratch),
        ["ada", "ame", "b_vu", "cy", "di"]
    );

    // Its times name no zone, so they are in the deadline's.
    let adoption =
        scratch.adopt("download.zip --roster roster.csv --deadline 2027-04-09T18:00+07:00");
    assert_eq!(row(&adoption, "red")["handed_in"], "2027-04-09T10:59:01Z");
    assert_eq!(statuses(&adoption)[..2], ["red plays", "blue plays late"]);
}

#[test]
fn gradescope() {
    let entry = |number: u32, submitters: &[(&str, &str)], time: &str| {
        let submitters = submitters
            .iter()
            .map(|(name, id)| format!("  - :name: {name}\n    :sid: {id}\n"));
        let submitters: String = submitters.collect();
        format!(
            "submission_{number}:\n  :submitters:\n{submitters}  :created_at: {time}\n  :score: 0.0\n"
        )
    };
    let metadata = [
        entry(
            1,
            &[("A. King", "'101'")],
            "2027-04-09 10:59:00.000000000 -07:00",
        ),
        entry(2, &[("Bé Vũ", "")], "2027-04-09 11:30:00.123456000 -07:00"),
        entry(3, &[("Bé Vũ", "")], "2027-04-09 17:00:00.000000000 Z"),
        entry(
            4,
            &[("Cy Orr", "103"), ("Anne-Marie Ek", "104")],
            "2027-04-01T00:00:00Z",
        ),
    ];
    let (scratch, adoption) = adopt(
        &[
            (
                "assignment_7_export/submission_metadata.yml",
                format!("---\n{}", metadata.concat()).as_bytes(),
            ),
            ("assignment_7_export/submission_1/main.py", MAIN),
            ("assignment_7_export/submission_1/helper.py", BOT),
            ("assignment_7_export/submission_2/bot.py", BOT),
            ("assignment_7_export/submission_3/bot.py", EARLIER),
            ("assignment_7_export/submission_4/work.zip", &nested()),
        ],
        DEADLINE,
    );
    assert_eq!(
        statuses(&adoption),
        [
            "red plays",
            "blue plays late",
            "green plays",
            "absent missing"
        ]
    );
    let unused = ["submission_3/bot.py", "submission_metadata.yml"];
    assert_eq!(
        adoption["unused"],
        json!(unused.map(|name| format!("assignment_7_export/{name}")))
    );
    assert_eq!(ids_without_roster(&scratch), ["A. King", "Bé Vũ", "Cy Orr"]);
}

#[test]
fn git_clones() {
    let scratch = Scratch::new();
    scratch.write("roster.csv", ROSTER);
    for (clone, date) in [
        ("maze-bot-red", "2027-04-09T17:00:00Z"),
        ("maze-bot-b_vu", "2027-04-10T09:00:00Z"),
    ] {
        scratch.write(&format!("in/{clone}/bot.py"), SEEKER);
        let script = format!(
            "cd in/{clone}; git init -q; git add .; \
             GIT_COMMITTER_DATE={date} git -c user.name=a -c user.email=a@example.edu commit -qm a"
        );
        scratch.run_program("sh", &["-ec", &script]).ok();
    }
    scratch.write("in/maze-bot-red/venv/pyvenv.cfg", "");
    scratch.write("in/maze-bot-green/.git/HEAD", "ref: refs/heads/main");
    let adoption = scratch.adopt(&format!("in --roster roster.csv {DEADLINE}"));
    assert_eq!(
        statuses(&adoption),
        [
            "red plays",
            "blue plays late",
            "green missing",
            "absent missing"
        ]
    );
    let unused = [
        "b_vu/.git/",
        "green/.git/",
        "red/.git/",
        "red/venv/pyvenv.cfg",
    ];
    assert_eq!(
        adoption["unused"],
        json!(unused.map(|name| format!("maze-bot-{name}")))
    );
}
