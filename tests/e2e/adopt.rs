//! `adopt`: running it again, and what it does with bad input.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::time::SystemTime;

use serde_json::json;

use crate::support::{
    SEEKER, Scratch, assert_has, assert_has_all, assert_lacks, notes_of, row, statuses, zipped,
};

/// When each file beneath `folder` was written, and what it holds.
fn state_of(scratch: &Scratch, folder: &str) -> BTreeMap<PathBuf, (SystemTime, Vec<u8>)> {
    let mut state = BTreeMap::new();
    let mut to_read = vec![scratch.path(folder)];
    while let Some(path) = to_read.pop() {
        if path.is_dir() {
            to_read.extend(
                fs::read_dir(path)
                    .unwrap()
                    .map(|entry| entry.unwrap().path()),
            );
        } else {
            let modified = path.metadata().unwrap().modified().unwrap();
            state.insert(path.clone(), (modified, fs::read(path).unwrap()));
        }
    }
    state
}

#[test]
fn a_second_run_changes_only_what_changed_and_keeps_the_organisers_edits() {
    let scratch = Scratch::new();
    for team in ["edited", "mended", "moved", "same", "gone"] {
        scratch.write(&format!("in/{team}/lib/ai.py"), SEEKER);
    }
    scratch.write("in/mended/lib/ai.py", format!("typo\n{SEEKER}"));
    let source = state_of(&scratch, "in");
    let first = scratch.adopt("in");
    assert_eq!(row(&first, "mended")["status"], "fails");
    assert_eq!(state_of(&scratch, "in"), source);

    let before = state_of(&scratch, "out");
    let second = scratch.adopt("in");
    assert_eq!(state_of(&scratch, "out"), before);
    assert_eq!(statuses(&second), statuses(&first));
    assert_eq!(notes_of(&second, "mended"), notes_of(&first, "mended"));

    scratch.append("out/edited/bot.toml", "# looked at\n");
    let edited = scratch.read("out/edited/bot.toml");
    scratch.append("out/edited/lib/ai.py", "# the organiser's\n");
    scratch.append("in/edited/lib/ai.py", "# newer\n");
    scratch.write("in/edited/bot.toml", "transport = 'stdio'");
    scratch.write("out/mended/lib/ai.py", SEEKER);
    fs::remove_dir_all(scratch.path("in/moved/lib")).unwrap();
    scratch.seeker("in/moved/final.py", &[("WHO", "me = view['bots'][1]")]);
    fs::remove_dir_all(scratch.path("in/gone")).unwrap();
    let same = state_of(&scratch, "out/same");

    let third = scratch.adopt("in");
    let expected = [
        "edited plays",
        "mended plays",
        "moved plays",
        "same plays",
        "gone plays",
    ];
    assert_eq!(statuses(&third), expected);
    assert_eq!(scratch.read("out/edited/bot.toml"), edited);
    assert_has(scratch.read("out/edited/lib/ai.py"), "# newer");
    assert_has(
        scratch.read("out/.replaced/edited/lib/ai.py"),
        "# the organiser's",
    );
    assert_has_all(
        notes_of(&third, "edited"),
        &["had been edited here", "is kept"],
    );
    assert_eq!(scratch.names_in("out/moved"), ["bot.toml", "final.py"]);
    assert_has(scratch.read("out/moved/bot.toml"), "slot = 1");
    assert_eq!(state_of(&scratch, "out/same"), same);
    assert_has(
        notes_of(&third, "gone"),
        "keeps what an earlier run gave it",
    );

    // An edited bot.toml is known even without the record.
    scratch.write("in/mended/lib/ai.py", SEEKER);
    fs::remove_file(scratch.path("out/.adopted.json")).unwrap();
    scratch.adopt("in");
    assert_eq!(scratch.read("out/edited/bot.toml"), edited);

    scratch.write(
        "league.toml",
        "bots = ['out/*']\npairs = 1\nrules.steps = 1",
    );
    let rehearsal = scratch.run("rehearse league.toml --json").json();
    assert_eq!(rehearsal["bots"].as_array().unwrap().len(), 5);
}

#[test]
fn an_older_download_does_not_undo_a_newer_one() {
    let scratch = Scratch::new();
    scratch.write("old/A_ada_attempt_2027-04-01-10-00-00_bot.py", "old");
    scratch.write("new/A_ada_attempt_2027-04-10-10-00-00_bot.py", SEEKER);
    for line in ["new old --deadline 2027-04-09", "old"] {
        let adoption = scratch.adopt(line);
        assert_eq!(statuses(&adoption), ["ada plays late"]);
        assert_eq!(
            adoption["unused"],
            json!(["A_ada_attempt_2027-04-01-10-00-00_bot.py"])
        );
    }
}

