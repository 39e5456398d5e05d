//! The three kinds of line in a log. `docs/log.md` describes every field.

use std::sync::Arc;
use std::time::Duration;

use mazearena_games::Action;
use mazearena_games::Score;
use mazearena_games::picture::PictureChange;
use mazearena_games::rules::Table;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::forfeit::{ForfeitCode, ForfeitReason};
use crate::rules::Clock;

/// The value of a header's `format`.
pub const FORMAT: &str = "mazearena-log";
/// The newest version of the log format, which outside games need. This build reads every earlier
/// one.
pub const VERSION: u32 = 2;
/// The version that built-in games' logs have, so that earlier releases can read them.
pub const BUILT_IN_VERSION: u32 = 1;

/// The first line: all that is needed to set the match up again.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Header {
    pub format: String,
    pub version: u32,
    pub game: String,
    /// The content hash of an outside game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game_hash: Option<String>,
    pub rules_version: u32,
    pub rules: Table,
    pub seed: u64,
    pub bots: Vec<LoggedBot>,
    pub map: Arc<Value>,
}

/// One seat's bot, and the conditions that it played under.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct LoggedBot {
    pub id: String,
    pub name: String,
    pub transport: String,
    pub hash: Option<String>,
    pub clock: Clock,
    pub protections: Vec<String>,
}

/// One step. Step 0 is start-up. Lists are indexed by seat, except `order`, `retried` and
/// `played_for`, which hold seats.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
pub struct Step {
    pub step: u64,
    pub actions: Vec<Option<Action>>,
    pub order: Vec<usize>,
    /// Microseconds charged.
    pub us: Vec<Option<u64>>,
    #[serde(default)]
    pub faults: Vec<Fault>,
    #[serde(default)]
    pub forfeits: Vec<Forfeit>,
    /// Answers that were accepted though they seemed late.
    #[serde(default)]
    pub excused: Vec<Excuse>,
    /// Seats whose action is an earlier move that a rival blocked, tried again.
    #[serde(default)]
    pub retried: Vec<usize>,
    /// What file bots said of their own thinking time.
    #[serde(default)]
    pub claimed_ms: Vec<Option<f64>>,
    /// In an outside game, seats whose action the referee chose.
    #[serde(default)]
    pub played_for: Vec<usize>,
    /// What an outside game made of the step. Absent if a forfeit ended the match first.
    #[serde(default)]
    pub frame: Option<GameFrame>,
    /// The top 16 bits of the running state hash.
    #[serde(deserialize_with = "short_hash")]
    #[schemars(with = "String")]
    pub hash: u16,
}

impl Step {
    /// Step 0 of a match with this many seats, in which nothing has happened yet.
    pub(crate) fn empty(seats: usize) -> Step {
        Step {
            actions: vec![None; seats],
            us: vec![None; seats],
            claimed_ms: vec![None; seats],
            ..Step::default()
        }
    }

    /// The first fault of one kind that `seat` made in this step.
    pub fn fault(&self, seat: usize, kind: FaultKind) -> Option<&Fault> {
        self.faults
            .iter()
            .find(|fault| fault.seat == seat && fault.kind == kind)
    }

    /// Whether the action of `seat` is one that its bot gave for this step.
    pub fn has_own_action(&self, seat: usize) -> bool {
        let is_referees = self.retried.contains(&seat) || self.played_for.contains(&seat);
        self.actions[seat].is_some() && !is_referees
    }

    /// Whether `seat` had the benefit of the doubt in this step.
    pub fn is_in_doubt(&self, seat: usize) -> bool {
        let mut excuses = self.excused.iter();
        excuses.any(|excuse| excuse.seat == seat && excuse.kind == ExcuseKind::Doubt)
    }

    /// Whether `seat` forfeited in this step.
    pub fn has_forfeit(&self, seat: usize) -> bool {
        self.forfeits.iter().any(|forfeit| forfeit.seat == seat)
    }
}

/// An outside game's state after a step, as far as a spectator needs it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GameFrame {
    /// The seats that move next. There are none at the end.
    pub to_move: Vec<usize>,
    pub scores: Vec<Score>,
    /// A digest of the views and the actions that those seats are shown.
    pub shown: String,
    /// Absent if the picture is as it was.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picture: Option<PictureChange>,
}

impl GameFrame {
    /// The name of the first part in which `other` differs, if any.
    pub fn first_difference(&self, other: &GameFrame) -> Option<&'static str> {
        let parts = [
            ("seats to move", self.to_move == other.to_move),
            ("scores", self.scores == other.scores),
            ("views and actions", self.shown == other.shown),
            ("picture", self.picture == other.picture),
        ];
        let (name, _) = parts.into_iter().find(|(_, is_same)| !is_same)?;
        Some(name)
    }
}

fn short_hash<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<u16, D::Error> {
    u16::from_str_radix(&String::deserialize(deserializer)?, 16)
        .map_err(|_| serde::de::Error::custom("`hash` is not four hex digits"))
}

/// What a bot did wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    Timeout,
    ExtraAction,
    InvalidAction,
    Blocked,
}

/// One fault, or `count` of the same kind in one step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Fault {
    pub seat: usize,
    pub kind: FaultKind,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub count: u64,
    /// The bot's own words, capped; for a time-out without evidence, what happened.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Evidence>,
}

