//! The roster, and teams' tokens.

use mazearena_classroom::roster::{self, Roster};
use mazearena_league::store::{Bearer, RosterTeam};
use mazearena_text::BadInput;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::ApiResult;
use crate::request::{
    FileBody, IgnoredBody, OrganiserOnly, Path, Query, RequestId, TeamOrOrganiser,
};
use crate::response::JsonResponse;

/// The path of a route under `/api/teams/{team}`.
#[derive(Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct TeamPath {
    team: String,
}

/// How to read a roster.
#[derive(Deserialize, JsonSchema)]
pub struct RosterQuery {
    /// The heading of the column of teams, where it can't be told.
    team_column: Option<String>,
}

impl RosterQuery {
    fn parse(&self, file: &[u8]) -> Result<Roster, BadInput> {
        let name_in_errors = std::path::Path::new("the roster");
        let column = self.team_column.as_deref().filter(|name| !name.is_empty());
        roster::parse(name_in_errors, file, column)
    }
}

/// The owner of a token.
#[derive(Serialize, JsonSchema)]
pub struct Identity {
    organiser: bool,
    team: Option<RosterTeam>,
}

pub async fn me(TeamOrOrganiser(caller): TeamOrOrganiser) -> ApiResult<JsonResponse<Identity>> {
    caller
        .run(|caller| {
            let team = match &caller.bearer {
                Some(Bearer::Team(id)) => Some(caller.store.team(id)?),
                _ => None,
            };
            JsonResponse::new(&Identity {
                organiser: team.is_none(),
                team,
            })
        })
        .await
}

pub async fn roster(
    OrganiserOnly(caller): OrganiserOnly,
) -> ApiResult<JsonResponse<Vec<RosterTeam>>> {
    caller
        .run(|caller| JsonResponse::new(&caller.store.teams()?))
        .await
}

pub async fn preview_roster(
    OrganiserOnly(caller): OrganiserOnly,
    Query(query): Query<RosterQuery>,
    FileBody(file): FileBody,
) -> ApiResult<JsonResponse<Roster>> {
    caller
        .run(move |_| JsonResponse::new(&query.parse(&file)?))
        .await
}

pub async fn import_roster(
    OrganiserOnly(caller): OrganiserOnly,
    Query(query): Query<RosterQuery>,
    request_id: RequestId,
    FileBody(file): FileBody,
) -> ApiResult<JsonResponse<Vec<RosterTeam>>> {
    caller
        .run(move |caller| {
            let teams = query.parse(&file)?.teams;
            let enrol = || JsonResponse::new(&caller.store.enrol(&teams)?);
            caller
                .site
                .recent_answers
                .once(request_id.with_body(&teams), enrol)
        })
        .await
}

pub async fn replace_token(
    Path(path): Path<TeamPath>,
    OrganiserOnly(caller): OrganiserOnly,
    request_id: RequestId,
    _: IgnoredBody,
) -> ApiResult<JsonResponse<RosterTeam>> {
    caller
        .run(move |caller| {
            caller.find_team(&path.team)?;
            caller
                .site
                .recent_answers
                .once(request_id.with_body(&()), || {
                    let token = caller.store.issue_token(&Bearer::Team(path.team.clone()))?;
                    let mut team = caller.store.team(&path.team)?;
                    team.token = Some(token);
                    JsonResponse::new(&team)
                })
        })
        .await
}

pub async fn revoke_token(
    Path(path): Path<TeamPath>,
    OrganiserOnly(caller): OrganiserOnly,
    _: IgnoredBody,
) -> ApiResult<JsonResponse<RosterTeam>> {
    caller
        .run(move |caller| {
            caller.find_team(&path.team)?;
            caller
                .store
                .revoke_token(&Bearer::Team(path.team.clone()))?;
            JsonResponse::new(&caller.store.team(&path.team)?)
        })
        .await
}
