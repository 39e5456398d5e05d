//! Input past each limit of `docs/limits.md` is refused, by a process that has little memory.

use std::fs::File;
use std::io::{Read, Write, repeat};

use crate::support::{BINARY, Output, Scratch};

/// Runs the binary with at most 400 MB of data.
fn run_capped(scratch: &Scratch, line: &str) -> Output {
    let script = format!("ulimit -d 400000; exec \"$0\" {line}");
    scratch.run_program("sh", &["-c", &script, BINARY])
}

/// Makes a file of that length, which takes no room on the disk.
fn write_sparse(scratch: &Scratch, name: &str, length: u64) {
    scratch.write(name, "");
    File::create(scratch.path(name))
        .unwrap()
        .set_len(length)
        .unwrap();
}

#[test]
fn files_that_are_too_large_are_refused_unread() {
    let scratch = Scratch::new();
    for (file, line, limit) in [
        ("map.txt", "solve maze map.txt", "256.0 MiB"),
        ("cup.toml", "run cup.toml --data data", "1.0 MiB"),
        (
            "roster.csv",
            "teams import roster.csv --data data",
            "8.0 MiB",
        ),
        ("manifest/bot.toml", "check manifest", "1.0 MiB"),
        ("heavy/bot.py", "match heavy", "1.0 GiB"),
        ("log.jsonl", "replay log.jsonl --verify", "64.0 MiB"),
    ] {
        write_sparse(&scratch, file, 100 << 30);
        run_capped(&scratch, line).refuses(&[file.split('/').next().unwrap(), limit]);
    }
    for line in [
        "solve castle /dev/zero",
        "run /dev/zero --data data",
        "replay /dev/zero --text",
    ] {
        scratch.run(line).refuses(&["/dev/zero", "limit"]);
    }
}

#[test]
fn a_small_file_can_not_ask_for_much() {
    let scratch = Scratch::new();
    let teams = |count: usize| {
        (0..count)
            .map(|team| format!("teams.t{team}.bot = 'house:random'\n"))
            .collect::<String>()
    };
    for (text, line, cause) in [
        (
            r#"{"width": 2000000000, "height": 2000000000, "obstacles": []}"#.into(),
            "solve maze file",
            "4096",
        ),
        (
            format!("{0}\n*{1}*\n{0}", "*".repeat(5002), " ".repeat(5000)),
            "solve maze file",
            "4096",
        ),
        (",".repeat(10_000_000), "solve maze file", "4096"),
        (",\n".repeat(10_000_000), "solve maze file", "4096"),
        (
            format!("p@{}", ".".repeat(600)),
            "solve turrets file",
            "512",
        ),
        (teams(1001), "run file --data data", "1000"),
        (
            format!("pairs = 1000\n{}", teams(200)),
            "run file --data data",
            "5000000",
        ),
        (
            (0..1001).map(|team| format!("t{team}\n")).collect(),
            "teams import file --data data",
            "1000 teams",
        ),
        (
            String::new(),
            "match house:random --steps 1000000001",
            "1000000000",
        ),
        (String::new(), "match house:random --move-time 25h", "24h"),
        (
            String::new(),
            &*format!("match{}", " house:random".repeat(9)),
            "8 bots",
        ),
    ] {
        scratch.write("file", text);
        run_capped(&scratch, line).refuses(&[cause]);
    }
}

#[test]
fn deep_nesting_is_refused() {
    let scratch = Scratch::new();
    let deep = "[".repeat(400_000) + &"]".repeat(400_000);
    for (file, text, line) in [
        (
            "map.json",
            format!("{{\"width\": 3, \"height\": 3, \"obstacles\": {deep}}}"),
            "solve maze map.json",
        ),
        (
            "cup.toml",
            format!("rules.readable = {deep}"),
            "run cup.toml --data data",
        ),
        (
            "cup.toml",
            format!("{}b = 1", "a.".repeat(400_000)),
            "run cup.toml --data data",
        ),
        ("bot/bot.toml", format!("command = {deep}"), "check bot"),
        (
            "log.jsonl",
            format!("{{\"format\": \"mazearena-log\", \"version\": 1, \"map\": {deep}}}"),
            "replay log.jsonl",
        ),
    ] {
        scratch.write(file, text);
        run_capped(&scratch, line).refuses(&[file, "line 1"]);
    }
}

#[test]
fn a_log_that_swells_is_refused() {
    let scratch = Scratch::new();
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.write_all(b"{").unwrap();
    std::io::copy(&mut repeat(b'a').take(100 << 20), &mut encoder).unwrap();
    scratch.write("bomb.zst", encoder.finish().unwrap().repeat(1000));
    run_capped(&scratch, "replay bomb.zst --verify").refuses(&["bomb.zst", "64.0 MiB"]);
}
