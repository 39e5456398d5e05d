//! The show: an event's stored matches, brought before the room at a pace that it can follow. Play never waits for it.
//!
//! The daemon keeps the time, so every screen is at the same step, and no later step can be fetched.

use std::time::Duration;

use mazearena_league::format::Slot;
use mazearena_league::show::{Bout, Cue};
use mazearena_league::store::{MatchId, Store};
use mazearena_league::{Error, Result, show};
use mazearena_replay::{FRAME_BATCH, Frame, Recording, summary};
use mazearena_text::BadInput;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Seconds that each part lasts at normal speed.
const COUNTDOWN: f64 = 3.0;
const LAST_STEP: f64 = 1.0;
const RESULT: f64 = 4.0;
const TABLE: f64 = 6.0;
/// A long match is sped up to fit.
const LONGEST_MATCH: f64 = 120.0;

/// What the room is looking at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    /// The show has not begun, or its next match has not been played.
    Waiting,
    /// The next round waits for the organiser's release.
    Held,
    Countdown,
    Playing,
    Result,
    /// The bracket or the standings, between two pairings.
    Table,
    Winner,
}

/// What the organiser can ask of a show.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(tag = "action", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Direction {
    Start,
    Pause,
    /// To the end of what is on the screen.
    Skip,
    SkipSeries,
    SkipRound,
    /// Hides every result again, as after a rehearsal.
    Rewind,
    /// From 0.25 to 16 times the normal speed.
    Speed {
        speed: f64,
    },
}

/// A show at one moment.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Scene {
    pub event: String,
    pub phase: Phase,
    pub running: bool,
    pub speed: f64,
    /// The id of the match on the screen.
    #[serde(rename = "match")]
    pub match_id: Option<String>,
    pub bout: Option<Bout>,
    /// The latest step shown.
    pub step: u64,
    /// Steps a second.
    pub pace: f64,
    /// Whole seconds left of a countdown.
    pub count: Option<u64>,
    pub verdict: Option<String>,
}

pub struct Show {
    scene: Scene,
    /// Seconds into the phase, at normal speed.
    clock: f64,
    feature: Option<(MatchId, Recording)>,
}

impl Show {
    pub fn new(event: &str) -> Show {
        let scene = Scene {
            event: event.into(),
            phase: Phase::Waiting,
            running: false,
            speed: 1.0,
            match_id: None,
            bout: None,
            step: 0,
            pace: 0.0,
            count: None,
            verdict: None,
        };
        Show {
            scene,
            clock: 0.0,
            feature: None,
        }
    }

    pub fn scene(&self) -> Scene {
        let count =
            (self.scene.phase == Phase::Countdown).then(|| (COUNTDOWN - self.clock).ceil() as u64);
        Scene {
            count,
            pace: self.pace() * self.scene.speed,
            ..self.scene.clone()
        }
    }

    fn pace(&self) -> f64 {
        self.feature.as_ref().map_or(0.0, |(_, recording)| {
            recording
                .board()
                .pace()
                .max(recording.steps() as f64 / LONGEST_MATCH)
        })
    }

    /// The match on the screen, if it is `id`, with the latest step shown.
    pub fn showing(&mut self, id: &MatchId) -> Option<(&mut Recording, u64)> {
        self.feature
            .as_mut()
            .filter(|(own, _)| own == id)
            .map(|(_, recording)| (recording, self.scene.step))
    }

    /// The latest frames shown, from step `first` on.
    pub fn frames(&mut self, first: u64) -> Vec<Frame> {
        let last = self.scene.step;
        let first = first.clamp(last.saturating_sub(FRAME_BATCH - 1), last);
        self.feature
            .as_mut()
            .map(|(_, recording)| recording.frames(first, last))
            .unwrap_or_default()
    }

