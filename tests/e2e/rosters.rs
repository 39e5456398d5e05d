//! `teams import` and `teams remove`, with a row for each student.

use serde_json::json;

use crate::support::{Daemon, SEEKER, Scratch, assert_has, assert_has_all, column};

const ROSTER: &str = "First name,Last name,ID number,Email address,Squad
Ada,King,1,ada@example.edu,red
Bé,Vũ,2,vu@example.edu,red
Cy,Orr,3,cy@example.edu,blue
Di,Fox,4,di@example.edu,";

#[test]
fn an_import_says_what_it_understood_and_keeps_the_members() {
    let scratch = Scratch::new();
    scratch.write("roster.csv", ROSTER);
    let guess = scratch
        .run("teams import roster.csv --data data --dry-run")
        .ok();
    assert_has(guess.stderr, "each student is a team");
    assert!(!scratch.path("data").exists());

    let output = scratch
        .run("teams import roster.csv --data data --team-column squad")
        .ok();
    assert_has_all(
        output.stderr,
        &[
            "2 teams and 3 students",
            "Di Fox has no team",
            "Ada King; Bé Vũ",
        ],
    );
    assert_has(output.stdout, "id,name,token\nred,red,mza_");
    let cy = json!({"name": "Cy Orr", "id": "3", "email": "cy@example.edu", "number": "3"});
    assert_eq!(scratch.data("teams list")[1]["members"], json!([cy]));

    // A plain list of names loses no members, and a student who moves is in one team only.
    scratch.write("names.csv", "id,name\nblue,Blues");
    scratch.write("moved.csv", "Student,ID,Team\nAda King,1,green");
    scratch.data("teams import names.csv");
    scratch.data("teams import moved.csv");
    let members = column(&scratch.data("teams list"), "members");
    let names: Vec<_> = members
        .iter()
        .map(|members| column(members, "name"))
        .collect();
    assert_eq!(names, [["Bé Vũ"], ["Cy Orr"], ["Ada King"]]);
}

#[test]
fn a_removed_team_stops_playing_and_can_come_back_with_its_upload() {
    let scratch = Scratch::new();
    scratch.write("roster.csv", "id\nred\nblue");
    scratch.write(
        "league.toml",
        "bots = ['house:random', 'house:shortest']\npairs = 1\nsecret = 'never to be shown, ever'\n\
         rules.steps = 2\n[uploads]\n[schedule]\ncron = '0 0 1 1 *'",
    );
    let tokens = column(&scratch.data("teams import roster.csv"), "token");
    let token = tokens[0].as_str().unwrap();
    let daemon = Daemon::start(&scratch, "league.toml");
    assert_eq!(
        daemon
            .upload("league", "bot.py", token, SEEKER.as_bytes())
            .status,
        200
    );

    scratch.run("teams remove red --data data").ok();
    scratch
        .run("teams remove red --data data")
        .refuses(&["unknown team `red`"]);
    assert_eq!(column(&scratch.data("teams list"), "id"), ["blue"]);
    assert_eq!(daemon.get_with_token("/api/me", token).status, 401);
    daemon.play_cycle(1);
    assert_eq!(scratch.data("matches").as_array().unwrap().len(), 2);

    assert!(scratch.data("teams import roster.csv")[0]["token"].is_string());
    daemon.play_cycle(2);
    assert_eq!(scratch.data("matches").as_array().unwrap().len(), 2 + 6);
}
