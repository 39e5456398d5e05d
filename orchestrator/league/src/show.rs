//! The order in which a show puts an event's matches on the projector: that in which they would be
//! played one at a time. It goes by what has been shown alone, so even the order gives nothing
//! away.

use std::io::Cursor;
use std::path::Path;

use mazearena_referee::log::Reader;

use crate::cycle::Cycle;
use crate::error::Result;
use crate::format::{BracketSection, CyclePlan, Fixture, Slot, TeamStatus};
use crate::match_id::MatchId;
pub use crate::shown_pairing::{PairingSide, ShownPairing};
use crate::store::{Place, Store, Take, TakeFilter, View};
use crate::timeline::reconcile_show;

/// What the show has next.
#[derive(Clone, Debug, PartialEq)]
pub enum NextInShow {
    /// A match that has been played.
    Match(ShowMatch),
    /// The next match has not been played yet. It may wait for the release of its round.
    Wait { is_held: bool },
    /// All has been shown.
    End,
}

/// A stored match that a show has come to.
#[derive(Clone, Debug, PartialEq)]
pub struct ShowMatch {
    pub id: MatchId,
    /// A ruling can give its id to another match, but not this.
    key: i64,
    fixture: Fixture,
}

/// Whether the rulings let a match be shown.
#[derive(Clone, Debug, PartialEq)]
pub enum MatchStanding {
    Counts,
    /// It keeps its place in the show, but does not count. The words are for the audience.
    Void(String),
    /// It has no place in the show now. The words are for the audience.
    CalledOff(String),
}

/// How many matches a skip reveals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stretch {
    Match,
    Pairing,
    /// The series for third place is a round of its own here.
    Round,
}

impl ShowMatch {
    fn of(take: &Take) -> ShowMatch {
        ShowMatch {
            id: take.id.clone(),
            key: take.key,
            fixture: take.fixture(),
        }
    }

    /// Starts reading its log, whether or not it has been shown.
    pub fn reader(&self, store: &Store) -> Result<Reader<'static>> {
        let log = Cursor::new(store.log_of_take(self.key)?);
        Ok(Reader::new(Path::new(&self.id.to_string()), log)?)
    }

    /// How the match stands in the store now.
    fn take(&self, store: &Store) -> Result<Option<Take>> {
        let id = &self.id;
        let takes = store.takes(&id.event, id.cycle, TakeFilter::InSlot(id.slot))?;
        Ok(takes.into_iter().find(|take| take.key == self.key))
    }
}

/// The latest cycle of an event, as far as its show has got.
pub struct ShowProgress<'a> {
    store: &'a Store,
    cycle: Cycle,
    plan: CyclePlan,
}

