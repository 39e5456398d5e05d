//! Works out what kind of bot a path or a name is.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use mazearena_games::{Game, Protocol};
use mazearena_text::{MAX_CONFIG_BYTES, Toml, printable};

use super::entrant::{Entrant, InferenceScope};
use super::file_list::{files_under, has_suffix};
use super::launch::{FileOptions, Launch, MAX_NAME};
use super::lone_script::{ORGANISERS_SUFFIXES, script_and_its_siblings};
use super::manifest::{MANIFEST_NAMES, Manifest, file_bot_command};
use super::others_files::OthersFiles;
use super::own_files::{not_regular, read_failure, read_own_text};
use super::toolchain;
use super::url::parse_url;
use crate::failure::{BadBot, Failure};

const NO_DEFAULT: &str = "the folder has neither bot.py nor bot.toml; add one";
const KINDS_OF_BOT: &str =
    "a bot is `house:NAME`, a folder, a .py file, a shared library or an http:// URL";

/// A bot where its author keeps it, before a snapshot is taken.
#[derive(Clone, Debug)]
pub struct Source {
    /// The bot, still without a hash.
    pub entrant: Entrant,
    pub(super) folder: PathBuf,
    /// Its files and folders, relative to `folder` and sorted.
    pub(super) files: Vec<PathBuf>,
}

impl Source {
    /// Reads `house:NAME`, a folder, a `.py` file, a shared library or a URL. A relative path
    /// starts from `base`.
    pub fn find(argument: &str, base: &Path, game: &dyn Game) -> Result<Source, Failure> {
        if let Some(name) = house_name(argument) {
            let bot = mazearena_bots::find(game, name).map_err(BadBot)?;
            return Ok(Source::house(bot.name));
        }
        if is_url(argument) {
            parse_url(argument).map_err(|cause| BadBot::at(Path::new(argument), cause))?;
            let launch = Launch::Url {
                url: argument.into(),
            };
            return Ok(Source::new(argument, launch, base, Vec::new()));
        }
        Source::at(&base.join(argument), game, &OthersFiles::default())
    }

    pub(crate) fn house(name: &str) -> Source {
        let launch = Launch::House { bot: name.into() };
        Source::new(&format!("house:{name}"), launch, Path::new(""), Vec::new())
    }

    /// Reads the bot at `path`, keeping it from the files of `others`. One that has no `bot.toml`,
    /// and can't be run in the default way, is [`Launch::Broken`] until a way is inferred.
    pub fn at(path: &Path, game: &dyn Game, others: &OthersFiles<'_>) -> Result<Source, Failure> {
        let mut source = Source::of_path(path, others)?;
        source.check_programs(path, others)?;
        if let Err(reason) = check_transport(&source.entrant.launch, game) {
            if source.entrant.to_infer == InferenceScope::Nothing {
                return Err(BadBot::at(path, reason).into());
            }
            source.entrant.launch = Launch::Broken { reason };
        }
        Ok(source)
    }

    /// Refuses a bot that could play only if a way to run it were inferred.
    pub fn runnable(self) -> Result<Source, BadBot> {
        match &self.entrant.launch {
            Launch::Broken { reason } => Err(BadBot::at(&self.folder, reason)),
            _ => Ok(self),
        }
    }

    /// Reads a folder that a team sent. Its commands may run only its own files and the usual
    /// tools, since naming a program lets the bot read that program's installation.
    pub fn of_upload(folder: &Path, game: &dyn Game) -> Result<Source, Failure> {
        let mut source = Source::find(".", folder, game)?;
        for command in [source.entrant.launch.command(), &source.entrant.build] {
            if let Some(program) = command.first()
                && !toolchain::is_open_to_uploads(program)
            {
                let cause = format!(
                    "an uploaded bot can't run `{}`; name a program such as `python3`, or a file of its own as `./run`",
                    printable(program, 100)
                );
                return Err(BadBot::at(&folder.join("bot.toml"), cause).into());
            }
        }
        source.entrant.uploaded = true;
        Ok(source)
    }

    /// Reads a folder that a team handed in, as if it had no `bot.toml` and no default way to run.
    pub fn to_infer_afresh(folder: &Path) -> Result<Source, Failure> {
        let mut files = files_under(folder, Path::new(""))?;
        files.retain(|file| file != Path::new("bot.toml"));
        let reason = "None of its files is a program that can be run".into();
        let mut source = Source::new(
            &Source::id_of(folder),
            Launch::Broken { reason },
            folder,
            files,
        );
        source.entrant.to_infer = InferenceScope::Folder;
        source.entrant.uploaded = true;
        Ok(source)
    }

