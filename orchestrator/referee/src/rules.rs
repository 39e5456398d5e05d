//! The rules that the referee applies to every game.

use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;
use mazearena_games::Game;
use mazearena_games::rules::{Reader, RuleError, Table, refuse_unknown};
use mazearena_sandbox::{Limits, SandboxPolicy};
use mazearena_text::BadInput;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::programs::{self, DEFAULT_PYTHON};

const DEFAULT_GAME_TIME: &str = "10s";
pub(crate) const MAX_STEPS: u64 = 1_000_000_000;
const MAX_TIME: Duration = Duration::from_secs(24 * 60 * 60);
/// The rules that say what a program may do on this host.
const HOST_RULES: [&str; 6] = [
    "sandbox",
    "readable",
    "python",
    "memory",
    "processes",
    "disk",
];

/// What a bot is charged for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Clock {
    /// Its own time, and not the host's.
    Fair,
    /// All the time that passes.
    Wall,
}

/// What follows a second action for one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ExtraActions {
    /// It is dropped.
    Discard,
    /// The bot forfeits.
    Forfeit,
    /// It is played in a later step.
    Queue,
}

/// The order in which a step's actions are applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MoveOrder {
    /// By whole milliseconds charged, then by rotating priority.
    Quickest,
    /// By rotating priority alone.
    Rotate,
}

/// Checked rules. `docs/rules.md` describes each.
#[derive(Clone, Debug)]
pub struct Rules {
    pub steps: u64,
    pub duration: Option<Duration>,
    pub move_time: Duration,
    pub start_time: Duration,
    pub bank: Duration,
    pub max_missed: u64,
    pub clock: Clock,
    pub host_wait: Option<Duration>,
    pub extra_actions: ExtraActions,
    pub order: MoveOrder,
    pub sandbox: SandboxPolicy,
    pub limits: Limits,
    pub readable: Vec<PathBuf>,
    pub python: String,
    /// How long an outside game has for one call.
    pub game_time: Duration,
    /// Every rule in force, the game's own included.
    pub table: Table,
}

/// Reads a time such as `250ms`, `1.5s` or `2m`.
pub fn parse_time(text: &str) -> Option<Duration> {
    humantime::parse_duration(&text.trim().to_lowercase())
        .ok()
        .filter(|time| *time <= MAX_TIME)
}

fn time(value: &Value) -> Option<Duration> {
    if value.as_u64() == Some(0) {
        Some(Duration::ZERO)
    } else {
        parse_time(value.as_str()?)
    }
}

fn time_above_zero(value: &Value) -> Option<Duration> {
    time(value).filter(|time| !time.is_zero())
}

/// `auto` is no time at all.
fn time_or_auto(value: &Value) -> Option<Option<Duration>> {
    if value == "auto" {
        return Some(None);
    }
    time_above_zero(value).map(Some)
}

fn program(value: &Value) -> Option<String> {
    let name = value.as_str()?;
    (!name.is_empty()).then(|| name.to_owned())
}

fn size(value: &Value) -> Option<u64> {
    let bytes = match value {
        Value::String(text) => text.trim().parse::<ByteSize>().ok()?.as_u64(),
        number => number.as_u64()?,
    };
    (1 << 20..=1 << 40).contains(&bytes).then_some(bytes)
}

fn paths(value: &Value) -> Option<Vec<PathBuf>> {
    match value {
        Value::String(path) => Some(vec![path.into()]),
        _ => value
            .as_array()?
            .iter()
            .map(|path| Some(path.as_str()?.into()))
            .collect(),
    }
}

impl Rules {
    /// Checks `given` and fills in the defaults.
    pub fn read(game: &dyn Game, given: &Table) -> Result<Rules, RuleError> {
        let mut rules = Rules::read_referees(given, game.description().default_steps)?;
        if game.outside().is_none() {
            rules.table.shift_remove("game_time");
        }
        rules.table.extend(game.rules(given)?);
        refuse_unknown(given, &rules.table)?;
        Ok(rules)
    }

    /// The same where an outside game's own rules are not known, so that they go unchecked.
    pub fn of_outside_game(given: &Table) -> Result<Rules, RuleError> {
        let mut rules = Rules::read_referees(given, MAX_STEPS)?;
        rules.table.extend(given.clone());
        Ok(rules)
    }

    /// Whether the referee has a rule called `key`.
    pub fn is_referees(key: &str) -> bool {
        Rules::of_outside_game(&Table::new()).is_ok_and(|rules| rules.table.contains_key(key))
    }

