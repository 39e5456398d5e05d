//! Takes the snapshots with which teams play, from their folders or from their uploads.

use std::path::Path;

use jiff::Timestamp;
use mazearena_games::Game;
use mazearena_referee::bot::manifest::MAX_NAME;
use mazearena_referee::bot::{Entrant, SnapshotStore, Source};
use mazearena_referee::{BadBot, Failure};
use mazearena_text::printable;

use crate::error::Result;
use crate::event::{Event, TeamEntry};
use crate::store::AcceptedUpload;

/// Takes a snapshot of every team's bot, and gives it the team's settings. Teams that have only an
/// upload come last.
pub(crate) fn snapshot_all(
    event: &Event,
    mut uploads: Vec<AcceptedUpload>,
    snapshots: &SnapshotStore,
) -> Result<Vec<Entrant>> {
    let (game, _) = event.terms.rules()?;
    let mut bots: Vec<Entrant> = Vec::new();
    for entry in event.entry_list.entries() {
        if bots.iter().any(|bot| bot.id == entry.id) {
            let path = printable(&entry.bot, 300);
            tracing::warn!(
                "{path} is left out, since another team has the id {}",
                entry.id
            );
            continue;
        }
        let upload = uploads
            .extract_if(.., |upload| upload.bot.id == entry.id)
            .next();
        bots.push(newer_bot(event, game, &entry, upload, snapshots)?);
    }
    bots.extend(uploads.into_iter().map(|upload| upload.bot));
    Ok(bots
        .into_iter()
        .map(|bot| event.configure_bot(bot))
        .collect())
}

/// As [`snapshot_all`], for one team. It is `None` if the team has neither an entry nor an upload.
pub(crate) fn snapshot_team(
    event: &Event,
    team: &str,
    uploads: Vec<AcceptedUpload>,
    snapshots: &SnapshotStore,
) -> Result<Option<Entrant>> {
    let upload = uploads.into_iter().find(|upload| upload.bot.id == team);
    let entries = event.entry_list.entries();
    let Some(entry) = entries.iter().find(|entry| entry.id == team) else {
        return Ok(upload.map(|upload| event.configure_bot(upload.bot)));
    };
    let (game, _) = event.terms.rules()?;
    let bot = newer_bot(event, game, entry, upload, snapshots)?;
    Ok(Some(event.configure_bot(bot)))
}

/// The newer of a team's folder and its upload. A folder that can't be read is entered all the
/// same, to forfeit.
fn newer_bot(
    event: &Event,
    game: &dyn Game,
    entry: &TeamEntry,
    upload: Option<AcceptedUpload>,
    snapshots: &SnapshotStore,
) -> Result<Entrant> {
    let source = Source::find(&entry.bot, Path::new(""), game);
    if let Some(upload) = upload {
        let is_folder_newer = source
            .as_ref()
            .is_ok_and(|source| was_saved_after(source, upload.at));
        if !is_folder_newer {
            return Ok(upload.bot);
        }
    }
    let snapshot = match source {
        Ok(source) => snapshots.add(&source),
        Err(error) => Err(Failure::Team(error)),
    };
    let mut bot = match snapshot {
        Ok(bot) => bot,
        Err(Failure::Team(error)) => broken_bot(event, entry, &error),
        Err(other) => return Err(other.into()),
    };
    let has_own_name = bot.name != bot.id;
    if !has_own_name {
        bot.name = printable(&entry.id, MAX_NAME);
    }
    bot.id.clone_from(&entry.id);
    Ok(bot)
}

fn was_saved_after(source: &Source, moment: Timestamp) -> bool {
    let Some(saved) = source.saved() else {
        return false;
    };
    Timestamp::try_from(saved).is_ok_and(|saved| saved > moment)
}

fn broken_bot(event: &Event, entry: &TeamEntry, error: &BadBot) -> Entrant {
    // The reason is shown to everyone, so it leaves out where the organiser keeps things.
    let base = format!("{}/", event.entry_list.base.display());
    Source::broken(&entry.id, error.0.replace(&base, "")).entrant
}
