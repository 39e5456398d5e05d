//! A show's clock, and its way from one phase to the next.

use std::ops::RangeInclusive;
use std::time::Duration;

use mazearena_league::show::{MatchStanding, NextInShow, ShowMatch, ShowProgress, Stretch};
use mazearena_league::store::{IdentifiedRequest, MatchId, Store};
use mazearena_league::{Error, Result};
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
    shown: ShowMatch,
    recording: Recording,
    /// Whether its result is public.
    is_revealed: bool,
}

/// How far an event's record goes. While it stays the same, nothing can have overtaken the screen.
#[derive(Clone, Copy, PartialEq)]
struct EventMark {
    history: i64,
    cycle: u32,
}

/// One event's show.
pub struct Show {
    /// Its `pace` and `count` are not kept up: [`Show::state`] works them out.
    state: ShowState,
    /// Time into the phase, as it would be at normal speed.
    phase_seconds: f64,
    on_screen: Option<MatchOnScreen>,
    /// What the screen has been brought into line with.
    followed: Option<EventMark>,
}

impl Show {
    pub fn new(event: &str) -> Show {
        Show {
            state: ShowState::new(event),
            phase_seconds: 0.0,
            on_screen: None,
            followed: None,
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

    /// The recording of the match `id`, if it is on the screen.
    pub fn recording_of(&mut self, id: &MatchId) -> Option<&mut Recording> {
        match &mut self.on_screen {
            Some(on_screen) if on_screen.shown.id == *id => Some(&mut on_screen.recording),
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
        self.follow_rulings(store)?;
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

    /// Carries out one of the organiser's commands. A `request` that is repeated acts only once.
    pub fn apply(
        &mut self,
        store: &Store,
        command: ShowCommand,
        request: Option<&IdentifiedRequest>,
    ) -> Result<()> {
        store.once(request, || {
            self.follow_rulings(store)?;
            self.carry_out(store, command)?;
            Ok(String::new())
        })?;
        Ok(())
    }

    fn carry_out(&mut self, store: &Store, command: ShowCommand) -> Result<()> {
        match command {
            ShowCommand::Start => self.state.running = true,
            ShowCommand::Pause => self.pause(),
            ShowCommand::Skip => self.next_phase(store)?,
            ShowCommand::SkipSeries => self.skip_matches(store, Stretch::Pairing)?,
            ShowCommand::SkipRound => self.skip_matches(store, Stretch::Round)?,
            ShowCommand::Rewind => {
                store.conceal(&self.state.event)?;
                *self = Show::new(&self.state.event);
                self.follow_rulings(store)?;
            }
            ShowCommand::Speed { speed } => self.set_speed(speed)?,
        }
        Ok(())
    }

    /// Brings the screen into line with any ruling or new cycle, whether or not the show is paused.
    pub fn follow_rulings(&mut self, store: &Store) -> Result<()> {
        let mark = EventMark {
            history: store.history_mark(&self.state.event)?,
            cycle: store.last_cycle(&self.state.event)?,
        };
        if self.followed == Some(mark) {
            return Ok(());
        }
        self.with_progress(store, |show, progress| {
            if show.on_screen.is_some() {
                show.reconsider_match(store, progress)
            } else {
                show.reconsider_interval(progress)
            }
        })?;
        self.followed = Some(mark);
        Ok(())
    }

    /// Does `work` as one transaction, if the event has started. It then notes what comes next.
    fn with_progress(
        &mut self,
        store: &Store,
        work: impl FnOnce(&mut Show, &mut ShowProgress<'_>) -> Result<()>,
    ) -> Result<()> {
        store.write(|| {
            let Some(mut progress) = ShowProgress::of(store, &self.state.event)? else {
                return Ok(());
            };
            work(self, &mut progress)?;
            let shown = self.on_screen.as_ref().map(|on_screen| &on_screen.shown);
            if let Some(pairing) = shown.and_then(|shown| progress.pairing(shown)) {
                self.state.bout = Some(pairing);
            }
            self.state.next = progress.upcoming(shown);
            self.state.begun = progress.has_begun()?;
            Ok(())
        })
    }

    /// Tells the room if the match on the screen has stopped counting, or counts again.
    fn reconsider_match(&mut self, store: &Store, progress: &mut ShowProgress<'_>) -> Result<()> {
        let Some(on_screen) = &self.on_screen else {
            return Ok(());
        };
        let is_revealed = on_screen.is_revealed;
        let counts = progress.standing(&on_screen.shown)? == MatchStanding::Counts;
        match (counts, self.state.void) {
            (true, false) => Ok(()),
            // It was called off, and is to be shown after all.
            (true, true) if !is_revealed => {
                self.clear_screen();
                self.enter(ShowPhase::Table);
                Ok(())
            }
            _ => self.show_result(store, progress, Stretch::Match),
        }
    }

    /// Between matches, a ruling can take the podium down, or release the round that is awaited.
    fn reconsider_interval(&mut self, progress: &ShowProgress<'_>) -> Result<()> {
        let is_restart = self.followed.is_none();
        let phase = match (self.state.phase, progress.next()?) {
            (ShowPhase::Winner, NextInShow::End) => return Ok(()),
            (ShowPhase::Winner, _) => ShowPhase::Table,
            (_, NextInShow::End) if is_restart && progress.has_begun()? => ShowPhase::Winner,
            (ShowPhase::Held, cue) if cue != NextInShow::Wait { is_held: true } => {
                ShowPhase::Waiting
            }
            _ => return Ok(()),
        };
        self.enter(phase);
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
        recording.pace().max(pace_to_fit)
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
            ShowPhase::Playing => self.with_progress(store, |show, progress| {
                show.show_result(store, progress, Stretch::Match)
            }),
            ShowPhase::Waiting
            | ShowPhase::Held
            | ShowPhase::Result
            | ShowPhase::Table
            | ShowPhase::Winner => self.with_progress(store, |show, progress| {
                let cue = progress.next()?;
                if !show.is_table_due(&cue) {
                    return show.follow_cue(store, progress, cue);
                }
                show.clear_screen();
                show.enter(ShowPhase::Table);
                Ok(())
            }),
        }
    }

    /// Whether the pairing on the screen is over or broken off, and the event is not.
    fn is_table_due(&self, cue: &NextInShow) -> bool {
        let Some(on_screen) = &self.on_screen else {
            return false;
        };
        match cue {
            NextInShow::End => false,
            NextInShow::Wait { .. } => true,
            NextInShow::Match(next) => {
                let last = &on_screen.shown.id;
                let is_same_pairing =
                    next.id.cycle == last.cycle && next.id.slot.is_in_pairing_with(last.slot);
                !(on_screen.is_revealed && is_same_pairing)
            }
        }
    }

    /// Clears the screen, and goes on to what the event has next.
    fn follow_cue(
        &mut self,
        store: &Store,
        progress: &mut ShowProgress<'_>,
        cue: NextInShow,
    ) -> Result<()> {
        self.clear_screen();
        match cue {
            NextInShow::End => self.enter(ShowPhase::Winner),
            NextInShow::Wait { is_held: true } => self.enter(ShowPhase::Held),
            NextInShow::Wait { is_held: false } => self.enter(ShowPhase::Waiting),
            NextInShow::Match(next) => {
                self.put_on_screen(store, next)?;
                self.enter(ShowPhase::Countdown);
                // A match that is void already is not played out.
                self.reconsider_match(store, progress)?;
            }
        }
        Ok(())
    }

    fn clear_screen(&mut self) {
        self.on_screen = None;
        self.state = ShowState {
            running: self.state.running,
            speed: self.state.speed,
            ..ShowState::new(&self.state.event)
        };
    }

    fn put_on_screen(&mut self, store: &Store, shown: ShowMatch) -> Result<()> {
        let recording = Recording::read(shown.reader(store)?)?;
        self.state.match_id = Some(shown.id.to_string());
        self.on_screen = Some(MatchOnScreen {
            shown,
            recording,
            is_revealed: false,
        });
        Ok(())
    }

    /// Reveals the result of the match on the screen, and those of the rest of its `stretch`. The
    /// last of them is left on the screen. If the match has been called off, it says so instead.
    fn show_result(
        &mut self,
        store: &Store,
        progress: &mut ShowProgress<'_>,
        stretch: Stretch,
    ) -> Result<()> {
        let Some(on_screen) = &self.on_screen else {
            return Ok(());
        };
        let mut standing = progress.standing(&on_screen.shown)?;
        if !matches!(standing, MatchStanding::CalledOff(_)) {
            let last = progress.reveal(&on_screen.shown, stretch)?;
            standing = progress.standing(&last)?;
            if last != on_screen.shown {
                self.put_on_screen(store, last)?;
            }
        }
        self.announce(standing);
        Ok(())
    }

    fn announce(&mut self, standing: MatchStanding) {
        let Some(on_screen) = &mut self.on_screen else {
            return;
        };
        if !matches!(standing, MatchStanding::CalledOff(_)) {
            on_screen.is_revealed = true;
            self.state.step = on_screen.recording.steps();
        }
        self.state.void = standing != MatchStanding::Counts;
        self.state.verdict = Some(match standing {
            MatchStanding::Counts => summary::verdict(&on_screen.recording.result()),
            MatchStanding::Void(words) | MatchStanding::CalledOff(words) => words,
        });
        self.enter(ShowPhase::Result);
    }

    /// Skips the match that is under way, or else the next one, with the rest of its stretch.
    fn skip_matches(&mut self, store: &Store, stretch: Stretch) -> Result<()> {
        self.with_progress(store, |show, progress| {
            if !matches!(show.state.phase, ShowPhase::Countdown | ShowPhase::Playing) {
                let cue = progress.next()?;
                show.follow_cue(store, progress, cue)?;
            }
            show.show_result(store, progress, stretch)
        })
    }
}
