//! The bot that each team has handed in to be graded.

use std::path::PathBuf;

use mazearena_referee::bot::{Entrant, SnapshotStore};

use crate::entrants::name_from_roster;
use crate::error::Result;
use crate::event::Event;
use crate::hand_in::{ChosenUpload, HandIn, Purpose};
use crate::snapshots::TeamFolders;
use crate::store::Store;
use crate::substitutes::Substitutes;

/// One team's bot, and where it came from.
pub struct Submission {
    /// With the team's id and name.
    pub bot: Entrant,
    /// The upload that counts for the team, even if its folder is newer.
    pub upload: Option<ChosenUpload>,
    /// The team's folder, if that and not an upload is what it handed in last.
    pub folder: Option<PathBuf>,
    /// Whether a ruling has put this bot in place of the team's own.
    pub is_substitute: bool,
}

/// What an event's teams have handed in.
pub struct Submissions {
    pub teams: Vec<Submission>,
    /// The ids of the entrants that are staff bots.
    staff_ids: Vec<String>,
}

impl Submissions {
    /// Whether an entrant of some cycle is a team, even one that has no bot any more.
    pub fn is_team(&self, id: &str) -> bool {
        let is_graded = self.teams.iter().any(|team| team.bot.id == id);
        is_graded || !(is_house_bot(id) || self.staff_ids.iter().any(|staff| staff == id))
    }
}

fn is_house_bot(id: &str) -> bool {
    id.starts_with("house:")
}

/// Every team's, whether or not it has left the event. Staff bots are no teams, and nor are house
/// bots unless the event has nobody else.
pub(crate) fn submissions(
    store: &Store,
    event: &Event,
    snapshots: &SnapshotStore,
) -> Result<Submissions> {
    let history = store.history(&event.id)?;
    let uploads = HandIn::of(store, event)?.chosen_uploads(store, Purpose::Grading)?;
    let folders = TeamFolders::of(event, Some(store))?;
    let mut bots = folders.snapshot_all(uploads.clone(), snapshots)?;
    store.note_bots(&bots)?;
    name_from_roster(&mut bots, store.teams()?);
    let staff_ids = folders.staff_ids();
    bots.retain(|bot| !staff_ids.contains(&bot.id));
    if !bots.iter().all(|bot| is_house_bot(&bot.id)) || !store.teams()?.is_empty() {
        bots.retain(|bot| !is_house_bot(&bot.id));
    }

    let substitutes = Substitutes {
        history: &history,
        folders: &folders,
        uploads: &uploads,
        purpose: Purpose::Grading,
    };
    let mut teams = Vec::new();
    for own in bots {
        let upload = uploads.iter().find(|chosen| chosen.upload.team == own.id);
        let folder = folders.path_of(&own.id).filter(|_| !own.uploaded);
        let substitute = substitutes.in_force(&own);
        teams.push(Submission {
            upload: upload.cloned(),
            folder: folder.map(PathBuf::from),
            is_substitute: substitute.is_some(),
            bot: substitute.cloned().unwrap_or(own),
        });
    }
    Ok(Submissions { teams, staff_ids })
}
