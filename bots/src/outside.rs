//! The house bots of outside games. They know nothing of a game but what its messages offer.

use std::io;

use mazearena_games::random::Random;
use mazearena_protocol::{Bot, Handler, Start, Step};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

/// `house:random`: any of the legal actions.
pub(crate) struct RandomChooser(Random);

impl Bot for RandomChooser {
    type Setup = IgnoredAny;
    type View = IgnoredAny;
    /// A JSON string, since an action may hold any character.
    type Action = Value;

    fn start(start: Start<IgnoredAny>) -> Self {
        RandomChooser(Random::new(start.seed, "chooser"))
    }

    fn step(&mut self, mut step: Step<IgnoredAny>) -> Value {
        let chosen = self.0.below(step.actions.len());
        step.actions.swap_remove(chosen).into()
    }
}

/// `house:default`: the game's default action, which only house bots are told.
pub(crate) struct DefaultChooser;

#[derive(Deserialize)]
struct Message {
    #[serde(rename = "type")]
    kind: String,
    default_action: Option<String>,
}

impl Handler for DefaultChooser {
    fn handle(&mut self, message: &[u8], reply: &mut Vec<u8>) -> io::Result<()> {
        let message: Message = serde_json::from_slice(message)?;
        match message.kind.as_str() {
            "start" => reply.extend_from_slice(b"ready"),
            "step" => serde_json::to_writer(reply, &message.default_action)?,
            _ => {}
        }
        Ok(())
    }
}
