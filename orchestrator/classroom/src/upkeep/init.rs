//! Writes the folder that a class starts from.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use mazearena_games::Game;
use mazearena_games::json::tree;
use mazearena_league::Result;
use mazearena_sandbox::HostFault;
use mazearena_text::BadInput;

const EVENT_FILE: &str = "class.toml";
const EVENT_TEMPLATE: &str = include_str!("class.toml.in");
const IGNORED: &str = "# Students' work and personal data. The event file has the secret, so keep the repository private.
/data/
/teams/
/feedback/
*.csv
*.zip
";

/// Writes an event file with a fresh secret and a rubric to edit, and returns its path. It replaces
/// no file. `game_key` is how that file is to name the game.
pub fn init(folder: &Path, game: &dyn Game, game_key: &str) -> Result<PathBuf> {
    let path = folder.join(EVENT_FILE);
    if path.symlink_metadata().is_ok() {
        let cause = "this file exists already, so nothing was written; choose another folder";
        return Err(BadInput::at(&path, cause).into());
    }
    let mut secret = [0; 16];
    getrandom::fill(&mut secret).map_err(HostFault::cannot("make a secret"))?;
    let text = event_text(game, game_key, &hex::encode(secret));
    write_files(folder, &path, &text).map_err(|error| BadInput::at(folder, error))?;
    Ok(path)
}

fn event_text(game: &dyn Game, game_key: &str, secret: &str) -> String {
    let house_bots: Vec<&str> = mazearena_bots::names(game).collect();
    let weakest = house_bots.first().copied().unwrap_or_default();
    let best = house_bots.last().copied().unwrap_or_default();
    let against = |bot: &str, share: f64, marks: u32| {
        format!("[[grading.tier]]\nagainst = \"house:{bot}\"\nshare = {share}\nmarks = {marks}\n")
    };
    let tiers = if *game.description().seats.end() == 1 {
        let score = mazearena_bots::passing_score(game);
        format!("[[grading.tier]]\nscore = {score}\nmarks = 100\n")
    } else if weakest == best {
        against(weakest, 0.7, 100)
    } else {
        [against(weakest, 0.8, 60), against(best, 0.3, 40)].join("\n")
    };
    let mut entered = vec![format!("\"house:{weakest}\""), format!("\"house:{best}\"")];
    entered.dedup();
    EVENT_TEMPLATE
        .replace("{house_bots}", &entered.join(", "))
        .replace("{secret}", secret)
        .replace("{tiers}", &tiers)
        .replace("{game}", &tree(game_key).to_string())
}

fn write_files(folder: &Path, event_path: &Path, event_text: &str) -> io::Result<()> {
    for name in ["teams", "staff"] {
        fs::create_dir_all(folder.join(name))?;
    }
    let mut options = File::options();
    // Only its owner may read the secret.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.write(true).create_new(true).open(event_path)?;
    file.write_all(event_text.as_bytes())?;
    let ignore_file = folder.join(".gitignore");
    if ignore_file.symlink_metadata().is_err() {
        fs::write(ignore_file, IGNORED)?;
    }
    Ok(())
}
