//! The state of a match of an outside game, as its log's frames give it. It needs no game, so a log
//! can be watched anywhere.

use std::sync::Arc;

use mazearena_games::json::Append;
use mazearena_games::picture::Picture;
use mazearena_games::scene::{Board, Scene};
use mazearena_games::{Action, Choices, Digest, Effect, Play, Score, SeatResult};

use super::record::{GameFrame, Step};

/// What one seat that is to move is shown. Only the referee has this: a log holds its digest.
#[derive(Clone, Debug, PartialEq)]
pub struct Prompt {
    pub seat: usize,
    /// As JSON.
    pub view: String,
    pub choices: Choices,
}

pub(crate) fn digest_of_prompts(prompts: &[Prompt]) -> Digest {
    let mut digest = Digest::default();
    for prompt in prompts {
        digest.add_bytes(prompt.view.as_bytes());
        let Choices {
            actions,
            default_action,
        } = &prompt.choices;
        for action in actions.iter().flatten().chain(default_action) {
            digest.add_bytes(action.as_bytes());
        }
    }
    digest
}

#[derive(Clone)]
pub(crate) struct OutsidePlay {
    has_forfeited: Vec<bool>,
    /// Those that the game wants an action of, even if they have forfeited.
    to_move: Vec<usize>,
    scores: Vec<Score>,
    picture: Arc<Picture>,
    /// Of the last step's actions and frame.
    digest: Digest,
    /// The rest is known only while the match is being played.
    pub setup: Arc<str>,
    pub prompts: Arc<[Prompt]>,
    /// In a game that does not list its actions, the answers that it has allowed in this step.
    pub allowed: Vec<(usize, String)>,
}

impl OutsidePlay {
    /// The state before step 0.
    pub fn new(seats: usize) -> OutsidePlay {
        OutsidePlay {
            has_forfeited: vec![false; seats],
            to_move: (0..seats).collect(),
            scores: vec![Score::ZERO; seats],
            picture: Arc::default(),
            digest: Digest::default(),
            setup: Arc::default(),
            prompts: Arc::default(),
            allowed: Vec::new(),
        }
    }

    fn seats(&self) -> usize {
        self.scores.len()
    }

    /// Whether the game wants an action of `seat`, be that its own or a stand-in.
    pub fn needs_action_of(&self, seat: usize) -> bool {
        self.to_move.contains(&seat)
    }

    /// Whether the game plays `step`, or the step's forfeits end the match first.
    pub fn plays(&self, step: &Step) -> bool {
        let is_left = |&seat: &usize| self.is_live(seat) && !step.has_forfeit(seat);
        let seats_left = (0..self.seats()).filter(is_left).count();
        step.step == 0 || seats_left >= self.seats().min(2)
    }

    /// Says what is wrong with `frame`, if no game could have given it now.
    pub fn check(&self, frame: &GameFrame) -> Result<(), String> {
        let is_in_order = frame.to_move.is_sorted_by(|first, next| first < next);
        let are_seats = frame.to_move.iter().all(|&seat| seat < self.seats());
        if !is_in_order || !are_seats || frame.scores.len() != self.seats() {
            return Err("its frame does not fit the match's seats".into());
        }
        if let Some(change) = &frame.picture {
            change
                .apply(&self.picture, self.seats())
                .map_err(|cause| format!("its picture can't be drawn: {cause}"))?;
        }
        Ok(())
    }

    /// Moves on to the frame of `step`, unless [`OutsidePlay::check`] finds fault with that.
    pub fn follow(&mut self, step: &Step) {
        self.allowed.clear();
        let mut json = Vec::new();
        json.value(&step.actions).value(&step.frame);
        self.digest = Digest::default();
        self.digest.add_bytes(&json);
        let Some(frame) = step
            .frame
            .as_ref()
            .filter(|it| it.scores.len() == self.seats())
        else {
            return;
        };
        self.to_move.clone_from(&frame.to_move);
        self.scores.clone_from(&frame.scores);
        if let Some(change) = &frame.picture
            && let Ok(picture) = change.apply(&self.picture, self.seats())
        {
            self.picture = Arc::new(picture);
        }
    }

    fn prompt(&self, seat: usize) -> Option<&Prompt> {
        self.prompts.iter().find(|prompt| prompt.seat == seat)
    }
}

impl Play for OutsidePlay {
    fn setup(&self, out: &mut Vec<u8>) {
        out.raw(&self.setup);
    }

    fn is_live(&self, seat: usize) -> bool {
        !self.has_forfeited[seat]
    }

    fn is_to_move(&self, seat: usize) -> bool {
        self.is_live(seat) && self.needs_action_of(seat)
    }

    fn view(&self, seat: usize, out: &mut Vec<u8>) {
        out.raw(self.prompt(seat).map_or("null", |prompt| &prompt.view));
    }

    /// Nothing is an action of the game as such, but only of a seat in a step.
    fn action(&self, _reply: &str) -> Option<Action> {
        None
    }

    fn action_of(&self, seat: usize, reply: &str) -> Option<Action> {
        let listed = self.choices(seat)?.actions.iter().flatten();
        let allowed = self.allowed.iter().filter(|(of, _)| *of == seat);
        let mut legal = listed.chain(allowed.map(|(_, action)| action));
        // A line loses the spaces at its ends on its way here.
        let exact = legal.clone().find(|action| *action == reply);
        let action = exact.or_else(|| legal.find(|action| action.trim() == reply))?;
        Some(action.clone().into())
    }

    fn choices(&self, seat: usize) -> Option<&Choices> {
        Some(&self.prompt(seat)?.choices)
    }

    /// The game's program has played the step, and [`OutsidePlay::follow`] takes what came of it.
    fn step(&mut self, _order: &[usize], _actions: &[Option<Action>], _effects: &mut [Effect]) {}

    fn remove(&mut self, seat: usize) {
        self.has_forfeited[seat] = true;
    }

    fn result(&self, seat: usize) -> SeatResult {
        let score = self.scores[seat];
        // Those that have forfeited share the last place.
        let merit = if self.is_live(seat) {
            [1, score.sort_key()]
        } else {
            [0, 0]
        };
        SeatResult {
            score,
            merit,
            ..SeatResult::default()
        }
    }

    fn ending(&self) -> Option<&'static str> {
        if self.to_move.is_empty() {
            return Some("game-over");
        }
        let seats_left = (0..self.seats()).filter(|&seat| self.is_live(seat));
        (self.seats() > 1 && seats_left.count() == 1).then_some("one-left")
    }

    fn digest(&self, digest: &mut Digest) {
        digest.add(self.digest.0);
        for &has_forfeited in &self.has_forfeited {
            digest.add(has_forfeited.into());
        }
    }

    fn scene(&self) -> Scene {
        Scene {
            board: Board::Picture(self.picture.clone()),
            sprites: Vec::new(),
        }
    }

    fn duplicate(&self) -> Box<dyn Play> {
        Box::new(self.clone())
    }
}
