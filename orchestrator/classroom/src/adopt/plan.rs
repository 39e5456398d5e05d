//! Decides which teams there are, and which submission is each one's.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use mazearena_league::store::NewTeam;
use mazearena_text::{count, printable};

use super::matching::{Match, RosterIndex};
use super::record::{Record, TeamRecord};
use super::submission::{Author, Submission, TimeSource};
use crate::roster::as_team_id;

/// A submission, with the index of the download that it is in.
pub(super) struct Sourced {
    pub download: usize,
    pub submission: Submission,
}

/// One team, and what is to go in its folder.
pub(super) struct TeamPlan {
    pub id: String,
    /// `None` if the sources have nothing new for it.
    pub latest: Option<Sourced>,
    pub notes: Vec<String>,
}

/// A team and everything that it handed in.
struct Team {
    id: String,
    submissions: Vec<Sourced>,
    notes: Vec<String>,
}

impl Team {
    fn new(id: &str) -> Team {
        Team {
            id: id.into(),
            submissions: Vec::new(),
            notes: Vec::new(),
        }
    }
}

/// The ids of an earlier run's teams whose authors the roster now puts into other teams.
pub(super) fn displaced(
    submissions: &[Sourced],
    roster: &[NewTeam],
    record: &Record,
) -> Vec<String> {
    let index = RosterIndex::of(roster);
    let mut team_of_author = BTreeMap::new();
    for Sourced { submission, .. } in submissions {
        if let Match::Team(place) = index.find(&submission.author) {
            team_of_author.insert(&submission.author.key, &roster[place].id);
        }
    }
    let is_displaced = |(id, team): &(&String, &TeamRecord)| {
        let has_other_author = team_of_author.values().any(|matched| matched == id);
        team_of_author.contains_key(&team.author) && !has_other_author
    };
    let teams = record.teams.iter().filter(is_displaced);
    teams.map(|(id, _)| id.clone()).collect()
}

/// The roster's teams, then other authors, then those whom only an earlier run knew.
pub(super) fn plan(
    submissions: Vec<Sourced>,
    roster: &[NewTeam],
    record: &Record,
) -> Vec<TeamPlan> {
    let index = RosterIndex::of(roster);
    let mut teams: Vec<Team> = roster.iter().map(|team| Team::new(&team.id)).collect();
    let mut places_by_author: BTreeMap<String, usize> = BTreeMap::new();
    for sourced in submissions {
        let author = &sourced.submission.author;
        let place = match index.find(author) {
            Match::Team(place) => place,
            other => *places_by_author
                .entry(author.key.clone())
                .or_insert_with(|| {
                    let mut team = Team::new(&free_id(author, &teams, record));
                    team.notes.extend(why_unmatched(&other, author, roster));
                    teams.push(team);
                    teams.len() - 1
                }),
        };
        teams[place].submissions.push(sourced);
    }
    teams[roster.len()..].sort_by(|a, b| a.id.cmp(&b.id));
    for id in record.teams.keys() {
        if teams.iter().all(|team| team.id != *id) {
            teams.push(Team::new(id));
        }
    }
    teams
        .into_iter()
        .map(|team| choose_latest(team, record))
        .collect()
}

fn why_unmatched(found: &Match, author: &Author, roster: &[NewTeam]) -> Option<String> {
    let name = printable(&author.label, 100);
    match found {
        _ if roster.is_empty() => None,
        Match::Several(places) => {
            let ids: Vec<&str> = places.iter().map(|&place| &*roster[place].id).collect();
            Some(format!(
                "On the roster, {name} could be in {}, so this is kept as a team of its own.",
                ids.join(" or ")
            ))
        }
        _ => Some(format!(
            "{name} is in no team on the roster, so this is kept as a team of its own."
        )),
    }
}

