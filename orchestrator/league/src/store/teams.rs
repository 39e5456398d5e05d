//! The roster, and the tokens by which its teams and the organiser are known.

use jiff::Timestamp;
use mazearena_sandbox::HostFault;
use mazearena_text::unknown;
use rusqlite::{OptionalExtension, params};
use schemars::JsonSchema;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::Store;
use crate::event::MAX_TEAMS;
use crate::{Error, Result};

/// A team on the roster.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Member {
    pub id: String,
    pub name: String,
    /// Whether it has a token that is not revoked.
    pub has_token: bool,
    /// A token that has just been made. It is never shown again.
    pub token: Option<String>,
}

/// Whose token it is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Bearer {
    Organiser,
    Team(String),
}

impl Bearer {
    /// The team's id, for a team.
    pub fn team(&self) -> Option<&str> {
        if let Bearer::Team(id) = self {
            Some(id)
        } else {
            None
        }
    }

    /// Whether it may see what is private to `team`.
    pub fn speaks_for(&self, team: &str) -> bool {
        self.team().is_none_or(|own| own == team)
    }
}

/// Tokens are long and random, so a plain hash is as good as a slow one.
fn hash(token: &str) -> String {
    hex::encode(Sha256::digest(token.trim()))
}

impl Store {
    /// The roster, in the order of its import.
    pub fn teams(&self) -> Result<Vec<Member>> {
        let select = "SELECT id, name, id IN (SELECT team FROM tokens WHERE revoked IS NULL AND team IS NOT NULL)
                      FROM teams ORDER BY rowid";
        let mut query = self.connection.prepare_cached(select)?;
        let member = |row: &rusqlite::Row<'_>| {
            Ok(Member {
                id: row.get(0)?,
                name: row.get(1)?,
                has_token: row.get(2)?,
                token: None,
            })
        };
        Ok(query
            .query_map([], member)?
            .collect::<rusqlite::Result<_>>()?)
    }

    /// One team of the roster.
    pub fn team(&self, id: &str) -> Result<Member> {
        let teams = self.teams()?;
        teams
            .iter()
            .find(|team| team.id == id)
            .cloned()
            .ok_or_else(|| match teams.is_empty() {
                true => {
                    Error::input("the roster is empty; import one with `mazearena teams import`")
                }
                false => Error::input(unknown(
                    "team",
                    id,
                    teams.iter().map(|team| team.id.as_str()),
                )),
            })
    }

    /// Adds teams, given as ids and names, and gives each new one a token. One that is there keeps its token.
    pub fn enrol(&self, teams: &[(String, String)]) -> Result<Vec<Member>> {
        self.write(|| {
            let known = self.teams()?;
            let enrol = |(id, name): &(String, String)| {
                let insert =
                    "INSERT INTO teams VALUES (?1, ?2) ON CONFLICT DO UPDATE SET name = ?2";
                self.connection.execute(insert, [id, name])?;
                let before = known.iter().find(|team| team.id == *id);
                let token = before
                    .is_none()
                    .then(|| self.add_token(Some(id)))
                    .transpose()?;
                Ok(Member {
                    id: id.clone(),
                    name: name.clone(),
                    has_token: before.is_none_or(|team| team.has_token),
                    token,
                })
            };
            let members = teams.iter().map(enrol).collect::<Result<Vec<_>>>()?;
            if self.teams()?.len() > MAX_TEAMS {
                return Err(Error::input(format!(
                    "a roster may have at most {MAX_TEAMS} teams"
                )));
            }
            Ok(members)
        })
    }

    fn add_token(&self, team: Option<&str>) -> Result<String> {
        let mut secret = [0; 16];
        getrandom::fill(&mut secret)
            .map_err(|error| HostFault(format!("can't make a token: {error}")))?;
        let token = format!("mza_{}", hex::encode(secret));
        let values = params![hash(&token), team, Timestamp::now().as_second()];
        self.connection
            .execute("INSERT INTO tokens VALUES (?, ?, ?, NULL)", values)?;
        Ok(token)
    }

    /// Makes a token, and revokes the bearer's earlier one.
    pub fn issue_token(&self, bearer: &Bearer) -> Result<String> {
        self.write(|| {
            self.revoke_token(bearer)
                .and_then(|()| self.add_token(bearer.team()))
        })
    }

    /// Makes the bearer's token stop working at once.
    pub fn revoke_token(&self, bearer: &Bearer) -> Result<()> {
        bearer.team().map(|id| self.team(id)).transpose()?;
        let update = "UPDATE tokens SET revoked = ? WHERE team IS ? AND revoked IS NULL";
        self.connection
            .execute(update, params![Timestamp::now().as_second(), bearer.team()])?;
        Ok(())
    }

    /// Whether the organiser has ever been given a token.
    pub fn has_organiser(&self) -> Result<bool> {
        Ok(self
            .connection
            .prepare("SELECT 1 FROM tokens WHERE team IS NULL")?
            .exists([])?)
    }

    /// Whose token this is, unless it is unknown or revoked.
    pub fn bearer(&self, token: &str) -> Result<Option<Bearer>> {
        let mut query = self
            .connection
            .prepare_cached("SELECT team FROM tokens WHERE hash = ? AND revoked IS NULL")?;
        let team: Option<Option<String>> = query
            .query_row([hash(token)], |row| row.get(0))
            .optional()?;
        Ok(team.map(|team| team.map_or(Bearer::Organiser, Bearer::Team)))
    }
}
