//! `appeal`, and `verify` on its bundle.

use serde_json::Value;

use crate::support::{
    Daemon, EASY_TIER, Members, SECRET, Scratch, assert_has, assert_has_all, assert_lacks,
    hours_from_now, marks_of, project,
};

const FIRST_LOG: &str = "logs/tier-1-match-0001.jsonl.zst";

fn graded_cup(settings: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write_cup(&format!("{SECRET}\n{settings}"), 3);
    scratch.append("cup.toml", &format!("{EASY_TIER}\n"));
    scratch
}

fn replace(members: &mut Members, name: &str, old: &str, new: &str) {
    let text = members.get_mut(name).unwrap();
    assert_has(&text, old);
    *text = text.replacen(old, new, 1);
}

fn edit_manifest(members: &mut Members, edit: impl FnOnce(&mut Value)) {
    let mut manifest = serde_json::from_str(&members["appeal.json"]).unwrap();
    edit(&mut manifest);
    members.insert("appeal.json".into(), manifest.to_string());
}

/// Takes two matches out of the first tier, from both the list and the logs.
fn leave_out_pair(members: &mut Members, from_end: usize) {
    let mut removed = Vec::new();
    edit_manifest(members, |manifest| {
        let listed = manifest["matches"][0].as_array_mut().unwrap();
        let first = listed.len() - from_end;
        removed.extend(listed.drain(first..first + 2));
    });
    for entry in removed {
        members.remove(entry["file"].as_str().unwrap());
    }
}

