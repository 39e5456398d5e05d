//! Erases a team's personal data and its code from a data folder, and keeps its results.

use std::collections::BTreeSet;
use std::fs;

use mazearena_referee::bot::Entrant;
use mazearena_text::unknown;
use serde::Deserialize;
use serde_json::Value;

use crate::erasure::Erasure;
use crate::error::{Error, Result};
use crate::history::HistoryAction;
use crate::store::{Store, Student};

/// What became of a team.
pub struct Forgotten {
    /// The id under which its results are kept.
    pub id: String,
    pub name: String,
    /// How many versions of its bot were removed.
    pub removed_versions: usize,
    /// How many were kept, because another team or a staff bot has the same files.
    pub shared_versions: usize,
}

/// The bots that a data folder's rows name.
#[derive(Default)]
struct KnownBots {
    bots: Vec<Entrant>,
    staff_versions: BTreeSet<String>,
}

impl KnownBots {
    fn add_from(&mut self, value: &Value) {
        if let Ok(bot) = Entrant::deserialize(value) {
            self.bots.push(bot);
        } else if let (true, Some(hash)) = (value["against"].is_string(), value["version"].as_str())
        {
            self.staff_versions.insert(hash.into());
        } else if let Value::Array(items) = value {
            items.iter().for_each(|item| self.add_from(item));
        } else if let Value::Object(fields) = value {
            fields.values().for_each(|field| self.add_from(field));
        }
    }

    fn is_shared(&self, hash: &str, team: &str) -> bool {
        let is_others = |bot: &Entrant| bot.id != team && bot.hash.as_deref() == Some(hash);
        self.staff_versions.contains(hash) || self.bots.iter().any(is_others)
    }
}

/// Forgets the team that has the id `team`. Its id is replaced if that is seen to be personal, or
/// `is_id_personal` says so. Its files go before its rows do, so a run that is cut short can be
/// made again.
pub fn forget(store: &Store, team: &str, is_id_personal: bool) -> Result<Forgotten> {
    let forgotten = store.write(|| {
        let mut known = KnownBots::default();
        for value in store.values_with_bots()? {
            known.add_from(&value);
        }
        let own: Vec<&Entrant> = known.bots.iter().filter(|bot| bot.id == team).collect();
        let erasure = plan_erasure(store, team, is_id_personal, &own, &known)?;
        check_is_idle(store, team)?;

        let hashes: BTreeSet<&String> = own.iter().filter_map(|bot| bot.hash.as_ref()).collect();
        let (shared, removed): (Vec<String>, Vec<String>) = hashes
            .into_iter()
            .cloned()
            .partition(|hash| known.is_shared(hash, team));
        let snapshots = store.snapshots();
        for hash in &removed {
            snapshots.remove(hash)?;
        }
        store.erase(&erasure)?;
        record(store, &erasure.new_id)?;
        Ok(Forgotten {
            id: erasure.new_id,
            name: erasure.new_name,
            removed_versions: removed.len(),
            shared_versions: shared.len(),
        })
    })?;
    store.scrub_free_space()?;
    Ok(forgotten)
}

fn plan_erasure(
    store: &Store,
    team: &str,
    is_id_personal: bool,
    own: &[&Entrant],
    known: &KnownBots,
) -> Result<Erasure> {
    let roster = store.teams()?;
    let mut ids: BTreeSet<&str> = known.bots.iter().map(|bot| bot.id.as_str()).collect();
    ids.extend(roster.iter().map(|team| team.id.as_str()));
    let (roster_name, members) = match store.roster_row(team)? {
        Some((name, members)) => (Some(name), members),
        None if own.is_empty() => return Err(Error::organiser(unknown("team", team, ids))),
        None => (None, Vec::new()),
    };

    let mut names: Vec<String> = members.iter().flat_map(details_of).collect();
    let is_a_students = names.iter().any(|name| words_of(name) == words_of(team));
    // With no roster, `adopt` calls a team what the platform calls its student.
    let is_a_full_name = members.is_empty() && team.contains(' ');
    names.extend(members.iter().flat_map(|student| words_of(&student.name)));
    names.extend(own.iter().map(|bot| bot.name.clone()));
    names.extend(roster_name);

    let number = forgotten_so_far(store)? + 1;
    let mut new_id = team.to_owned();
    if is_id_personal || is_a_students || is_a_full_name {
        names.push(team.into());
        let mut free_ids = (number..).map(|number| format!("forgotten-{number}"));
        new_id = free_ids
            .find(|id| !ids.contains(id.as_str()))
            .unwrap_or(new_id);
    }
    let new_name = format!("Forgotten team {number}");
    Ok(Erasure::new(team, new_id, new_name, names))
}

fn details_of(student: &Student) -> Vec<String> {
    let ids = student.id.iter().chain(&student.other_ids);
    let details = ids.chain(&student.email).chain([&student.name]);
    details.cloned().collect()
}

/// In lower case and in no order, so that `lovelace-ada` has the same as `Ada Lovelace`.
fn words_of(name: &str) -> BTreeSet<String> {
    let words = name.split(|symbol: char| !symbol.is_alphanumeric());
    words
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// Each time is noted in every event that the folder had then.
fn forgotten_so_far(store: &Store) -> Result<usize> {
    let mut most = 0;
    for event in store.events()? {
        let mut history = store.history(&event.id)?;
        history.retain(|entry| matches!(entry.act, HistoryAction::Forget { .. }));
        most = most.max(history.len());
    }
    Ok(most)
}

/// Whatever is playing or checking the team's bot would miss its files, or write its name back.
fn check_is_idle(store: &Store, team: &str) -> Result<()> {
    if let Some(event) = store.events_playing(team)?.first() {
        return Err(Error::organiser(format!(
            "{team} is in a cycle of {event} that is under way; let that finish first"
        )));
    }
    let waiting = store.waiting_uploads()?;
    if let Some(upload) = waiting.iter().find(|upload| upload.team == team) {
        let path = store.folder().join("uploads").join(&upload.file);
        if fs::exists(path).unwrap_or(true) {
            return Err(Error::organiser(format!(
                "an upload of {team} is still to be checked; let `serve` or `run` do that first"
            )));
        }
    }
    Ok(())
}

fn record(store: &Store, team: &str) -> Result<()> {
    for event in store.events()? {
        let act = HistoryAction::Forget { team: team.into() };
        store.add_to_history(&event.id, &act, "")?;
    }
    Ok(())
}
