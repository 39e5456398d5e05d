//! Finds the team on the roster that a submission's author belongs to.

use std::collections::{BTreeMap, BTreeSet};

use mazearena_league::store::NewTeam;

use super::submission::Author;
use crate::students::{ids_of, letters_of, orders_of};

/// The indexes of some teams on the roster.
type Teams = BTreeSet<usize>;

pub(super) enum Match {
    Team(usize),
    Nobody,
    /// The author could be in any of these.
    Several(Vec<usize>),
}

/// A roster's teams, by all that they and their members are known by.
#[derive(Default)]
pub(super) struct RosterIndex {
    /// Teams' own ids, in lower case.
    by_team_id: BTreeMap<String, Teams>,
    /// Members' ids and addresses, in lower case.
    by_student_id: BTreeMap<String, Teams>,
    /// The names of teams and of members, as [`letters_of`] gives them.
    by_name: BTreeMap<String, Teams>,
}

impl RosterIndex {
    pub fn of(teams: &[NewTeam]) -> RosterIndex {
        let mut index = RosterIndex::default();
        for (number, team) in teams.iter().enumerate() {
            let add = |map: &mut BTreeMap<String, Teams>, key: String| {
                if !key.is_empty() {
                    map.entry(key).or_default().insert(number);
                }
            };
            add(&mut index.by_team_id, team.id.to_lowercase());
            let student_names = team.members.iter().map(|student| &student.name);
            for name in student_names
                .chain([&team.name])
                .flat_map(|name| orders_of(name))
            {
                add(&mut index.by_name, name);
            }
            add(&mut index.by_name, letters_of(&team.id));
            for id in team.members.iter().flat_map(ids_of) {
                add(&mut index.by_student_id, id.to_lowercase());
            }
        }
        index
    }

    /// Two students can share a name, and a platform's number for one can be the roster's for
    /// another. So a team that fits both the id and the name comes first.
    pub fn find(&self, author: &Author) -> Match {
        let by_id: Teams = author.ids.iter().flat_map(|id| self.with_id(id)).collect();
        let mut named = author.names.iter().map(|name| self.with_name(name));
        let by_name = named.find(|teams| !teams.is_empty()).unwrap_or_default();
        let by_both = &by_id & &by_name;
        for teams in [&by_both, &by_name, &by_id] {
            if let (Some(&team), 1) = (teams.first(), teams.len()) {
                return Match::Team(team);
            }
        }
        match &by_id | &by_name {
            teams if teams.is_empty() => Match::Nobody,
            teams => Match::Several(teams.into_iter().collect()),
        }
    }

    fn with_id(&self, id: &str) -> Teams {
        let id = id.to_lowercase();
        let teams = self.by_student_id.get(&id).or(self.by_team_id.get(&id));
        teams.cloned().unwrap_or_default()
    }

    /// A folder or a group may be called by a team's id, a user name or a name.
    fn with_name(&self, name: &str) -> Teams {
        let lowercase = name.to_lowercase();
        let teams = self
            .by_team_id
            .get(&lowercase)
            .or(self.by_student_id.get(&lowercase))
            .or(self.by_name.get(&letters_of(name)));
        teams.cloned().unwrap_or_default()
    }
}
