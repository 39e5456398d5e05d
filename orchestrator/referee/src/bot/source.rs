//! Works out what kind of bot a path is, and which files belong to it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use mazearena_games::{Game, Protocol};
use mazearena_text::{MAX_CONFIG_BYTES, Toml, printable, read_text};
use walkdir::WalkDir;

use super::manifest::{MAX_NAME, Manifest, script_command};
use super::{Entrant, FileOptions, Launch, toolchain};
use crate::failure::BadBot;
use crate::transport::http::parse_url;

/// The most files in one bot.
const MAX_FILES: usize = 50_000;
/// What tools leave in a folder, and no bot needs.
const LITTER: [&str; 5] = [
    ".git",
    "__pycache__",
    "__MACOSX",
    ".DS_Store",
    ".mypy_cache",
];

/// A bot where its author keeps it, before a snapshot is taken.
#[derive(Clone, Debug)]
pub struct Source {
    /// The bot, still without a hash.
    pub entrant: Entrant,
    pub(super) folder: PathBuf,
    /// Its files and folders, relative to `folder` and sorted.
    pub(super) files: Vec<PathBuf>,
}

fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

fn house_name(argument: &str) -> Option<&str> {
    argument
        .split_once(':')
        .filter(|(prefix, _)| prefix.eq_ignore_ascii_case("house"))
        .map(|(_, name)| name)
}

fn has_suffix(path: &Path, suffixes: &[&str]) -> bool {
    path.extension().is_some_and(|found| {
        suffixes
            .iter()
            .any(|suffix| found.eq_ignore_ascii_case(suffix))
    })
}

impl Source {
    /// Reads `house:NAME`, a folder, a `.py` file, a shared library or a URL. A relative path starts from `base`.
    pub fn find(argument: &str, base: &Path, game: &dyn Game) -> Result<Source, BadBot> {
        if let Some(name) = house_name(argument) {
            let bot = mazearena_bots::find(game.description().name, name)
                .map_err(BadBot)?
                .name;
            return Ok(Source::new(
                &format!("house:{bot}"),
                Launch::House { bot: bot.into() },
                base,
                Vec::new(),
            ));
        }
        if Source::is_pathless(argument) {
            parse_url(argument).map_err(|cause| BadBot::at(Path::new(argument), cause))?;
            return Ok(Source::new(
                argument,
                Launch::Url {
                    url: argument.into(),
                },
                base,
                Vec::new(),
            ));
        }
        let path = base.join(argument);
        let hint =
            "a bot is `house:NAME`, a folder, a .py file, a shared library or an http:// URL";
        let metadata =
            fs::metadata(&path).map_err(|error| BadBot::at(&path, format!("{error}; {hint}")))?;
        let source = if metadata.is_dir() {
            Source::of_folder(&path)?
        } else if Source::could_be_a_bot(&path) {
            Source::of_file(&path)?
        } else if file_name(&path).eq_ignore_ascii_case("bot.toml") {
            Source::of_folder(&path.with_file_name("."))?
        } else {
            return Err(BadBot::at(&path, hint));
        };
        let is_unsuited = match source.entrant.launch {
            Launch::Files { .. } => !game.description().offers(Protocol::CourseFiles),
            Launch::Once { .. } => !game.description().offers(Protocol::OneShot),
            _ => false,
        };
        if is_unsuited {
            let transport = source.entrant.launch.transport();
            let cause = format!(
                "the `{transport}` transport can't play {}; set another `transport` in bot.toml",
                game.description().name
            );
            return Err(BadBot::at(&path, cause));
        }
        Ok(source)
    }

    /// Reads a folder that a team sent. Its commands may run only its own files and the usual tools, since naming a
    /// program lets the bot read that program's installation.
    pub fn of_upload(folder: &Path, game: &dyn Game) -> Result<Source, BadBot> {
        let mut source = Source::find(".", folder, game)?;
        for command in [source.entrant.launch.command(), &source.entrant.build] {
            if let Some(program) = command
                .first()
                .filter(|program| !toolchain::is_open_to_uploads(program))
            {
                let cause = format!(
                    "an uploaded bot can't run `{}`; name a program such as `python3`, or a file of its own as `./run`",
                    printable(program, 100)
                );
                return Err(BadBot::at(&folder.join("bot.toml"), cause));
            }
        }
        source.entrant.uploaded = true;
        Ok(source)
    }

