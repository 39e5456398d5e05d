//! A data folder's one SQLite database.
//!
//! One process owns a folder and plays its matches. Others may read it meanwhile, and may add
//! rulings. `connection.rs` has the [`Store`] itself, and most other files add the queries of one
//! subject to it.

mod backup;
mod columns;
mod connection;
mod cycles;
mod errors;
mod events;
mod forget;
mod games;
mod grading;
mod history;
mod match_list;
mod matches;
mod migrations;
mod practice;
mod requests;
mod result_columns;
mod seals;
mod seating;
mod takes;
mod teams;
mod tokens;
mod uploads;
mod visibility;

pub use self::backup::FrozenDatabase;
pub use self::connection::{Audience, Store};
pub use self::events::StoredEvent;
pub use self::games::StoredGame;
pub use self::grading::{AdoptedDeadline, GradedMatch, GradedUpload, StoredGrading};
pub use self::match_list::{MatchFilter, MatchSummary};
pub use self::matches::StoredMatch;
pub(crate) use self::matches::{NEVER_PLAYED, NewMatch};
pub use self::practice::{Practice, PracticeSeries, PracticeSetting, SeriesScore, StoredPractice};
pub use self::requests::IdentifiedRequest;
pub use self::seals::Seals;
pub(crate) use self::takes::{Place, RESULT_CHANGED, Take, TakeFilter, why_set_aside};
pub use self::teams::{NewTeam, RosterTeam, Student};
pub use self::tokens::Bearer;
pub use self::uploads::{AcceptedUpload, Sender, Upload, WaitingUpload};
pub(crate) use self::visibility::View;
pub use crate::history::{HistoryAction, HistoryEntry};
pub use crate::match_id::MatchId;
