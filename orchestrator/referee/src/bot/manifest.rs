//! `bot.toml`: how to build, start and speak to a bot.

use mazearena_text::{BadInput, Toml};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;
use toml::Spanned;

pub use super::launch::MAX_NAME;
use super::launch::{FileOptions, Launch, MapOptions, inner_path};

/// What the file may be called, in any letter case. Notepad adds `.txt` without showing it.
pub const MANIFEST_NAMES: [&str; 2] = ["bot.toml", "bot.toml.txt"];
/// What the referee fills in, in the command of a transport that has it.
const PLACEHOLDERS: [&str; 5] = ["{metadata}", "{actions}", "{port}", "{map}", "{k}"];
/// The course's arguments for a file bot.
const FILE_ARGUMENTS: [&str; 4] = ["-i", "{metadata}", "-o", "{actions}"];

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "Transport")]
enum TransportKey {
    Files,
    Stdio,
    Library,
    Http,
    Once,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Raw")]
struct ManifestKeys {
    /// Any display text. The folder's name stays the bot's id.
    #[schemars(with = "Option<String>")]
    name: Option<Spanned<String>>,
    /// How the bot talks to the referee. The default is `files`.
    #[schemars(with = "Option<TransportKey>")]
    transport: Option<Spanned<TransportKey>>,
    /// The subfolder in which the bot is built and run. The other keys' paths start there.
    #[schemars(with = "Option<String>")]
    directory: Option<Spanned<String>>,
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
    /// How a one-shot solver expects its map.
    #[schemars(with = "Option<MapOptions>")]
    map: Option<Spanned<MapOptions>>,
}

/// The JSON Schema of `bot.toml`.
pub fn schema(generator: SchemaGenerator) -> Schema {
    generator.into_root_schema_for::<ManifestKeys>()
}

/// A checked `bot.toml`.
#[derive(Debug)]
pub(super) struct Manifest {
    pub name: Option<String>,
    pub launch: Launch,
    pub build: Vec<String>,
    pub directory: String,
}

fn script_command(script: &str, arguments: &[&str]) -> Vec<String> {
    // Python would take such a name for an option.
    let script = if script.starts_with('-') {
        format!("./{script}")
    } else {
        script.to_owned()
    };
    let mut command = vec!["python3".to_owned(), script];
    command.extend(arguments.iter().map(|&word| word.to_owned()));
    command
}

/// The course's command line for a script.
pub(super) fn file_bot_command(script: &str) -> Vec<String> {
    script_command(script, &FILE_ARGUMENTS)
}

impl Manifest {
    /// Reads the file. `script` is the folder's own Python script, which needs no `command`.
    pub fn parse(file: &Toml<'_>, script: Option<&str>) -> Result<Manifest, BadInput> {
        let keys: ManifestKeys = file.parse()?;
        let directory = read_directory(file, &keys)?;
        let checker = ManifestChecker {
            file,
            keys: &keys,
            script: script.filter(|_| directory.is_empty()),
            directory: &directory,
        };
        Ok(Manifest {
            launch: checker.launch()?,
            name: checker.name()?,
            build: checker.build()?,
            directory,
        })
    }
}

fn read_directory(file: &Toml<'_>, keys: &ManifestKeys) -> Result<String, BadInput> {
    let Some(directory) = &keys.directory else {
        return Ok(String::new());
    };
    if ["", ".", "./"].contains(&directory.get_ref().as_str()) {
        return Ok(String::new());
    }
    inner_path("directory", "", directory.get_ref()).map_err(|_| {
        let cause = "`directory` must name a subfolder of the bot's folder";
        file.error(directory.span(), cause)
    })
}

/// Checks the keys of one `bot.toml`.
struct ManifestChecker<'a> {
    file: &'a Toml<'a>,
    keys: &'a ManifestKeys,
    script: Option<&'a str>,
    directory: &'a str,
}

