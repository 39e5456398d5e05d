//! Starting a cycle.

use jiff::Timestamp;
use mazearena_games::Game;
use mazearena_kit::check::Checker;
use mazearena_referee::bot::Entrant;
use mazearena_referee::rules::Rules;
use mazearena_sandbox::Work;
use mazearena_text::{BadInput, count};

use super::data_folder::Arena;
use super::seeding;
use crate::entrants::current_entrants;
use crate::error::Result;
use crate::event::Event;
use crate::hand_in::Purpose;
use crate::history::HistoryAction;
use crate::lineup::{BotVersion, bot_for};
use crate::schedule::{DueFirings, Schedule};
use crate::store::Store;
use crate::submissions::{Submissions, submissions};

impl Arena {
    /// A snapshot of the bot that would play for `team` if a cycle began now, with the team's
    /// settings, and which version that is.
    pub fn current_bot(&self, event: &Event, team: &str) -> Result<Option<(Entrant, BotVersion)>> {
        let found =
            self.with_store(|store| bot_for(Purpose::Play, store, event, team, &self.snapshots))?;
        let Some((bot, version)) = found else {
            return Ok(None);
        };
        Ok(Some((self.prepare(event, &[bot])?.remove(0), version)))
    }

    /// A snapshot of what each team has handed in to be graded. The bots are not yet prepared.
    pub fn submissions(&self, event: &Event) -> Result<Submissions> {
        self.with_store(|store| submissions(store, event, &self.snapshots))
    }

    /// `bots`, each with the way to run it found by trial if it has no `bot.toml`.
    pub fn prepare(&self, event: &Event, bots: &[Entrant]) -> Result<Vec<Entrant>> {
        let (game, rules) = event.terms.rules()?;
        self.prepared
            .prepare(bots, event, &self.checker(event, game, &rules))
    }

    /// What tries bots for `event`, whose `game` and `rules` these are.
    pub fn checker<'a>(
        &'a self,
        event: &Event,
        game: &'static dyn Game,
        rules: &'a Rules,
    ) -> Checker<'a> {
        Checker {
            host: &self.host,
            cancellation: &self.cancellation,
            snapshots: &self.snapshots,
            game,
            rules,
            is_solo: event.terms.format.kind.is_solo(),
        }
    }

    /// Starts the event's next cycle with snapshots of its bots, for the firings in `due` or else
    /// on request. Returns its number, or `None` if too few teams are there to play.
    pub fn begin_cycle(
        &self,
        store: &Store,
        event: &Event,
        due: Option<DueFirings>,
    ) -> Result<Option<u32>> {
        let lease = self
            .host
            .descriptors()
            .lease(Work::Files, &self.cancellation)?;
        let mut entrants = current_entrants(store, event, &self.snapshots)?;
        seeding::sort(&mut entrants, store, event)?;
        drop(lease);
        let entrants = self.prepare(event, &entrants)?;
        // Teams may have joined since the file was checked.
        let size_check = event.terms.format.check_size(entrants.len());
        size_check.map_err(|cause| BadInput::at(&event.path, cause))?;
        self.snapshots.forget_failed_builds();
        store.write(|| {
            if let (Some(due), Some(schedule)) = (due, &event.schedule) {
                mark_handled(store, event, schedule, due)?;
            }
            if entrants.len() < event.terms.format.seats() {
                let teams = count(entrants.len(), "team");
                let reason = match event.terms.format.seats() {
                    ..=2 => format!("skipped a cycle, since there is only {teams} to play it"),
                    seats => format!("skipped a cycle, since {teams} can't fill {seats} seats"),
                };
                record_skip(store, event, &reason)?;
                return Ok(None);
            }
            let fired = due.map_or_else(Timestamp::now, |due| due.last);
            let number = store.add_cycle(event, fired, &entrants)?;
            Ok(Some(number))
        })
    }
}

fn mark_handled(store: &Store, event: &Event, schedule: &Schedule, due: DueFirings) -> Result<()> {
    store.set_handled_until(&event.id, due.last)?;
    if due.skipped > 0 {
        let skipped = count(due.skipped, "firing");
        let first = schedule.show(due.first);
        let last = schedule.show(due.last);
        let reason = format!("skipped {skipped} from {first} on, and caught up once for {last}");
        record_skip(store, event, &reason)?;
    }
    Ok(())
}

fn record_skip(store: &Store, event: &Event, reason: &str) -> Result<()> {
    tracing::warn!(event = event.id, "{reason}");
    store.add_to_history(&event.id, &HistoryAction::Skipped, reason)
}
