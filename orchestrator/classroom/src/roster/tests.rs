use std::io::{Cursor, Write};

use mazearena_league::store::Student;

use super::*;

fn roster(bytes: impl AsRef<[u8]>, team_column: Option<&str>) -> Result<Roster, String> {
    parse(Path::new("roster.csv"), bytes.as_ref(), team_column).map_err(|error| error.0)
}

fn read(text: &str) -> Result<Vec<(String, String)>, String> {
    let teams = roster(text, None)?.teams;
    Ok(teams.into_iter().map(|team| (team.id, team.name)).collect())
}

/// Each team as `id: member, member`.
fn outline(roster: &Roster) -> String {
    let describe = |team: &NewTeam| {
        let names: Vec<&str> = team.members.iter().map(|student| &*student.name).collect();
        format!("{}: {}", team.id, names.join(" + "))
    };
    roster
        .teams
        .iter()
        .map(describe)
        .collect::<Vec<_>>()
        .join("; ")
}

/// A workbook whose one sheet has these `<row>` elements, and D3 merged with D4.
fn workbook(rows: &str) -> Vec<u8> {
    let relationships = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let relationship = |kind: &str, target: &str| {
        format!(
            r#"<Relationships><Relationship Id="a" Type="{relationships}/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let merged = r#"<mergeCells><mergeCell ref="D3:D4"/></mergeCells>"#;
    let parts = [
        (
            "_rels/.rels",
            relationship("officeDocument", "xl/workbook.xml"),
        ),
        (
            "xl/_rels/workbook.xml.rels",
            relationship("worksheet", "worksheets/1.xml"),
        ),
        (
            "xl/workbook.xml",
            format!(
                r#"<workbook xmlns:r="{relationships}"><sheets><sheet name="S" r:id="a"/></sheets></workbook>"#
            ),
        ),
        (
            "xl/worksheets/1.xml",
            format!("<worksheet><sheetData>{rows}</sheetData>{merged}</worksheet>"),
        ),
    ];
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        archive
            .start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn each_platforms_export_gives_its_teams_and_their_members() {
    for (text, teams, note) in [
        (
            "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id\n\
             Ada,1,u1,ada,L1,red,7\nBé,2,u2,be,L1,blue,8\nCy,3,u3,cy,L1,,",
            "red: Ada; blue: Bé",
            "Line 4: Cy has no team",
        ),
        (
            "Student,ID,SIS User ID,SIS Login ID,Section,Maze (12)\n,,,,,Manual Posting\n\
             \"    Points Possible\",,,,,10\n\"King, Ada\",101,,ada,L1,\n\"Student, Test\",9,,x,L1,",
            "101: King, Ada",
            "Line 3: it is `Points Possible`",
        ),
        (
            "First name,Last name,Email address,Groups\nAda,King,a@x,\"Lab 1, red\"\n\
             Bé,Vu,b@x,\"Lab 1, a/b\"\nCy,Orr,c@x,\"Lab 1, red\"",
            "red: Ada King + Cy Orr; a-b: Bé Vu",
            "the smallest is taken, which is `red`",
        ),
        (
            "Group Code,User Name,Student Id,First Name,Last Name\nred,ada,1,Ada,King\n\
             Group Code,User Name,Student Id,First Name,Last Name\nblue,be,2,Bé,Vu",
            "red: Ada King; blue: Bé Vu",
            "the headings again",
        ),
        (
            "identifier,github_username,github_id,name,group_name\ns1,ada,1,,red\ns2,be,2,Bé,red",
            "red: s1 + Bé",
            "with the team under `group_name`",
        ),
        (
            "username,first_name,last_name,email,section,github_id,role\n\
             ada,Ada,King,a@x,1,5,student\nprof,Di,Ek,d@x,1,6,teacher",
            "ada: Ada King",
            "one of the staff",
        ),
        (
            "Student,ID\nPunkte möglich,\nAda\u{a0}King,101.0",
            "101: Ada King",
            "Punkte möglich has no id",
        ),
        (
            "Name,Email,Project team\nAda,a@x,red\nBé,b@x,red",
            "red: Ada + Bé",
            "under `Project team`",
        ),
        (
            "Team name,Member 1,Member 2\nred,\"King, Ada\",Bé",
            "red: King, Ada + Bé",
            "1 team and 2 students",
        ),
        (
            "Student,Team\nAda,cafe\u{301}\nBé,caf\u{e9}",
            "caf\u{e9}: Ada + Bé",
            "1 team and 2 students",
        ),
        (
            "id,name,members\nred,Reds,Ada; Cy\naverage,Average Joes,Bé\nTotal,2",
            "red: Ada + Cy; average: Bé",
            "Line 4: it is `Total`",
        ),
    ] {
        let roster = roster(text, None).unwrap();
        assert_eq!(outline(&roster), teams);
        assert!(roster.notes.join(" ").contains(note), "{:?}", roster.notes);
    }
}

#[test]
fn a_member_keeps_every_id() {
    let text = "Student,ID,SIS Login ID,Email,Team\n\"King, Ada\",101,ada,a@x,red";
    let expected = Student {
        name: "King, Ada".into(),
        id: Some("101".into()),
        email: Some("a@x".into()),
        other_ids: vec!["ada".into()],
        username: Some("ada".into()),
        number: None,
    };
    assert_eq!(roster(text, None).unwrap().teams[0].members, [expected]);
}

#[test]
fn a_column_that_cannot_be_told_is_named_by_the_user() {
    let text = "Etunimi,Osoite,Ryhmä\nAda,a@x,red\nBé,b@x,blue";
    assert!(
        roster(text, None)
            .unwrap_err()
            .contains("line 1: can't tell which")
    );
    assert_eq!(
        outline(&roster(text, Some("ryhmä")).unwrap()),
        "red: Ada; blue: Bé"
    );
    assert!(
        roster(text, Some("Ryhma"))
            .unwrap_err()
            .contains("unknown column `Ryhma`")
    );
}

#[test]
fn a_workbook_reads_like_its_csv() {
    let text = |place: &str, text: &str| {
        format!(r#"<c r="{place}" t="inlineStr"><is><t>{text}</t></is></c>"#)
    };
    let rows = [
        text("B2", "Name") + &text("C2", "Student ID") + &text("D2", "Group"),
        text("B3", "Ada") + r#"<c r="C3"><v>20270001</v></c><c r="D3"><v>7</v></c>"#,
        text("B4", "Cy"),
        text("XFD1048576", "stray"),
    ];
    let rows = rows.map(|cells| format!("<row>{cells}</row>")).concat();
    let csv = "Name,Student ID,Group\nAda,20270001,7\nCy,,7";
    assert_eq!(
        roster(workbook(&rows), None).unwrap().teams,
        roster(csv, None).unwrap().teams
    );
    let cut_short = &workbook(&rows)[..100];
    assert!(
        roster(cut_short, None)
            .unwrap_err()
            .contains("can't be read as an .xlsx")
    );
}

#[test]
fn a_roster_in_a_national_encoding_keeps_its_names() {
    let name = b"\xd0\xc2\xb5\xc4\xb3\xcc\xd0\xf2\xc9\xe8\xbc\xc6\xd0\xa1\xd7\xe9";
    let bytes = [&b"id,name\nred,"[..], name].concat();
    assert_eq!(
        roster(bytes, None).unwrap().teams[0].name,
        "新的程序设计小组"
    );
}

#[test]
fn rosters_as_people_save_them_read_alike() {
    for text in [
        "id,name\nt1,Ada's\nt2,Bé\n",
        "t1,Ada's\nt2,Bé",
        "id,name,members\nt1, \"Ada's\",\"Ada\nGrace\"\nt2,Bé,\n",
        "```csv\nid,name\nt1,Ada's\nt2,Bé\n```",
        "sep=;\nID;Name\nt1;Ada's\n;\n\nt2;Bé\n",
        "Class of 2027,,\n\nEmail,Team Name,Team ID\na@x,Ada's,t1\nb@x,Ada's,t1\nc@x,\"Bé\",t2\n",
        "team\tname \n t1\tAda's\t\nt2 \tBé\n",
    ] {
        assert_eq!(
            read(text),
            Ok(vec![
                ("t1".into(), "Ada's".into()),
                ("t2".into(), "Bé".into())
            ]),
            "{text:?}"
        );
    }
}

#[test]
fn a_row_for_each_student_gives_the_teams() {
    for headings in ["ID,Name,Team", "Student ID,Name,Group"] {
        let teams = read(&format!("{headings}\n1,Ada,red\n2,Bé,blue\n3,Cy,red"));
        assert_eq!(
            teams,
            Ok(["red", "blue"]
                .map(|team| (team.into(), team.into()))
                .into())
        );
    }
}

#[test]
fn mistakes_are_placed() {
    for (text, expected) in [
        (
            "id,name\nt1,A\n\nT1,B",
            "line 4: `T1` is `B` here, but `t1` is `A` on line 2",
        ),
        ("id,name\n../x,A", "line 2: `../x` can't be an id"),
        (
            "id,name\nhouse:random,A",
            "line 2: `house:random` can't be an id",
        ),
        ("id,name\n,A", "line 2: column 1 has no id"),
        (
            "id,name\nt1,\"A\nt2,B",
            "line 2: a cell runs over several lines",
        ),
        ("id,name\n", "there are no teams"),
    ] {
        assert!(
            read(text).unwrap_err().contains(expected),
            "{text:?} gave {:?}",
            read(text)
        );
    }
}