    /// When the latest of its files was saved.
    pub fn saved(&self) -> Option<SystemTime> {
        let saved = |file: &PathBuf| {
            let metadata = fs::symlink_metadata(self.folder.join(file))
                .ok()
                .filter(|metadata| !metadata.is_dir())?;
            let modified = metadata.modified().ok()?;
            // A file out of an archive can claim a time after it arrived.
            #[cfg(unix)]
            let modified = {
                use std::os::unix::fs::MetadataExt;
                let arrived = std::time::Duration::new(
                    metadata.ctime().max(0) as u64,
                    metadata.ctime_nsec() as u32,
                );
                modified.min(SystemTime::UNIX_EPOCH + arrived)
            };
            Some(modified)
        };
        self.files.iter().filter_map(saved).max()
    }

    /// Whether `argument` names a bot that has no files.
    pub fn is_pathless(argument: &str) -> bool {
        house_name(argument).is_some() || argument.contains("://")
    }

    /// Whether `path` is a folder, a Python script or a shared library.
    pub fn could_be_a_bot(path: &Path) -> bool {
        path.is_dir() || has_suffix(path, &["py", "so", "dylib", "dll"])
    }

    /// The id that the bot at `path` has, whether or not it can be read.
    pub fn id_of(path: &Path) -> String {
        let whole = if path.file_name().is_some() {
            path.into()
        } else {
            fs::canonicalize(path).unwrap_or_default()
        };
        let name = if path.is_file() {
            whole.file_stem()
        } else {
            whole.file_name()
        };
        printable(&name.unwrap_or_default().to_string_lossy(), 255)
    }

    /// A bot that forfeits every match for `reason`.
    pub fn broken(id: &str, reason: String) -> Source {
        Source::new(id, Launch::Broken { reason }, Path::new(""), Vec::new())
    }

    fn new(id: &str, launch: Launch, folder: &Path, files: Vec<PathBuf>) -> Source {
        let entrant = Entrant {
            id: id.into(),
            name: printable(id, MAX_NAME),
            hash: None,
            launch,
            build: Vec::new(),
            uploaded: false,
        };
        Source {
            entrant,
            folder: folder.into(),
            files,
        }
    }

    fn of_file(path: &Path) -> Result<Source, BadBot> {
        let real = fs::canonicalize(path).map_err(|error| BadBot::at(path, error))?;
        let folder = real.parent().unwrap_or(Path::new("/"));
        let name = file_name(&real);
        let (launch, files) = if has_suffix(path, &["py"]) {
            (
                Launch::Files {
                    command: script_command(&name),
                    files: FileOptions::default(),
                },
                companions(folder, &name)?,
            )
        } else {
            (
                Launch::Library {
                    library: name.clone(),
                    trusted: false,
                },
                vec![name.into()],
            )
        };
        Ok(Source::new(&Source::id_of(path), launch, folder, files))
    }

    fn of_folder(folder: &Path) -> Result<Source, BadBot> {
        let files = list(folder, Path::new(""))?;
        let at_top = || {
            files
                .iter()
                .filter(|file| file.components().count() == 1)
                .map(|file| file_name(file))
        };
        let named = |wanted: &str| at_top().find(|name| name.eq_ignore_ascii_case(wanted));
        let scripts: Vec<String> = at_top()
            .filter(|name| has_suffix(Path::new(name), &["py"]))
            .collect();
        let script =
            named("bot.py").or_else(|| scripts.first().filter(|_| scripts.len() == 1).cloned());
        // Notepad adds `.txt` without showing it.
        let (path, text) = match named("bot.toml")
            .or_else(|| named("bot.toml.txt"))
            .map(|name| folder.join(name))
        {
            Some(path) if path.is_symlink() || !path.is_file() => {
                return Err(BadBot::at(&path, "not a regular file"));
            }
            Some(path) => (
                path.clone(),
                read_text(&path, MAX_CONFIG_BYTES).map_err(BadBot::in_own_file)?,
            ),
            None if script.is_some() => (folder.into(), String::new()),
            None => {
                return Err(BadBot::at(
                    folder,
                    "the folder has neither bot.py nor bot.toml",
                ));
            }
        };
        let manifest = Manifest::parse(
            &Toml {
                path: &path,
                text: &text,
            },
            script.as_deref(),
        )
        .map_err(BadBot::in_own_file)?;
        let mut source = Source::new(&Source::id_of(folder), manifest.launch, folder, files);
        source.entrant.build = manifest.build;
        if let Some(name) = manifest.name {
            source.entrant.name = printable(name.trim(), MAX_NAME);
        }
        Ok(source)
    }
}

