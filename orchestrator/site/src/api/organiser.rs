//! What only the organiser can do.

use std::path::Path;

use axum::body::Bytes;
use mazearena_classroom::roster;
use mazearena_league::format::Standing;
use mazearena_league::ruling;
use mazearena_league::ruling::Ruling;
use mazearena_league::store::{Bearer, MatchId, Member};
use mazearena_text::text_of;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::call::{Call, Refusal, Reply};
use crate::routes::{Data, Json};
use crate::show::{Direction, Scene};

pub fn roster(call: &Call, (): ()) -> Reply<Data<Vec<Member>>> {
    Data::of(&call.store.teams()?)
}

pub fn import(call: &Call, file: Bytes) -> Reply<Data<Vec<Member>>> {
    let name = Path::new("the roster");
    Data::of(
        &call
            .store
            .enrol(&roster::parse(name, &text_of(name, &file)?)?)?,
    )
}

pub fn issue(call: &Call, (): ()) -> Reply<Data<Member>> {
    let token = call
        .store
        .issue_token(&Bearer::Team(call.part("team").into()))?;
    Data::of(&Member {
        token: Some(token),
        ..call.store.team(call.part("team"))?
    })
}

pub fn revoke(call: &Call, (): ()) -> Reply<Data<Member>> {
    call.store
        .revoke_token(&Bearer::Team(call.part("team").into()))?;
    Data::of(&call.store.team(call.part("team"))?)
}

pub fn history(call: &Call, (): ()) -> Reply<Data<Vec<Value>>> {
    Data::like(&call.store.history(&call.event()?.id)?)
}

#[derive(Deserialize, JsonSchema)]
pub struct Order {
    #[serde(flatten)]
    act: Act,
    /// Required, except to release or start.
    #[serde(default)]
    reason: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "act", rename_all = "lowercase")]
enum Act {
    Void {
        r#match: String,
    },
    Replay {
        r#match: String,
    },
    Withdraw {
        team: String,
    },
    Disqualify {
        team: String,
    },
    Reinstate {
        team: String,
    },
    /// `bot` is `upload:ID` or `house:NAME`.
    Substitute {
        team: String,
        bot: String,
    },
    Release,
    Start,
}

#[derive(Serialize, JsonSchema)]
pub struct Outcome {
    /// What the ruling did.
    outcome: String,
}

pub fn rule(call: &Call, Json(order): Json<Order>) -> Reply<Data<Outcome>> {
    let event = call.event()?.id;
    let of_event = |id: String| {
        Some(id.parse::<MatchId>()?)
            .filter(|id| id.event == event)
            .ok_or_else(|| Refusal::missing("match in this event"))
    };
    let ruling = match order.act {
        Act::Void { r#match } => Ruling::Void(of_event(r#match)?),
        Act::Replay { r#match } => Ruling::Replay(of_event(r#match)?),
        Act::Withdraw { team } => Ruling::Stand(team, Standing::Withdrawn),
        Act::Disqualify { team } => Ruling::Stand(team, Standing::Disqualified),
        Act::Reinstate { team } => Ruling::Stand(team, Standing::Active),
        Act::Substitute { team, bot }
            if bot.starts_with("upload:") || bot.starts_with("house:") =>
        {
            Ruling::Substitute(team, bot)
        }
        Act::Substitute { .. } => {
            return Err(Refusal::bad(
                "`bot` must be `upload:ID` or `house:NAME`; a folder needs `mazearena rule`",
            ));
        }
        Act::Release => Ruling::Release,
        Act::Start => Ruling::Start,
    };
    Data::of(&Outcome {
        outcome: ruling::rule(&call.store, &event, &ruling, &order.reason)?,
    })
}

pub fn direct(call: &Call, Json(direction): Json<Direction>) -> Reply<Data<Scene>> {
    call.site.direct(call.part("event"), direction)?;
    super::events::show(call, ())
}
