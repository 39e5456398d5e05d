//! The bots that `new` writes. Each is a game's strategy and a transport's code, in one language.

use mazearena_games::{Description, Game, Protocol};
use mazearena_protocol::copy;

#[derive(rust_embed::Embed)]
#[folder = "starters"]
struct Templates;

/// The languages that have starters.
pub const LANGUAGES: [&str; 4] = ["python", "javascript", "c", "rust"];
/// The transports that have starters, the default first.
pub const TRANSPORTS: [&str; 5] = ["stdio", "files", "library", "http", "once"];

/// A starter's files: each one's path in its folder, and its text.
pub type Files = Vec<(String, String)>;

const MANIFEST_COMMENT: &str = "# How mazearena starts this bot. \
    Add `name = \"…\"` to be shown under another name than the folder's.";
const BUILD_COMMENT: &str = "# Runs once for each version of this folder, with no network.";

/// The starter for one of [`LANGUAGES`], one of [`TRANSPORTS`] and a game. Its first file is the
/// one to edit.
///
/// # Errors
/// The three don't go together.
pub fn files(language: &str, transport: &str, game: &dyn Game) -> Result<Files, String> {
    let game = game.description();
    let layout = Layout::of(language);
    check_transport(transport, game, &layout)?;

    let mut starter = Starter {
        language,
        transport,
        layout,
        files: Vec::new(),
    };
    let strategy = starter.template(&format!("{}.{}", game.name, layout.extension));
    let build = match language {
        "c" => Some(starter.add_c_sources(&strategy)),
        "rust" => Some(starter.add_rust_sources(&strategy)),
        _ => {
            starter.add_scripts(&strategy);
            None
        }
    };
    if strategy.contains("grid") {
        starter.add_template(layout.grid_file);
    }
    starter.add_manifest(build.as_deref());
    Ok(starter.files)
}

fn check_transport(transport: &str, game: &Description, layout: &Layout) -> Result<(), String> {
    match transport {
        "files" if !game.offers(Protocol::CourseFiles) => {
            Err(format!("a file bot can't play {}", game.name))
        }
        "once" if !game.offers(Protocol::OneShot) => {
            Err(format!("a one-shot solver can't play {}", game.name))
        }
        "library" if layout.library.is_none() => {
            Err("a library bot is written in c or rust".into())
        }
        _ => Ok(()),
    }
}

/// Where one language's starters keep things.
#[derive(Clone, Copy)]
struct Layout {
    extension: &'static str,
    /// Goes before the name of each source file.
    source_folder: &'static str,
    /// The file that finds the way on a board.
    grid_file: &'static str,
    /// The command that runs the bot as a program.
    program: &'static str,
    /// Where the build leaves the bot as a library, in a language that can make one.
    library: Option<&'static str>,
}

impl Layout {
    fn of(language: &str) -> Layout {
        match language {
            "python" => Layout {
                extension: "py",
                source_folder: "",
                grid_file: "grid.py",
                program: "python3 bot.py",
                library: None,
            },
            "javascript" => Layout {
                extension: "mjs",
                source_folder: "",
                grid_file: "grid.mjs",
                program: "node bot.mjs",
                library: None,
            },
            "c" => Layout {
                extension: "c",
                source_folder: "",
                grid_file: "grid.h",
                program: "./bot",
                library: Some("libbot.so"),
            },
            _ => Layout {
                extension: "rs",
                source_folder: "src/",
                grid_file: "grid.rs",
                program: "target/release/bot",
                library: Some("target/release/libbot.so"),
            },
        }
    }
}

/// A starter whose files are being gathered.
struct Starter<'a> {
    language: &'a str,
    transport: &'a str,
    layout: Layout,
    files: Files,
}

impl Starter<'_> {
    fn template(&self, name: &str) -> String {
        match Templates::get(&format!("{}/{name}", self.language)) {
            Some(file) => String::from_utf8_lossy(&file.data).into_owned(),
            None => String::new(),
        }
    }

    fn add(&mut self, path: &str, text: impl Into<String>) {
        self.files.push((path.into(), text.into()));
    }

    /// Adds a source file just as its template has it.
    fn add_template(&mut self, name: &str) {
        let path = format!("{}{name}", self.layout.source_folder);
        self.add(&path, self.template(name));
    }

    fn add_scripts(&mut self, strategy: &str) {
        let extension = self.layout.extension;
        let module = format!("{}_transport", self.transport);
        let script = strategy.replace("stdio_transport", &module);
        self.add(&format!("bot.{extension}"), script);
        self.add_template(&format!("{module}.{extension}"));
    }

    /// Returns the build command.
    fn add_c_sources(&mut self, strategy: &str) -> String {
        let transport_file = format!("{}_transport.c", self.transport);
        self.add("bot.c", strategy);
        self.add_template("bot.h");
        self.add_template(&transport_file);
        if self.transport == "library" {
            self.add("mazearena.h", copy::HEADER);
            format!("cc -O2 -Wall -shared -fPIC -o libbot.so bot.c {transport_file} -lm")
        } else {
            format!("cc -O2 -Wall -o bot bot.c {transport_file} -lm")
        }
    }

    /// Returns the build command.
    fn add_rust_sources(&mut self, strategy: &str) -> String {
        // The SDK's `export!` serves these two transports.
        if matches!(self.transport, "library" | "stdio") {
            self.add("src/bot.rs", strategy);
        } else {
            let module = format!("{}_transport", self.transport);
            let main = format!(
                "mod {module};\n\n\
                 fn main() -> std::io::Result<()> {{\n    {module}::run::<MyBot>()\n}}"
            );
            let source = strategy.replace("mazearena_protocol::export!(MyBot);", &main);
            self.add("src/bot.rs", source);
            self.add_template(&format!("{module}.rs"));
        }
        let target = if self.transport == "library" {
            "[lib]\ncrate-type = [\"cdylib\"]"
        } else {
            "[[bin]]\nname = \"bot\""
        };
        let cargo_manifest = self.template("Cargo.toml.in").replace("{target}", target);
        self.add("Cargo.toml", cargo_manifest);
        self.add(".gitignore", "/target\n");
        for (path, text) in copy::SDK {
            self.add(&format!("sdk/{path}"), text);
        }
        "cargo build --release".into()
    }

    fn add_manifest(&mut self, build: Option<&str>) {
        let mut lines = vec![
            MANIFEST_COMMENT.to_owned(),
            format!("transport = \"{}\"", self.transport),
            self.launch_line(),
        ];
        if let Some(build) = build {
            lines.push(BUILD_COMMENT.to_owned());
            lines.push(format!("build = {}", toml_array(build)));
        }
        self.add("bot.toml", lines.join("\n") + "\n");
    }

    /// The line of the manifest that says what to run or load.
    fn launch_line(&self) -> String {
        if self.transport == "library"
            && let Some(library) = self.layout.library
        {
            return format!("library = \"{library}\"");
        }
        let arguments = match self.transport {
            "files" => "-i {metadata} -o {actions}",
            "once" => "{map}",
            _ => "",
        };
        let command = format!("{} {arguments}", self.layout.program);
        format!("command = {}", toml_array(&command))
    }
}

/// A command's words as an array of strings.
fn toml_array(command: &str) -> String {
    let words: Vec<&str> = command.split_whitespace().collect();
    format!("{words:?}")
}
