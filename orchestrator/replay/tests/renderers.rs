//! The renderers draw from a scene's data alone, so a new thing in a game needs no change to them.

use std::fs;
use std::path::{Path, PathBuf};

/// The code that draws, from the top of this crate.
const RENDERERS: [&str; 6] = [
    "web",
    "src/raster",
    "src/gif",
    "src/terminal",
    "src/frame.rs",
    "src/html.rs",
];

/// The things in the built-in games.
const THINGS: [&str; 6] = ["coin", "goal", "dragon", "turret", "zombie", "corpse"];

fn collect_files(path: PathBuf, files: &mut Vec<PathBuf>) {
    if !path.is_dir() {
        files.push(path);
        return;
    }
    for entry in fs::read_dir(path).unwrap() {
        collect_files(entry.unwrap().path(), files);
    }
}

/// The renderers' lines for which `is_wrong` holds, each with its place.
fn find_lines(is_wrong: impl Fn(&Path, &str) -> bool) -> Vec<String> {
    let mut files = Vec::new();
    for renderer in RENDERERS {
        collect_files(
            Path::new(env!("CARGO_MANIFEST_DIR")).join(renderer),
            &mut files,
        );
    }
    let mut found = Vec::new();
    for file in files {
        let source = fs::read_to_string(&file).unwrap();
        for (number, line) in (1..).zip(source.lines()) {
            if is_wrong(&file, line) {
                found.push(format!("{}:{number}: {line}", file.display()));
            }
        }
    }
    found
}

#[test]
fn no_renderer_names_a_thing_in_a_game() {
    let found = find_lines(|_, line| {
        let line = line.to_lowercase();
        let names_bots = line.contains("'bot'") || line.contains("\"bot\"");
        names_bots || THINGS.iter().any(|thing| line.contains(thing))
    });
    assert!(found.is_empty(), "{found:#?}");
}

/// The viewer's types leave out a figure's `kind`, so `tsc` refuses other ways of reading it.
#[test]
fn no_renderer_reads_what_a_sprite_is_called() {
    let found = find_lines(|file, line| {
        // Faults and key events have kinds too.
        let line = line.replace("fault.kind", "").replace("key.kind", "");
        // A frame passes the name on, for the API's other clients.
        let reads_name = line.contains("look.name") && !file.ends_with("frame.rs");
        reads_name || line.contains(".kind")
    });
    assert!(found.is_empty(), "{found:#?}");
}
