//! Writes a guess as the lines of a `bot.toml`, each with the reason for it.

use mazearena_games::MapForm;
use mazearena_games::course::ViewKind;
use mazearena_referee::bot::{FileOptions, Launch, MapOptions};
use mazearena_text::printable;
use toml::Value;

use super::launches::Guess;

const MAX_COMMENT: usize = 400;

/// One line of a `bot.toml`.
pub(crate) struct Setting {
    /// The table that it belongs in; empty for the top.
    table: &'static str,
    key: &'static str,
    value: Value,
    /// A sentence.
    pub reason: String,
}

fn setting(key: &'static str, value: impl Into<Value>, reason: &str) -> Setting {
    Setting {
        table: "",
        key,
        value: value.into(),
        reason: reason.into(),
    }
}

/// The settings that run a bot as `guess` does.
pub(crate) fn settings_of(guess: &Guess) -> Vec<Setting> {
    let launch = &guess.launch;
    let mut settings = vec![setting(
        "transport",
        launch.transport(),
        how_it_talks(launch),
    )];
    if !guess.directory.is_empty() {
        let reason = "It runs in this subfolder, where the paths below start.";
        settings.push(setting("directory", &*guess.directory, reason));
    }
    if !guess.build.is_empty() {
        let reason = "This builds it, once for each version.";
        settings.push(setting("build", guess.build.clone(), reason));
    }
    if let Launch::Library { library, .. } = launch {
        settings.push(setting("library", &**library, "This is the file to load."));
    } else {
        let reason = "This starts it, with the arguments that it expects.";
        settings.push(setting("command", launch.command().to_vec(), reason));
    }
    if let Launch::Http {
        port: Some(port), ..
    } = launch
    {
        settings.push(setting(
            "port",
            i64::from(*port),
            "It insists on this port.",
        ));
    }
    settings.extend(table_of(launch));
    settings
}

fn how_it_talks(launch: &Launch) -> &'static str {
    match launch {
        Launch::Files { .. } => "It reads the maze from one file, and writes its moves to another.",
        Launch::Once { .. } => "It reads a map, prints its whole answer and exits.",
        Launch::Http { .. } => "It is a web server.",
        Launch::Library { .. } => "It is a shared library.",
        _ => "It talks on stdin and stdout.",
    }
}

fn file_settings(files: &FileOptions) -> Vec<Setting> {
    let mut settings = Vec::new();
    if let Some(name) = &files.own_name {
        settings.push(setting("own_name", &**name, "It has a hard-coded name."));
    }
    if let Some(names) = &files.rival_names {
        let reason = "It has a hard-coded name for its rival.";
        settings.push(setting("rival_names", names.clone(), reason));
    }
    if let Some(slot) = files.slot {
        let reason = "It has a hard-coded slot in `bots`.";
        settings.push(setting("slot", slot as i64, reason));
    }
    if let Some(view) = files.view {
        let name = match view {
            ViewKind::Full => "full",
            ViewKind::Solo => "solo",
            ViewKind::Battle => "battle",
        };
        let reason = "It has the metadata's keys hard-coded.";
        settings.push(setting("view", name, reason));
    }
    if let Some(file) = &files.metadata {
        let reason = "It has a hard-coded metadata file.";
        settings.push(setting("metadata", &**file, reason));
    }
    if let Some(file) = &files.actions {
        let reason = if file.strip_suffix(".txt") == files.own_name.as_deref() {
            "As in the course's battle, its action file is named after it."
        } else {
            "It has a hard-coded action file."
        };
        settings.push(setting("actions", &**file, reason));
    }
    settings
}

fn map_settings(map: &MapOptions) -> Vec<Setting> {
    let mut settings = Vec::new();
    if let Some(form) = map.form {
        let reason = match form {
            MapForm::Plain => "It expects a map of ASCII rows, with no header.",
            MapForm::Header => "It expects three header lines above the map, and skips them.",
            MapForm::Emoji => "It expects a map that is rows of emoji.",
            MapForm::Matrix | MapForm::Json => "It expects a map that is a list of lists of emoji.",
        };
        settings.push(setting("form", form.name(), reason));
    }
    if let Some(has_newline) = map.final_newline {
        let reason = "It would take a newline at the map's end for one more row.";
        settings.push(setting("final_newline", has_newline, reason));
    }
    if let Some(file) = &map.file {
        settings.push(setting("file", &**file, "It has a hard-coded map file."));
    }
    settings
}

fn comment(text: &str) -> String {
    format!("# {}\n", printable(text, MAX_COMMENT))
}

fn write_lines(settings: &[Setting], has_reasons: bool) -> String {
    let mut text = String::new();
    let mut table = "";
    for setting in settings {
        if setting.table != table {
            table = setting.table;
            let gap = if has_reasons { "\n" } else { "" };
            text += &format!("{gap}[{table}]\n");
        }
        if has_reasons {
            text += &comment(&setting.reason);
        }
        text += &format!("{} = {}\n", setting.key, setting.value);
    }
    text
}

/// The settings of a launch's `[files]` or `[map]` table.
pub(crate) fn table_of(launch: &Launch) -> Vec<Setting> {
    let (table, settings) = match launch {
        Launch::Files { files, .. } => ("files", file_settings(files)),
        Launch::Once { map, .. } => ("map", map_settings(map)),
        _ => return Vec::new(),
    };
    let in_table = |setting| Setting { table, ..setting };
    settings.into_iter().map(in_table).collect()
}

/// Settings as bare lines.
pub(crate) fn write_settings(settings: &[Setting]) -> String {
    write_lines(settings, false)
}

/// A whole `bot.toml`: `remarks` as comments, the `chosen` settings, and then each of the `others`,
/// under its remark and commented out.
pub(crate) fn write_manifest(
    remarks: &[String],
    chosen: &[Setting],
    others: &[(String, Vec<Setting>)],
) -> String {
    let mut text: String = remarks.iter().map(|remark| comment(remark)).collect();
    text += "\n";
    text += &write_lines(chosen, true);
    for (remark, settings) in others {
        text += "\n";
        text += &comment(remark);
        for line in write_settings(settings).lines() {
            text += &format!("#   {line}\n");
        }
    }
    text
}
