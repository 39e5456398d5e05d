//! The bots that `new` writes. Each is a game's strategy and a transport's plumbing, in one language.

use mazearena_games::{Game, Protocol};
use mazearena_protocol::copy;

#[derive(rust_embed::Embed)]
#[folder = "starters"]
struct Parts;

/// The languages that have starters.
pub const LANGUAGES: [&str; 4] = ["python", "javascript", "c", "rust"];
/// The transports that have starters, the default first.
pub const TRANSPORTS: [&str; 5] = ["stdio", "files", "library", "http", "once"];

/// A starter's files: each one's path in its folder, and its text.
pub type Files = Vec<(String, String)>;

struct Starter<'a> {
    language: &'a str,
    transport: &'a str,
    files: Files,
}

impl Starter<'_> {
    fn part(&self, name: &str) -> String {
        let part = Parts::get(&format!("{}/{name}", self.language));
        part.map(|part| String::from_utf8_lossy(&part.data).into_owned())
            .unwrap_or_default()
    }

    fn copy(&mut self, folder: &str, name: &str) {
        self.files
            .push((format!("{folder}{name}"), self.part(name)));
    }

    fn add(&mut self, path: &str, text: impl Into<String>) {
        self.files.push((path.into(), text.into()));
    }

    fn script(&mut self, suffix: &str, strategy: &str) {
        let plumbing = format!("{}_transport", self.transport);
        self.add(
            &format!("bot.{suffix}"),
            strategy.replace("stdio_transport", &plumbing),
        );
        self.copy("", &format!("{plumbing}.{suffix}"));
    }

    /// Returns the build command.
    fn c(&mut self, strategy: &str) -> String {
        let plumbing = format!("{}_transport.c", self.transport);
        self.add("bot.c", strategy);
        ["bot.h", &plumbing]
            .into_iter()
            .for_each(|name| self.copy("", name));
        let output = if self.transport == "library" {
            self.add("mazearena.h", copy::HEADER);
            "-shared -fPIC -o libbot.so"
        } else {
            "-o bot"
        };
        format!("cc -O2 -Wall {output} bot.c {plumbing} -lm")
    }

    /// Returns the build command.
    fn rust(&mut self, strategy: &str) -> String {
        let transport = self.transport;
        let manifest = self.part("Cargo.toml.in");
        let is_library = transport == "library";
        let plumbing = format!(
            "mod {transport}_transport;\n\nfn main() -> std::io::Result<()> {{\n    {transport}_transport::run::<MyBot>()\n}}"
        );
        if is_library || transport == "stdio" {
            self.add("src/bot.rs", strategy);
        } else {
            self.add(
                "src/bot.rs",
                strategy.replace("mazearena_protocol::export!(MyBot);", &plumbing),
            );
            self.copy("src/", &format!("{transport}_transport.rs"));
        }
        let target = if is_library {
            "[lib]\ncrate-type = [\"cdylib\"]"
        } else {
            "[[bin]]\nname = \"bot\""
        };
        self.add("Cargo.toml", manifest.replace("{target}", target));
        self.add(".gitignore", "/target\n");
        for (path, text) in copy::SDK.iter() {
            self.add(&format!("sdk/{path}"), *text);
        }
        "cargo build --release".into()
    }
}

fn words(command: &str) -> String {
    format!("{:?}", command.split_whitespace().collect::<Vec<_>>())
}

/// The starter for one of [`LANGUAGES`], one of [`TRANSPORTS`] and a game. Its first file is the one to edit.
///
/// # Errors
/// The three don't go together.
pub fn files(language: &str, transport: &str, game: &dyn Game) -> Result<Files, String> {
    match transport {
        "files" if !game.description().offers(Protocol::CourseFiles) => {
            return Err(format!("a file bot can't play {}", game.description().name));
        }
        "once" if !game.description().offers(Protocol::OneShot) => {
            return Err(format!(
                "a one-shot solver can't play {}",
                game.description().name
            ));
        }
        "library" if !["c", "rust"].contains(&language) => {
            return Err("a library bot is written in c or rust".into());
        }
        _ => {}
    }
    let (suffix, grid, program) = match language {
        "python" => ("py", "grid.py", "python3 bot.py"),
        "javascript" => ("mjs", "grid.mjs", "node bot.mjs"),
        "c" => ("c", "grid.h", "./bot"),
        _ => ("rs", "grid.rs", "target/release/bot"),
    };
    let mut starter = Starter {
        language,
        transport,
        files: Vec::new(),
    };
    let strategy = starter.part(&format!("{}.{suffix}", game.description().name));
    let build = match language {
        "c" => Some(starter.c(&strategy)),
        "rust" => Some(starter.rust(&strategy)),
        _ => {
            starter.script(suffix, &strategy);
            None
        }
    };
    if strategy.contains("grid") {
        starter.copy(if language == "rust" { "src/" } else { "" }, grid);
    }
    let start = match transport {
        "library" => format!(
            "library = \"{}libbot.so\"",
            if language == "rust" {
                "target/release/"
            } else {
                ""
            }
        ),
        "files" => format!(
            "command = {}",
            words(&format!("{program} -i {{metadata}} -o {{actions}}"))
        ),
        "once" => format!("command = {}", words(&format!("{program} {{map}}"))),
        _ => format!("command = {}", words(program)),
    };
    let build = build.map(|build| {
        format!(
            "# Runs once for each version of this folder, with no network.\nbuild = {}\n",
            words(&build)
        )
    });
    let manifest = "# How mazearena starts this bot. Add `name = \"…\"` to be shown under another name than the folder's.";
    starter.add(
        "bot.toml",
        format!(
            "{manifest}\ntransport = \"{transport}\"\n{start}\n{}",
            build.unwrap_or_default()
        ),
    );
    Ok(starter.files)
}
