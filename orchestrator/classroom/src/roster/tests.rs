use super::*;

fn read(text: &str) -> Result<Vec<(String, String)>, String> {
    let teams = parse(Path::new("roster.csv"), text).map_err(|error| error.0)?;
    Ok(teams.into_iter().map(|team| (team.id, team.name)).collect())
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
