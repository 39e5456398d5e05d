//! `bot.toml`: how to build, start and speak to a bot.

use std::path::{Component, Path};

use mazearena_games::course::ViewKind;
use mazearena_text::{BadInput, Toml, printable};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};
use toml::Spanned;

/// The name under which a file bot finds its metadata.
pub(crate) const METADATA_FILE: &str = "maze_metadata.json";
/// The default action file.
pub(crate) const ACTION_FILE: &str = "action.txt";
/// The longest display name, in characters.
pub const MAX_NAME: usize = 64;
const MAX_SLOT: usize = 7;

/// How a bot is started and spoken to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "transport", rename_all = "lowercase")]
pub enum Launch {
    /// Built into the binary.
    House { bot: String },
    /// The course's file protocol.
    Files {
        command: Vec<String>,
        files: FileOptions,
    },
    /// JSON lines on standard input and output.
    Stdio { command: Vec<String> },
    /// A shared library. Only the organiser can make it `trusted`, which loads it into the referee.
    Library { library: String, trusted: bool },
    /// A web server that we start, on `port` if it insists on one.
    Http {
        command: Vec<String>,
        port: Option<u16>,
    },
    /// A web server that somebody else runs. Only the organiser can name one.
    Url { url: String },
    /// A solver that takes a map file, prints an answer and exits.
    Once { command: Vec<String> },
    /// A bot whose folder could not be read. It forfeits for this reason.
    Broken { reason: String },
}

impl Launch {
    /// What starts it; empty if nothing does.
    pub fn command(&self) -> &[String] {
        match self {
            Launch::Files { command, .. }
            | Launch::Stdio { command }
            | Launch::Http { command, .. }
            | Launch::Once { command } => command,
            _ => &[],
        }
    }

    /// The transport's name in logs.
    pub fn transport(&self) -> &'static str {
        match self {
            Launch::House { .. } => "house",
            Launch::Files { .. } => "files",
            Launch::Stdio { .. } => "stdio",
            Launch::Library { .. } => "library",
            Launch::Http { .. } | Launch::Url { .. } => "http",
            Launch::Once { .. } => "once",
            Launch::Broken { .. } => "none",
        }
    }
}

/// The `[files]` table: what a file bot has hard-coded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FileOptions {
    /// Which keys its metadata has.
    pub view: Option<ViewKind>,
    /// The name that it looks for in `bots`.
    pub own_name: Option<String>,
    /// The names that it expects its rivals to have.
    pub rival_names: Option<Vec<String>>,
    /// Its index in `bots`.
    pub slot: Option<usize>,
    /// The file that it writes, inside its folder.
    pub actions: Option<String>,
}

impl FileOptions {
    /// These options, with `fallback` where they are silent.
    pub fn or(self, fallback: &FileOptions) -> FileOptions {
        let fallback = fallback.clone();
        FileOptions {
            view: self.view.or(fallback.view),
            own_name: self.own_name.or(fallback.own_name),
            rival_names: self.rival_names.or(fallback.rival_names),
            slot: self.slot.or(fallback.slot),
            actions: self.actions.or(fallback.actions),
        }
    }

    /// Checks what the types alone can't.
    pub fn check(&self) -> Result<(), String> {
        let mut names = self
            .own_name
            .iter()
            .chain(self.rival_names.iter().flatten());
        if self.slot.is_some_and(|slot| slot > MAX_SLOT) {
            Err(format!("`slot` in [files] must be from 0 to {MAX_SLOT}"))
        } else if self
            .rival_names
            .as_ref()
            .is_some_and(|names| names.len() > MAX_SLOT)
        {
            Err(format!(
                "`rival_names` in [files] holds at most {MAX_SLOT} names"
            ))
        } else if names.any(|name| name.is_empty() || name.chars().count() > MAX_NAME) {
            Err(format!("a name in [files] has 1 to {MAX_NAME} characters"))
        } else {
            self.actions
                .as_ref()
                .map_or(Ok(()), |path| inner_path("actions", path).map(drop))
        }
    }
}

