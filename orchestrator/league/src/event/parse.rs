//! Reads an event file, and checks all of it before anything plays.

use std::path::Path;

use mazearena_games::random::MAX_SEED;
use mazearena_games::rules::Table;
use mazearena_games::{DEFAULT_GAME, Game};
use mazearena_referee::Failure;
use mazearena_referee::bot::FileOptions;
use mazearena_referee::outside::GameLoader;
use mazearena_text::{BadInput, MAX_CONFIG_BYTES, Toml, printable, read_text};
use sha2::{Digest, Sha256};

use super::checked::{Event, MapFile, Uploads};
use super::entry_list::MAX_ID;
use super::file::EventFile;
use super::keys::{RawEvent, span, value};
use super::settings::{CycleSettings, SeedScheme};
use super::{dates, format, grading, opponents, rules, teams};

/// The most characters in an event's name.
const MAX_NAME: usize = 200;
/// The fewest bytes in a `secret`.
const MIN_SECRET: usize = 16;

/// Loads an outside game, as [`GameLoader::find`] does. It is called for no other kind.
pub type FindGame<'a> = &'a dyn Fn(&str, &Path, &Table) -> Result<&'static dyn Game, Failure>;

impl Event {
    /// Reads and checks the whole file.
    pub fn load(path: &Path, find_game: FindGame<'_>) -> Result<Event, Failure> {
        Event::parse(path, &read_text(path, MAX_CONFIG_BYTES)?, find_game)
    }

    /// Checks `text` as if it were the file at `path`.
    pub fn parse(path: &Path, text: &str, find_game: FindGame<'_>) -> Result<Event, Failure> {
        let toml = Toml { path, text };
        let keys: RawEvent = toml.parse()?;
        let path = std::path::absolute(path).map_err(|error| BadInput::at(path, error))?;
        let base = path.parent().unwrap_or(&path);
        let file = EventFile {
            game: read_game(&toml, &keys, base, find_game)?,
            toml: &toml,
            keys,
            base: base.into(),
        };
        Ok(read_event(&file, &path)?)
    }

    /// The JSON Schema of an event file.
    pub fn schema(generator: schemars::SchemaGenerator) -> schemars::Schema {
        generator.into_root_schema_for::<RawEvent>()
    }
}

fn read_event(file: &EventFile<'_>, path: &Path) -> Result<Event, BadInput> {
    let keys = &file.keys;
    let format = format::read(file)?;
    let rules = rules::read(file)?;
    let maps = rules::read_maps(file, &rules, format.seats())?;
    let unused_starts = rules::unused_starts(file, &maps, format.seats());
    let schedule = dates::read_schedule(file)?;
    let grading = grading::read(file, &rules, &maps, format.seats())?;
    let rubric = grading.as_ref().map(|grading| &grading.rubric);
    let hand_in = dates::read_hand_in(file, schedule.as_ref(), rubric)?;
    let uploads = hand_in.takes_uploads.then_some(Uploads {
        deadline: hand_in.deadline,
    });
    check_uploads_have_secret(file)?;
    let opponents = opponents::read(file, format.seats())?;
    let is_staged = read_staged(file)?;
    let is_private = read_private(file, is_staged)?;
    let entry_list = teams::read_entry_list(file, &format)?;
    let secret = read_secret(file)?;
    let files = read_file_options(file)?;
    let seed = file.number("seed", &keys.seed, 0..=MAX_SEED)?;
    let concurrency = file.number("concurrency", &keys.concurrency, 1..=1024)?;

    let id = printable(
        &path.file_stem().unwrap_or_default().to_string_lossy(),
        MAX_ID,
    );
    let name = match &keys.name {
        Some(name) if !name.trim().is_empty() => printable(name, MAX_NAME),
        _ => printable(&id, MAX_NAME),
    };
    let settings = CycleSettings {
        game: file.game.description().name.into(),
        outside: file.game.outside().cloned(),
        format,
        seed: seed.unwrap_or(0),
        secret,
        seed_scheme: SeedScheme::V2,
        rules: rules.table,
        maps: maps.iter().map(content_hash).collect(),
        hold: keys.hold,
        files,
        teams: teams::settings(keys),
    };
    Ok(Event {
        id,
        path: path.into(),
        name,
        terms: settings,
        concurrency: concurrency.unwrap_or_else(core_count),
        schedule,
        uploads,
        opponents,
        is_staged,
        is_private,
        hand_in,
        grading,
        seeding: value(&keys.seeding),
        game_path: GameLoader::path_of(game_name(keys), &file.base),
        maps,
        entry_list,
        unused_starts,
    })
}

