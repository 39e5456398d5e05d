//! One match of an outside game in which every seat acts at random. No bot is started.

use mazearena_games::random::Random;
use mazearena_games::{Action, Score};
use mazearena_referee::log::{GameFrame, Prompt};
use mazearena_referee::outside::{FaultCode, GameError, GameFault, GameSession};
use mazearena_text::printable;

/// A match that has been played, and can be played again.
pub(super) struct RandomMatch {
    pub seats: usize,
    pub seed: u64,
    /// Those of step 1 first. Each is by seat.
    pub actions: Vec<Vec<Option<Action>>>,
    /// That of step 0 first.
    pub frames: Vec<GameFrame>,
}

impl RandomMatch {
    /// Plays `session`, which has this many `seats` and this `seed`, for at most `steps`.
    pub fn play(
        session: &mut GameSession<'_>,
        seats: usize,
        seed: u64,
        steps: u64,
    ) -> Result<RandomMatch, GameError> {
        let mut random = Random::new(seed, "game check");
        let mut played = RandomMatch {
            seats,
            seed,
            actions: Vec::new(),
            frames: vec![session.start()?],
        };
        while !played.has_ended() && (played.actions.len() as u64) < steps {
            let mut actions = vec![None; seats];
            for prompt in session.prompts().clone().iter() {
                actions[prompt.seat] = Some(choose(session, prompt, &mut random)?);
            }
            played.frames.push(session.play(&actions, &mut || {})?);
            played.actions.push(actions);
        }
        Ok(played)
    }

    /// Plays `step` of this match again in `session`, which has played those before it.
    pub fn replay_step(
        &self,
        session: &mut GameSession<'_>,
        step: usize,
    ) -> Result<GameFrame, GameError> {
        match step {
            0 => session.start(),
            _ => session.play(&self.actions[step - 1], &mut || {}),
        }
    }

    fn last_frame(&self) -> &GameFrame {
        &self.frames[self.actions.len()]
    }

    /// Whether the game ended it, and not the `steps` rule.
    pub fn has_ended(&self) -> bool {
        self.last_frame().to_move.is_empty()
    }

    pub fn scores(&self) -> &[Score] {
        &self.last_frame().scores
    }
}

/// Any listed action, or else the default one.
fn choose(
    session: &mut GameSession<'_>,
    prompt: &Prompt,
    random: &mut Random,
) -> Result<Action, GameError> {
    if let Some(legal) = &prompt.choices.actions {
        return Ok(legal[random.below(legal.len())].clone().into());
    }
    let action = session.stand_in(prompt);
    if !session.is_legal(prompt, &action, &mut || {})? {
        let problem = format!(
            "seat {} has no legal action that is known: `is_legal` refuses its default one, `{}`",
            prompt.seat,
            printable(&action, 60)
        );
        let fault = GameFault::new(FaultCode::NoAction, problem).in_method("default_action");
        return Err(session.placed(fault).into());
    }
    Ok(action)
}
