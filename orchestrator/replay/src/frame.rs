//! One step's picture, as the changes since the step before.

use std::collections::BTreeMap;

use mazearena_games::scene::{Kind, Pose, Sprite};
use mazearena_games::{Action, Play};
use mazearena_referee::log::{Fault, Forfeit, Step};
use schemars::JsonSchema;
use serde::Serialize;

/// The board after one step. Lists are by seat, except `put`, `gone`, `faults` and `forfeits`.
#[derive(Serialize, JsonSchema)]
pub struct Frame {
    pub step: u64,
    /// Whether `put` is everything on the board, and not only what has changed since the step before.
    pub whole: bool,
    pub put: Vec<Figure>,
    /// The ids of what has left the board.
    pub gone: Vec<String>,
    pub scores: Vec<i64>,
    pub live: Vec<bool>,
    pub actions: Vec<Option<Action>>,
    /// The time charged.
    pub ms: Vec<Option<f64>>,
    pub faults: Vec<Fault>,
    pub forfeits: Vec<Forfeit>,
}

/// One thing on the board.
#[derive(Clone, PartialEq, Serialize, JsonSchema)]
pub struct Figure {
    /// The same from step to step.
    id: String,
    /// `bot`, `coin`, `goal`, `dragon`, `turret`, `zombie` or `corpse`.
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    seat: Option<usize>,
    x: f32,
    y: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pose: Option<Pose>,
}

impl Figure {
    fn of(sprite: &Sprite) -> Figure {
        let kind = sprite.kind.word();
        let seat = if let Kind::Bot(seat) = sprite.kind {
            Some(seat)
        } else {
            None
        };
        let short = |value: f32| (value * 100.0).round() / 100.0;
        Figure {
            id: format!("{kind}{}", seat.map_or(sprite.number, |seat| seat as u64)),
            kind,
            seat,
            x: short(sprite.x),
            y: short(sprite.y),
            pose: sprite.pose.map(|pose| Pose {
                dir: pose.dir.round(),
                health: short(pose.health),
                ..pose
            }),
        }
    }
}

impl Frame {
    /// `shown` is what the frame before left on the board, if there was one, and is brought up to date.
    pub(super) fn after(
        step: &Step,
        play: &dyn Play,
        shown: &mut Option<BTreeMap<String, Figure>>,
    ) -> Frame {
        let figures = play
            .scene()
            .sprites
            .into_iter()
            .map(|sprite| Figure::of(&sprite));
        let whole = shown.is_none();
        let before = shown.take().unwrap_or_default();
        let now = shown.insert(figures.map(|figure| (figure.id.clone(), figure)).collect());
        let seats = || 0..step.actions.len();
        Frame {
            step: step.step,
            whole,
            put: now
                .values()
                .filter(|figure| before.get(&figure.id) != Some(figure))
                .cloned()
                .collect(),
            gone: before
                .into_keys()
                .filter(|id| !now.contains_key(id))
                .collect(),
            scores: seats().map(|seat| play.result(seat).score).collect(),
            live: seats().map(|seat| play.is_live(seat)).collect(),
            actions: step.actions.clone(),
            ms: step
                .us
                .iter()
                .map(|micros| micros.map(|micros| micros as f64 / 1000.0))
                .collect(),
            faults: step.faults.clone(),
            forfeits: step.forfeits.clone(),
        }
    }
}
