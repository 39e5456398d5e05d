//! One match, as an outside game's program plays it.

use std::sync::Arc;

use mazearena_games::json::Append;
use mazearena_games::picture::{PictureChange, PictureEncoder};
use mazearena_games::random::Random;
use mazearena_games::rules::Table;
use mazearena_games::{Action, GameFacts};
use mazearena_text::{count, printable};
use serde_json::json;

use super::answer::{Legality, MAX_ACTION_BYTES, State, parse};
use super::fault::{FaultCode, GameError, GameFault};
use super::process::GameProcess;
use crate::log::outside_play::{Prompt, digest_of_prompts};
use crate::log::record::GameFrame;

/// A match whose pictures have changed by this much JSON keeps its last one. How long a match lasts
/// is up to its bots, so this is no fault of the game's.
const MAX_PICTURE_BYTES: usize = 64 << 20;
/// The most steps whose actions a message lists.
const MAX_LISTED_STEPS: usize = 2000;

/// What to do when the game keeps the referee waiting.
pub type WhileWaiting<'a> = &'a mut dyn FnMut();

/// The state of a match that a game's program holds.
pub struct GameSession<'h> {
    pub process: GameProcess<'h>,
    seats: usize,
    seed: u64,
    /// The game's own.
    rules: Table,
    /// The actions of each step so far, by seat.
    played: Vec<Vec<Option<Action>>>,
    prompts: Arc<[Prompt]>,
    pictures: PictureEncoder,
    picture_bytes: usize,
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
            prompts: Arc::default(),
            pictures: PictureEncoder::default(),
            picture_bytes: 0,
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
        self.pictures.blemish.as_deref()
    }

    /// Begins the match, and gives the frame of step 0.
    pub fn start(&mut self) -> Result<GameFrame, GameError> {
        self.process.matches_begun += 1;
        let frame = self.advance("start", &self.start_call(), &mut || {});
        frame.map_err(|error| self.explain(error))
    }

    /// Plays one step, with a legal action for each seat that is to move.
    pub fn play(
        &mut self,
        actions: &[Option<Action>],
        while_waiting: WhileWaiting<'_>,
    ) -> Result<GameFrame, GameError> {
        self.played.push(actions.to_vec());
        let frame = self.advance("play", &play_call(actions), while_waiting);
        frame.map_err(|error| self.explain(error))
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

    /// Whether the seat of `prompt` may play `action`. If the game can't survive the question, the
    /// action is illegal, since the text is a bot's.
    pub fn is_legal(
        &mut self,
        prompt: &Prompt,
        action: &str,
        while_waiting: WhileWaiting<'_>,
    ) -> Result<bool, GameError> {
        if let Some(legal) = &prompt.choices.actions {
            return Ok(legal.iter().any(|known| known == action));
        }
        if action.len() > MAX_ACTION_BYTES {
            return Ok(false);
        }
        let answer = match self.ask_if_legal(prompt.seat, action, while_waiting) {
            Err(GameError::Game(_)) => self.recover(prompt, while_waiting).map(|()| false),
            answer => answer,
        };
        answer.map_err(|error| self.explain(error))
    }

    fn ask_if_legal(
        &mut self,
        seat: usize,
        action: &str,
        while_waiting: WhileWaiting<'_>,
    ) -> Result<bool, GameError> {
        let call = json!({"call": "is_legal", "seat": seat, "action": action});
        let line = format!("{call}\n");
        let answer = self
            .process
            .call("is_legal", line.as_bytes(), while_waiting)?;
        Ok(parse::<Legality>("is_legal", &answer)?.legal)
    }

    /// Brings a fresh process to where the match is. A game that can't even judge its own default
    /// action is broken, and no bot is to blame.
    fn recover(
        &mut self,
        prompt: &Prompt,
        while_waiting: WhileWaiting<'_>,
    ) -> Result<(), GameError> {
        while_waiting();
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
        self.ask_if_legal(prompt.seat, &self.stand_in(prompt), &mut || {})?;
        Ok(())
    }

    fn start_call(&self) -> Vec<u8> {
        let call =
            json!({"call": "start", "seats": self.seats, "rules": self.rules, "seed": self.seed});
        format!("{call}\n").into_bytes()
    }

    fn advance(
        &mut self,
        call: &str,
        line: &[u8],
        while_waiting: WhileWaiting<'_>,
    ) -> Result<GameFrame, GameError> {
        let answer = self.process.call(call, line, while_waiting)?;
        let state: State = parse(call, &answer)?;
        self.prompts = state.prompts(self.game(), self.seats)?.into();
        Ok(GameFrame {
            to_move: self.prompts.iter().map(|prompt| prompt.seat).collect(),
            scores: state.scores(self.seats)?,
            shown: format!("{:016x}", digest_of_prompts(&self.prompts).0),
            picture: self.encode_picture(&state)?,
        })
    }

    fn encode_picture(&mut self, state: &State<'_>) -> Result<Option<PictureChange>, GameFault> {
        if self.picture_bytes > MAX_PICTURE_BYTES {
            return Ok(None);
        }
        let change = self.pictures.encode(state.scene, self.seats);
        let change = change.map_err(|cause| {
            let problem = format!("its scene can't be drawn: {cause}");
            GameFault::new(FaultCode::BadScene, problem).in_method("draw")
        })?;
        self.picture_bytes += Vec::new().value(&change).len();
        Ok(change)
    }

    fn explain(&self, error: GameError) -> GameError {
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
