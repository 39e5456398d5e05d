//! The answers that a game's program gives, and the limits on them.

use std::collections::BTreeMap;

use bytesize::ByteSize;
use mazearena_games::rules::Table;
use mazearena_games::{Choices, GameFacts, Score};
use mazearena_text::json_error::cause;
use mazearena_text::{count, printable};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::fault::{FaultCode, GameFault};
use crate::log::outside_play::Prompt;

const MAX_VIEW_BYTES: usize = 1 << 20;
const MAX_ACTIONS: usize = 100_000;
/// The most JSON in one seat's list of actions.
const MAX_ACTIONS_BYTES: usize = 1 << 20;
/// A longer answer from a bot is illegal, and the game is not shown it.
pub(super) const MAX_ACTION_BYTES: usize = 4096;
const MAX_SCORE: f64 = 1e15;

/// A line of a Python game that ran, with a digest of what it left.
pub type TraceEntry = (String, u32);

/// The fields that any answer may have.
#[derive(Deserialize)]
pub(super) struct Envelope {
    error: Option<String>,
    #[serde(default)]
    code: FaultCode,
    method: Option<String>,
    #[serde(default)]
    pub trace: Vec<TraceEntry>,
}

impl Envelope {
    /// The fault that the game owns up to, if any.
    pub fn fault(&self) -> Option<GameFault> {
        let error = self.error.as_ref()?;
        Some(match &self.method {
            Some(method) => GameFault::new(self.code, printable(error, 300)).in_method(method),
            None => GameFault::new(FaultCode::Crash, "it crashed").quoting(error),
        })
    }
}

/// The answer to `describe`.
#[derive(Deserialize)]
pub(super) struct Described {
    pub seats: Seats,
    #[serde(default)]
    pub rules: Table,
    pub steps: Option<u64>,
    #[serde(default)]
    pub hidden: bool,
    pub lists_actions: Option<bool>,
    #[serde(default)]
    pub about: String,
    /// Whether another `start` begins a fresh match.
    #[serde(default)]
    pub restarts: bool,
    /// The file and line of each method.
    #[serde(default)]
    pub places: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "`seats` must be a number, or [fewest, most]")]
pub(super) enum Seats {
    Exactly(usize),
    Between([usize; 2]),
}

/// The answer to `is_legal`.
#[derive(Deserialize)]
pub(super) struct Legality {
    pub legal: bool,
}

/// The answer to `start` and to `play`.
#[derive(Deserialize)]
pub(super) struct State<'a> {
    #[serde(borrow)]
    to_move: Vec<GivenPrompt<'a>>,
    scores: Vec<f64>,
    #[serde(borrow)]
    pub scene: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct GivenPrompt<'a> {
    seat: i64,
    #[serde(borrow)]
    view: &'a RawValue,
    #[serde(borrow)]
    actions: Option<&'a RawValue>,
    default_action: Option<Value>,
}

/// Reads the answer to the call named `call`.
pub(super) fn parse<'a, T: Deserialize<'a>>(call: &str, line: &'a str) -> Result<T, GameFault> {
    serde_json::from_str(line).map_err(|error| {
        let problem = if error.is_data() && line.starts_with('{') {
            format!("its answer to `{call}` is wrong: {}", cause(&error))
        } else {
            format!("it printed what is no answer to `{call}`; other output belongs on stderr")
        };
        GameFault::new(FaultCode::BadAnswer, problem).quoting(line)
    })
}

