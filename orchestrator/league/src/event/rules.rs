//! Checks what an event file says of each match: `[rules]` and `maps`.

use std::path::Path;
use std::sync::Arc;

use mazearena_games::json::tree;
use mazearena_games::rules::{RuleError, Table};
use mazearena_games::{Game, Opening};
use mazearena_referee::read_map;
use mazearena_referee::rules::Rules;
use mazearena_text::{BadInput, Toml};
use serde_json::Value;
use toml::Spanned;

use super::checked::MapFile;
use super::file::EventFile;
use super::keys::RawEvent;
use super::patterns::matching_paths;

pub(super) fn read(file: &EventFile<'_>) -> Result<Rules, BadInput> {
    let given = given(&file.keys, &file.base);
    check(file.toml, &file.keys, Rules::read(file.game, &given))
}

/// The rules before an outside game is known, with the referee's own checked.
pub(super) fn given_to_run_a_game(
    toml: &Toml<'_>,
    keys: &RawEvent,
    base: &Path,
) -> Result<Table, BadInput> {
    let given = given(keys, base);
    check(toml, keys, Rules::of_outside_game(&given))?;
    Ok(given)
}

fn given(keys: &RawEvent, base: &Path) -> Table {
    let rules = keys.rules.iter();
    let mut given: Table = rules
        .map(|(key, value)| (key.get_ref().clone(), tree(value)))
        .collect();
    resolve_paths(&mut given, base);
    given
}

/// Checks the rules against this host too, and places any error at its rule.
fn check(
    toml: &Toml<'_>,
    keys: &RawEvent,
    rules: Result<Rules, RuleError>,
) -> Result<Rules, BadInput> {
    let checked = rules.and_then(|rules| rules.check_host().map(|()| rules));
    checked.map_err(|error| {
        let key = keys.rules.keys().find(|key| *key.get_ref() == error.key);
        toml.error(key.map_or(0..0, Spanned::span), error.message)
    })
}

/// Paths in rules are relative to the event file's folder, `base`.
fn resolve_paths(rules: &mut Table, base: &Path) {
    // A bare `python` that is no environment here is a program on the PATH.
    if let Some(python) = rules.get_mut("python")
        && let Some(name) = python.as_str()
        && (name.contains('/') || base.join(name).join("pyvenv.cfg").exists())
    {
        resolve_path(python, base);
    }
    match rules.get_mut("readable") {
        Some(Value::Array(paths)) => {
            for path in paths {
                resolve_path(path, base);
            }
        }
        Some(path) => resolve_path(path, base),
        None => {}
    }
}

fn resolve_path(value: &mut Value, base: &Path) {
    if let Value::String(path) = value {
        *path = base.join(&path).to_string_lossy().into();
    }
}

pub(super) fn read_maps(
    file: &EventFile<'_>,
    rules: &Rules,
    seats: usize,
) -> Result<Vec<MapFile>, BadInput> {
    let mut maps = Vec::new();
    for pattern in &file.keys.maps {
        let at_pattern = |cause: BadInput| file.toml.error(pattern.span(), cause);
        let paths = matching_paths(&file.base, pattern.get_ref())
            .map_err(|fault| at_pattern(BadInput(fault.0)))?;
        if paths.is_empty() {
            let cause = BadInput::at(Path::new(pattern.get_ref()), "no map matches this");
            return Err(at_pattern(cause));
        }
        for path in paths {
            let map = read_playable_map(file.game, &path, rules, seats).map_err(at_pattern)?;
            maps.push(MapFile {
                path,
                content: Arc::new(map),
            });
        }
    }
    Ok(maps)
}

/// A warning if a map has more starts than a match has teams, and the file does not say that this
/// is meant.
pub(super) fn unused_starts(
    file: &EventFile<'_>,
    maps: &[MapFile],
    seats: usize,
) -> Option<String> {
    if file.keys.seats.is_some() || seats == 1 {
        return None;
    }
    let starts_of = |map: &MapFile| map.content["starts"].as_array().map_or(0, Vec::len);
    let map = maps.iter().find(|map| starts_of(map) > seats)?;
    let starts = starts_of(map);
    let name = map.path.strip_prefix(&file.base).unwrap_or(&map.path);
    let cause = format!(
        "{} has {starts} starts, but each match has {seats} teams; set `seats = {starts}` to fill \
         them, or `seats = {seats}` to keep it so",
        name.display()
    );
    let place = file.keys.maps.first().map_or(0..0, Spanned::span);
    Some(file.toml.error(place, cause).0)
}

/// Reads a map, and makes sure that a match can start on it.
fn read_playable_map(
    game: &dyn Game,
    path: &Path,
    rules: &Rules,
    seats: usize,
) -> Result<Value, BadInput> {
    let map = read_map(game, path)?;
    let opening = Opening {
        map: &map,
        rules: &rules.table,
        seed: 0,
        names: &vec![String::new(); seats],
    };
    game.start(opening)
        .map_err(|error| BadInput::at(path, error))?;
    Ok(map)
}
