//! The roster: the teams that can have tokens. All the folder's events share it.

use mazearena_text::unknown;
use schemars::JsonSchema;
use serde::Serialize;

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
    /// Whether it has a token that is not revoked.
    pub has_token: bool,
    /// A token that has just been made. It is never shown again.
    pub token: Option<String>,
}

/// A team to put on the roster.
#[derive(Debug)]
pub struct NewTeam {
    pub id: String,
    pub name: String,
}

impl Store {
    /// The roster, in the order of its import.
    pub fn teams(&self) -> Result<Vec<RosterTeam>> {
        let select = "SELECT id, name,
                          id IN (SELECT team FROM tokens WHERE revoked IS NULL AND team IS NOT NULL)
                      FROM teams ORDER BY rowid";
        self.select_all(select, [], |row| {
            Ok(RosterTeam {
                id: row.get(0)?,
                name: row.get(1)?,
                has_token: row.get(2)?,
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
    /// new name.
    pub fn enrol(&self, teams: &[NewTeam]) -> Result<Vec<RosterTeam>> {
        self.write(|| {
            let known = self.teams()?;
            let mut members = Vec::new();
            for NewTeam { id, name } in teams {
                let before = known.iter().find(|team| team.id == *id);
                members.push(self.enrol_team(id, name, before)?);
            }
            if self.teams()?.len() > MAX_TEAMS {
                return Err(Error::organiser(format!(
                    "a roster may have at most {MAX_TEAMS} teams"
                )));
            }
            Ok(members)
        })
    }

    fn enrol_team(&self, id: &str, name: &str, before: Option<&RosterTeam>) -> Result<RosterTeam> {
        let upsert = "INSERT INTO teams VALUES (?1, ?2) ON CONFLICT DO UPDATE SET name = ?2";
        self.connection.execute(upsert, [id, name])?;
        if let Some(before) = before {
            return Ok(RosterTeam {
                name: name.into(),
                ..before.clone()
            });
        }
        let token = self.add_token(&Bearer::Team(id.into()))?;
        Ok(RosterTeam {
            id: id.into(),
            name: name.into(),
            has_token: true,
            token: Some(token),
        })
    }
}
