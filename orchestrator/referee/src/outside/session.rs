//! One match, as an outside game's program plays it.

use std::sync::Arc;

use mazearena_games::json::Append;
use mazearena_games::random::Random;
use mazearena_games::rules::Table;
use mazearena_games::{Action, GameFacts};
use mazearena_text::{count, printable};
use serde_json::json;

use super::answer::{State, parse};
use super::fault::{FaultCode, GameError, GameFault};
use super::pictures::Pictures;
use super::process::GameProcess;
use crate::log::outside_play::{Prompt, digest_of_prompts};
use crate::log::record::GameFrame;

/// The most steps whose actions a message lists.
const MAX_LISTED_STEPS: usize = 2000;

/// What to do when the game keeps the referee waiting.
pub type WhileWaiting<'a> = &'a mut dyn FnMut();

/// A step that the process has played as a trial, and that the match has not.
struct PlayedAhead {
    actions: Vec<Option<Action>>,
    /// `None` if the game failed.
    answer: Option<String>,
}

/// The state of a match that a game's program holds.
pub struct GameSession<'h> {
    pub process: GameProcess<'h>,
    pub(super) seats: usize,
    seed: u64,
    /// The game's own.
    rules: Table,
    /// The actions of each step so far, by seat.
    played: Vec<Vec<Option<Action>>>,
    played_ahead: Option<PlayedAhead>,
    prompts: Arc<[Prompt]>,
    pictures: Pictures,
}

