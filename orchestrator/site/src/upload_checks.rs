//! Checks stored uploads, for as long as it takes the host to manage it.

use std::sync::Arc;
use std::time::Duration;

use mazearena_classroom::{Stage, check_upload, unchecked_uploads};
use mazearena_league::store::{Upload, WaitingUpload};
use mazearena_league::{Reloader, Result};
use tokio::sync::oneshot;

use crate::site::Site;
use crate::team_job::TeamJob;

/// How long to wait after a failure, such as a full disk.
const RETRY_DELAY: Duration = Duration::from_secs(15);

/// Begins to check `upload`. The receiver gets its record, unless the first try fails. The team is
/// free for another job by then.
pub fn start(job: TeamJob, upload: WaitingUpload) -> oneshot::Receiver<Upload> {
    let (sender, receiver) = oneshot::channel();
    tokio::task::spawn_blocking(move || {
        let site = job.site.clone();
        let cancellation = &site.arena.cancellation;
        let mut sender = Some(sender);
        let checked = loop {
            // The organiser may have mended the event file since the last try.
            let event = job.reloader.current();
            let on_stage = |stage| job.set_stage(stage);
            let error = match check_upload(&site.arena, &event, &upload, &on_stage) {
                Ok(checked) => break checked,
                Err(_) if cancellation.is_cancelled() => return,
                Err(error) => error,
            };
            tracing::error!(
                team = upload.team,
                "an upload can't be checked: {error}; trying again in {} s",
                RETRY_DELAY.as_secs()
            );
            sender = None;
            job.set_stage(Stage::Waiting);
            cancellation.sleep(RETRY_DELAY);
        };
        site.counters.count_upload(checked.accepted);
        drop(job);
        if let Some(sender) = sender {
            // It fails only if the client has left.
            _ = sender.send(checked);
        }
    });
    receiver
}

/// Begins to check the uploads that were waiting when the daemon last stopped.
pub fn resume(site: &Arc<Site>) -> Result<()> {
    for upload in unchecked_uploads(&site.arena)? {
        if let Some(reloader) = event_to_check_under(site, &upload) {
            let job = TeamJob::resume(site.clone(), reloader, upload.team.clone());
            drop(start(job, upload));
        }
    }
    Ok(())
}

/// The event that it was sent to, or else another that it could play in.
fn event_to_check_under(site: &Site, upload: &WaitingUpload) -> Option<Arc<Reloader>> {
    let own = site.served_events.get(&upload.event);
    let mut candidates = own.into_iter().chain(site.served_events.values());
    let found = candidates.find(|served| upload.could_play_in(&served.reloader.current()))?;
    Some(found.reloader.clone())
}
