//! What lies near a team's bot and is not the team's.

use std::fs;
use std::path::{Path, PathBuf};

/// The files of a team's rivals and of the organiser. None of them may get into its snapshot.
#[derive(Default)]
pub struct OthersFiles<'a> {
    /// Every team's bot and the organiser's files and folders. Links are resolved up to the last
    /// name, so a bot that is itself a link lays no claim to what it points at.
    pub places: &'a [PathBuf],
    /// Every team's id.
    pub team_ids: &'a [String],
}

/// Where a bot is. If `path` is itself a link, that is not followed.
pub fn place_of(path: &Path) -> Option<PathBuf> {
    if !path.is_symlink() {
        return dunce::canonicalize(path).ok();
    }
    let folder = dunce::canonicalize(path.parent()?).ok()?;
    Some(folder.join(path.file_name()?))
}

impl OthersFiles<'_> {
    /// Those of the places that are neither the bot at `own` nor a folder above it.
    fn apart_from<'p>(&'p self, own: &'p Path) -> impl Iterator<Item = &'p PathBuf> {
        self.places.iter().filter(|place| !own.starts_with(place))
    }

    /// The places that lie beneath `folder`, relative to it. `own` is where the bot is.
    pub(super) fn beneath(&self, folder: &Path, own: &Path) -> Vec<PathBuf> {
        let inner = |place: &PathBuf| Some(place.strip_prefix(folder).ok()?.into());
        self.apart_from(own).filter_map(inner).collect()
    }

    /// Whether the bot at `path` is a link into somebody else's files, or to a folder that has some.
    pub(super) fn are_linked_by(&self, path: &Path) -> bool {
        if !path.is_symlink() {
            return false;
        }
        let Ok(real) = dunce::canonicalize(path) else {
            return false;
        };
        let overlaps = |place: &PathBuf| real.starts_with(place) || place.starts_with(&real);
        self.places.iter().any(overlaps) || self.has_link_on_the_way_from(path)
    }

    /// Whether the link at `path` leads through another team's bot that is a link too.
    fn has_link_on_the_way_from(&self, path: &Path) -> bool {
        let Ok(target) = fs::read_link(path) else {
            return false;
        };
        path.with_file_name(target)
            .ancestors()
            .filter(|step| step.is_symlink())
            .filter_map(place_of)
            .any(|place| self.places.contains(&place))
    }

    /// Whether the absolute path of a `program` leads into the files of others than the bot at `own`.
    pub(super) fn hold_program(&self, program: &Path, own: &Path) -> bool {
        let Ok(real) = dunce::canonicalize(program) else {
            return false;
        };
        program.is_absolute() && self.apart_from(own).any(|place| real.starts_with(place))
    }

    /// Whether a file is named after a team other than `own_id`, as `b.txt` and `b_weights.json` are
    /// after `b`.
    pub(super) fn claim_name(&self, name: &str, own_id: &str) -> bool {
        let is_named_after = |id: &&str| {
            name.strip_prefix(id)
                .is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        };
        let ids = self.team_ids.iter().map(String::as_str).chain([own_id]);
        let owner = ids.filter(is_named_after).max_by_key(|id| id.len());
        owner.is_some_and(|owner| owner != own_id)
    }
}