    fn read_referees(given: &Table, default_steps: u64) -> Result<Rules, RuleError> {
        const TIME: &str = "a time with its unit, such as \"250ms\" or \"2s\", of at most 24h";
        const SOME_TIME: &str =
            "a time above zero with its unit, such as \"250ms\" or \"2s\", of at most 24h";
        const SIZE: &str = "a size from \"1MiB\" to \"1TiB\"";

        let mut reader = Reader::new(given);
        let mut rules = Rules {
            steps: reader.whole("steps", default_steps, 1..=MAX_STEPS)?,
            duration: Some(reader.read("duration", "0s", TIME, time)?)
                .filter(|time| !time.is_zero()),
            move_time: reader.read("move_time", "1s", SOME_TIME, time_above_zero)?,
            start_time: reader.read("start_time", "10s", SOME_TIME, time_above_zero)?,
            bank: reader.read("bank", "0s", TIME, time)?,
            max_missed: reader.whole("max_missed", 5, 1..=MAX_STEPS)?,
            clock: reader.choice("clock", &["fair", "wall"])?,
            host_wait: reader.read(
                "host_wait",
                "auto",
                "\"auto\" or a time such as \"30s\"",
                time_or_auto,
            )?,
            extra_actions: reader.choice("extra_actions", &["discard", "forfeit", "queue"])?,
            order: reader.choice("order", &["quickest", "rotate"])?,
            sandbox: reader.choice("sandbox", &["auto", "require", "off"])?,
            limits: Limits {
                memory: reader.read("memory", "512MiB", SIZE, size)?,
                processes: reader.whole("processes", 128, 1..=10_000)?,
                disk: reader.read("disk", "64MiB", SIZE, size)?,
            },
            readable: reader.read(
                "readable",
                Value::Array(Vec::new()),
                "a path or a list of paths",
                paths,
            )?,
            python: reader.read(
                "python",
                DEFAULT_PYTHON,
                "the name or path of a program",
                program,
            )?,
            game_time: reader.read("game_time", DEFAULT_GAME_TIME, SOME_TIME, time_above_zero)?,
            table: Table::new(),
        };
        rules.table = reader.finish();
        Ok(rules)
    }

    /// These rules with one changed.
    pub fn with(
        &self,
        game: &dyn Game,
        key: &str,
        value: impl Into<Value>,
    ) -> Result<Rules, BadInput> {
        let mut table = self.table.clone();
        table.insert(key.into(), value.into());
        Rules::read(game, &table).map_err(|error| BadInput(error.message))
    }

    /// The values in `table` that can be paths of the host: `python`, and then those of `readable`.
    pub fn paths_in(table: &mut Table) -> Vec<&mut String> {
        let mut python = Vec::new();
        let mut readable = Vec::new();
        for (key, value) in table.iter_mut() {
            match (key.as_str(), value) {
                ("python", value) => python.push(value),
                ("readable", Value::Array(paths)) => readable.extend(paths),
                ("readable", path) => readable.push(path),
                _ => {}
            }
        }
        let values = python.into_iter().chain(readable);
        values
            .filter_map(|value| match value {
                Value::String(path) => Some(path),
                _ => None,
            })
            .collect()
    }

    /// The rules of a log, with which to run a bot here. A log may be anybody's, so it has no say
    /// in what a bot can do on this host.
    pub fn without_host_rules(logged: &Table) -> Table {
        let mut rules = logged.clone();
        rules.retain(|key, _| !HOST_RULES.contains(&key.as_str()));
        rules
    }

    /// The opposite: only those of the organiser's `rules` that a log has no say in.
    pub fn host_rules(rules: &Table) -> Table {
        let mut rules = rules.clone();
        rules.retain(|key, _| HOST_RULES.contains(&key.as_str()));
        rules
    }

    /// Checks the rules that name things on this host. A log needs no such check to be replayed.
    pub fn check_host(&self) -> Result<(), RuleError> {
        let missing = |key: &str, what: String| RuleError {
            key: key.into(),
            message: format!("rule `{key}` names {what}"),
        };
        if let Some(path) = self.readable.iter().find(|path| !path.exists()) {
            return Err(missing(
                "readable",
                format!("{}, which does not exist", path.display()),
            ));
        }
        if self.python != DEFAULT_PYTHON && programs::find_python(&self.python).is_none() {
            return Err(missing(
                "python",
                format!(
                    "`{}`, which is not a program or a venv on this host",
                    self.python
                ),
            ));
        }
        Ok(())
    }
}

/// Reads the value of `--set RULE=VALUE`: as TOML if it is TOML, and else as a string.
pub fn parse_setting(setting: &str) -> Result<(String, Value), String> {
    let (key, value) = setting
        .split_once('=')
        .ok_or("expected RULE=VALUE, such as collision=block")?;
    let parsed = toml::from_str::<Table>(&format!("value = {value}"))
        .ok()
        .and_then(|mut table| table.remove("value"));
    Ok((
        key.trim().to_owned(),
        parsed.unwrap_or_else(|| value.trim().into()),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(settings: &[&str]) -> Result<Rules, RuleError> {
        let given = settings
            .iter()
            .map(|setting| parse_setting(setting).unwrap())
            .collect();
        Rules::read(mazearena_games::find("maze").unwrap(), &given)
    }

    #[test]
    fn settings_are_read_with_their_units() {
        let rules = read(&[
            "move_time=1.5s",
            "memory=1GiB",
            "order=Rotate",
            "bank=0",
            "readable=['/a', '/b']",
        ])
        .unwrap();
        assert_eq!(
            (
                rules.move_time.as_millis(),
                rules.limits.memory,
                rules.order
            ),
            (1500, 1 << 30, MoveOrder::Rotate)
        );
        assert_eq!(
            (rules.readable.len(), rules.steps, &rules.table["collision"]),
            (2, 500, &"share".into())
        );
    }

    #[test]
    fn wrong_settings_name_the_rule() {
        for (setting, expected) in [
            (
                "move_time=100",
                "rule `move_time` is 100, but it must be a time",
            ),
            ("steps=0", "from 1 to"),
            ("collision=bounce", "one of: share, block, eliminate"),
            ("colision=block", "did you mean `collision`?"),
        ] {
            let error = read(&[setting]).unwrap_err().message;
            assert!(error.contains(expected), "{error}");
        }
    }
}