impl ManifestChecker<'_> {
    fn transport(&self) -> TransportKey {
        match &self.keys.transport {
            Some(transport) => *transport.get_ref(),
            None if self.keys.library.is_some() => TransportKey::Library,
            None => TransportKey::Files,
        }
    }

    /// An error that is placed at `transport`, or else at the top of the file.
    fn transport_error(&self, cause: &str) -> BadInput {
        let place = self.keys.transport.as_ref().map_or(0..0, Spanned::span);
        self.file.error(place, cause)
    }

    fn launch(&self) -> Result<Launch, BadInput> {
        let transport = self.transport();
        if let Some(library) = &self.keys.library
            && transport != TransportKey::Library
        {
            return Err(self
                .file
                .error(library.span(), "`library` needs `transport = \"library\"`"));
        }
        let launch = match transport {
            TransportKey::Library => Launch::Library {
                library: self.library()?,
                trusted: false,
            },
            TransportKey::Stdio => Launch::Stdio {
                command: self.command(&[], &[])?,
            },
            TransportKey::Http => Launch::Http {
                command: self.command(&["{port}"], &[])?,
                port: self.port()?,
            },
            TransportKey::Once => Launch::Once {
                command: self.command(&["{map}", "{k}"], &["{map}"])?,
                map: self.map_options()?,
            },
            TransportKey::Files => Launch::Files {
                files: self.file_options()?,
                command: self.command(&["{metadata}", "{actions}"], &FILE_ARGUMENTS)?,
            },
        };
        if let Some(port) = &self.keys.port
            && transport != TransportKey::Http
        {
            return Err(self
                .file
                .error(port.span(), "`port` needs `transport = \"http\"`"));
        }
        if let Some(map) = &self.keys.map
            && transport != TransportKey::Once
        {
            return Err(self
                .file
                .error(map.span(), "[map] needs `transport = \"once\"`"));
        }
        Ok(launch)
    }

    fn library(&self) -> Result<String, BadInput> {
        let Some(library) = &self.keys.library else {
            return Err(self.transport_error("a library bot needs `library = \"libNAME.so\"`"));
        };
        inner_path("library", "", library.get_ref())
            .map_err(|cause| self.file.error(library.span(), cause))
    }

    fn port(&self) -> Result<Option<u16>, BadInput> {
        let Some(given) = &self.keys.port else {
            return Ok(None);
        };
        match u16::try_from(*given.get_ref()) {
            Ok(port @ 1024..) => Ok(Some(port)),
            _ => Err(self
                .file
                .error(given.span(), "`port` must be from 1024 to 65535")),
        }
    }

    fn file_options(&self) -> Result<FileOptions, BadInput> {
        let Some(files) = &self.keys.files else {
            return Ok(FileOptions::default());
        };
        files
            .get_ref()
            .check(self.directory)
            .map_err(|cause| self.file.error_under(files.span(), &cause))?;
        Ok(files.get_ref().clone())
    }

    fn map_options(&self) -> Result<MapOptions, BadInput> {
        let Some(map) = &self.keys.map else {
            return Ok(MapOptions::default());
        };
        if let Some(path) = &map.get_ref().file {
            inner_path("file", self.directory, path)
                .map_err(|cause| self.file.error_under(map.span(), &cause))?;
        }
        Ok(map.get_ref().clone())
    }

    /// The `command`, or else one that runs the folder's script with `default_arguments`.
    fn command(
        &self,
        placeholders: &[&str],
        default_arguments: &[&str],
    ) -> Result<Vec<String>, BadInput> {
        match (&self.keys.command, self.script) {
            (Some(command), _) => self.words("command", command, placeholders),
            (None, Some(script)) => Ok(script_command(script, default_arguments)),
            (None, None) if !self.directory.is_empty() => {
                Err(self.transport_error("with a `directory`, bot.toml needs a `command`"))
            }
            (None, None) => {
                Err(self.transport_error("there is no bot.py, so bot.toml needs a `command`"))
            }
        }
    }

    fn build(&self) -> Result<Vec<String>, BadInput> {
        match &self.keys.build {
            Some(build) => self.words("build", build, &[]),
            None => Ok(Vec::new()),
        }
    }

    fn name(&self) -> Result<Option<String>, BadInput> {
        let Some(name) = &self.keys.name else {
            return Ok(None);
        };
        if name.get_ref().trim().is_empty() {
            return Err(self.file.error(name.span(), "`name` is empty"));
        }
        Ok(Some(name.get_ref().clone()))
    }

    /// A command's words, which may use only the `allowed` placeholders.
    fn words(
        &self,
        key: &str,
        value: &Spanned<toml::Value>,
        allowed: &[&str],
    ) -> Result<Vec<String>, BadInput> {
        let words: Vec<String> = value.get_ref().clone().try_into().unwrap_or_default();
        if words.is_empty() || words.iter().any(|word| word.contains('\0')) {
            let cause =
                format!("`{key}` must be a list of words, such as [\"python3\", \"bot.py\"]");
            return Err(self.file.error(value.span(), cause));
        }
        for placeholder in PLACEHOLDERS {
            let is_used = words.iter().any(|word| word.contains(placeholder));
            if is_used && !allowed.contains(&placeholder) {
                let cause = format!("`{placeholder}` means nothing in `{key}` with this transport");
                return Err(self.file.error(value.span(), cause));
            }
        }
        Ok(words)
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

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
            ("directory = '../rival'", "must name a subfolder"),
            (
                "directory = 'src'\ncommand = ['x']\n[files]\nmetadata = '../../maze.json'",
                "line 4, column 1: `metadata` must name a file of its own",
            ),
            (
                "[files]\nactions = 'maze_metadata.json'",
                "a file of its own",
            ),
            ("[map]\nform = 'header'", "needs `transport = \"once\"`"),
        ] {
            let error = parse(text).unwrap_err().0;
            assert!(
                error.starts_with("bot.toml: line ") && error.contains(expected),
                "{text:?} gave {error}"
            );
        }
    }
}