/// Everything beneath `folder/start`, following no links.
fn list(folder: &Path, start: &Path) -> Result<Vec<PathBuf>, BadBot> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        // Cargo and other tools mark their output folders with this file.
        let is_cache = entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
        let is_litter = LITTER.iter().any(|name| entry.file_name() == *name);
        !is_litter && (!is_cache || names_folder(folder, entry.file_name()))
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(folder.join(start))
        .min_depth(1)
        .into_iter()
        .filter_entry(is_wanted)
    {
        let entry = entry.map_err(|error| BadBot::at(folder, error))?;
        if files.len() == MAX_FILES {
            return Err(BadBot::at(
                folder,
                format!("a bot may have at most {MAX_FILES} files"),
            ));
        }
        files.extend(entry.path().strip_prefix(folder).map(Path::to_path_buf));
    }
    files.sort();
    Ok(files)
}

/// Whether the bot runs something from the subfolder `name` without building it first.
fn names_folder(folder: &Path, name: &std::ffi::OsStr) -> bool {
    let path = folder.join("bot.toml");
    let manifest = if path.is_file() {
        read_text(&path, MAX_CONFIG_BYTES).unwrap_or_default()
    } else {
        String::new()
    };
    let builds = manifest
        .lines()
        .any(|line| line.trim_start().starts_with("build"));
    !builds && manifest.contains(&format!("{}/", name.to_string_lossy()))
}

/// A lone script, with the siblings that it imports or names. The rest of its folder may be anybody's.
fn companions(folder: &Path, script: &str) -> Result<Vec<PathBuf>, BadBot> {
    let siblings = fs::read_dir(folder).map_err(|error| BadBot::at(folder, error))?;
    let siblings: Vec<PathBuf> = siblings
        .flatten()
        .map(|entry| PathBuf::from(entry.file_name()))
        .collect();
    let mut taken = BTreeSet::new();
    let mut to_read = vec![PathBuf::from(script)];
    while let Some(file) = to_read.pop() {
        let path = folder.join(&file);
        if !taken.insert(file.clone()) || path.is_symlink() {
            continue;
        }
        if path.is_dir() {
            to_read.extend(list(folder, &file)?);
        } else if has_suffix(&path, &["py"]) || file == Path::new(script) {
            let text = read_text(&path, 16 * MAX_CONFIG_BYTES).map_err(BadBot::in_own_file)?;
            let imports = text.lines().filter(|line| line.contains("import "));
            let words = imports.flat_map(|line| {
                line.split(|symbol: char| !symbol.is_alphanumeric() && symbol != '_')
            });
            let modules: BTreeSet<&str> = words.collect();
            let is_used = |sibling: &&PathBuf| {
                let name = sibling.to_string_lossy();
                let is_quoted = |quote| {
                    text.contains(&format!("{quote}{name}{quote}"))
                        || text.contains(&format!("/{name}{quote}"))
                };
                modules.contains(name.trim_end_matches(".py"))
                    || (folder.join(sibling).is_file() && ['"', '\''].into_iter().any(is_quoted))
            };
            to_read.extend(siblings.iter().filter(is_used).cloned());
        }
    }
    Ok(taken.into_iter().collect())
}