impl State<'_> {
    pub fn scores(&self, seats: usize) -> Result<Vec<Score>, GameFault> {
        let wrong = |problem| GameFault::new(FaultCode::BadScores, problem).in_method("scores");
        if self.scores.len() != seats {
            let given = count(self.scores.len(), "number");
            let seats = count(seats, "seat");
            return Err(wrong(format!("`scores` gave {given} for {seats}")));
        }
        if self.scores.iter().any(|score| score.abs() > MAX_SCORE) {
            return Err(wrong(format!("a score is past ±{MAX_SCORE:e}")));
        }
        Ok(self.scores.iter().copied().map(Score::new).collect())
    }

    /// What each seat that is to move is shown, in seat order.
    pub fn prompts(&self, game: &GameFacts, seats: usize) -> Result<Vec<Prompt>, GameFault> {
        let wrong = |problem| GameFault::new(FaultCode::BadSeats, problem).in_method("to_move");
        let mut prompts: Vec<Prompt> = Vec::new();
        for given in &self.to_move {
            let seat = given.seat as usize;
            if seat >= seats {
                let (seat, last) = (given.seat, seats - 1);
                return Err(wrong(format!(
                    "`to_move` gave seat {seat}, but the seats are 0 to {last}"
                )));
            }
            if prompts.iter().any(|prompt| prompt.seat == seat) {
                return Err(wrong(format!("`to_move` gave seat {seat} twice")));
            }
            prompts.push(Prompt {
                seat,
                view: given.view()?,
                choices: given.choices(game)?,
            });
        }
        prompts.sort_by_key(|prompt| prompt.seat);
        Ok(prompts)
    }
}

impl GivenPrompt<'_> {
    fn view(&self) -> Result<String, GameFault> {
        let view = self.view.get();
        if view.len() > MAX_VIEW_BYTES {
            let limit = ByteSize(MAX_VIEW_BYTES as u64);
            let problem = format!("seat {}'s view is over the limit of {limit}", self.seat);
            return Err(GameFault::new(FaultCode::BadView, problem).in_method("view"));
        }
        Ok(view.into())
    }

    fn choices(&self, game: &GameFacts) -> Result<Choices, GameFault> {
        let actions = game.lists_actions.then(|| self.actions()).transpose()?;
        let wrong = |what: &str| {
            let problem = format!("seat {}'s default action {what}", self.seat);
            GameFault::new(FaultCode::BadActions, problem).in_method("default_action")
        };
        let default_action = match (&self.default_action, &actions) {
            (None, Some(_)) => None,
            (Some(Value::String(action)), Some(legal)) if !legal.contains(action) => {
                let action = printable(action, 60);
                return Err(wrong(&format!("`{action}` is not among its actions")));
            }
            (Some(Value::String(action)), _) if action.len() <= MAX_ACTION_BYTES => {
                Some(action.clone())
            }
            _ => {
                let what = format!("must be a string of at most {MAX_ACTION_BYTES} bytes");
                return Err(wrong(&what));
            }
        };
        Ok(Choices {
            actions,
            default_action,
        })
    }

    fn actions(&self) -> Result<Vec<String>, GameFault> {
        let seat = self.seat;
        let fault = |code, problem| GameFault::new(code, problem).in_method("actions");
        let wrong = |what| fault(FaultCode::BadActions, format!("seat {seat}'s {what}"));
        let json = self.actions.map_or("[]", RawValue::get);
        if json.len() > MAX_ACTIONS_BYTES {
            let limit = ByteSize(MAX_ACTIONS_BYTES as u64);
            return Err(wrong(format!("actions are over the limit of {limit}")));
        }
        let actions: Vec<String> = serde_json::from_str(json).map_err(|_| {
            let given = printable(json, 60);
            wrong(format!("actions must be a list of strings, not {given}"))
        })?;
        if actions.is_empty() {
            let problem = format!("seat {seat} is to move, but has no legal action");
            return Err(fault(FaultCode::NoAction, problem));
        }
        if actions.len() > MAX_ACTIONS {
            return Err(wrong(format!(
                "actions are over the limit of {MAX_ACTIONS}; use `is_legal` in their place"
            )));
        }
        if actions.iter().any(|action| action.len() > MAX_ACTION_BYTES) {
            return Err(wrong(format!(
                "longest action is over the limit of {MAX_ACTION_BYTES} bytes"
            )));
        }
        Ok(actions)
    }
}
