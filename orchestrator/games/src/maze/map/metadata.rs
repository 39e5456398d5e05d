//! Maps in the course's JSON. Scores, statuses and other keys left in the file are ignored.

use mazearena_text::json_error;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use super::draft::{DraftMap, DraftPosition};
use super::model::Map;
use crate::json::Append;
use crate::map_error::MapError;
use crate::scene::seat_letter;

/// A whole number, even when a script wrote it as `5.0` or `"5"`.
#[derive(Clone, Copy)]
struct Whole(i32);

impl<'de> Deserialize<'de> for Whole {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Whole, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let number = match &value {
            Value::String(text) => text.trim().parse().ok(),
            _ => value.as_f64(),
        };
        match number {
            Some(number) if f64::from(number as i32) == number => Ok(Whole(number as i32)),
            _ => Err(D::Error::custom(format!(
                "expected a whole number of a map's size, not {value}"
            ))),
        }
    }
}

fn position([row, column]: [Whole; 2]) -> DraftPosition {
    [row.0.into(), column.0.into()]
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `width`, `height` and `obstacles`")]
struct MetadataFile {
    #[serde(alias = "Width", alias = "WIDTH")]
    width: Whole,
    #[serde(alias = "Height", alias = "HEIGHT")]
    height: Whole,
    #[serde(alias = "Obstacles", alias = "OBSTACLES")]
    obstacles: Vec<[Whole; 2]>,
    #[serde(alias = "Bot", alias = "BOT")]
    bot: Option<[Whole; 2]>,
    #[serde(alias = "Bots", alias = "BOTS")]
    bots: Option<Vec<BotEntry>>,
    #[serde(alias = "Coin", alias = "COIN")]
    coin: Option<[Whole; 2]>,
}

#[derive(Deserialize)]
#[serde(expecting = "a bot with `name` and `pos`")]
struct BotEntry {
    #[serde(alias = "Name", alias = "NAME")]
    name: Option<String>,
    #[serde(alias = "Pos", alias = "POS")]
    pos: [Whole; 2],
}

/// Where the JSON begins: at the first line that opens with a bracket, so that a title may stand
/// above it.
fn json_offset(text: &str) -> Option<usize> {
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        let opening = line.trim_start();
        if opening.starts_with('{') || (offset == 0 && opening.starts_with('[')) {
            return Some(offset);
        }
        offset += line.len();
    }
    None
}

/// The text with its title's lines left empty, so that a parse error has its line in the file.
fn with_title_blanked(text: &str) -> String {
    let (title, json) = text.split_at(json_offset(text).unwrap_or(0));
    let mut blanked: String = title.matches('\n').collect();
    blanked.push_str(json);
    blanked
}

pub(super) fn recognises(text: &str) -> bool {
    json_offset(text).is_some()
}

/// Some of the course's programs save the map as the only item of a list.
fn parse(json: &str) -> Result<MetadataFile, MapError> {
    let describe = |error| MapError(json_error::describe(&error));
    if !json.trim_start().starts_with('[') {
        return serde_json::from_str(json).map_err(describe);
    }
    let mut maps: Vec<MetadataFile> = serde_json::from_str(json).map_err(describe)?;
    if maps.len() != 1 {
        let count = maps.len();
        return Err(MapError(format!(
            "this is a list of {count} maps; a file must hold exactly one"
        )));
    }
    Ok(maps.remove(0))
}

pub(super) fn read(text: &str) -> Result<DraftMap, MapError> {
    let file = parse(&with_title_blanked(text))?;
    let mut draft = DraftMap::empty(file.width.0.into(), file.height.0.into())?;
    for obstacle in file.obstacles {
        let cell = draft
            .grid
            .cell_on_board("the obstacle", position(obstacle))?;
        draft.grid.set_free(cell, false);
    }
    for bot in file.bots.unwrap_or_default() {
        draft.add_bot(bot.name, position(bot.pos));
    }
    if draft.bots.is_empty()
        && let Some(bot) = file.bot
    {
        draft.add_bot(None, position(bot));
    }
    draft.coin = file.coin.map(position);
    Ok(draft)
}

/// The solo view for one bot, and the battle view for more.
pub(super) fn write(map: &Map) -> String {
    let grid = &map.grid;
    let is_battle = map.starts.len() > 1;
    let mut out = Vec::new();
    grid.write_board(&mut out);
    if is_battle {
        out.raw(r#","bots":"#).value(&bot_entries(map));
    } else if let Some(start) = map.starts.first() {
        out.raw(r#","bot":"#).value(&grid.position(start.cell));
    }
    if let Some(coin) = map.coin {
        out.raw(r#","coin":"#).value(&grid.position(coin));
    }
    if is_battle {
        out.raw(r#","screen":true"#);
    }
    out.raw("}\n");
    String::from_utf8_lossy(&out).into_owned()
}

fn bot_entries(map: &Map) -> Vec<Value> {
    let mut entries = Vec::new();
    for (seat, start) in map.starts.iter().enumerate() {
        let name = match &start.name {
            Some(name) => name.clone(),
            None => seat_letter(seat, map.starts.len()).to_string(),
        };
        let position = map.grid.position(start.cell);
        entries.push(json!({"name": name, "pos": position, "status": "move", "score": 0}));
    }
    entries
}
