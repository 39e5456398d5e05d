//! Finds the files of the outside game that an organiser has named, and takes their snapshot.

use std::fs;
use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use mazearena_games::GameFacts;
use mazearena_sandbox::{Host, HostFault};
use mazearena_text::{BadInput, MAX_CONFIG_BYTES, Toml, printable, read_text};
use serde::Deserialize;
use serde_json::json;
use toml::Spanned;

use crate::bot::file_list::{files_under, has_suffix};
use crate::bot::launch::MAX_NAME;
use crate::bot::{SnapshotStore, Source};
use crate::failure::Failure;

const MAX_BYTES: u64 = 32 << 20;
const PYTHON_FILE: &str = "game.py";
const MANIFEST: &str = "game.toml";
/// What comes before the colon in the name of another library's game.
const ADAPTERS: [&str; 2] = ["openspiel", "pettingzoo"];

/// `game.toml`
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    command: Spanned<Vec<String>>,
    build: Option<Spanned<Vec<String>>>,
}

/// Where an outside game is.
pub(super) enum GameFiles {
    Script(PathBuf),
    Folder(PathBuf),
    Adapted { adapter: &'static str, name: String },
}

impl GameFiles {
    /// The files that `argument` names, unless it can only be meant as a built-in game. A relative
    /// path starts from `base`.
    pub fn named(argument: &str, base: &Path) -> Option<GameFiles> {
        if let Some((prefix, name)) = argument.split_once(':')
            && let Some(adapter) = ADAPTERS.iter().find(|it| it.eq_ignore_ascii_case(prefix))
        {
            let name = name.trim().into();
            return Some(GameFiles::Adapted { adapter, name });
        }
        if mazearena_games::find(argument).is_ok() || argument.is_empty() {
            return None;
        }
        let path = base.join(argument);
        let is_manifest = path.file_name().is_some_and(|name| name == MANIFEST);
        if path.is_dir() {
            Some(GameFiles::Folder(path))
        } else if is_manifest {
            Some(GameFiles::Folder(path.with_file_name(".")))
        } else if has_suffix(&path, &["py"]) {
            Some(GameFiles::Script(path))
        } else {
            None
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            GameFiles::Script(path) | GameFiles::Folder(path) => Some(path),
            GameFiles::Adapted { .. } => None,
        }
    }

    /// Takes the snapshot, and gives those of the game's facts that need no running of it.
    pub fn snapshot(&self, host: &Host, snapshots: &SnapshotStore) -> Result<GameFacts, Failure> {
        let mut facts = GameFacts::default();
        match self {
            GameFiles::Script(path) => {
                let source = read_text(path, MAX_BYTES)?;
                facts.name = Source::id_of(path);
                let file = path.file_name().unwrap_or_default().to_string_lossy();
                facts.file = Some(printable(&file, 255));
                facts.hash = snapshot_of_source(&source, host, snapshots)?;
            }
            GameFiles::Adapted { adapter, name } => {
                // The hash is of these lines and not of the adapter, which can thus be mended.
                let source = format!(
                    "from mazearena_{adapter} import adapt\n\nGame = adapt({})\n",
                    json!(name)
                );
                facts.name = format!("{adapter}:{name}");
                facts.hash = snapshot_of_source(&source, host, snapshots)?;
            }
            GameFiles::Folder(folder) => {
                read_manifest(folder, &mut facts)?;
                facts.name = Source::id_of(folder);
                facts.hash = snapshot_of_folder(folder, snapshots)?;
            }
        }
        facts.name = printable(&facts.name, MAX_NAME);
        Ok(facts)
    }
}

/// The hash is the same whatever the file was called, and however it was saved.
fn snapshot_of_source(
    source: &str,
    host: &Host,
    snapshots: &SnapshotStore,
) -> Result<String, Failure> {
    let folder = host.temporary_folder()?;
    fs::write(folder.path().join(PYTHON_FILE), source).map_err(HostFault::cannot("copy a game"))?;
    snapshot_of_folder(folder.path(), snapshots)
}

pub(super) fn snapshot_of_folder(
    folder: &Path,
    snapshots: &SnapshotStore,
) -> Result<String, Failure> {
    let files = files_under(folder, Path::new("")).map_err(as_organisers)?;
    let sizes = files.iter().map(|file| folder.join(file).metadata());
    if sizes.flatten().map(|file| file.len()).sum::<u64>() > MAX_BYTES {
        let limit = ByteSize(MAX_BYTES);
        let cause = format!("a game may hold at most {limit}; remove what it does not need");
        return Err(BadInput::at(folder, cause).into());
    }
    let hash = snapshots.take_snapshot(folder, &files);
    hash.map_err(as_organisers)
}

/// What would be a team's fault in a bot's folder is the organiser's in a game's.
fn as_organisers(failure: Failure) -> Failure {
    match failure {
        Failure::Team(error) => BadInput(error.0).into(),
        other => other,
    }
}

fn read_manifest(folder: &Path, facts: &mut GameFacts) -> Result<(), BadInput> {
    let path = &folder.join(MANIFEST);
    if !path.exists() {
        if folder.join(PYTHON_FILE).is_file() {
            return Ok(());
        }
        let cause = format!("a game's folder needs {PYTHON_FILE} or {MANIFEST}; add one");
        return Err(BadInput::at(folder, cause));
    }
    let text = &read_text(path, MAX_CONFIG_BYTES)?;
    let file = Toml { path, text };
    let manifest: Manifest = file.parse()?;
    let words = |given: Spanned<Vec<String>>| {
        let span = given.span();
        let words = given.into_inner();
        if words.is_empty() || words.iter().any(|word| word.contains('\0')) {
            let cause = "this must be a list of words, such as [\"node\", \"game.mjs\"]";
            return Err(file.error(span, cause));
        }
        Ok(words)
    };
    facts.command = words(manifest.command)?;
    facts.build = manifest.build.map(words).transpose()?.unwrap_or_default();
    Ok(())
}
