//! How and when each team handed in the bot that is graded.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use mazearena_league::Submission;
use mazearena_league::store::AdoptedDeadline;
use mazearena_text::BadInput;

use super::findings::{Origin, Work};
use crate::adopt::{AdoptedTime, adopted_times};

pub fn works_of(event: &str, submissions: &[Submission]) -> Result<Vec<Work>, BadInput> {
    let mut times: BTreeMap<PathBuf, BTreeMap<String, AdoptedTime>> = BTreeMap::new();
    let mut works = Vec::new();
    for submission in submissions {
        let origin = match (&submission.folder, &submission.upload) {
            (Some(folder), _) => {
                let parent = folder.parent().unwrap_or(Path::new(""));
                if !times.contains_key(parent) {
                    times.insert(parent.into(), adopted_times(parent)?);
                }
                let name = folder.file_name().unwrap_or_default().to_string_lossy();
                let time = times[parent].get(&*name).cloned();
                time.map_or(Origin::EventFile, Origin::Adopted)
            }
            (None, Some(chosen)) => Origin::Upload {
                upload: chosen.upload.id,
                at: chosen.upload.at,
                by_organiser: chosen.upload.by_organiser,
                is_picked: chosen.is_picked,
                sent_to: Some(chosen.upload.event.clone()).filter(|other| other != event),
            },
            (None, None) => Origin::EventFile,
        };
        works.push(Work {
            version: submission.bot.hash.clone(),
            origin,
            is_substitute: submission.is_substitute,
        });
    }
    Ok(works)
}

/// The latest deadline that `adopt` was given for any of them.
pub fn latest_adopted_deadline(works: &[Work]) -> Option<AdoptedDeadline> {
    let deadlines = works.iter().filter_map(|work| match &work.origin {
        Origin::Adopted(time) => time.deadline.as_ref(),
        _ => None,
    });
    deadlines.max_by_key(|deadline| deadline.at).cloned()
}