fn one() -> u64 {
    1
}

fn is_one(count: &u64) -> bool {
    *count == 1
}

impl Fault {
    pub(crate) fn new(seat: usize, kind: FaultKind) -> Fault {
        Fault {
            seat,
            kind,
            count: 1,
            text: None,
            evidence: None,
        }
    }
}

/// Why an answer that seemed late was accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ExcuseKind {
    /// It was on time, once the host's stalls were taken off.
    Stall,
    /// Its time-out could not be told from a stall.
    Doubt,
}

/// An answer that was accepted though it seemed late.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Excuse {
    pub seat: usize,
    pub kind: ExcuseKind,
    pub evidence: Evidence,
}

/// The measurements behind a time-out or an excuse. The wall clock measures only wall time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Evidence {
    pub limit_ms: f64,
    pub charged_ms: f64,
    pub wall_ms: f64,
    pub cpu_ms: Option<f64>,
    pub wait_ms: Option<f64>,
    /// The stalls of the host that were taken off the charge.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stall_ms: Option<f64>,
    /// How much of the charge may have been a stall too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt_ms: Option<f64>,
}

impl Evidence {
    /// A time in milliseconds, rounded up to the microsecond, so that the narrowest miss is still
    /// over its limit.
    pub(crate) fn ms(time: Duration) -> f64 {
        time.as_nanos().div_ceil(1000) as f64 / 1000.0
    }
}

impl std::fmt::Display for Evidence {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            out,
            "charged {:.1} ms of {:.1} (wall {:.1} ms",
            self.charged_ms, self.limit_ms, self.wall_ms
        )?;
        if let (Some(cpu), Some(wait)) = (self.cpu_ms, self.wait_ms) {
            write!(out, ", CPU {cpu:.1} ms, waiting for a core {wait:.1} ms")?;
        }
        if let Some(stall) = self.stall_ms.filter(|&stall| stall > 0.0) {
            write!(out, ", stalled by the host {stall:.1} ms")?;
        }
        if let Some(doubt) = self.doubt_ms {
            write!(out, ", in doubt {doubt:.1} ms")?;
        }
        out.write_str(")")
    }
}

/// The referee put a bot out, before the step's actions were applied.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Forfeit {
    pub seat: usize,
    pub reason: String,
    /// Absent from logs of the first release.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<ForfeitCode>,
}

impl Forfeit {
    pub(crate) fn new(seat: usize, reason: &ForfeitReason) -> Forfeit {
        Forfeit {
            seat,
            reason: reason.to_string(),
            code: Some(reason.code()),
        }
    }
}

/// The last line, and the output of `match --json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MatchResult {
    pub game: String,
    pub seed: u64,
    pub steps: u64,
    /// `steps`, `duration`, `none-left`, one of the game's own endings, or `unfinished` for a log cut short.
    pub ending: String,
    /// The whole running state hash.
    pub hash: String,
    pub players: Vec<Player>,
}

impl MatchResult {
    /// The `ending` of a match that was stopped, or whose log was cut short.
    pub const UNFINISHED: &str = "unfinished";

    /// Every player but the one in `seat`.
    pub fn rivals_of(&self, seat: usize) -> impl Iterator<Item = &Player> {
        let seats = self.players.iter().enumerate();
        seats.filter_map(move |(other, player)| (other != seat).then_some(player))
    }
}

/// How a bot's match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Finished,
    /// By the game's rules.
    Eliminated,
    /// By the referee.
    Forfeited,
}

/// One seat's result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Player {
    pub id: String,
    pub name: String,
    pub rank: usize,
    pub score: Score,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tie_break: Option<i64>,
    pub status: Status,
    pub reason: Option<String>,
    /// The kind of its forfeit. Absent if it did not forfeit, and from results of the first
    /// release.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forfeit_code: Option<ForfeitCode>,
    pub actions: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fewest_actions: Option<u64>,
    pub faults: FaultCounts,
    /// In how many steps it had the benefit of the doubt. Absent if in none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubts: Option<u64>,
    pub time_ms: Times,
}

/// Faults by kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct FaultCounts {
    pub timeout: u64,
    pub extra_action: u64,
    pub invalid_action: u64,
    pub blocked: u64,
}

impl FaultCounts {
    /// Each kind's name with its count.
    pub fn named(&self) -> [(&'static str, u64); 4] {
        [
            ("timeout", self.timeout),
            ("extra_action", self.extra_action),
            ("invalid_action", self.invalid_action),
            ("blocked", self.blocked),
        ]
    }

    pub(crate) fn add(&mut self, fault: &Fault) {
        let counter = match fault.kind {
            FaultKind::Timeout => &mut self.timeout,
            FaultKind::ExtraAction => &mut self.extra_action,
            FaultKind::InvalidAction => &mut self.invalid_action,
            FaultKind::Blocked => &mut self.blocked,
        };
        *counter = counter.saturating_add(fault.count);
    }
}

/// A bot's charged times, in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Times {
    pub median: f64,
    pub p99: f64,
    pub max: f64,
    pub total: f64,
}

/// Any line after the header.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "all lines but one are steps")]
pub enum Line {
    Step(Step),
    Result(MatchResult),
}
