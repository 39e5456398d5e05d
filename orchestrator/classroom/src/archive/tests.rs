use std::fs;
use std::io::{self, Cursor, Read, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use mazearena_referee::Failure;
use tar::EntryType;
use zip::write::SimpleFileOptions;

use super::destination::{MAX_BYTES, MAX_ENTRIES};
use super::*;

fn zip(names: &[&str]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for name in names {
        match name.split_once(" -> ") {
            Some((link, target)) => archive
                .add_symlink(link, target, SimpleFileOptions::default())
                .unwrap(),
            None => archive
                .start_file(name, SimpleFileOptions::default())
                .unwrap(),
        }
    }
    archive.finish().unwrap().into_inner()
}

fn zip_of(name: &str, content: &[u8]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive
        .start_file(name, SimpleFileOptions::default())
        .unwrap();
    archive.write_all(content).unwrap();
    archive.finish().unwrap().into_inner()
}

/// A zip with one path as long as an archive may have, and a file that keeps it from being stripped.
fn deep_zip(file: &str, content: &[u8]) -> Vec<u8> {
    let folders = format!("{}/", "d".repeat(250)).repeat(4);
    let bytes = zip_of(&format!("{folders}{}/{file}", "e".repeat(14)), content);
    let mut archive = zip::ZipWriter::new_append(Cursor::new(bytes)).unwrap();
    archive
        .start_file("notes", SimpleFileOptions::default())
        .unwrap();
    archive.finish().unwrap().into_inner()
}

/// Names go in as they are, since the crate's own writer would refuse the bad ones.
fn tar(entries: &[(&str, EntryType, u64)]) -> Vec<u8> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for &(name, kind, size) in entries {
        let mut header = tar::Header::new_gnu();
        (&mut header.as_old_mut().name[..])
            .write_all(name.as_bytes())
            .unwrap();
        header.set_entry_type(kind);
        header.set_size(size);
        header.set_cksum();
        archive
            .append(&header, io::repeat(b'a').take(size))
            .unwrap();
    }
    archive.into_inner().unwrap().finish().unwrap()
}

fn files(names: &[&str]) -> Vec<u8> {
    tar(&names
        .iter()
        .map(|&name| (name, EntryType::Regular, 1))
        .collect::<Vec<_>>())
}

/// What is at the top of the bot, or the refusal.
fn unpacked(bytes: &[u8], name: Option<&str>) -> Result<String, String> {
    let scratch = tempfile::tempdir().unwrap();
    let upload = scratch.path().join("sent");
    fs::write(&upload, bytes).unwrap();
    let result = unpack(&upload, name, &scratch.path().join("out"));
    assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 2);
    let entries = match result {
        Ok(bot_folder) => fs::read_dir(bot_folder).unwrap(),
        Err(Failure::Team(refusal)) => return Err(refusal.0),
        Err(other) => panic!("the team is not blamed: {other}"),
    };
    let mut names: Vec<String> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    Ok(names.join(" "))
}

#[test]
fn archives_as_people_make_them_give_the_same_bot() {
    for names in [
        &["bot.py", "lib/a.py"][..],
        &["./bot.py", "./lib/a.py", "./.DS_Store"],
        &["Đội 3/bot.py", "Đội 3/lib/a.py", "__MACOSX/Đội 3/._bot.py"],
        &[
            "team\\final\\bot.py",
            "team\\final\\lib\\a.py",
            "team\\README.md",
        ],
        &[
            "repo-main/.git/HEAD",
            "repo-main/bot.py",
            "repo-main/._bot.py",
            "repo-main/lib/a.py",
        ],
    ] {
        for bytes in [zip(names), files(names)] {
            assert_eq!(
                unpacked(&bytes, Some("wrong.suffix")).as_deref(),
                Ok("bot.py lib"),
                "{names:?}"
            );
        }
    }
}

#[test]
fn a_lone_file_gets_a_name_that_says_its_language() {
    for (bytes, name, expected) in [
        (
            "open(sys.argv[2])",
            Some("C:\\fakepath\\Final (2).PY"),
            "bot.py",
        ),
        ("for line in sys.stdin: print('ready')", None, "bot.py"),
        ("int main() {}", Some("a.c"), "bot.c"),
        ("int main() {}", Some("a.CPP"), "bot.cpp"),
        ("class Seeker {}", Some("Seeker.java"), "Seeker.java"),
    ] {
        assert_eq!(unpacked(bytes.as_bytes(), name).as_deref(), Ok(expected));
    }
}