    /// When the latest of its files was saved.
    pub fn saved(&self) -> Option<SystemTime> {
        self.files
            .iter()
            .filter_map(|file| saved_at(&self.folder.join(file)))
            .max()
    }

    /// Whether `argument` names a bot that has no files.
    pub fn is_pathless(argument: &str) -> bool {
        house_name(argument).is_some() || is_url(argument)
    }

    /// Whether `path` is a folder, a Python script or a shared library.
    pub fn could_be_a_bot(path: &Path) -> bool {
        path.is_dir() || has_suffix(path, &["py", "so", "dylib", "dll"])
    }

    /// The id that the bot at `path` has, whether or not it can be read.
    pub fn id_of(path: &Path) -> String {
        // A path such as `.` has no name until it is resolved.
        let named = match path.file_name() {
            Some(_) => path.into(),
            None => dunce::canonicalize(path).unwrap_or_default(),
        };
        let name = if path.exists() && !path.is_dir() {
            named.file_stem()
        } else {
            named.file_name()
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
            directory: String::new(),
            to_infer: InferenceScope::Nothing,
            uploaded: false,
        };
        Source {
            entrant,
            folder: folder.into(),
            files,
        }
    }

    fn of_path(path: &Path, others: &OthersFiles<'_>) -> Result<Source, Failure> {
        let metadata = match fs::metadata(path) {
            Ok(metadata) => metadata,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Err(BadBot::at(path, format!("{error}; {KINDS_OF_BOT}")).into());
            }
            Err(error) => return Err(read_failure(path, error)),
        };
        if others.are_linked_by(path) {
            return Err(links_to_others(path));
        }
        if metadata.is_dir() {
            Source::of_folder(path, others)
        } else if Source::could_be_a_bot(path) {
            Source::of_file(path, others)
        } else if file_name(path).eq_ignore_ascii_case("bot.toml") {
            Source::of_folder(&path.with_file_name("."), others)
        } else {
            Err(BadBot::at(path, KINDS_OF_BOT).into())
        }
    }

    /// A bot may read the program that it names, so that must not be a rival's.
    fn check_programs(&self, path: &Path, others: &OthersFiles<'_>) -> Result<(), BadBot> {
        let own = dunce::canonicalize(path).unwrap_or_default();
        for command in [self.entrant.launch.command(), &self.entrant.build] {
            if let Some(program) = command.first()
                && others.hold_program(Path::new(program), &own)
            {
                let cause = "it runs a program that is somebody else's; name one of its own files";
                return Err(BadBot::at(path, cause));
            }
        }
        Ok(())
    }

    fn of_file(path: &Path, others: &OthersFiles<'_>) -> Result<Source, Failure> {
        if !path.is_file() {
            return Err(not_regular(path));
        }
        let real = dunce::canonicalize(path).map_err(|error| read_failure(path, error))?;
        if has_suffix(&real, &ORGANISERS_SUFFIXES) {
            return Err(links_to_others(path));
        }
        let folder = real.parent().unwrap_or(Path::new("/"));
        let name = file_name(&real);
        let id = Source::id_of(path);
        if has_suffix(path, &["py"]) {
            let launch = Launch::Files {
                command: file_bot_command(&name),
                files: FileOptions::default(),
            };
            let files = script_and_its_siblings(folder, &name, others)?;
            let mut source = Source::new(&id, launch, folder, files);
            source.entrant.to_infer = InferenceScope::Script;
            return Ok(source);
        }
        let launch = Launch::Library {
            library: name.clone(),
            trusted: false,
        };
        Ok(Source::new(&id, launch, folder, vec![name.into()]))
    }

    fn of_folder(folder: &Path, others: &OthersFiles<'_>) -> Result<Source, Failure> {
        let real = dunce::canonicalize(folder).map_err(|error| read_failure(folder, error))?;
        let not_its_own = others.beneath(&real, &real);
        let mut files = files_under(folder, Path::new(""))?;
        files.retain(|file| !not_its_own.iter().any(|other| file.starts_with(other)));
        let top_names: Vec<String> = files
            .iter()
            .filter(|file| file.components().count() == 1)
            .map(|file| file_name(file))
            .collect();
        let id = Source::id_of(folder);
        let Some(manifest) = read_manifest(folder, &top_names)? else {
            let mut source = Source::new(&id, default_launch(&top_names), folder, files);
            source.entrant.to_infer = InferenceScope::Folder;
            return Ok(source);
        };
        check_directory(folder, &files, &manifest.directory)?;
        let mut source = Source::new(&id, manifest.launch, folder, files);
        source.entrant.build = manifest.build;
        source.entrant.directory = manifest.directory;
        if let Some(name) = manifest.name {
            source.entrant.name = printable(name.trim(), MAX_NAME);
        }
        Ok(source)
    }
}

fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

fn house_name(argument: &str) -> Option<&str> {
    let (prefix, name) = argument.split_once(':')?;
    prefix.eq_ignore_ascii_case("house").then_some(name)
}

fn is_url(argument: &str) -> bool {
    argument.contains("://")
}

fn check_transport(launch: &Launch, game: &dyn Game) -> Result<(), String> {
    let game = game.description();
    let needed = match launch {
        Launch::Files { .. } => Protocol::CourseFiles,
        Launch::Once { .. } => Protocol::OneShot,
        _ => return Ok(()),
    };
    if !game.offers(needed) {
        return Err(format!(
            "the `{}` transport can't play {}; set another `transport` in bot.toml",
            launch.transport(),
            game.name
        ));
    }
    if let Launch::Once { map, .. } = launch
        && let Some(form) = map.form
        && !game.map_forms.contains(&form)
    {
        let forms: Vec<&str> = game.map_forms.iter().map(|form| form.name()).collect();
        return Err(format!(
            "a map of {} has no form `{}`; in bot.toml, set `form` to one of: {}",
            game.name,
            form.name(),
            forms.join(", ")
        ));
    }
    Ok(())
}

/// A `directory` must be a folder among the bot's `files`, and not a link to one.
fn check_directory(folder: &Path, files: &[PathBuf], directory: &str) -> Result<(), BadBot> {
    let path = folder.join(directory);
    let is_listed = files.iter().any(|file| file == Path::new(directory));
    if directory.is_empty() || (is_listed && path.is_dir() && !path.is_symlink()) {
        return Ok(());
    }
    let cause = format!(
        "`directory` is `{}`, but the bot has no such folder",
        printable(directory, 100)
    );
    Err(BadBot::at(&folder.join("bot.toml"), cause))
}

/// The one of `names` that is `wanted`, in any letter case.
fn find_name<'a>(names: &'a [String], wanted: &str) -> Option<&'a str> {
    names
        .iter()
        .map(String::as_str)
        .find(|name| name.eq_ignore_ascii_case(wanted))
}

/// `bot.py`, or else the only Python script.
fn main_script(names: &[String]) -> Option<&str> {
    let scripts: Vec<&String> = names
        .iter()
        .filter(|name| has_suffix(Path::new(name), &["py"]))
        .collect();
    match scripts[..] {
        [only] => Some(only),
        _ => find_name(names, "bot.py"),
    }
}

/// How a folder with these `names` is run if it has no `bot.toml`.
fn default_launch(names: &[String]) -> Launch {
    match main_script(names) {
        Some(script) => Launch::Files {
            command: file_bot_command(script),
            files: FileOptions::default(),
        },
        None => Launch::Broken {
            reason: NO_DEFAULT.into(),
        },
    }
}

/// Reads the `bot.toml` among a folder's `names`, if there is one.
fn read_manifest(folder: &Path, names: &[String]) -> Result<Option<Manifest>, Failure> {
    let Some(name) = MANIFEST_NAMES
        .iter()
        .find_map(|wanted| find_name(names, wanted))
    else {
        return Ok(None);
    };
    let path = &folder.join(name);
    if path.is_symlink() || !path.is_file() {
        return Err(not_regular(path));
    }
    let text = &read_own_text(path, MAX_CONFIG_BYTES)?;
    let manifest = Manifest::parse(&Toml { path, text }, main_script(names));
    Ok(Some(manifest.map_err(BadBot::in_own_file)?))
}

fn links_to_others(path: &Path) -> Failure {
    let cause = "it is a link to somebody else's files; put the bot itself there";
    BadBot::at(path, cause).into()
}

/// When a file was saved. A folder has no such time.
fn saved_at(path: &Path) -> Option<SystemTime> {
    let metadata = fs::symlink_metadata(path).ok()?;
    if metadata.is_dir() {
        return None;
    }
    let modified = metadata.modified().ok()?;
    // A file out of an archive can claim a time after it arrived.
    #[cfg(unix)]
    let modified = {
        use std::os::unix::fs::MetadataExt;
        let arrived =
            std::time::Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32);
        modified.min(SystemTime::UNIX_EPOCH + arrived)
    };
    Some(modified)
}