impl<'h> GameSession<'h> {
    /// A match that [`GameSession::start`] is to begin.
    pub fn new(process: GameProcess<'h>, seats: usize, seed: u64) -> GameSession<'h> {
        let program = &process.program;
        GameSession {
            rules: program.game.own_rules(&program.rules.table),
            process,
            seats,
            seed,
            played: Vec::new(),
            played_ahead: None,
            prompts: Arc::default(),
            pictures: Pictures::default(),
        }
    }

    pub fn game(&self) -> &GameFacts {
        &self.process.program.game
    }

    /// The start message's `setup`.
    pub(crate) fn setup(&self) -> String {
        json!({"seats": self.seats, "rules": self.rules}).to_string()
    }

    /// What each seat that is to move is shown. There are none once the game is over.
    pub fn prompts(&self) -> &Arc<[Prompt]> {
        &self.prompts
    }

    /// The first mistake in a scene that did not keep it from being drawn.
    pub fn blemish(&self) -> Option<&str> {
        self.pictures.blemish()
    }

    /// Begins the match, and gives the frame of step 0.
    pub fn start(&mut self) -> Result<GameFrame, GameError> {
        self.process.matches_begun += 1;
        let answer = self.process.call("start", &self.start_call(), &mut || {});
        let frame = answer.and_then(|answer| self.advance("start", &answer));
        frame.map_err(|error| self.explain(error))
    }

    /// Plays one step, with a legal action for each seat that is to move.
    pub fn play(
        &mut self,
        actions: &[Option<Action>],
        while_waiting: WhileWaiting<'_>,
    ) -> Result<GameFrame, GameError> {
        let answer = self.answer_to_play(actions, while_waiting);
        self.played.push(actions.to_vec());
        let frame = answer.and_then(|answer| self.advance("play", &answer));
        frame.map_err(|error| self.explain(error))
    }

    fn answer_to_play(
        &mut self,
        actions: &[Option<Action>],
        while_waiting: WhileWaiting<'_>,
    ) -> Result<String, GameError> {
        if let Some(ahead) = self.played_ahead.take() {
            match ahead.answer {
                Some(answer) if ahead.actions == actions => return Ok(answer),
                _ => self.recover(while_waiting)?,
            }
        }
        self.process
            .call("play", &play_call(actions), while_waiting)
    }

    /// Plays a step as a trial, and gives the fault that comes of it, if any. [`GameSession::play`]
    /// then costs nothing if it is given the same actions.
    pub(super) fn play_ahead(
        &mut self,
        actions: Vec<Option<Action>>,
        while_waiting: WhileWaiting<'_>,
    ) -> Result<Option<GameFault>, GameError> {
        if self.played_ahead.is_some() {
            self.recover(while_waiting)?;
        }
        let answer = self
            .process
            .call("play", &play_call(&actions), while_waiting);
        let (answer, fault) = match answer.and_then(|answer| self.checked(answer)) {
            Ok(answer) => (Some(answer), None),
            Err(GameError::Game(fault)) => (None, Some(*fault)),
            Err(host) => return Err(host),
        };
        self.played_ahead = Some(PlayedAhead { actions, answer });
        Ok(fault)
    }

    /// `answer`, if the match could advance to it.
    fn checked(&self, answer: String) -> Result<String, GameError> {
        let state: State = parse("play", &answer)?;
        state.prompts(self.game(), self.seats)?;
        state.scores(self.seats)?;
        self.pictures.clone().next(&state, self.seats)?;
        Ok(answer)
    }

    /// What is played for a seat that is late, has no legal answer or has forfeited.
    pub fn stand_in(&self, prompt: &Prompt) -> Action {
        if let Some(action) = &prompt.choices.default_action {
            return action.clone().into();
        }
        let legal = prompt.choices.actions.as_deref().unwrap_or_default();
        let mut random = Random::new(self.seed, "stand-ins");
        random.restart((self.played.len() * self.seats + prompt.seat) as u64);
        legal[random.below(legal.len())].clone().into()
    }

    /// Brings a fresh process to where the match is.
    pub(super) fn recover(&mut self, while_waiting: WhileWaiting<'_>) -> Result<(), GameError> {
        while_waiting();
        self.played_ahead = None;
        self.process.relaunch()?;
        let mut answer = self.process.call("start", &self.start_call(), &mut || {})?;
        for actions in &self.played {
            answer = self.process.call("play", &play_call(actions), &mut || {})?;
        }
        let state: State = parse("play", &answer)?;
        if *state.prompts(self.game(), self.seats)? != *self.prompts {
            let problem = "the same seed and actions led to another state; run `game check`";
            return Err(GameFault::new(FaultCode::NotRepeatable, problem).into());
        }
        Ok(())
    }

    fn start_call(&self) -> Vec<u8> {
        let call =
            json!({"call": "start", "seats": self.seats, "rules": self.rules, "seed": self.seed});
        format!("{call}\n").into_bytes()
    }

    fn advance(&mut self, call: &str, answer: &str) -> Result<GameFrame, GameError> {
        let state: State = parse(call, answer)?;
        self.prompts = state.prompts(self.game(), self.seats)?.into();
        Ok(GameFrame {
            to_move: self.prompts.iter().map(|prompt| prompt.seat).collect(),
            scores: state.scores(self.seats)?,
            shown: format!("{:016x}", digest_of_prompts(&self.prompts).0),
            picture: self.pictures.next(&state, self.seats)?,
        })
    }

    pub(super) fn explain(&self, error: GameError) -> GameError {
        match error {
            GameError::Game(fault) => self.placed(*fault).into(),
            host => host,
        }
    }

    /// `fault`, with its line and with all that is needed to bring it about again.
    pub fn placed(&self, mut fault: GameFault) -> GameFault {
        if let Some(method) = &fault.method {
            fault.place = self.process.place_of(method);
        }
        let seats = count(self.seats, "seat");
        fault.history = format!("It happens with seed {} and {seats}, ", self.seed);
        if self.played.is_empty() {
            fault.history += "before any action.";
            return fault;
        }
        fault.history += "after these actions, each with its seat:\n ";
        for actions in self.played.iter().take(MAX_LISTED_STEPS) {
            let by_seat = (0..).zip(actions).filter_map(|(seat, action)| {
                let action = json!(action.as_ref()?).to_string();
                Some(format!("{seat}: {}", printable(&action, usize::MAX)))
            });
            fault.history += &format!(" {{{}}}", by_seat.collect::<Vec<_>>().join(", "));
        }
        if self.played.len() > MAX_LISTED_STEPS {
            let more = count(self.played.len() - MAX_LISTED_STEPS, "step");
            fault.history += &format!(" and {more} more");
        }
        fault
    }
}

fn play_call(actions: &[Option<Action>]) -> Vec<u8> {
    let mut line = Vec::from(r#"{"call":"play","actions":{"#);
    for (seat, action) in actions.iter().enumerate() {
        let Some(action) = action else { continue };
        if !line.ends_with(b"{") {
            line.raw(",");
        }
        line.raw("\"").int(seat).raw("\":").value(action);
    }
    line.raw("}}\n");
    line
}