/// The id that an earlier run gave this author, or else their name, with a number if it is taken.
fn free_id(author: &Author, teams: &[Team], record: &Record) -> String {
    let is_in_use = |id: &str| {
        teams
            .iter()
            .any(|team| team.id.to_lowercase() == id.to_lowercase())
    };
    let name = as_team_id(&author.label);
    let earlier = record
        .teams
        .iter()
        .find(|(id, team)| team.author == author.key && id.starts_with(&name) && !is_in_use(id));
    if let Some((id, _)) = earlier {
        return id.clone();
    }
    // Another source may know the same author by another key, but a platform's keys are sure.
    let platform_of = |key: &str| key.split(' ').next().map(String::from);
    let is_anothers = |id: &str| {
        let recorded = record.teams.get(id);
        recorded.is_some_and(|team| platform_of(&team.author) == platform_of(&author.key))
    };
    let short_name: String = name.chars().take(56).collect();
    let numbered = (2..).map(|number| format!("{short_name}-{number}"));
    let mut ids = [name.clone()].into_iter().chain(numbered);
    ids.find(|id| !is_in_use(id) && !is_anothers(id))
        .unwrap_or(name)
}

fn choose_latest(team: Team, record: &Record) -> TeamPlan {
    let Team {
        id,
        mut submissions,
        mut notes,
    } = team;
    let all = submissions.len();
    submissions.retain(|sourced| !sourced.submission.files.is_empty());
    if submissions.len() < all && submissions.is_empty() {
        notes.push("Its submission has no files.".into());
    }
    // One member may hand in the bot, and another the report.
    if submissions
        .iter()
        .any(|sourced| sourced.submission.may_hold_program())
    {
        for passed_over in
            submissions.extract_if(.., |sourced| !sourced.submission.may_hold_program())
        {
            let name = printable(&passed_over.submission.author.label, 100);
            notes.push(format!(
                "A submission from {name} has no program, and is not used."
            ));
        }
    }
    let others = submissions.len().saturating_sub(1);
    let is_ordered = submissions
        .windows(2)
        .all(|pair| order(&pair[0], &pair[1]).is_ne());
    let mut latest = submissions.into_iter().max_by(order);
    if let Some(Sourced { submission, .. }) = latest.as_ref().filter(|_| others > 0) {
        let which = if is_ordered {
            "the latest"
        } else {
            "the last listed"
        };
        let name = printable(&submission.author.label, 100);
        let all = count(others + 1, "submission");
        notes.push(format!(
            "Of its {all}, {which} is used, which is from {name}."
        ));
    }
    let is_outdated = |sourced: &mut Sourced| {
        let recorded = record.teams.get(&id);
        recorded.is_some_and(|recorded| is_earlier(&sourced.submission, recorded))
    };
    if latest.take_if(is_outdated).is_some() {
        notes.push("Its folder has a later submission than this source does, and keeps it.".into());
    } else if latest.is_none() && record.teams.contains_key(&id) {
        notes
            .push("This source has nothing of it, so it keeps what an earlier run gave it.".into());
    }
    TeamPlan { id, latest, notes }
}

/// Whether the platform says that `submission` came before the one that is `recorded`. Under another
/// time zone the same submission has another time, but it keeps its number.
fn is_earlier(submission: &Submission, recorded: &TeamRecord) -> bool {
    let (Some(new), Some(old)) = (submission.handed_in, recorded.handed_in) else {
        return false;
    };
    let are_sure = [new, old]
        .iter()
        .all(|time| time.known_from == TimeSource::Platform);
    are_sure && new.at < old.at && submission.serial != recorded.serial
}

/// By time where both have one, and then by the order of the sources and the platform's numbers.
fn order(a: &Sourced, b: &Sourced) -> Ordering {
    let by_time = match (a.submission.handed_in, b.submission.handed_in) {
        (Some(first), Some(second)) => first.at.cmp(&second.at),
        _ => Ordering::Equal,
    };
    by_time
        .then(a.download.cmp(&b.download))
        .then(a.submission.serial.cmp(&b.submission.serial))
}
