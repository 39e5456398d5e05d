//! The bots that an event file enters.

use std::collections::BTreeMap;
use std::path::PathBuf;

use mazearena_referee::bot::Source;
use mazearena_sandbox::HostFault;
use mazearena_text::printable;

use super::patterns::{fixed_prefix, has_wildcard, matching_paths};

/// The most teams in one event.
pub const MAX_TEAMS: usize = 1000;
/// The most characters in the id of an event, or of a team that its file enters.
pub(super) const MAX_ID: usize = 255;

/// One team, before its bot is read.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TeamEntry {
    pub id: String,
    /// What [`Source::find`] takes.
    pub bot: String,
    /// `None` for a house bot or a URL.
    pub path: Option<PathBuf>,
}

/// A team that `[teams.ID]` gives a `bot`.
#[derive(Clone, Debug)]
pub(super) struct NamedBot {
    pub id: String,
    pub pattern: String,
}

/// The bots that an event file enters, as it writes them. Patterns are expanded afresh for each
/// cycle, so teams can come and go.
#[derive(Clone, Debug)]
pub(crate) struct EntryList {
    /// The event file's folder.
    pub base: PathBuf,
    /// From `bots`.
    pub(super) patterns: Vec<String>,
    pub(super) named_bots: Vec<NamedBot>,
    /// The names that `[teams.ID]` gives, by id.
    pub(super) names: BTreeMap<String, String>,
}

impl EntryList {
    /// Every team, in the order of the file. A bot that two patterns match is entered once.
    pub fn entries(&self) -> Result<Vec<TeamEntry>, HostFault> {
        let mut matched = Vec::new();
        for pattern in &self.patterns {
            matched.extend(self.expand(pattern)?);
        }
        for named in &self.named_bots {
            if let Some(mut entry) = self.expand(&named.pattern)?.into_iter().next() {
                entry.id.clone_from(&named.id);
                matched.push(entry);
            }
        }
        let mut entries = Vec::new();
        for entry in matched {
            if !entries.contains(&entry) {
                entries.push(entry);
            }
        }
        Ok(entries)
    }

    /// The teams that one pattern enters now.
    pub(super) fn expand(&self, pattern: &str) -> Result<Vec<TeamEntry>, HostFault> {
        if Source::is_pathless(pattern) {
            let is_url = pattern.contains("://");
            let id = if is_url {
                pattern.into()
            } else {
                pattern.to_lowercase()
            };
            return Ok(vec![TeamEntry {
                id: printable(&id, MAX_ID),
                bot: pattern.into(),
                path: None,
            }]);
        }
        let mut paths = matching_paths(&self.base, pattern)?;
        if has_wildcard(pattern) {
            paths.retain(|path| Source::could_be_a_bot(path));
        }
        let entry = |path: PathBuf| TeamEntry {
            id: Source::id_of(&path),
            bot: path.to_string_lossy().into(),
            path: Some(path),
        };
        Ok(paths.into_iter().map(entry).collect())
    }

    /// The folders in which a bot could appear or change.
    pub fn folders(&self) -> Vec<PathBuf> {
        let named = self.named_bots.iter().map(|named| &named.pattern);
        self.patterns
            .iter()
            .chain(named)
            .filter(|pattern| !Source::is_pathless(pattern))
            .map(|pattern| self.base.join(fixed_prefix(pattern)))
            .collect()
    }
}
