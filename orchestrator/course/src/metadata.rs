//! The shared metadata file, with whatever keys it has kept as they are.

use std::path::Path;

use mazearena_games::json::tree;
use mazearena_games::maze::map::Map;
use mazearena_text::BadInput;
use mazearena_text::json_error::describe;
use serde::Serialize;
use serde_json::Value;

#[derive(Clone, PartialEq)]
pub struct Metadata {
    json: Value,
    pub map: Map,
}

impl Metadata {
    pub fn parse(file: &Path, text: &str) -> Result<Metadata, BadInput> {
        let map = Map::read(text).map_err(|error| BadInput::at(file, error))?;
        let hint = "the metadata must be JSON, which `mazearena map convert` can write";
        let json = serde_json::from_str(text)
            .map_err(|error| BadInput::at(file, format!("{}; {hint}", describe(&error))))?;
        Ok(Metadata { json, map })
    }

    pub fn text(&self) -> String {
        self.json.to_string()
    }

    pub fn write(&self, file: &Path) -> Result<(), BadInput> {
        mazearena_text::save::replace_json(file, self.text().as_bytes())
            .map_err(|error| BadInput::at(file, error))
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.json
            .as_object()?
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(key))
            .map(|(_, value)| value)
    }

    /// Sets a key of the file, if it has that key.
    pub fn update(&mut self, key: &str, value: impl Serialize) {
        if let Some(slot) = find_mut(&mut self.json, key) {
            *slot = tree(value);
        }
    }

    /// Sets a key of the file, adding it if need be.
    pub fn insert(&mut self, key: &str, value: impl Serialize) {
        match find_mut(&mut self.json, key) {
            Some(slot) => *slot = tree(value),
            None => self.json[key] = tree(value),
        }
    }

    fn of_bot(&self, seat: usize, key: &str) -> &Value {
        self.get("bots")
            .map_or(&Value::Null, |bots| &bots[seat][key])
    }

    /// Sets a key of one entry of `bots`, if it has that key.
    pub fn update_bot(&mut self, seat: usize, key: &str, value: impl Serialize) {
        if let Some(bots) = find_mut(&mut self.json, "bots")
            && let Some(bot) = bots.get_mut(seat)
            && let Some(slot) = find_mut(bot, key)
        {
            *slot = tree(value);
        }
    }

    pub fn seats(&self) -> usize {
        self.map.starts.len()
    }

    pub fn score(&self, seat: usize) -> i64 {
        self.of_bot(seat, "score").as_i64().unwrap_or(0)
    }

    pub fn is_eliminated(&self, seat: usize) -> bool {
        self.of_bot(seat, "status") == "eliminated"
    }

    /// Whether a bot's status says that it has ended its turn.
    pub fn has_stopped(&self, seat: usize) -> bool {
        self.of_bot(seat, "status") == "stop"
    }

    pub fn screen(&self) -> bool {
        self.get("screen") != Some(&Value::Bool(false))
    }

    pub fn step(&self) -> Option<u64> {
        self.get("step")?.as_u64()
    }

    /// The seat of the bot that an action file such as `conan.txt` is named after.
    pub fn seat_of(&self, actions: &Path) -> Option<usize> {
        self.seat_named(actions.file_stem()?.to_str()?)
    }

    pub fn seat_named(&self, name: &str) -> Option<usize> {
        self.map
            .starts
            .iter()
            .position(|start| start.name.as_deref() == Some(name))
    }
}

/// The value of `key` in an object, in any letter case.
fn find_mut<'a>(object: &'a mut Value, key: &str) -> Option<&'a mut Value> {
    let mut entries = object.as_object_mut()?.iter_mut();
    let (_, value) = entries.find(|(name, _)| name.eq_ignore_ascii_case(key))?;
    Some(value)
}
