//! Canvas calls each file `name[_LATE]_USERID_FILEID_file.py`, and keeps them in no folders.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use mazearena_text::{MAX_CONFIG_BYTES, decode, printable};
use regex::Regex;

use super::listing::Listed;
use crate::adopt::download::Download;
use crate::adopt::submission::{Author, HandedFile, Submission, may_be_program};

/// What follows the user's id: a file's id and name, or the end of a text entry or a link.
const ENDING: &str = r"_(?:(?<serial>\d+)_(?<file>[^/]+)|(?<entry>(?:text|link)\.html))$";
static NAMED: LazyLock<Regex> = LazyLock::new(|| {
    let start = r"^(?<name>[^/]*?)_(?<late>(?i:late)_)?(?<user>\d+)";
    Regex::new(&format!("{start}{ENDING}")).expect("the pattern is valid")
});
static ANONYMOUS: LazyLock<Regex> = LazyLock::new(|| {
    let start = r"^(?<late>(?i:late)_)?(?<name>anon_(?<user>[[:alnum:]]+))";
    Regex::new(&format!("{start}{ENDING}")).expect("the pattern is valid")
});
/// The number that Canvas adds to a name that the student has used before.
static REPEATED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?<stem>.+)-\d{1,2}(?<suffix>\.[^-]+)?$").expect("the pattern is valid")
});

struct CanvasFile {
    file: HandedFile,
    /// Greater for a later upload.
    serial: u64,
    is_late: bool,
}

pub(super) fn read(download: &Download, listed: &[Listed<'_>]) -> Vec<Submission> {
    let mut by_user: BTreeMap<String, (Author, Vec<CanvasFile>)> = BTreeMap::new();
    for entry in listed {
        let Some(parts) = ANONYMOUS
            .captures(entry.path)
            .or_else(|| NAMED.captures(entry.path))
        else {
            continue;
        };
        let own_name = parts.name("file").or(parts.name("entry"));
        let Some(file) = own_name.and_then(|name| entry.handed_as(name.as_str())) else {
            continue;
        };
        let (name, user) = (&parts["name"], &parts["user"]);
        let author = Author {
            key: format!("canvas {user}"),
            label: if name.is_empty() { user } else { name }.into(),
            ids: vec![user.into()],
            names: vec![name.into()],
        };
        let serial = parts
            .name("serial")
            .and_then(|digits| digits.as_str().parse().ok());
        let (_, files) = by_user.entry(user.into()).or_insert((author, Vec::new()));
        files.push(CanvasFile {
            file,
            serial: serial.unwrap_or(0),
            is_late: parts.name("late").is_some(),
        });
    }
    by_user
        .into_values()
        .map(|(author, files)| submission_of(author, files, download))
        .collect()
}

/// Gives files their own names back, and of those that then share one, keeps the latest.
fn submission_of(author: Author, mut files: Vec<CanvasFile>, download: &Download) -> Submission {
    files.sort_by_key(|file| file.serial);
    let mut notes = Vec::new();
    let mut latest: BTreeMap<String, &CanvasFile> = BTreeMap::new();
    for file in &files {
        let name = &file.file.path;
        let mut own_name = without_number(name);
        if own_name != *name
            && (is_one_of_a_series(name, &files) || is_named_in(name, &files, download))
        {
            own_name.clone_from(name);
        }
        if let Some(earlier) = latest.insert(own_name, file) {
            notes.push(format!(
                "{} is taken for a later version of {}.",
                printable(name, 200),
                printable(&earlier.file.path, 200)
            ));
        }
    }
    Submission {
        author,
        is_marked_late: latest.values().any(|file| file.is_late),
        serial: files.last().map_or(0, |file| file.serial),
        files: latest
            .into_iter()
            .map(|(path, file)| HandedFile {
                index: file.file.index,
                path,
            })
            .collect(),
        handed_in: None,
        has_loose_files: true,
        notes,
    }
}

/// Whether `name` is like `map-1.txt` beside `map-2.txt`: data that the student numbered.
fn is_one_of_a_series(name: &str, files: &[CanvasFile]) -> bool {
    let others = files
        .iter()
        .map(|file| &*file.file.path)
        .filter(|other| *other != name);
    let mut numbered = others.filter(|other| REPEATED.is_match(other));
    !may_be_program(name) && numbered.any(|other| without_number(other) == without_number(name))
}

fn without_number(name: &str) -> String {
    REPEATED.replace(name, "$stem$suffix").into()
}

/// Whether one of the student's files speaks of `name`, so that the number in it is their own.
fn is_named_in(name: &str, files: &[CanvasFile], download: &Download) -> bool {
    let mut texts = files
        .iter()
        .filter_map(|file| download.read(file.file.index, MAX_CONFIG_BYTES));
    texts.any(|bytes| decode(&bytes).contains(name))
}
