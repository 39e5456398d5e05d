//! Each event's example match, which is played when it is first asked for.

use std::io::Cursor;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use mazearena_classroom::learn::Example;
use mazearena_league::event::{CycleSettings, Event};
use mazearena_league::{Arena, Result};
use mazearena_referee::TranscriptLine;
use mazearena_referee::log::Reader;
use mazearena_replay::Recording;

/// Anyone can ask for an example, so a game that fails is not run for every request.
const RETRY_AFTER: Duration = Duration::from_secs(60);

/// An example match that can be drawn.
pub struct ReadyExample {
    pub recording: Mutex<Recording>,
    pub exchange: Vec<TranscriptLine>,
    pub opening_action: Option<String>,
}

struct Attempt {
    terms: CycleSettings,
    at: Instant,
    example: Option<Arc<ReadyExample>>,
}

/// One event's example, for as long as its rules stay the same.
#[derive(Default)]
pub struct ExampleCache(tokio::sync::Mutex<Option<Attempt>>);

impl ExampleCache {
    /// It is `None` if the game or the host has failed, as the daemon's log then says.
    pub async fn get(
        self: Arc<Self>,
        arena: Arc<Arena>,
        event: Arc<Event>,
    ) -> Option<Arc<ReadyExample>> {
        // A task of its own holds the lock until the match ends, even if the client leaves.
        let task = tokio::spawn(async move {
            let mut last = self.0.lock().await;
            if !last.as_ref().is_some_and(|last| last.serves(&event)) {
                let playing = tokio::task::spawn_blocking(move || Attempt::make(&arena, &event));
                *last = playing.await.ok();
            }
            last.as_ref()?.example.clone()
        });
        task.await.ok().flatten()
    }
}

impl Attempt {
    fn make(arena: &Arena, event: &Event) -> Attempt {
        let example = play(arena, event).inspect_err(|error| {
            tracing::error!(
                event = event.id,
                "the example match can't be played: {error}"
            );
        });
        Attempt {
            terms: event.terms.clone(),
            at: Instant::now(),
            example: example.ok().map(Arc::new),
        }
    }

    fn serves(&self, event: &Event) -> bool {
        self.terms == event.terms && (self.example.is_some() || self.at.elapsed() < RETRY_AFTER)
    }
}

fn play(arena: &Arena, event: &Event) -> Result<ReadyExample> {
    let example = Example::play(arena, event)?;
    let reader = Reader::new(Path::new("the example"), Cursor::new(example.log))?;
    let mut recording = Recording::read(reader)?;
    recording.catch_up()?;
    Ok(ReadyExample {
        recording: Mutex::new(recording),
        exchange: example.exchange,
        opening_action: example.opening_action,
    })
}
