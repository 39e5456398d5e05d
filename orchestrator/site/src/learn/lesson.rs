//! An event's rules, limits and messages, in the manual's words.

use mazearena_bots::manual;
use mazearena_games::Game;
use mazearena_referee::rules::Rules;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::markdown::{Document, Node};

/// The referee's rules that a bot's author must know. Some others name paths of the host.
const LIMITS: [&str; 11] = [
    "move_time",
    "start_time",
    "bank",
    "max_missed",
    "steps",
    "duration",
    "order",
    "extra_actions",
    "memory",
    "processes",
    "disk",
];

/// What a student must read to write a bot for one event.
#[derive(Serialize, JsonSchema)]
pub struct Lesson {
    /// The game's rules.
    rules: Vec<Node>,
    /// How a stdio bot talks to the referee.
    protocol: Vec<Node>,
    /// What this game's messages hold.
    messages: Vec<Node>,
    /// How this game's house bots play, if its page says.
    house_bots: Vec<Node>,
    /// The event's settings of the referee's rules, and then of the game's own.
    limits: Vec<Limit>,
}

/// One rule as an event has set it.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "RuleInForce")]
struct Limit {
    name: String,
    value: Value,
    meaning: Vec<Node>,
}

impl Lesson {
    pub fn of(game: &dyn Game, rules: &Rules) -> Lesson {
        let protocol = Document::parse(manual::BOTS).section("Stdio");
        let Some(page) = manual::of_game(game) else {
            let about = Document::parse(game.outside().map_or("", |facts| &facts.about));
            return Lesson {
                limits: limits(rules, &about),
                rules: about.0,
                protocol,
                messages: Document::parse(manual::OWN_GAMES).section("What a bot sees"),
                house_bots: Vec::new(),
            };
        };
        let page = Document::parse(page);
        Lesson {
            rules: [page.introduction(), page.section("Rules")].concat(),
            protocol,
            messages: page.section("Messages"),
            house_bots: page.section("House bots"),
            limits: limits(rules, &page),
        }
    }
}

fn limits(rules: &Rules, games_page: &Document) -> Vec<Limit> {
    let common_page = Document::parse(manual::RULES);
    let limit = |name: &str, page: &Document| {
        Some(Limit {
            name: name.into(),
            value: rules.table.get(name)?.clone(),
            meaning: page.meaning_of(name).unwrap_or_default(),
        })
    };
    let is_off = |name: &str| match name {
        "bank" => rules.bank.is_zero(),
        "duration" => rules.duration.is_none(),
        _ => false,
    };
    let common = LIMITS.into_iter().filter(|name| !is_off(name));
    let own = rules.table.keys().filter(|name| !Rules::is_referees(name));
    common
        .filter_map(|name| limit(name, &common_page))
        .chain(own.filter_map(|name| limit(name, games_page)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_has_every_part_of_every_games_lesson() {
        for &game in mazearena_games::GAMES {
            let name = game.description().name;
            let lesson = Lesson::of(game, &Rules::read(game, &Default::default()).unwrap());
            for part in [&lesson.rules, &lesson.protocol, &lesson.messages] {
                assert!(part.len() > 2, "{name}");
            }
            let common = lesson
                .limits
                .iter()
                .filter(|it| LIMITS.contains(&&*it.name));
            assert_eq!(common.filter(|it| !it.meaning.is_empty()).count(), 9);
            let text = serde_json::to_string(&lesson).unwrap();
            for command in ["mazearena match", "mazearena solve", "checkout"] {
                assert!(!text.contains(command), "{name}: {command}");
            }
        }
    }
}
