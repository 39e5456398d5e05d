//! Finds the teams that have handed in the same bot. It is played once for all of them, so they get
//! the same marks even if it is random.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use mazearena_games::json::tree;
use mazearena_referee::bot::{Entrant, SnapshotStore};
use mazearena_sandbox::{HostFault, folders};
use sha2::{Digest, Sha256};

/// One bot that is to be graded.
pub struct DistinctBot {
    /// As the first of its teams handed it in.
    pub entrant: Entrant,
    /// The same for any bot that has the same files, and is run in the same way.
    pub fingerprint: String,
    /// The ids of its teams.
    pub teams: Vec<String>,
    /// How many times a ruling has had it played afresh.
    pub regrades: usize,
}

/// Each of the different bots among `entrants`.
pub fn distinct<'a>(
    entrants: impl IntoIterator<Item = &'a Entrant>,
    snapshots: &SnapshotStore,
) -> Result<Vec<DistinctBot>, HostFault> {
    let mut bots: Vec<DistinctBot> = Vec::new();
    for entrant in entrants {
        let fingerprint = fingerprint(entrant, snapshots)?;
        match bots.iter_mut().find(|bot| bot.fingerprint == fingerprint) {
            Some(bot) => {
                bot.teams.push(entrant.id.clone());
                // An upload never plays half contained.
                bot.entrant.uploaded |= entrant.uploaded;
            }
            None => bots.push(DistinctBot {
                entrant: entrant.clone(),
                fingerprint,
                teams: vec![entrant.id.clone()],
                regrades: 0,
            }),
        }
    }
    Ok(bots)
}

/// A hash of a bot's files and of how it is run. The text of its `bot.toml` is left out, since that
/// may have the team's name, or notes on the trials by which it was inferred.
pub fn fingerprint(bot: &Entrant, snapshots: &SnapshotStore) -> Result<String, HostFault> {
    let mut files = Vec::new();
    if let Some(folder) = snapshots.folder(bot) {
        files = hash_files(&folder).map_err(HostFault::cannot("read a bot's snapshot"))?;
    }
    let mut way_to_run = tree((&bot.launch, &bot.build, &bot.directory)).to_string();
    // A lone script is named after its team.
    if let [(name, _)] = &mut files[..] {
        let quoted = tree(&*name).to_string();
        way_to_run = way_to_run.replace(quoted.trim_matches('"'), "");
        name.clear();
    }
    let described = tree((files, way_to_run)).to_string();
    Ok(hex::encode(Sha256::digest(described)))
}

/// The path and the hash of each file and link in `folder`, in order.
fn hash_files(folder: &Path) -> io::Result<Vec<(String, String)>> {
    let mut files = Vec::new();
    for entry in folders::walk(folder).sort_by_file_name() {
        let entry = entry.map_err(folders::cause_of)?;
        let path = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        let name = path.to_string_lossy().into_owned();
        if entry.file_type().is_symlink() {
            let target = fs::read_link(entry.path())?;
            files.push((name, format!("link {}", target.display())));
        } else if entry.file_type().is_file() && !name.eq_ignore_ascii_case("bot.toml") {
            files.push((name, hash_file(entry.path())?));
        }
    }
    Ok(files)
}

fn hash_file(path: &Path) -> io::Result<String> {
    let mut file = File::open(path)?;
    let mut hasher = Sha256::new();
    let mut buffer = vec![0; 1 << 16];
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hex::encode(hasher.finalize())),
            length => hasher.update(&buffer[..length]),
        }
    }
}
