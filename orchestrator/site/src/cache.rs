//! What is costly to work out is worked out once for everyone who is asking.

use std::collections::{HashMap, VecDeque};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use axum::body::Bytes;
use mazearena_league::live::Feed;
use mazearena_referee::log::Reader;
use mazearena_replay::Recording;
use mazearena_text::BadInput;

use super::call::{Call, Reply};
use super::lock;
use super::routes::Data;

/// How many matches are kept ready to be drawn.
const FILMS: usize = 6;

struct Answer {
    revision: i64,
    begun: Instant,
    bytes: Bytes,
}

/// The latest answer to each question about a whole event.
#[derive(Default)]
pub(super) struct Answers(Mutex<HashMap<String, Arc<Mutex<Option<Answer>>>>>);

impl Answers {
    /// Never gives anything older than the store as it was when the request arrived.
    pub fn get<T>(
        &self,
        call: &Call,
        key: String,
        work: impl FnOnce() -> Reply<Data<T>>,
    ) -> Reply<Data<T>> {
        let slot = lock(&self.0).entry(key).or_default().clone();
        let mut slot = lock(&slot);
        let begun = Instant::now();
        let revision = call.site.revision()?;
        if let Some(known) = slot
            .as_ref()
            .filter(|known| known.revision == revision || known.begun >= call.arrived)
        {
            return Ok(Data::ready(known.bytes.clone()));
        }
        work().inspect(|data| {
            *slot = Some(Answer {
                revision,
                begun,
                bytes: data.0.clone(),
            })
        })
    }
}

/// Where a recording comes from. A match that is played again has the same id, but another feed.
#[derive(Clone)]
enum Source {
    Stored(String),
    Live(Arc<Feed>),
}

type Shelved = Arc<Mutex<Option<Recording>>>;

/// The matches that were drawn last.
#[derive(Default)]
pub(super) struct Films(Mutex<VecDeque<(Source, Shelved)>>);

impl Films {
    fn view<T>(
        &self,
        source: Source,
        open: impl FnOnce() -> Result<Reader<'static>, BadInput>,
        view: impl FnOnce(&mut Recording) -> T,
    ) -> Result<T, BadInput> {
        let mut films = lock(&self.0);
        let known = films.iter().position(|(known, _)| match (known, &source) {
            (Source::Stored(known), Source::Stored(id)) => known == id,
            (Source::Live(known), Source::Live(feed)) => Arc::ptr_eq(known, feed),
            _ => false,
        });
        let entry = known
            .and_then(|index| films.remove(index))
            .unwrap_or((source, Shelved::default()));
        films.push_front(entry.clone());
        films.truncate(FILMS);
        drop(films);
        let mut slot = lock(&entry.1);
        let mut recording = slot.take().map_or_else(|| Recording::read(open()?), Ok)?;
        recording.catch_up()?;
        Ok(view(slot.insert(recording)))
    }

    pub fn stored<T>(
        &self,
        id: &str,
        log: Vec<u8>,
        view: impl FnOnce(&mut Recording) -> T,
    ) -> Result<T, BadInput> {
        self.view(
            Source::Stored(id.into()),
            || Reader::new(Path::new(id), std::io::Cursor::new(log)),
            view,
        )
    }

    pub fn live<T>(
        &self,
        feed: &Arc<Feed>,
        view: impl FnOnce(&mut Recording) -> T,
    ) -> Result<T, BadInput> {
        self.view(
            Source::Live(feed.clone()),
            || Reader::new(Path::new("the live log"), feed.clone().listen()),
            view,
        )
    }
}
