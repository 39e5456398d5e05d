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
        mazearena_text::save::replace(file, self.text().as_bytes())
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
        update(&mut self.json, key, value);
    }

    /// Sets a key of the file, adding it if need be.
    pub fn insert(&mut self, key: &str, value: impl Serialize) {
        if self.get(key).is_some() {
            self.update(key, value)
        } else {
            self.json[key] = tree(value)
        }
    }

    pub fn of_bot(&self, seat: usize, key: &str) -> &Value {
        self.get("bots")
            .map_or(&Value::Null, |bots| &bots[seat][key])
    }

    /// Sets a key of one entry of `bots`, if it has that key.
    pub fn update_bot(&mut self, seat: usize, key: &str, value: impl Serialize) {
        let bots = self.json.as_object_mut().and_then(|keys| {
            keys.iter_mut()
                .find(|(name, _)| name.eq_ignore_ascii_case("bots"))
        });
        if let Some(bot) = bots.and_then(|(_, bots)| bots.get_mut(seat)) {
            update(bot, key, value);
        }
    }

    pub fn has_status(&self, seat: usize, status: &str) -> bool {
        self.of_bot(seat, "status") == status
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

fn update(object: &mut Value, key: &str, value: impl Serialize) {
    if let Some((_, slot)) = object.as_object_mut().and_then(|keys| {
        keys.iter_mut()
            .find(|(name, _)| name.eq_ignore_ascii_case(key))
    }) {
        *slot = tree(value);
    }
}
