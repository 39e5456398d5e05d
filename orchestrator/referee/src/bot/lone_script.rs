//! Which files belong to a Python script that has no folder of its own.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::file_list::{files_under, has_suffix};
use super::others_files::OthersFiles;
use super::own_files::{read_failure, read_own_text};
use crate::failure::Failure;

const MAX_SCRIPT_BYTES: u64 = 16 << 20;
/// Beside an event file, these are other events, rosters and lists of tokens.
pub(super) const ORGANISERS_SUFFIXES: [&str; 2] = ["toml", "csv"];

/// The `script` in `folder`, with the siblings that it imports or names and that are nobody else's.
pub(super) fn script_and_its_siblings(
    folder: &Path,
    script: &str,
    others: &OthersFiles<'_>,
) -> Result<Vec<PathBuf>, Failure> {
    let siblings = free_siblings(folder, script, others)?;
    let mut taken = BTreeSet::new();
    let mut to_read = vec![PathBuf::from(script)];
    while let Some(file) = to_read.pop() {
        let path = folder.join(&file);
        let is_new = taken.insert(file.clone());
        if !is_new || path.is_symlink() {
            continue;
        }
        if path.is_dir() {
            to_read.extend(files_under(folder, &file)?);
        } else if has_suffix(&path, &["py"]) || file == Path::new(script) {
            let code = read_own_text(&path, MAX_SCRIPT_BYTES)?;
            let imported = words_in_imports(&code);
            for name in &siblings {
                let sibling = folder.join(name);
                let is_wanted = if sibling.is_dir() {
                    imported.contains(name.as_str()) && is_package(&sibling)?
                } else {
                    imported.contains(name.trim_end_matches(".py")) || is_quoted_in(&code, name)
                };
                if is_wanted {
                    to_read.push(name.into());
                }
            }
        }
    }
    Ok(taken.into_iter().collect())
}

/// The names in `folder` that are not known to be somebody else's.
fn free_siblings(
    folder: &Path,
    script: &str,
    others: &OthersFiles<'_>,
) -> Result<Vec<String>, Failure> {
    let taken = others.beneath(folder, &folder.join(script));
    let is_beside_event = taken
        .iter()
        .any(|path| path.iter().count() == 1 && has_suffix(path, &["toml"]));
    let own_id = script.rsplit_once('.').map_or(script, |(stem, _)| stem);
    let mut names = names_in(folder)?;
    names.retain(|name| {
        let is_organisers = is_beside_event && has_suffix(Path::new(name), &ORGANISERS_SUFFIXES);
        let is_taken = taken.iter().any(|path| path.starts_with(name));
        !is_organisers && !is_taken && !others.claim_name(name, own_id)
    });
    Ok(names)
}

/// Whether `folder` holds Python modules, and is not a bot itself.
fn is_package(folder: &Path) -> Result<bool, Failure> {
    let names = names_in(folder)?;
    let is_bot_file = |name: &String| ["bot.py", "bot.toml"].contains(&&*name.to_lowercase());
    let is_module = |name: &String| has_suffix(Path::new(name), &["py", "so"]);
    let has_subpackage = |name: &String| folder.join(name).join("__init__.py").is_file();
    let has_code = names.iter().any(is_module) || names.iter().any(has_subpackage);
    Ok(has_code && !names.iter().any(is_bot_file))
}

fn names_in(folder: &Path) -> Result<Vec<String>, Failure> {
    let list = || -> io::Result<Vec<String>> {
        let mut names = Vec::new();
        for entry in fs::read_dir(folder)? {
            names.extend(entry?.file_name().into_string());
        }
        Ok(names)
    };
    list().map_err(|error| read_failure(folder, error))
}

fn words_in_imports(code: &str) -> BTreeSet<&str> {
    code.lines()
        .filter_map(|line| line.split('#').next())
        .filter(|line| line.contains("import "))
        .flat_map(|line| line.split(|symbol: char| !symbol.is_alphanumeric() && symbol != '_'))
        .collect()
}

/// Whether `code` has a string that is the file's `name`, or a path that ends in it.
fn is_quoted_in(code: &str, name: &str) -> bool {
    ['"', '\''].into_iter().any(|quote| {
        code.contains(&format!("{quote}{name}{quote}")) || code.contains(&format!("/{name}{quote}"))
    })
}
