//! What a team can read of its own.

use axum::extract::Query;
use flate2::Compression;
use flate2::write::GzEncoder;
use mazearena_league::store::{Bearer, Member, Practice, Upload};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::call::{Call, Refusal, Reply};
use crate::routes::{Data, Download};

#[derive(Serialize, JsonSchema)]
pub struct Identity {
    organiser: bool,
    team: Option<Member>,
}

pub fn me(call: &Call, (): ()) -> Reply<Data<Identity>> {
    let team = call
        .bearer
        .as_ref()
        .and_then(Bearer::team)
        .map(|id| call.store.team(id))
        .transpose()?;
    Data::of(&Identity {
        organiser: team.is_none(),
        team,
    })
}

#[derive(Deserialize, JsonSchema)]
pub struct Whose {
    /// For the organiser: the team.
    team: Option<String>,
}

pub fn uploads(call: &Call, Query(whose): Query<Whose>) -> Reply<Data<Vec<Upload>>> {
    Data::of(&call.store.uploads(
        &call.team(whose.team.as_deref())?,
        &call.event()?.terms.game,
    )?)
}

pub fn practices(call: &Call, Query(whose): Query<Whose>) -> Reply<Data<Vec<Practice>>> {
    let event = call.event()?;
    let all = call.store.practices(&call.team(whose.team.as_deref())?)?;
    Data::of(
        &all.into_iter()
            .filter(|practice| practice.event == event.id)
            .collect(),
    )
}

pub fn source(call: &Call, (): ()) -> Reply<Download> {
    let upload = call
        .part("upload")
        .parse()
        .ok()
        .map(|id| call.store.upload(id))
        .transpose()?
        .flatten();
    let Upload {
        id, team, version, ..
    } = upload.ok_or_else(|| Refusal::missing("upload"))?;
    call.speak_for(&team)?;
    let version = version
        .ok_or_else(|| Refusal::missing("source: an upload that fails its trial is not kept"))?;
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    call.store.snapshots().pack(&version, &team, &mut packer)?;
    Ok(Download(
        format!("{team}-{id}.tar.gz"),
        packer.finish().map_err(Refusal::failed)?,
    ))
}
