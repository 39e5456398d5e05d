//! Checks what an event file says of its teams: `bots` and `[teams.ID]`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use mazearena_referee::bot::Source;
use mazearena_text::{BadInput, count, printable, unknown};
use toml::Spanned;

use super::entry_list::{EntryList, MAX_ID, MAX_TEAMS, NamedBot, TeamEntry};
use super::file::EventFile;
use super::keys::RawEvent;
use super::patterns::has_wildcard;
use super::settings::TeamSettings;
use crate::format::Format;

pub(super) fn read_entry_list(
    file: &EventFile<'_>,
    format: &Format,
) -> Result<EntryList, BadInput> {
    let list = entry_list(file);
    let named_bots = file
        .keys
        .teams
        .values()
        .filter_map(|team| team.bot.as_ref());
    for pattern in bot_patterns(&file.keys).iter().chain(named_bots) {
        check_pattern(file, &list, pattern)?;
    }
    let entries = without_stray_copies(list.entries().map_err(|fault| BadInput(fault.0))?);
    let ids: Vec<&str> = entries.iter().map(|entry| entry.id.as_str()).collect();
    check_team_count(file, format, ids.len())?;
    check_ids_differ(file, &ids)?;
    format
        .check_size(ids.len())
        .map_err(|cause| file.error_at(&file.keys.pairs, cause))?;
    check_team_tables(file, &ids)?;
    Ok(list)
}

/// The settings of each team that has any, by its id.
pub(super) fn settings(keys: &RawEvent) -> BTreeMap<String, TeamSettings> {
    let mut by_id = BTreeMap::new();
    for (id, team) in &keys.teams {
        let settings = TeamSettings {
            trust: team.trust,
            files: team.files.clone().unwrap_or_default(),
        };
        if settings != TeamSettings::default() {
            by_id.insert(id.get_ref().clone(), settings);
        }
    }
    by_id
}

fn bot_patterns(keys: &RawEvent) -> &[Spanned<String>] {
    match &keys.bots {
        Some(patterns) => patterns.get_ref(),
        None => &[],
    }
}

fn team_id(key: &Spanned<String>) -> String {
    printable(key.get_ref(), MAX_ID)
}

/// A league, or an event that takes uploads or gives marks, may be served before its teams have
/// handed anything in.
fn can_teams_join_later(keys: &RawEvent) -> bool {
    keys.schedule.is_some() || keys.uploads.is_some() || keys.grading.is_some()
}

fn entry_list(file: &EventFile<'_>) -> EntryList {
    let mut names = BTreeMap::new();
    for (key, team) in &file.keys.teams {
        if let Some(name) = &team.name {
            names.insert(team_id(key), name.clone());
        }
    }

    // The order of the file is the seeding order.
    let mut tables: Vec<_> = file.keys.teams.iter().collect();
    tables.sort_by_key(|(key, _)| key.span().start);
    let mut named_bots = Vec::new();
    for (key, team) in tables {
        if let Some(bot) = &team.bot {
            named_bots.push(NamedBot {
                id: team_id(key),
                pattern: bot.get_ref().clone(),
            });
        }
    }

    let patterns = bot_patterns(&file.keys).iter();
    EntryList {
        base: file.base.clone(),
        patterns: patterns.map(|pattern| pattern.get_ref().clone()).collect(),
        named_bots,
        names,
    }
}

/// A bot that is not there is the organiser's mistake. One that is there but broken is its team's,
/// and forfeits later.
fn check_pattern(
    file: &EventFile<'_>,
    list: &EntryList,
    pattern: &Spanned<String>,
) -> Result<(), BadInput> {
    let text = pattern.get_ref();
    if Source::is_pathless(text) {
        Source::find(text, &file.base, file.game)
            .map_err(|error| file.toml.error(pattern.span(), error))?;
        return Ok(());
    }
    let mut paths = list
        .expand(text)
        .map_err(|fault| BadInput(fault.0))?
        .into_iter()
        .filter_map(|entry| entry.path);
    let has_bot = paths.any(|path| path.exists());
    let may_be_empty = has_wildcard(text) && can_teams_join_later(&file.keys);
    if !has_bot && !may_be_empty {
        let cause = format!("there is no bot at `{}`", printable(text, 200));
        return Err(file.toml.error(pattern.span(), cause));
    }
    Ok(())
}

fn check_team_count(file: &EventFile<'_>, format: &Format, teams: usize) -> Result<(), BadInput> {
    let keys = &file.keys;
    let least = format.seats();
    let has_way_in = keys.bots.is_some() || keys.uploads.is_some() || keys.grading.is_some();
    let can_grow = can_teams_join_later(keys) && has_way_in;
    if teams > MAX_TEAMS || (teams < least && !can_grow) {
        let given = count(teams, "team");
        let cause = if teams < least && format.has_tables() {
            format!("`bots` gives {given}, which can't fill the {least} seats of a match")
        } else {
            format!("`bots` gives {given}, but the event takes {least} to {MAX_TEAMS}")
        };
        return Err(file.error_at(&keys.bots, cause));
    }
    Ok(())
}

/// A team that leaves both `a` and `a.py` in one folder must not stop the event. The first plays.
fn without_stray_copies(mut entries: Vec<TeamEntry>) -> Vec<TeamEntry> {
    let mut seen = BTreeSet::new();
    entries.retain(|entry| match &entry.path {
        Some(path) => seen.insert((entry.id.clone(), path.parent().map(Path::to_path_buf))),
        None => true,
    });
    entries
}

fn check_ids_differ(file: &EventFile<'_>, ids: &[&str]) -> Result<(), BadInput> {
    for (index, id) in ids.iter().enumerate() {
        if ids[..index].contains(id) {
            let cause = format!("two teams have the id `{id}`; rename one's folder");
            return Err(file.error_at(&file.keys.bots, cause));
        }
    }
    Ok(())
}

fn check_team_tables(file: &EventFile<'_>, ids: &[&str]) -> Result<(), BadInput> {
    for (key, team) in &file.keys.teams {
        let is_entered = ids.contains(&team_id(key).as_str());
        if !is_entered && !can_teams_join_later(&file.keys) {
            let cause = unknown("team", key.get_ref(), ids.iter().copied());
            return Err(file.toml.error(key.span(), cause));
        }
        if let Some(files) = &team.files {
            files
                .check("")
                .map_err(|cause| file.toml.error_under(key.span(), &cause))?;
        }
    }
    Ok(())
}
