//! Writes a finished event as a static site, which needs no daemon and no server.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::Path;

use mazearena_league::standings::Standings;
use mazearena_league::store::{MatchFilter, Store, StoredEvent};
use mazearena_league::{Error, Result};
use mazearena_referee::log::{Identity, Reader, Rewritten, rewrite};
use mazearena_replay::{Recording, html};
use mazearena_sandbox::HostFault;
use mazearena_text::BadInput;

use super::archive_pages::{ArchivedMatch, Pages};
use super::new_folder::NewFolder;
use crate::file_names::file_names;

/// The id and the name that each team gets in an anonymous archive, by its own id.
struct Pseudonyms(BTreeMap<String, (String, String)>);

impl Pseudonyms {
    /// They go by rank, which says nothing of the roster's order. House bots are nobody's.
    fn of(standings: &Standings) -> Pseudonyms {
        let teams = standings
            .standings
            .iter()
            .filter(|row| !row.id.starts_with("house:"));
        let named = (1..).zip(teams).map(|(number, row)| {
            (
                row.id.clone(),
                (format!("entrant-{number}"), format!("Entrant {number}")),
            )
        });
        Pseudonyms(named.collect())
    }

    /// A team of a cycle that does not count is not in the standings.
    fn find(&self, id: &str) -> Option<(String, String)> {
        let unranked =
            || (!id.starts_with("house:")).then(|| ("unranked".into(), "Unranked".into()));
        self.0.get(id).cloned().or_else(unranked)
    }

    fn apply_to_standings(&self, standings: &mut Standings) {
        for row in &mut standings.standings {
            if let Some((id, name)) = self.find(&row.id) {
                row.id = id;
                row.name = name;
                row.disqualified_for = None;
            }
        }
        for series in &mut standings.bracket {
            for id in series
                .teams
                .iter_mut()
                .chain([&mut series.winner])
                .flatten()
            {
                if let Some((new_id, _)) = self.find(id) {
                    *id = new_id;
                }
            }
        }
    }

    /// A bot's hash and its words could tell whose it is, too.
    fn apply_to_log(&self, log: &[u8]) -> std::result::Result<Rewritten, BadInput> {
        rewrite(log, &|_, bot| match self.find(&bot.id) {
            Some((id, name)) => Identity {
                id,
                name,
                hash: None,
                is_silenced: true,
            },
            None => bot,
        })
    }
}

/// Writes the standings, a page for each team, and a replay and a log of each match that counts.
/// `report` is told how many matches are written, and of how many, and says whether to go on. It
/// returns how many were written, or `None` if it was stopped.
pub fn archive(
    store: &Store,
    event: &StoredEvent,
    place: &Path,
    is_anonymous: bool,
    report: &mut dyn FnMut(usize, usize) -> bool,
) -> Result<Option<usize>> {
    let mut standings = Standings::of(store, event)?;
    if !standings.finished {
        let cause = format!(
            "{} has not finished; `mazearena run` plays what is left",
            event.id
        );
        return Err(BadInput(cause).into());
    }
    let pseudonyms = is_anonymous.then(|| Pseudonyms::of(&standings));
    let site = NewFolder::for_place(place)?;
    let ids = counted_matches(store, event, &standings)?;
    let stems = file_names(ids.iter().map(String::as_str));
    let mut matches = Vec::new();
    for (id, stem) in ids.iter().zip(stems) {
        if !report(matches.len(), ids.len()) {
            return Ok(None);
        }
        let stored = store.stored_match(&id.parse()?)?;
        let Rewritten { log, result } = match &pseudonyms {
            Some(pseudonyms) => pseudonyms.apply_to_log(&stored.log)?,
            None => Rewritten {
                log: stored.log,
                result: stored.result,
            },
        };
        site.write(&format!("matches/{stem}.jsonl.zst"), &log)?;
        let mut recording = Recording::read(Reader::new(Path::new(id), Cursor::new(log))?)?;
        let page = html::render_with_shared_viewer(&mut recording);
        site.write(
            &format!("matches/{stem}.html"),
            page.map_err(HostFault::cannot("draw a replay"))?,
        )?;
        matches.push(ArchivedMatch { stem, result });
    }
    for (name, text) in html::shared_files() {
        site.write(&format!("matches/{name}"), text)?;
    }
    if let Some(pseudonyms) = &pseudonyms {
        pseudonyms.apply_to_standings(&mut standings);
    }
    for (name, text) in Pages::new(&standings, &matches).all() {
        site.write(&name, text)?;
    }
    site.finish()?;
    Ok(Some(matches.len()))
}

fn counted_matches(
    store: &Store,
    event: &StoredEvent,
    standings: &Standings,
) -> Result<Vec<String>> {
    let filter = MatchFilter {
        cycle: (standings.cycles == 1).then_some(standings.latest_cycle),
        ..MatchFilter::default()
    };
    let mut ids = Vec::new();
    store.each_match::<Error>(&event.id, &filter, |listed| {
        if listed.practice == standings.practice {
            ids.push(listed.id);
        }
        Ok(true)
    })?;
    Ok(ids)
}
