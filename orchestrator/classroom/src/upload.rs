//! Taking in a bot that a team has uploaded.

use std::path::Path;

use jiff::Timestamp;
use mazearena_games::Game;
use mazearena_league::event::Event;
use mazearena_league::store::{RosterTeam, Upload};
use mazearena_league::{Arena, Error};
use mazearena_referee::bot::{Entrant, SnapshotStore, Source};
use mazearena_referee::{BadBot, Failure};
use serde_json::Value;

use crate::archive;

/// A file that a team has uploaded.
pub struct UploadedFile<'a> {
    pub team: &'a str,
    /// When it arrived.
    pub at: Timestamp,
    /// The name that it had on the team's machine, if that is known.
    pub name: Option<&'a str>,
    pub file: &'a Path,
}

/// What the check of an upload found.
pub struct CheckedUpload {
    /// Whether the bot may play.
    pub has_passed: bool,
    /// The report for its team.
    pub report: Value,
}

/// Unpacks an upload, has `check` judge it, and records it. If it passes, it becomes the team's
/// bot, and if not, the team's last good bot stays.
///
/// `check` is given the bot and the store that holds its snapshot, or else why it can't be read.
pub fn take_upload(
    arena: &Arena,
    event: &Event,
    uploaded: &UploadedFile<'_>,
    check: impl FnOnce(&SnapshotStore, Result<Entrant, BadBot>) -> Result<CheckedUpload, Error>,
) -> Result<Upload, Error> {
    let store = arena.store()?;
    let (game, _) = event.terms.rules()?;
    let team = store.team(uploaded.team)?;
    // A bot that is refused leaves nothing in the data folder.
    let scratch = arena.host.temporary_folder()?;
    let scratch = scratch.path();
    let scratch_snapshots = SnapshotStore::new(&scratch.join("snapshots"), &scratch.join("builds"));

    let unpacked = unpack_bot(
        uploaded,
        team,
        game,
        &scratch.join("sent"),
        &scratch_snapshots,
    );
    let mut source = None;
    let bot = match unpacked {
        Ok(unpacked) => {
            source = Some(unpacked.source);
            Ok(event.configure_bot(unpacked.snapshot))
        }
        Err(Failure::Team(error)) => Err(error),
        Err(other) => return Err(other.into()),
    };
    let CheckedUpload { has_passed, report } = check(&scratch_snapshots, bot)?;

    let mut accepted = None;
    if has_passed && let Some(source) = source {
        let bot = arena.snapshots.add(&source)?;
        arena.snapshots.sync(&bot)?;
        accepted = Some(bot);
    }
    store.add_upload(
        event,
        uploaded.team,
        uploaded.at,
        accepted.as_ref(),
        &report,
    )
}

/// An upload that could be read as a bot.
struct UnpackedBot {
    source: Source,
    snapshot: Entrant,
}

/// Unpacks an upload into `folder`, and adds a snapshot of it to `snapshots`.
fn unpack_bot(
    uploaded: &UploadedFile<'_>,
    team: RosterTeam,
    game: &dyn Game,
    folder: &Path,
    snapshots: &SnapshotStore,
) -> Result<UnpackedBot, Failure> {
    let bot_folder = archive::unpack(uploaded.file, uploaded.name, folder)?;
    let mut source = Source::of_upload(&bot_folder, game)
        .map_err(|error| without_folder(&error, &bot_folder))?;
    source.entrant.id = team.id;
    source.entrant.name = team.name;
    let snapshot = snapshots.add(&source)?;
    Ok(UnpackedBot { source, snapshot })
}

/// Where the upload was unpacked means nothing to its team, so the error leaves that out.
fn without_folder(error: &BadBot, folder: &Path) -> BadBot {
    let folder = folder.display();
    let mut message = error.0.clone();
    for prefix in [
        format!("{folder}/./"),
        format!("{folder}/.: "),
        format!("{folder}/"),
    ] {
        message = message.replace(&prefix, "");
    }
    BadBot(message)
}