#[test]
fn archives_in_archives_are_unpacked_unless_they_are_a_programs_data() {
    let twice = zip_of("final/v2.zip", &zip_of("bot.tgz", &files(&["src/main.py"])));
    assert_eq!(unpacked(&twice, None).as_deref(), Ok("main.py"));
    let with_data = zip(&["main.py", "levels.zip"]);
    assert_eq!(
        unpacked(&with_data, None).as_deref(),
        Ok("levels.zip main.py")
    );
}

#[test]
fn a_large_history_is_not_counted() {
    let mut names: Vec<String> = (0..=MAX_ENTRIES)
        .map(|number| format!(".git/{number}"))
        .collect();
    names.push("bot.py".into());
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    for bytes in [zip(&names), files(&names)] {
        assert_eq!(unpacked(&bytes, None).as_deref(), Ok("bot.py"));
    }
}

#[test]
fn a_file_may_come_twice_or_as_a_hard_link() {
    let mut archive = tar::Builder::new(Vec::new());
    for _ in 0..2 {
        let mut header = tar::Header::new_gnu();
        header.set_size(1);
        archive
            .append_data(&mut header, "bot.py", &b"x"[..])
            .unwrap();
    }
    for name in ["bot.py", "copy.py"] {
        let mut header = tar::Header::new_gnu();
        header.set_entry_type(EntryType::Link);
        header.set_size(0);
        archive.append_link(&mut header, name, "./bot.py").unwrap();
    }
    let bytes = archive.into_inner().unwrap();
    assert_eq!(unpacked(&bytes, None).as_deref(), Ok("bot.py copy.py"));
}

#[test]
fn names_come_out_as_the_student_saw_them() {
    let decomposed = zip(&["cafe\u{301}.py"]);
    let mut in_cp437 = zip(&["caf#.py"]);
    for index in 0..in_cp437.len() - 4 {
        if in_cp437[index..].starts_with(b"caf#") {
            in_cp437[index + 3] = 0x82;
        }
    }
    for bytes in [decomposed, in_cp437] {
        assert_eq!(unpacked(&bytes, None).as_deref(), Ok("caf\u{e9}.py"));
    }
}

#[test]
fn what_escapes_links_or_swells_is_refused() {
    let many: Vec<String> = (0..=MAX_ENTRIES)
        .map(|number| format!("data/{number}"))
        .collect();
    let mut cases = vec![
        (zip(&["link -> /etc"]), "is a link"),
        (tar(&[("link", EntryType::Symlink, 0)]), "is a link"),
        (tar(&[("link", EntryType::Link, 0)]), "is a link"),
        (
            tar(&[("pipe", EntryType::Fifo, 0)]),
            "is a link or a device",
        ),
        (
            tar(&[("big", EntryType::Regular, MAX_BYTES + 1)]),
            "expands past the limit of 128.0 MiB",
        ),
        (
            tar(&[("name", EntryType::GNULongName, 1 << 20)]),
            "a header is too long",
        ),
        (
            zip(&many.iter().map(String::as_str).collect::<Vec<_>>()),
            "over 5000 entries",
        ),
        (zip(&[&"a/".repeat(40)]), "too deep"),
        (files(&["a", "a/b"]), "twice"),
        (zip(&["bot.py"])[..40].into(), "can't be read"),
        (b"Rar!\x1a\x07\0".into(), "in the RAR format"),
        (b"%PDF\0".into(), "can't be taken as it is"),
        (zip_of("a.zip", b"PK"), "a.zip: it is damaged"),
        (
            (0..4).fold(zip(&["bot.py"]), |inner, _| zip_of("a.zip", &inner)),
            "more than 3 deep",
        ),
        (
            (0..3).fold(deep_zip("xxx/y", b""), |inner, _| deep_zip("a.zip", &inner)),
            "too long",
        ),
        (Vec::new(), "empty"),
    ];
    for name in ["../x", "a/../../x", "..\\x", "/tmp/x", "\\x", "C:\\x"] {
        cases.extend([zip(&[name]), files(&[name])].map(|bytes| (bytes, "leads out")));
    }
    for (bytes, expected) in cases {
        let refusal = unpacked(&bytes, None).unwrap_err();
        assert!(
            refusal.contains(expected),
            "expected {expected:?} in {refusal:?}"
        );
    }
}
