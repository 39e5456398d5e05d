//! The roster: the teams that can have tokens. All the folder's events share it.

use std::collections::BTreeSet;

use mazearena_text::unknown;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::columns::{read_json, to_json};
use super::connection::Store;
use super::tokens::Bearer;
use crate::error::{Error, Result};
use crate::event::MAX_TEAMS;

/// A team on the roster.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(rename = "Member")]
pub struct RosterTeam {
    pub id: String,
    pub name: String,
    pub members: Vec<Student>,
    /// Whether it has a token that is not revoked.
    pub has_token: bool,
    /// A token that has just been made. It is never shown again.
    pub token: Option<String>,
}

/// A member of a team, as the roster's file gave them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Student {
    pub name: String,
    pub id: Option<String>,
    pub email: Option<String>,
    /// Whatever else a learning platform may know them by, such as a user name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_ids: Vec<String>,
    /// Which of those ids they sign in with, if the file said.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub username: Option<String>,
    /// Which of those ids the institution's own records have, if the file said.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub number: Option<String>,
}

/// A team to put on the roster.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct NewTeam {
    pub id: String,
    pub name: String,
    pub members: Vec<Student>,
}

impl Store {
    /// The roster, in the order of its import.
    pub fn teams(&self) -> Result<Vec<RosterTeam>> {
        let select = "SELECT id, name, members,
                          id IN (SELECT team FROM tokens WHERE revoked IS NULL AND team IS NOT NULL)
                      FROM teams WHERE NOT is_removed ORDER BY rowid";
        self.select_all(select, [], |row| {
            Ok(RosterTeam {
                id: row.get(0)?,
                name: row.get(1)?,
                members: read_json(row, 2)?,
                has_token: row.get(3)?,
                token: None,
            })
        })
    }

    /// One team of the roster.
    pub fn team(&self, id: &str) -> Result<RosterTeam> {
        let teams = self.teams()?;
        if teams.is_empty() {
            let cause = "the roster is empty; import one with `mazearena teams import`";
            return Err(Error::organiser(cause));
        }
        match teams.iter().find(|team| team.id == id) {
            Some(team) => Ok(team.clone()),
            None => {
                let ids = teams.iter().map(|team| team.id.as_str());
                Err(Error::organiser(unknown("team", id, ids)))
            }
        }
    }

    /// Adds teams, and gives each new one a token. One that is there keeps its token, and takes the
    /// new name, and the new members if there are any. A student who has changed teams leaves the
    /// old one.
    pub fn enrol(&self, teams: &[NewTeam]) -> Result<Vec<RosterTeam>> {
        self.write(|| {
            let known = self.teams()?;
            let mut enrolled = Vec::new();
            for team in teams {
                let before = known.iter().find(|known| known.id == team.id);
                enrolled.push(self.enrol_team(team, before)?);
            }
            self.drop_moved_students(known, teams)?;
            if self.teams()?.len() > MAX_TEAMS {
                return Err(Error::organiser(format!(
                    "a roster may have at most {MAX_TEAMS} teams"
                )));
            }
            Ok(enrolled)
        })
    }

    fn enrol_team(&self, team: &NewTeam, before: Option<&RosterTeam>) -> Result<RosterTeam> {
        let members = match before {
            Some(before) if team.members.is_empty() => &before.members,
            _ => &team.members,
        };
        let upsert = "INSERT INTO teams (id, name, members) VALUES (?1, ?2, ?3)
                      ON CONFLICT DO UPDATE SET name = ?2, members = ?3, is_removed = 0";
        self.connection
            .execute(upsert, [&team.id, &team.name, &to_json(members)])?;
        let token = match before {
            Some(_) => None,
            None => Some(self.add_token(&Bearer::Team(team.id.clone()))?),
        };
        Ok(RosterTeam {
            id: team.id.clone(),
            name: team.name.clone(),
            members: members.clone(),
            has_token: before.is_none_or(|before| before.has_token),
            token,
        })
    }

    /// Takes the students of the `imported` teams out of the `known` teams that were not imported.
    fn drop_moved_students(&self, known: Vec<RosterTeam>, imported: &[NewTeam]) -> Result<()> {
        let students = imported.iter().flat_map(|team| &team.members);
        let keys: BTreeSet<&String> = students.filter_map(Student::key).collect();
        for mut team in known {
            let size = team.members.len();
            team.members
                .retain(|student| student.key().is_none_or(|key| !keys.contains(key)));
            if team.members.len() < size && imported.iter().all(|new| new.id != team.id) {
                let update = "UPDATE teams SET members = ? WHERE id = ?";
                self.connection
                    .execute(update, [&to_json(&team.members), &team.id])?;
            }
        }
        Ok(())
    }

    /// Takes a team off the roster, and revokes its token. Its results and uploads are kept, but
    /// the uploads play in no new cycle unless it is imported again.
    pub fn remove_team(&self, id: &str) -> Result<()> {
        self.write(|| {
            self.revoke_token(&Bearer::Team(id.into()))?;
            let update = "UPDATE teams SET is_removed = 1 WHERE id = ?";
            self.connection.execute(update, [id])?;
            Ok(())
        })
    }

    /// The name of a team that is on the roster, or once was.
    pub fn team_name(&self, id: &str) -> Result<String> {
        self.select_one("SELECT name FROM teams WHERE id = ?", [id], |row| {
            row.get(0)
        })
    }
}

impl Student {
    /// What tells this student from others, if anything does. Two can share a name.
    fn key(&self) -> Option<&String> {
        self.id.as_ref().or(self.email.as_ref())
    }
}
