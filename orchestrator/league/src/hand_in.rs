//! Each team's deadline, and which of its uploads counts.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};

use crate::error::Result;
use crate::event::{Event, HandInTerms};
use crate::history::{HistoryAction, HistoryEntry};
use crate::store::{AcceptedUpload, Store, StoredEvent, Upload};

const DAY: SignedDuration = SignedDuration::from_hours(24);

/// An event's terms for handing in, with the extensions and the picks in its history.
pub struct HandIn {
    event: String,
    game: String,
    pub terms: HandInTerms,
    /// By team.
    extensions: BTreeMap<String, Timestamp>,
    /// By team.
    picks: BTreeMap<String, Pick>,
}

/// A team's choice among its uploads.
struct Pick {
    upload: i64,
    /// The team's latest upload at the time. Any later one ends the pick.
    latest: i64,
    made: Option<Timestamp>,
}

/// What a team's upload is wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// A team that has only late uploads plays the first, and no other late one plays. Otherwise a
    /// team could earn its place with one upload, and then pick an earlier one to escape the
    /// penalty.
    Play,
    /// A late one is graded like any other.
    Grading,
}

/// The upload that counts for a team.
#[derive(Clone, Debug)]
pub struct ChosenUpload {
    pub upload: AcceptedUpload,
    /// Whether the team picked it over a later one.
    pub is_picked: bool,
    /// When the latest of those that it was chosen from arrived, or when it was picked. A folder
    /// that was saved since then plays in its place.
    pub(crate) latest_at: Timestamp,
}

/// How many days have begun between `deadline` and `moment`.
pub fn days_late(moment: Timestamp, deadline: Timestamp) -> u32 {
    let delay = moment.duration_since(deadline).max(SignedDuration::ZERO);
    (delay.as_secs_f64() / DAY.as_secs_f64()).ceil() as u32
}

impl HandIn {
    /// By the event's file.
    pub fn of(store: &Store, event: &Event) -> Result<HandIn> {
        let history = store.history(&event.id)?;
        let game = &event.terms.game;
        Ok(HandIn::new(&event.id, game, &event.hand_in, history))
    }

    /// By what the store last heard of the event's file.
    pub fn of_stored(store: &Store, event: &StoredEvent) -> Result<HandIn> {
        let history = store.history(&event.id)?;
        let game = &event.terms.game;
        Ok(HandIn::new(&event.id, game, &event.hand_in, history))
    }

    fn new(event: &str, game: &str, terms: &HandInTerms, history: Vec<HistoryEntry>) -> HandIn {
        let mut extensions = BTreeMap::new();
        let mut picks = BTreeMap::new();
        for entry in history {
            match entry.act {
                HistoryAction::Extend { team, until } => {
                    extensions.insert(team, until);
                }
                HistoryAction::Pick {
                    team,
                    upload,
                    latest,
                    made,
                } => {
                    picks.insert(
                        team,
                        Pick {
                            upload,
                            latest,
                            made,
                        },
                    );
                }
                _ => {}
            }
        }
        HandIn {
            event: event.into(),
            game: game.into(),
            terms: terms.clone(),
            extensions,
            picks,
        }
    }

    /// The team's latest extension, if it has one.
    fn extension_of(&self, team: &str) -> Option<Timestamp> {
        self.extensions.get(team).copied()
    }

    /// The later of the event's deadline and the team's extension.
    pub fn deadline_of(&self, team: &str) -> Option<Timestamp> {
        self.terms.deadline.max(self.extension_of(team))
    }

    /// When the team's last chance to hand in ends, late uploads included.
    pub fn closing_of(&self, team: &str) -> Option<Timestamp> {
        let deadline = self.deadline_of(team)?;
        if !self.terms.takes_uploads {
            return Some(deadline);
        }
        let window = DAY * self.terms.late_window_days as i32;
        let end_of_window = deadline.checked_add(window).unwrap_or(Timestamp::MAX);
        let late_until = self.terms.late_until.unwrap_or(Timestamp::MAX);
        Some(end_of_window.min(late_until).max(deadline))
    }

    /// Whether the team can still hand in at `moment`.
    pub fn is_open_to(&self, team: &str, moment: Timestamp) -> bool {
        match self.closing_of(team) {
            Some(closing) => moment < closing,
            None => self.terms.takes_uploads,
        }
    }

    /// Whether the team's deadline has passed at `moment`.
    pub fn is_late(&self, team: &str, moment: Timestamp) -> bool {
        self.deadline_of(team)
            .is_some_and(|deadline| moment >= deadline)
    }

    /// The teams that have an extension.
    pub(crate) fn extended_teams(&self) -> impl Iterator<Item = &str> {
        self.extensions.keys().map(String::as_str)
    }

