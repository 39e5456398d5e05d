//! Checking a bot that a team has uploaded.

use std::path::{Path, PathBuf};
use std::{fs, thread};

use mazearena_games::json::tree;
use mazearena_kit::check::{Checker, Diagnosis, Report};
use mazearena_league::event::Event;
use mazearena_league::store::{Upload, WaitingUpload};
use mazearena_league::{Arena, Error, Result};
use mazearena_referee::bot::{Entrant, SnapshotStore, Source};
use mazearena_referee::{BadBot, Failure};
use mazearena_sandbox::HostFault;

use crate::archive;
use crate::stage::{OnStage, Stage};
use crate::upload_files::{path_of, unchecked_uploads};

/// An upload that could be read as a bot.
struct UnpackedBot {
    folder: PathBuf,
    source: Source,
    snapshot: Entrant,
}

impl UnpackedBot {
    /// The bot with the `bot.toml` that was inferred for it, so that it always plays as it was
    /// checked.
    fn with_manifest(self, manifest: &str, event: &Event) -> Result<Source> {
        fs::write(self.folder.join("bot.toml"), manifest)
            .map_err(HostFault::cannot("write an upload's bot.toml"))?;
        let mut source = Source::of_upload(&self.folder, event.terms.rules()?.0)?;
        source.entrant.id = self.source.entrant.id;
        source.entrant.name = self.source.entrant.name;
        Ok(source)
    }
}

/// Tries an upload as `mazearena check` would under the rules of `event`, and records the report. If
/// it passes, it becomes the team's bot, and if not, the team's last good bot stays.
///
/// # Errors
/// The host or the organiser is at fault. The upload then goes on waiting.
pub fn check_upload(
    arena: &Arena,
    event: &Event,
    upload: &WaitingUpload,
    on_stage: OnStage<'_>,
) -> Result<Upload> {
    on_stage(Stage::Waiting);
    // A bot that is refused leaves nothing in the data folder.
    let scratch = arena.host.temporary_folder()?;
    let scratch = scratch.path();
    let snapshots = SnapshotStore::temporary(&scratch.join("snapshots"), &scratch.join("builds"));

    let tried =
        unpack_bot(arena, event, upload, &scratch.join("sent"), &snapshots).and_then(|bot| {
            let diagnosis = try_bot(arena, event, &bot.snapshot, &snapshots, on_stage)?;
            let source = match &diagnosis.manifest {
                Some(manifest) if diagnosis.report.passed => bot.with_manifest(manifest, event)?,
                _ => bot.source,
            };
            Ok((diagnosis.report.for_site(), Some(source)))
        });
    let (mut report, source) = match tried {
        Err(Error::Team(error)) => (Report::unreadable(&error.seen_from(scratch).0), None),
        tried => tried?,
    };

    let checked = arena.with_store(|store| {
        let mut accepted = None;
        if let Some(source) = source.filter(|_| report.passed) {
            match arena.snapshots.add(&source) {
                Ok(bot) => accepted = Some(bot),
                Err(Failure::Team(error)) => {
                    report = Report::unreadable(&error.seen_from(scratch).0)
                }
                Err(other) => return Err(other.into()),
            }
        }
        store.finish_upload(upload, accepted.as_ref(), &tree(&report))
    })?;
    // If it stays, the next start removes it.
    _ = fs::remove_file(path_of(arena, upload));
    tracing::info!(
        event = event.id,
        team = upload.team,
        accepted = checked.accepted,
        "a bot was uploaded"
    );
    Ok(checked)
}

/// Checks the uploads for `event` that a daemon stored before it was stopped.
pub fn check_uploads_left_waiting(arena: &Arena, event: &Event) -> Result<()> {
    let mut waiting = unchecked_uploads(arena)?;
    waiting.retain(|upload| upload.could_play_in(event));
    thread::scope(|scope| {
        let checks: Vec<_> = waiting
            .iter()
            .map(|upload| scope.spawn(|| check_upload(arena, event, upload, &|_| {})))
            .collect();
        for check in checks {
            check
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        }
        Ok(())
    })
}

/// Unpacks an upload into `folder`, and adds a snapshot of it to `snapshots`.
fn unpack_bot(
    arena: &Arena,
    event: &Event,
    upload: &WaitingUpload,
    folder: &Path,
    snapshots: &SnapshotStore,
) -> Result<UnpackedBot> {
    let (game, _) = event.terms.rules()?;
    let file = path_of(arena, upload);
    if file.try_exists().is_ok_and(|exists| !exists) {
        let cause = "its file is no longer on the server; upload it again";
        return Err(BadBot(cause.into()).into());
    }
    let _turn = arena.host.trials.wait(&arena.cancellation)?;
    arena.with_store(|store| {
        let name = store.team_name(&upload.team)?;
        let bot_folder = archive::unpack(&file, upload.sent_name.as_deref(), folder)?;
        // Where the upload was unpacked means nothing to its team.
        let without_folder = |failure| match failure {
            Failure::Team(error) => Failure::Team(BadBot::seen_from(error, &bot_folder)),
            other => other,
        };
        let mut source = Source::of_upload(&bot_folder, game).map_err(without_folder)?;
        source.entrant.id.clone_from(&upload.team);
        source.entrant.name = name;
        let snapshot = snapshots.add(&source).map_err(without_folder)?;
        Ok(UnpackedBot {
            folder: bot_folder,
            source,
            snapshot,
        })
    })
}

fn try_bot(
    arena: &Arena,
    event: &Event,
    bot: &Entrant,
    snapshots: &SnapshotStore,
    on_stage: OnStage<'_>,
) -> Result<Diagnosis> {
    let Arena {
        host, cancellation, ..
    } = arena;
    let (game, rules) = event.terms.rules()?;
    let checker = Checker {
        snapshots,
        ..arena.checker(event, game, &rules)
    };
    let configure = |bot| event.configure_bot(bot);
    on_stage(Stage::Building);
    // The check would build it too, but would keep other teams' trials waiting meanwhile.
    snapshots.build(host, bot, &rules, cancellation)?;
    on_stage(Stage::Waiting);
    let _turn = host.trials.wait(cancellation)?;
    on_stage(Stage::Playing);
    Ok(checker.diagnose(&configure(bot.clone()), &configure)?)
}
