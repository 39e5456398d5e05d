//! Every reader gives the clean file's result for a file as people really save it.

use serde_json::Value;

use crate::support::{BATTLE, Scratch};

/// `text` as editors, shells and mail leave it.
fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    vec![
        format!("\u{feff}{text}").into(),
        windows.into(),
        text.replace('\n', "  \n").into(),
        format!("\n\n{}\n", text.replace('\n', "\n\n")).into(),
        text.trim_end_matches('\n').into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ]
}

/// Asserts that `result` is the same for `clean`, for each way of saving it, and for each of
/// `others`.
#[track_caller]
fn reads_alike<T: PartialEq + std::fmt::Debug>(
    file: &str,
    clean: &str,
    others: &[String],
    result: impl Fn(&Scratch) -> T,
) {
    let read = |bytes: &[u8]| {
        let scratch = Scratch::new();
        scratch.write(file, bytes);
        result(&scratch)
    };
    let expected = read(clean.as_bytes());
    let mut variants = as_saved(clean);
    variants.extend(others.iter().cloned().map(String::into_bytes));
    for bytes in variants {
        assert_eq!(
            read(&bytes),
            expected,
            "{:?}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn maps() {
    let sheet = "X,*,\n,,\n*,,O\n";
    let json = r#"{
"width": 3, "height": 3,
"obstacles": [[0, 1], [2, 0]], "bot": [0, 0], "coin": [2, 2]}
"#;
    for (game, clean) in [
        ("maze", BATTLE),
        ("maze", sheet),
        ("maze", json),
        ("castle", "p.X\n.X@\n...\n"),
        ("dragon", "H..E\n####\n...D\n"),
    ] {
        let mut others = vec![
            format!("Week 3 map\n\n{clean}"),
            clean.to_lowercase(),
            clean.to_uppercase(),
        ];
        if clean == sheet {
            others.extend([
                sheet.replace(',', ";"),
                sheet.replace(',', "\t"),
                format!("sep=,\n{sheet}"),
                format!("Week 3,,\n{sheet}"),
                format!("Final,,\n{sheet}"),
            ]);
        }
        reads_alike("map.docx", clean, &others, |scratch| {
            scratch.run(&format!("solve {game} map.docx --json")).json()
        });
    }
}

#[test]
fn action_files() {
    reads_alike(
        "actions",
        "down\ndown\nright\n",
        &["DOWN\n  Down\nRight 1.5\n".into()],
        |scratch| {
            scratch.run("map convert battle.txt maze.json").ok();
            scratch.run("update -i actions -o maze.json --steps 3").ok();
            scratch.read("maze.json")
        },
    );
}

#[test]
fn manifests() {
    let clean = "name = \"Café\"\ntransport = \"stdio\"\n[files]\nview = \"solo\"\n";
    let others = [
        clean.replace("stdio", "STDIO").replace("solo", "Solo"),
        clean.replace("name", "Name").replace("files", "Files"),
    ];
    for name in ["bot/bot.toml", "bot/Bot.toml.txt"] {
        reads_alike(name, clean, &others, |scratch| {
            scratch.copy("bots/examples/python-stdio/bot.py", "bot/bot.py");
            scratch.play("bot --steps 5").finisher()["name"].clone()
        });
    }
}

#[test]
fn event_files() {
    let clean = r#"game = "maze"
format = "swiss"
bots = ["house:shortest", "house:random"]
[rules]
steps = 30
order = "rotate"
move_time = "1s"
"#;
    reads_alike("cup.txt", clean, &[clean.to_uppercase()], |scratch| {
        scratch.data("run cup.txt")
    });
}

#[test]
fn logs() {
    let scratch = Scratch::new();
    scratch.play("house:shortest house:random --steps 20");
    reads_alike(
        "log.zst",
        &scratch.read("log.jsonl"),
        &[],
        |scratch| -> Value { scratch.run("replay log.zst --json").json() },
    );
}

#[test]
fn an_ambiguous_file_gets_its_cause() {
    let scratch = Scratch::new();
    for (text, cause) in [
        (
            "Team 3,,\nconan,*,\n,,O\n",
            "line 1: `Team 3` could be a title or a bot",
        ),
        (
            "Week 3,,\n,,\nX,*,O\n",
            "line 2 could be a gap under the title",
        ),
        (
            "left,middle,right\nX,*,O\n",
            "line 1 has a word in every cell",
        ),
    ] {
        scratch.write("map.csv", text);
        scratch
            .run("solve maze map.csv")
            .refuses(&["map.csv", cause]);
    }
    scratch.write("cup.toml", "pairs =\u{a0}2");
    scratch
        .run("run cup.toml --data data")
        .refuses(&["cup.toml", "line 1", "no-break space"]);
    scratch.write("cup.toml", "pairs = 1\nPairs = 2");
    scratch
        .run("run cup.toml --data data")
        .refuses(&["cup.toml", "line 2", "Pairs"]);
    scratch.write("cup.toml", "name = “Spring cup”");
    scratch
        .run("run cup.toml --data data")
        .refuses(&["cup.toml", "line 1", "curly quotes"]);
}
