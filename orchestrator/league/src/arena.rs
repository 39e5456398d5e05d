//! The owner of a data folder: the one process that starts cycles and plays them.

use std::fs;
use std::fs::{File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use mazearena_referee::bot::{Entrant, SnapshotStore};
use mazearena_sandbox::{Cancellation, Host, HostFault};
use mazearena_text::{BadInput, MAX_MAP_BYTES, count, read_text};
use serde::Deserialize;

use crate::cycle::standings_in;
use crate::dispatch::{Dispatcher, Fleet};
use crate::event::{Event, MAX_TEAMS};
use crate::live::LiveMatches;
use crate::schedule::Due;
use crate::standings::Standings;
use crate::store::{Act, Audience, Store};
use crate::{Error, Result};

/// A data folder that this process owns.
pub struct Arena {
    folder: PathBuf,
    pub host: Arc<Host>,
    /// Stops its matches and builds.
    pub cancellation: Cancellation,
    pub snapshots: SnapshotStore,
    /// The matches under way, for whoever would watch them.
    pub live_matches: Arc<LiveMatches>,
    pub(crate) remote: Option<Remote>,
    _lock: File,
}

/// Where matches go when they are not played here.
pub(crate) struct Remote {
    pub dispatcher: Box<dyn Dispatcher>,
    /// Tells this data folder from every other, and from a copy of itself.
    folder_id: String,
}

impl Remote {
    pub fn lane(&self, event: &str) -> String {
        format!("{} {event}", self.folder_id)
    }
}

#[derive(Deserialize)]
struct SavedStandings {
    standings: Vec<SavedRow>,
}

#[derive(Deserialize)]
struct SavedRow {
    id: String,
}

impl Arena {
    /// Takes ownership of `folder`, making it if need be.
    pub fn own(folder: &Path, host: Arc<Host>, cancellation: Cancellation) -> Result<Arena> {
        let unusable = |error: std::io::Error| match error.kind() {
            std::io::ErrorKind::StorageFull => {
                Error::from(HostFault(format!("{}: the disk is full", folder.display())))
            }
            _ => BadInput::at(folder, format!("can't be used as a data folder: {error}")).into(),
        };
        fs::create_dir_all(folder).map_err(unusable)?;
        let path = folder.join("owner.lock");
        let mut lock = File::options()
            .create(true)
            .append(true)
            .open(&path)
            .map_err(unusable)?;
        // The system takes a moment to release the lock of an owner that has just been killed.
        for tries_left in (0..50).rev() {
            match lock.try_lock() {
                Ok(()) => break,
                Err(TryLockError::Error(error)) => return Err(unusable(error)),
                Err(TryLockError::WouldBlock) if tries_left > 0 => {
                    std::thread::sleep(Duration::from_millis(10))
                }
                Err(TryLockError::WouldBlock) => {
                    let owner = fs::read_to_string(&path).unwrap_or_default();
                    let cause = format!(
                        "another mazearena (process {}) is already using this data folder",
                        owner.trim()
                    );
                    return Err(BadInput::at(folder, cause).into());
                }
            }
        }
        lock.set_len(0)
            .and_then(|()| write!(lock, "{}", std::process::id()))
            .map_err(unusable)?;
        let snapshots = Store::create(folder)?.snapshots();
        Ok(Arena {
            folder: folder.into(),
            host,
            cancellation,
            snapshots,
            live_matches: Arc::default(),
            remote: None,
            _lock: lock,
        })
    }

    /// This arena, playing nothing itself.
    pub fn dispatching(self, dispatcher: Box<dyn Dispatcher>) -> Result<Arena> {
        let place =
            fs::canonicalize(&self.folder).map_err(|error| BadInput::at(&self.folder, error))?;
        let folder_id = format!("{} {}", self.store()?.identity()?, place.display());
        Ok(Arena {
            remote: Some(Remote {
                dispatcher,
                folder_id,
            }),
            ..self
        })
    }

    /// The workers, if there is a dispatcher.
    pub fn fleet(&self) -> Option<Fleet> {
        self.remote.as_ref().map(|remote| remote.dispatcher.fleet())
    }

    /// A new connection to the folder's store.
    pub fn store(&self) -> Result<Store> {
        Store::open(&self.folder)
    }

    /// Refuses an event file that would change the rules of a cycle that is under way, or of a cup that has started.
    pub fn check_unchanged(&self, store: &Store, event: &Event) -> Result<()> {
        let last = store.last_cycle(&event.id)?;
        if last == 0 || (event.schedule.is_some() && store.open_cycle(&event.id)? != Some(last)) {
            return Ok(());
        }
        let Some(changes) = store
            .cycle(&event.id, last, &[])?
            .terms
            .changes(&event.terms)
        else {
            return Ok(());
        };
        let advice =
            "Change it back, or play it afresh under another file name or in another data folder";
        Err(BadInput::at(
            &event.path,
            format!("cycle {last} has already started under other rules: {changes}. {advice}"),
        )
        .into())
    }

    /// Starts the event's next cycle with snapshots of its bots, for the firings in `due` or else on request.
    /// Returns its number, or `None` if too few teams are there to play.
    pub fn begin_cycle(
        &self,
        store: &Store,
        event: &Event,
        due: Option<Due>,
    ) -> Result<Option<u32>> {
        let entrants = self.entrants(store, event)?;
        entrants
            .iter()
            .try_for_each(|entrant| self.snapshots.sync(entrant))?;
        store.write(|| {
            if let (Some(due), Some(schedule)) = (due, &event.schedule) {
                store.account(&event.id, due.last)?;
                if due.skipped > 0 {
                    let skipped = count(due.skipped, "firing");
                    let first = schedule.show(due.first);
                    let last = schedule.show(due.last);
                    let reason =
                        format!("skipped {skipped} from {first} on, and caught up once for {last}");
                    tracing::warn!(event = event.id, "{reason}");
                    store.record(&event.id, &Act::Skipped, &reason)?;
                }
            }
            if entrants.len() < event.terms.format.kind.seats() {
                let reason = format!(
                    "skipped a cycle, since there is only {} to play it",
                    count(entrants.len(), "team")
                );
                tracing::warn!(event = event.id, "{reason}");
                return store
                    .record(&event.id, &Act::Skipped, &reason)
                    .map(|()| None);
            }
            store
                .add_cycle(
                    event,
                    due.map_or_else(Timestamp::now, |due| due.last),
                    &entrants,
                )
                .map(Some)
        })
    }

    /// The teams that are in, in seeding order, each with its substitute if one still stands.
    fn entrants(&self, store: &Store, event: &Event) -> Result<Vec<Entrant>> {
        let history = store.history(&event.id)?;
        let out = standings_in(&history, u32::MAX);
        let mut entrants = event.roster.snapshot(
            event.terms.rules()?.0,
            &event.terms,
            &self.snapshots,
            store.sent(event)?,
        )?;
        for team in event.uploads.map_or(Ok(Vec::new()), |_| store.teams())? {
            let unnamed = entrants
                .iter_mut()
                .find(|entrant| entrant.id == team.id && entrant.name == team.id);
            unnamed
                .into_iter()
                .for_each(|entrant| entrant.name.clone_from(&team.name));
        }
        entrants.retain(|entrant| !out.contains_key(entrant.id.as_str()));
        entrants.truncate(MAX_TEAMS);
        for entrant in &mut entrants {
            let substitute = history.iter().rev().find_map(|entry| match &entry.act {
                Act::Substitute {
                    team,
                    bot,
                    replaces,
                    ..
                } if *team == entrant.id => Some((bot, replaces)),
                _ => None,
            });
            if let Some((bot, _)) = substitute.filter(|(_, replaces)| **replaces == entrant.hash) {
                *entrant = (**bot).clone();
            }
        }
        if let Some(source) = &event.seeding {
            let order = seeding(store, event, source).map_err(|error| match error {
                Error::Organiser(cause) => {
                    BadInput::at(&event.path, format!("`seeding`: {cause}")).into()
                }
                other => other,
            })?;
            entrants.sort_by_key(|entrant| {
                order
                    .iter()
                    .position(|id| *id == entrant.id)
                    .unwrap_or(usize::MAX)
            });
        }
        Ok(entrants)
    }
}

/// Teams' ids, best first: from another event in the store, or from a saved `standings --json`.
fn seeding(store: &Store, event: &Event, source: &str) -> Result<Vec<String>> {
    if !source.to_lowercase().ends_with(".json") {
        let source = store.event(Some(source.trim_end_matches(".toml")))?;
        if source.is_staged
            && store
                .backstage()?
                .seen_by(Audience::Public)
                .is_under_way(&source.id)?
        {
            return Err(Error::input(format!(
                "{} is staged, and its order would give its results away; show it first",
                source.id
            )));
        }
        let standings = Standings::of(store, &source)?;
        return Ok(standings.standings.into_iter().map(|row| row.id).collect());
    }
    let path = event.roster.base.join(source);
    let saved = serde_json::from_str::<SavedStandings>(&read_text(&path, MAX_MAP_BYTES)?);
    let saved =
        saved.map_err(|error| BadInput::at(&path, mazearena_text::json_error::describe(&error)))?;
    Ok(saved.standings.into_iter().map(|row| row.id).collect())
}
