//! Finds the bot among what has been unpacked.

use std::path::{Path, PathBuf};
use std::{fs, io};

use mazearena_text::{MAX_CONFIG_BYTES, read_text};

/// A folder and what is directly in it.
pub(super) struct BotFolder {
    pub path: PathBuf,
    subfolders: Vec<PathBuf>,
    /// In lower case.
    file_paths: Vec<String>,
}

impl BotFolder {
    /// People pack the bot's folder, or the folder around that, as often as its content. So this
    /// goes down from `top` while there is one way to go and no sign of a bot.
    pub fn find(top: &Path) -> io::Result<BotFolder> {
        let mut folder = BotFolder::read(top)?;
        while folder.subfolders.len() == 1 && !folder.has_script_or_manifest() {
            folder = BotFolder::read(&folder.subfolders[0])?;
        }
        Ok(folder)
    }

    fn read(path: &Path) -> io::Result<BotFolder> {
        let mut subfolders = Vec::new();
        let mut file_paths = Vec::new();
        for entry in fs::read_dir(path)?.filter_map(Result::ok) {
            let path = entry.path();
            if path.is_dir() {
                subfolders.push(path);
            } else {
                file_paths.push(path.to_string_lossy().to_lowercase());
            }
        }
        Ok(BotFolder {
            path: path.into(),
            subfolders,
            file_paths,
        })
    }

    fn has_script_or_manifest(&self) -> bool {
        let endings = [".py", "bot.toml", "bot.toml.txt"];
        self.file_paths
            .iter()
            .any(|file| endings.iter().any(|ending| file.ends_with(ending)))
    }

    /// A `bot.py` with no `bot.toml` is a file bot. This writes a `bot.toml` for one that reads its
    /// standard input and says `ready`, and so was meant as a stdio bot.
    pub fn add_manifest_if_stdio(&self) -> io::Result<()> {
        let manifest = self.path.join("bot.toml");
        if manifest.exists() || self.file_paths.iter().any(|file| file.contains("bot.toml")) {
            return Ok(());
        }
        let script = read_text(&self.path.join("bot.py"), MAX_CONFIG_BYTES).unwrap_or_default();
        let reads_stdin = script.contains("stdin") || script.contains("input(");
        let says_ready = script.contains("\"ready\"") || script.contains("'ready'");
        if reads_stdin && says_ready {
            fs::write(manifest, "transport = \"stdio\"\n")?;
        }
        Ok(())
    }
}
