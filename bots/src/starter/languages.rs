//! What each language's starters are made of, and how they are built and run.
//!
//! In any text here, `{transport}` stands for the transport's name, and `{Transport}` for that name
//! with a capital.

use mazearena_protocol::copy;

/// A starter's files: each one's path in its folder, and its text.
pub type Files = Vec<(String, String)>;

/// The facts about one language's starters.
pub(super) struct Language {
    /// The value of `--lang`, and the folder of the templates.
    pub name: &'static str,
    /// The extension of the games' templates.
    pub extension: &'static str,
    /// Goes before the name of each source file.
    pub source_folder: &'static str,
    /// The name that a game's template gets.
    pub strategy_file: &'static str,
    pub transport_file: &'static str,
    /// The transports that the language's SDK serves, which need no `transport_file`.
    pub sdk_transports: &'static [&'static str],
    /// How a strategy that is written for stdio comes to use its `transport_file`.
    pub transport_hook: Option<Replacement>,
    /// How a transport comes to hand an outside game's strategy the whole step, with its actions, in
    /// place of the view alone. Each is made where its text is found.
    pub whole_step_hooks: &'static [Replacement],
    /// The source files that every starter has.
    pub common_files: &'static [&'static str],
    /// The source files that find the way on a board.
    pub grid_files: &'static [&'static str],
    /// The crates from the registry that its starters depend on.
    pub crates: &'static [&'static str],
    pub program: Target,
    pub library: Option<Target>,
}

/// A change to a template's text.
pub(super) struct Replacement {
    pub old: &'static str,
    pub new: &'static str,
}

/// One form that a bot can take: a program or a library.
pub(super) struct Target {
    pub build: Option<&'static str>,
    /// A program's command, or a library's path.
    pub launch: &'static str,
    /// The files that the build needs besides the bot's sources.
    pub build_files: fn() -> Files,
}

/// Every language, the default first.
pub(super) const ALL: [Language; 6] = [PYTHON, JAVASCRIPT, JAVA, C, CPP, RUST];

const PYTHON: Language = Language {
    name: "python",
    extension: "py",
    source_folder: "",
    strategy_file: "bot.py",
    transport_file: "{transport}_transport.py",
    sdk_transports: &[],
    transport_hook: Some(SCRIPT_IMPORT),
    whole_step_hooks: &[
        Replacement {
            old: r#"message["view"]"#,
            new: "message",
        },
        Replacement {
            old: "            # Brains sends the view alone.\n",
            new: "",
        },
        Replacement {
            old: "            view = message.get(\"view\", message)\n",
            new: "",
        },
        Replacement {
            old: r#""setup"), view,"#,
            new: r#""setup"), message,"#,
        },
    ],
    common_files: &[],
    grid_files: &["grid.py"],
    crates: &[],
    program: Target {
        build: None,
        launch: "python3 bot.py",
        build_files: Files::new,
    },
    library: None,
};

const JAVASCRIPT: Language = Language {
    name: "javascript",
    extension: "mjs",
    source_folder: "",
    strategy_file: "bot.mjs",
    transport_file: "{transport}_transport.mjs",
    sdk_transports: &[],
    transport_hook: Some(SCRIPT_IMPORT),
    whole_step_hooks: &[
        Replacement {
            old: "start.setup, message.view,",
            new: "start.setup, message,",
        },
        Replacement {
            old: "    // Brains sends the view alone.\n    const view = message.view ?? message;\n",
            new: "",
        },
        Replacement {
            old: "message.setup, view,",
            new: "message.setup, message,",
        },
        Replacement {
            old: "view: any",
            new: "step: any",
        },
    ],
    common_files: &[],
    grid_files: &["grid.mjs"],
    crates: &[],
    program: Target {
        build: None,
        launch: "node bot.mjs",
        build_files: Files::new,
    },
    library: None,
};

const SCRIPT_IMPORT: Replacement = Replacement {
    old: "stdio_transport",
    new: "{transport}_transport",
};

