//! One step's picture, as the changes since the step before.

use std::collections::BTreeMap;
use std::ptr;

use mazearena_games::Score;
use mazearena_games::picture::PictureChange;
use mazearena_games::scene::{Board, Drawing, Pose, Sprite};
use mazearena_games::{Action, Play};
use mazearena_referee::log::{Excuse, Fault, Forfeit, Step};
use schemars::JsonSchema;
use serde::Serialize;

/// The board after one step. `scores`, `live`, `actions` and `ms` are by seat.
#[derive(Serialize, JsonSchema)]
pub struct Frame {
    pub step: u64,
    /// Whether `put` is everything on the board, and not only what has changed since the step
    /// before.
    pub whole: bool,
    /// The drawings that are first used here. They are numbered in the order that they come, from 0
    /// at each whole frame.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub drawings: Vec<&'static Drawing>,
    pub put: Vec<Figure>,
    /// The ids of what has left the board.
    pub gone: Vec<String>,
    /// In an outside game, its picture. Absent if that is as in the step before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<PictureChange>,
    /// In an outside game, the seats whose action the referee chose.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub played_for: Vec<usize>,
    pub scores: Vec<Score>,
    pub live: Vec<bool>,
    pub actions: Vec<Option<Action>>,
    /// The time charged.
    pub ms: Vec<Option<f64>>,
    pub faults: Vec<Fault>,
    pub forfeits: Vec<Forfeit>,
    /// Answers that were accepted though they seemed late.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub excused: Vec<Excuse>,
}

/// One thing on the board.
#[derive(Clone, PartialEq, Serialize, JsonSchema)]
pub struct Figure {
    /// The same from step to step.
    id: String,
    /// What the game calls it. A viewer needs only its `drawing`.
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    seat: Option<usize>,
    x: f32,
    y: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pose: Option<Pose>,
    /// The number of its drawing. Absent if that is the same as in the step before.
    #[serde(skip_serializing_if = "Option::is_none")]
    drawing: Option<usize>,
}

impl Figure {
    /// Numbers are rounded, so that frames are short and a change too small to see is not sent.
    fn new(sprite: &Sprite, drawing: usize) -> Figure {
        let name = sprite.look.name;
        let number = sprite.seat.map_or(sprite.number, |seat| seat as u64);
        Figure {
            id: format!("{name}{number}"),
            kind: name,
            seat: sprite.seat,
            x: round_to_hundredths(sprite.x),
            y: round_to_hundredths(sprite.y),
            pose: sprite.pose.map(|pose| Pose {
                dir: pose.dir.round(),
                health: round_to_hundredths(pose.health),
                ..pose
            }),
            drawing: Some(drawing),
        }
    }
}

fn round_to_hundredths(value: f32) -> f32 {
    (value * 100.0).round() / 100.0
}

/// Makes the frames of one batch of steps in a row. The first is whole.
#[derive(Default)]
pub(crate) struct FrameEncoder {
    /// What the last frame left on the board, by id.
    figures: Option<BTreeMap<String, Figure>>,
    /// The drawings that have been sent, by number.
    drawings: Vec<&'static Drawing>,
}

impl FrameEncoder {
    /// The frame of `step`, given the play after it.
    pub fn encode(&mut self, step: Step, play: &dyn Play) -> Frame {
        let whole = self.figures.is_none();
        let before = self.figures.take().unwrap_or_default();
        let first_new_drawing = self.drawings.len();
        let scene = play.scene();
        let picture = match &scene.board {
            Board::Picture(picture) if whole => Some(PictureChange::whole(picture)),
            _ => step.frame.and_then(|frame| frame.picture),
        };
        let now = self.figures_by_id(&scene.sprites);
        let put = changed_figures(&before, &now);
        let gone = before
            .into_keys()
            .filter(|id| !now.contains_key(id))
            .collect();
        self.figures = Some(now);

        let seats = 0..step.actions.len();
        Frame {
            step: step.step,
            whole,
            drawings: self.drawings[first_new_drawing..].to_vec(),
            put,
            gone,
            picture,
            played_for: step.played_for,
            scores: seats.clone().map(|seat| play.result(seat).score).collect(),
            live: seats.map(|seat| play.is_live(seat)).collect(),
            actions: step.actions,
            ms: step
                .us
                .iter()
                .map(|micros| micros.map(|micros| micros as f64 / 1000.0))
                .collect(),
            faults: step.faults,
            forfeits: step.forfeits,
            excused: step.excused,
        }
    }

    fn figures_by_id(&mut self, sprites: &[Sprite]) -> BTreeMap<String, Figure> {
        let mut figures = BTreeMap::new();
        for sprite in sprites {
            let drawing = self.number_drawing(&sprite.look.drawing);
            let figure = Figure::new(sprite, drawing);
            figures.insert(figure.id.clone(), figure);
        }
        figures
    }

    /// The number of `drawing` in this batch, which is the next one if it has none yet.
    fn number_drawing(&mut self, drawing: &'static Drawing) -> usize {
        // Sprites that look alike share one drawing, so its address is enough to know it by.
        let known = self
            .drawings
            .iter()
            .position(|&sent| ptr::eq(sent, drawing));
        if let Some(number) = known {
            return number;
        }
        self.drawings.push(drawing);
        self.drawings.len() - 1
    }
}

fn changed_figures(
    before: &BTreeMap<String, Figure>,
    now: &BTreeMap<String, Figure>,
) -> Vec<Figure> {
    let mut changed = Vec::new();
    for (id, figure) in now {
        match before.get(id) {
            Some(old) if old == figure => {}
            Some(old) if old.drawing == figure.drawing => changed.push(Figure {
                drawing: None,
                ..figure.clone()
            }),
            _ => changed.push(figure.clone()),
        }
    }
    changed
}
