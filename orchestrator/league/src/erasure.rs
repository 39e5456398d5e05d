//! What becomes of a team's names when it is forgotten.

use mazearena_games::json::tree;
use mazearena_referee::bot::{Entrant, Source};
use mazearena_referee::log::{Identity, Rewritten, rewrite};
use mazearena_text::BadInput;
use regex::{NoExpand, Regex, RegexBuilder};
use serde::Deserialize;
use serde_json::Value;

/// What stands in place of a text that has gone.
pub(crate) const ERASED: &str = "(erased)";
/// A shorter name would be found in too many other words' places.
const MIN_NAME: usize = 3;

/// The change from a team's id and names to those that say nothing.
pub(crate) struct Erasure {
    pub id: String,
    /// The same as `id`, unless that is personal too.
    pub new_id: String,
    pub new_name: String,
    /// Finds the names and ids of the team and its members in free text.
    names: Option<Regex>,
}

impl Erasure {
    pub fn new(id: &str, new_id: String, new_name: String, mut names: Vec<String>) -> Erasure {
        names.retain(|name| name.chars().count() >= MIN_NAME && *name != new_id);
        // The first that fits is taken, and a whole name must come before a part of it.
        names.sort_by_key(|name| std::cmp::Reverse(name.len()));
        let escaped: Vec<String> = names.iter().map(|name| regex::escape(name)).collect();
        let pattern = format!(r"\b{{start-half}}(?:{})\b{{end-half}}", escaped.join("|"));
        let regex = RegexBuilder::new(&pattern).case_insensitive(true).build();
        Erasure {
            id: id.into(),
            new_id,
            new_name,
            names: regex.ok().filter(|_| !names.is_empty()),
        }
    }

    /// A log in which the team, at `own_seat`, has its new names and says nothing.
    pub fn rewrite_log(&self, log: &[u8], own_seat: usize) -> Result<Rewritten, BadInput> {
        rewrite(log, &|seat, bot| {
            if seat != own_seat {
                return bot;
            }
            Identity {
                id: self.new_id.clone(),
                name: self.new_name.clone(),
                hash: bot.hash,
                is_silenced: true,
            }
        })
    }

    /// A text that the organiser wrote, without the names.
    pub fn without_names(&self, text: &str) -> String {
        match &self.names {
            Some(names) => names.replace_all(text, NoExpand(ERASED)).into(),
            None => text.into(),
        }
    }

    /// Rewrites the team wherever a stored value has it: as a bot, in a field `team`, or as a key
    /// of `teams`. Its bot becomes one that forfeits, since its files are gone.
    pub fn apply_to(&self, value: &mut Value) {
        if value["id"] == self.id && Entrant::deserialize(&*value).is_ok() {
            let mut bot = Source::broken(&self.new_id, "its code has been erased".into()).entrant;
            bot.name.clone_from(&self.new_name);
            *value = tree(bot);
            return;
        }
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.apply_to(item)),
            Value::Object(fields) => {
                if fields.get("team").is_some_and(|team| *team == self.id) {
                    fields["team"] = self.new_id.clone().into();
                    if let Some(name) = fields.get_mut("name") {
                        *name = self.new_name.clone().into();
                    }
                }
                if let Some(Value::Object(settings)) = fields.get_mut("teams") {
                    settings.shift_remove(&self.id);
                }
                fields.values_mut().for_each(|field| self.apply_to(field));
            }
            _ => {}
        }
    }
}
