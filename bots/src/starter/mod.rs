//! The bots that `new` writes. Each is a game's strategy and a transport's code, in one language.

mod languages;

use mazearena_games::{Description, Game, Protocol};

pub use languages::Files;
use languages::{Language, Target};

use crate::registry::family;

#[derive(rust_embed::Embed)]
#[folder = "starters"]
struct Templates;

/// The game that `game new` writes.
pub const GAME: &str = include_str!("../../starters/game.py");

/// What the starter answers in a game that does not list its actions.
const UNKNOWN_ACTION: &str = "pass";
/// An action that takes its place must fit the reply of a starter in C.
const MAX_OPENING: usize = 60;

/// The languages that have starters, the default first.
pub const LANGUAGES: [&str; languages::ALL.len()] = {
    let mut names = [""; languages::ALL.len()];
    let mut index = 0;
    while index < names.len() {
        names[index] = languages::ALL[index].name;
        index += 1;
    }
    names
};
/// The transports that have starters, the default first.
pub const TRANSPORTS: [&str; 5] = ["stdio", "files", "library", "http", "once"];

const MANIFEST_COMMENT: &str = "# How mazearena starts this bot. \
    Add `name = \"…\"` to be shown under another name than the folder's.";
const BUILD_COMMENT: &str = "# Runs once for each version of this folder, with no network.";

/// The starter for one of [`LANGUAGES`], one of [`TRANSPORTS`] and a game. Its first file is the
/// one to edit. In a game that lists no actions, it answers with the `opening` if it can.
///
/// # Errors
/// The three don't go together.
pub fn files(
    language: &str,
    transport: &str,
    game: &dyn Game,
    opening: Option<&str>,
) -> Result<Files, String> {
    check_transport(transport, game.description())?;
    let Some(language) = languages::ALL.iter().find(|known| known.name == language) else {
        return Err(format!("there are no starters in {language}"));
    };
    let starter = Starter {
        language,
        transport,
        target: target_for(language, transport)?,
    };
    let mut files = starter.sources(game)?;
    if let Some(action) = opening.filter(|action| fits_any_quotes(action)) {
        let (_, strategy) = &mut files[0];
        *strategy = strategy.replace(UNKNOWN_ACTION, action);
    }
    files.extend((starter.target.build_files)());
    files.push(("bot.toml".into(), starter.manifest()));
    Ok(files)
}

fn fits_any_quotes(action: &str) -> bool {
    let is_plain = |symbol: char| (' '..='~').contains(&symbol) && !"\"'\\".contains(symbol);
    action.len() <= MAX_OPENING && action.chars().all(is_plain)
}

/// What a host must have, to play one language's starters.
#[derive(Default)]
pub struct Needs {
    /// The programs that its commands begin with.
    pub tools: Vec<&'static str>,
    pub crates: &'static [&'static str],
}

/// What one of [`LANGUAGES`] needs.
pub fn needs(language: &str) -> Needs {
    let Some(language) = languages::ALL.iter().find(|known| known.name == language) else {
        return Needs::default();
    };
    let commands = language.program.build.into_iter();
    let commands = commands.chain([language.program.launch]);
    Needs {
        tools: commands.filter_map(|it| it.split(' ').next()).collect(),
        crates: language.crates,
    }
}

fn check_transport(transport: &str, game: &Description) -> Result<(), String> {
    match transport {
        "files" if !game.offers(Protocol::CourseFiles) => {
            Err(format!("a file bot can't play {}", game.name))
        }
        "once" if !game.offers(Protocol::OneShot) => {
            Err(format!("a one-shot solver can't play {}", game.name))
        }
        _ => Ok(()),
    }
}

fn target_for<'a>(language: &'a Language, transport: &str) -> Result<&'a Target, String> {
    if transport != "library" {
        return Ok(&language.program);
    }
    language.library.as_ref().ok_or_else(|| {
        let name = language.name;
        format!("a library bot is written in c, cpp or rust, and not in {name}")
    })
}

/// A language and a transport that go together.
struct Starter<'a> {
    language: &'a Language,
    transport: &'a str,
    target: &'a Target,
}

impl Starter<'_> {
    /// The source files, with the strategy first.
    fn sources(&self, game: &dyn Game) -> Result<Files, String> {
        let language = self.language;
        let mut strategy = self.template(&format!("{}.{}", family(game), language.extension))?;
        let mut others = language.common_files.to_vec();
        if strategy.to_lowercase().contains("grid") {
            others.extend(language.grid_files);
        }
        if !language.sdk_transports.contains(&self.transport) {
            others.push(language.transport_file);
            if let Some(hook) = &language.transport_hook {
                strategy = strategy.replace(hook.old, &self.fill_in(hook.new));
            }
        }

        let folder = language.source_folder;
        let mut files = vec![(format!("{folder}{}", language.strategy_file), strategy)];
        for name in others {
            let name = self.fill_in(name);
            let mut text = self.template(&name)?;
            if game.outside().is_some() {
                for hook in language.whole_step_hooks {
                    text = text.replace(hook.old, hook.new);
                }
            }
            files.push((format!("{folder}{name}"), text));
        }
        Ok(files)
    }

    fn template(&self, name: &str) -> Result<String, String> {
        let path = format!("{}/{name}", self.language.name);
        let file = Templates::get(&path).ok_or_else(|| format!("there is no template {path}"))?;
        Ok(String::from_utf8_lossy(&file.data).into_owned())
    }

    /// Puts the transport's name into one of a language's texts.
    fn fill_in(&self, text: &str) -> String {
        let mut capitalised = self.transport.to_owned();
        if let Some(initial) = capitalised.get_mut(..1) {
            initial.make_ascii_uppercase();
        }
        text.replace("{transport}", self.transport)
            .replace("{Transport}", &capitalised)
    }

    fn manifest(&self) -> String {
        let mut lines = vec![
            MANIFEST_COMMENT.to_owned(),
            format!("transport = \"{}\"", self.transport),
            self.launch_line(),
        ];
        if let Some(build) = self.target.build {
            lines.push(BUILD_COMMENT.to_owned());
            lines.push(format!("build = {}", toml_array(&self.fill_in(build))));
        }
        lines.join("\n") + "\n"
    }

    /// The line of the manifest that says what to run or load.
    fn launch_line(&self) -> String {
        let launch = self.fill_in(self.target.launch);
        let arguments = match self.transport {
            "library" => return format!("library = \"{launch}\""),
            "files" => "-i {metadata} -o {actions}",
            "once" => "{map}",
            _ => "",
        };
        format!("command = {}", toml_array(&format!("{launch} {arguments}")))
    }
}

/// A command's words as an array of strings.
fn toml_array(command: &str) -> String {
    let words: Vec<&str> = command.split_whitespace().collect();
    format!("{words:?}")
}
