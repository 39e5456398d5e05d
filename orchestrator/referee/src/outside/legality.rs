//! Which answers are legal. A game that does not list its actions is given a bot's own text, so a
//! failure that comes of that text makes the answer illegal, and does not void the match.

use mazearena_games::Action;
use mazearena_text::printable;
use serde_json::json;

use super::answer::{Legality, MAX_ACTION_BYTES, parse};
use super::fault::{GameError, GameFault};
use super::session::{GameSession, WhileWaiting};
use crate::log::outside_play::Prompt;

/// A seat, with its bot's text.
type Answer = (usize, String);

impl GameSession<'_> {
    /// Whether the seat of `prompt` may play `action`.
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
            Err(GameError::Game(_)) => self.judges_default(prompt, while_waiting).map(|()| false),
            answer => answer,
        };
        answer.map_err(|error| self.explain(error))
    }

    /// Those of one step's `answers` that the game calls legal, and can then play.
    pub(crate) fn legal_answers(
        &mut self,
        answers: Vec<Answer>,
        while_waiting: WhileWaiting<'_>,
    ) -> Result<Vec<Answer>, GameError> {
        let prompts = self.prompts().clone();
        let mut allowed = Vec::new();
        for (seat, text) in answers {
            if let Some(prompt) = prompts.iter().find(|prompt| prompt.seat == seat)
                && self.is_legal(prompt, &text, while_waiting)?
            {
                allowed.push((seat, text));
            }
        }
        let playable = self.playable(allowed, while_waiting);
        playable.map_err(|error| self.explain(error))
    }

    fn playable(
        &mut self,
        allowed: Vec<Answer>,
        while_waiting: WhileWaiting<'_>,
    ) -> Result<Vec<Answer>, GameError> {
        if allowed.is_empty() || self.fault_of(&allowed, while_waiting)?.is_none() {
            return Ok(allowed);
        }
        // A game that fails with its own actions too will void the match.
        if self.fault_of(&[], while_waiting)?.is_some() {
            return Ok(allowed);
        }
        let mut playable = Vec::new();
        for (seat, text) in allowed {
            let shown = printable(&text, 60);
            playable.push((seat, text));
            if let Some(fault) = self.fault_of(&playable, while_waiting)? {
                playable.pop();
                let fault = self.placed(fault);
                let name = &self.game().name;
                tracing::warn!(
                    "the game {name} allows `{shown}` for seat {seat} but can't play it, so it \
                     counts as illegal: {fault}"
                );
            }
        }
        Ok(playable)
    }

    /// What goes wrong if `answers` are played, with stand-ins for the other seats.
    fn fault_of(
        &mut self,
        answers: &[Answer],
        while_waiting: WhileWaiting<'_>,
    ) -> Result<Option<GameFault>, GameError> {
        let mut actions: Vec<Option<Action>> = vec![None; self.seats];
        for prompt in self.prompts().iter() {
            actions[prompt.seat] = Some(self.stand_in(prompt));
        }
        for (seat, text) in answers {
            actions[*seat] = Some(text.clone().into());
        }
        self.play_ahead(actions, while_waiting)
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

    /// A game that can't even judge its own default action is broken, and no bot is to blame.
    fn judges_default(
        &mut self,
        prompt: &Prompt,
        while_waiting: WhileWaiting<'_>,
    ) -> Result<(), GameError> {
        self.recover(while_waiting)?;
        self.ask_if_legal(prompt.seat, &self.stand_in(prompt), &mut || {})?;
        Ok(())
    }
}