    /// Lets `time` pass. `room` reads for the room.
    pub fn advance(&mut self, room: &Store, time: Duration) -> Result<()> {
        if !self.scene.running {
            return Ok(());
        }
        self.clock += time.as_secs_f64() * self.scene.speed;
        let pace = self.pace();
        let steps = self
            .feature
            .as_ref()
            .map_or(0, |(_, recording)| recording.steps());
        let length = match self.scene.phase {
            Phase::Waiting | Phase::Held => 0.0,
            Phase::Countdown => COUNTDOWN,
            Phase::Playing => {
                self.scene.step = ((self.clock * pace) as u64).min(steps);
                steps as f64 / pace + LAST_STEP * self.scene.speed.max(1.0)
            }
            Phase::Result => RESULT,
            // A ruling or a new cycle may bring more to show.
            Phase::Table | Phase::Winner => TABLE,
        };
        if self.clock >= length {
            self.move_on(room)
        } else {
            Ok(())
        }
    }

    fn enter(&mut self, phase: Phase) {
        self.scene.phase = phase;
        self.clock = 0.0;
    }

    fn move_on(&mut self, room: &Store) -> Result<()> {
        match self.scene.phase {
            Phase::Countdown => self.enter(Phase::Playing),
            Phase::Playing => return self.conclude(room, |_| false),
            phase => {
                let cue = show::next(room, &self.scene.event)?;
                let before = self.feature.take();
                let pairing = |id: &MatchId| (id.cycle, id.slot.round, id.slot.pairing);
                let goes_on = matches!((&cue, &before), (Cue::Match(next), Some((last, _))) if pairing(next) == pairing(last));
                self.scene = Scene {
                    running: self.scene.running,
                    speed: self.scene.speed,
                    ..Show::new(&self.scene.event).scene
                };
                match cue {
                    Cue::End => self.enter(Phase::Winner),
                    _ if phase == Phase::Result && !goes_on => self.enter(Phase::Table),
                    Cue::Wait { is_held } => {
                        self.enter(if is_held { Phase::Held } else { Phase::Waiting })
                    }
                    Cue::Match(id) => self.load(room, id).map(|()| self.enter(Phase::Countdown))?,
                }
            }
        }
        Ok(())
    }

    fn load(&mut self, room: &Store, id: MatchId) -> Result<()> {
        let recording = Recording::read(room.backstage()?.stored(&id)?.reader()?)?;
        self.scene.match_id = Some(id.to_string());
        self.scene.bout = show::bout(room, &id)?;
        self.feature = Some((id, recording));
        Ok(())
    }

    /// Reveals the match on the screen, and those after it for as long as `goes_on` holds.
    fn conclude(&mut self, room: &Store, goes_on: impl Fn(Slot) -> bool) -> Result<()> {
        let Some((id, _)) = &self.feature else {
            return Ok(());
        };
        self.load(room, show::reveal_while(room, id, goes_on)?)?;
        if let Some((_, recording)) = &self.feature {
            self.scene.step = recording.steps();
            self.scene.verdict = Some(summary::verdict(&recording.result()));
        }
        self.enter(Phase::Result);
        Ok(())
    }

    pub fn direct(&mut self, room: &Store, direction: Direction) -> Result<()> {
        match direction {
            Direction::Start | Direction::Pause => {
                self.scene.running = matches!(direction, Direction::Start)
            }
            Direction::Skip => self.move_on(room)?,
            Direction::SkipSeries | Direction::SkipRound => {
                // From a result or a table, it is the next match's series that is skipped.
                for _ in 0..2 {
                    if !matches!(self.scene.phase, Phase::Countdown | Phase::Playing) {
                        self.move_on(room)?;
                    }
                }
                if let Some(own) = self.feature.as_ref().map(|(id, _)| id.slot) {
                    let is_round = matches!(direction, Direction::SkipRound);
                    self.conclude(room, |slot| {
                        slot.round == own.round && (is_round || slot.pairing == own.pairing)
                    })?;
                }
            }
            Direction::Rewind => {
                room.conceal(&self.scene.event)?;
                *self = Show::new(&self.scene.event);
            }
            Direction::Speed { speed } if (0.25..=16.0).contains(&speed) => {
                self.scene.speed = speed
            }
            Direction::Speed { .. } => {
                return Err(Error::Organiser(BadInput(
                    "`speed` must be from 0.25 to 16".into(),
                )));
            }
        }
        Ok(())
    }
}
