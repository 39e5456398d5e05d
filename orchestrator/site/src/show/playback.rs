//! A show's clock, and its way from one phase to the next.

use std::ops::RangeInclusive;
use std::time::Duration;

use mazearena_league::format::Slot;
use mazearena_league::show::NextInShow;
use mazearena_league::store::{MatchId, Store};
use mazearena_league::{Error, Result, show};
use mazearena_replay::{FRAME_BATCH, Frame, Recording, summary};
use mazearena_text::BadInput;

use super::state::{ShowCommand, ShowPhase, ShowState};

// How long each part lasts at normal speed.
const COUNTDOWN_SECONDS: f64 = 3.0;
const LAST_STEP_SECONDS: f64 = 1.0;
const RESULT_SECONDS: f64 = 4.0;
const TABLE_SECONDS: f64 = 6.0;
/// A longer match is sped up to fit.
const MAX_MATCH_SECONDS: f64 = 120.0;

const SPEEDS: RangeInclusive<f64> = 0.25..=16.0;

struct MatchOnScreen {
    id: MatchId,
    recording: Recording,
}

/// One event's show. Every `store` that it is given must be the projector's view of the store.
pub struct Show {
    /// Its `pace` and `count` are not kept up: [`Show::state`] works them out.
    state: ShowState,
    /// Time into the phase, as it would be at normal speed.
    phase_seconds: f64,
    on_screen: Option<MatchOnScreen>,
}

impl Show {
    pub fn new(event: &str) -> Show {
        Show {
            state: ShowState::new(event),
            phase_seconds: 0.0,
            on_screen: None,
        }
    }

    pub fn state(&self) -> ShowState {
        let mut state = self.state.clone();
        state.pace = self.normal_pace() * state.speed;
        if state.phase == ShowPhase::Countdown {
            let seconds_left = COUNTDOWN_SECONDS - self.phase_seconds;
            state.count = Some(seconds_left.ceil() as u64);
        }
        state
    }

    /// The latest step shown of the match on the screen.
    pub fn step(&self) -> u64 {
        self.state.step
    }

    /// The recording of the match `id`, if it is on the screen.
    pub fn recording_of(&mut self, id: &MatchId) -> Option<&mut Recording> {
        match &mut self.on_screen {
            Some(on_screen) if on_screen.id == *id => Some(&mut on_screen.recording),
            _ => None,
        }
    }

    /// The latest frames shown, from step `first` on.
    pub fn frames(&mut self, first: u64) -> Vec<Frame> {
        let Some(on_screen) = &mut self.on_screen else {
            return Vec::new();
        };
        let last = self.state.step;
        let earliest = last.saturating_sub(FRAME_BATCH - 1);
        on_screen
            .recording
            .frames(first.clamp(earliest, last), last)
    }

    /// Lets time pass.
    pub fn advance(&mut self, store: &Store, elapsed: Duration) -> Result<()> {
        if !self.state.running {
            return Ok(());
        }
        self.phase_seconds += elapsed.as_secs_f64() * self.state.speed;
        if self.state.phase == ShowPhase::Playing {
            let step = (self.phase_seconds * self.normal_pace()) as u64;
            self.state.step = step.min(self.match_steps());
        }
        if self.phase_seconds >= self.phase_length() {
            self.next_phase(store)?;
        }
        Ok(())
    }

    pub fn pause(&mut self) {
        self.state.running = false;
    }

    /// Carries out one of the organiser's commands.
    pub fn apply(&mut self, store: &Store, command: ShowCommand) -> Result<()> {
        match command {
            ShowCommand::Start => self.state.running = true,
            ShowCommand::Pause => self.pause(),
            ShowCommand::Skip => self.next_phase(store)?,
            ShowCommand::SkipSeries => self.skip_matches(store, is_same_pairing)?,
            ShowCommand::SkipRound => self.skip_matches(store, is_same_round)?,
            ShowCommand::Rewind => {
                store.conceal(&self.state.event)?;
                *self = Show::new(&self.state.event);
            }
            ShowCommand::Speed { speed } => self.set_speed(speed)?,
        }
        Ok(())
    }

    fn set_speed(&mut self, speed: f64) -> Result<()> {
        if !SPEEDS.contains(&speed) {
            let message = "`speed` must be from 0.25 to 16";
            return Err(Error::Organiser(BadInput(message.into())));
        }
        self.state.speed = speed;
        Ok(())
    }

    /// Steps a second, at normal speed.
    fn normal_pace(&self) -> f64 {
        let Some(MatchOnScreen { recording, .. }) = &self.on_screen else {
            return 0.0;
        };
        let pace_to_fit = recording.steps() as f64 / MAX_MATCH_SECONDS;
        recording.board().pace().max(pace_to_fit)
    }

    fn match_steps(&self) -> u64 {
        match &self.on_screen {
            Some(on_screen) => on_screen.recording.steps(),
            None => 0,
        }
    }