fn game_name(keys: &RawEvent) -> &str {
    keys.game
        .as_ref()
        .map_or(DEFAULT_GAME, |name| name.get_ref())
}

fn read_game(
    toml: &Toml<'_>,
    keys: &RawEvent,
    base: &Path,
    find_game: FindGame<'_>,
) -> Result<&'static dyn Game, Failure> {
    let name = game_name(keys);
    if let Ok(game) = mazearena_games::find(name) {
        return Ok(game);
    }
    let at_game = |cause: &str| Failure::from(toml.error(span(&keys.game), cause));
    let real = |path: &Path| dunce::canonicalize(path).ok();
    let game_folder = GameLoader::path_of(name, base).and_then(|path| real(&path));
    if game_folder.is_some_and(|folder| real(base).is_some_and(|base| base.starts_with(folder))) {
        return Err(at_game(
            "the game's folder holds this file, and with it the class's; give the game its own",
        ));
    }
    let given = rules::given_to_run_a_game(toml, keys, base)?;
    find_game(name, base, &given).map_err(|failure| match failure {
        // The first line goes with the place, and any traceback after both.
        Failure::Organiser(BadInput(message)) => match message.split_once('\n') {
            Some((first, rest)) => BadInput(format!("{}\n{rest}", at_game(first))).into(),
            None => at_game(&message),
        },
        other => other,
    })
}

fn check_uploads_have_secret(file: &EventFile<'_>) -> Result<(), BadInput> {
    if file.keys.uploads.is_some() && file.keys.secret.is_none() {
        let cause = "[uploads] needs a `secret`, or a team could work out the seeds; \
                     `openssl rand -hex 16` makes one";
        return Err(file.error_at(&file.keys.uploads, cause));
    }
    Ok(())
}

fn read_staged(file: &EventFile<'_>) -> Result<bool, BadInput> {
    let is_staged = value(&file.keys.staged).unwrap_or(false);
    if is_staged && file.keys.schedule.is_some() {
        let cause = "only a cup can be `staged`, and this event has a [schedule]";
        return Err(file.error_at(&file.keys.staged, cause));
    }
    Ok(is_staged)
}

fn read_private(file: &EventFile<'_>, is_staged: bool) -> Result<bool, BadInput> {
    let is_private = value(&file.keys.private).unwrap_or(false);
    if is_private && is_staged {
        let cause = "a `private` event has no projector, so it can't be `staged` too";
        return Err(file.error_at(&file.keys.private, cause));
    }
    Ok(is_private)
}

fn read_secret(file: &EventFile<'_>) -> Result<Option<String>, BadInput> {
    match value(&file.keys.secret) {
        Some(secret) if secret.len() < MIN_SECRET => {
            let cause =
                "`secret` is too short to stay unguessed; `openssl rand -hex 16` makes a good one";
            Err(file.error_at(&file.keys.secret, cause))
        }
        secret => Ok(secret),
    }
}

fn read_file_options(file: &EventFile<'_>) -> Result<FileOptions, BadInput> {
    let Some(table) = &file.keys.files else {
        return Ok(FileOptions::default());
    };
    let options = table.get_ref();
    options
        .check("")
        .map_err(|cause| file.toml.error_under(table.span(), &cause))?;
    Ok(options.clone())
}

fn content_hash(map: &MapFile) -> String {
    hex::encode(Sha256::digest(map.content.to_string()))
}

fn core_count() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
