//! Gradescope has a folder `submission_ID` for each submission, and one file that says whose each is.

use jiff::Timestamp;
use mazearena_text::{BadInput, decode};
use yaml_rust2::{Yaml, YamlLoader};

use super::listing::Listed;
use crate::adopt::download::Download;
use crate::adopt::submission::{Author, HandedIn, Submission};

const METADATA_FILE: &str = "submission_metadata.yml";
/// It also holds the results of every run of the autograder.
const MAX_METADATA_BYTES: u64 = 256 << 20;

pub(super) fn read(
    download: &Download,
    listed: &[Listed<'_>],
) -> Result<Vec<Submission>, BadInput> {
    let Some(metadata) = listed.iter().find(|entry| entry.path == METADATA_FILE) else {
        return Ok(Vec::new());
    };
    let damaged = |cause: &str| {
        BadInput::at(
            &download.path,
            format!("{METADATA_FILE}: {cause}; download it again"),
        )
    };
    let bytes = download.read(metadata.index, MAX_METADATA_BYTES);
    let bytes = bytes.ok_or_else(|| damaged("it can't be read"))?;
    let documents =
        YamlLoader::load_from_str(&decode(&bytes)).map_err(|error| damaged(&error.to_string()))?;
    let described = documents.first().and_then(Yaml::as_hash);

    let mut submissions = Vec::new();
    for (folder, details) in described.ok_or_else(|| damaged("it lists no submissions"))? {
        let folder = text_of(folder).unwrap_or_default();
        let files = listed.iter().filter_map(|entry| {
            entry.handed_as(entry.path.strip_prefix(&folder)?.strip_prefix('/')?)
        });
        let handed_in = details[":created_at"].as_str().and_then(parse_time);
        submissions.push(Submission {
            author: author_of(&folder, &details[":submitters"]),
            files: files.collect(),
            handed_in: handed_in.map(HandedIn::by_platform),
            serial: folder
                .trim_start_matches("submission_")
                .parse()
                .unwrap_or(0),
            has_loose_files: true,
            ..Submission::default()
        });
    }
    Ok(submissions)
}

fn text_of(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) if !text.is_empty() => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        _ => None,
    }
}

fn author_of(folder: &str, submitters: &Yaml) -> Author {
    let submitters = submitters.as_vec().map_or(&[][..], Vec::as_slice);
    let all = |key: &'static str| submitters.iter().filter_map(move |one| text_of(&one[key]));
    let names: Vec<String> = all(":name").collect();
    let ids: Vec<String> = all(":sid").chain(all(":email")).collect();
    // Whichever member of a group hands in, the least of their ids is the same.
    let key = ids.iter().min().or(names.iter().min());
    Author {
        key: format!("gradescope {}", key.map_or(folder, String::as_str)),
        label: names.first().map_or(folder, String::as_str).into(),
        ids,
        names,
    }
}

/// Ruby writes a space before the offset, as in `2027-04-09 17:59:01.000000000 -07:00`.
fn parse_time(text: &str) -> Option<Timestamp> {
    let without_space = || {
        let (time, offset) = text.rsplit_once(' ')?;
        format!("{time}{}", offset.replace("UTC", "Z")).parse().ok()
    };
    text.parse().ok().or_else(without_space)
}
