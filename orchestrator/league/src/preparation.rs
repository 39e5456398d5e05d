//! Finds how to run the bots of an event that have no `bot.toml`.

use std::collections::BTreeMap;
use std::sync::Mutex;

use mazearena_games::json::tree;
use mazearena_kit::check::Checker;
use mazearena_kit::parallel;
use mazearena_referee::bot::{Entrant, InferenceScope};

use crate::error::Result;
use crate::event::Event;
use crate::lock::lock;

/// What has been found, so that a version of a bot is tried once and not in every cycle.
#[derive(Default)]
pub(crate) struct PreparedBots {
    /// By the ids of the event and the team.
    found: Mutex<BTreeMap<(String, String), PreparedBot>>,
}

struct PreparedBot {
    /// The bot before its trials, and the event's settings during them.
    question: String,
    bot: Entrant,
}

impl PreparedBots {
    /// `bots`, each with the launch that it is to play with.
    pub fn prepare(
        &self,
        bots: &[Entrant],
        event: &Event,
        checker: &Checker<'_>,
    ) -> Result<Vec<Entrant>> {
        parallel::try_map(bots, parallel::checks_at_once(), |bot| {
            self.prepare_one(bot, event, checker)
        })
    }

    fn prepare_one(&self, bot: &Entrant, event: &Event, checker: &Checker<'_>) -> Result<Entrant> {
        if bot.to_infer == InferenceScope::Nothing {
            return Ok(bot.clone());
        }
        let key = (event.id.clone(), bot.id.clone());
        let question = tree((bot, &event.terms)).to_string();
        if let Some(known) = lock(&self.found).get(&key)
            && known.question == question
        {
            return Ok(known.bot.clone());
        }
        let bot = checker.prepare(bot, &|bot| event.terms.apply_to(bot))?;
        let prepared = PreparedBot {
            question,
            bot: bot.clone(),
        };
        lock(&self.found).insert(key, prepared);
        Ok(bot)
    }
}
