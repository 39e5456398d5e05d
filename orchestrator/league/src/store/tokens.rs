//! The tokens by which teams and the organiser are known.

use jiff::Timestamp;
use mazearena_sandbox::HostFault;
use rusqlite::params;
use sha2::{Digest, Sha256};

use super::connection::Store;
use crate::error::Result;

/// The holder of a token.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Bearer {
    Organiser,
    Team(String),
}

impl Bearer {
    /// The team's id, for a team.
    pub fn team(&self) -> Option<&str> {
        match self {
            Bearer::Organiser => None,
            Bearer::Team(id) => Some(id),
        }
    }

    /// Whether it may see what is private to `team`.
    pub fn speaks_for(&self, team: &str) -> bool {
        match self {
            Bearer::Organiser => true,
            Bearer::Team(id) => id == team,
        }
    }
}

/// Tokens are long and random, so a plain hash is as good as a slow one.
fn hash(token: &str) -> String {
    hex::encode(Sha256::digest(token.trim()))
}

impl Store {
    /// Makes a token, and revokes the bearer's earlier one.
    pub fn issue_token(&self, bearer: &Bearer) -> Result<String> {
        self.write(|| {
            self.revoke_token(bearer)?;
            self.add_token(bearer)
        })
    }

    pub(super) fn add_token(&self, bearer: &Bearer) -> Result<String> {
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(HostFault::cannot("make a token"))?;
        let token = format!("mza_{}", hex::encode(secret));
        let insert = "INSERT INTO tokens (hash, team, issued) VALUES (?, ?, ?)";
        let now = Timestamp::now().as_second();
        self.connection
            .execute(insert, params![hash(&token), bearer.team(), now])?;
        Ok(token)
    }

    /// Makes the bearer's token stop working at once. A team must be on the roster.
    pub fn revoke_token(&self, bearer: &Bearer) -> Result<()> {
        if let Bearer::Team(id) = bearer {
            self.team(id)?;
        }
        let update = "UPDATE tokens SET revoked = ? WHERE team IS ? AND revoked IS NULL";
        let now = Timestamp::now().as_second();
        self.connection
            .execute(update, params![now, bearer.team()])?;
        Ok(())
    }

    /// Whether the organiser has ever been given a token.
    pub fn has_organiser(&self) -> Result<bool> {
        self.exists("SELECT 1 FROM tokens WHERE team IS NULL", [])
    }

    /// Whose token this is, unless it is unknown or revoked.
    pub fn bearer(&self, token: &str) -> Result<Option<Bearer>> {
        let select = "SELECT team FROM tokens WHERE hash = ? AND revoked IS NULL";
        self.select_optional(select, [hash(token)], |row| {
            let team: Option<String> = row.get(0)?;
            Ok(team.map_or(Bearer::Organiser, Bearer::Team))
        })
    }
}