impl<'a> ShowProgress<'a> {
    /// `None` if the event has not started.
    pub fn of(store: &'a Store, event: &str) -> Result<Option<ShowProgress<'a>>> {
        let number = store.last_cycle(event)?;
        if number == 0 {
            return Ok(None);
        }
        let cycle = store.ruled_cycle_in(View::Shown, event, number)?;
        let plan = cycle.plan();
        Ok(Some(ShowProgress { store, cycle, plan }))
    }

    /// Whether any match has been shown.
    pub fn has_begun(&self) -> Result<bool> {
        self.store
            .has_shown_any(&self.cycle.event, self.cycle.number)
    }

    pub fn next(&self) -> Result<NextInShow> {
        let Some(fixture) = self.plan.fixtures.first() else {
            return Ok(NextInShow::End);
        };
        Ok(match self.take_for(fixture)? {
            Some(take) if !self.store.would_tell_secrets(&take.id)? => {
                NextInShow::Match(ShowMatch::of(&take))
            }
            _ => NextInShow::Wait {
                is_held: self.cycle.is_held(fixture),
            },
        })
    }

    /// The timeline's match for a fixture, if it has been played.
    fn take_for(&self, fixture: &Fixture) -> Result<Option<Take>> {
        let Cycle { event, number, .. } = &self.cycle;
        let take = self.store.take_in_slot(event, *number, fixture.slot)?;
        Ok(take.filter(|take| take.fixture() == *fixture))
    }

    /// The pairing of the next match other than `on_screen`, if its teams are known.
    pub fn upcoming(&self, on_screen: Option<&ShowMatch>) -> Option<ShownPairing> {
        let on_screen = on_screen.map(|on_screen| &on_screen.fixture);
        let mut fixtures = self.plan.fixtures.iter();
        let next = fixtures.find(|&fixture| Some(fixture) != on_screen)?;
        Some(self.pairing_of(next))
    }

    /// The pairing that a match belongs to, unless a later cycle has started.
    pub fn pairing(&self, shown: &ShowMatch) -> Option<ShownPairing> {
        let is_current = shown.id.cycle == self.cycle.number;
        is_current.then(|| self.pairing_of(&shown.fixture))
    }

    fn pairing_of(&self, fixture: &Fixture) -> ShownPairing {
        ShownPairing::of(fixture, &self.cycle, &self.plan)
    }

    /// What the rulings so far make of a match that is on the screen.
    pub fn standing(&self, shown: &ShowMatch) -> Result<MatchStanding> {
        let called_off = |words: &str| Ok(MatchStanding::CalledOff(words.into()));
        let take = shown.take(self.store)?;
        let Some(take) = take.filter(|take| take.id.cycle == self.cycle.number) else {
            return called_off("The event starts again.");
        };
        if let Some(name) = self.team_with(TeamStatus::Disqualified, &take)
            && self.cycle.state.is_struck(&take.teams, &take.absent)
        {
            return called_off(&format!("{name} is disqualified, so this match is void."));
        }
        let is_next =
            take.place == Place::InTimeline && self.plan.fixtures.contains(&take.fixture());
        let has_place = is_next || take.is_in_show();
        match (&take.void, has_place) {
            (None, true) => Ok(MatchStanding::Counts),
            (Some(reason), true) => Ok(MatchStanding::Void(format!(
                "This match is void. The reason: {reason}"
            ))),
            (Some(reason), false) if take.place == Place::Replaced => called_off(&format!(
                "This match is void, and is played again. The reason: {reason}"
            )),
            (_, false) => match self.team_with(TeamStatus::Withdrawn, &take) {
                Some(name) => called_off(&format!("{name} has withdrawn.")),
                None => called_off("A ruling has called this match off."),
            },
        }
    }

    /// The name of a team in a match that has `status`.
    fn team_with(&self, status: TeamStatus, take: &Take) -> Option<&str> {
        let mut teams = take.teams.iter().copied();
        let team = teams.find(|&team| self.cycle.state.statuses[team] == status)?;
        Some(&self.cycle.entrants[team].name)
    }

    /// Reveals `first`, which must have a place in the show, and the played matches that follow it
    /// in the same stretch. Returns the last that it revealed. Call it within a transaction.
    pub fn reveal(&mut self, first: &ShowMatch, stretch: Stretch) -> Result<ShowMatch> {
        let mut last = first.clone();
        let mut takes = Vec::from_iter(first.take(self.store)?);
        // What is revealed can make further fixtures known, so the cycle is planned again.
        while !takes.is_empty() {
            for mut take in takes {
                take.is_shown = true;
                self.store.save_take(&take)?;
                last = ShowMatch::of(&take);
            }
            (self.cycle, self.plan) = reconcile_show(self.store, &first.id.event, first.id.cycle)?;
            takes = self.next_takes_in(stretch, first.id.slot)?;
        }
        Ok(last)
    }

    /// The next matches, up to one that is unplayed or is not in the stretch that has `first`.
    fn next_takes_in(&self, stretch: Stretch, first: Slot) -> Result<Vec<Take>> {
        let mut takes = Vec::new();
        for fixture in &self.plan.fixtures {
            if !self.go_together(stretch, first, fixture.slot) {
                break;
            }
            let Some(take) = self.take_for(fixture)? else {
                break;
            };
            takes.push(take);
        }
        Ok(takes)
    }

    fn go_together(&self, stretch: Stretch, one: Slot, other: Slot) -> bool {
        let is_for_third_place = |slot| {
            let series = self.plan.series_of(slot);
            series.is_some_and(|series| series.section == BracketSection::ThirdPlace)
        };
        match stretch {
            Stretch::Match => false,
            Stretch::Pairing => one.is_in_pairing_with(other),
            Stretch::Round => {
                one.round == other.round && is_for_third_place(one) == is_for_third_place(other)
            }
        }
    }
}
