//! A match between house bots, under an event's rules.

use std::sync::Arc;
use std::time::Duration;

use mazearena_league::event::Event;
use mazearena_league::{Arena, Result};
use mazearena_referee::log::MemorySink;
use mazearena_referee::outside::GameLoader;
use mazearena_referee::{MatchSpec, TranscriptLine};

use crate::practice::within_duration;

/// It has nothing to do with the event's own seeds, and its map is a generated one.
const SEED: u64 = 1;
const MAX_STEPS: u64 = 1000;
const MAX_DURATION: Duration = Duration::from_secs(5);

/// One match that shows how an event's game goes.
pub struct Example {
    /// Compressed.
    pub log: Vec<u8>,
    /// The first lines between the referee and seat 0, and the end message.
    pub exchange: Vec<TranscriptLine>,
    /// An action that a starter can begin with, in a game that lists none.
    pub opening_action: Option<String>,
}

impl Example {
    pub fn play(arena: &Arena, event: &Event) -> Result<Example> {
        let game = event.terms.game()?;
        let rules = within_duration(event, MAX_DURATION)?;
        let rules = rules.with(game, "steps", rules.steps.min(MAX_STEPS))?;
        let seats = event.terms.format.seats();
        let spec = MatchSpec {
            game,
            rules,
            map: Arc::new(game.generate_map(SEED, seats)),
            seed: SEED,
            bots: MatchSpec::fill_seats(game, Vec::new(), seats),
            has_public_log: true,
        };
        let loader = GameLoader {
            host: &arena.host,
            snapshots: &arena.snapshots,
            cancellation: &arena.cancellation,
        };
        let opening_action = loader.opening_action(game, &spec.rules)?;

        let mut referee = arena.referee();
        referee.transcript = Some(Vec::new());
        let mut log = MemorySink::default();
        referee.play(&spec, &mut log)?;
        Ok(Example {
            log: log.bytes,
            exchange: referee.transcript.take().unwrap_or_default(),
            opening_action,
        })
    }
}