    /// The value of `phase_seconds` at which the phase ends.
    fn phase_length(&self) -> f64 {
        match self.state.phase {
            ShowPhase::Waiting | ShowPhase::Held => 0.0,
            ShowPhase::Countdown => COUNTDOWN_SECONDS,
            ShowPhase::Playing => {
                // The last step stays for its full time, however fast the show goes.
                let last_step = LAST_STEP_SECONDS * self.state.speed.max(1.0);
                self.match_steps() as f64 / self.normal_pace() + last_step
            }
            ShowPhase::Result => RESULT_SECONDS,
            // Even the winner's phase ends, since a ruling or a new cycle may bring more to show.
            ShowPhase::Table | ShowPhase::Winner => TABLE_SECONDS,
        }
    }

    fn enter(&mut self, phase: ShowPhase) {
        self.state.phase = phase;
        self.phase_seconds = 0.0;
    }

    fn next_phase(&mut self, store: &Store) -> Result<()> {
        match self.state.phase {
            ShowPhase::Countdown => {
                self.enter(ShowPhase::Playing);
                Ok(())
            }
            ShowPhase::Playing => self.reveal_results(store, |_| false),
            ShowPhase::Waiting
            | ShowPhase::Held
            | ShowPhase::Result
            | ShowPhase::Table
            | ShowPhase::Winner => self.follow_next_cue(store),
        }
    }

    /// Clears the screen, and goes on to whatever the event has next.
    fn follow_next_cue(&mut self, store: &Store) -> Result<()> {
        let cue = show::next(store, &self.state.event)?;
        let has_pairing_ended =
            self.state.phase == ShowPhase::Result && !self.continues_pairing(&cue);
        self.clear_screen();
        match cue {
            NextInShow::End => self.enter(ShowPhase::Winner),
            _ if has_pairing_ended => self.enter(ShowPhase::Table),
            NextInShow::Wait { is_held: true } => self.enter(ShowPhase::Held),
            NextInShow::Wait { is_held: false } => self.enter(ShowPhase::Waiting),
            NextInShow::Match(id) => {
                self.put_on_screen(store, id)?;
                self.enter(ShowPhase::Countdown);
            }
        }
        Ok(())
    }

    /// Whether `cue` is another match of the pairing on the screen.
    fn continues_pairing(&self, cue: &NextInShow) -> bool {
        let NextInShow::Match(next) = cue else {
            return false;
        };
        let Some(MatchOnScreen { id, .. }) = &self.on_screen else {
            return false;
        };
        next.cycle == id.cycle && is_same_pairing(next.slot, id.slot)
    }

    fn clear_screen(&mut self) {
        self.on_screen = None;
        self.state = ShowState {
            running: self.state.running,
            speed: self.state.speed,
            ..ShowState::new(&self.state.event)
        };
    }

    fn put_on_screen(&mut self, store: &Store, id: MatchId) -> Result<()> {
        // The projector's view does not have the match until its result is revealed.
        let stored = store.open_for_organiser()?.stored_match(&id)?;
        let recording = Recording::read(stored.reader()?)?;
        self.state.match_id = Some(id.to_string());
        self.state.bout = show::shown_pairing(store, &id)?;
        self.on_screen = Some(MatchOnScreen { id, recording });
        Ok(())
    }

    /// Reveals the result of the match on the screen, and of those after it for as long as
    /// `also_reveal` holds. The last of them is left on the screen.
    fn reveal_results(&mut self, store: &Store, also_reveal: impl Fn(Slot) -> bool) -> Result<()> {
        let Some(on_screen) = &self.on_screen else {
            return Ok(());
        };
        let last_revealed = show::reveal_while(store, &on_screen.id, also_reveal)?;
        self.put_on_screen(store, last_revealed)?;
        if let Some(MatchOnScreen { recording, .. }) = &self.on_screen {
            self.state.step = recording.steps();
            self.state.verdict = Some(summary::verdict(&recording.result()));
        }
        self.enter(ShowPhase::Result);
        Ok(())
    }

    /// Skips the match on the screen, and those after it that go with it.
    fn skip_matches(&mut self, store: &Store, go_together: fn(Slot, Slot) -> bool) -> Result<()> {
        // From a result or a table, it is the next match that is skipped. That is at most two
        // phases away.
        for _ in 0..2 {
            if !matches!(self.state.phase, ShowPhase::Countdown | ShowPhase::Playing) {
                self.next_phase(store)?;
            }
        }
        let Some(on_screen) = &self.on_screen else {
            return Ok(());
        };
        let first = on_screen.id.slot;
        self.reveal_results(store, |slot| go_together(first, slot))
    }
}

fn is_same_round(one: Slot, other: Slot) -> bool {
    one.round == other.round
}

fn is_same_pairing(one: Slot, other: Slot) -> bool {
    is_same_round(one, other) && one.pairing == other.pairing
}