const JAVA: Language = Language {
    name: "java",
    extension: "java",
    source_folder: "",
    strategy_file: "Bot.java",
    transport_file: "{Transport}Transport.java",
    sdk_transports: &[],
    transport_hook: None,
    whole_step_hooks: &[Replacement {
        old: r#"setup, message.get("view"), you"#,
        new: "setup, message, you",
    }],
    common_files: &["Json.java", "JsonReader.java"],
    grid_files: &["Grid.java", "Cell.java", "Move.java"],
    crates: &[],
    program: Target {
        // javac finds the other classes by their names, so a student's own need no mention.
        build: Some("javac -encoding UTF-8 -d classes Bot.java {Transport}Transport.java"),
        // The clock charges for every thread, and the default collector starts several.
        launch: "java -XX:+UseSerialGC -Dfile.encoding=UTF-8 -cp classes {Transport}Transport",
        build_files: Files::new,
    },
    library: None,
};

const C: Language = Language {
    name: "c",
    extension: "c",
    source_folder: "",
    strategy_file: "bot.c",
    transport_file: "{transport}_transport.c",
    sdk_transports: &[],
    transport_hook: None,
    whole_step_hooks: &[],
    common_files: &["bot.h"],
    grid_files: &["grid.h"],
    crates: &[],
    program: Target {
        build: Some("cc -O2 -Wall -o bot bot.c {transport}_transport.c -lm"),
        launch: "./bot",
        build_files: Files::new,
    },
    library: Some(Target {
        build: Some("cc -O2 -Wall -shared -fPIC -o libbot.so bot.c library_transport.c -lm"),
        launch: "libbot.so",
        build_files: abi_header,
    }),
};

const CPP: Language = Language {
    name: "cpp",
    extension: "cpp",
    source_folder: "",
    strategy_file: "bot.cpp",
    transport_file: "{transport}_transport.cpp",
    sdk_transports: &[],
    transport_hook: None,
    whole_step_hooks: &[
        Replacement {
            old: r#"start["setup"], message["view"],"#,
            new: r#"start["setup"], message,"#,
        },
        Replacement {
            old: "        // Brains sends the view alone.\n",
            new: "",
        },
        Replacement {
            old: r#"message["setup"].is_null() ? message : message["view"]"#,
            new: "message",
        },
    ],
    common_files: &["bot.hpp", "json.hpp", "json.cpp"],
    grid_files: &["grid.hpp"],
    crates: &[],
    program: Target {
        build: Some(
            "c++ -std=c++17 -O2 -Wall -Wextra -o bot bot.cpp json.cpp {transport}_transport.cpp",
        ),
        launch: "./bot",
        build_files: Files::new,
    },
    library: Some(Target {
        build: Some(
            "c++ -std=c++17 -O2 -Wall -Wextra -shared -fPIC -o libbot.so \
             bot.cpp json.cpp library_transport.cpp",
        ),
        launch: "libbot.so",
        build_files: abi_header,
    }),
};

const RUST: Language = Language {
    name: "rust",
    extension: "rs",
    source_folder: "src/",
    strategy_file: "bot.rs",
    transport_file: "{transport}_transport.rs",
    sdk_transports: &["stdio", "library"],
    transport_hook: Some(Replacement {
        old: "mazearena_protocol::export!(MyBot);",
        new: "mod {transport}_transport;\n\n\
              fn main() -> std::io::Result<()> {\n    {transport}_transport::run::<MyBot>()\n}",
    }),
    whole_step_hooks: &[],
    common_files: &[],
    grid_files: &["grid.rs"],
    crates: &["serde_derive", "serde_json"],
    program: Target {
        build: Some("cargo build --release"),
        launch: "target/release/bot",
        build_files: || cargo_package("[[bin]]\nname = \"bot\""),
    },
    library: Some(Target {
        build: Some("cargo build --release"),
        launch: "target/release/libbot.so",
        build_files: || cargo_package("[lib]\ncrate-type = [\"cdylib\"]"),
    }),
};

fn abi_header() -> Files {
    vec![("mazearena.h".into(), copy::HEADER.into())]
}

/// A package with its own copy of the SDK. `target` is the table that says what to build.
fn cargo_package(target: &str) -> Files {
    let manifest = include_str!("../../starters/rust/Cargo.toml.in").replace("{target}", target);
    let mut files = vec![
        ("Cargo.toml".into(), manifest),
        (".gitignore".into(), "/target\n".into()),
    ];
    for (path, text) in copy::SDK {
        files.push((format!("sdk/{path}"), text.into()));
    }
    files
}