/// Checks that `path` names a file inside the bot's folder, and gives it with forward slashes.
pub(crate) fn inner_path(key: &str, path: &str) -> Result<String, String> {
    let forward = path.replace('\\', "/");
    let parts = Path::new(&forward)
        .components()
        .filter(|part| *part != Component::CurDir);
    let names = parts.map(|part| {
        if let Component::Normal(name) = part {
            name.to_str()
        } else {
            None
        }
    });
    let inner = names
        .collect::<Option<Vec<&str>>>()
        .map(|names| names.join("/"));
    let inner =
        inner.filter(|inner| !inner.is_empty() && inner != METADATA_FILE && !inner.contains('\0'));
    inner.ok_or_else(|| {
        format!(
            "`{key}` must name a file of its own inside the bot's folder, not `{}`",
            printable(path, 80)
        )
    })
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Transport {
    Files,
    Stdio,
    Library,
    Http,
    Once,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Raw {
    /// Any display text. The folder's name stays the bot's id.
    #[schemars(with = "Option<String>")]
    name: Option<Spanned<String>>,
    /// How the bot talks to the referee. The default is `files`.
    #[schemars(with = "Option<Transport>")]
    transport: Option<Spanned<Transport>>,
    /// What starts the bot, as a list of words.
    #[schemars(with = "Option<Vec<String>>")]
    command: Option<Spanned<toml::Value>>,
    /// What builds the bot, once for each version of its folder.
    #[schemars(with = "Option<Vec<String>>")]
    build: Option<Spanned<toml::Value>>,
    /// A library bot's file.
    #[schemars(with = "Option<String>")]
    library: Option<Spanned<String>>,
    /// The port of an HTTP bot that insists on one.
    #[schemars(with = "Option<u16>")]
    port: Option<Spanned<i64>>,
    /// What a file bot has hard-coded.
    #[schemars(with = "Option<FileOptions>")]
    files: Option<Spanned<FileOptions>>,
}

/// The JSON Schema of `bot.toml`.
pub fn schema(generator: SchemaGenerator) -> Schema {
    generator.into_root_schema_for::<Raw>()
}

/// A checked `bot.toml`.
#[derive(Debug)]
pub(super) struct Manifest {
    pub name: Option<String>,
    pub launch: Launch,
    pub build: Vec<String>,
}

/// The course's command line for a script.
pub(super) fn script_command(script: &str) -> Vec<String> {
    let script = if script.starts_with('-') {
        format!("./{script}")
    } else {
        script.to_owned()
    };
    ["python3", &script, "-i", "{metadata}", "-o", "{actions}"]
        .map(String::from)
        .into()
}

fn command(
    file: &Toml<'_>,
    key: &str,
    value: &Spanned<toml::Value>,
    holes: &[&str],
) -> Result<Vec<String>, BadInput> {
    let words: Option<Vec<String>> = value.get_ref().clone().try_into().ok();
    let words =
        words.filter(|words| !words.is_empty() && !words.iter().any(|word| word.contains('\0')));
    let words = words.ok_or_else(|| {
        file.error(
            value.span(),
            format!("`{key}` must be a list of words, such as [\"python3\", \"bot.py\"]"),
        )
    })?;
    let is_used =
        |hole: &&str| !holes.contains(hole) && words.iter().any(|word| word.contains(hole));
    match ["{metadata}", "{actions}", "{port}", "{map}", "{k}"]
        .into_iter()
        .find(is_used)
    {
        Some(hole) => Err(file.error(
            value.span(),
            format!("`{hole}` means nothing in `{key}` with this transport"),
        )),
        None => Ok(words),
    }
}

impl Manifest {
    /// Reads the file. `script` is the folder's own Python script, which needs no `command`.
    pub fn parse(file: &Toml<'_>, script: Option<&str>) -> Result<Manifest, BadInput> {
        let raw: Raw = file.parse()?;
        let place = raw.transport.as_ref().map_or(0..0, Spanned::span);
        let implied = if raw.library.is_some() {
            Transport::Library
        } else {
            Transport::Files
        };
        let transport = raw.transport.map_or(implied, Spanned::into_inner);
        let start = |holes: &[&str], words: usize| match (&raw.command, script) {
            (Some(value), _) => command(file, "command", value, holes),
            (None, Some(script)) => Ok(script_command(script).into_iter().take(words).collect()),
            (None, None) => Err(file.error(
                place.clone(),
                "there is no bot.py, so bot.toml needs a `command`",
            )),
        };
        let launch = match (transport, &raw.library) {
            (Transport::Library, Some(library)) => {
                let path = inner_path("library", library.get_ref())
                    .map_err(|cause| file.error(library.span(), cause))?;
                Launch::Library {
                    library: path,
                    trusted: false,
                }
            }
            (Transport::Library, None) => {
                return Err(file.error(place, "a library bot needs `library = \"libNAME.so\"`"));
            }
            (_, Some(library)) => {
                return Err(file.error(library.span(), "`library` needs `transport = \"library\"`"));
            }
            (Transport::Stdio, None) => Launch::Stdio {
                command: start(&[], 2)?,
            },
            (Transport::Http, None) => {
                let wrong = |port: &Spanned<i64>| {
                    file.error(port.span(), "`port` must be from 1024 to 65535")
                };
                let port = raw.port.as_ref().map(|port| {
                    u16::try_from(*port.get_ref())
                        .ok()
                        .filter(|&port| port >= 1024)
                        .ok_or_else(|| wrong(port))
                });
                Launch::Http {
                    command: start(&["{port}"], 2)?,
                    port: port.transpose()?,
                }
            }
            (Transport::Once, None) => {
                let map = raw.command.is_none().then(|| "{map}".to_owned());
                Launch::Once {
                    command: start(&["{map}", "{k}"], 2)?
                        .into_iter()
                        .chain(map)
                        .collect(),
                }
            }
            (Transport::Files, None) => {
                if let Some(files) = &raw.files {
                    files
                        .get_ref()
                        .check()
                        .map_err(|cause| file.error_under(files.span(), &cause))?;
                }
                let files = raw.files.map(Spanned::into_inner).unwrap_or_default();
                Launch::Files {
                    command: start(&["{metadata}", "{actions}"], usize::MAX)?,
                    files,
                }
            }
        };
        if let Some(port) = raw.port.filter(|_| transport != Transport::Http) {
            return Err(file.error(port.span(), "`port` needs `transport = \"http\"`"));
        }
        if let Some(name) = raw
            .name
            .as_ref()
            .filter(|name| name.get_ref().trim().is_empty())
        {
            return Err(file.error(name.span(), "`name` is empty"));
        }
        let build = raw
            .build
            .map(|build| command(file, "build", &build, &[]))
            .transpose()?
            .unwrap_or_default();
        Ok(Manifest {
            name: raw.name.map(Spanned::into_inner),
            launch,
            build,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Manifest, BadInput> {
        Manifest::parse(
            &Toml {
                path: Path::new("bot.toml"),
                text,
            },
            Some("bot.py"),
        )
    }

    #[test]
    fn a_script_needs_no_command() {
        let command = vec!["python3".into(), "bot.py".into()];
        assert_eq!(
            parse("transport = 'stdio'").unwrap().launch,
            Launch::Stdio { command }
        );
    }

    #[test]
    fn mistakes_are_placed() {
        for (text, expected) in [
            (
                "name = 'a'\ncomand = ['x']",
                "line 2, column 1: unknown key `comand`; did you mean `command`?",
            ),
            (
                "transport = 'stdin'",
                "line 1, column 13: unknown value `stdin`; did you mean `stdio`?",
            ),
            (
                "command = 'python3 bot.py'",
                "line 1, column 11: `command` must be a list",
            ),
            (
                "transport = 'stdio'\ncommand = ['x', '{actions}']",
                "line 2, column 11: `{actions}` means nothing",
            ),
            ("library = '../rival/lib.so'", "inside the bot's folder"),
            (
                "library = 'lib.so'\ntrusted = true",
                "line 2, column 1: unknown key `trusted`",
            ),
            (
                "[files]\nactions = '/etc/passwd'",
                "inside the bot's folder",
            ),
            (
                "[files]\nslot = 99",
                "line 2, column 1: `slot` in [files] must be from 0 to 7",
            ),
            ("name = ", "line 1, column 8"),
        ] {
            let error = parse(text).unwrap_err().0;
            assert!(
                error.starts_with("bot.toml: line ") && error.contains(expected),
                "{text:?} gave {error}"
            );
        }
    }
}
