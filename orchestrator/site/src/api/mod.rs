//! The handlers of the API, by subject. `routes` gives each its path.

pub mod events;
pub mod hand_in;
pub mod learn;
pub mod marks;
mod match_lookup;
pub mod matches;
pub mod metrics;
pub mod practice;
pub mod prints;
pub mod rulings;
pub mod show;
pub mod standings;
pub mod status;
pub mod stream;
pub mod teams;
mod upload_body;
pub mod uploads;
mod waiting;