    /// When a cup that takes uploads starts by itself. If its standings give marks, it waits for
    /// the teams that have extensions.
    pub fn start_of_cup(&self, event: &Event) -> Option<Timestamp> {
        let deadline = self.terms.deadline?;
        let grading = event.grading.as_ref();
        let has_rank_marks = grading.is_some_and(|grading| grading.rubric.rank.is_some());
        match self.extensions.values().max() {
            Some(&last) if has_rank_marks => Some(deadline.max(last)),
            _ => Some(deadline),
        }
    }

    /// Says on `upload` how late it is for this event.
    pub fn mark_lateness(&self, upload: &mut Upload) {
        if let Some(deadline) = self.deadline_of(&upload.team)
            && upload.event == self.event
            && !upload.by_organiser
        {
            upload.late_days = days_late(upload.at, deadline);
            upload.late = upload.late_days > 0;
        }
        let is_excused = upload.by_organiser || self.terms.takes_late_work;
        let is_let_in = is_excused && upload.event == self.event;
        upload.too_late = self.is_late(&upload.team, upload.at) && !is_let_in;
    }

    /// A team's latest uploads, and any older ones that are `in_use`, last first. Each says how late
    /// it is for this event.
    pub fn listed_uploads(&self, store: &Store, team: &str, in_use: &[i64]) -> Result<Vec<Upload>> {
        let mut uploads = store.uploads(team, &self.game, in_use)?;
        for upload in &mut uploads {
            self.mark_lateness(upload);
        }
        Ok(uploads)
    }

    /// Whether an upload met its team's deadline, or need not have.
    fn is_in_time(&self, upload: &AcceptedUpload) -> bool {
        let is_excused = upload.by_organiser && upload.event == self.event;
        is_excused || !self.is_late(&upload.team, upload.at)
    }

    /// The accepted uploads that can be chosen, by the order of the roster and then oldest first. A
    /// late one must have been sent to this event, or handing in next month's work would make this
    /// month's late. With a `team`, it gives only that team's.
    pub(crate) fn eligible(
        &self,
        store: &Store,
        team: Option<&str>,
    ) -> Result<Vec<AcceptedUpload>> {
        if !self.terms.takes_uploads {
            return Ok(Vec::new());
        }
        let mut uploads = store.accepted_uploads(&self.game, team)?;
        uploads.retain(|upload| {
            let is_late_work = self.terms.takes_late_work && upload.event == self.event;
            self.is_in_time(upload) || is_late_work
        });
        Ok(uploads)
    }

    /// Each team's latest eligible upload, or the one that it has picked since.
    pub fn chosen_uploads(&self, store: &Store, purpose: Purpose) -> Result<Vec<ChosenUpload>> {
        self.choose_among(&self.eligible(store, None)?, store, purpose)
    }

    /// The same for one team.
    pub fn chosen_upload(
        &self,
        store: &Store,
        team: &str,
        purpose: Purpose,
    ) -> Result<Option<ChosenUpload>> {
        let eligible = self.eligible(store, Some(team))?;
        Ok(self.choose_among(&eligible, store, purpose)?.pop())
    }

    fn choose_among(
        &self,
        eligible: &[AcceptedUpload],
        store: &Store,
        purpose: Purpose,
    ) -> Result<Vec<ChosenUpload>> {
        let mut other_assignments = store.events_with_rubrics()?;
        if !other_assignments.contains(&self.event) {
            other_assignments.clear();
        }
        other_assignments.retain(|event| *event != self.event);
        let mut chosen = Vec::new();
        for all in eligible.chunk_by(|a, b| a.team == b.team) {
            let mut uploads = all.to_vec();
            if purpose == Purpose::Play {
                uploads.retain(|upload| self.is_in_time(upload));
            }
            if uploads.is_empty() {
                uploads.push(all[0].clone());
            }
            chosen.extend(self.choose(&uploads, &other_assignments));
        }
        Ok(chosen)
    }

    /// What was sent to one of the `other_assignments` is that one's work. It is chosen here only
    /// if the team picks it, or has sent nothing else.
    fn choose(
        &self,
        uploads: &[AcceptedUpload],
        other_assignments: &[String],
    ) -> Option<ChosenUpload> {
        let is_meant = |upload: &&AcceptedUpload| !other_assignments.contains(&upload.event);
        let latest = uploads.iter().rfind(is_meant).or(uploads.last())?;
        let pick = self.picks.get(&latest.team);
        let pick = pick.filter(|pick| latest.id <= pick.latest);
        let picked = pick.and_then(|pick| uploads.iter().find(|upload| upload.id == pick.upload));
        let picked_at = picked.and(pick).and_then(|pick| pick.made);
        let upload = picked.unwrap_or(latest);
        Some(ChosenUpload {
            is_picked: upload.id != latest.id,
            latest_at: picked_at.unwrap_or(latest.at).max(latest.at),
            upload: upload.clone(),
        })
    }
}