#[test]
fn a_bundle_alone_gives_the_same_marks_and_names_whatever_was_changed() {
    let scratch = graded_cup("");
    scratch.append(
        "cup.toml",
        "[[grading.tier]]\nscore = 2\nmarks = 30\n[grading.rank]\nmarks = [20, 0]",
    );
    scratch.data("run cup.toml");
    scratch.grade();
    scratch.rule("adjust t1 -2.5");
    let sheet = scratch.grade();
    let members = scratch.appeal("t1");

    let elsewhere = Scratch::new();
    elsewhere.write_bundle("zipped-again.zip", "t1/", &members);
    let found = elsewhere.run("verify zipped-again.zip --json").json();
    assert_eq!(found["teams"][0], *marks_of(&sheet, "t1"));
    assert_eq!(
        (&found["out_of"], &found["commitment"]),
        (&sheet["out_of"], &sheet["commitment"])
    );

    let header: Value = serde_json::from_str(members[FIRST_LOG].lines().next().unwrap()).unwrap();
    let seed = header["seed"].to_string();
    let assert_differs = |edit: &dyn Fn(&mut Members), parts: &[&str]| {
        let mut edited = members.clone();
        edit(&mut edited);
        elsewhere.write_bundle("edited.zip", "", &edited);
        let output = elsewhere.run("verify edited.zip");
        assert_eq!(
            output.code,
            Some(1),
            "{parts:?}: {}{}",
            output.stdout,
            output.stderr
        );
        assert_has_all(output.stdout, parts);
    };
    assert_differs(
        &|m| replace(m, FIRST_LOG, r#""score":"#, r#""score":1"#),
        &[FIRST_LOG, "score"],
    );
    assert_differs(
        &|m| replace(m, FIRST_LOG, r#""protections":["#, r#""protections":[ "#),
        &[FIRST_LOG, "hash"],
    );
    assert_differs(
        &|m| replace(m, FIRST_LOG, &seed, "7"),
        &[FIRST_LOG, "its seed is 7"],
    );
    assert_differs(
        &|m| replace(m, FIRST_LOG, r#""id":"t1""#, r#""id":"t2""#),
        &["the team's bot"],
    );
    assert_differs(
        &|m| replace(m, FIRST_LOG, r#""steps":40"#, r#""steps":41"#),
        &["its rules"],
    );
    assert_differs(
        &|m| replace(m, "appeal.json", &seed, "7"),
        &["its seed is 7"],
    );
    assert_differs(&|m| _ = m.remove(FIRST_LOG), &[FIRST_LOG, "missing"]);
    assert_differs(&|m| leave_out_pair(m, 2), &["a match was left out"]);
    assert_differs(
        &|m| leave_out_pair(m, 6),
        &["a match was left out before logs/"],
    );
    assert_differs(
        &|m| _ = m.insert("logs/more.jsonl".into(), m[FIRST_LOG].clone()),
        &["more.jsonl", "left out"],
    );
    for (old, new) in [
        ("\"marks\": 50.0", "\"marks\": 60.0"),
        ("\"seed_key\": \"", "\"seed_key\": \"0"),
    ] {
        assert_differs(
            &|m| replace(m, "commitments/1.json", old, new),
            &["the seeds or the rubric"],
        );
    }
    for (pointer, named) in [
        ("/result/marks", "has 99 for `marks`"),
        ("/result/tiers/1/marks", "has 99 for tier 2's `marks`"),
        ("/result/rank_marks", "has 99 for `rank_marks`"),
        ("/rulings/0/marks", "for `adjustment`"),
    ] {
        let edit = |manifest: &mut Value| *manifest.pointer_mut(pointer).unwrap() = 99.into();
        assert_differs(&|m| edit_manifest(m, edit), &[named]);
    }
    elsewhere
        .run("verify battle.txt")
        .refuses(&["battle.txt", "not an appeal bundle"]);
}

#[test]
fn the_site_shows_the_commitment_first_and_the_bundle_shows_every_change() {
    let scratch = graded_cup(&format!("uploads.deadline = {}", hours_from_now(-1)));
    let daemon = Daemon::start(&scratch, "cup.toml");
    let shown = daemon.get("/api/events/cup").json()["grading"]["commitment"].take();
    daemon.stop();
    scratch.replace_in("cup.toml", "share = 0.7", "share = 0.6");
    let latest = scratch.grade()["commitment"].take();

    let members = scratch.appeal("t1");
    scratch.write("first.json", &members["commitments/1.json"]);
    let shown = shown.as_str().unwrap();
    assert_has(
        scratch
            .run_program("sha256sum", &["first.json"])
            .ok()
            .stdout,
        shown,
    );
    let earlier = scratch.run(&format!("verify bundle.zip --commitment {shown}"));
    assert_eq!(earlier.code, Some(1));
    assert_has(earlier.stdout, "given by a later commitment");
    let line = format!(
        "verify bundle.zip --commitment {}",
        latest.as_str().unwrap()
    );
    let printed = scratch.run(&line).ok().stdout;
    assert_has(
        printed,
        "after the deadline: `tier 1.share` went from 0.7 to 0.6",
    );
    assert_eq!(
        scratch.run("verify bundle.zip --commitment 00ff").code,
        Some(1)
    );
}

#[test]
fn a_bundle_and_feedback_hold_no_source_no_secret_and_nothing_of_another_team() {
    let scratch = Scratch::new();
    scratch.scripted_bot(
        "staff",
        "print('STAFF-ERR', file=sys.stderr); reply = 'STAFF-WORD' # STAFF-CODE",
    );
    scratch.scripted_bot(
        "teams/own",
        "print('OWN-ERR', file=sys.stderr); assert step < 3 # OWN-CODE",
    );
    scratch.scripted_bot(
        "teams/rival",
        "print('RIVAL-ERR', file=sys.stderr); assert step < 3",
    );
    let tier = "[[grading.tier]]\nagainst = 'staff'\nshare = 0.5\nmarks = 50";
    let event = format!("{SECRET}\nbots = ['teams/*']\npairs = 1\nrules.steps = 5");
    scratch.write(
        "cup.toml",
        format!("{event}\n[grading]\nmax_pairs = 1\nrank.marks = [5, 0]\n{tier}"),
    );
    scratch.enrol("team,name,email\nown,Olive,o@x\nrival,RIVAL-STUDENT,r@x\n");
    scratch.data("run cup.toml");
    scratch
        .run("rule adjust rival 3 --data data --reason RIVAL-REASON")
        .ok();
    scratch
        .run("rule withdraw own --data data --reason ORGANISERS-NOTE")
        .ok();
    scratch
        .run("grade cup.toml --data data --feedback feedback")
        .ok();

    let bundle = scratch.appeal("own").into_values().collect::<String>();
    let feedback = scratch.read("feedback/own.html");
    assert_has_all(
        &feedback,
        &["Olive", "OWN-ERR", "Tier 1, match 1, step 3", "<iframe"],
    );
    let folder = scratch.path("");
    for private in [
        "STAFF-",
        "RIVAL-",
        "ORGANISERS-",
        "unguessed",
        folder.to_str().unwrap(),
    ] {
        assert_lacks(&bundle, private);
        assert_lacks(&feedback, private);
    }
    assert_lacks(&bundle, "OWN-");
    scratch.run("verify bundle.zip").ok();
}

/// If this fails, a change has made old bundles give other marks. It needs a new `METHOD_VERSION`.
#[test]
fn a_bundle_of_the_first_method_still_verifies() {
    let bundle = project("tests/bundles/method-1.zip");
    let found = Scratch::new()
        .run(&format!("verify {} --json", bundle.display()))
        .json();
    assert_eq!(found["teams"][0]["marks"], 57.5);
}

#[test]
fn a_cup_that_has_been_played_can_be_graded_on_fresh_seeds() {
    let scratch = graded_cup("");
    scratch.data("run cup.toml");
    scratch.grade();
    let before = scratch.appeal("t1");
    scratch.append("cup.toml", "[grading]\nseed = 2");
    scratch.grade();
    let header = |members: &Members| members[FIRST_LOG].lines().next().unwrap().to_owned();
    assert_ne!(header(&scratch.appeal("t1")), header(&before));
    assert_has(
        scratch.run("verify bundle.zip").ok().stdout,
        "the seeds changed",
    );
}

#[test]
fn no_bundle_is_written_before_the_deadline_even_with_no_roster() {
    let scratch = graded_cup(&format!("uploads.deadline = {}", hours_from_now(1)));
    scratch.grade();
    scratch
        .run("appeal t1 --data data -o t1.zip")
        .refuses(&["t1, t2, t3 can still hand in"]);
}
