//! Maps in the course's JSON. Scores, statuses and other keys left in the file are ignored.

use serde::Deserialize;
use serde_json::json;

use super::Map;
use crate::MapError;
use crate::grid::Grid;
use crate::json::Append;
use crate::scene::seat_letter;

/// A whole number, even when a script wrote it as `5.0` or `"5"`.
#[derive(Clone, Copy)]
struct Whole(i32);

impl<'de> Deserialize<'de> for Whole {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Whole, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        let number = value
            .as_f64()
            .or_else(|| value.as_str()?.trim().parse().ok());
        let whole = number.filter(|&number| f64::from(number as i32) == number);
        whole.map(|number| Whole(number as i32)).ok_or_else(|| {
            serde::de::Error::custom(format!(
                "expected a whole number of a map's size, not {value}"
            ))
        })
    }
}

fn pair([row, column]: [Whole; 2]) -> [i64; 2] {
    [row.0.into(), column.0.into()]
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `width`, `height` and `obstacles`")]
struct File {
    #[serde(alias = "Width", alias = "WIDTH")]
    width: Whole,
    #[serde(alias = "Height", alias = "HEIGHT")]
    height: Whole,
    #[serde(alias = "Obstacles", alias = "OBSTACLES")]
    obstacles: Vec<[Whole; 2]>,
    #[serde(alias = "Bot", alias = "BOT")]
    bot: Option<[Whole; 2]>,
    #[serde(alias = "Bots", alias = "BOTS")]
    bots: Option<Vec<Bot>>,
    #[serde(alias = "Coin", alias = "COIN")]
    coin: Option<[Whole; 2]>,
}

#[derive(Deserialize)]
#[serde(expecting = "a bot with `name` and `pos`")]
struct Bot {
    #[serde(alias = "Name", alias = "NAME")]
    name: Option<String>,
    #[serde(alias = "Pos", alias = "POS")]
    pos: [Whole; 2],
}

/// Where the JSON begins: at the first line that opens with a bracket, so that a title may stand above it.
fn beginning(text: &str) -> Option<usize> {
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        if line.trim_start().starts_with('{') || (offset == 0 && line.trim_start().starts_with('['))
        {
            return Some(offset);
        }
        offset += line.len();
    }
    None
}

pub fn recognises(text: &str) -> bool {
    beginning(text).is_some()
}

pub fn read(text: &str) -> Result<Map, MapError> {
    let (title, body) = text.split_at(beginning(text).unwrap_or(0));
    let file: File = serde_json::from_str(body).map_err(|error| {
        let line = error.line() + title.lines().count();
        MapError(format!(
            "line {line}, column {}: {}",
            error.column(),
            mazearena_text::json_error::cause(&error)
        ))
    })?;
    let mut grid = Grid::filled(file.width.0.into(), file.height.0.into(), true)?;
    for obstacle in file.obstacles {
        grid.set_free(grid.cell_on_board("the obstacle", pair(obstacle))?, false);
    }
    let starts = match file.bots.filter(|bots| !bots.is_empty()) {
        Some(bots) => bots
            .into_iter()
            .map(|bot| (bot.name, pair(bot.pos)))
            .collect(),
        None => file.bot.map(|at| (None, pair(at))).into_iter().collect(),
    };
    Map::assemble(grid, starts, file.coin.map(pair))
}

/// The solo view for one bot, and the battle view for more.
pub fn write(map: &Map) -> String {
    let grid = &map.grid;
    let mut out = Vec::new();
    grid.write_board(&mut out);
    match &map.starts[..] {
        [] => {}
        [only] => _ = out.raw(r#","bot":"#).value(&grid.position(only.cell)),
        several => {
            out.raw(r#","bots":"#).list(several.iter().enumerate(), |out, (seat, start)| {
                let name = start.name.clone().unwrap_or_else(|| seat_letter(seat, several.len()).into());
                out.value(&json!({"name": name, "pos": grid.position(start.cell), "status": "move", "score": 0}));
            });
        }
    }
    if let Some(coin) = map.coin {
        out.raw(r#","coin":"#).value(&grid.position(coin));
    }
    out.raw(if map.starts.len() > 1 {
        ",\"screen\":true}\n"
    } else {
        "}\n"
    });
    String::from_utf8_lossy(&out).into_owned()
}
