//! Who enters an event. Patterns are expanded afresh for each cycle, so teams can come and go.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use mazearena_games::Game;
use mazearena_referee::bot::manifest::MAX_NAME;
use mazearena_referee::bot::{Entrant, Launch, SnapshotStore, Source};
use mazearena_referee::{BadBot, Failure};
use mazearena_text::printable;

use super::Terms;

/// One team, before its bot is read.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub id: String,
    /// What [`Source::find`] takes.
    pub bot: String,
    pub path: Option<PathBuf>,
}

/// A team's latest good upload.
#[derive(Clone, Debug)]
pub struct Sent {
    pub at: Timestamp,
    pub bot: Entrant,
}

#[derive(Clone, Debug, Default)]
pub struct Roster {
    /// The event file's folder.
    pub base: PathBuf,
    pub patterns: Vec<String>,
    /// Teams that `[teams.ID]` gives a `bot`: their ids and bots.
    pub named: Vec<(String, String)>,
    pub names: BTreeMap<String, String>,
}

pub(super) fn is_pattern(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

/// The paths that `pattern` matches, sorted, leaving out hidden ones. A path that exists is taken as it is.
pub(super) fn expand(base: &Path, pattern: &str) -> Vec<PathBuf> {
    let pattern = pattern.replace('\\', "/");
    let literal = base.join(&pattern);
    if !is_pattern(&pattern) || literal.exists() {
        return vec![literal];
    }
    let whole = Path::new(&glob::Pattern::escape(&base.to_string_lossy()))
        .join(pattern.trim_end_matches('/'));
    let is_hidden = |path: &PathBuf| {
        path.file_name().is_some_and(|name| {
            [".", "__"]
                .iter()
                .any(|mark| name.to_string_lossy().starts_with(mark))
        })
    };
    glob::glob(&whole.to_string_lossy())
        .into_iter()
        .flatten()
        .flatten()
        .filter(|path| !is_hidden(path))
        .collect()
}

impl Roster {
    pub fn expand(&self, pattern: &str) -> Vec<Entry> {
        if Source::is_pathless(pattern) {
            let id = if pattern.contains("://") {
                pattern.into()
            } else {
                pattern.to_lowercase()
            };
            return vec![Entry {
                id: printable(&id, 255),
                bot: pattern.into(),
                path: None,
            }];
        }
        let paths = expand(&self.base, pattern)
            .into_iter()
            .filter(|path| !is_pattern(pattern) || Source::could_be_a_bot(path));
        paths
            .map(|path| Entry {
                id: Source::id_of(&path),
                bot: path.to_string_lossy().into(),
                path: Some(path),
            })
            .collect()
    }

    /// Every team, in the order of the file. A bot that two patterns match is entered once.
    pub fn entries(&self) -> Vec<Entry> {
        let named = self.named.iter().flat_map(|(id, bot)| {
            self.expand(bot).into_iter().take(1).map(|entry| Entry {
                id: id.clone(),
                ..entry
            })
        });
        let mut entries: Vec<Entry> = Vec::new();
        for entry in self
            .patterns
            .iter()
            .flat_map(|pattern| self.expand(pattern))
            .chain(named)
        {
            if !entries.contains(&entry) {
                entries.push(entry);
            }
        }
        entries
    }

    pub fn folders(&self) -> Vec<PathBuf> {
        let fixed_part = |pattern: &String| {
            Path::new(pattern)
                .iter()
                .take_while(|part| !is_pattern(&part.to_string_lossy()))
                .collect::<PathBuf>()
        };
        let patterns = self
            .patterns
            .iter()
            .chain(self.named.iter().map(|(_, bot)| bot));
        patterns
            .filter(|pattern| !Source::is_pathless(pattern))
            .map(|pattern| self.base.join(fixed_part(pattern)))
            .collect()
    }

    /// Takes a snapshot of every team's bot. One that can't be read is entered all the same, to forfeit. Teams that
    /// have only an upload come last.
    pub fn snapshot(
        &self,
        game: &dyn Game,
        terms: &Terms,
        snapshots: &SnapshotStore,
        mut sent: Vec<Sent>,
    ) -> Result<Vec<Entrant>, Failure> {
        let mut entrants: Vec<Entrant> = Vec::new();
        for entry in self.entries() {
            if entrants.iter().any(|entrant| entrant.id == entry.id) {
                tracing::warn!(
                    "{} is left out, since another team has the id {}",
                    printable(&entry.bot, 300),
                    entry.id
                );
                continue;
            }
            let upload = sent.extract_if(.., |sent| sent.bot.id == entry.id).next();
            entrants.push(self.take(&entry, upload, game, snapshots)?);
        }
        entrants.extend(sent.into_iter().map(|sent| sent.bot));
        Ok(entrants
            .into_iter()
            .map(|entrant| self.dress(entrant, terms))
            .collect())
    }

    /// The newer of a team's folder and its upload.
    pub fn take(
        &self,
        entry: &Entry,
        upload: Option<Sent>,
        game: &dyn Game,
        snapshots: &SnapshotStore,
    ) -> Result<Entrant, Failure> {
        let source = Source::find(&entry.bot, Path::new(""), game);
        let saved = source
            .as_ref()
            .ok()
            .and_then(|source| Timestamp::try_from(source.saved()?).ok());
        if let Some(upload) = upload.filter(|upload| saved.is_none_or(|saved| saved <= upload.at)) {
            return Ok(upload.bot);
        }
        let taken = match source
            .map_err(Failure::Team)
            .and_then(|source| snapshots.add(&source))
        {
            Ok(entrant) => Ok(entrant),
            Err(Failure::Team(error)) => Err(error),
            Err(other) => return Err(other),
        };
        // The reason is shown to everyone, so it leaves out where the organiser keeps things.
        let own_part = |error: BadBot| error.0.replace(&format!("{}/", self.base.display()), "");
        let mut entrant =
            taken.unwrap_or_else(|error| Source::broken(&entry.id, own_part(error)).entrant);
        if entrant.name == entrant.id {
            entrant.name = printable(&entry.id, MAX_NAME);
        }
        Ok(Entrant {
            id: entry.id.clone(),
            ..entrant
        })
    }

    /// The entrant with the name and the settings that the event file gives it.
    pub fn dress(&self, mut entrant: Entrant, terms: &Terms) -> Entrant {
        entrant.name = self
            .names
            .get(&entrant.id)
            .map_or(entrant.name, |name| printable(name, MAX_NAME));
        terms.apply_to(entrant)
    }
}

impl Terms {
    /// The entrant with what the organiser has set for it. `[teams.ID.files]` beats its `bot.toml`, which beats `[files]`.
    pub(crate) fn apply_to(&self, mut entrant: Entrant) -> Entrant {
        let team = self.teams.get(&entrant.id).cloned().unwrap_or_default();
        match &mut entrant.launch {
            Launch::Files { files, .. } => *files = team.files.or(files).or(&self.files),
            Launch::Library { trusted, .. } => *trusted = team.trust && !entrant.uploaded,
            _ => {}
        }
        entrant
    }
}