#[test]
fn a_roster_that_comes_later_leaves_no_submission_playing_twice() {
    let scratch = Scratch::new();
    scratch.write("in/ada/bot.py", SEEKER);
    scratch.write("roster.csv", "username,team\nada,red");
    scratch.adopt("in");
    scratch.write("out/ada/notes.txt", "the organiser's");
    assert_eq!(
        statuses(&scratch.adopt("in --roster roster.csv")),
        ["red plays"]
    );
    assert_eq!(
        scratch.names_in("out"),
        [".adopted.json", ".replaced", "red"]
    );
    assert_eq!(
        scratch.read("out/.replaced/ada/folder-1/notes.txt"),
        "the organiser's"
    );
}

#[test]
fn a_bad_archive_fails_only_its_own_team() {
    let scratch = Scratch::new();
    let good = zipped(&[("bot.py", SEEKER.as_bytes())]);
    let mut encrypted = good.clone();
    let index = memchr::memmem::find(&good, b"PK\x01\x02").unwrap();
    encrypted[index + 8] |= 1;
    let cases = [
        (
            "bomb.zip",
            zipped(&[("bot.py", &vec![0; 129 << 20])]),
            "past the limit of 128.0 MiB",
        ),
        ("cut.zip", good[..good.len() / 2].to_vec(), "can't be read"),
        ("encrypted.zip", encrypted, "is encrypted"),
        (
            "escape.zip",
            zipped(&[("../../x.py", b"")]),
            "leads out of the bot's folder",
        ),
        (
            "seven.7z",
            b"7z\xbc\xaf\x27\x1c".to_vec(),
            "in the 7z format",
        ),
    ];
    for (name, bytes, _) in &cases {
        scratch.write(&format!("in/{name}"), bytes);
    }
    scratch.write("in/good.zip", good);
    let adoption = scratch.adopt("in");
    for (name, _, cause) in &cases {
        let (team, _) = name.split_once('.').unwrap();
        assert_eq!(row(&adoption, team)["status"], "fails");
        assert_has_all(notes_of(&adoption, team), &[name, cause]);
    }
    assert_eq!(row(&adoption, "good")["status"], "plays");
    assert_eq!(adoption["unused"], json!(cases.map(|(name, ..)| name)));
    assert_eq!(scratch.names_in("out"), [".adopted.json", "good"]);
}

#[test]
fn students_code_and_names_stay_contained() {
    let scratch = Scratch::new();
    let outside = scratch.path("outside.txt");
    let attempt =
        format!("import contextlib\nwith contextlib.suppress(OSError): open({outside:?}, 'w')\n");
    scratch.write("in/writer/bot.py", attempt + SEEKER);
    scratch.write("in/builder/bot.c", "int main() {}");
    scratch.write(
        "in/builder/Makefile",
        format!("all:\n\ttouch {}", outside.display()),
    );
    scratch.write("in/\x1b[2Jclear/\x1b[2J.py", "raise Exception('\x1b[2J')");
    scratch.write("secret.txt", "the organiser's");
    std::os::unix::fs::symlink(
        scratch.path("secret.txt"),
        scratch.path("in/writer/bot.toml"),
    )
    .unwrap();

    let output = scratch.run("adopt in --into out").ok();
    assert!(!outside.exists());
    assert_eq!(scratch.read("secret.txt"), "the organiser's");
    assert_has_all(
        &output.stdout,
        &["leaves out 1 link", "Not used:\n  writer/bot.toml"],
    );
    assert_lacks(output.stdout + &output.stderr, "\x1b");

    let bare = Scratch::without("landlock,namespaces");
    bare.write("in/a/bot.py", SEEKER);
    assert_eq!(bare.run("adopt in --into out").code, Some(3));
}

#[test]
fn what_the_organiser_must_mend_is_refused() {
    let scratch = Scratch::new();
    scratch.write("in/a/bot.py", SEEKER);
    scratch.write("gradescope/submission_metadata.yml", "a: [");
    scratch.write("future/.adopted.json", "{\"version\": 2}");
    for (line, words) in [
        ("absent --into out", "absent: No such file"),
        ("battle.txt --into out", "a source is a folder or a zip"),
        ("in --into in/teams", "one inside the other"),
        ("in --into .", "one inside the other"),
        ("in --into out --deadline 9/4/2027", "such as 2027-04-09"),
        ("gradescope --into out", "submission_metadata.yml: "),
        ("in --into future", "version 2, newer than 1"),
    ] {
        scratch.run(&format!("adopt {line}")).refuses(&[words]);
    }
    assert_eq!(scratch.names_in("in"), ["a"]);
}
