//! Whether a substitute still stands in for a team's own bot.

use jiff::Timestamp;
use mazearena_referee::bot::{Entrant, Launch};

use crate::hand_in::{ChosenUpload, Purpose};
use crate::history::{HistoryAction, HistoryEntry};
use crate::snapshots::TeamFolders;

/// An event's rulings, beside the bots that its teams have now.
pub(crate) struct Substitutes<'a> {
    pub history: &'a [HistoryEntry],
    pub folders: &'a TeamFolders<'a>,
    /// Those that were chosen for `purpose`.
    pub uploads: &'a [ChosenUpload],
    pub purpose: Purpose,
}

impl<'a> Substitutes<'a> {
    /// The team's latest substitute, unless the team has changed its `own` bot since the ruling.
    pub fn in_force(&self, own: &Entrant) -> Option<&'a Entrant> {
        for entry in self.history.iter().rev() {
            if let HistoryAction::Substitute {
                team,
                bot,
                replaces,
                made,
                ..
            } = &entry.act
                && *team == own.id
            {
                let has_ended = self.has_changed(own, replaces.as_deref(), *made);
                return (self.suits_purpose(bot) && !has_ended).then_some(bot);
            }
        }
        None
    }

    /// A house bot that stands in for a team keeps a show going, and is not the team's work.
    fn suits_purpose(&self, bot: &Entrant) -> bool {
        self.purpose == Purpose::Play || !matches!(bot.launch, Launch::House { .. })
    }

    fn has_changed(&self, own: &Entrant, replaced: Option<&str>, made: Option<Timestamp>) -> bool {
        let is_other = own.hash.as_deref() != replaced;
        match made {
            None => is_other,
            Some(made) if own.uploaded => {
                let mut uploads = self.uploads.iter();
                uploads.any(|chosen| chosen.upload.team == own.id && chosen.latest_at > made)
            }
            Some(made) => is_other && !self.folders.is_untouched_since(&own.id, made),
        }
    }
}
