//! Writes a team's appeal bundle.

use mazearena_games::json::tree;
use mazearena_league::Result;
use mazearena_league::disclosure::note_seeds_opened;
use mazearena_league::store::Store;
use mazearena_sandbox::HostFault;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::manifest::{
    self, ListedCommitment, ListedMatch, Manifest, figures_of, plain_log, sha256,
};
use crate::grading::own_matches::own_match;
use crate::grading::sheet::{Graded, GradedTeam};
use crate::zip_writer::ZipInMemory;

const README: &str = "This is an appeal bundle from mazearena. To check it, run:

    mazearena verify THIS-FILE.zip

appeal.json      the marks, what was handed in, the rulings, and the list of matches
commitments/     the seeds' key and the rubric. The SHA-256 of each file is a commitment
logs/            the log of each match. `mazearena replay LOG` shows one
";

fn cannot(error: impl std::fmt::Display) -> HostFault {
    HostFault(format!("can't make an appeal bundle: {error}"))
}

/// The bundle of one team. `graded` must be from [`Graded::for_teams`].
pub fn write(store: &Store, graded: &Graded, team: &str) -> Result<Vec<u8>> {
    let sheet = graded.sheet_of(team)?;
    let team = graded.team(team)?;
    let mut members = ZipInMemory::default();
    members
        .add("README.txt", README.as_bytes())
        .map_err(cannot)?;
    let mut commitments = Vec::new();
    for (number, commitment) in (1..).zip(&graded.commitments) {
        let file = format!("commitments/{number}.json");
        members
            .add(&file, commitment.text.as_bytes())
            .map_err(cannot)?;
        commitments.push(ListedCommitment {
            at: commitment.at,
            sha256: commitment.digest(),
            file,
        });
    }
    let manifest = Manifest {
        format: manifest::FORMAT.into(),
        version: manifest::VERSION,
        commitment: sheet.commitment,
        commitments,
        deadline: graded.event.hand_in.deadline,
        result: figures_of(&team.marks, sheet.out_of),
        matches: add_logs(store, graded, &team, &mut members)?,
        team: team.facts,
        rulings: team.rulings,
    };
    members
        .add(manifest::FILE, format!("{:#}\n", tree(manifest)).as_bytes())
        .map_err(cannot)?;
    let bundle = members.finish().map_err(cannot)?;
    note_seeds_opened(store, &graded.event.id)?;
    Ok(bundle)
}

/// Tiers that read the same series list the same members.
fn add_logs(
    store: &Store,
    graded: &Graded,
    team: &GradedTeam,
    members: &mut ZipInMemory,
) -> Result<Vec<Vec<ListedMatch>>> {
    let mut added: BTreeMap<(&str, Option<&str>, u32), ListedMatch> = BTreeMap::new();
    let mut by_tier = Vec::new();
    for (index, (tier, found)) in graded
        .terms
        .rubric
        .tiers
        .iter()
        .zip(&team.tiers)
        .enumerate()
    {
        let mut listed = Vec::new();
        for number in 0..found.outcome.seeds * tier.goal.seats() as u32 {
            let key = (found.series.as_str(), tier.goal.against(), number);
            if let Entry::Vacant(place) = added.entry(key) {
                let played = own_match(store, &team.facts, &tier.goal, &found.series, number)?;
                let file = format!("logs/tier-{}-match-{:04}.jsonl.zst", index + 1, number + 1);
                members.add(&file, &played.log).map_err(cannot)?;
                let entry = ListedMatch {
                    sha256: sha256(plain_log(&file, played.log).map_err(cannot)?),
                    seed: played.result.seed,
                    file,
                };
                place.insert(entry);
            }
            listed.push(added[&key].clone());
        }
        by_tier.push(listed);
    }
    Ok(by_tier)
}
